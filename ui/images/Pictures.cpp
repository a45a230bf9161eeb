#include "ui/images/Pictures.h"

#include "ui/state/Strings.h"

#include <QCoreApplication>
#include <QPainter>

#include <algorithm>

namespace headroom {
namespace {

/// What each label is drawn in, premultiplied. Ignored pixels have the first place.
std::vector<QRgb> inksOf(std::span<const Rgb> colours, const Overlay& overlay)
{
    const QRgb veil = qRgba(0, 0, 0, 170);
    const int alpha = qRound(255 * std::clamp(overlay.opacity, 0.0, 1.0));
    std::vector<QRgb> inks{qRgba(0, 0, 0, 0)};
    for (const Rgb& colour : colours) {
        inks.push_back(qPremultiply(qRgba(colour[0], colour[1], colour[2], alpha)));
    }
    for (int place = 0; overlay.highlighted && place < std::ssize(inks); ++place) {
        if (place != *overlay.highlighted + 1) {
            inks[place] = veil;
        }
    }
    return inks;
}

/// Of `pixels`, the one under the middle of each of `count` equal steps along a span.
std::vector<std::int64_t> nearestPixels(double start, double length, int count, int pixels)
{
    std::vector<std::int64_t> nearest(count);
    for (int step = 0; step < count; ++step) {
        const double place = (start + (length * (step + 0.5) / count)) * pixels;
        nearest[step] = std::clamp(static_cast<int>(place), 0, pixels - 1);
    }
    return nearest;
}

} // namespace

PixelClasses PixelClasses::of(std::span<const std::string> classNames, std::span<const Rgb> classColours)
{
    PixelClasses classes{.colours = {classColours.begin(), classColours.end()}};
    for (const std::string& name : classNames) {
        classes.names << toQString(name);
    }
    return classes;
}

QString PixelClasses::nameOf(PixelLabel label) const
{
    return names.value(label, QCoreApplication::translate("PixelClasses", "Ignored"));
}

QColor PixelClasses::colourOf(PixelLabel label) const
{
    return label >= 0 && label < std::ssize(colours) ? toQColor(colours[label]) : QColor(Qt::transparent);
}

QColor toQColor(Rgb colour)
{
    return {colour[0], colour[1], colour[2]};
}

QImage toQImage(const Image& image)
{
    const auto [width, height] = image.size;
    return QImage(image.rgb.data(), width, height, qsizetype{3} * width, QImage::Format_RGB888)
        .convertToFormat(QImage::Format_RGB32);
}

QImage toQImage(const Mask& mask, std::span<const Rgb> colours, const Overlay& overlay)
{
    return maskLayer(mask, {0, 0, 1, 1}, {mask.size.width, mask.size.height}, colours, overlay);
}

QImage maskLayer(const Mask& mask, const QRectF& part, QSize size, std::span<const Rgb> colours, const Overlay& overlay)
{
    if (mask.labels.empty() || size.isEmpty()) {
        return {};
    }
    const std::vector<QRgb> inks = inksOf(colours, overlay);
    const auto columns = nearestPixels(part.left(), part.width(), size.width(), mask.size.width);
    const auto rows = nearestPixels(part.top(), part.height(), size.height(), mask.size.height);
    QImage layer(size, QImage::Format_ARGB32_Premultiplied);
    for (int y = 0; y < layer.height(); ++y) {
        const PixelLabel* labels = &mask.labels[rows[y] * mask.size.width];
        auto* line = reinterpret_cast<QRgb*>(layer.scanLine(y));
        for (int x = 0; x < layer.width(); ++x) {
            const int place = labels[columns[x]] + 1;
            line[x] = inks[place > 0 && place < std::ssize(inks) ? place : 0];
        }
    }
    return layer;
}

QImage overlaid(QImage picture, const Mask& mask, std::span<const Rgb> colours, const Overlay& overlay)
{
    if (!picture.isNull()) {
        QPainter(&picture).drawImage(0, 0, maskLayer(mask, {0, 0, 1, 1}, picture.size(), colours, overlay));
    }
    return picture;
}

std::vector<ClassShare> classSharesOf(const Mask& mask)
{
    std::vector<std::int64_t> counts; // ignored pixels first
    for (const PixelLabel label : mask.labels) {
        const int place = std::max(label + 1, 0);
        if (place >= std::ssize(counts)) {
            counts.resize(place + 1);
        }
        ++counts[place];
    }
    std::vector<ClassShare> shares;
    for (int place = 0; place < std::ssize(counts); ++place) {
        if (counts[place] > 0) {
            shares.push_back({.label = static_cast<PixelLabel>(place - 1),
                              .share = static_cast<double>(counts[place]) / static_cast<double>(mask.labels.size())});
        }
    }
    std::ranges::stable_sort(shares, std::greater{},
                             [](const ClassShare& part) { return part.label == IgnoredPixel ? -1 : part.share; });
    return shares;
}

QString formatShare(double share)
{
    const double percent = 100 * share;
    if (percent > 0 && percent < 0.1) {
        return "<0.1%";
    }
    return QString::number(percent, 'f', percent > 0 && percent < 9.95 ? 1 : 0) + '%';
}

} // namespace headroom
