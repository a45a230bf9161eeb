#include "engine/TorchEngine.h"
#include "runs/RunFolder.h"
#include "runs/RunList.h"
#include "tests/support/FileContent.h"
#include "tests/support/FreshHome.h"
#include "tests/support/Suite.h"
#include "tests/ui/Driving.h"
#include "ui/shell/MainWindow.h"

#include <QProcess>

namespace fs = std::filesystem;

namespace headroom::test {
namespace {

/// The rate is constant and the run all but endless, so wherever it stops, an unbroken run can be matched to it. It
/// saves only then.
Json endlessJob(std::int64_t steps = 1'000'000)
{
    return {{"model", fixture("models/ast").string()},
            {"data", fixture("models/clips").string()},
            {"eval_fraction", 0},
            {"max_seconds", 0.475},
            {"batch_size", 2},
            {"augment", true},
            {"device", "cpu"},
            {"threads", 1},
            {"lr_scheduler_type", "constant"},
            {"save_strategy", "no"},
            {"max_steps", steps}};
}

Options optionsOf(const Json& job)
{
    Options options;
    for (const auto& [name, value] : job.items()) {
        options.set(name, value);
    }
    return options;
}

bool hasStepped()
{
    const std::vector<fs::path> runs = listRuns();
    return !runs.empty() && contentOf(runs.front() / "events.jsonl").find(R"("type":"step")") != std::string::npos;
}

} // namespace

/// The real window on the real engine, ended in mid-run.
class ClosingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void closingSavesEveryStep()
    {
        const FreshHome home;
        const std::unique_ptr<Engine> engine = makeTorchEngine();
        {
            MainWindow window(*engine);
            window.show();
            window.open(QString::fromStdString(home.write("job.json", toText(endlessJob()))));
            QVERIFY(clickWhenUsable(window, "start"));
            QVERIFY(waitFor(hasStepped));
            QVERIFY(!window.close());
            QVERIFY(clickWhenUsable(window, "stopAndClose"));
            QVERIFY(waitFor([&] { return !window.isVisible(); }));
        }
        const RunFolder run(listRuns().front());
        QCOMPARE(run.summary().status, RunStatus::Stopped);
        QCOMPARE(run.checkpoint("last").step, run.summary().steps);

        const std::int64_t end = run.summary().steps + 3;
        RunControl control;
        QCOMPARE(engine->resume(run.path(), {{"max_steps", end}}, control, {}).steps, end);
        const RunFolder unbroken(engine->train(optionsOf(endlessJob(end)), control, {}).folder);
        QVERIFY(contentOf(run.checkpoint("last").folder / "model.safetensors") ==
                contentOf(unbroken.checkpoint("last").folder / "model.safetensors"));
    }

    /// As on logging out. The program finds the run in its queue.
    void sigtermSavesWithoutAsking()
    {
        const FreshHome home;
        const RunQueue queue;
        queue.add({{.options = optionsOf(endlessJob())}});
        queue.change([](QueueContent& content) { content.carriesOn = true; });
        QProcess program;
        program.start(QString::fromStdString(buildFolder() / "bin/headroom"), {});
        QVERIFY(waitFor(hasStepped));
        program.terminate();
        QVERIFY(program.waitForFinished(-1));
        QCOMPARE(program.exitStatus(), QProcess::NormalExit);
        QCOMPARE(program.exitCode(), 0);

        const RunFolder run(listRuns().front());
        QCOMPARE(run.summary().status, RunStatus::Stopped);
        QCOMPARE(run.checkpoint("last").step, run.summary().steps);
        QCOMPARE(queue.read().entries.at(0).run, run.path());
    }
};

HEADROOM_TEST(ClosingTest)

} // namespace headroom::test

#include "ClosingTest.moc"
