#pragma once

#include <QWidget>

#include <optional>

class QComboBox;
class QHBoxLayout;
class QLabel;
class QToolButton;

namespace headroom {

class ClipPlot;
class Player;

/// The controls under a clip's plot: playback at the left, the view at the right.
class TransportBar : public QWidget {
    Q_OBJECT

public:
    TransportBar(Player* player, ClipPlot* plot, QWidget* parent = nullptr);

    void setSteps(bool back, bool forward);
    /// Where in its file the player's sound starts, and where all that is shown ends, if that is later than the sound.
    void setSpan(double startSeconds, std::optional<double> endSeconds);
    /// Offers the ranges that a sound of this rate holds, with `chosen` (Hz) among them; a rate of 0 offers none.
    void setFrequencies(int sampleRate, double chosen);

Q_SIGNALS:
    void stepRequested(int clips);
    void frequencyChosen(double hertz);

private:
    void addPlayback(QHBoxLayout* row);
    void addView(QHBoxLayout* row);
    void showPlayer();
    void showPosition();
    void showZoom();

    Player* m_player;
    ClipPlot* m_plot;
    QToolButton* m_previous;
    QToolButton* m_play;
    QToolButton* m_next;
    QLabel* m_position;
    QLabel* m_duration;
    QWidget* m_volume;
    QWidget* m_silence;
    QComboBox* m_frequency;
    QToolButton* m_zoomOut;
    QToolButton* m_zoomIn;
    QToolButton* m_showAll;
    double m_start = 0;
    std::optional<double> m_end;
};

} // namespace headroom
