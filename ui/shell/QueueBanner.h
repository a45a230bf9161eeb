#pragma once

#include "ui/widgets/Banner.h"

namespace headroom {

class QueueDesk;

/// Above every page: that runs wait from last time, that some were queued, or why they were not.
class QueueBanner : public Banner {
    Q_OBJECT

public:
    explicit QueueBanner(QueueDesk& queue, QWidget* parent = nullptr);

    /// While the queue itself is in view, only trouble is told.
    void setQueueInView(bool inView);

Q_SIGNALS:
    void queueRequested();

private:
    enum class Topic : std::uint8_t { Waiting, Added, Trouble };

    void tell(Topic topic, Severity severity, const QString& title, const QString& detail, const QString& action);

    Topic m_topic = Topic::Trouble;
    bool m_queueInView = false;
};

} // namespace headroom
