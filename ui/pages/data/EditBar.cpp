#include "ui/pages/data/EditBar.h"

#include "core/Units.h"
#include "ui/pages/data/ClipViews.h"
#include "ui/pages/data/LabelPicker.h"
#include "ui/pages/data/Wording.h"
#include "ui/state/Draft.h"
#include "ui/state/Strings.h"
#include "ui/theme/Theme.h"
#include "ui/widgets/Buttons.h"

#include <QHBoxLayout>
#include <QMenu>

namespace headroom {

EditBar::EditBar(Draft& draft, ClipViews& views, QWidget* parent)
    : QWidget(parent)
    , m_draft(draft)
    , m_views(views)
    , m_relabel(makeButton({}, "tag"))
    , m_exclude(makeButton({}, "exclude"))
    , m_edits(makeLinkButton({}))
    , m_relabelAction(addViewAction(tr("Relabel…"), Qt::Key_F2, &EditBar::askForLabel))
    , m_excludeAction(addViewAction(tr("Exclude"), QKeySequence::Delete, &EditBar::exclude))
    , m_undoAction(new QAction(tr("Undo the last edit"), this))
{
    m_relabel->setObjectName("relabelClips");
    m_exclude->setObjectName("excludeClips");
    m_edits->setObjectName("showEdits");
    m_edits->setToolTip(tr("See the edits, and undo them"));
    for (QPushButton* button : {m_relabel, m_exclude}) {
        theme::setStyleProperty(button, "compact", true);
    }
    auto* menu = new QMenu(this);
    menu->addActions({m_relabelAction, m_excludeAction, m_undoAction});
    views.setContextMenuPolicy(Qt::CustomContextMenu);
    connect(&views, &QWidget::customContextMenuRequested, this,
            [this, menu](const QPoint& point) { menu->popup(m_views.mapToGlobal(point)); });

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(15, 8, 15, 8);
    row->setSpacing(4);
    row->addWidget(m_relabel);
    row->addWidget(m_exclude);
    row->addStretch();
    row->addWidget(m_edits);

    connect(m_relabel, &QPushButton::clicked, this, &EditBar::askForLabel);
    connect(m_exclude, &QPushButton::clicked, this, &EditBar::exclude);
    connect(m_edits, &QPushButton::clicked, this, &EditBar::editsRequested);
    connect(m_undoAction, &QAction::triggered, &draft, &Draft::undoEdit);
    connect(&views, &ClipViews::selectionChanged, this, &EditBar::showState);
    connect(&draft, &Draft::editsChanged, this, &EditBar::showState);
    connect(&draft, &Draft::dataChanged, this, &EditBar::showState);
    showState();
}

QAction* EditBar::addViewAction(const QString& text, const QKeySequence& key, void (EditBar::*act)())
{
    QAction* action = m_views.addAction(text, key, this, act);
    action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    return action;
}

void EditBar::showState()
{
    const int selected = m_draft.dataset() ? m_views.selectedCount() : 0;
    const QString count = selected > 1 ? u' ' + toQString(formatCount(selected)) : QString();
    const TaskKind task = m_views.clips().task();
    m_relabel->setVisible(infoOf(task).classifies);
    m_relabelAction->setVisible(infoOf(task).classifies);
    m_relabel->setToolTip(tr("Give the selected %1 another label (F2)").arg(pluralNoun(task)));
    m_exclude->setToolTip(tr("Leave the selected %1 out; your files stay as they are (Delete)").arg(pluralNoun(task)));
    m_relabel->setText(tr("Relabel%1…").arg(count));
    m_exclude->setText(tr("Exclude%1").arg(count));
    m_relabel->setEnabled(selected > 0);
    m_exclude->setEnabled(selected > 0);
    m_relabelAction->setEnabled(selected > 0);
    m_excludeAction->setEnabled(selected > 0);
    m_undoAction->setEnabled(m_draft.canUndoEdit());
    m_edits->setText(toQString(countOf(m_draft.edits()->count(), "edit")));
    m_edits->setVisible(m_draft.edits()->count() > 0);
}

std::vector<std::string> EditBar::selectedIds() const
{
    std::vector<std::string> ids;
    for (const int row : m_views.selectedRows()) {
        ids.push_back(m_views.clips().clipAt(row).id);
    }
    return ids;
}

void EditBar::exclude()
{
    DataEdits edits = *m_draft.edits();
    for (std::string& id : selectedIds()) {
        edits.excluded.insert(std::move(id));
    }
    m_draft.setEdits(edits);
}

void EditBar::askForLabel()
{
    const Dataset& dataset = *m_views.clips().dataset();
    std::vector<std::string> current;
    for (const int label : m_views.clips().clipAt(m_views.selectedRows().front()).labels()) {
        current.push_back(dataset.classes.at(label));
    }
    auto* picker = new LabelPicker(dataset.classes, current, dataset.multiLabel, this);
    connect(picker, &LabelPicker::picked, this,
            [this, ids = selectedIds(), several = dataset.multiLabel](const std::vector<std::string>& labels) {
                DataEdits edits = *m_draft.edits();
                for (const std::string& id : ids) {
                    edits.relabelled[id] = several ? labelCell(labels) : labels.front();
                }
                m_draft.setEdits(edits);
            });
    picker->popup(m_relabel->mapToGlobal(QPoint(0, -picker->sizeHint().height() - 2)));
}

} // namespace headroom
