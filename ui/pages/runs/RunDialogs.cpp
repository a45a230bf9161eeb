#include "ui/pages/runs/RunDialogs.h"

#include "core/Units.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Buttons.h"
#include "ui/widgets/Labels.h"

#include <QLineEdit>
#include <QPlainTextEdit>
#include <QVBoxLayout>

namespace headroom {

FormDialog::FormDialog(const QString& title, const QString& text, const QString& confirmation, QWidget* parent)
    : QDialog(parent)
    , m_fields(new QVBoxLayout)
    , m_confirm(makePrimaryButton(confirmation))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle("Headroom");
    setMinimumWidth(540);
    QPushButton* cancel = makeButton(tr("Cancel"));
    cancel->setObjectName("cancel");
    m_confirm->setObjectName("confirm");
    QLabel* explanation = makeParagraph(text, TextRole::Body, ColorRole::SecondaryText);
    explanation->setObjectName("explanation");

    auto* buttons = new QHBoxLayout;
    buttons->addStretch();
    buttons->addWidget(cancel);
    buttons->addWidget(m_confirm);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(24, 20, 24, 20);
    column->setSpacing(8);
    column->addWidget(makeParagraph(title, TextRole::Title));
    column->addWidget(explanation);
    column->addLayout(m_fields, 1);
    column->addSpacing(12);
    column->addLayout(buttons);
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_confirm, &QPushButton::clicked, this, &QDialog::accept);
}

void FormDialog::addField(const QString& caption, const QString& name, QWidget* field)
{
    field->setObjectName(name);
    field->setAccessibleName(caption);
    m_fields->addSpacing(8);
    m_fields->addWidget(makeLabel(caption, TextRole::Note, ColorRole::SecondaryText));
    m_fields->addWidget(field);
}

void askForNotes(const RunRecord& run, QWidget* parent, const std::function<void(const RunNotes&)>& onGiven)
{
    auto* dialog = new FormDialog(FormDialog::tr("Name and note"),
                                  FormDialog::tr("The folder keeps its own name, by which commands know it."),
                                  FormDialog::tr("Save"), parent);
    dialog->setObjectName("notesDialog");
    auto* name = new QLineEdit(toQString(run.notes.name));
    name->setPlaceholderText(toQString(run.folder.filename().string()));
    name->setMaxLength(120);
    auto* note = new QPlainTextEdit(toQString(run.notes.note));
    note->setTabChangesFocus(true);
    note->setFixedHeight(96);
    dialog->addField(FormDialog::tr("Name"), "runName", name);
    dialog->addField(FormDialog::tr("Note"), "runNote", note);
    dialog->confirmButton()->setDefault(true);
    QWidget::setTabOrder(name, note);
    name->setFocus();
    QObject::connect(dialog, &QDialog::accepted, parent, [=] {
        onGiven({.name = name->text().simplified().toStdString(), .note = note->toPlainText().trimmed().toStdString()});
    });
    dialog->open();
}

void askToDelete(const RunRecord& run, QWidget* parent, const std::function<void()>& onAgreed)
{
    const QString text = FormDialog::tr("%1 holds %2, checkpoints included. It goes to the trash if its disk has one, "
                                        "and is otherwise gone for good.")
                             .arg(displayPath(run.folder), toQString(formatBytes(run.bytes)));
    auto* dialog =
        new FormDialog(FormDialog::tr("Delete %1?").arg(toQString(run.name())), text, FormDialog::tr("Delete"), parent);
    dialog->setObjectName("deleteDialog");
    QObject::connect(dialog, &QDialog::accepted, parent, onAgreed);
    dialog->open();
}

} // namespace headroom
