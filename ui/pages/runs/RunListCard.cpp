#include "ui/pages/runs/RunListCard.h"

#include "ui/itemmodels/RunTableModel.h"
#include "ui/pages/runs/PlainTable.h"
#include "ui/pages/runs/RunDialogs.h"
#include "ui/state/RunLibrary.h"
#include "ui/state/Runner.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Buttons.h"
#include "ui/widgets/ElidedLabel.h"

#include <QAction>
#include <QHeaderView>
#include <QLineEdit>
#include <QSortFilterProxyModel>

namespace fs = std::filesystem;

namespace headroom {
namespace {

QPushButton* makeCompactButton(const QString& text, const QString& icon, const QString& help)
{
    QPushButton* button = makeButton(text, icon);
    button->setProperty("compact", true);
    button->setToolTip(help);
    return button;
}

bool isReadable(const RunRecord& run)
{
    return run.readable;
}

bool hasResults(const RunRecord& run)
{
    return run.summary.last.has_value();
}

bool canResume(const RunRecord& run)
{
    const RunStatus status = run.summary.status;
    return status == RunStatus::Stopped || status == RunStatus::Interrupted ||
           (status == RunStatus::Failed && hasResults(run));
}

} // namespace

RunListCard::RunListCard(RunLibrary& library, const Runner& runner, QWidget* parent)
    : Card(tr("All runs"), parent)
    , m_library(library)
    , m_runner(runner)
    , m_model(new RunTableModel(this))
    , m_shown(new QSortFilterProxyModel(this))
    , m_table(makePlainTable(m_shown, "runList", tr("Runs")))
    , m_note(new ElidedLabel({}, TextRole::Note, ColorRole::SecondaryText))
{
    m_shown->setSourceModel(m_model);
    m_shown->setSortRole(RunTableModel::SortRole);
    m_shown->setFilterRole(RunTableModel::SearchRole);
    m_shown->setFilterCaseSensitivity(Qt::CaseInsensitive);
    setUpTable();
    setSubtitle(tr("tick some to compare them"));

    auto* search = new QLineEdit;
    search->setObjectName("searchRuns");
    search->setAccessibleName(tr("Search the runs"));
    search->setPlaceholderText(tr("Search"));
    search->addAction(theme::icon("search"), QLineEdit::LeadingPosition);
    search->setFixedWidth(220);
    addHeaderWidget(search);
    body()->setContentsMargins(9, 0, 9, 10);
    body()->setSpacing(8);
    body()->addWidget(m_table, 1);
    body()->addLayout(makeActions());

    connect(search, &QLineEdit::textChanged, this, [this](const QString& text) {
        m_shown->setFilterFixedString(text.trimmed());
        refresh();
    });
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &RunListCard::showChosen);
    connect(m_model, &RunTableModel::ticksChanged, this, &RunListCard::comparedChanged);
    connect(&runner, &Runner::stateChanged, this, &RunListCard::showChosen);
}

void RunListCard::setUpTable()
{
    QHeaderView* header = m_table->horizontalHeader();
    header->setStretchLastSection(false);
    header->setSectionResizeMode(QHeaderView::Fixed);
    header->setMaximumSectionSize(-1);
    header->setSectionResizeMode(RunTableModel::Name, QHeaderView::Stretch);
    int column = RunTableModel::State;
    for (const int width : {112, 96, 84, 128, 92, 76}) {
        header->resizeSection(column++, width);
    }
    header->setSortIndicator(RunTableModel::Started, Qt::DescendingOrder);
    m_table->setSortingEnabled(true);
    // Space ticks only the current cell, so that is always the name's.
    connect(
        m_table->selectionModel(), &QItemSelectionModel::currentColumnChanged, this,
        [this] { m_table->setCurrentIndex(m_table->currentIndex().siblingAtColumn(RunTableModel::Name)); },
        Qt::QueuedConnection);
    connect(m_table, &QTableView::activated, this, [this] {
        if (const auto run = chosen()) {
            Q_EMIT monitorRequested(run->folder);
        }
    });
}

QHBoxLayout* RunListCard::makeActions()
{
    auto* row = new QHBoxLayout;
    row->setContentsMargins(7, 0, 6, 0);
    row->setSpacing(8);
    m_note->setObjectName("chosenNote");
    row->addWidget(m_note, 1);
    using Test = std::function<bool(const RunRecord&)>;
    using Deed = std::function<void(const RunRecord&)>;
    const auto add = [&](const char* name, QAbstractButton* button, const Test& suits, const Deed& deed) {
        button->setObjectName(name);
        row->addWidget(button);
        m_actions.push_back({.button = button, .suits = suits});
        connect(button, &QAbstractButton::clicked, this, [this, deed] {
            if (const auto run = chosen()) {
                deed(*run);
            }
        });
    };
    add(
        "resumeRun",
        makeCompactButton(tr("Resume"), "play",
                          tr("Carries on from its last checkpoint, while no other run is in progress here.")),
        [this](const RunRecord& run) { return canResume(run) && m_runner.state() == Runner::State::Idle; },
        [this](const RunRecord& run) { Q_EMIT resumeRequested(run.folder); });
    add("showInMonitor", makeCompactButton(tr("Monitor"), "monitor", tr("Shows its curves and events.")), isReadable,
        [this](const RunRecord& run) { Q_EMIT monitorRequested(run.folder); });
    add("showInResults", makeCompactButton(tr("Results"), "results", tr("Shows its checkpoints and their scores.")),
        hasResults, [this](const RunRecord& run) { Q_EMIT resultsRequested(run.folder); });
    add("cloneRun",
        makeCompactButton(tr("Clone"), "clone", tr("Puts its data and options into Configure, with any later edits.")),
        isReadable, [this](const RunRecord& run) { Q_EMIT cloneRequested(run.options); });
    add("renameRun", makeIconButton("pencil", tr("Name and note")), isReadable, [this](const RunRecord& run) {
        askForNotes(run, this,
                    [this, folder = run.folder](const RunNotes& notes) { m_library.annotate(folder, notes); });
    });
    add("deleteRun", makeIconButton("trash", tr("Delete")), std::not_fn(&RunRecord::isLive),
        [this](const RunRecord& run) {
            askToDelete(run, this, [this, folder = run.folder] { m_library.remove(folder); });
        });
    return row;
}

void RunListCard::refresh()
{
    const std::shared_ptr<const RunRecord> before = chosen();
    m_model->setRuns(m_library.runs());
    if (!m_table->currentIndex().isValid()) {
        choose(before ? before->folder : fs::path());
    }
    showChosen();
}

void RunListCard::choose(const fs::path& run)
{
    const RunRecords& runs = m_model->runs();
    const auto row = static_cast<int>(std::ranges::find(runs, run, &RunRecord::folder) - runs.begin());
    const QModelIndex index = m_shown->mapFromSource(m_model->index(row, 0));
    m_table->setCurrentIndex(index.isValid() ? index : m_shown->index(0, 0));
}

std::shared_ptr<const RunRecord> RunListCard::chosen() const
{
    const QModelIndex index = m_shown->mapToSource(m_table->currentIndex());
    return index.isValid() ? m_model->runs().at(index.row()) : nullptr;
}

RunRecords RunListCard::compared() const
{
    RunRecords runs = m_model->ticked();
    if (runs.empty() && chosen()) {
        runs.push_back(chosen());
    }
    return runs;
}

void RunListCard::showChosen()
{
    const std::shared_ptr<const RunRecord> run = chosen();
    for (const auto& [button, suits] : m_actions) {
        button->setEnabled(run && suits(*run));
    }
    QString note = tr("No run matches the search.");
    if (run) {
        note = toQString(run->notes.note.empty() ? run->summary.message : run->notes.note).simplified();
    }
    m_note->setText(note.isEmpty() ? displayPath(run->folder) : note);
    Q_EMIT comparedChanged();
}

} // namespace headroom
