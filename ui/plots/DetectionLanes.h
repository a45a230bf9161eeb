#pragma once

#include "formats/Detections.h"

#include <qcustomplot.h>

#include <map>
#include <memory>
#include <vector>

namespace headroom {

/// A recording's detections as bars, in a lane for each label, between a spectrogram and its time axis. The plot owns
/// it.
class DetectionLanes : public QCPLayerable {
public:
    struct Bar {
        int lane = 0;
        QRectF rect; ///< in the plot's pixels
        double probability = 0;
    };

    explicit DetectionLanes(QCPAxisRect* spectrogram);

    /// Null for none, which takes no room.
    void setDetections(std::shared_ptr<const RecordingDetections> recording);

    /// From the top. Of many labels, the rarer share the last lane.
    const QStringList& names() const { return m_names; }
    /// Those in view. Bars that share a pixel are one.
    std::vector<Bar> bars() const;
    QRect area() const;

protected:
    void applyDefaultAntialiasingHint(QCPPainter* painter) const override;
    void draw(QCPPainter* painter) override;

private:
    void assignLanes(const std::vector<Detection>& detections);
    QRect laneAt(int lane) const;

    QCPAxisRect* m_spectrogram;
    QMargins m_usualMargins;
    std::shared_ptr<const RecordingDetections> m_recording;
    std::map<std::string, int> m_lanes; ///< of each label
    QStringList m_names;
};

} // namespace headroom
