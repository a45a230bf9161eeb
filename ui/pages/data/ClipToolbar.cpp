#include "ui/pages/data/ClipToolbar.h"

#include "core/Units.h"
#include "ui/pages/data/ClipViews.h"
#include "ui/pages/data/Wording.h"
#include "ui/state/Strings.h"
#include "ui/theme/Theme.h"
#include "ui/widgets/Buttons.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QHeaderView>
#include <QLineEdit>
#include <QTableView>

namespace headroom {
namespace {

QToolButton* makeChoice(const char* objectName, const QString& icon, const QString& name)
{
    QToolButton* button = makeIconButton(icon, name);
    button->setObjectName(objectName);
    button->setCheckable(true);
    button->setAutoExclusive(true);
    return button;
}

} // namespace

ClipToolbar::ClipToolbar(ClipTableModel* clips, ClipViews* views, QWidget* parent)
    : QWidget(parent)
    , m_search(new QLineEdit)
    , m_sort(new QComboBox)
    , m_list(makeChoice("showList", "list", tr("Show as a list")))
    , m_grid(makeChoice("showGrid", "grid", {}))
    , m_charts(makeChoice("showCharts", "chart", tr("Show lengths and sample rates")))
{
    m_search->setObjectName("clipSearch");
    m_search->addAction(theme::icon("search"), QLineEdit::LeadingPosition);
    m_search->setTextMargins(-8, 0, -4, 0); // the icon brings a margin of its own
    m_sort->setObjectName("clipSort");
    m_sort->addItems({tr("Sort: Name"), tr("Sort: Class"), tr("Sort: Split"), tr("Sort: Length")});
    m_sort->setSizeAdjustPolicy(QComboBox::AdjustToContents);

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(15, 0, 15, 8);
    row->setSpacing(4);
    row->addWidget(m_search, 1);
    row->addWidget(m_sort);
    for (QToolButton* button : {m_list, m_grid}) {
        row->addWidget(button);
        connect(button, &QToolButton::toggled, this, [this, views, button](bool checked) {
            if (checked) {
                m_lastView = button;
                views->showAsList(button == m_list);
            }
        });
    }
    row->addWidget(m_charts);
    setTask(TaskKind::AudioClassification);

    connect(views, &ClipViews::taskChanged, this, &ClipToolbar::setTask);
    connect(m_charts, &QToolButton::toggled, this, [this](bool checked) {
        m_search->setEnabled(!checked);
        m_sort->setEnabled(!checked);
        Q_EMIT chartsToggled();
    });
    connect(m_search, &QLineEdit::textChanged, clips, &ClipTableModel::setSearch);
    connect(clips, &ClipTableModel::rearranged, this, [this, clips] {
        m_search->setPlaceholderText(
            tr("Search %1").arg(toQString(countOf(clips->rowCount(), infoOf(clips->task()).noun))));
    });
    // The list's header holds the order; the choice here is its stand-in for the grid and the keyboard.
    QTableView* table = views->table();
    connect(m_sort, &QComboBox::activated, table,
            [table](int column) { table->sortByColumn(column, Qt::AscendingOrder); });
    connect(table->horizontalHeader(), &QHeaderView::sortIndicatorChanged, m_sort, &QComboBox::setCurrentIndex);
}

void ClipToolbar::setTask(TaskKind kind)
{
    const TaskInfo& task = infoOf(kind);
    m_search->setAccessibleName(tr("Search the %1").arg(pluralNoun(kind)));
    m_sort->setAccessibleName(tr("Sort the %1").arg(pluralNoun(kind)));
    m_sort->setItemText(ClipTableModel::FileColumn, task.reads() ? tr("Sort: Order") : tr("Sort: Name"));
    const QString byClass = task.segments ? tr("Sort: Classes") : tr("Sort: Class");
    const QString byText = task.hears ? tr("Sort: Words") : tr("Sort: Target");
    m_sort->setItemText(ClipTableModel::ClassColumn, task.writes() ? byText : byClass);
    m_sort->setItemText(ClipTableModel::LengthColumn, task.segments ? tr("Sort: Size") : tr("Sort: Length"));
    m_grid->setAccessibleName(task.segments ? tr("Show as thumbnails") : tr("Show as spectrograms"));
    m_grid->setToolTip(m_grid->accessibleName());
    m_list->setVisible(!task.reads());
    m_grid->setVisible(!task.reads());
    m_charts->setVisible(task.hears);
    (task.hasTexts() ? m_list : m_grid)->setChecked(true);
}

bool ClipToolbar::showsCharts() const
{
    return m_charts->isChecked();
}

void ClipToolbar::setChartsEnabled(bool enabled)
{
    m_charts->setEnabled(enabled);
    if (!enabled) {
        showClips();
    }
}

void ClipToolbar::showClips()
{
    m_lastView->setChecked(true);
}

void ClipToolbar::clearSearch()
{
    m_search->clear();
}

} // namespace headroom
