#pragma once

#include "core/Error.h"
#include "image/Image.h"
#include "metrics/ConfusionMatrix.h"
#include "system/File.h"

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

// An evaluation's masks, little-endian:
//   header   "HRMASKS\n", int32 version, int32 classes
//   records  int64 row, int32 width, int32 height, float64 mean IoU, float64 accuracy (NaN for none),
//            int64 bytes of each of the three that follow: the id, the truth's PNG and the prediction's PNG
//   cells    int32 truth, int32 predicted, int64 pixels: those of the confusion matrix that are not 0
//   footer   int64 records, int64 cells, "HRMASKS\n"

namespace headroom {

/// The masks in the file have no side longer than this. The scores are those of the whole masks.
inline constexpr int StoredMaskSide = 512;
/// For the disk's forecast: a bound on an image's record, unless its masks are mostly noise. Pure noise takes a byte
/// for each stored pixel, or two with over 255 classes.
inline constexpr std::int64_t TypicalMaskRecordBytes = std::int64_t{64} * 1024;

struct ScoredImage {
    std::int64_t row = 0; ///< the image's place in the data set's index
    std::string id;
    ImageSize size;
    /// Over the classes in its truth or its prediction. An image that is wholly ignored has neither score.
    std::optional<double> meanIou;
    std::optional<double> accuracy;
    std::int64_t offset = 0; ///< of its record; the reader sets it
};

struct StoredMasks {
    Mask truth;
    Mask predicted; ///< of the same size, and with a class even where the truth is ignored
};

/// A cell of a confusion matrix of pixels.
struct PixelCell {
    std::int32_t truth = 0;
    std::int32_t predicted = 0;
    std::int64_t pixels = 0;

    bool operator==(const PixelCell&) const = default;
};

class MaskReader;

class MaskWriter {
public:
    MaskWriter(const std::filesystem::path& file, int classes);

    void add(const ScoredImage& image, const Mask& truth, const Mask& predicted);
    /// Copies the records of another file of as many classes.
    void add(const MaskReader& part);
    /// Returns once all is on the disk.
    void finish(const ConfusionMatrix& matrix);

private:
    File m_file;
    std::vector<Rgb> m_colours;
    std::int64_t m_records = 0;
};

/// Threads may share one, and it outlives the file's name. All of it throws BadInput for a file that is incomplete,
/// damaged, of another kind or of a later version.
class MaskReader {
public:
    explicit MaskReader(const std::filesystem::path& file);

    int classes() const { return m_classes; }
    std::int64_t size() const { return m_records; }

    /// In the order written. Reads no masks.
    void forEach(const std::function<void(ScoredImage)>& visit) const;
    /// Of an image that forEach() gave.
    StoredMasks masksOf(const ScoredImage& image) const;
    /// Row by row, without the empty ones.
    std::vector<PixelCell> cells() const;

private:
    friend class MaskWriter;
    struct Record;

    Record recordAt(std::int64_t offset) const;
    Mask maskAt(std::int64_t offset, std::int64_t bytes, ImageSize size) const;
    Error damaged() const;

    File m_file;
    int m_classes = 0;
    std::int64_t m_records = 0;
    std::int64_t m_cells = 0;
    std::int64_t m_recordsEnd = 0;
};

} // namespace headroom
