#include "runs/RunCatalog.h"

#include "runs/RunRemoval.h"
#include "runs/RunWriter.h"
#include "tests/support/ExpectError.h"
#include "tests/support/FreshHome.h"
#include "tests/support/QuickEngine.h"
#include "tests/support/Suite.h"

namespace fs = std::filesystem;

namespace headroom::test {
namespace {

fs::path finishedRun(const Options& options = {})
{
    RunControl control;
    return QuickEngine().train(Options{{"data", "/birds/esc10"}}.overriddenBy(options), control, {}).folder;
}

void backdate(const fs::path& run)
{
    for (const fs::path& path : {run, run / "checkpoints", run / "run.json"}) {
        fs::last_write_time(path, fs::file_time_type::clock::now() - std::chrono::minutes(130));
    }
}

} // namespace

class RunCatalogTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void onlyWhatChangedIsReadAgain()
    {
        const FreshHome home;
        const fs::path run = finishedRun({{"learning_rate", 1e-3}});
        backdate(run);
        RunCatalog catalog;
        const auto record = catalog.list().at(0);
        QCOMPARE(record->describeBest(), "76.0% accuracy");
        QCOMPARE(dataTitleOf(record->options), "esc10");
        QCOMPARE(describeAge(record->started), "2 h ago");
        QVERIFY(std::cmp_greater(record->bytes, fs::file_size(run / "events.jsonl")));
        QVERIFY(catalog.list().at(0) == record);

        writeRunNotes(run, {.name = "a/b", .note = "Good"});
        QCOMPARE(catalog.list().at(0)->name(), "a/b");

        auto writer = RunWriter::reopen(RunFolder(run));
        writer->writeSummary({});
        backdate(run);
        QVERIFY(catalog.list().at(0)->isLive());
        writer.reset();
        QCOMPARE(catalog.list().at(0)->summary.status, RunStatus::Interrupted);

        finishedRun({{"learning_rate", 3e-3}});
        QCOMPARE(differingOptions(catalog.list()), std::vector<std::string_view>{"learning_rate"});
        home.write(run / "summary.json", "{");
        QVERIFY(!readRunRecord(run).readable);
    }

    void nothingButAnIdleRunIsDeleted()
    {
        const FreshHome home;
        const fs::path run = finishedRun();
        writeRunNotes(run, {.name = "x"});
        home.write(run / "index.texts", "x");
        {
            const auto writer = RunWriter::reopen(RunFolder(run));
            EXPECT_ERROR(BadInput, "in progress", removeRun(run));
        }
        home.write(run / "thesis.tex", "x");
        EXPECT_ERROR(BadInput, "holds thesis.tex", removeRun(run));
        fs::rename(run / "thesis.tex", home.write(run / "checkpoints/step-notes.txt", ""));
        EXPECT_ERROR(BadInput, "holds step-notes.txt", removeRun(run));
        fs::remove(run / "checkpoints/step-notes.txt");
        EXPECT_ERROR(BadInput, "not a run folder", removeRun(run.parent_path()));
        home.write("other/run.json", "{}");
        home.write("other/summary.json", "{}");
        EXPECT_ERROR(BadInput, "not made by Headroom", removeRun(home / "other"));

        QVERIFY(removeRun(run, [](const fs::path&) { return true; }));
        QVERIFY(fs::exists(run));
        QVERIFY(!removeRun(run, [](const fs::path&) { return false; }));
        QVERIFY(fs::is_empty(run.parent_path()));
    }
};

HEADROOM_TEST(RunCatalogTest)

} // namespace headroom::test

#include "RunCatalogTest.moc"
