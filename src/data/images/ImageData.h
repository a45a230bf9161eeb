#pragma once

#include "data/Dataset.h"
#include "image/Image.h"

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace headroom {

/// Reads the pictures behind an index, upright. Threads may share one. It throws as BlockReader does.
class ImageReader {
public:
    ImageReader() = default;
    virtual ~ImageReader() = default;
    ImageReader(const ImageReader&) = delete;
    ImageReader& operator=(const ImageReader&) = delete;

    virtual Image image(const Entry& entry) const = 0;
    /// Lined up with the image.
    virtual RawMask mask(const Entry& entry) const = 0;
};

/// What a data set of images has besides its entries. Each vector has an item a class.
struct ImageData {
    std::shared_ptr<const ImageReader> reader;
    std::map<std::uint32_t, PixelLabel> labelOfValue; ///< for every value that its masks hold
    bool namesClasses = false;                        ///< else each class is named for its value in the masks
    std::vector<Rgb> colours;
    std::vector<std::int64_t> trainPixels;
    std::vector<std::int64_t> validationPixels;
    bool readsColours = false; ///< the values are 0xRRGGBB, those of its grey and palette masks too
};

/// Both have the entry's size. They throw BadInput that names a file which is damaged, or has changed since the data
/// was opened.
Image imageOf(const Dataset& dataset, std::int64_t row);
Mask maskOf(const Dataset& dataset, std::int64_t row);

/// As openInputs(), for images. They have no masks.
Dataset openImageInputs(std::span<const std::filesystem::path> inputs, const Job& job);

} // namespace headroom
