#include "formats/TensorSource.h"
#include "metrics/MaskFile.h"
#include "metrics/OutputReader.h"
#include "metrics/PredictionFile.h"
#include "runs/RunFolder.h"
#include "runs/RunRemoval.h"
#include "tests/e2e/Mpirun.h"
#include "tests/support/ExpectText.h"
#include "tests/support/FileContent.h"
#include "tests/support/Paths.h"
#include "tests/support/RunEvents.h"
#include "tests/support/Sanitized.h"
#include "tests/support/ScopedEnvironment.h"
#include "tests/support/Suite.h"
#include "tests/support/TinyJobs.h"

#include <cmath>
#include <csignal>

namespace fs = std::filesystem;

namespace headroom {

using test::eventsOf;
using test::Outcome;
using test::wordsOf;

namespace {

/// As for any lever that keeps the result: a share of the whole update's norm.
constexpr double WeightBound = 1e-3;

std::vector<float> lastWeights(const fs::path& run)
{
    const std::unique_ptr<TensorSource> file = openModelWeights(RunFolder(run).checkpoint("last").folder);
    std::vector<float> all;
    for (std::size_t index = 0; index < file->tensors().size(); ++index) {
        const std::size_t before = all.size();
        all.resize(before + (file->tensors()[index].bytes() / sizeof(float)));
        file->read(index, std::as_writable_bytes(std::span(all).subspan(before)));
    }
    return all;
}

double distance(const fs::path& firstRun, const fs::path& secondRun)
{
    const std::vector<float> first = lastWeights(firstRun);
    const std::vector<float> second = lastWeights(secondRun);
    double sum = 0;
    for (std::size_t index = 0; index < first.size(); ++index) {
        sum += std::pow(first[index] - second.at(index), 2);
    }
    return std::sqrt(sum);
}

/// What is made of counts must be the same to the last bit. The loss is a sum of rounded terms.
void compareScores(Json found, Json wanted)
{
    QCOMPARE_LT(std::abs((found.at("loss").get<double>() / wanted.at("loss").get<double>()) - 1), 1e-5);
    found.erase("loss");
    wanted.erase("loss");
    QCOMPARE(toText(found), toText(wanted));
}

/// Those whose results its last checkpoint keeps for the Results page, rising.
std::vector<std::int64_t> rowsScoredIn(const fs::path& run)
{
    const fs::path file = RunFolder(run).checkpoint("last").folder / TrainingStateFolder / PredictionsFile;
    std::vector<std::int64_t> rows;
    const auto note = [&](const auto& example, auto... /*place*/) { rows.push_back(example.row); };
    if (const std::string content = test::contentOf(file); content.starts_with("HRMASKS")) {
        MaskReader(file).forEach(note);
    } else if (content.starts_with("HR")) {
        PredictionReader(file).forEach(note);
    } else {
        OutputReader(file).forEach(note);
    }
    std::ranges::sort(rows);
    return rows;
}

bool hasTaken(int steps, const fs::path& run)
{
    return RunFolder::isRunFolder(run) && std::ssize(eventsOf<StepEvent>(run)) >= steps;
}

/// A job of ten steps for a tiny model with no dropout. Its batches of 5 do not divide evenly, and an epoch ends in a
/// short one; for the six clips, that leaves a rank with no example.
Json jobFor(const std::string& network, const test::ScratchFolder& scratch)
{
    for (const char* folder : {"clips", "held"}) {
        fs::copy(test::fixture("models/clips"), scratch / folder, fs::copy_options::recursive);
    }
    Json job = {{"data", "clips"},
                {"eval_data", "held"},
                {"model", (test::fixture("models") / network).string()},
                {"method", "full"},
                {"max_seconds", 0.475}};
    if (network == "segformer") {
        job = {{"data", test::fixture("segformer/data").string()},
               {"model", test::fixture("segformer/model").string()}};
    } else if (!fs::exists(job.at("model").get<std::string>())) {
        job = test::tinyJob(network, scratch);
        const fs::path file = fs::path(job.at("model").get<std::string>()) / "config.json";
        Json config = readJsonFile(file);
        for (const auto& entry : config.items()) {
            if (entry.key().find("dropout") != std::string::npos) {
                entry.value() = 0;
            }
        }
        scratch.write(file, toText(config));
    }
    job.update({{"batch_size", 5},
                {"max_steps", 10},
                {"eval_steps", 10},
                {"save_steps", 10},
                {"logging_steps", 1},
                {"learning_rate", 1e-3},
                {"lr_scheduler_type", "constant"},
                {"augment", false},
                {"threads", 1},
                {"device", "cpu"}});
    return job;
}

} // namespace

/// The real program under the real mpirun.
class RanksTest : public QObject {
    Q_OBJECT

    const test::ScratchFolder& scratch() const { return *m_scratch; }
    void writeJob(const std::string& network, const Json& changes = Json::object()) const
    {
        Json job = jobFor(network, scratch());
        job.update(changes);
        scratch().write("job.json", toText(job));
    }

    Outcome run(int ranks, const QString& line) const
    {
        return ranks == 1 ? test::Program(scratch().path(), wordsOf(line)).finish()
                          : test::Mpirun(scratch().path(), std::vector(ranks, wordsOf(line))).finish();
    }

    /// Holds the run folder `run` to one rank's unbroken run of as many steps.
    void compareWithOneRank() const
    {
        const std::int64_t steps = RunFolder(scratch() / "run").summary().steps;
        const Outcome one = run(1, QString("train job.json --output_dir one --max_steps %1").arg(steps));
        EXPECT_EXIT(one, 0);
        const Outcome idle = run(1, "train job.json --output_dir start --max_steps 1 --learning_rate 1e-30");
        EXPECT_EXIT(idle, 0);
        const double update = distance(scratch() / "one", scratch() / "start");
        const double difference = distance(scratch() / "one", scratch() / "run");
        qInfo("The weights differ by %.1e of the update.", difference / update);
        QCOMPARE_LT(difference, WeightBound * update);
    }

    /// Two ranks on a run that is all but endless, once it is past its third step. It saves nothing unless told to.
    std::unique_ptr<test::Mpirun> startEndless(int saveSteps = 1'000'000) const
    {
        writeJob("bert", {{"max_steps", 1'000'000}, {"save_steps", saveSteps}, {"eval_strategy", "no"}});
        auto job = std::make_unique<test::Mpirun>(scratch().path(),
                                                  std::vector(2, wordsOf("train job.json --output_dir run")));
        job->runUntil([&] { return hasTaken(4, scratch() / "run"); });
        return job;
    }

    void resumeAndCompare(int ranks) const
    {
        const std::int64_t steps = RunFolder(scratch() / "run").checkpoint("last").step + 4;
        const Outcome resumed = run(ranks, QString("resume run --json --max_steps %1").arg(steps));
        EXPECT_EXIT(resumed, 0);
        QCOMPARE(resumed.json().at("steps"), Json(steps));
        QCOMPARE(fs::exists(scratch() / "run/ranks.json"), ranks > 1);
        compareWithOneRank();
        removeRun(scratch() / "run");
    }

    std::unique_ptr<test::ScratchFolder> m_scratch;

private Q_SLOTS:
    void initTestCase()
    {
        if (!test::Mpirun::isAvailable()) {
            QSKIP("This build has no MPI of ./run's.");
        }
    }

    void init() { m_scratch = std::make_unique<test::ScratchFolder>(); }

    void ranksLearnWhatOneDoes_data()
    {
        QTest::addColumn<QString>("network");
        QTest::addColumn<int>("ranks");
        QTest::addColumn<QString>("changes");
        QTest::newRow("weighted classes") << "ast" << 2 << R"({"class_weights": "1,2,5"})";
        QTest::newRow("augmentation and mixup") << "ast" << 2 << R"({"augment": true, "mixup_alpha": 0.4})";
        QTest::newRow("LoRA, on three") << "bert" << 3 << R"({"method": "lora"})";
        QTest::newRow("translation, in micro-batches") << "t5" << 2 << R"({"micro_batch_size": 2})";
        QTest::newRow("CTC") << "wav2vec2-ctc" << 2 << "{}";
    }

    void ranksLearnWhatOneDoes()
    {
        QFETCH(const QString, network);
        QFETCH(const int, ranks);
        QFETCH(const QString, changes);
        writeJob(network.toStdString(), Json::parse(changes.toStdString()));
        const Outcome outcome = run(ranks, "train job.json --output_dir run --json");
        EXPECT_EXIT(outcome, 0);
        QCOMPARE(outcome.json().at("steps"), Json(10)); // and so one rank alone has spoken
        QCOMPARE(std::ssize(readJsonFile(scratch() / "run/ranks.json")), ranks);
        compareWithOneRank();

        const auto shared = eventsOf<StepEvent>(scratch() / "run");
        const auto alone = eventsOf<StepEvent>(scratch() / "one");
        QCOMPARE(shared.size(), 10U);
        for (std::size_t step = 0; step < shared.size(); ++step) {
            QCOMPARE_LT(std::abs((shared[step].second.loss.value_or(0) / alone.at(step).second.loss.value_or(0)) - 1),
                        1e-4);
            QCOMPARE_LT(std::abs((shared[step].second.gradientNorm.value_or(0) /
                                  alone.at(step).second.gradientNorm.value_or(0)) -
                                 1),
                        1e-3);
        }
    }

    void ranksCountWhatOneDoes_data()
    {
        QTest::addColumn<QString>("network");
        QTest::addColumn<int>("ranks");
        QTest::addColumn<QString>("changes");
        QTest::newRow("9 texts on 2") << "bert" << 2 << "{}";
        QTest::newRow("6 clips of several windows on 4") << "resnet-basic" << 4 << R"({"max_seconds": 0.2})";
        QTest::newRow("several labels") << "ast" << 2 << R"({"multi_label": true, "max_eval_samples": 5})";
        QTest::newRow("9 translations on 2") << "t5" << 2 << R"({"learning_rate": 0.02})";
        QTest::newRow("4 transcripts on 3") << "wav2vec2-ctc" << 3 << "{}";
        QTest::newRow("4 images on 5") << "segformer" << 5 << "{}";
    }

    void ranksCountWhatOneDoes()
    {
        QFETCH(const QString, network);
        QFETCH(const int, ranks);
        QFETCH(const QString, changes);
        writeJob(network.toStdString(), Json::parse(changes.toStdString()));
        const Outcome trained = run(ranks, "train job.json --output_dir run --json");
        EXPECT_EXIT(trained, 0);

        // One rank scores the same checkpoint, as a run whose one step changes no weight.
        const Outcome alone = run(1, "train job.json --output_dir one --model run/checkpoints/step-10 --from_scratch "
                                     "false --eval_on_start --max_steps 1 --learning_rate 1e-30");
        EXPECT_EXIT(alone, 0);
        compareScores(trained.json().at("last").at("metrics"),
                      toJson(eventsOf<EvalEvent>(scratch() / "one").at(0).second.metrics));
        QCOMPARE(rowsScoredIn(scratch() / "run"), rowsScoredIn(scratch() / "one"));
    }

    void evaluateIsSharedToo()
    {
        const QString line =
            QString::fromStdString(fmt::format("evaluate {} {} --json", test::fixture("segformer/model").string(),
                                               test::fixture("segformer/data").string()));
        const Outcome alone = run(1, line);
        const Outcome shared = run(3, line);
        EXPECT_EXIT(shared, 0);
        QCOMPARE(shared.json().at("examples"), Json(4));
        QCOMPARE(shared.json().at("iou_by_class"), alone.json().at("iou_by_class"));
        compareScores(shared.json().at("metrics"), alone.json().at("metrics"));
    }

    void aKilledRankEndsTheJobAndItResumesOnMore()
    {
        const auto job = startEndless(3);
        QCOMPARE(RunFolder(scratch() / "run").summary().status, RunStatus::Running);
        job->signalRank(1, SIGKILL);
        const Outcome outcome = job->finish();
        QCOMPARE_NE(outcome.exitCode, 0);
        EXPECT_TEXT(outcome.out + outcome.err, "BAD TERMINATION"); // mpirun's: it kills the others at once
        QTRY_COMPARE(RunFolder(scratch() / "run").summary().status, RunStatus::Interrupted);
        resumeAndCompare(3);
    }

    void aSilentRankEndsTheJobAndItResumesOnOne()
    {
        test::ScopedEnvironment environment;
        environment.set("HEADROOM_RANK_TIMEOUT", "3");
        const auto job = startEndless();
        job->signalRank(1, SIGSTOP);
        const Outcome outcome = job->finish();
        QCOMPARE_NE(outcome.exitCode, 0);
        EXPECT_TEXT(outcome.err, "Rank 1 has given no sign of life for 3 s");
        const RunFolder folder(scratch() / "run");
        QCOMPARE(folder.summary().status, RunStatus::Failed);
        QCOMPARE(folder.checkpoint("last").step, folder.summary().steps);
        resumeAndCompare(1);
    }

    void aFollowerTellsOfASilentLeader()
    {
        test::ScopedEnvironment environment;
        environment.set("HEADROOM_RANK_TIMEOUT", "3");
        const auto job = startEndless();
        job->signalRank(0, SIGSTOP);
        EXPECT_TEXT(job->finish().err, "Error: Rank 0 has given no sign of life");
    }

    void aStopOfAnyRankSavesTheRun_data()
    {
        QTest::addColumn<bool>("byLauncher");
        QTest::newRow("Ctrl-C") << true;
        QTest::newRow("SIGTERM to a follower") << false;
    }

    void aStopOfAnyRankSavesTheRun()
    {
        QFETCH(const bool, byLauncher);
        const auto job = startEndless();
        if (byLauncher) {
            job->sendSignal(SIGINT);
        } else {
            job->signalRank(1, SIGTERM);
        }
        const Outcome outcome = job->finish();
        EXPECT_TEXT(outcome.err, "To carry on: headroom resume");
        QVERIFY(byLauncher || outcome.exitCode == 130); // after a signal, mpirun gives a code of its own
        const RunFolder folder(scratch() / "run");
        QCOMPARE(folder.summary().status, RunStatus::Stopped);
        QCOMPARE(folder.checkpoint("last").step, folder.summary().steps);
    }

    void ranksStopEarlyTogether()
    {
        writeJob("bert", {{"learning_rate", 1e-30}, {"eval_steps", 1}, {"early_stopping_patience", 2}});
        const Outcome outcome = run(2, "train job.json --output_dir run --json");
        EXPECT_EXIT(outcome, 0);
        QCOMPARE(outcome.json().at("steps"), Json(3));
    }

    void aFollowerThatLosesItsDataStopsAllWithTheRunSaved()
    {
        writeJob("ast", {{"max_steps", 1'000'000}, {"save_steps", 1'000'000}, {"eval_data", ""}, {"eval_fraction", 0}});
        // A rank that had cached all its clips would never miss them, so the cache's folder is one that cannot be made.
        test::ScopedEnvironment environment;
        environment.set("XDG_CACHE_HOME", scratch().write("cache", "a file"));
        const QString line = "train job.json --output_dir run";
        test::Mpirun job(scratch().path(), {wordsOf(line), wordsOf(line + " --data held")});
        QVERIFY(job.runUntil([&] { return hasTaken(2, scratch() / "run"); }));
        fs::rename(scratch() / "held", scratch() / "elsewhere");
        EXPECT_TEXT(job.finish().out, "Rank 1: The data cannot be reached.");
        const RunFolder folder(scratch() / "run");
        QCOMPARE(folder.checkpoint("last").step, folder.summary().steps);
    }

    void aRankThatDiffersOrHasNoRoomStopsAllBeforeTheyStart_data()
    {
        QTest::addColumn<QString>("more");
        QTest::addColumn<int>("exitCode");
        QTest::addColumn<QString>("message");
        QTest::newRow("no room") << "--memory_budget 50MiB" << 3 << "Error: Rank 1: ";
        QTest::newRow("another option") << "--seed 5" << 2 << "differ in seed: rank 0 has 42, and rank 1 has 5";
        QTest::newRow("no data") << "--data absent" << 2 << "Error: Rank 1: ";
        QTest::newRow("a mistyped option") << "--sead 5" << 2 << "Error: Rank 1: ";
    }

    void aRankThatDiffersOrHasNoRoomStopsAllBeforeTheyStart()
    {
        QFETCH(const QString, more);
        QFETCH(const int, exitCode);
        QFETCH(const QString, message);
        writeJob("bert");
        const QString line = "train job.json --output_dir run ";
        const Outcome outcome = test::Mpirun(scratch().path(), {wordsOf(line), wordsOf(line + more)}).finish();
        EXPECT_EXIT(outcome, exitCode);
        EXPECT_TEXT(outcome.err, message.toStdString());
        QCOMPARE(QString::fromStdString(outcome.err).count("Error: "), 1);
        QVERIFY(!fs::exists(scratch() / "run"));
    }

    void aFollowersUnreadableClipsAreNamed()
    {
        writeJob("ast", {{"shuffle", false}, {"batch_size", 6}});
        const Outcome begun = run(1, "train job.json --output_dir run --max_steps 1");
        EXPECT_EXIT(begun, 0);
        // The last two of six are rank 1's.
        scratch().write("clips/mid/a.wav", "not sound");
        scratch().write("held/mid/b.wav", "not sound");
        const Outcome resumed = run(2, "resume run --max_steps 2");
        EXPECT_EXIT(resumed, 0);
        EXPECT_TEXT(resumed.err, "clips/mid/a.wav");
        EXPECT_TEXT(resumed.err, "held/mid/b.wav");
    }

    void eachRankKeepsItsOwnBudget()
    {
        const QString job = "--data demo --model small-cnn --batch_size 32 --max_steps 2 --max_eval_samples 8 ";
        const Outcome alone = run(1, "plan --json " + job);
        const Outcome shared = run(2, "plan --json " + job);
        EXPECT_EXIT(shared, 0);
        QCOMPARE(shared.json().at("micro_batch_size"), Json(16));
        QCOMPARE_LT(shared.json().at("budget_bytes").get<double>(),
                    0.75 * alone.json().at("budget_bytes").get<double>());

        REQUIRE_TRUE_RESIDENT_SET();
        const auto least = shared.json().at("minimum_budget_bytes").get<std::int64_t>();
        const std::array budgets{2 * least, least};
        std::vector<test::Words> ranks;
        ranks.reserve(budgets.size());
        for (const std::int64_t budget : budgets) {
            ranks.push_back(wordsOf("train --output_dir run " + job + QString("--memory_budget %1").arg(budget)));
        }
        const Outcome trained = test::Mpirun(scratch().path(), ranks).finish();
        EXPECT_EXIT(trained, 0);
        const Json reports = readJsonFile(scratch() / "run/ranks.json");
        for (std::size_t rank = 0; rank < budgets.size(); ++rank) {
            const Json& memory = reports.at(rank).at("memory");
            QCOMPARE(memory.at("budget_bytes"), Json(budgets.at(rank)));
            QCOMPARE_LE(memory.at("peak_bytes").get<std::int64_t>(), budgets.at(rank));
            QCOMPARE_GT(memory.at("peak_bytes").get<std::int64_t>(), least / 2);
        }
    }

    void aLauncherThatMpiDoesNotKnowIsRefused()
    {
        writeJob("bert");
        test::ScopedEnvironment environment;
        environment.set("UCX_NET_DEVICES", "lo");
        environment.set("SLURM_STEP_NUM_TASKS", "2");
        const Outcome refused = run(1, "train job.json --output_dir run");
        EXPECT_EXIT(refused, 2);
        EXPECT_TEXT(refused.err, "The launcher started 2 ranks, but Headroom's MPI finds 1");
        environment.set("HEADROOM_MPI", "off");
        const Outcome separate = run(1, "train job.json --output_dir run");
        EXPECT_EXIT(separate, 0);
    }
};

HEADROOM_TEST(RanksTest)

} // namespace headroom

#include "RanksTest.moc"
