#include "ui/pages/data/LabellingRow.h"

#include "core/OptionTable.h"
#include "core/OptionValue.h"
#include "ui/state/Draft.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Labels.h"

#include <QCheckBox>
#include <QHBoxLayout>
#include <QLineEdit>

namespace headroom {

LabellingRow::LabellingRow(Draft& draft, QWidget* parent)
    : QWidget(parent)
    , m_draft(draft)
    , m_several(new QCheckBox)
    , m_windowFields(new QWidget)
{
    m_several->setObjectName("severalLabels");
    m_several->setFocusPolicy(Qt::TabFocus);
    m_several->setToolTip(plainToolTip(toQString(optionSpec("multi_label").help)));
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(m_several);
    row->addStretch();
    row->addWidget(m_windowFields);

    auto* fields = new QHBoxLayout(m_windowFields);
    fields->setContentsMargins({});
    fields->setSpacing(12);
    m_length = addField(fields, "max_seconds", tr("Window (s)"), 72);
    addField(fields, "hop_seconds", tr("Hop (s)"), 72)->setPlaceholderText(tr("auto"));
    m_background = addField(fields, "background_label", tr("Background class"), 140);

    connect(m_several, &QCheckBox::clicked, this, [this](bool checked) { m_draft.setOption("multi_label", checked); });
    connect(&draft, &Draft::dataChanged, this, &LabellingRow::showDraft);
    connect(&draft, &Draft::optionsChanged, this, &LabellingRow::showDraft);
    showDraft();
}

QLineEdit* LabellingRow::addField(QHBoxLayout* row, std::string_view option, const QString& name, int width)
{
    const Field field{.option = option, .editor = new QLineEdit};
    field.editor->setObjectName("layout-" + toQString(option));
    field.editor->setAccessibleName(name);
    field.editor->setToolTip(plainToolTip(toQString(optionSpec(option).help)));
    field.editor->setFixedWidth(width);
    row->addSpacing(8);
    row->addWidget(makeLabel(name, TextRole::Body, ColorRole::SecondaryText));
    row->addWidget(field.editor);
    connect(field.editor, &QLineEdit::editingFinished, this, [this, field] { commit(field); });
    m_fields.push_back(field);
    return field.editor;
}

void LabellingRow::showDraft()
{
    const std::shared_ptr<const Dataset> dataset = m_draft.dataset();
    const Options& options = m_draft.options();
    m_several->setChecked(options.optionalFlag("multi_label").value_or(dataset && dataset->multiLabel));
    const TaskKind task = dataset ? dataset->task : TaskKind::AudioClassification;
    m_several->setText(tr("Several labels a %1").arg(toQString(infoOf(task).noun)));
    m_windowFields->setVisible(m_draft.summary().hasWindows);
    m_length->setPlaceholderText(QString::number(m_draft.summary().windowSeconds, 'g', 4));
    m_background->setPlaceholderText(dataset ? toQString(dataset->backgroundLabel) : QString());
    for (const Field& field : m_fields) {
        if (!dataset || !field.editor->isModified()) {
            const bool isSet = options.isSet(field.option);
            field.editor->setText(isSet ? toQString(toOptionText(optionSpec(field.option), options.value(field.option)))
                                        : QString());
            theme::setStyleProperty(field.editor, "refused", false);
        }
    }
}

/// A wrong value stays in its field.
void LabellingRow::commit(const Field& field)
{
    const std::string typed = field.editor->text().trimmed().toStdString();
    try {
        m_draft.setOption(field.option, typed.empty() ? Json() : Json(typed));
    } catch (const Error& error) {
        theme::setStyleProperty(field.editor, "refused", true);
        Q_EMIT refused(toQString(error.what()));
        return;
    }
    field.editor->setModified(false);
    showDraft();
    Q_EMIT refused({});
}

} // namespace headroom
