#include "ui/pages/runs/QueueButtons.h"

#include "ui/pages/runs/GridDialog.h"
#include "ui/state/Draft.h"
#include "ui/state/QueueDesk.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Buttons.h"

#include <QHBoxLayout>

namespace headroom {

QueueButtons::QueueButtons(Draft& draft, QueueDesk& queue, QWidget* parent)
    : QWidget(parent)
    , m_draft(draft)
    , m_queue(queue)
{
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(8);
    addButton("queueGrid", tr("Grid…"), "grid", tr("Queues Configure's run for each combination of some values."),
              [this] { askForGrid(); });
    addButton(
        "crossValidate", tr("Cross-validate"), "folds",
        tr("Queues Configure's run once for each of the data's own folds, or else for each of %1 drawn by the seed.")
            .arg(DefaultFolds),
        [this] { m_queue.addSweep(m_draft.options(), {}, true); });
    addButton("queueRun", tr("Queue"), "queue", tr("Adds the run that Configure has to the queue."),
              [this] { m_queue.add(m_draft.options()); });

    connect(&draft, &Draft::dataChanged, this, &QueueButtons::refresh);
    connect(&draft, &Draft::outlineChanged, this, &QueueButtons::refresh);
    connect(&queue, &QueueDesk::changed, this, &QueueButtons::refresh);
    refresh();
}

void QueueButtons::addButton(const QString& name, const QString& text, const QString& icon, const QString& help,
                             const std::function<void()>& action)
{
    QPushButton* button = makeButton(text, icon);
    button->setObjectName(name);
    layout()->addWidget(button);
    m_buttons.emplace_back(button, help);
    connect(button, &QPushButton::clicked, this, [this, action] {
        if (!m_commit || m_commit()) {
            action();
        }
    });
}

QString QueueButtons::obstacle() const
{
    if (m_queue.isAdding()) {
        return tr("The last runs are still being queued.");
    }
    // The memory that it lacks now may be what the queue's present run holds.
    const bool mayFitLater =
        m_queue.content().hasWorker && m_draft.dataState() == Draft::DataState::Ready && m_draft.outline();
    return mayFitLater ? QString() : m_draft.obstacle();
}

void QueueButtons::refresh()
{
    const QString reason = obstacle();
    for (const auto& [button, help] : m_buttons) {
        button->setEnabled(reason.isEmpty());
        button->setToolTip(plainToolTip(reason.isEmpty() ? help : reason));
        button->setAccessibleDescription(reason.isEmpty() ? help : reason);
    }
}

void QueueButtons::askForGrid()
{
    const std::optional<RunOutline>& outline = m_draft.outline();
    const Options resolved = outline ? outline->options.overriddenBy(m_draft.options()) : m_draft.options();
    auto* dialog = new GridDialog(resolved, m_draft.task(), this);
    connect(dialog, &QDialog::accepted, this,
            [this, dialog] { m_queue.addSweep(m_draft.options(), dialog->grid(), dialog->crossValidates()); });
    dialog->open();
}

} // namespace headroom
