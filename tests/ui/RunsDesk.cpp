#include "tests/ui/RunsDesk.h"

#include "runs/RunWriter.h"
#include "tests/ui/Driving.h"

#include <qcustomplot.h>

#include <QAbstractItemView>
#include <QLabel>
#include <QSettings>

#include <fstream>

namespace fs = std::filesystem;

namespace headroom::test {

RunSummary QuickWindowEngine::train(const Options& options, RunControl& runControl, const Job& job)
{
    return quick.train(options, runControl, job);
}

RunSummary QuickWindowEngine::resume(const fs::path& run, const Options& changes, RunControl& runControl,
                                     const Job& job)
{
    return quick.resume(run, changes, runControl, job);
}

RunsDesk::~RunsDesk()
{
    m_window.reset();
    QSettings("headroom", "window").clear();
}

MainWindow& RunsDesk::openWindow(Engine* other)
{
    m_window.reset();
    m_window = std::make_unique<MainWindow>(other != nullptr ? *other : engine);
    m_window->resize(1280, 720);
    m_window->show();
    std::ignore = QTest::qWaitForWindowActive(m_window.get());
    return *m_window;
}

bool RunsDesk::openRuns(int count)
{
    return click(openWindow(), "page-runs") && waitFor([&] { return model("runList").rowCount() == count; });
}

fs::path RunsDesk::train(const Options& options)
{
    RunControl control;
    return QuickEngine().train(Options{{"data", "demo"}}.overriddenBy(options), control, {}).folder;
}

QAbstractItemModel& RunsDesk::model(const char* view) const
{
    return *child<QAbstractItemView>(*m_window, view).model();
}

QStringList RunsDesk::column(const char* view, int column, int role) const
{
    QStringList texts;
    for (int row = 0; row < model(view).rowCount(); ++row) {
        texts << model(view).index(row, column).data(role).toString();
    }
    return texts;
}

bool RunsDesk::shows(const char* view, int column, const QString& texts, int role) const
{
    const auto shown = [&] { return this->column(view, column, role).join('|'); };
    if (!QTest::qWaitFor([&] { return shown() == texts; }, std::chrono::seconds(30))) {
        qWarning() << view << "shows" << shown();
        return false;
    }
    return true;
}

void RunsDesk::clickCell(const char* view, int row, bool ticks) const
{
    auto& list = child<QAbstractItemView>(*m_window, view);
    const QModelIndex index = list.model()->index(row, 0);
    list.scrollTo(index);
    const QRect cell = list.visualRect(index);
    QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, {cell.left() + (ticks ? 16 : 80), cell.center().y()});
}

QString RunsDesk::text(const char* label) const
{
    return child<QLabel>(*m_window, label).text();
}

QCPGraph* RunsDesk::graph(const char* plotName, const char* curve) const
{
    const QWidget* widget = findWidget(*m_window, plotName);
    return widget != nullptr ? widget->findChild<QCPGraph*>(curve) : nullptr;
}

fs::path writeLongRun(std::int64_t steps)
{
    const auto writer = RunWriter::create(newRunPath({}, "long"), {{"data", "demo"}});
    writer->log(0, StartEvent{.totalSteps = steps, .stepsPerEpoch = steps / 7});
    std::ofstream events(writer->folder().eventsFile(), std::ios::app);
    for (std::int64_t step = 1; step <= steps; ++step) {
        const double done = static_cast<double>(step) / static_cast<double>(steps);
        const double noise = std::sin(static_cast<double>(step * step)) / 3;
        const auto log = [&](const RunEvent::Body& body) {
            events << toText(toJson(RunEvent{.time = static_cast<double>(step) / 10.01, .step = step, .body = body}))
                   << '\n';
        };
        log(StepEvent{.epoch = 7 * done,
                      .loss = step == steps / 3 ? 9 : 1.5 * std::exp(-3 * done) * (1 + noise),
                      .learningRate = 1e-3 * (1 - done),
                      .gradientNorm = 1 + noise,
                      .examplesPerSecond = 160 + noise,
                      .secondsLeft = (1 - done) * 1e5});
        if (step % 5 == 0) {
            MemoryEvent memory{.ramAvailableBytes = 1 << 30, .ramTotalBytes = 1LL << 33};
            memory.ramOwners[Owner::Activations] = std::llround((1 + noise) * 1e8);
            memory.ramOwners[Owner::Runtime] = 500 << 20;
            memory.ramBytes = memory.ramOwners.total();
            memory.largestOther = {.name = "firefox", .pid = 1234, .bytes = 1 << 30};
            log(memory);
        }
    }
    writer->writeSummary({.status = RunStatus::Finished, .steps = steps, .totalSteps = steps});
    return writer->folder().path();
}

double peakOf(const QCPGraph* graph)
{
    bool found = false;
    const double peak = graph != nullptr ? graph->getValueRange(found).upper : 0;
    return found ? peak : 0;
}

} // namespace headroom::test
