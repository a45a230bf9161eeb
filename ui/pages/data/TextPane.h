#pragma once

#include "ui/state/ShownText.h"

#include <QWidget>

class QLabel;
class QTextCursor;
class QTextEdit;

namespace headroom {

class ElidedLabel;

/// One text under its title and its size, to read and to copy: as it is written, or token by token.
class TextPane : public QWidget {
    Q_OBJECT

public:
    /// Its parts are named `name` and "Text", "Size" and "Loss".
    explicit TextPane(const QString& name, QWidget* parent = nullptr);

    void setTitle(const QString& title);
    /// With `dropsLong`, an example that is over the limit is left out and not cut.
    void setText(ShownText text, bool dropsLong);
    void showProblem(const QString& message);
    void showAsTokens(bool asTokens);

protected:
    void changeEvent(QEvent* event) override;

private:
    void restyle();
    void write();
    void writeTokens(QTextCursor& cursor) const;

    ShownText m_shown;
    bool m_asTokens = false;
    QLabel* m_title;
    ElidedLabel* m_size;
    QLabel* m_loss;
    QTextEdit* m_view;
};

} // namespace headroom
