#pragma once

#include "data/Dataset.h"
#include "ui/state/Background.h"

#include <QImage>
#include <QWidget>

#include <memory>
#include <optional>

namespace headroom {

/// One training clip from each of a few classes, or a few with their transcripts, as the model will get it.
class InputPreview : public QWidget {
public:
    explicit InputPreview(QWidget* parent = nullptr);

    struct Request {
        std::shared_ptr<const Dataset> dataset; ///< null clears the pictures
        AudioRecipe recipe;
        std::optional<int> channel;

        bool operator==(const Request&) const = default;
    };
    void setRequest(const Request& request);

    struct Picture {
        QString label;
        QImage image;
    };

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Request m_request;
    std::vector<Picture> m_pictures;
    Background m_loader;
};

} // namespace headroom
