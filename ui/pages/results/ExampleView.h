#pragma once

#include "runs/RunExamples.h"
#include "ui/state/ClipFeed.h"

#include <QTimer>
#include <QWidget>

class QStackedLayout;

namespace headroom {

class ClipPlot;
class EmptyState;
class Player;
class TextPane;
class TransportBar;

/// One example of a run, read off the window's thread: a clip to see and to hear, or a text.
class ExampleView : public QWidget {
    Q_OBJECT

public:
    explicit ExampleView(QWidget* parent = nullptr);

    void showExample(const RunExamples& examples, std::int64_t row, TaskKind task);
    void setSteps(bool back, bool forward);
    void togglePlayback();

Q_SIGNALS:
    void stepRequested(int examples);

protected:
    void hideEvent(QHideEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void connectFeed();
    void showClip(const std::shared_ptr<const Clip>& clip, bool keepView);
    void offerFrequencies();
    void showTrouble(const QString& message);

    TaskKind m_task = TaskKind::AudioClassification;
    ClipLens m_lens;
    Player* m_player;
    ClipPlot* m_plot;
    TransportBar* m_transport;
    TextPane* m_text;
    EmptyState* m_message;
    QStackedLayout* m_stack;
    QTimer m_patience; ///< a quick read replaces the last example with no flash between
    ClipFeed m_feed;
    Background m_opener;
};

} // namespace headroom
