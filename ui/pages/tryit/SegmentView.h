#pragma once

#include "core/Engine.h"
#include "ui/state/Background.h"

#include <QWidget>

namespace headroom {

class ClassLegend;
class PictureView;

/// An image under the mask that a model gave it, and the classes in that mask.
class SegmentView : public QWidget {
    Q_OBJECT

public:
    explicit SegmentView(QWidget* parent = nullptr);

    /// Reads both off the window's thread. `classes` name the mask's values.
    void showPrediction(const Prediction& prediction, const std::vector<std::string>& classes);
    void clear();

Q_SIGNALS:
    void failed(const QString& message);

private:
    PictureView* m_picture;
    ClassLegend* m_legend;
    Background m_reader;
};

} // namespace headroom
