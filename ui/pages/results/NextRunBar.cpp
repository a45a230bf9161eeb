#include "ui/pages/results/NextRunBar.h"

#include "ui/itemmodels/VerdictModel.h"
#include "ui/pages/data/LabelPicker.h"
#include "ui/state/RunEdits.h"
#include "ui/theme/Theme.h"
#include "ui/widgets/Buttons.h"

#include <QAbstractItemView>
#include <QHBoxLayout>
#include <QShortcut>

namespace headroom {

NextRunBar::NextRunBar(RunEdits& edits, const VerdictModel& model, QAbstractItemView& view, QWidget* parent)
    : QWidget(parent)
    , m_edits(edits)
    , m_model(model)
    , m_view(view)
    , m_relabel(makeButton(tr("Relabel…"), "tag"))
    , m_exclude(makeButton({}, "exclude"))
    , m_undo(makeLinkButton(tr("Undo")))
{
    m_relabel->setObjectName("relabelExample");
    m_relabel->setToolTip(tr("Give it another label in the next run (F2)"));
    m_exclude->setObjectName("excludeExample");
    m_exclude->setToolTip(tr("Leave it out of the next run, or not; your files stay as they are (Delete)"));
    m_undo->setObjectName("undoExampleEdit");
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(15, 8, 15, 8);
    row->setSpacing(4);
    for (QPushButton* button : {m_relabel, m_exclude}) {
        theme::setStyleProperty(button, "compact", true);
        row->addWidget(button);
    }
    row->addStretch();
    row->addWidget(m_undo);

    connect(m_relabel, &QPushButton::clicked, this, &NextRunBar::askForLabel);
    connect(m_exclude, &QPushButton::clicked, this, [this] {
        if (const KnownExample* example = chosen()) {
            m_edits.setExcluded(*example, !isExcluded());
        }
    });
    connect(m_undo, &QPushButton::clicked, &edits, &RunEdits::undo);
    new QShortcut(Qt::Key_F2, &view, m_relabel, &QPushButton::click, Qt::WidgetShortcut);
    new QShortcut(QKeySequence::Delete, &view, m_exclude, &QPushButton::click, Qt::WidgetShortcut);
    new QShortcut(QKeySequence::Undo, &view, &edits, &RunEdits::undo, Qt::WidgetShortcut);

    connect(&edits, &RunEdits::changed, this, &NextRunBar::showState);
    connect(&model, &VerdictModel::dataChanged, this, &NextRunBar::showState);
    connect(view.selectionModel(), &QItemSelectionModel::currentRowChanged, this, &NextRunBar::showState);
    showState();
}

int NextRunBar::chosenRow() const
{
    return m_view.currentIndex().row();
}

const KnownExample* NextRunBar::chosen() const
{
    return chosenRow() >= 0 && m_edits.isReady() ? m_model.exampleAt(chosenRow()) : nullptr;
}

bool NextRunBar::isExcluded() const
{
    const KnownExample* example = chosen();
    return example != nullptr && m_edits.pendingFor(*example, m_model.hasSeveralLabels(chosenRow())).excluded;
}

void NextRunBar::showState()
{
    m_relabel->setEnabled(chosen() != nullptr);
    m_exclude->setEnabled(chosen() != nullptr);
    m_exclude->setText(isExcluded() ? tr("Include") : tr("Exclude"));
    m_undo->setVisible(m_edits.canUndo());
}

void NextRunBar::askForLabel()
{
    const KnownExample* example = chosen();
    if (example == nullptr) {
        return;
    }
    const bool several = m_model.hasSeveralLabels(chosenRow());
    std::vector<std::string> current = m_edits.pendingFor(*example, several).labels;
    if (current.empty()) {
        current = m_edits.namesNow(example->labels);
    }
    // A label that was typed in earlier is offered too, or it would be lost.
    std::vector<std::string> classes = m_edits.namesNow(m_model.sourceAt(chosenRow()).predictions.classes);
    for (const std::string& label : current) {
        if (std::ranges::find(classes, label) == classes.end()) {
            classes.push_back(label);
        }
    }
    auto* picker = new LabelPicker(classes, current, several, this);
    connect(picker, &LabelPicker::picked, this,
            [this, run = m_edits.run(), example = *example, several](const std::vector<std::string>& labels) {
                if (m_edits.run() == run) { // a queue may have moved the page on to its next run
                    m_edits.relabel(example, labels, several);
                }
            });
    picker->popup(m_relabel->mapToGlobal(QPoint(0, -picker->sizeHint().height() - 2)));
}

} // namespace headroom
