#include "engine/TorchEngine.h"
#include "runs/EventReader.h"
#include "runs/RunList.h"
#include "runs/RunWriter.h"
#include "system/Processor.h"
#include "tests/support/Suite.h"
#include "tests/ui/Driving.h"
#include "tests/ui/Pace.h"
#include "tests/ui/RunsDesk.h"
#include "ui/state/Strings.h"

#include <unistd.h>

#include <cmath>
#include <fstream>
#include <map>
#include <thread>

namespace fs = std::filesystem;

namespace headroom::test {
namespace {

/// The processor time of the window's threads: this one, and those that Qt names. The engine names none of its own.
class WindowTime {
public:
    /// Less what the earlier calls took.
    double milliseconds()
    {
        const double called = threadSeconds();
        double nanoseconds = -1e9 * m_readingSeconds;
        for (const auto& [thread, now] : read()) {
            nanoseconds += now - (m_before.contains(thread) ? m_before.at(thread) : 0);
        }
        m_readingSeconds += threadSeconds() - called;
        return nanoseconds / 1e6;
    }

    /// Of one core.
    double percent() { return 100 * milliseconds() / static_cast<double>(m_clock.elapsed()); }

private:
    static std::map<fs::path, double> read()
    {
        std::map<fs::path, double> times;
        for (const fs::path& thread : fs::directory_iterator("/proc/self/task")) {
            std::string name;
            std::getline(std::ifstream(thread / "comm"), name);
            if (thread.filename() == std::to_string(::getpid()) || name == "Thread (pooled)" || name.starts_with('Q')) {
                std::ifstream(thread / "schedstat") >> times[thread];
            }
        }
        return times;
    }

    static QElapsedTimer started()
    {
        QElapsedTimer clock;
        clock.start();
        return clock;
    }

    std::map<fs::path, double> m_before = read();
    QElapsedTimer m_clock = started();
    double m_readingSeconds = 0;
};

/// Sleeps in the event loop, as the program does. QTest's waits would wake a hundred times a second.
void idleFor(std::chrono::milliseconds time)
{
    QEventLoop loop;
    QTimer::singleShot(time, Qt::PreciseTimer, &loop, &QEventLoop::quit);
    loop.exec();
}

int setting(const char* name, int usual)
{
    const int asked = qEnvironmentVariableIntValue(name);
    return asked > 0 ? asked : usual;
}

std::chrono::seconds runLength()
{
    return std::chrono::seconds(setting("HEADROOM_PACE_SECONDS", 7));
}

double medianOf(std::vector<double> values)
{
    std::ranges::sort(values);
    return (values.at((values.size() - 1) / 2) + values.at(values.size() / 2)) / 2;
}

/// From the first step to the last, so that stalls count, which the median of single steps would hide.
double millisecondsPerStep(const fs::path& run)
{
    std::vector<RunEvent> steps = EventReader(RunFolder(run).eventsFile()).readNew();
    std::erase_if(steps, [](const RunEvent& event) { return !std::holds_alternative<StepEvent>(event.body); });
    const RunEvent& first = steps.at(0);
    return 1000 * (steps.back().time - first.time) / static_cast<double>(steps.back().step - first.step);
}

struct Rounds {
    std::vector<double> bare; ///< ms a step
    std::vector<double> shown;
    std::vector<double> opening; ///< the window's ms in the run's first second, in which it turns to Monitor
    std::vector<double> share;   ///< its percentage of one core from then on
};

double trainBare(Engine& engine, const Json& job)
{
    const FreshHome home;
    Options options;
    for (const auto& [name, value] : job.items()) {
        options.set(name, value);
    }
    RunControl control;
    return millisecondsPerStep(engine.train(options, control, {}).folder);
}

void trainInWindow(Engine& engine, const Json& job, Rounds& rounds)
{
    RunsDesk desk;
    MainWindow& window = desk.openWindow(&engine);
    window.resize(1440, 900);
    window.open(toQString(desk.home.write("job.json", toText(job)).string()));
    QVERIFY(waitFor([&] { return isUsable(window, "start"); }));
    // The check of the data and the first forecasts are over by the time that a person has read the page.
    QVERIFY(waitFor([] {
        WindowTime time;
        idleFor(300ms);
        return time.percent() < 5;
    }));

    const QWidget& stop = child(window, "stop");
    QVERIFY(click(window, "start"));
    WindowTime opening;
    spinUntil([&] { return stop.isVisible(); }, 0ms);
    idleFor(1s);
    rounds.opening.push_back(opening.milliseconds());

    // The last reading before the run ends counts, since what the window does after that delays no step.
    WindowTime following;
    double share = std::nan("");
    for (idleFor(500ms); stop.isVisible(); idleFor(500ms)) {
        share = following.percent();
    }
    rounds.share.push_back(share);
    const fs::path run = listRuns().at(0);
    QCOMPARE(RunFolder(run).summary().status, RunStatus::Finished);
    rounds.shown.push_back(millisecondsPerStep(run));
    saveScreenshot(window, QString("pace-") + QTest::currentTestFunction());
}

void compare(Json job)
{
    const std::unique_ptr<Engine> engine = makeTorchEngine();
    job["data"] = "demo";
    job["device"] = "cpu";
    job["eval_on_start"] = false;
    // This warms the engine up, and tells how many steps fill the time.
    const double pace = trainBare(*engine, job);
    job["max_steps"] = std::max(std::llround(static_cast<double>(runLength() / 1ms) / pace), 3LL);

    Rounds rounds;
    for (int round = 0; round < setting("HEADROOM_PACE_ROUNDS", 3); ++round) {
        // Each side goes first in turn, so that a drift in the machine's speed favours neither.
        for (const bool shown : {round % 2 == 1, round % 2 == 0}) {
            if (shown) {
                trainInWindow(*engine, job, rounds);
            } else {
                rounds.bare.push_back(trainBare(*engine, job));
            }
        }
        QVERIFY(!QTest::currentTestFailed());
        qInfo("  %.2f ms a step with no window, and %.2f ms in it, where it takes %.2f%%", rounds.bare.back(),
              rounds.shown.back(), rounds.share.back());
    }
    qInfo("Medians of runs of %d steps: %.2f ms a step with no window, and %.2f ms in it: %.3f times as long",
          job.at("max_steps").get<int>(), medianOf(rounds.bare), medianOf(rounds.shown),
          medianOf(rounds.shown) / medianOf(rounds.bare));
    qInfo("The window's threads take %.0f ms as the run starts, and then %.2f%% of one core", medianOf(rounds.opening),
          medianOf(rounds.share));
}

/// Carries a long run on at its own pace, as another program would.
void keepLogging(const std::stop_token& stop, RunWriter& writer, std::int64_t step)
{
    for (; !stop.stop_requested(); std::this_thread::sleep_for(100ms)) {
        const double noise = std::sin(static_cast<double>(++step)) / 3;
        writer.log(step, StepEvent{.loss = 0.07 * (1 + noise), .examplesPerSecond = 160 + 9 * noise});
        if (step % 5 == 0) {
            MemoryEvent memory{.ramAvailableBytes = 1 << 30, .ramTotalBytes = 1LL << 33};
            memory.ramOwners[Owner::Runtime] = std::llround((5 + noise) * 1e8);
            memory.ramBytes = memory.ramOwners.total();
            writer.log(step, memory);
        }
    }
}

} // namespace

/// Benchmarks, which run only with HEADROOM_BENCHMARK set: what the window costs a run. HEADROOM_PACE_SECONDS is the
/// length of each run, from 2 up, and HEADROOM_PACE_ROUNDS how many there are on either side.
class TrainingPaceTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void init()
    {
        if (!qEnvironmentVariableIsSet("HEADROOM_BENCHMARK")) {
            QSKIP("HEADROOM_BENCHMARK is not set");
        }
        QVERIFY2(runLength() >= 2s, "HEADROOM_PACE_SECONDS must be 2 or more");
    }

    void shortSteps() { compare({{"model", "small-cnn"}, {"batch_size", 4}, {"max_steps", 150}}); }

    void slowSteps()
    {
        const ScratchFolder model;
        model.write("config.json", toText(Json{{"model_type", "audio-spectrogram-transformer"},
                                               {"hidden_size", 384},
                                               {"num_hidden_layers", 6},
                                               {"num_attention_heads", 6},
                                               {"intermediate_size", 1536},
                                               {"num_mel_bins", 128},
                                               {"max_length", 128}}));
        compare({{"model", model.path().string()},
                 {"from_scratch", true},
                 {"batch_size", 8},
                 {"eval_strategy", "no"},
                 {"save_strategy", "no"},
                 {"max_steps", 3}});
    }

    /// Short runs have little to plot. This one has a point for every pixel, and no engine behind it.
    void threeHoursIntoARun()
    {
        constexpr std::int64_t Steps = 108'000;
        RunsDesk desk;
        const fs::path run = writeLongRun(Steps);
        const auto writer = RunWriter::reopen(RunFolder(run));
        writer->writeSummary({.steps = Steps, .totalSteps = Steps});
        const std::jthread logger(keepLogging, std::ref(*writer), Steps);
        MainWindow& window = desk.openWindow();
        window.resize(1440, 900);
        const auto time = [](const char* view) {
            idleFor(1s);
            WindowTime spent;
            idleFor(runLength());
            qInfo("%s: the window's threads take %.2f%% of one core", view, spent.percent());
        };

        QVERIFY(click(window, "page-monitor"));
        QVERIFY(waitFor([&] { return peakOf(desk.graph("runPlot", "loss")) == 9; }));
        time("Monitor");
        saveScreenshot(window, "pace-long");
        QVERIFY(click(window, "page-runs"));
        QVERIFY(waitFor([&] { return peakOf(desk.graph("comparePlot", "raw0")) == 9; }));
        time("Runs");
        window.showMinimized();
        time("Minimized");
    }
};

HEADROOM_TEST(TrainingPaceTest)

} // namespace headroom::test

#include "TrainingPaceTest.moc"
