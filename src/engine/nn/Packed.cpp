#include "engine/nn/Packed.h"

#include "core/Error.h"
#include "engine/nn/Placement.h"

#include <ATen/ATen.h>

#include <numeric>

namespace headroom {

at::Tensor PackedStates::means() const
{
    std::vector<at::Tensor> sequences = rows.split_with_sizes(lengths);
    for (at::Tensor& sequence : sequences) {
        sequence = sequence.mean(0);
    }
    return at::stack(sequences);
}

at::Tensor PackedStates::lasts() const
{
    return Ends::last().of(rows, lengths);
}

at::Tensor Ends::of(const at::Tensor& rows, Lengths lengths) const
{
    std::vector<std::int64_t> places;
    std::int64_t start = 0;
    for (const std::int64_t length : lengths) {
        for (std::int64_t place = 0; place < count; ++place) {
            places.push_back(start + (isLast ? length - count : 0) + place);
        }
        start += length;
    }
    return rows.index_select(0, indexTensor(places, rows.device()));
}

void PackedTokens::add(std::span<const std::int64_t> sequence)
{
    ids.insert(ids.end(), sequence.begin(), sequence.end());
    lengths.push_back(std::ssize(sequence));
}

std::vector<std::span<const std::int64_t>> PackedTokens::sequences() const
{
    std::vector<std::span<const std::int64_t>> all;
    std::span<const std::int64_t> left = ids;
    for (const std::int64_t length : lengths) {
        all.push_back(left.first(length));
        left = left.subspan(length);
    }
    return all;
}

std::vector<std::int64_t> PackedTokens::positions(std::int64_t first) const
{
    std::vector<std::int64_t> places(ids.size());
    auto next = places.begin();
    for (const std::int64_t length : lengths) {
        std::iota(next, next + length, first);
        next += length;
    }
    return places;
}

void PackedTokens::checkLengths(std::int64_t longest) const
{
    if (lengths.empty()) {
        throw badInput("The model was given no text.");
    }
    for (const std::int64_t length : lengths) {
        if (length < 1) {
            throw badInput("The model was given a text of no tokens.");
        }
        if (length > longest) {
            throw badInput("The model takes up to {} tokens, but was given {}.", longest, length);
        }
    }
}

at::Tensor indexTensor(std::span<const std::int64_t> indices, at::Device device)
{
    return sendTo(device, at::tensor(at::IntArrayRef(indices.data(), indices.size()), at::kLong));
}

} // namespace headroom
