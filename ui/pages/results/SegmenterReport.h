#pragma once

#include "runs/MaskReport.h"

#include <QWidget>

namespace headroom {

class ClassScoreCard;
class ConfusionCards;
class ImagesCard;

/// What a model that segments gets right and wrong, in tabs: image by image, class by class, and as a confusion matrix.
class SegmenterReport : public QWidget {
    Q_OBJECT

public:
    explicit SegmenterReport(QWidget* parent = nullptr);

    /// The tab stays.
    void showReport(const Checkpoint& checkpoint, MaskReport report);
    void forgetRun();

private:
    ImagesCard* m_images;
    ClassScoreCard* m_classes;
    ConfusionCards* m_confusion;
};

} // namespace headroom
