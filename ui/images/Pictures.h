#pragma once

#include "image/Image.h"

#include <QColor>
#include <QImage>
#include <QStringList>

#include <optional>
#include <span>
#include <string>
#include <vector>

// Images and masks as Qt draws them. All of it may run on any thread.

namespace headroom {

/// What the labels of a mask stand for.
struct PixelClasses {
    QStringList names;
    std::vector<Rgb> colours;

    static PixelClasses of(std::span<const std::string> classNames, std::span<const Rgb> classColours);
    /// "Ignored" for a label that is no class.
    QString nameOf(PixelLabel label) const;
    /// Clear for a label that is no class.
    QColor colourOf(PixelLabel label) const;
};

/// How a mask is laid over a picture.
struct Overlay {
    double opacity = 0.5;
    std::optional<PixelLabel> highlighted{}; ///< all other pixels are darkened; it may be IgnoredPixel
};

QColor toQColor(Rgb colour);
QImage toQImage(const Image& image);
/// In the classes' colours, with ignored pixels clear.
QImage toQImage(const Mask& mask, std::span<const Rgb> colours, const Overlay& overlay = {.opacity = 1});
/// Likewise for `part`, which counts the mask's width and height as 1, stretched to `size`. Its cost follows `size`.
QImage maskLayer(const Mask& mask, const QRectF& part, QSize size, std::span<const Rgb> colours,
                 const Overlay& overlay);
/// The mask is stretched to the picture.
QImage overlaid(QImage picture, const Mask& mask, std::span<const Rgb> colours, const Overlay& overlay = {});

struct ClassShare {
    PixelLabel label = IgnoredPixel;
    double share = 0; ///< of all the pixels
};

/// The labels that a mask holds, the commonest first, and IgnoredPixel last.
std::vector<ClassShare> classSharesOf(const Mask& mask);
/// "34%", "2.5%", "<0.1%".
QString formatShare(double share);

} // namespace headroom
