#include "ui/state/Pacer.h"

#include "system/Processor.h"

#include <QEvent>
#include <QWidget>
#include <QWindow>

#include <algorithm>
#include <cmath>
#include <utility>

using namespace std::chrono_literals;

namespace headroom {
namespace {

/// On a CPU, whatever holds up one of the run's threads holds up all. Painting follows, and adds about half as much.
constexpr int RestPerWork = 300;
constexpr std::chrono::milliseconds ShortestRest = 400ms;
constexpr std::chrono::milliseconds LongestRest = 8s;

} // namespace

Pacer::Pacer(QWidget* page, std::function<void()> update)
    : m_page(page)
    , m_update(std::move(update))
{
    m_rest.setSingleShot(true);
    connect(&m_rest, &QTimer::timeout, this, &Pacer::updateIfDue);
    page->installEventFilter(this);
}

void Pacer::request()
{
    m_stale = true;
    updateIfDue();
}

void Pacer::hurry()
{
    m_rest.stop();
    request();
}

std::chrono::milliseconds Pacer::restAfter(double seconds)
{
    return std::clamp(std::chrono::milliseconds(std::llround(1000 * seconds * RestPerWork)), ShortestRest, LongestRest);
}

bool Pacer::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::Show && watched == m_page) {
        // Wayland tells of a window that is minimized or on another desktop only by ceasing to expose it.
        if (QWindow* window = m_page->window()->windowHandle()) {
            window->installEventFilter(this);
        }
        m_covered = false;
        if (m_stale) {
            updateNow();
        }
    } else if (const auto* window = event->type() == QEvent::Expose ? qobject_cast<QWindow*>(watched) : nullptr) {
        m_covered = !window->isExposed();
        QMetaObject::invokeMethod(this, &Pacer::updateIfDue, Qt::QueuedConnection);
    }
    return false;
}

void Pacer::updateIfDue()
{
    if (m_stale && !m_rest.isActive() && !m_covered && m_page->isVisible() && !m_page->window()->isMinimized()) {
        updateNow();
    }
}

void Pacer::updateNow()
{
    m_stale = false;
    const double before = threadSeconds();
    m_update();
    const double seconds = threadSeconds() - before;
    // One slow update, such as the first, which loads fonts, says little about the next.
    m_rest.start(restAfter(std::min(seconds, std::exchange(m_lastSeconds, seconds))));
}

} // namespace headroom
