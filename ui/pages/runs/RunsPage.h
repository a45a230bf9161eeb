#pragma once

#include "ui/state/Pacer.h"

#include <QWidget>

class QStackedLayout;

namespace headroom {

class Comparison;
class Draft;
class EmptyState;
class PageHeader;
class QueueCard;
class QueueDesk;
class RunLibrary;
class RunListCard;
class Runner;
class SegmentedControl;
class SweepsCard;

/// Every run and every sweep, a comparison of some, and the queue.
class RunsPage : public QWidget {
    Q_OBJECT

public:
    RunsPage(RunLibrary& library, QueueDesk& queue, Draft& draft, const Runner& runner, QWidget* parent = nullptr);

    /// For the requests that lead to other pages.
    const RunListCard* list() const { return m_list; }
    QueueCard* queue() const { return m_queue; }

Q_SIGNALS:
    void configureRequested();

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makePlaceholder();
    bool showsSweeps() const;
    void refresh();
    void compare();

    RunLibrary& m_library;
    PageHeader* m_header;
    SegmentedControl* m_view;
    QStackedLayout* m_stack;
    EmptyState* m_empty;
    RunListCard* m_list;
    SweepsCard* m_sweeps;
    QueueCard* m_queue;
    Comparison* m_comparison;
    Pacer m_pacer;
};

} // namespace headroom
