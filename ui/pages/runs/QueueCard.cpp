#include "ui/pages/runs/QueueCard.h"

#include "ui/state/QueueDesk.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Buttons.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/ProgressBar.h"

#include <QListWidget>
#include <QPainter>
#include <QStyledItemDelegate>

namespace headroom {
namespace {

using enum QueueEntry::State;

constexpr int DetailRole = Qt::AccessibleDescriptionRole;

/// An icon, a title, and a quiet line beneath.
class TwoLines : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override
    {
        return {0, 44};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        option.widget->style()->drawPrimitive(QStyle::PE_PanelItemViewItem, &option, painter, option.widget);
        const QPoint corner = option.rect.topLeft();
        index.data(Qt::DecorationRole).value<QIcon>().paint(painter, QRect(corner + QPoint(8, 6), QSize(16, 16)));
        QRect line(corner + QPoint(32, 5), QSize(option.rect.width() - 40, 18));
        const auto write = [&](int role, TextRole textRole, ColorRole color) {
            painter->setFont(theme::font(textRole));
            painter->setPen(theme::color(color));
            const QString text = index.data(role).toString().simplified();
            painter->drawText(line, Qt::AlignVCenter,
                              painter->fontMetrics().elidedText(text, Qt::ElideRight, line.width()));
            line.translate(0, 17);
        };
        painter->save();
        write(Qt::DisplayRole, TextRole::Body, ColorRole::Text);
        write(DetailRole, TextRole::Note,
              option.state.testFlag(QStyle::State_Selected) ? ColorRole::Text : ColorRole::SecondaryText);
        painter->restore();
    }
};

QString detailOf(const QueueEntry& entry)
{
    QString state = entry.run.empty() ? QueueCard::tr("Waiting") : QueueCard::tr("To be resumed");
    if (entry.state != Waiting) {
        state = entry.state == Running ? QueueCard::tr("Running") : QueueCard::tr("Failed");
    }
    QStringList parts{state, entry.sweep ? toQString(describePlace(*entry.sweep)) : QString(),
                      toQString(entry.message)};
    parts.removeAll(QString());
    return parts.join(QStringLiteral(u" · "));
}

QIcon iconOf(const QueueEntry& entry)
{
    if (entry.state == Waiting) {
        return theme::icon(entry.run.empty() ? "list" : "pause");
    }
    return entry.state == Running ? theme::icon("play", ColorRole::Accent) : theme::icon(Severity::Error);
}

QString describe(const QueueDesk& queue)
{
    const QueueContent& content = queue.content();
    QStringList parts;
    if (content.hasWorker && !queue.isTraining()) {
        parts << QueueCard::tr("in another program");
    }
    if (content.count(Waiting) > 0) {
        parts << QueueCard::tr("%1 waiting").arg(content.count(Waiting));
    }
    if (content.count(Failed) > 0) {
        parts << QueueCard::tr("%1 failed").arg(content.count(Failed));
    }
    return queue.isAdding() ? QueueCard::tr("adding…") : parts.join(", ");
}

} // namespace

QueueCard::QueueCard(QueueDesk& queue, QWidget* parent)
    : Card(tr("Queue"), parent)
    , m_queue(queue)
    , m_start(makeLinkButton(tr("Carry on")))
    , m_pause(makeLinkButton(tr("Pause")))
    , m_progress(new ProgressBar)
    , m_list(new QListWidget)
    , m_note(makeParagraph({}, TextRole::Note, ColorRole::SecondaryText))
    , m_retry(makeIconButton("retry", tr("Try again")))
    , m_up(makeIconButton("chevron-up", tr("Earlier")))
    , m_down(makeIconButton("chevron-down", tr("Later")))
    , m_remove(makeIconButton("close", tr("Take out of the queue")))
    , m_tools(makeTools())
{
    m_start->setObjectName("startQueue");
    m_pause->setObjectName("pauseQueue");
    m_pause->setToolTip(tr("Saves and stops the present run, which carries on from there later."));
    addHeaderWidget(m_start);
    addHeaderWidget(m_pause);
    m_progress->setObjectName("queueProgress");
    m_progress->setAccessibleName(tr("The present run's steps"));
    m_note->setObjectName("queueNote");
    m_note->setAlignment(Qt::AlignTop);
    m_list->setObjectName("queueList");
    m_list->setAccessibleName(tr("Queue"));
    m_list->setItemDelegate(new TwoLines(m_list));
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_list->setVerticalScrollMode(QListView::ScrollPerPixel);
    m_list->setMinimumHeight(44);
    body()->setContentsMargins(15, 0, 15, 8);
    body()->setSpacing(4);
    body()->addWidget(m_progress);
    body()->addWidget(m_list, 100);
    body()->addWidget(m_note, 1);
    body()->addWidget(m_tools);

    connect(m_start, &QPushButton::clicked, &queue, &QueueDesk::start);
    connect(m_pause, &QPushButton::clicked, &queue, &QueueDesk::pause);
    connect(m_list, &QListWidget::currentRowChanged, this, &QueueCard::refreshTools);
    connect(&queue, &QueueDesk::changed, this, &QueueCard::refresh);
    refresh();
}

QWidget* QueueCard::makeTools()
{
    auto* tools = new QWidget;
    auto* row = new QHBoxLayout(tools);
    row->setContentsMargins({});
    row->setSpacing(4);
    row->addStretch();
    const auto add = [&](QToolButton* button, const char* name, const std::function<void(std::int64_t)>& action) {
        button->setObjectName(name);
        row->addWidget(button);
        connect(button, &QToolButton::clicked, this, [this, action] {
            if (const QueueEntry* entry = chosen()) {
                action(entry->id);
            }
        });
    };
    add(m_retry, "retryEntry", [this](std::int64_t id) { m_queue.retry(id); });
    add(m_up, "moveEntryUp", [this](std::int64_t id) { m_queue.move(id, m_list->currentRow() - 1); });
    add(m_down, "moveEntryDown", [this](std::int64_t id) { m_queue.move(id, m_list->currentRow() + 1); });
    add(m_remove, "removeEntry", [this](std::int64_t id) { m_queue.remove(id); });
    return tools;
}

void QueueCard::setProgress(std::int64_t done, std::int64_t total)
{
    m_progress->setProgress(done, total);
}

void QueueCard::refresh()
{
    const QueueContent& content = m_queue.content();
    setSubtitle(describe(m_queue));
    m_start->setVisible(!m_queue.isWorking() && content.count(Waiting) > 0 && !content.hasWorker);
    m_pause->setVisible(m_queue.isWorking());
    m_progress->setVisible(content.count(Running) > 0);
    if (content.entries != m_entries) {
        fillList();
    }
    m_list->setVisible(!m_entries.empty());
    m_tools->setVisible(!m_entries.empty());
    refreshTools();
}

void QueueCard::fillList()
{
    // The choice stays with its entry, or else passes to the next, so that several can be removed in a row.
    const std::int64_t chosenId = chosen() != nullptr ? chosen()->id : 0;
    int row = m_list->currentRow();
    const QSignalBlocker quiet(m_list);
    m_entries = m_queue.content().entries;
    while (m_list->count() > std::ssize(m_entries)) {
        delete m_list->takeItem(m_list->count() - 1);
    }
    for (int place = 0; place < std::ssize(m_entries); ++place) {
        const QueueEntry& entry = m_entries[place];
        QListWidgetItem* item = place < m_list->count() ? m_list->item(place) : new QListWidgetItem(m_list);
        item->setIcon(iconOf(entry));
        item->setText(toQString(entry.title()));
        item->setData(DetailRole, detailOf(entry));
        item->setToolTip(plainToolTip(item->text() + '\n' + detailOf(entry)));
        row = entry.id == chosenId ? place : row;
    }
    m_list->setCurrentRow(std::min(row, m_list->count() - 1));
}

const QueueEntry* QueueCard::chosen() const
{
    const int row = m_list->currentRow();
    return row >= 0 && row < std::ssize(m_entries) ? &m_entries[row] : nullptr;
}

void QueueCard::refreshTools()
{
    constexpr qsizetype LongestNote = 240;
    const QueueEntry* entry = chosen();
    m_retry->setVisible(entry != nullptr && entry->state == Failed);
    m_up->setEnabled(entry != nullptr && entry != &m_entries.front());
    m_down->setEnabled(entry != nullptr && entry != &m_entries.back());
    m_remove->setEnabled(entry != nullptr && entry->state != Running);

    const QString message = entry != nullptr ? toQString(entry->message).simplified() : QString();
    const QString brief = message.size() > LongestNote ? message.left(LongestNote) + u'…' : message;
    m_note->setText(m_entries.empty() ? tr("Nothing waits. Queue, Cross-validate and Grid add the run that Configure "
                                           "has. Runs go one after another, and outlast a restart.")
                                      : brief);
    m_note->setVisible(!m_note->text().isEmpty());
}

} // namespace headroom
