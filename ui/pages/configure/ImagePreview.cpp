#include "ui/pages/configure/ImagePreview.h"

#include "data/ThreadStop.h"
#include "data/images/ImageData.h"
#include "image/Augment.h"
#include "image/Resize.h"
#include "ui/images/Pictures.h"
#include "ui/itemmodels/ClipOrder.h"
#include "ui/pages/data/Ink.h"

#include <algorithm>

namespace headroom {
namespace {

constexpr int Columns = 4;
constexpr int Rows = 2;
constexpr int Gap = 8;
constexpr int CaptionHeight = 19;
constexpr int LongestSide = 384;

using Tiles = std::vector<ImagePreview::Tile>;

/// The image as it is, and with augmentation the draws that fill its row.
void addTiles(Tiles& tiles, const ImagePreview::Request& request, std::int64_t row)
{
    const Dataset& dataset = *request.dataset;
    const Options& options = request.draws;
    const ImagePair pair{.image = imageOf(dataset, row), .mask = maskOf(dataset, row)};
    const auto add = [&](const QString& caption, const ImageChanges& changes, int draw) {
        const Random random(static_cast<std::uint64_t>(options.integer("seed")), Stream::Augment, {draw, row});
        const ImagePair drawn = augmented(pair, fittedWithin(request.size, LongestSide), changes, random);
        tiles.push_back(
            {.caption = caption,
             .picture = overlaid(toQImage(drawn.image), drawn.mask, dataset.images->colours, {.opacity = 0.3})});
    };
    add(clipNameOf(dataset.entries[row]), {}, 0);
    for (int draw = 1; options.flag("augment") && draw < Columns; ++draw) {
        add(ImagePreview::tr("Augmented"),
            {.scale = options.number("augment_scale"),
             .flipChance = options.number("augment_flip"),
             .colour = options.number("augment_color")},
            draw);
    }
}

Tiles drawTiles(const ImagePreview::Request& request, const Job& job)
{
    const ThreadStop stoppable(job.stop);
    const std::vector<std::int64_t> training = request.dataset->rowsOf(Split::Train);
    const auto count =
        std::min<std::int64_t>(request.draws.flag("augment") ? Rows : Rows * Columns, std::ssize(training));
    Tiles tiles;
    for (std::int64_t place = 0; place < count; ++place) {
        job.throwIfStopped();
        // From the middle of equal parts of the data.
        addTiles(tiles, request, training[((2 * place) + 1) * std::ssize(training) / (2 * count)]);
    }
    return tiles;
}

} // namespace

ImagePreview::ImagePreview(QWidget* parent)
    : QWidget(parent)
{
    setAccessibleName(tr("Images as the model sees them"));
    QSizePolicy policy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    policy.setHeightForWidth(true);
    setSizePolicy(policy);
}

ImagePreview::Request ImagePreview::requestFor(std::shared_ptr<const Dataset> dataset, const RunOutline& outline)
{
    Request request{.dataset = std::move(dataset), .size = outline.image.size};
    for (const char* name : {"augment", "augment_scale", "augment_flip", "augment_color", "seed"}) {
        request.draws.set(name, outline.options.value(name));
    }
    return request;
}

void ImagePreview::setRequest(const Request& request)
{
    if (std::exchange(m_request, request) == request) {
        return;
    }
    const auto show = [this](Tiles tiles) {
        m_tiles = std::move(tiles);
        updateGeometry();
        update();
    };
    if (request.dataset) {
        // The Data page says why an image cannot be read.
        m_loader.run([request](const Job& job) { return drawTiles(request, job); }, show,
                     [show](const Error&) { show({}); });
    } else {
        m_loader.cancel();
        show({});
    }
}

QSize ImagePreview::tileSize(int width) const
{
    const int side = std::max(1, ((width + Gap) / Columns) - Gap);
    return (m_tiles.empty() ? QSize(4, 3) : m_tiles.front().picture.size()).scaled(side, side, Qt::KeepAspectRatio);
}

int ImagePreview::heightForWidth(int width) const
{
    const int rows = m_tiles.empty() || m_tiles.size() > Columns ? Rows : 1;
    return (rows * (tileSize(width).height() + CaptionHeight + Gap)) - Gap;
}

void ImagePreview::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    const QSize tile = tileSize(width());
    const QSize pitch((width() + Gap) / Columns, tile.height() + CaptionHeight + Gap);
    for (int place = 0; place < (m_tiles.empty() ? std::ptrdiff_t{Rows} * Columns : std::ssize(m_tiles)); ++place) {
        const QRect frame(QPoint(place % Columns * pitch.width(), place / Columns * pitch.height()), tile);
        if (m_tiles.empty()) {
            fillRounded(painter, frame, theme::color(ColorRole::Window), 4);
            continue;
        }
        const auto& [caption, picture] = m_tiles[place];
        QBrush brush(picture);
        brush.setTransform(QTransform::fromTranslate(frame.left(), frame.top())
                               .scale(1.0 * tile.width() / picture.width(), 1.0 * tile.height() / picture.height()));
        fillRounded(painter, frame, brush, 4);
        Ink{.role = TextRole::Note, .color = ColorRole::SecondaryText}.write(
            painter, {frame.left(), frame.bottom() + 3, pitch.width() - Gap, CaptionHeight - 2}, caption, Qt::AlignLeft,
            Qt::ElideMiddle);
    }
}

} // namespace headroom
