#include "ui/pages/monitor/RunControls.h"

#include "runs/RunStory.h"
#include "ui/state/RunFeed.h"
#include "ui/state/Runner.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Buttons.h"
#include "ui/widgets/PageHeader.h"

namespace headroom {
namespace {

QPushButton* addButton(PageHeader* header, const QString& name, QPushButton* button)
{
    button->setObjectName(name);
    header->addWidget(button);
    return button;
}

/// Restyling is slow, and this is asked for with every poll.
void setLook(QPushButton* button, const QString& text, const QString& icon, bool primary)
{
    if (button->text() != text || (button->property("kind") == "primary") != primary) {
        button->setText(text);
        restyleButton(button, icon, primary);
    }
}

/// A run that died before its first checkpoint can be begun again in its folder; one that failed would only fail again.
bool startsOver(const RunFeed& feed)
{
    return feed.checkpoints().empty() && feed.summary().status == RunStatus::Interrupted;
}

} // namespace

RunControls::RunControls(RunFeed& feed, Runner& runner, PageHeader* header, Banner* banner)
    : QObject(header)
    , m_feed(feed)
    , m_runner(runner)
    , m_banner(banner)
    , m_results(addButton(header, "seeResults", makeButton({})))
    , m_resume(addButton(header, "resume", makePrimaryButton(tr("Resume"), "play")))
    , m_stop(addButton(header, "stop", makeButton(tr("Stop"), "stop")))
    , m_pause(addButton(header, "pause", makeButton({})))
{
    m_stop->setToolTip(tr("Saves a checkpoint and stops. The run can be resumed."));
    connect(m_results, &QPushButton::clicked, this, &RunControls::resultsRequested);
    connect(m_stop, &QPushButton::clicked, &runner, &Runner::stop);
    connect(m_pause, &QPushButton::clicked, this,
            [this] { m_runner.setPaused(m_runner.state() != Runner::State::Paused); });
    const auto resume = [this](const Options& changes) {
        m_resumeError.clear();
        m_resumeProgress = {};
        m_runner.resume(m_feed.folder(), changes);
    };
    connect(m_resume, &QPushButton::clicked, this, [resume] { resume({}); });
    connect(banner, &Banner::actionTriggered, this, [this, resume] {
        if (m_runner.activeRun().empty()) {
            resume({{"memory_budget", "auto"}, {"vram_budget", "auto"}});
        } else {
            m_feed.open(m_runner.activeRun());
        }
    });

    connect(&feed, &RunFeed::opened, this, [this] {
        m_wasOurs = false;
        m_resumeError.clear();
    });
    connect(&feed, &RunFeed::changed, this, &RunControls::update);
    connect(&runner, &Runner::stateChanged, this, [this] {
        m_feed.refresh();
        update();
    });
    connect(&runner, &Runner::startProgress, this, [this](const Progress& progress) {
        m_resumeProgress = progress;
        updateBanner();
    });
    connect(&runner, &Runner::startFailed, this, [this](const QString& message, bool resuming) {
        if (resuming) {
            m_resumeError = message;
            updateBanner();
        }
    });
    update();
}

bool RunControls::isOurs() const
{
    return m_feed.shows(m_runner.activeRun());
}

void RunControls::update()
{
    m_wasOurs = isOurs() || (m_wasOurs && m_feed.isLive());
    updateButtons();
    updateBanner();
}

void RunControls::updateButtons()
{
    using enum Runner::State;
    const Runner::State state = m_runner.state();
    const bool ours = isOurs();
    const bool saved = !m_feed.checkpoints().empty();
    const bool finished = m_feed.summary().status == RunStatus::Finished;

    m_stop->setVisible(ours);
    m_stop->setEnabled(state != Stopping);
    m_stop->setText(state == Stopping ? tr("Stopping…") : tr("Stop"));

    m_pause->setVisible(ours);
    m_pause->setEnabled(state == Running || state == Paused);
    setLook(m_pause, state == Paused ? tr("Continue") : tr("Pause"), state == Paused ? "play" : "pause", true);

    m_resume->setVisible(!ours && (saved || startsOver(m_feed)) && !finished && !m_feed.isLive());
    m_resume->setEnabled(state == Idle);
    m_resume->setToolTip(state == Idle ? tr("Carries on from the last checkpoint.")
                                       : tr("Another run is in progress."));

    m_results->setVisible(!m_wasOurs && saved);
    setLook(m_results, tr("See results"), "results", finished);
}

void RunControls::updateBanner()
{
    const bool oursIsElsewhere = !m_runner.activeRun().empty() && !isOurs();
    m_banner->setAction(oursIsElsewhere ? tr("Show the active run") : QString());

    if (isOurs() && m_runner.state() == Runner::State::Starting) {
        m_banner->showProgress(tr("Resuming"), m_resumeProgress);
    } else if (!m_resumeError.isEmpty()) {
        m_banner->showMessage(Severity::Error, tr("The run could not be resumed"), m_resumeError);
        offerMoreMemory();
    } else if (m_feed.state() == RunFeed::State::Ready && !m_feed.error().isEmpty()) {
        m_banner->showMessage(Severity::Error, tr("The run's folder can no longer be read"), m_feed.error());
    } else if (oursIsElsewhere) {
        m_banner->showMessage(Severity::Info, tr("This window is training another run"),
                              toQString(m_runner.activeRun().filename().string()));
    } else if (m_feed.state() == RunFeed::State::Ready && !m_wasOurs) {
        describeStatus();
    } else {
        m_banner->hide();
    }
}

void RunControls::offerMoreMemory()
{
    if ((m_resumeError.isEmpty() ? m_feed.summary().outOfMemory : m_runner.lackedMemory()) &&
        m_runner.state() == Runner::State::Idle) {
        m_banner->setAction(tr("Resume with all that is free"));
    }
}

void RunControls::describeStatus()
{
    const std::vector<Checkpoint>& saved = m_feed.checkpoints();
    const QString unsaved = startsOver(m_feed) ? tr("It saved no checkpoint, so Resume starts it over.")
                                               : tr("It saved no checkpoint, so it cannot be resumed.");
    const QString wayOn =
        saved.empty() ? unsaved : tr("Resume carries on from %1.").arg(toQString(checkpointName(saved.back().step)));
    switch (m_feed.summary().status) {
    case RunStatus::Running:
        m_banner->showMessage(Severity::Info, tr("Another program is training this run"),
                              tr("It shows live here, and can be stopped where it was started."));
        break;
    case RunStatus::Failed:
        m_banner->showMessage(Severity::Error, tr("The run failed"),
                              (toQString(m_feed.summary().message) + ' ' + wayOn).trimmed());
        break;
    case RunStatus::Interrupted:
        m_banner->showMessage(Severity::Warning, tr("The run was interrupted"),
                              tr("Its program ended without stopping it.") + ' ' + wayOn);
        break;
    case RunStatus::Stopped:
        if (m_feed.summary().outOfMemory) {
            m_banner->showMessage(Severity::Warning, tr("The run stopped for lack of memory"),
                                  toQString(m_feed.summary().message));
            offerMoreMemory();
            break;
        }
        [[fallthrough]];
    case RunStatus::Finished:
        m_banner->hide();
        break;
    }
}

} // namespace headroom
