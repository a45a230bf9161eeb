#pragma once

#include "core/Scores.h"
#include "image/Image.h"

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

namespace headroom {

class MaskReader;

/// Adds up one confusion matrix of pixels, and the mean of each image's own IoU. It keeps no image.
class SegmentationMetrics {
public:
    /// Unless `predictions` is empty, each image's scores and a small copy of its masks go there, for the Results page.
    SegmentationMetrics(int classes, const std::filesystem::path& predictions);
    ~SegmentationMetrics();
    SegmentationMetrics(const SegmentationMetrics&) = delete;
    SegmentationMetrics& operator=(const SegmentationMetrics&) = delete;

    /// `row` is the image's place in the data set's index. The masks are of one size.
    void add(std::int64_t row, std::string_view id, const Mask& truth, const Mask& predicted);
    /// Adds the images of another part of the same evaluation.
    void merge(const MaskReader& part);

    /// mean_iou, mean_iou_per_image and accuracy, which is of pixels. Completes the file.
    Scores result();
    /// Nothing for a class that is in neither the truth nor the predictions.
    std::vector<std::optional<double>> iouByClass() const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace headroom
