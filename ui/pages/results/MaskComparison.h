#pragma once

#include "runs/MaskReport.h"
#include "runs/RunExamples.h"
#include "ui/images/Pictures.h"
#include "ui/state/Background.h"

#include <QTimer>
#include <QWidget>

#include <array>
#include <memory>
#include <optional>

class QLabel;
class QStackedLayout;

namespace headroom {

class ClassLegend;
class PictureView;

/// An image, its true mask, the predicted one and where they differ, over a legend. The four zoom and pan as one. The
/// masks come from the checkpoint, and show even where the image cannot.
class MaskComparison : public QWidget {
    Q_OBJECT

public:
    explicit MaskComparison(QWidget* parent = nullptr);

    /// Reads them off the window's thread.
    void showImage(const std::shared_ptr<const MaskReport>& report, const ScoredImage& image,
                   const RunExamples& examples);
    /// Before another run, whose classes may have other colours.
    void clear();
    void setOpacity(double opacity);

private:
    enum Pane : std::uint8_t { ImagePane, TruthPane, PredictionPane, ErrorPane };

    struct Masks {
        StoredMasks stored;
        Mask errors;
        std::vector<ClassShare> legend;
        QString trouble;
    };

    struct Photo {
        QImage picture;
        std::vector<Rgb> colours;
        QString trouble; ///< why there is no picture
    };

    static Masks readMasks(const MaskReport& report, const ScoredImage& image);
    static Photo readPhoto(const RunExamples& examples, std::int64_t row);

    QLayout* makePanes();
    void showWhenDue();

    std::shared_ptr<const MaskReport> m_report;
    ScoredImage m_image;
    std::optional<Masks> m_masks; ///< the two are empty while they are being read
    std::optional<Photo> m_photo;
    std::vector<Rgb> m_colours; ///< the data's own, once an image of the run has been read
    double m_opacity = 1;

    std::array<PictureView*, 4> m_views{};
    std::array<QLabel*, 4> m_facts{};
    QLabel* m_absence;
    QStackedLayout* m_imageStack;
    ClassLegend* m_legend;
    QTimer m_patience; ///< until it runs out, the masks wait for their image
    Background m_maskReader;
    Background m_photoReader;
};

} // namespace headroom
