#include "runs/CheckpointFolders.h"
#include "tests/e2e/FaultBench.h"
#include "tests/support/FileContent.h"
#include "tests/support/Suite.h"

#include <csignal>
#include <random>

namespace fs = std::filesystem;

namespace headroom {
namespace {

/// The events that report memory come by the clock, so only the other calls are the same in every run.
constexpr const char* AnEvent = "write */events.jsonl";
constexpr const char* AnyOtherCall = "!(write */events.jsonl)";
/// No run logs fewer: its start, and its 14 steps, 5 evaluations and 7 checkpoints.
constexpr int FewestEvents = 27;
/// Resuming makes at least so many other calls before its first step.
constexpr int CallsOfResuming = 16;

/// In turn. `resuming` kills a save, and then the resume that clears up after it.
constexpr auto Moments = std::to_array<const char*>(
    {"saving", "starting", "saving", "pruning", "saving", "training", "saving", "summing up", "saving", "resuming"});

/// The places among the other calls of those that belong to each moment.
std::map<QString, std::vector<int>> callsIn(const fs::path& journal)
{
    std::map<QString, std::vector<int>> calls;
    bool hasStarted = false;
    int place = 0;
    for (const QString& call : QString::fromStdString(test::contentOf(journal)).split('\n', Qt::SkipEmptyParts)) {
        const auto is = [&call](const char* pattern) { return call.contains(QRegularExpression(pattern)); };
        if (is("^write .*/events.jsonl$")) {
            hasStarted = true;
            continue;
        }
        if (!hasStarted) {
            calls["starting"].push_back(place);
        } else if (is("^rename .*/checkpoints/step-|^remove .*/checkpoints/\\.step-.*/")) {
            calls["pruning"].push_back(place);
        } else if (is("^(create|write|fsync|rename) .*/checkpoints/\\.step-")) {
            calls["saving"].push_back(place);
        } else if (!is("/checkpoints/")) {
            calls["summing up"].push_back(place);
        }
        ++place;
    }
    return calls;
}

/// Where the run was when it died, as far as what it left shows.
QString momentShownBy(const fs::path& folder)
{
    if (test::contentOf(folder / "events.jsonl").empty()) {
        return "starting";
    }
    const std::vector<std::int64_t> saved = savedSteps(RunFolder(folder));
    for (const std::string& name : test::namesIn(folder / "checkpoints")) {
        if (name.ends_with(".partial")) {
            const std::int64_t step = std::stoll(name.substr(name.find('-') + 1));
            return saved.empty() || step > saved.back() ? "saving" : "pruning";
        }
    }
    return saved.size() > 2 ? "pruning" : "";
}

} // namespace

/// HEADROOM_TEST_KILLS says how many, and HEADROOM_TEST_SEED chooses their moments.
class KillTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aKilledRunResumesToTheUnbrokenOne_data()
    {
        QTest::addColumn<QString>("moment");
        QTest::addColumn<int>("passes");
        QTest::addColumn<int>("passesOnResuming");
        const std::map<QString, std::vector<int>> calls = callsIn(m_bench / "journal");
        const int kills = qEnvironmentVariable("HEADROOM_TEST_KILLS", "20").toInt();
        std::mt19937 random(qEnvironmentVariableIntValue("HEADROOM_TEST_SEED"));
        for (int kill = 0; kill < kills; ++kill) {
            const QString moment = Moments.at(kill % Moments.size());
            auto passes = static_cast<int>(random() % FewestEvents);
            if (moment != "training") {
                const std::vector<int>& among = calls.at(moment == "resuming" ? "saving" : moment);
                passes = among.at(random() % among.size());
            }
            QTest::addRow("%d: %s, at call %d", kill + 1, qPrintable(moment), passes)
                << moment << passes << static_cast<int>(random() % CallsOfResuming);
        }
    }

    void aKilledRunResumesToTheUnbrokenOne()
    {
        QFETCH(const QString, moment);
        QFETCH(const int, passes);
        QFETCH(const int, passesOnResuming);
        const fs::path run = m_bench / "run";
        fs::remove_all(run);
        test::Fault kill{
            .disk = run, .at = moment == "training" ? AnEvent : AnyOtherCall, .passes = passes, .signal = SIGKILL};
        const test::Outcome killed = m_bench.run(test::FaultBench::training("run"), kill.circumstances());
        QCOMPARE(killed.signal, SIGKILL);
        if (moment == "starting" || moment == "saving" || moment == "pruning") {
            QCOMPARE(momentShownBy(run), moment);
        } else if (moment == "resuming") {
            kill.passes = passesOnResuming;
            QCOMPARE(m_bench.run({"resume", "run"}, kill.circumstances()).signal, SIGKILL);
        }

        if (RunFolder::isRunFolder(run)) {
            QCOMPARE(m_bench.differenceOnResuming("run"), "");
        } else {
            const test::Outcome again = m_bench.run(test::FaultBench::training("run"));
            EXPECT_EXIT(again, 0);
            QCOMPARE(m_bench.differenceOf("run"), "");
        }
    }

    /// The moments that chance is unlikely to pick, each of which once left the folder of no use.
    void theNarrowestMomentsLoseNothing_data()
    {
        QTest::addColumn<bool>("isRun");
        QTest::addColumn<int>("passes");
        QTest::newRow("write */.index.jsonl.*") << false << 0;
        QTest::newRow("rename */.run.json.*") << false << 0;
        const auto prunings = QString::fromStdString(test::contentOf(m_bench / "journal"))
                                  .count(QRegularExpression("rename .*/checkpoints/step-"));
        QTest::newRow("rename */checkpoints/step-*") << true << static_cast<int>(prunings - 1);
    }

    void theNarrowestMomentsLoseNothing()
    {
        QFETCH(const bool, isRun);
        QFETCH(const int, passes);
        const test::Fault kill{
            .disk = m_bench / "run", .at = QTest::currentDataTag(), .passes = passes, .signal = SIGKILL};
        fs::remove_all(kill.disk);
        QCOMPARE(m_bench.run(test::FaultBench::training("run"), kill.circumstances()).signal, SIGKILL);
        const test::Outcome again =
            m_bench.run(isRun ? test::Words{"resume", "run"} : test::FaultBench::training("run"));
        EXPECT_EXIT(again, 0);
        QCOMPARE(m_bench.differenceOf("run"), "");
    }

    void aKilledExportIsClearedUpByTheNext_data()
    {
        QTest::addColumn<QString>("at");
        QTest::newRow("while copying") << "write */model.safetensors";
        QTest::newRow("with the old model moved away") << "rename */.exported.*.partial";
    }

    void aKilledExportIsClearedUpByTheNext()
    {
        QFETCH(const QString, at);
        const test::Words words{"export", "unbroken", "--to", "exports/exported", "--overwrite"};
        const fs::path exports = m_bench / "exports";
        fs::remove_all(exports);
        fs::create_directory(exports);
        fs::copy(m_bench / "model", exports / "exported");
        m_bench.write("exports/exported/notes.txt", "mine");

        const test::Fault kill{.disk = exports, .at = at.toStdString(), .signal = SIGKILL};
        QCOMPARE(m_bench.run(words, kill.circumstances()).signal, SIGKILL);
        fs::create_directories(exports / "exported"); // as a script's `mkdir -p` would
        const test::Outcome again = m_bench.run(words);
        EXPECT_EXIT(again, 0);
        QCOMPARE(test::namesIn(exports), std::set<std::string>{"exported"});
        QCOMPARE(test::contentOf(exports / "exported/notes.txt"), "mine");
    }

private:
    test::FaultBench m_bench;
};

HEADROOM_TEST(KillTest)

} // namespace headroom

#include "KillTest.moc"
