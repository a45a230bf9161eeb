#pragma once

#include "runs/RunCatalog.h"

#include <QDialog>

#include <functional>

class QPushButton;
class QVBoxLayout;

namespace headroom {

/// A title, a paragraph, some fields, and the buttons named "cancel" and "confirm". It deletes itself when closed.
class FormDialog : public QDialog {
    Q_OBJECT

public:
    FormDialog(const QString& title, const QString& text, const QString& confirmation, QWidget* parent);

    QVBoxLayout* fields() const { return m_fields; }
    QPushButton* confirmButton() const { return m_confirm; }
    /// Under a caption, which is also its accessible name.
    void addField(const QString& caption, const QString& name, QWidget* field);

private:
    QVBoxLayout* m_fields;
    QPushButton* m_confirm;
};

void askForNotes(const RunRecord& run, QWidget* parent, const std::function<void(const RunNotes&)>& onGiven);
void askToDelete(const RunRecord& run, QWidget* parent, const std::function<void()>& onAgreed);

} // namespace headroom
