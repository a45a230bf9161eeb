#include "metrics/SegmentationMetrics.h"

#include "metrics/MaskFile.h"
#include "metrics/PixelScores.h"

namespace headroom {

struct SegmentationMetrics::State {
    ConfusionMatrix matrix;
    std::optional<MaskWriter> writer;
    double sumOfOwnIous = 0;
    std::int64_t scoredImages = 0;

    void addOwnIou(std::optional<double> iou)
    {
        if (iou) {
            sumOfOwnIous += *iou;
            ++scoredImages;
        }
    }
};

SegmentationMetrics::SegmentationMetrics(int classes, const std::filesystem::path& predictions)
    : m_state(std::make_unique<State>())
{
    m_state->matrix = ConfusionMatrix(classes);
    if (!predictions.empty()) {
        m_state->writer.emplace(predictions, classes);
    }
}

SegmentationMetrics::~SegmentationMetrics() = default;

void SegmentationMetrics::add(std::int64_t row, std::string_view id, const Mask& truth, const Mask& predicted)
{
    State& state = *m_state;
    const ConfusionMatrix own = confusionOf(truth, predicted, state.matrix.classes());
    const std::optional<double> iou = meanIouOf(own);
    if (state.writer) {
        state.writer->add(
            {.row = row, .id = std::string(id), .size = truth.size, .meanIou = iou, .accuracy = own.accuracy()}, truth,
            predicted);
    }
    state.matrix.merge(own);
    state.addOwnIou(iou);
}

void SegmentationMetrics::merge(const MaskReader& part)
{
    State& state = *m_state;
    if (state.writer) {
        state.writer->add(part);
    }
    for (const PixelCell& cell : part.cells()) {
        state.matrix.add(cell.truth, cell.predicted, cell.pixels);
    }
    part.forEach([&](const ScoredImage& image) { state.addOwnIou(image.meanIou); });
}

Scores SegmentationMetrics::result()
{
    State& state = *m_state;
    if (state.writer) {
        state.writer->finish(state.matrix);
        state.writer.reset();
    }
    const auto images = static_cast<double>(state.scoredImages);
    return {{"mean_iou", meanIouOf(state.matrix)},
            {"mean_iou_per_image", images == 0 ? std::nullopt : std::optional(state.sumOfOwnIous / images)},
            {"accuracy", state.matrix.accuracy()}};
}

std::vector<std::optional<double>> SegmentationMetrics::iouByClass() const
{
    std::vector<std::optional<double>> ious(m_state->matrix.classes());
    for (int label = 0; label < m_state->matrix.classes(); ++label) {
        ious[label] = iouOf(m_state->matrix, label);
    }
    return ious;
}

} // namespace headroom
