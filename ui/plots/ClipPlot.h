#pragma once

#include "ui/plots/AnnotationLayer.h"
#include "ui/plots/ThemedPlot.h"
#include "ui/state/Sketch.h"

#include <memory>

namespace headroom {

class DetectionLanes;

/// A clip's waveform over its spectrogram, or over a model's mel bands, on one time axis with a cursor.
/// The axis reads in the file's seconds; the functions and signals count from the start of the clip.
class ClipPlot : public ThemedPlot {
    Q_OBJECT

public:
    explicit ClipPlot(QWidget* parent = nullptr);

    /// Shows all of it, unless `keepView`. Null for none.
    void setClip(std::shared_ptr<const Clip> clip, bool keepView = false);
    /// A finer picture of part of the clip, laid over its overview.
    void setDetail(const Sketch& detail);
    AnnotationLayer& annotations() const { return *m_annotations; }
    DetectionLanes& detections() const { return *m_detections; }
    /// The view turns a page to follow it.
    void setCursorSeconds(double seconds);

    QCPRange view() const;
    bool isZoomed() const;
    bool canZoomIn() const;
    /// Above 1 zooms in, about the cursor if that is in view.
    void zoom(double factor);
    void showAll();
    void showSpan(const QCPRange& span);

Q_SIGNALS:
    void viewChanged();
    void seekRequested(double seconds);

protected:
    void applyTheme() override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void layOut();
    QCPColorMap* addMap();
    void showSpectrogram();
    void showMelBands(const Features& features, const AudioRecipe& recipe);
    void fill(QCPColorMap* map, const Spectrogram& levels) const;
    void scaleAmplitude();
    void drawWaveform();
    std::vector<EnvelopePoint> outlineInView() const;
    void dropDetail();
    void followTimeAxis(const QCPRange& range, const QCPRange& before);
    QCPRange wholeRange() const;
    QCPAxis* timeAxis() const;
    QCPAxis* frequencyAxis() const;

    std::shared_ptr<const Clip> m_clip;
    Sketch m_sketch; ///< what m_detail shows
    QCPAxisRect* m_spectrumRect;
    QCPColorScale* m_colorBar;
    QCPColorMap* m_overview = nullptr;
    QCPColorMap* m_detail = nullptr;
    AnnotationLayer* m_annotations = nullptr;
    DetectionLanes* m_detections = nullptr;
    QCPGraph* m_highs;
    QCPGraph* m_lows;
    double m_cursor = 0;
    QPoint m_pressedAt;
};

} // namespace headroom
