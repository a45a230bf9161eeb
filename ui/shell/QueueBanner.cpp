#include "ui/shell/QueueBanner.h"

#include "core/Units.h"
#include "ui/state/QueueDesk.h"
#include "ui/state/Strings.h"

namespace headroom {

QueueBanner::QueueBanner(QueueDesk& queue, QWidget* parent)
    : Banner(parent)
{
    setObjectName("queueBanner");
    setClosable(true);
    connect(&queue, &QueueDesk::foundWaiting, this, [this](int runs) {
        tell(Topic::Waiting, Severity::Info, tr("The queue holds %1").arg(toQString(countOf(runs, "run"))),
             tr("One that had begun goes on from its checkpoint."), tr("Carry on"));
    });
    connect(&queue, &QueueDesk::added, this, [this, &queue](int runs) {
        tell(Topic::Added, Severity::Good, tr("Queued %1").arg(toQString(countOf(runs, "run"))),
             queue.isWorking() ? tr("Runs go one after another.") : tr("The queue is paused."), tr("Show the queue"));
    });
    connect(&queue, &QueueDesk::troubled, this, [this](Severity severity, const QString& title, const QString& detail) {
        tell(Topic::Trouble, severity, title, detail, {});
    });
    connect(&queue, &QueueDesk::changed, this, [this, &queue] {
        if (m_topic == Topic::Waiting && (queue.isWorking() || queue.content().hasWorker)) {
            hide();
        }
    });
    connect(this, &Banner::actionTriggered, this, [this, &queue] {
        if (m_topic == Topic::Waiting) {
            queue.start();
        }
        Q_EMIT queueRequested();
    });
}

void QueueBanner::setQueueInView(bool inView)
{
    m_queueInView = inView;
    if (inView && m_topic != Topic::Trouble) {
        hide();
    }
}

void QueueBanner::tell(Topic topic, Severity severity, const QString& title, const QString& detail,
                       const QString& action)
{
    m_topic = topic;
    showMessage(severity, title, detail);
    setAction(action);
    setQueueInView(m_queueInView);
}

} // namespace headroom
