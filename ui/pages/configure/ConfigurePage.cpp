#include "ui/pages/configure/ConfigurePage.h"

#include "core/Units.h"
#include "ui/pages/configure/ForecastCard.h"
#include "ui/pages/configure/ModelsCard.h"
#include "ui/pages/configure/OptionsCard.h"
#include "ui/pages/configure/PresetsCard.h"
#include "ui/pages/configure/PreviewCard.h"
#include "ui/pages/configure/Wording.h"
#include "ui/pages/runs/QueueButtons.h"
#include "ui/state/Draft.h"
#include "ui/state/Runner.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Buttons.h"
#include "ui/widgets/PageHeader.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QScrollArea>
#include <QTimer>

#include <algorithm>

namespace headroom {
namespace {

QString describeData(const Dataset& dataset, const DataSummary& summary)
{
    const auto count = [&](Split split) { return formatCount(summary.clips.at(static_cast<std::size_t>(split))); };
    return toQString(fmt::format("{} on {} · {} train, {} validation ({})", infoOf(dataset.task).title, dataset.title,
                                 count(Split::Train), count(Split::Validation), dataset.splitMethod));
}

} // namespace

ConfigurePage::ConfigurePage(Draft& draft, Runner& runner, QueueDesk& queue, const MachineWatch& machine,
                             QWidget* parent)
    : QWidget(parent)
    , m_draft(draft)
    , m_runner(runner)
    , m_machine(machine)
    , m_header(new PageHeader(tr("New run")))
    , m_copy(makeButton(tr("Copy as command"), "terminal"))
    , m_start(makePrimaryButton(tr("Start training"), "play"))
    , m_banner(new Banner)
    , m_presets(new PresetsCard(m_form, draft))
    , m_options(new OptionsCard(m_form))
    , m_forecast(new ForecastCard(draft))
{
    m_copy->setObjectName("copyCommand");
    m_start->setObjectName("start");
    m_banner->setObjectName("configureBanner");
    auto* queueButtons = new QueueButtons(draft, queue);
    queueButtons->setCommitter([this] {
        m_options->commit();
        return m_options->refusal().isEmpty();
    });
    m_header->addWidget(m_copy);
    m_header->addWidget(queueButtons);
    m_header->addWidget(m_start);

    auto* columns = new QHBoxLayout;
    columns->setSpacing(CardSpacing);
    QVBoxLayout* page = makePageLayout(this);
    page->addWidget(m_header);
    page->addWidget(m_banner);
    page->addLayout(columns, 1);
    columns->addWidget(makeForm(), 760);
    columns->addWidget(m_forecast, 564);

    connect(m_copy, &QPushButton::clicked, this, &ConfigurePage::copyCommand);
    connect(m_start, &QPushButton::clicked, this, &ConfigurePage::start);
    connect(m_banner, &Banner::actionTriggered, this, &ConfigurePage::onBannerAction);
    connect(m_presets, &PresetsCard::edited, &draft, &Draft::setOptions);
    connect(m_options, &OptionsCard::edited, &draft, &Draft::setOptions);
    connect(m_options, &OptionsCard::refusalChanged, this, &ConfigurePage::refreshReadiness);
    connect(&draft, &Draft::optionsChanged, this, [this] {
        m_startFailure.clear();
        refresh();
    });
    connect(&draft, &Draft::outlineChanged, this, &ConfigurePage::refresh);
    connect(&machine, &MachineWatch::devicesFound, this, &ConfigurePage::refresh);
    connect(&machine, &MachineWatch::changed, this, &ConfigurePage::followMachine);
    connectRunner();
    refresh();
}

QWidget* ConfigurePage::makeForm()
{
    auto* models = new ModelsCard(m_draft);
    connect(models, &ModelsCard::modelChosen, this,
            [this](const QString& model) { m_draft.setOptions(m_form.withModel(model)); });

    auto* form = new QWidget;
    auto* column = new QVBoxLayout(form);
    column->setContentsMargins({});
    column->setSpacing(CardSpacing);
    column->addWidget(models);
    column->addWidget(m_presets);
    column->addWidget(m_options, 1);
    column->addWidget(new PreviewCard(m_draft));

    auto* scroll = new QScrollArea;
    scroll->setWidget(form);
    scroll->setWidgetResizable(true);
    scroll->setFocusPolicy(Qt::NoFocus);
    scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(m_options, &OptionsCard::unfolded, scroll, [scroll](QWidget* panel) {
        // The section has its place only once the layouts have caught up.
        QTimer::singleShot(std::chrono::milliseconds(30), panel, [=] { scroll->ensureWidgetVisible(panel, 0, 0); });
    });
    return scroll;
}

void ConfigurePage::showEvent(QShowEvent* /*event*/)
{
    m_draft.updateOutline();
}

void ConfigurePage::followMachine()
{
    const std::optional<RunOutline>& outline = m_draft.outline();
    // Forecasts would take a core from the run, at whose end one is made anyway.
    if (!isVisible() || window()->isMinimized() || !outline || m_runner.state() != Runner::State::Idle) {
        return;
    }
    const Machine& machine = m_machine.machine();
    const auto differs = [](const MemoryForecast& memory, std::int64_t usable) {
        return std::abs(memory.usableBytes - usable) > memory.totalBytes / 50;
    };
    const Forecast& forecast = outline->forecast;
    const GpuInfo* gpu = machine.gpuAt(machine.gpuIndex(m_draft.options().text("device")).value_or(0));
    if (differs(forecast.ram, machine.residentBytes + machine.host.availableBytes) ||
        (forecast.vram && gpu != nullptr && differs(*forecast.vram, gpu->ownBytes + gpu->freeBytes))) {
        m_draft.updateOutline();
    }
}

void ConfigurePage::connectRunner()
{
    connect(&m_runner, &Runner::stateChanged, this, [this] {
        if (m_runner.state() == Runner::State::Idle) {
            m_starting.reset();
            m_draft.updateOutline();
        }
        refreshReadiness();
    });
    connect(&m_runner, &Runner::startProgress, this, [this](const Progress& progress) {
        if (m_starting) {
            m_starting = progress;
            refreshReadiness();
        }
    });
    connect(&m_runner, &Runner::started, this, [this] {
        if (std::exchange(m_starting, std::nullopt)) {
            m_draft.setOption("output_dir", nullptr); // it is taken now
        }
        refreshReadiness();
    });
    connect(&m_runner, &Runner::startFailed, this, [this](const QString& message, bool resuming) {
        m_startFailure = resuming ? QString() : message;
        refreshReadiness();
    });
}

void ConfigurePage::refresh()
{
    m_form = OptionForm(m_draft.options(), m_draft.outline(), m_machine.machine(), m_draft.task());
    const std::shared_ptr<const Dataset> dataset = m_draft.dataset();
    m_header->setSubtitle(dataset ? describeData(*dataset, m_draft.summary()) : QString());
    m_presets->refresh();
    m_options->refresh();
    refreshReadiness();
}

void ConfigurePage::refreshReadiness()
{
    const QString reason = obstacle();
    m_start->setEnabled(reason.isEmpty());
    m_start->setToolTip(plainToolTip(reason));
    m_start->setAccessibleDescription(reason);
    m_copy->setEnabled(m_draft.dataset() != nullptr);
    m_forecast->setObstacle(reason);

    const auto tell = [this](Severity severity, const QString& title, const QString& detail, const QString& action) {
        m_banner->showMessage(severity, title, detail);
        m_banner->setAction(action);
    };
    if (m_starting) {
        const bool cancelled = m_runner.state() == Runner::State::Stopping;
        m_banner->showProgress(cancelled ? tr("Cancelling") : tr("Starting the run"), *m_starting);
        m_banner->setAction(cancelled ? QString() : tr("Cancel"));
    } else if (!m_startFailure.isEmpty()) {
        tell(Severity::Error, tr("The run could not start"), m_startFailure, {});
    } else if (m_runner.state() != Runner::State::Idle) {
        tell(Severity::Info, tr("A run is in progress"), tr("You can set up the next one meanwhile."), tr("Show it"));
    } else if (m_draft.dataState() == Draft::DataState::Empty) {
        tell(Severity::Info, tr("There is no data yet"), reason, tr("Go to Data"));
    } else if (!m_draft.refusal().isEmpty()) {
        tell(Severity::Error, tr("This run cannot start yet"), m_draft.refusal(), {});
    } else {
        m_banner->hide();
    }
}

QString ConfigurePage::obstacle() const
{
    if (m_runner.state() != Runner::State::Idle) {
        return m_starting ? tr("The run is starting.") : tr("Another run is in progress.");
    }
    const QString refusal = m_options->refusal();
    return refusal.isEmpty() ? m_draft.obstacle() : refusal;
}

void ConfigurePage::start()
{
    m_options->commit();
    if (m_options->refusal().isEmpty()) {
        m_startFailure.clear();
        m_starting = Progress{.activity = "Preparing"};
        m_runner.start(m_draft.options());
    }
}

void ConfigurePage::copyCommand()
{
    m_options->commit();
    QGuiApplication::clipboard()->setText(commandText(m_draft.options()));
    restyleButton(m_copy, "check", false);
    QTimer::singleShot(std::chrono::seconds(2), this, [this] { restyleButton(m_copy, "terminal", false); });
}

void ConfigurePage::onBannerAction()
{
    if (m_starting) {
        m_runner.stop();
    } else if (m_runner.state() != Runner::State::Idle) {
        Q_EMIT monitorRequested();
    } else {
        Q_EMIT dataRequested();
    }
}

} // namespace headroom
