#pragma once

#include "engine/model/Family.h"
#include "engine/nn/PixelTiles.h"
#include "engine/tasks/Task.h"

#include <vector>

namespace headroom {

/// A class for each pixel, by cross-entropy at the size of the mask.
class Segmentation final : public Task {
public:
    /// As makeTask(); `counts` are of pixels.
    Segmentation(const Model& model, const ModelRequest& request, std::span<const std::int64_t> counts);

    at::Tensor lossSum(Examples examples, const Pass& pass) const override;
    double lossCount(Examples examples) const override;
    std::unique_ptr<Scorer> scorer(const std::filesystem::path& predictions) const override;
    void rehearseScoring(Examples examples) const override { segment(examples); }

    struct Outcome {
        std::vector<Mask> masks;       ///< each at the size of its example's
        double lossSum = 0;            ///< plain cross-entropy, of the examples whose masks have labels
        std::shared_ptr<void> counted; ///< keeps the masks in preparedBytes()
    };

    Outcome segment(Examples examples) const;
    /// [examples, rows, columns, classes], on the model's device.
    at::Tensor logits(Examples examples, const Pass& pass) const;
    int classes() const { return static_cast<int>(m_tiles.classWeights.size()); }

private:
    const Segmenter& m_model;
    PixelTiles m_tiles;
};

} // namespace headroom
