#include "ui/pages/data/LayoutCard.h"

#include "core/OptionTable.h"
#include "ui/itemmodels/ClipOrder.h"
#include "ui/pages/data/HeldOutChoice.h"
#include "ui/pages/data/InputChoice.h"
#include "ui/pages/data/LabellingRow.h"
#include "ui/pages/data/LayoutPreview.h"
#include "ui/pages/data/MaskRow.h"
#include "ui/pages/data/NameChips.h"
#include "ui/pages/data/Wording.h"
#include "ui/state/Draft.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Buttons.h"
#include "ui/widgets/ElidedLabel.h"
#include "ui/widgets/IconLabel.h"
#include "ui/widgets/Labels.h"

#include <QGridLayout>
#include <QLineEdit>
#include <QStackedWidget>

#include <algorithm>

namespace headroom {
namespace {

// Of the form. The columns' jobs and what is held out take the two rows between them.
constexpr int InputRow = 0;
constexpr int NameRow = 3;

/// `field` may be a row of controls.
QLabel* addField(QGridLayout* form, int row, int column, const QString& name, QWidget* field, int span = 1)
{
    QLabel* label = makeLabel(name, TextRole::Body, ColorRole::SecondaryText);
    label->setContentsMargins(column > 0 ? 8 : 0, 0, 0, 0);
    form->addWidget(label, row, 2 * column);
    form->addWidget(field, row, (2 * column) + 1, 1, span);
    form->setColumnStretch((2 * column) + 1, 1);
    return label;
}

QComboBox* narrowed(QComboBox* choice, const QString& name)
{
    choice->setAccessibleName(name);
    choice->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    choice->setMinimumContentsLength(6);
    return choice;
}

QWidget* withLink(QWidget* field, QPushButton* link)
{
    auto* both = new QWidget;
    auto* row = new QHBoxLayout(both);
    row->setContentsMargins({});
    row->setSpacing(8);
    row->addWidget(field, 1);
    row->addWidget(link);
    return both;
}

} // namespace

LayoutCard::LayoutCard(Draft& draft, QWidget* parent)
    : Card(tr("Layout"), parent)
    , m_draft(draft)
    , m_task(new QComboBox)
    , m_form(new QGridLayout)
    , m_input(new InputChoice(draft))
    , m_swap(makeLinkButton(tr("Swap sides")))
    , m_heldOut(new HeldOutChoice(draft))
    , m_chips(new NameChips)
    , m_pattern(new QLineEdit)
    , m_nameForms(new QStackedWidget)
    , m_switchForm(makeLinkButton({}))
    , m_statusIcon(new IconLabel)
    , m_status(new ElidedLabel({}, TextRole::Note, ColorRole::SecondaryText))
    , m_preview(new LayoutPreview)
    , m_labelling(new LabellingRow(draft))
    , m_masks(new MaskRow(draft))
{
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    m_status->setObjectName("layoutStatus");
    addHeaderWidget(m_statusIcon);
    addHeaderWidget(m_status);
    m_status->setContentsMargins(0, 0, 8, 0);
    addHeaderWidget(makeTaskChoice());
    m_preview->setObjectName("layoutPreview");

    auto* row = new QHBoxLayout;
    row->setSpacing(24);
    body()->addLayout(row);
    row->addLayout(makeForm(), 1);
    auto* right = new QVBoxLayout;
    right->setSpacing(6);
    row->addLayout(right, 1);
    right->addWidget(m_preview, 1);
    right->addWidget(m_masks);
    body()->addWidget(m_labelling);
    body()->setContentsMargins(15, 0, 15, 10);
    connect(m_labelling, &LabellingRow::refused, this, [this](const QString& message) {
        if (message.isEmpty()) {
            showDraft();
        } else {
            showStatus(Severity::Error, message);
        }
    });

    showPatternField(false);
    connect(&draft, &Draft::dataChanged, this, &LayoutCard::showDraft);
    showDraft();
}

QLayout* LayoutCard::makeForm()
{
    m_form->setHorizontalSpacing(12);
    m_form->setVerticalSpacing(6);
    m_inputName = addField(m_form, InputRow, 0, tr("Input"), makeInputRow(), 3);
    for (int i = 0; i < std::ssize(ColumnJobs); ++i) {
        const ColumnJob& job = ColumnJobs.at(i);
        auto* choice = new QComboBox;
        choice->setObjectName(toQString(job.name) + "Column");
        choice->setToolTip(plainToolTip(toQString(optionSpec(job.option).help)));
        choice->setPlaceholderText(tr("Choose…"));
        connect(choice, &QComboBox::activated, this,
                [this, &job, choice] { assign(job, choice->currentData().toString().toStdString()); });
        const QString name = capitalized(toQString(job.name));
        QLabel* label = addField(m_form, 1 + (i / 2), i % 2, name, narrowed(choice, name));
        m_labelName = job.column == &ColumnRoles::label ? label : m_labelName;
        m_columns.at(i) = choice;
    }
    m_heldOut->setObjectName("heldOut");
    addField(m_form, 2, 1, tr("Held out"), narrowed(m_heldOut, tr("Held out")));
    addField(m_form, NameRow, 0, tr("File name"), makeNameRow(), 3);
    return m_form;
}

QWidget* LayoutCard::makeNameRow()
{
    m_pattern->setObjectName("namePattern");
    m_pattern->setAccessibleName(tr("Name pattern"));
    m_pattern->setPlaceholderText("^(?<fold>\\d)-(?<group>\\d+)");
    m_pattern->setToolTip(plainToolTip(toQString(optionSpec("name_pattern").help)));
    m_switchForm->setObjectName("switchNameForm");
    m_nameForms->addWidget(m_chips);
    m_nameForms->addWidget(m_pattern);
    m_nameForms->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);

    connect(m_chips, &NameChips::columnChosen, this, &LayoutCard::assign);
    connect(m_pattern, &QLineEdit::editingFinished, this, &LayoutCard::applyPattern);
    connect(m_switchForm, &QPushButton::clicked, this, [this] { showPatternField(!m_pattern->isVisibleTo(this)); });

    return withLink(m_nameForms, m_switchForm);
}

QWidget* LayoutCard::makeInputRow()
{
    m_input->setObjectName("inputColumn");
    m_swap->setObjectName("swapColumns");
    connect(m_swap, &QPushButton::clicked, this, [this] {
        if (const std::shared_ptr<const Dataset> dataset = m_draft.dataset()) {
            m_draft.setOptions(withSidesSwapped(m_draft.options(), dataset->roles));
        }
    });
    return withLink(narrowed(m_input, tr("Input")), m_swap);
}

QWidget* LayoutCard::makeTaskChoice()
{
    m_task->setObjectName("task");
    m_task->setAccessibleName(tr("Task"));
    m_task->setToolTip(tr("What the model learns to do"));
    for (const TaskInfo& task : taskTable()) {
        m_task->addItem(toQString(task.title));
    }
    connect(m_task, &QComboBox::activated, this, [this](int index) {
        if (const std::shared_ptr<const Dataset> dataset = m_draft.dataset()) {
            m_draft.setOptions(withOtherTask(m_draft.options(), dataset->task, taskTable()[index].kind));
        }
    });
    return m_task;
}

void LayoutCard::showDraft()
{
    const std::shared_ptr<const Dataset> dataset = m_draft.dataset();
    setEnabled(dataset != nullptr);
    if (!dataset) {
        setSubtitle(tr("still to be found"));
        showStatus(Severity::Info, tr("Reading the data…"));
        std::ranges::for_each(m_columns, &QComboBox::clear);
        m_heldOut->clear();
        m_chips->setDataset({});
        m_preview->setDataset({}, {});
        showTask({});
        m_pattern->clear();
        showPatternField(false);
        return;
    }
    if (m_draft.dataState() == Draft::DataState::Loading) {
        showStatus(Severity::Info, tr("Reading the data again…"));
        return;
    }
    if (m_draft.dataState() == Draft::DataState::Failed) {
        showStatus(Severity::Error, tr("This change does not fit; the preview is from before it"));
        return;
    }
    setSubtitle(tr("read from %1; edit it and the preview follows")
                    .arg(toQString(dataset->layout == "table" ? "a table" : dataset->layout)));
    showColumns(*dataset);
    showTask(*dataset);
    m_preview->setDataset(*dataset, m_draft.summary());
    m_heldOut->setDataset(*dataset);
    m_chips->setDataset(*dataset);
    m_pattern->setText(toQString(m_draft.options().text("name_pattern")));
    if (!m_pattern->text().isEmpty()) {
        showPatternField(true);
    }
    const LayoutStatus status = layoutStatus(*dataset);
    showStatus(status.severity, status.text);
}

void LayoutCard::showColumns(const Dataset& dataset)
{
    for (std::size_t i = 0; i < ColumnJobs.size(); ++i) {
        const ColumnJob& job = ColumnJobs.at(i);
        QComboBox* choice = m_columns.at(i);
        choice->clear();
        if (job.optional) {
            choice->addItem(tr("None"), toQString(NoColumn));
        }
        addColumns(*choice, dataset, !job.optional);
        const std::string& current = dataset.roles.*job.column;
        choice->setCurrentIndex(choice->findData(toQString(current.empty() ? NoColumn : std::string_view(current))));
    }
}

void LayoutCard::showTask(const Dataset& dataset)
{
    const TaskInfo& task = infoOf(dataset.task);
    m_task->setCurrentIndex(static_cast<int>(task.kind));
    m_input->setDataset(dataset);
    for (const int row : {InputRow, NameRow}) {
        for (const int column : {0, 1}) {
            m_form->itemAtPosition(row, column)->widget()->setVisible(row == NameRow ? !task.reads() : !task.hears);
        }
    }
    m_inputName->setText(task.segments ? tr("Image") : tr("Input"));
    m_input->setAccessibleName(m_inputName->text());
    m_swap->setVisible(!task.hears && !task.classifies);
    m_swap->setToolTip(task.segments ? tr("Take the masks for the images, and the images for the masks")
                                     : tr("Make the target the input, and the input the target"));
    m_swap->setEnabled(inputColumns(dataset.roles).size() == 1 && !dataset.roles.label.empty());
    m_labelName->setText(targetTitle(task.kind));
    m_columns.front()->setAccessibleName(targetTitle(task.kind));
    // Texts seldom have several labels, and need the room; a problem offers it where their labels look like lists.
    m_labelling->setVisible(task.classifies &&
                            (task.hears || dataset.multiLabel || m_draft.options().isSet("multi_label")));
    m_masks->setVisible(task.segments);
    if (task.segments) {
        m_masks->setDataset(dataset);
    }
}

void LayoutCard::showStatus(Severity severity, const QString& text)
{
    m_statusIcon->setIcon(theme::icon(severity));
    m_status->setText(text);
}

void LayoutCard::showPatternField(bool shown)
{
    m_nameForms->setCurrentIndex(shown ? 1 : 0);
    m_switchForm->setText(shown ? tr("Parts") : tr("Pattern"));
    m_switchForm->setToolTip(shown ? tr("Choose among the parts of the name")
                                   : tr("Write a regular expression instead"));
}

void LayoutCard::assign(const ColumnJob& job, const std::string& column)
{
    if (const std::shared_ptr<const Dataset> dataset = m_draft.dataset()) {
        m_draft.setOptions(withColumn(m_draft.options(), dataset->roles, job, column));
    }
}

void LayoutCard::applyPattern()
{
    if (m_draft.dataset()) {
        m_draft.setOptions(withPattern(m_draft.options(), m_pattern->text().toStdString()));
    }
}

} // namespace headroom
