#pragma once

#include "ui/state/Background.h"
#include "ui/state/ShownImage.h"
#include "ui/widgets/Card.h"

#include <QTimer>

class QLabel;
class QStackedWidget;
class QToolButton;

namespace headroom {

class ClassLegend;
class Draft;
class EmptyState;
class ExampleHeading;
class PictureView;

/// One image of a draft's data under its mask, with the classes that it holds: as it is, or at the model's size.
class ImageCard : public Card {
    Q_OBJECT

public:
    explicit ImageCard(const Draft& draft, QWidget* parent = nullptr);

    void showEntry(const std::shared_ptr<const Dataset>& dataset, std::int64_t entry);
    void clear();
    void setSteps(bool back, bool forward);

Q_SIGNALS:
    void stepRequested(int images);

private:
    struct Request {
        std::shared_ptr<const Dataset> dataset;
        std::int64_t entry = 0;
        std::optional<ImageSize> modelSize{};

        bool operator==(const Request&) const = default;
    };

    QLayout* makeControls();
    void addOpacity(QHBoxLayout* row);
    void addZoom(QHBoxLayout* row);
    void load(Request request);
    void showImage(ShownImage shown);
    void showMessage();
    void describe();

    const Draft& m_draft;
    Request m_request;
    std::string m_shownId;
    ExampleHeading* m_heading;
    PictureView* m_view;
    EmptyState* m_message;
    QStackedWidget* m_stack;
    QLabel* m_note;
    ClassLegend* m_legend;
    QToolButton* m_previous = nullptr;
    QToolButton* m_next = nullptr;
    QTimer m_patience; ///< a quick load replaces the last picture with no flash between
    Background m_loader;
};

} // namespace headroom
