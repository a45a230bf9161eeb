// Several labels on a clip, clips longer than the input, and annotated recordings, through the real engine.

#include "audio/WavWriter.h"
#include "core/Random.h"
#include "data/OpenDataset.h"
#include "engine/tasks/WindowPool.h"
#include "runs/CheckpointReport.h"
#include "tests/engine/Meddling.h"
#include "tests/engine/Tiny.h"
#include "tests/support/FileContent.h"
#include "tests/support/Paths.h"
#include "tests/support/Sounds.h"
#include "tests/support/Suite.h"

#include <ATen/ATen.h>

#include <numbers>

namespace fs = std::filesystem;

namespace headroom::test {
namespace {

Options smallRun(const ScratchFolder& scratch, const Options& changes)
{
    return Options{{"data", (scratch / "data").string()},
                   {"output_dir", (scratch / "run").string()},
                   {"device", testDevice().str()},
                   {"threads", 1},
                   {"batch_size", 16},
                   {"augment", false},
                   {"eval_steps", 20},
                   {"save_strategy", "no"}}
        .overriddenBy(changes);
}

/// Adds a sweep at a fifth of full scale.
void addCall(Waveform& sound, double start, double seconds, double fromHertz, double toHertz)
{
    const std::span samples =
        std::span(sound.samples)
            .subspan(std::llround(start * sound.sampleRate), std::llround(seconds * sound.sampleRate));
    for (std::size_t index = 0; index < samples.size(); ++index) {
        const double time = static_cast<double>(index) / sound.sampleRate;
        const double cycles = time * (fromHertz + ((toHertz - fromHertz) * time / seconds / 2));
        const double envelope = std::sin(std::numbers::pi * time / seconds);
        samples[index] += static_cast<float>(0.2 * envelope * std::sin(2 * std::numbers::pi * cycles));
    }
}

Waveform hiss(std::uint64_t seed, double seconds, int sampleRate = 16'000)
{
    Waveform sound = noise(seed, seconds, sampleRate);
    std::ranges::transform(sound.samples, sound.samples.begin(), [](float sample) { return sample / 20; });
    return sound;
}

/// Every mixture of three tones, many times over. Clip N holds those of N's three lowest bits.
void writeChords(const ScratchFolder& scratch)
{
    constexpr std::array Tones{std::pair("high", 5000), std::pair("low", 300), std::pair("mid", 1500)};
    std::string table = "file,label\n";
    for (unsigned clip = 0; clip < 96; ++clip) {
        Waveform sound = hiss(clip, 0.2);
        table += fmt::format("{}.wav,", clip);
        for (unsigned bit = 0; bit < Tones.size(); ++bit) {
            if ((clip >> bit) % 2 == 1) {
                addCall(sound, 0, 0.2, Tones.at(bit).second, Tones.at(bit).second);
                table += fmt::format("{};", Tones.at(bit).first);
            }
        }
        table += '\n';
        writeWav(scratch / fmt::format("data/{}.wav", clip), sound);
    }
    scratch.write("data/metadata.csv", table);
}

/// Recordings at 250 kHz of two bats, whose calls last 10 ms.
void writeBats(const ScratchFolder& scratch)
{
    Random random(1, Stream::Demo);
    for (int night = 0; night < 4; ++night) {
        Waveform sound = hiss(night, 6, 250'000);
        std::string table = "Selection\tBegin Time (s)\tEnd Time (s)\tLow Freq (Hz)\tHigh Freq (Hz)\tSpecies\n";
        for (int call = 0; call < 12; ++call) {
            const double start = (call * 0.5) + random.uniform(0.1, 0.3);
            const double low = (call % 2 == 0 ? 42'000 : 82'000) + random.uniform(-2'000, 2'000);
            const double high = low + (call % 2 == 0 ? 25'000 : 28'000);
            addCall(sound, start, 0.01, high, low);
            table += fmt::format("{}\t{}\t{}\t{}\t{}\t{}\n", call, start, start + 0.01, low, high,
                                 call % 2 == 0 ? "pipistrelle" : "horseshoe");
        }
        writeWav(scratch / fmt::format("data/{}.wav", night), sound);
        scratch.write(fmt::format("data/{}.Table.1.selections.txt", night), table);
    }
}

std::string noticesOf(const Options& options)
{
    std::string text;
    const DataProfile data = openDataset(options, DataUse::Training, {}).profile();
    for (const Notice& notice : engine().outline(options, data, {}, Offers::None).notices) {
        text += notice.detail;
    }
    return text;
}

QString detectedIn(const Prediction& prediction)
{
    QStringList names;
    for (const auto& [name, probability] : prediction.detected) {
        names << QString::fromStdString(name);
    }
    names.sort();
    return names.join(' ');
}

double scoreIn(const Scores& scores, std::string_view metric)
{
    return scoreOf(scores, metric).value_or(NAN);
}

} // namespace

class LabelsAndWindowsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theLossIsTorchsBinaryCrossEntropy()
    {
        const LoadedModel loaded(tinyFolder("ast"));
        std::vector<PreparedExample> examples = loaded.clips();
        examples.resize(2);
        examples[0].target = {.label = 0, .otherLabels = {2}};
        examples[1].target = {.label = 1, .partnerLabel = 0, .partnerShare = 0.25F, .partnerOtherLabels = {1}};
        const at::Tensor targets = at::tensor({1.0F, 0.0F, 1.0F, 0.25F, 1.0F, 0.0F}).view({2, 3});
        const auto lossOf = [&](const std::vector<double>& weights, double smoothing) {
            const Classification task(*loaded.model, weights, smoothing, {.multiLabel = true});
            return task.lossSum(examples, {}) / task.lossCount(examples);
        };
        const at::Tensor logits = loaded.logits(examples);
        QCOMPARE_LE(largestDifference(lossOf({1, 1, 1}, 0), at::binary_cross_entropy_with_logits(logits, targets)),
                    1e-6);
        const at::Tensor weighted =
            at::binary_cross_entropy_with_logits(logits, (targets * 0.8) + 0.1, {}, at::tensor({0.5F, 2.0F, 4.0F}));
        QCOMPARE_LE(largestDifference(lossOf({0.5, 2, 4}, 0.2), weighted), 1e-6);
    }

    void severalLabelsAreLearnedSavedAndPredicted()
    {
        const ScratchFolder scratch;
        writeChords(scratch);
        const Options options =
            smallRun(scratch, {{"multi_label", true}, {"background_label", "quiet"}, {"max_steps", 60}});
        EXPECT_TEXT(noticesOf(options), "flatter the model");
        const RunSummary summary = train(options);
        QCOMPARE(summary.message, "");
        const Scores best = summary.best.value_or(ScoredStep{}).metrics;
        QCOMPARE_LT(scoreIn(eventsOf<EvalEvent>(summary.folder).at(0).second.metrics, "map"), 0.8);
        QCOMPARE_GE(scoreIn(best, "map"), 0.99);
        QCOMPARE(RunFolder(summary.folder).options().text("metric_for_best_model"), "map");

        const Checkpoint checkpoint = RunFolder(summary.folder).checkpoint();
        const Json config = readJsonFile(checkpoint.folder / "config.json");
        const MultiLabelReport report =
            readCheckpointReport(checkpoint).value_or(CheckpointReport()).labels.value_or(MultiLabelReport{});
        QCOMPARE(config.at("problem_type"), Json("multi_label_classification"));
        QCOMPARE_NE(config.at("thresholds").at("low").get<float>(), UsualThreshold);
        QCOMPARE(scoreIn(report.scores(), "f1"), scoreIn(best, "f1"));
        EXPECT_TEXT(contentOf(checkpoint.folder / "README.md"), "flatter the model");

        const auto detected = [&](int clip, const Options& changes) {
            return detectedIn(
                predict(forModel(checkpoint.folder, changes), {scratch / fmt::format("data/{}.wav", clip)}).at(0));
        };
        QCOMPARE(detected(3, {}), "high low");
        QCOMPARE(detected(0, {}), "");
        QCOMPARE(detected(0, {{"threshold", 0}}), "high low mid");

        // The folder alone tells how to read the data, and its thresholds are used, not tuned again.
        const Options scoring = forModel(checkpoint.folder, {{"data", (scratch / "data").string()}});
        const Evaluation evaluation = engine().evaluate(scoring, {});
        QCOMPARE(evaluation.examples, 96);
        QCOMPARE(evaluation.thresholds, report.thresholds);
        QCOMPARE(scoreIn(engine().evaluate(scoring.overriddenBy({{"threshold", 0}}), {}).metrics, "recall"), 1.0);
    }

    void aThresholdThatIsSetIsNotTuned()
    {
        const ScratchFolder scratch;
        writeChords(scratch);
        const Options options = smallRun(scratch, {{"multi_label", true}, {"threshold", 0.25}, {"max_steps", 1}});
        const Json config = readJsonFile(RunFolder(train(options).folder).checkpoint().folder / "config.json");
        QCOMPARE(toText(config.at("thresholds")), R"({"high":0.25,"low":0.25,"mid":0.25})");
        QCOMPARE(config.at("thresholds_tuned"), Json(false));

        EXPECT_ERROR(BadInput, "for clips with several labels",
                     noticesOf(smallRun(scratch, {{"metric_for_best_model", "map"}})));
        const fs::path single =
            editedModel("ast", scratch / "model", {{"problem_type", "single_label_classification"}});
        EXPECT_ERROR(
            BadInput, "has several labels, and the model gives one",
            engine().evaluate(forModel(single, {{"data", (scratch / "data").string()}, {"multi_label", true}}), {}));
    }

    void aLongClipIsScoredOverAllItsWindows()
    {
        const ScratchFolder scratch;
        Waveform sound{.sampleRate = 16'000};
        for (const int hertz : {300, 3000, 1000, 6000, 500}) {
            std::ranges::copy(tone(hertz, 0.2).samples, std::back_inserter(sound.samples));
        }
        const fs::path clip = scratch / "data/mid/long.wav";
        writeWav(clip, sound);
        fs::copy_file(clip, scratch / "data/mid/again.wav");

        for (const bool several : {false, true}) {
            const Json type = several ? "multi_label_classification" : "single_label_classification";
            const fs::path model =
                editedModel("wav2vec2-base", scratch / type.get<std::string>(), {{"problem_type", type}});
            const Options options = forModel(model, {{"max_seconds", 0.2}, {"eval_batch_size", 3}});
            std::map<std::string, double> expected;
            for (const Prediction& window : predict(options.overriddenBy({{"hop_seconds", 0.2}}), {clip})) {
                for (const auto& [name, probability] : window.scores) {
                    expected[name] =
                        several ? std::max(expected[name], probability) : expected[name] + (probability / 5);
                }
            }
            const std::vector<Prediction> wholes = predict(options, {scratch / "data"});
            QCOMPARE(wholes.size(), 2U);
            for (const auto& [name, probability] : wholes.back().scores) {
                QCOMPARE_LE(std::abs(probability - expected.at(name)), 1e-5);
            }

            const Evaluation evaluation =
                engine().evaluate(options.overriddenBy({{"data", (scratch / "data").string()}}), {});
            const double others = several ? (1 - expected.at("high")) * (1 - expected.at("low")) : 1;
            QCOMPARE(evaluation.examples, 2);
            QCOMPARE_LE(std::abs(scoreIn(evaluation.metrics, "loss") +
                                 (std::log(expected.at("mid") * others) / (several ? 3 : 1))),
                        1e-4);
        }
    }

    void aClipThatMissesAWindowIsNotCounted()
    {
        WindowPool pool(/*multiLabel=*/false);
        const auto add = [&](std::int64_t row, std::int64_t window) {
            return pool.add({.row = row, .window = window, .windows = 3}, std::array{std::log(0.25F)});
        };
        QVERIFY(!add(0, 0) && !add(0, 2) && !add(1, 1) && !add(1, 2));
        QVERIFY(!add(2, 0) && !add(2, 1) && add(2, 2));
        QCOMPARE(pool.probabilities().at(0), 0.25F);
    }

    void theForecastCountsEveryWindow()
    {
        const ScratchFolder scratch;
        const auto secondsWith = [&](double length) {
            for (const char* label : {"high", "low"}) {
                writeWav(scratch / "data/train" / label / "a.wav", tone(300, 1));
                writeWav(scratch / "data/test" / label / "a.wav", tone(300, length, 1'000));
            }
            return forecastOf(smallRun(scratch, {{"max_steps", 1}})).seconds;
        };
        const double least = secondsWith(1);
        const double ratio = (secondsWith(2001) - least) / (secondsWith(1001) - least);
        QCOMPARE_LE(std::abs(ratio - 2), 0.05);
    }

    void dataOutOfReachSavesAndStopsTheRun()
    {
        const ScratchFolder scratch;
        const RunSummary stopped = trainMeddled(tinyRun(tinyFolder("ast"), scratch / "run"), [](const Pass& pass) {
            if (pass.step == 3) {
                throw DataOutOfReach("The connection dropped.");
            }
            return 1;
        });
        QCOMPARE(stopped.status, RunStatus::Stopped);
        EXPECT_TEXT(stopped.message, "The connection dropped. No example was skipped");
        QCOMPARE(checkpointSteps(stopped.folder).back(), 3);
        QCOMPARE(resume(stopped.folder).status, RunStatus::Finished);
    }

    void aResNetLearnsUltrasonicCallsThatOtherModelsAreWarnedOf()
    {
        const ScratchFolder scratch;
        writeBats(scratch);
        const Options options = smallRun(scratch, {{"max_seconds", 0.1}, {"max_steps", 60}});
        for (const Options& deaf : {Options{{"model", tinyFolder("ast").string()}}, Options{{"sample_rate", 16'000}}}) {
            EXPECT_TEXT(noticesOf(options.overriddenBy(deaf)), "It cannot hear the calls of horseshoe");
        }
        QCOMPARE(noticesOf(options).find("calls of"), std::string::npos);

        const RunSummary summary = train(options);
        QCOMPARE(RunFolder(summary.folder).options().integer("sample_rate"), 250'000);
        QCOMPARE_GE(scoreIn(summary.last.value_or(ScoredStep{}).metrics, "f1"), 0.9);

        // The run's own windows, and no background among the detections.
        const Evaluation evaluation =
            engine().evaluate(forModel(summary.folder, {{"data", (scratch / "data").string()}}), {});
        QCOMPARE(evaluation.examples, std::ssize(openDataset(options, DataUse::Training, {}).entries));
        QStringList found;
        for (const Prediction& window :
             predict(forModel(summary.folder, {{"hop_seconds", 0.1}}), {scratch / "data/0.wav"})) {
            found << detectedIn(window);
        }
        QVERIFY(found.count("") > 30 && found.count("horseshoe") >= 5 && found.count("pipistrelle") >= 5);
    }

    void evaluatingARunKeepsItsSourcesAndEdits()
    {
        const ScratchFolder scratch;
        const std::string high = (tinyClips() / "high").string();
        const std::string low = (tinyClips() / "low").string();
        const Options data{
            {"data", Json::array({Json{{"path", high}, {"label", "hi"}}, Json{{"path", low}, {"label", "lo"}}})},
            {"exclude", "a.wav"},
            {"rename_classes", "lo=deep"}};
        const RunSummary summary = train(tinyRun(tinyFolder("ast"), scratch / "run", data));
        QCOMPARE(engine().evaluate(forModel(summary.folder, {{"data", Json::array({high, low})}}), {}).examples, 3);
    }
};

HEADROOM_TEST(LabelsAndWindowsTest)

} // namespace headroom::test

#include "LabelsAndWindowsTest.moc"
