#pragma once

#include "runs/RunQueue.h"
#include "ui/widgets/Card.h"

class QLabel;
class QListWidget;
class QPushButton;
class QToolButton;

namespace headroom {

class ProgressBar;
class QueueDesk;

/// The runs that wait, the one that is running and those that failed, with the buttons that steer them.
class QueueCard : public Card {
    Q_OBJECT

public:
    explicit QueueCard(QueueDesk& queue, QWidget* parent = nullptr);

    /// Of the run in progress, in steps.
    void setProgress(std::int64_t done, std::int64_t total);

private:
    QWidget* makeTools();
    void refresh();
    void fillList();
    void refreshTools();
    /// Null if none is.
    const QueueEntry* chosen() const;

    QueueDesk& m_queue;
    std::vector<QueueEntry> m_entries; ///< as listed
    QPushButton* m_start;
    QPushButton* m_pause;
    ProgressBar* m_progress;
    QListWidget* m_list;
    QLabel* m_note;
    QToolButton* m_retry;
    QToolButton* m_up;
    QToolButton* m_down;
    QToolButton* m_remove;
    QWidget* m_tools;
};

} // namespace headroom
