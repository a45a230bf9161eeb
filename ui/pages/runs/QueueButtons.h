#pragma once

#include <QWidget>

#include <functional>

class QPushButton;

namespace headroom {

class Draft;
class QueueDesk;

/// Queue the draft as it stands: once, for each fold, or over a grid. While they cannot, their tooltips say why.
class QueueButtons : public QWidget {
    Q_OBJECT

public:
    QueueButtons(Draft& draft, QueueDesk& queue, QWidget* parent = nullptr);

    /// For a page with fields: `commit` enters what is still being typed, and returns whether all of it was valid.
    void setCommitter(std::function<bool()> commit) { m_commit = std::move(commit); }

private:
    void addButton(const QString& name, const QString& text, const QString& icon, const QString& help,
                   const std::function<void()>& action);
    QString obstacle() const;
    void refresh();
    void askForGrid();

    Draft& m_draft;
    QueueDesk& m_queue;
    std::function<bool()> m_commit;
    std::vector<std::pair<QPushButton*, QString>> m_buttons; ///< each with its help
};

} // namespace headroom
