#include "runs/Suspects.h"

#include "runs/Sweep.h"
#include "tests/support/Corpus.h"
#include "tests/support/ExpectError.h"
#include "tests/support/Suite.h"
#include "tests/support/WrittenRun.h"

#include <cmath>
#include <fstream>

namespace fs = std::filesystem;

namespace headroom {
namespace {

using test::favouring;
using test::WrittenRun;

/// Three folds of two cats and two dogs each: cat/1-0.wav, cat/1-1.wav, cat/2-0.wav, ...
struct Folds {
    test::Corpus corpus;
    test::ScratchFolder runs;

    Folds()
    {
        for (int clip = 0; clip < 12; ++clip) {
            corpus.add(fmt::format("{}/{}-{}.wav", clip < 6 ? "cat" : "dog", 1 + (clip % 3), clip % 2));
        }
    }

    Options optionsOf(int fold) const
    {
        return {
            {"data", corpus.path().string()}, {"name_pattern", "^(?<fold>\\d)-"}, {"eval_fold", std::to_string(fold)}};
    }

    /// At its lowest loss, it believes `doubted` by `belief`. Its other checkpoints doubt every label.
    fs::path write(int fold, const std::string& doubted, float belief, RunStatus status = RunStatus::Finished) const
    {
        const Dataset dataset = corpus.open(optionsOf(fold));
        const fs::path folder = runs / fmt::format("fold-{}", fold);
        const auto doubtAll = [](const Entry& entry) { return favouring(entry.label, 0.001F, 2); };
        WrittenRun(folder, dataset, optionsOf(fold))
            .classify(10, 0.9, doubtAll)
            .classify(
                20, 0.4,
                [&](const Entry& entry) { return favouring(entry.label, entry.id == doubted ? belief : 0.9F, 2); })
            .classify(30, 0.7, doubtAll)
            .end(status);
        return folder;
    }

    void join(const fs::path& run, int fold) const
    {
        writeSweepPlace(
            run, {.id = runs.path().string(), .index = fold - 1, .runs = 3, .fold = std::to_string(fold), .folds = 3});
    }
};

QString namesIn(const VerdictList& list)
{
    std::vector<std::string> names;
    for (const Verdict& verdict : list.verdicts) {
        const VerdictSource& source = list.sources.at(verdict.source);
        names.push_back(source.examples.at(verdict.row).entry.id + '>' +
                        describeOpinion(verdict, source.predictions.classes));
    }
    return test::joined(names);
}

} // namespace

class SuspectsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aRunSpeaksThroughItsLowestLoss()
    {
        const Folds folds;
        const Suspects suspects = findSuspects(folds.write(1, "dog/1-1.wav", 0.2F), 2, {});
        QCOMPARE(namesIn(suspects.list), "dog/1-1.wav>cat cat/1-0.wav>cat");
        QCOMPARE(suspects.list.verdicts.front().labelProbability, 0.2F);
        QCOMPARE(suspects.list.sources.front().step, 20);
        QCOMPARE(suspects.examples, 4);
        QCOMPARE(suspects.folds, 0);
    }

    void poolsTheFinishedFoldsWhereverTheDataHasGone()
    {
        const Folds folds;
        folds.join(folds.write(3, "dog/3-0.wav", 0.01F, RunStatus::Stopped), 3);
        EXPECT_ERROR(BadInput, "No fold", findSuspects(folds.runs / "fold-3", 2, {}));

        folds.join(folds.write(1, "dog/1-1.wav", 0.2F), 1);
        folds.join(folds.write(2, "cat/2-0.wav", 0.1F), 2);
        fs::remove_all(folds.corpus / "cat");
        for (const char* fold : {"fold-1", "fold-3"}) {
            const Suspects suspects = findSuspects(folds.runs / fold, 2, {});
            QCOMPARE(namesIn(suspects.list), "cat/2-0.wav>dog dog/1-1.wav>cat");
            QCOMPARE(suspects.examples, 8);
            QCOMPARE(suspects.folds, 3);
        }
    }

    void saysWhyThereAreNone()
    {
        const Folds folds;
        const Dataset dataset = folds.corpus.open(folds.optionsOf(1));
        WrittenRun(folds.runs / "bare", dataset, folds.optionsOf(1)).end();
        EXPECT_ERROR(BadInput, "no checkpoint that was evaluated", findSuspects(folds.runs / "bare", 5, {}));

        const RunFolder run(folds.write(1, "", 0));
        std::ofstream(run.checkpointFolder(20) / TrainingStateFolder / TrainingStateFile)
            << R"({"metrics": {"wer": 0.5, "loss": 0.1}})";
        EXPECT_ERROR(BadInput, "does not classify", findSuspects(run.path(), 5, {}));
    }

    void withSeveralLabelsAVerdictIsOnTheMostDisputedClass()
    {
        const std::vector<std::uint8_t> truths{1, 0, 0};
        const std::vector<std::string> classes{"owl", "wren", "rain"};
        const auto opinion = [&](const std::vector<float>& probabilities, const std::vector<float>& thresholds) {
            const auto verdict = verdictOn({.probabilities = probabilities, .truths = truths}, thresholds);
            return verdict ? describeOpinion(*verdict, classes) : "none";
        };
        QCOMPARE(opinion({0.3F, 0.9F, 0}, {}), "also wren");
        QCOMPARE(opinion({0.3F, 0.6F, 0}, {}), "not owl");
        QCOMPARE(opinion({0.3F, 0.6F, 0}, {0.2F, 0.5F, 0.5F}), "also wren");
        QCOMPARE(opinion({0.3F, 0.6F, 0}, {0.2F, 0.7F, 0.5F}), "none");
        QCOMPARE(opinion({NAN, NAN, NAN}, {}), "none");
    }

    void examplesAreReadOneByOne()
    {
        const Folds folds;
        const Dataset dataset = folds.corpus.open(folds.optionsOf(1));
        const RunFolder run(folds.write(1, "", 0));
        const RunExamples examples(run.path());
        for (std::int64_t row = 0; row < std::ssize(dataset.entries); ++row) {
            QCOMPARE(examples.at(row).labels, std::vector{dataset.classes.at(dataset.entries[row].label)});
            const Dataset alone = *examples.open(row).dataset;
            QCOMPARE(alone.entries.size(), 1U);
            QCOMPARE(alone.reader->read(alone.entries.front(), {}).samples,
                     dataset.reader->read(dataset.entries[row], {}).samples);
        }
        EXPECT_ERROR(BadInput, "damaged", examples.at(12));
        EXPECT_ERROR(BadInput, "damaged", examples.at(-1));
        std::ofstream(run.indexFile()) << "{}\n";
        EXPECT_ERROR(BadInput, "damaged", RunExamples(run.path()).at(0));
    }
};

HEADROOM_TEST(SuspectsTest)

} // namespace headroom

#include "SuspectsTest.moc"
