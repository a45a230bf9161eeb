#include "data/Batches.h"

#include "data/InputSizes.h"
#include "tests/support/Paths.h"
#include "tests/support/Sounds.h"
#include "tests/support/Suite.h"

#include <algorithm>
#include <atomic>
#include <set>

namespace fs = std::filesystem;

namespace headroom {
namespace {

using Rows = std::vector<std::int64_t>;

constexpr AudioRecipe RawRecipe{.maxSamples = 4'000, .minSamples = 400, .normalize = false};
constexpr AudioRecipe MelRecipe{.kind = AudioRecipe::Kind::LogMel,
                                .maxSamples = 4'000,
                                .frames = 26,
                                .melBins = 32,
                                .windowSamples = 512,
                                .hopSamples = 160,
                                .maxFrequency = 8'000};

class CountingReader : public BlockReader {
public:
    Waveform read(const Entry& entry, const DecodeRequest& request) const override
    {
        if (offline) {
            throw failure("The connection dropped.");
        }
        Waveform waveform = decodeAudio(entry.id, request);
        ++reads;
        samples += std::ssize(waveform.samples);
        return waveform;
    }

    std::atomic<bool> offline = false;
    mutable std::atomic<std::int64_t> reads = 0;
    mutable std::atomic<std::int64_t> samples = 0;
};

/// Files on disk, each of a class of its own.
struct Clips {
    test::ScratchFolder folder;
    std::shared_ptr<CountingReader> reader = std::make_shared<CountingReader>();
    Dataset dataset{.reader = reader};

    void add(const std::vector<Waveform>& channels, Split split = Split::Train)
    {
        const std::int64_t row = std::ssize(dataset.entries);
        const fs::path file = folder / fmt::format("{}.wav", row);
        test::writeSound(file, channels);
        dataset.entries.push_back({.id = file.string(),
                                   .block = row,
                                   .label = static_cast<int>(row),
                                   .split = split,
                                   .audio = probeAudio(file)});
    }

    /// As streamed rows, whose lengths the index has wrong.
    void guessLengths(std::int64_t frames)
    {
        for (Entry& entry : dataset.entries) {
            entry.estimated = true;
            entry.audio.frames = frames;
        }
    }

    void addNoise(int count, double seconds, Split split = Split::Train, int sampleRate = 16'000)
    {
        for (int clip = 0; clip < count; ++clip) {
            add({test::noise(dataset.entries.size(), seconds, sampleRate)}, split);
        }
    }
};

/// Each sample holds its own index.
Waveform ramp(int samples)
{
    Waveform waveform{.sampleRate = 16'000};
    for (int index = 0; index < samples; ++index) {
        waveform.samples.push_back(static_cast<float>(index));
    }
    return waveform;
}

Options everyAugmentation()
{
    return {{"batch_size", 4},      {"augment", true},     {"augment_shift", 0.2}, {"augment_gain_db", 6},
            {"augment_noise", 1.0}, {"spec_augment", 0.2}, {"mixup_alpha", 0.4}};
}

std::vector<Batch> drain(const std::unique_ptr<BatchStream>& stream)
{
    std::vector<Batch> batches;
    while (std::optional<Batch> batch = stream->next()) {
        batches.push_back(std::move(*batch));
    }
    return batches;
}

Rows rowsIn(const Batch& batch)
{
    Rows rows(batch.examples.size());
    std::ranges::transform(batch.examples, rows.begin(), &PreparedExample::row);
    return rows;
}

/// Everything that a model would learn from.
std::vector<float> contentOf(std::span<const Batch> batches)
{
    std::vector<float> content;
    for (const Batch& batch : batches) {
        for (const PreparedExample& example : batch.examples) {
            const ClassTarget& target = example.target;
            content.insert(content.end(), {static_cast<float>(example.row), static_cast<float>(target.label),
                                           static_cast<float>(target.partnerLabel), target.partnerShare});
            content.insert(content.end(), example.input.values.begin(), example.input.values.end());
        }
    }
    return content;
}

std::vector<float> trainedOn(const Clips& clips, const Options& options, std::int64_t first, std::int64_t end)
{
    const BatchLoader loader(clips.dataset, MelRecipe, options);
    return contentOf(drain(loader.training(first, end)));
}

} // namespace

class BatchesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void takeTheShortLastStep_data()
    {
        QTest::addColumn<int>("rows");
        QTest::addColumn<QList<qsizetype>>("sizes");
        QTest::newRow("5 rows, batch of 4") << 5 << QList<qsizetype>{4, 1, 4, 1};
        QTest::newRow("3 rows, batch of 4") << 3 << QList<qsizetype>{3, 3, 3, 3};
    }

    void takeTheShortLastStep()
    {
        QFETCH(int, rows);
        QFETCH(QList<qsizetype>, sizes);
        Clips clips;
        clips.addNoise(rows, 0.1);
        clips.addNoise(2, 0.1, Split::Validation);
        const BatchLoader loader(clips.dataset, RawRecipe, {{"batch_size", 4}});
        QList<qsizetype> found;
        for (const Batch& batch : drain(loader.training(0, 4))) {
            found.append(std::ssize(batch.examples));
        }
        QCOMPARE(found, sizes);
        QVERIFY(drain(loader.training(4, 4)).empty());
    }

    void fromALaterStepAreTheTailOfTheWholeStream()
    {
        Clips clips;
        clips.addNoise(10, 0.4, Split::Train, 22'050);
        const BatchLoader loader(clips.dataset, MelRecipe, everyAugmentation());
        const std::vector<Batch> whole = drain(loader.training(0, 8));
        QCOMPARE(std::ssize(whole), 8);
        // The whole stream had its second epoch from the cache, and this one decodes it.
        QCOMPARE(trainedOn(clips, everyAugmentation(), 4, 8), contentOf(std::span(whole).subspan(4)));
        QVERIFY(trainedOn(clips, everyAugmentation().overriddenBy({{"seed", 7}}), 0, 8) != contentOf(whole));
    }

    void theRanksSharesMakeUpTheWholeBatch()
    {
        Clips clips;
        clips.addNoise(9, 0.4, Split::Train, 22'050);
        const Options options = everyAugmentation();
        for (std::int64_t step = 0; step < 4; ++step) {
            std::vector<float> joined;
            for (Share share{.ranks = 3}; share.rank < share.ranks; ++share.rank) {
                const BatchLoader loader(clips.dataset, MelRecipe, options, {}, {}, share);
                std::ranges::copy(contentOf(drain(loader.training(step, step + 1))), std::back_inserter(joined));
            }
            QCOMPARE(joined, trainedOn(clips, options, step, step + 1));
        }
    }

    void evaluateEveryWindowOfALongClip_data()
    {
        QTest::addColumn<int>("samples");
        QTest::addColumn<int>("windows");
        QTest::addColumn<int>("guess");
        for (const int guess : {0, 100, 10'000'000}) {
            QTest::addRow("a little over, guess %d", guess) << 4'050 << 1 << guess;
            QTest::addRow("exactly two, guess %d", guess) << 8'000 << 2 << guess;
            QTest::addRow("overlapping, guess %d", guess) << 9'001 << 3 << guess;
            QTest::addRow("too long to hold, guess %d", guess) << 2'500'123 << 626 << guess;
        }
    }

    void evaluateEveryWindowOfALongClip()
    {
        QFETCH(const int, samples);
        QFETCH(const int, windows);
        QFETCH(const int, guess);
        Clips clips;
        for (const int length : {500, samples, 500}) {
            clips.add({ramp(length)}, Split::Validation);
        }
        if (guess > 0) {
            clips.guessLengths(guess);
        }
        const BatchLoader loader(clips.dataset, RawRecipe, {});
        const Prefetch prefetch{.threads = 3, .batchesAhead = 4};
        const std::int64_t bound = InputSizes(RawRecipe, clips.dataset.profile(), {}).evaluationBytes(2, prefetch);
        const auto stream = loader.evaluation(2, prefetch);

        Rows rows;
        float covered = 0;
        while (const std::optional<Batch> batch = stream->next()) {
            QCOMPARE_LE(batch->examples.size(), 2U);
            QCOMPARE_LE(preparedBytes(), std::min<std::int64_t>(bound, sizeof(float) * 5 * 2 * 4'000));
            for (const PreparedExample& example : batch->examples) {
                if (example.row == 1) {
                    QCOMPARE(std::pair(example.window, example.windows),
                             (std::pair<std::int64_t, std::int64_t>(std::ssize(rows) - 1, windows)));
                    QCOMPARE(example.input.frames, 4'000);
                    QCOMPARE_LE(example.input.values.front(), covered);
                    covered = example.input.values.back() + 1;
                }
                rows.push_back(example.row);
            }
        }
        QCOMPARE(covered, static_cast<float>(windows == 1 ? 4'000 : samples));
        QVERIFY(std::ssize(rows) == windows + 2 && std::ranges::is_sorted(rows));
    }

    void cropAStreamedClipByItsRealLength()
    {
        for (const auto& [samples, guess] : {std::pair(640'000, 100), std::pair(16'000, 10'000'000)}) {
            Clips clips;
            clips.add({ramp(samples)});
            clips.guessLengths(guess);
            const BatchLoader loader(clips.dataset, RawRecipe, {{"augment", false}});
            float latest = 0;
            for (const Batch& batch : drain(loader.training(0, 40))) {
                QCOMPARE(batch.examples.at(0).input.frames, 4'000);
                latest = std::max(latest, batch.examples.at(0).input.values.back());
            }
            QCOMPARE_GT(latest, 0.85F * static_cast<float>(samples));
        }
    }

    void sizesAllowForWindowsAndForGuesses()
    {
        Clips clips;
        clips.addNoise(4, 0.05);
        clips.addNoise(1, 0.05, Split::Validation);
        clips.addNoise(1, 2.4, Split::Validation);
        const InputSizes known(RawRecipe, clips.dataset.profile(), {});
        QCOMPARE(known.inputs.longest, 800);
        QCOMPARE(known.evaluatedInputs.total, 800.0 + (10 * 4'000));
        QCOMPARE(known.largestEvalBatch(8), 8);

        clips.guessLengths(800);
        const InputSizes guessed(RawRecipe, clips.dataset.profile(), {});
        QCOMPARE(guessed.worstTrained(2).inputs, (Rows{4'000, 4'000}));
        QCOMPARE(guessed.worstEvaluated(2).inputs, (Rows{4'000, 4'000}));
        QCOMPARE(guessed.inputs.mean, 800);
    }

    void skipNothingThatIsOnlyOutOfReach()
    {
        Clips clips;
        clips.addNoise(1, 0.1);
        clips.addNoise(3, 0.1, Split::Validation);
        clips.guessLengths(100);
        clips.reader->offline = true;
        const BatchLoader loader(clips.dataset, RawRecipe, {});
        QVERIFY_THROWS_EXCEPTION(DataOutOfReach, loader.training(0, 1)->next());
        QVERIFY_THROWS_EXCEPTION(DataOutOfReach, loader.evaluation(1, {.threads = 2, .batchesAhead = 3})->next());
    }

    void mixEveryLabelOfBothClips()
    {
        Clips clips;
        clips.addNoise(2, 0.1);
        clips.dataset.entries[0].otherLabels = {2};
        clips.dataset.entries[1].otherLabels = {2, 3};
        const BatchLoader loader(clips.dataset, MelRecipe, everyAugmentation().overriddenBy({{"shuffle", false}}));
        const ClassTarget target = drain(loader.training(0, 1)).at(0).examples.at(0).target;
        const double share = target.partnerShare;
        QCOMPARE_GT(share, 0);
        QCOMPARE((std::vector{target.shareOf(0), target.shareOf(1), target.shareOf(2), target.shareOf(3),
                              target.shareOf(4)}),
                 (std::vector{1 - share, share, 1.0, share, 0.0}));
    }

    void evaluateInOrderWithNoAugmentation()
    {
        Clips clips;
        clips.addNoise(1, 0.25);
        clips.addNoise(3, 0.25, Split::Validation);
        clips.addNoise(1, 0.25, Split::Unused);
        const BatchLoader loader(clips.dataset, MelRecipe, everyAugmentation());
        const std::vector<Batch> batches = drain(loader.evaluation(2));

        QCOMPARE(std::ssize(batches), 2);
        QCOMPARE(rowsIn(batches[0]), (Rows{1, 2}));
        QCOMPARE(rowsIn(batches[1]), Rows{3});
        const PreparedExample& example = batches[1].examples[0];
        QCOMPARE(example.input.values, FeatureExtractor(MelRecipe)(test::noise(3, 0.25).samples).values);
        QCOMPARE(example.target.label, 3);
        QCOMPARE(example.target.partnerShare, 0.0F);
    }

    void useTheChannelAskedFor()
    {
        Clips clips;
        clips.add({test::noise(1, 0.1), test::noise(2, 0.1)});
        const BatchLoader loader(clips.dataset, RawRecipe, {{"channel", 1}});
        QCOMPARE(drain(loader.training(0, 1)).at(0).examples.at(0).input.values, test::noise(2, 0.1).samples);
    }

    void cropAtRandomInTraining_data()
    {
        QTest::addColumn<int>("samples");
        QTest::addColumn<int>("decoded");
        QTest::newRow("a short clip is decoded once") << 16'000 << 16'000;
        QTest::newRow("a long one never whole") << 640'000 << 20 * 4'000;
    }

    void cropAtRandomInTraining()
    {
        QFETCH(int, samples);
        QFETCH(int, decoded);
        Clips clips;
        const Waveform clip = ramp(samples);
        clips.add({clip});
        const BatchLoader loader(clips.dataset, RawRecipe, {{"augment", false}});
        std::set<std::int64_t> starts;
        for (int step = 0; step < 20; ++step) {
            const std::vector<float> crop = drain(loader.training(step, step + 1)).at(0).examples.at(0).input.values;
            const auto start = static_cast<std::int64_t>(crop.front());
            QCOMPARE_LE(start, samples - 4'000);
            QCOMPARE(test::largestDifference(crop, std::span(clip.samples).subspan(start, 4'000)), 0.0);
            starts.insert(start);
        }
        QCOMPARE_GT(*starts.rbegin() - *starts.begin(), samples / 2);
        QCOMPARE(clips.reader->samples.load(), decoded);
    }

    void decodeValidationClipsOnceInARun()
    {
        Clips clips;
        clips.addNoise(1, 0.1);
        clips.addNoise(2, 0.4, Split::Validation, 8'000);
        clips.addNoise(1, 0.2, Split::Validation, 8'000);
        const BatchLoader loader(clips.dataset, MelRecipe, {});
        drain(loader.training(0, 1));
        const std::vector<float> first = contentOf(drain(loader.evaluation(2)));
        QCOMPARE(contentOf(drain(loader.evaluation(2))), first);
        QCOMPARE(clips.reader->reads.load(), 4);
    }

    void skipAFileThatTurnsUnreadable()
    {
        Clips clips;
        clips.addNoise(3, 0.1);
        fs::resize_file(clips.dataset.entries[1].id, 0);
        const BatchLoader loader(clips.dataset, MelRecipe, everyAugmentation().overriddenBy({{"shuffle", false}}));
        const Batch batch = drain(loader.training(0, 1)).at(0);

        QCOMPARE(rowsIn(batch), (Rows{0, 2}));
        QCOMPARE(std::ssize(batch.skipped), 1);
        QCOMPARE(batch.skipped[0].kind, "unreadable");
        QCOMPARE(batch.skipped[0].item, clips.dataset.entries[1].id);
        QVERIFY(QString::fromStdString(batch.skipped[0].message).contains("empty file"));
    }

    void changeWithEachAugmentationAndWithNoneWhenOff()
    {
        Clips clips;
        clips.addNoise(4, 0.2);
        const Options all = everyAugmentation().overriddenBy({{"shuffle", false}});
        const std::array names{"augment_shift", "augment_gain_db", "augment_noise", "spec_augment", "mixup_alpha"};
        Options none = all;
        for (const char* name : names) {
            none.set(name, 0);
        }

        const std::vector<float> plain = trainedOn(clips, all.overriddenBy({{"augment", false}}), 0, 1);
        QCOMPARE(trainedOn(clips, none, 0, 1), plain);
        for (const char* name : names) {
            const Options one = none.overriddenBy({{name, all.value(name)}});
            QVERIFY2(trainedOn(clips, one, 0, 1) != plain, name);
            QVERIFY2(trainedOn(clips, one, 1, 2) != trainedOn(clips, one, 0, 1), name);
        }

        for (Entry& entry : clips.dataset.entries) {
            entry.split = Split::Validation;
        }
        const BatchLoader loader(clips.dataset, MelRecipe, all);
        QCOMPARE(contentOf(drain(loader.evaluation(4))), plain);
    }

    void neverMaskAWaveform()
    {
        Clips clips;
        clips.addNoise(1, 0.2);
        const Options options =
            everyAugmentation().overriddenBy({{"augment_shift", 0}, {"augment_gain_db", 0}, {"augment_noise", 0}});
        const BatchLoader loader(clips.dataset, RawRecipe, options);
        QCOMPARE(drain(loader.training(0, 1)).at(0).examples.at(0).input.values, test::noise(0, 0.2).samples);
    }
};

HEADROOM_TEST(BatchesTest)

} // namespace headroom

#include "BatchesTest.moc"
