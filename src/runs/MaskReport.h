#pragma once

#include "core/Job.h"
#include "metrics/ConfusionMatrix.h"
#include "metrics/MaskFile.h"
#include "runs/RunFolder.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace headroom {

/// How a checkpoint that segments did on the validation images. The masks stay in the file, for reader.masksOf().
struct MaskReport {
    MaskReader reader;
    std::vector<std::string> classes;
    /// Of pixels. Its scoresOf() gives a class's precision, recall and pixels.
    ConfusionMatrix matrix;
    /// By class. Nothing for one that is in neither the truth nor the predictions.
    std::vector<std::optional<double>> ious;
    std::vector<PixelCell> mistakes; ///< the matrix's cells off its diagonal, largest first
    std::vector<ScoredImage> images; ///< in the file's order
    std::optional<double> meanIou;
    std::optional<double> meanIouPerImage;
};

/// Nothing if its step was not evaluated. Throws BadInput if its masks or its config are damaged.
std::optional<MaskReport> readMaskReport(const Checkpoint& checkpoint, const Job& job);

enum class ImageOrder : std::uint8_t { WorstFirst, BestFirst, AsInData };

/// The images whose id holds `search`, whatever its case. Worst and best go by mean IoU, and put the images that have
/// none last. Ties keep the data's order.
std::vector<ScoredImage> arrangeImages(const MaskReport& report, ImageOrder order, std::string_view search = {});

} // namespace headroom
