#pragma once

#include "data/Dataset.h"
#include "ui/state/Background.h"

#include <QImage>
#include <QWidget>

#include <memory>

namespace headroom {

/// A few training images under their masks, as the model will get them. With augmentation, a row is one image: as it
/// is, and then some random draws.
class ImagePreview : public QWidget {
    Q_OBJECT

public:
    struct Request {
        std::shared_ptr<const Dataset> dataset; ///< null clears the pictures
        ImageSize size;
        Options draws; ///< those that decide them, and no others

        bool operator==(const Request&) const = default;
    };

    struct Tile {
        QString caption;
        QImage picture;
    };

    explicit ImagePreview(QWidget* parent = nullptr);

    static Request requestFor(std::shared_ptr<const Dataset> dataset, const RunOutline& outline);
    void setRequest(const Request& request);
    const std::vector<Tile>& tiles() const { return m_tiles; }

    int heightForWidth(int width) const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QSize tileSize(int width) const;

    Request m_request;
    std::vector<Tile> m_tiles;
    Background m_loader;
};

} // namespace headroom
