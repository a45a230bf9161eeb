#pragma once

#include "formats/Detections.h"
#include "ui/state/AudioOutput.h"
#include "ui/state/ClipFeed.h"

#include <QStackedWidget>

namespace headroom {

class ClipPlot;
class EmptyState;
class Player;
class TransportBar;

/// A sound file of any length, to see and to hear, over its detections.
class SoundView : public QStackedWidget {
    Q_OBJECT

public:
    explicit SoundView(std::unique_ptr<AudioOutput> output, QWidget* parent = nullptr);

    /// For the caller to place.
    TransportBar* transport() const { return m_transport; }

    /// If it is the one in view, the zoom and the cursor stay.
    void showFile(const std::string& file, std::optional<int> channel);
    /// Null for none.
    void setDetections(std::shared_ptr<const RecordingDetections> detections);
    /// Zooms to it, and puts the cursor at its start.
    void focusOn(const Detection& detection);
    void togglePlayback();
    void clear();

protected:
    void hideEvent(QHideEvent* event) override;

private:
    void connectFeed();
    void showPlot(const std::shared_ptr<const Clip>& clip, bool keepView);
    void showFailure(const QString& message);

    std::string m_file;
    ClipLens m_lens;
    double m_shownFrequency = 0; ///< Hz
    Player* m_player;
    ClipPlot* m_plot;
    EmptyState* m_message;
    TransportBar* m_transport;
    ClipFeed m_feed;
    Background m_opener;
};

} // namespace headroom
