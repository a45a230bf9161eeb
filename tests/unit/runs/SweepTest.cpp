#include "runs/Sweep.h"

#include "data/Splitter.h"
#include "runs/RunList.h"
#include "runs/SweepPlan.h"
#include "runs/SweepReport.h"
#include "tests/support/Corpus.h"
#include "tests/support/ExpectError.h"
#include "tests/support/ExpectText.h"
#include "tests/support/FreshHome.h"
#include "tests/support/QuickEngine.h"
#include "tests/support/Suite.h"

#include <map>
#include <set>

namespace fs = std::filesystem;

namespace headroom::test {
namespace {

/// Two classes, with a clip of each in the folds 1, 2 and 6.
Options withOwnFolds(Corpus& corpus)
{
    for (const char* file : {"cat/1.wav", "cat/2.wav", "cat/6.wav", "dog/1.wav", "dog/2.wav", "dog/6.wav"}) {
        corpus.add(file);
    }
    return {{"data", corpus.path().string()}, {"name_pattern", "(?<fold>\\d)"}};
}

/// Classes of 60, 30 and 10 clips, in groups of two.
Dataset drawn(const Options& options)
{
    Dataset dataset{.classes = {"a", "b", "c"}};
    for (int row = 0; row < 100; ++row) {
        dataset.entries.push_back({.id = std::to_string(row),
                                   .label = (row >= 60 ? 1 : 0) + (row >= 90 ? 1 : 0),
                                   .group = std::to_string(row / 2)});
    }
    splitDataset(dataset, options, DataUse::Training, {});
    return dataset;
}

} // namespace

class SweepTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void drawnFoldsShareOutEachClassAndKeepGroupsWhole()
    {
        std::set<std::int64_t> heldOut;
        for (int fold = 1; fold <= 5; ++fold) {
            const Dataset dataset = drawn({{"folds", 5}, {"eval_fold", std::to_string(fold)}});
            QCOMPARE(dataset.classCounts(Split::Validation), (std::vector<std::int64_t>{12, 6, 2}));
            for (const std::int64_t row : dataset.rowsOf(Split::Validation)) {
                QVERIFY(heldOut.insert(row).second);
                QCOMPARE(dataset.entries.at(row ^ 1).split, Split::Validation);
            }
        }
        QCOMPARE(drawn({{"folds", 5}}).roles.evalFolds, std::vector<std::string>{"5"});
        QVERIFY(drawn({{"folds", 5}}).rowsOf(Split::Train) != drawn({{"folds", 5}, {"seed", 1}}).rowsOf(Split::Train));
        EXPECT_ERROR(BadInput, "the folds are 1, 2 and 3", drawn({{"folds", 3}, {"eval_fold", "4"}}));
        EXPECT_ERROR(BadInput, "for 51 folds", drawn({{"folds", 51}}));
    }

    void crossValidationTakesTheDatasOwnFoldsElseDrawsFive()
    {
        Corpus own;
        const Options options = withOwnFolds(own).overriddenBy({{"eval_fraction", 0}, {"max_train_samples", 2}});
        QStringList held;
        for (const QueueEntry& entry : planSweep(options, {}, true, {})) {
            held << idsOf(own.open(entry.options), Split::Validation);
        }
        QCOMPARE(held.join('|'), "cat/1.wav dog/1.wav|cat/2.wav dog/2.wav|cat/6.wav dog/6.wav");
        QCOMPARE(planSweep(options.overriddenBy({{"folds", 2}}), {}, true, {}).size(), 2U);

        Corpus plain;
        for (const char* folder : {"train/cat", "train/dog", "validation/cat", "validation/dog"}) {
            plain.addMany(folder, 5);
        }
        const std::vector<QueueEntry> entries = planSweep({{"data", plain.path().string()}}, {}, true, {});
        QCOMPARE(entries.size(), 5U);
        QCOMPARE(splitsOf(plain.open(entries[2].options)), "train=8 unused=10 validation=2");
        EXPECT_ERROR(BadInput, "only for training", plain.open(entries[2].options, DataUse::Evaluation));
    }

    void aGridIsCheckedBeforehand()
    {
        const auto plan = [](std::initializer_list<std::string_view> typed, const Options& options = {}) {
            std::vector<GridAxis> grid;
            for (const std::string_view one : typed) {
                grid.push_back(readGridAxis(one));
            }
            return planSweep(options, grid, options.isSet("folds"), {});
        };
        EXPECT_ERROR(BadInput, "Did you mean learning_rate", plan({"learning_rat=1"}));
        EXPECT_ERROR(BadInput, "whole number", plan({"batch_size=4,2.5"}));
        EXPECT_ERROR(BadInput, "0.001 twice", plan({"learning_rate=1e-3,0.001"}));
        EXPECT_ERROR(BadInput, "is empty", plan({"seed=1,,2"}));
        EXPECT_ERROR(BadInput, "needs some values", plan({"seed="}));
        EXPECT_ERROR(BadInput, "Expected an option and", plan({"seed"}));
        EXPECT_ERROR(BadInput, "names seed twice", plan({"seed=1", "seed=2"}));
        EXPECT_ERROR(BadInput, "only gives defaults",
                     plan({"preset=quick,best"}, {{"num_train_epochs", 3}, {"learning_rate", 0.1}}));
        EXPECT_ERROR(BadInput, "cannot vary output_dir", plan({"output_dir=a,b"}));
        EXPECT_ERROR(BadInput, "cannot vary eval_fold", plan({"eval_fold=1,2"}, {{"folds", 2}}));
        EXPECT_ERROR(BadInput, "max_steps is set", plan({"num_train_epochs=1,2"}, {{"max_steps", 5}}));
        EXPECT_ERROR(BadInput, "may have 200",
                     plan({"seed=1,2,3,4,5,6", "batch_size=1,2,3,4,5,6", "threads=1,2,3,4,5,6"}));

        const ScratchFolder scratch;
        const auto entries = plan({"learning-rate=1e-3, 3e-3", R"(classes=["a,b", "c,d"])"},
                                  {{"output_dir", (scratch / "out").string()}});
        QCOMPARE(entries.size(), 4U);
        QCOMPARE(describePlace(entries[2].sweep.value_or(SweepPlace{})), "learning_rate 0.003, classes a,b");
        QCOMPARE(entries[2].options.list("classes").size(), 2U);
        QCOMPARE(entries[2].options.text("output_dir"), (scratch / "out/out-3").string());
    }

    void eachSettingGetsTheMeanAndDeviationOfItsFinishedFolds()
    {
        const FreshHome home;
        Corpus corpus;
        QuickEngine engine;
        const std::vector grid{readGridAxis("learning_rate=1e-3,3e-3")};
        std::vector<QueueEntry> entries = planSweep(withOwnFolds(corpus), grid, true, {});
        entries[3].options.set("seed", 13);
        RunQueue().add(entries);
        workAll(engine);

        const std::vector<SweepReport> sweeps = sweepsAmong(RunCatalog().list());
        QCOMPARE(sweeps.size(), 1U);
        // Of 73, 75 and 83; then of 77 and 85, which is higher but lacks a fold.
        const SweepTable table = tableOf(sweeps[0], Pick::Last);
        QCOMPARE(formatColumns(table.headings, table.rows),
                 "Setting              State         Accuracy     Loss           Macro F1\n"
                 "learning_rate 0.001  3 of 3 folds  77.0 ± 5.3%  0.460 ± 0.106  76.0 ± 5.3%\n"
                 "learning_rate 0.003  2 of 3 folds  81.0 ± 5.7%  0.380 ± 0.113  80.0 ± 5.7%");
        QCOMPARE(table.marked, 0U);
        const Json best = toJson(sweeps[0])["settings"][0]["best"]["accuracy"];
        QCOMPARE(best["mean"].get<double>(), 0.82);
        QCOMPARE(best["std"].get<double>(), std::sqrt(0.0028));
        EXPECT_TEXT(describeSweep(sweeps[0]), "5 of 6 runs finished");

        const auto run = [](int number) { return fs::canonical(runsFolder()) / fmt::format("quick-{}", number); };
        QCOMPARE(foldRunsOf(run(5)), (std::vector{run(4), run(5), run(6)}));
        fs::remove(run(5) / SweepFile);
        QVERIFY(foldRunsOf(run(5)).empty());
    }
};

HEADROOM_TEST(SweepTest)

} // namespace headroom::test

#include "SweepTest.moc"
