#include "metrics/PixelScores.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <stdexcept>

namespace headroom {
namespace {

/// Gathers pixels ahead of the matrix, whose cells are slow to find. Up to 256 classes, each cell has a slot of its
/// own. With more, a cell hands on the count of any other that it finds in its slot.
class Tally {
public:
    explicit Tally(int classes)
        : m_matrix(classes)
        , m_classes(classes)
        , m_slots(std::min(std::bit_ceil(m_classes * m_classes), MostSlots))
    {
    }

    void add(PixelLabel truth, PixelLabel predicted, std::int64_t pixels)
    {
        const std::size_t cell = static_cast<std::uint16_t>(truth) * m_classes + static_cast<std::uint16_t>(predicted);
        Slot& slot = m_slots[cell & (m_slots.size() - 1)];
        if (slot.truth != truth || slot.predicted != predicted) {
            handOn(slot);
            slot = {.truth = truth, .predicted = predicted};
        }
        slot.pixels += pixels;
    }

    ConfusionMatrix finish() &&
    {
        for (const Slot& slot : m_slots) {
            handOn(slot);
        }
        return std::move(m_matrix);
    }

private:
    static constexpr std::size_t MostSlots = 1 << 16;

    struct Slot {
        PixelLabel truth = 0;
        PixelLabel predicted = 0;
        std::int64_t pixels = 0;
    };

    void handOn(const Slot& slot)
    {
        if (slot.pixels > 0) {
            m_matrix.add(slot.truth, slot.predicted, slot.pixels);
        }
    }

    ConfusionMatrix m_matrix;
    std::size_t m_classes;
    std::vector<Slot> m_slots;
};

} // namespace

ConfusionMatrix confusionOf(const Mask& truth, const Mask& predicted, int classes)
{
    if (truth.size != predicted.size || truth.labels.size() != predicted.labels.size()) {
        throw std::invalid_argument(fmt::format("A mask of {} x {} pixels cannot be scored against one of {} x {}.",
                                                predicted.size.width, predicted.size.height, truth.size.width,
                                                truth.size.height));
    }
    Tally tally(classes);
    const std::span<const PixelLabel> right = truth.labels;
    const std::span<const PixelLabel> given = predicted.labels;
    for (std::int64_t first = 0, end = 0; first < std::ssize(right); first = end) {
        while (end < std::ssize(right) && right[end] == right[first] && given[end] == given[first]) {
            ++end;
        }
        if (right[first] != IgnoredPixel) {
            tally.add(right[first], given[first], end - first);
        }
    }
    return std::move(tally).finish();
}

std::optional<double> iouOf(const ConfusionMatrix& matrix, int label)
{
    const ClassScores scores = matrix.scoresOf(label);
    const std::int64_t both = matrix.count(label, label);
    const std::int64_t either = scores.support + scores.predicted - both;
    return either == 0 ? std::nullopt : std::optional(static_cast<double>(both) / static_cast<double>(either));
}

std::optional<double> meanIouOf(const ConfusionMatrix& matrix)
{
    double sum = 0;
    int seen = 0;
    for (int label = 0; label < matrix.classes(); ++label) {
        if (const std::optional<double> iou = iouOf(matrix, label)) {
            sum += *iou;
            ++seen;
        }
    }
    return seen == 0 ? std::nullopt : std::optional(sum / seen);
}

} // namespace headroom
