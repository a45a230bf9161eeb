#pragma once

#include "ui/state/AudioOutput.h"
#include "ui/state/ClipFeed.h"
#include "ui/widgets/Card.h"

#include <QTimer>

class QLabel;
class QPushButton;
class QStackedWidget;

namespace headroom {

class ClipPlot;
class Draft;
class EmptyState;
class ExampleHeading;
class ExampleTexts;
class Player;
class TransportBar;

/// One clip of a draft's data, to see and to hear: as it was recorded, as the model gets it, or, if it is a window,
/// within its whole recording. Its transcript, if it has one, is beneath it.
class ClipCard : public Card {
    Q_OBJECT

public:
    ClipCard(const Draft& draft, std::unique_ptr<AudioOutput> output, QWidget* parent = nullptr);

    void showEntry(const std::shared_ptr<const Dataset>& dataset, std::int64_t entry);
    void clear();
    void setSteps(bool back, bool forward);
    void togglePlayback();

Q_SIGNALS:
    void stepRequested(int clips);

protected:
    void hideEvent(QHideEvent* event) override;

private:
    QLayout* makeNoteRow();
    void connectParts();
    void connectFeed();
    void updateLens();
    void showPlot(const std::shared_ptr<const Clip>& clip, bool keepView);
    void showMessage();
    void describe();
    QString note() const;
    void setNote(const QString& text);

    const Draft& m_draft;
    ClipLens m_lens;
    TaskKind m_task = TaskKind::AudioClassification;
    QString m_className;
    double m_shownFrequency = 0; ///< Hz, of the spectrogram
    Player* m_player;
    ExampleHeading* m_heading;
    ClipPlot* m_plot;
    EmptyState* m_message;
    QStackedWidget* m_stack;
    QLabel* m_note;
    QPushButton* m_scope;
    ExampleTexts* m_transcript;
    TransportBar* m_transport;
    QTimer m_patience; ///< a quick load replaces the last picture with no flash between
    ClipFeed m_feed;
};

} // namespace headroom
