#include "engine/nn/Attention.h"

#include "engine/nn/CpuAttention.h"
#include "engine/nn/Placement.h"

#include <ATen/ATen.h>

namespace headroom {
namespace {

/// Neighbouring sequences of equal lengths, which one call can serve.
struct Batches {
    Batches(Lengths queries, Lengths keys)
    {
        for (std::size_t index = 0; index < queries.size(); ++index) {
            if (index == 0 || queries[index] != queries[index - 1] || keys[index] != keys[index - 1]) {
                sequences.push_back(0);
                queryRows.push_back(0);
                keyRows.push_back(0);
            }
            ++sequences.back();
            queryRows.back() += queries[index];
            keyRows.back() += keys[index];
        }
    }

    /// [sequences, length, width] for each batch.
    std::vector<at::Tensor> split(const at::Tensor& packed, const std::vector<std::int64_t>& rows) const
    {
        // The backward pass would copy a tensor that was split, even into one part.
        std::vector<at::Tensor> parts = rows.size() == 1 ? std::vector{packed} : packed.split_with_sizes(rows);
        for (std::size_t index = 0; index < parts.size(); ++index) {
            parts[index] = parts[index].unflatten(0, {sequences[index], -1});
        }
        return parts;
    }

    std::vector<std::int64_t> sequences;
    std::vector<std::int64_t> queryRows;
    std::vector<std::int64_t> keyRows;
};

at::Tensor joined(const std::vector<at::Tensor>& parts)
{
    return parts.size() == 1 ? parts.front() : at::cat(parts);
}

/// By libtorch. Each is [sequences, length, width], and the result [rows, width].
at::Tensor attend(const Attention& attention, const at::Tensor& queries, const at::Tensor& keys,
                  const at::Tensor& values)
{
    const auto byHead = [&](const at::Tensor& tensor) {
        return tensor.unflatten(2, {attention.heads, -1}).transpose(1, 2);
    };
    std::optional<at::Tensor> added;
    if (attention.bias.defined()) {
        added = attention.bias.slice(1, 0, queries.size(1)).slice(2, 0, keys.size(1)).unsqueeze(0);
    }
    const bool masks = attention.causal && !added && queries.size(1) > 1;
    return at::scaled_dot_product_attention(byHead(queries), byHead(keys), byHead(values), added, attention.dropout,
                                            masks, attention.scale)
        .transpose(1, 2)
        .reshape({-1, queries.size(2)});
}

std::vector<cpu::AttentionSpan> spansOf(Lengths queries, Lengths keys)
{
    std::vector<cpu::AttentionSpan> spans;
    cpu::AttentionSpan span;
    for (std::size_t index = 0; index < queries.size(); ++index) {
        span = {.firstQuery = span.firstQuery + span.queries,
                .queries = queries[index],
                .firstKey = span.firstKey + span.keys,
                .keys = keys[index]};
        spans.push_back(span);
    }
    return spans;
}

} // namespace

at::Tensor Attention::within(const at::Tensor& qkv, Lengths lengths) const
{
    if (suitsCpuKernels(qkv)) {
        return attendOnCpu(*this, qkv, {}, spansOf(lengths, lengths));
    }
    const Batches batches(lengths, lengths);
    std::vector<at::Tensor> parts = batches.split(qkv, batches.queryRows);
    for (at::Tensor& part : parts) {
        const std::vector<at::Tensor> thirds = part.chunk(3, -1);
        part = attend(*this, thirds[0], thirds[1], thirds[2]);
    }
    return joined(parts);
}

at::Tensor Attention::across(const at::Tensor& queries, Lengths lengths, const PackedStates& keysValues) const
{
    if (suitsCpuKernels(queries)) {
        return attendOnCpu(*this, queries, keysValues.rows, spansOf(lengths, keysValues.lengths));
    }
    const Batches batches(lengths, keysValues.lengths);
    std::vector<at::Tensor> parts = batches.split(queries, batches.queryRows);
    const std::vector<at::Tensor> others = batches.split(keysValues.rows, batches.keyRows);
    for (std::size_t index = 0; index < parts.size(); ++index) {
        const std::vector<at::Tensor> halves = others[index].chunk(2, -1);
        parts[index] = attend(*this, parts[index], halves[0], halves[1]);
    }
    return joined(parts);
}

at::Tensor Attention::toCached(const at::Tensor& queries, const at::Tensor& keysValues) const
{
    const std::int64_t sequences = keysValues.size(0);
    if (!suitsCpuKernels(queries)) {
        const std::vector<at::Tensor> halves = keysValues.chunk(2, -1);
        return attend(*this, queries.unflatten(0, {sequences, -1}), halves[0], halves[1]);
    }
    // The cache has room for more keys after each sequence's own.
    const std::int64_t width = keysValues.size(2);
    std::vector<cpu::AttentionSpan> spans = spansOf(std::vector(sequences, queries.size(0) / sequences),
                                                    std::vector(sequences, keysValues.stride(0) / width));
    for (cpu::AttentionSpan& span : spans) {
        span.keys = keysValues.size(1);
    }
    return attendOnCpu(*this, queries,
                       keysValues.as_strided({spans.back().firstKey + spans.back().keys, width}, {width, 1}), spans);
}

} // namespace headroom
