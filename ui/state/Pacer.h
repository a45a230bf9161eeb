#pragma once

#include <QObject>
#include <QTimer>

#include <chrono>
#include <functional>

class QWidget;

namespace headroom {

/// Brings a page up to date only while it can be seen, and rests in between for long enough that this takes a small
/// share of one core, however often it is asked and however slow the machine. The rest belongs to the run.
class Pacer : public QObject {
    Q_OBJECT

public:
    Pacer(QWidget* page, std::function<void()> update);

    /// The page is out of date.
    void request();
    /// Ends the present rest, for a change that the user is waiting for.
    void hurry();

    /// The rest that follows an update of this much processor time.
    static std::chrono::milliseconds restAfter(double seconds);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void updateIfDue();
    void updateNow();

    QWidget* m_page;
    std::function<void()> m_update;
    bool m_stale = false;
    bool m_covered = false; ///< the desktop has said that none of the window shows
    double m_lastSeconds = 0;
    QTimer m_rest;
};

} // namespace headroom
