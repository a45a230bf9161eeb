#include "ui/pages/data/ClipBrowser.h"

#include "core/Units.h"
#include "data/ClipReader.h"
#include "ui/pages/data/ClipToolbar.h"
#include "ui/pages/data/ClipViews.h"
#include "ui/pages/data/EditBar.h"
#include "ui/pages/data/EditList.h"
#include "ui/pages/data/FocusBar.h"
#include "ui/pages/data/ProblemWords.h"
#include "ui/pages/data/SoundCharts.h"
#include "ui/pages/data/Wording.h"
#include "ui/state/Draft.h"
#include "ui/state/Strings.h"
#include "ui/state/Thumbnails.h"
#include "ui/widgets/Labels.h"

#include <QShortcut>
#include <QTableView>

#include <algorithm>

namespace headroom {
namespace {

ClipTest isOfClass(const std::string& name)
{
    return [name](const Dataset& dataset, const Entry& entry) {
        return std::ranges::any_of(entry.labels(), [&](int label) { return dataset.classes[label] == name; });
    };
}

ClipTest hasProblem(const std::shared_ptr<const ProblemGroup>& group)
{
    return [group](const Dataset& dataset, const Entry& entry) { return group->itemAbout(dataset, entry).has_value(); };
}

} // namespace

ClipBrowser::ClipBrowser(Draft& draft, QWidget* parent)
    : Card({}, parent)
    , m_draft(draft)
    , m_clips(new ClipTableModel(this))
    , m_thumbnails(new Thumbnails(this))
    , m_views(new ClipViews(m_clips, m_thumbnails))
    , m_toolbar(new ClipToolbar(m_clips, m_views))
    , m_focusBar(new FocusBar)
    , m_charts(new SoundCharts)
    , m_messages(new NoticeList(NoticeList::Form::Whole))
    , m_edits(new EditList(draft))
    , m_pages(new QStackedWidget)
    , m_footer(new QWidget)
{
    setAccessibleName(tr("Examples"));
    m_messages->setObjectName("problemItems");
    m_messages->setAccessibleName(tr("What the problem concerns"));
    m_pages->setContentsMargins(11, 0, 3, 4);
    for (QWidget* page : std::initializer_list<QWidget*>{m_views, m_charts, m_messages, m_edits}) {
        m_pages->addWidget(page);
    }
    auto* editBar = new EditBar(draft, *m_views);
    auto* footer = new QVBoxLayout(m_footer);
    footer->setContentsMargins({});
    footer->setSpacing(0);
    footer->addWidget(makeDivider());
    footer->addWidget(editBar);

    body()->setContentsMargins(0, 3, 0, 0);
    body()->setSpacing(0);
    body()->addWidget(m_toolbar);
    body()->addWidget(m_focusBar);
    body()->addWidget(m_pages, 1);
    body()->addWidget(m_footer);

    connect(editBar, &EditBar::editsRequested, this, [this] {
        m_showsEdits = true;
        m_edits->refresh();
        showPage();
        m_edits->setFocus();
    });
    connectParts();
    followEdits();
    followData();
}

void ClipBrowser::connectParts()
{
    new QShortcut(Qt::Key_Space, m_views, this, &ClipBrowser::playRequested, Qt::WidgetWithChildrenShortcut);
    new QShortcut(Qt::Key_Space, m_messages, this, &ClipBrowser::playRequested, Qt::WidgetShortcut);
    connect(&m_draft, &Draft::dataChanged, this, &ClipBrowser::followData);
    connect(&m_draft, &Draft::optionsChanged, this, &ClipBrowser::followData);
    connect(&m_draft, &Draft::editsChanged, this, &ClipBrowser::followEdits);
    connect(m_views, &ClipViews::rowChosen, this, &ClipBrowser::chooseRow);
    connect(m_clips, &ClipTableModel::rearranged, this, [this] {
        // Not before, as the grid asks for pictures by the numbers of its rows' entries.
        m_thumbnails->setSource(m_clips->dataset(), channelOf(m_draft.options()));
        Q_EMIT placeChanged();
    });
    connect(m_messages->selectionModel(), &QItemSelectionModel::currentChanged, this, &ClipBrowser::chooseProblemItem);
    connect(m_toolbar, &ClipToolbar::chartsToggled, this, &ClipBrowser::showPage);
    connect(m_charts, &SoundCharts::clipsChosen, this, [this](const QString& title, const ClipTest& test) {
        m_barTitle = title;
        focusOn(Focus::Bar, test);
        focusClips();
    });
    connect(m_focusBar, &FocusBar::closed, this, &ClipBrowser::closeFocus);
    connect(m_focusBar, &FocusBar::mainActionTriggered, this, [this] { actOnFocus(true); });
    connect(m_focusBar, &FocusBar::otherActionTriggered, this, [this] { actOnFocus(false); });
}

void ClipBrowser::followData()
{
    m_thumbnails->setSource(m_clips->dataset(), channelOf(m_draft.options()));
    m_views->view()->viewport()->update();
    const std::shared_ptr<const Dataset> dataset = m_draft.dataset() ? m_draft.dataset() : m_draft.preview();
    m_toolbar->setChartsEnabled(m_draft.dataset() != nullptr);
    if (std::exchange(m_dataset, dataset) == dataset) {
        return;
    }
    // A preview's clips end up anywhere among the rest, so the view follows one only if the user has chosen it.
    const bool followsPreview = std::exchange(m_isPreview, m_draft.preview() != nullptr);
    if (followsPreview && m_views->currentRow() <= 0) {
        m_views->forgetPlace();
    }
    m_charts->setSummary(m_draft.summary());
    m_clips->setDataset(dataset, followsPreview ? ClipTableModel::Change::Asked : ClipTableModel::Change::InPlace);
    if (!dataset) {
        m_toolbar->clearSearch();
        focusOn(Focus::None, {});
    }
}

void ClipBrowser::followEdits()
{
    m_clips->setNotExcluded(
        [edits = m_draft.edits()](const Dataset&, const Entry& entry) { return !edits->excluded.contains(entry.id); });
    m_showsEdits = m_showsEdits && m_draft.edits()->count() > 0;
    if (m_showsEdits) {
        m_edits->refresh();
    }
    showPage();
}

void ClipBrowser::showClass(const std::optional<std::string>& name)
{
    focusOn(name ? Focus::Class : Focus::None, name ? isOfClass(*name) : ClipTest());
}

void ClipBrowser::showProblem(const std::shared_ptr<const ProblemGroup>& group)
{
    m_problem = group;
    m_showsMessages = group->entries.empty();
    m_messages->shareNotices({group, &group->items});
    focusOn(Focus::Problem, hasProblem(group));
}

void ClipBrowser::updateProblem(const std::shared_ptr<const ProblemGroup>& group)
{
    if (!group) {
        focusOn(Focus::None, {});
        return;
    }
    m_problem = group;
    m_showsMessages = m_showsMessages || group->entries.empty();
    m_messages->shareNotices({group, &group->items});
    m_clips->setFilter(hasProblem(group), ClipTableModel::Change::InPlace);
    showPage();
}

void ClipBrowser::focusOn(Focus focus, ClipTest test)
{
    m_focus = focus;
    m_showsEdits = false;
    if (focus != Focus::Class) {
        Q_EMIT classClosed();
    }
    if (focus != Focus::Problem) {
        m_problem.reset();
        m_showsMessages = false;
        m_messages->setNotices({});
        Q_EMIT problemClosed();
    }
    if (focus == Focus::Problem || focus == Focus::Bar) {
        m_toolbar->clearSearch();
    }
    m_clips->setFilter(std::move(test));
    m_toolbar->showClips();
    showPage();
}

void ClipBrowser::closeFocus()
{
    if (std::exchange(m_showsEdits, false)) {
        showPage();
    } else {
        focusOn(Focus::None, {});
    }
}

void ClipBrowser::showPage()
{
    QWidget* page = m_toolbar->showsCharts() ? static_cast<QWidget*>(m_charts) : m_views;
    if (m_showsEdits || m_showsMessages) {
        page = m_showsEdits ? m_edits : m_messages;
    }
    m_pages->setCurrentWidget(page);
    m_toolbar->setVisible(page == m_views || page == m_charts);
    m_focusBar->setVisible(page != m_charts && (m_showsEdits || m_focus == Focus::Problem || m_focus == Focus::Bar));
    m_footer->setVisible(page == m_views);
    if (page == m_messages && !m_messages->currentIndex().isValid()) {
        m_messages->setCurrentIndex(m_messages->model()->index(0, 0));
    }
    describeFocus();
    Q_EMIT placeChanged();
}

void ClipBrowser::describeFocus()
{
    if (m_showsEdits) {
        m_focusBar->setTitle(toQString(countOf(m_draft.edits()->count(), "edit")));
        m_focusBar->setNote(tr("They go with each run. Your files stay as they are."));
        m_focusBar->setMainAction(tr("Undo all"));
        m_focusBar->setOtherAction(tr("Undo selected"));
    } else if (m_problem) {
        const int row = m_views->currentRow();
        const auto item = row < 0 ? std::nullopt : m_problem->itemAbout(*m_clips->dataset(), m_clips->clipAt(row));
        const Remedy remedy = remedyFor(*m_problem);
        const QString otherPage = m_showsMessages ? capitalized(pluralNoun(m_problem->dataset->task)) : tr("Details");
        m_focusBar->setTitle(problemTitle(*m_problem));
        m_focusBar->setNote(m_showsMessages ? QString() : toQString(m_problem->items.at(item.value_or(0)).detail));
        m_focusBar->setMainAction(remedy.text, remedy.explanation);
        m_focusBar->setOtherAction(m_problem->entries.empty() ? QString() : otherPage);
    } else {
        m_focusBar->setTitle(m_barTitle);
        m_focusBar->setNote({});
        m_focusBar->setMainAction({});
        m_focusBar->setOtherAction({});
    }
}

void ClipBrowser::actOnFocus(bool main)
{
    if (m_showsEdits && main) {
        m_draft.setEdits({});
    } else if (m_showsEdits) {
        m_edits->undoSelected();
    } else if (const std::shared_ptr<const ProblemGroup> problem = m_problem; main) {
        remedyFor(*problem).apply(*problem, m_draft);
    } else {
        m_showsMessages = !m_showsMessages;
        showPage();
    }
}

void ClipBrowser::focusClips()
{
    m_views->view()->setFocus();
}

void ClipBrowser::step(int rows)
{
    if (canStep(rows)) {
        const QModelIndex current = steppedView()->currentIndex();
        steppedView()->selectionModel()->setCurrentIndex(current.siblingAtRow(current.row() + rows),
                                                         QItemSelectionModel::ClearAndSelect |
                                                             QItemSelectionModel::Rows);
    }
}

bool ClipBrowser::canStep(int rows) const
{
    const QModelIndex current = steppedView()->currentIndex();
    return current.siblingAtRow(current.row() + rows).isValid();
}

void ClipBrowser::chooseRow(int row)
{
    Q_EMIT entryChosen(m_clips->dataset(), m_clips->entryAt(row));
    describeFocus();
    Q_EMIT placeChanged();
}

void ClipBrowser::chooseProblemItem(const QModelIndex& index)
{
    if (const auto entry = m_problem && index.isValid() ? m_problem->firstOf.at(index.row()) : std::nullopt) {
        Q_EMIT entryChosen(m_problem->dataset, *entry);
    }
    Q_EMIT placeChanged();
}

QAbstractItemView* ClipBrowser::steppedView() const
{
    return m_showsMessages ? m_messages : m_views->view();
}

} // namespace headroom
