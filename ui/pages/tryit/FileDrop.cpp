#include "ui/pages/tryit/FileDrop.h"

#include <QDropEvent>
#include <QMimeData>
#include <QWidget>

#include <algorithm>

namespace headroom {
namespace {

class DropFilter : public QObject {
public:
    DropFilter(QWidget* widget, DropHandler onDropped)
        : QObject(widget)
        , m_onDropped(std::move(onDropped))
    {
    }

protected:
    bool eventFilter(QObject* /*watched*/, QEvent* event) override
    {
        if (event->type() != QEvent::DragEnter && event->type() != QEvent::DragMove && event->type() != QEvent::Drop) {
            return false;
        }
        auto* drag = static_cast<QDropEvent*>(event);
        const QList<QUrl> urls = drag->mimeData()->urls();
        if (urls.isEmpty() || !std::ranges::all_of(urls, &QUrl::isLocalFile)) {
            return false;
        }
        drag->setDropAction(Qt::CopyAction); // after a move, the source would delete its own
        drag->accept();
        if (event->type() == QEvent::Drop) {
            std::vector<std::filesystem::path> paths;
            for (const QUrl& url : urls) {
                paths.emplace_back(url.toLocalFile().toStdString());
            }
            m_onDropped(paths, drag->position().toPoint());
        }
        return true;
    }

private:
    DropHandler m_onDropped;
};

} // namespace

void acceptFileDrops(QWidget* widget, DropHandler onDropped)
{
    for (QWidget* child : widget->findChildren<QWidget*>()) {
        child->setAcceptDrops(false); // a field would take a file's name as text
    }
    widget->setAcceptDrops(true);
    widget->installEventFilter(new DropFilter(widget, std::move(onDropped)));
}

} // namespace headroom
