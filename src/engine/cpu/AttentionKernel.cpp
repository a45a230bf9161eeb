#include "engine/cpu/AttentionKernel.h"

#include "engine/cpu/Parallel.h"
#include "engine/cpu/Product.h"

#include <array>
#include <cmath>
#include <limits>
#include <span>

namespace headroom::cpu {
namespace {

constexpr float Never = -std::numeric_limits<float>::infinity();

float dot(const float* first, const float* second, std::int64_t count)
{
    return withLanes([=]<typename L>(L) HEADROOM_INLINE {
        typename L::Floats sums{};
        for (std::int64_t index = 0; index < count; index += L::Count) {
            sums += L::load(first + index, count - index) * L::load(second + index, count - index);
        }
        return L::sum(sums);
    });
}

/// One head of one sequence. Queries and keys are counted from the sequence's first.
class Head {
public:
    Head(const AttentionKernel& kernel, const AttentionSpan& span, std::int64_t head)
        : m_kernel(kernel)
        , m_span(span)
        , m_head(head)
        , m_width(kernel.inputs.queries.columns / kernel.heads)
    {
    }

    /// For `count` queries from `first` on.
    void forward(std::int64_t first, std::int64_t count, const OutputMatrix& output,
                 const OutputMatrix& logTotals) const;
    void backward(const Matrix& output, const Matrix& logTotals, const Matrix& ofOutput,
                  const AttentionKernel::Three<OutputMatrix>& gradients, const OutputMatrix& ofBias) const;

private:
    /// A query's scores for the keys from `firstKey` on, in scratch space that goes on to the end of a vector.
    struct ScoreRow {
        float* values;
        std::int64_t count;
        std::int64_t query;
        std::int64_t firstKey = 0;
    };

    template <typename View>
    View atQueries(const View& whole) const
    {
        return whole.someRows(m_span.firstQuery, m_span.queries).someColumns(m_head * m_width, m_width);
    }

    template <typename View>
    View atKeys(const View& whole) const
    {
        return whole.someRows(m_span.firstKey, m_span.keys).someColumns(m_head * m_width, m_width);
    }

    /// Null for an empty one.
    template <typename View>
    auto* inBias(const View& whole, const ScoreRow& row) const
    {
        return whole.rows > 0 ? whole.row((m_head * whole.rows / m_kernel.heads) + row.query) + row.firstKey : nullptr;
    }

    std::int64_t keysSeenBy(std::int64_t query) const
    {
        return m_kernel.causal ? std::min(query + 1 + m_span.keys - m_span.queries, m_span.keys) : m_span.keys;
    }

    /// Scales a row's products, adds the bias, and hides the keys that the query may not see.
    template <typename L>
    HEADROOM_INLINE auto scoresOf(const ScoreRow& row) const
    {
        return [row, scale = m_kernel.scale, bias = inBias(m_kernel.bias, row),
                seen = static_cast<std::uint32_t>(std::clamp<std::int64_t>(
                    keysSeenBy(row.query) - row.firstKey, 0, row.count))](std::int64_t key) HEADROOM_INLINE {
            typename L::Floats scores = L::load(row.values + key) * scale;
            if (bias != nullptr) {
                scores += L::load(bias + key, row.count - key);
            }
            if (key + L::Count > seen) [[unlikely]] {
                scores = L::indices() + static_cast<std::uint32_t>(key) < seen ? scores : L::all(Never);
            }
            return scores;
        };
    }

    template <typename L>
    HEADROOM_INLINE DropMask::Row<L> maskOf(const ScoreRow& row) const
    {
        return {m_kernel.dropout, ((m_span.firstQuery + row.query) * m_kernel.heads) + m_head};
    }

    /// Turns products into weights, which are yet to be divided by the total that it returns.
    float exponentiate(ScoreRow row, float& logTotal) const;
    /// Turns products into weights, and the gradient of those, in `ofRow`, into that of the products.
    void differentiate(ScoreRow row, float* ofRow, float logTotal, float expected, float* ofBias) const;

    const AttentionKernel& m_kernel;
    AttentionSpan m_span;
    std::int64_t m_head;
    std::int64_t m_width;
};

float Head::exponentiate(ScoreRow row, float& logTotal) const
{
    return withLanes([&]<typename L>(L) HEADROOM_INLINE {
        const auto scoresAt = scoresOf<L>(row);
        float* const values = row.values;
        const std::int64_t count = row.count;
        typename L::Floats peaks = L::all(Never);
        for (std::int64_t key = 0; key < count; key += L::Count) {
            const typename L::Floats scores = scoresAt(key);
            peaks = scores > peaks ? scores : peaks;
            L::store(scores, values + key);
        }
        const float peak = L::greatest(peaks);
        const DropMask::Row<L> mask = maskOf<L>(row);
        const bool drops = m_kernel.dropout.probability > 0;
        typename L::Floats totals{};
        for (std::int64_t key = 0; key < count; key += L::Count) {
            const typename L::Floats weights = L::exp(L::load(values + key) - peak);
            totals += weights;
            L::store(drops ? weights * mask.factors(key) : weights, values + key);
        }
        logTotal = peak + std::log(L::sum(totals));
        return L::sum(totals);
    });
}

void Head::differentiate(ScoreRow row, float* ofRow, float logTotal, float expected, float* ofBias) const
{
    withLanes([=, this]<typename L>(L) HEADROOM_INLINE {
        const auto scoresAt = scoresOf<L>(row);
        const DropMask::Row<L> mask = maskOf<L>(row);
        const bool drops = m_kernel.dropout.probability > 0;
        const float scale = m_kernel.scale;
        const ScoreRow own = row;
        for (std::int64_t key = 0; key < own.count; key += L::Count) {
            const typename L::Floats weights = L::exp(scoresAt(key) - logTotal);
            const typename L::Floats kept = drops ? mask.factors(own.firstKey + key) : L::all(1);
            const typename L::Floats ofScores = weights * ((L::load(ofRow + key) * kept) - expected);
            L::store(weights * kept, own.values + key);
            L::store(ofScores * scale, ofRow + key);
            if (ofBias != nullptr) {
                L::store(L::load(ofBias + key, own.count - key) + ofScores, ofBias + key, own.count - key);
            }
        }
    });
}

void Head::forward(std::int64_t first, std::int64_t count, const OutputMatrix& output,
                   const OutputMatrix& logTotals) const
{
    constexpr std::int64_t BlockQueries = 24;
    thread_local PackedFactor packedKeys;
    thread_local PackedFactor packedValues;
    thread_local Scratch scratch;
    const Matrix keys = atKeys(m_kernel.inputs.keys).transposed();
    const bool reusesKeys = count > BlockQueries;
    if (reusesKeys) {
        packedKeys.pack(keys);
    }
    packedValues.pack(atKeys(m_kernel.inputs.values));

    for (std::int64_t query = first; query < first + count; query += BlockQueries) {
        const Matrix queries =
            atQueries(m_kernel.inputs.queries).someRows(query, std::min(BlockQueries, first + count - query));
        const OutputMatrix scores = scratch.matrix(queries.rows, keysSeenBy(query + queries.rows - 1));
        if (reusesKeys) {
            packedKeys.multiply(queries, scores);
        } else {
            multiply(queries, keys.someColumns(0, scores.columns), scores);
        }
        std::array<float, BlockQueries> totals{};
        for (std::int64_t row = 0; row < scores.rows; ++row) {
            totals.at(row) = exponentiate({.values = scores.row(row), .count = scores.columns, .query = query + row},
                                          logTotals.row(m_span.firstQuery + query + row)[m_head]);
        }
        const OutputMatrix mixed = atQueries(output).someRows(query, scores.rows);
        packedValues.multiply(scores, mixed);
        for (std::int64_t row = 0; row < mixed.rows; ++row) {
            std::transform(mixed.row(row), mixed.row(row) + m_width, mixed.row(row),
                           [share = 1 / totals.at(row)](float value) { return value * share; });
        }
    }
}

void Head::backward(const Matrix& output, const Matrix& logTotals, const Matrix& ofOutput,
                    const AttentionKernel::Three<OutputMatrix>& gradients, const OutputMatrix& ofBias) const
{
    // All that two such blocks need stays in a core's second cache.
    constexpr std::int64_t BlockQueries = 96;
    constexpr std::int64_t BlockKeys = 192;
    thread_local std::array<PackedFactor, 4> factors;
    thread_local std::array<Scratch, 3> scratch;
    auto& [keysAcross, valuesAcross, keysDown, ofBlock] = factors;

    // Each query's mean gradient of a weight, under its weights.
    float* const expected = scratch[2].values(m_span.queries);
    for (std::int64_t query = 0; query < m_span.queries; ++query) {
        expected[query] = dot(atQueries(output).row(query), atQueries(ofOutput).row(query), m_width);
    }

    for (std::int64_t firstKey = 0; firstKey < m_span.keys; firstKey += BlockKeys) {
        const Matrix keys = atKeys(m_kernel.inputs.keys).someRows(firstKey, BlockKeys);
        keysAcross.pack(keys.transposed());
        keysDown.pack(keys);
        valuesAcross.pack(atKeys(m_kernel.inputs.values).someRows(firstKey, BlockKeys).transposed());

        // From the last queries, which see every key, and so begin every key's sums.
        const std::int64_t lastBlock = (m_span.queries - 1) / BlockQueries * BlockQueries;
        for (std::int64_t first = lastBlock; first >= 0 && keysSeenBy(first + BlockQueries - 1) > firstKey;
             first -= BlockQueries) {
            const Matrix queries = atQueries(m_kernel.inputs.queries).someRows(first, BlockQueries);
            const Matrix ofMixed = atQueries(ofOutput).someRows(first, BlockQueries);
            const std::int64_t seen = std::min(keysSeenBy(first + BlockQueries - 1) - firstKey, keys.rows);
            const OutputMatrix weights = scratch[0].matrix(queries.rows, seen);
            const OutputMatrix ofScores = scratch[1].matrix(queries.rows, seen);
            keysAcross.multiply(queries, weights);
            valuesAcross.multiply(ofMixed, ofScores);
            for (std::int64_t row = 0; row < queries.rows; ++row) {
                const ScoreRow scores{
                    .values = weights.row(row), .count = seen, .query = first + row, .firstKey = firstKey};
                differentiate(scores, ofScores.row(row), logTotals.row(m_span.firstQuery + scores.query)[m_head],
                              expected[scores.query], inBias(ofBias, scores));
            }
            keysDown.multiply(ofScores, atQueries(gradients.queries).someRows(first, BlockQueries),
                              {.fromResult = firstKey > 0});
            const Start start{.fromResult = first < lastBlock};
            ofBlock.pack(ofMixed);
            ofBlock.multiply(weights.transposed(), atKeys(gradients.values).someRows(firstKey, seen), start);
            ofBlock.pack(queries);
            ofBlock.multiply(ofScores.transposed(), atKeys(gradients.keys).someRows(firstKey, seen), start);
        }
    }
}

std::int64_t threadsOf(const AttentionKernel& kernel)
{
    double pairs = 0;
    for (const AttentionSpan& span : kernel.spans) {
        pairs += static_cast<double>((span.queries + 16) * span.keys); // reading a key takes as long as so many queries
    }
    return threadsFor(4 * pairs * static_cast<double>(kernel.inputs.queries.columns));
}

} // namespace

void AttentionKernel::forward(const OutputMatrix& output, const OutputMatrix& logTotals) const
{
    constexpr std::int64_t QueriesATurn = 1536; // so that one long sequence with one head is shared out too
    std::vector<std::pair<const AttentionSpan*, std::int64_t>> turns;
    for (const AttentionSpan& span : spans) {
        for (std::int64_t first = 0; first < span.queries; first += QueriesATurn) {
            turns.emplace_back(&span, first);
        }
    }
    inParallel(std::ssize(turns) * heads, threadsOf(*this), [&](std::int64_t index) {
        const auto [span, first] = turns[index / heads];
        Head(*this, *span, index % heads)
            .forward(first, std::min(QueriesATurn, span->queries - first), output, logTotals);
    });
}

void AttentionKernel::backward(const Matrix& output, const Matrix& logTotals, const Matrix& ofOutput,
                               const Three<OutputMatrix>& gradients, const OutputMatrix& ofBias) const
{
    // All sequences add to a head's bias, so with one they go in order, on one thread.
    const std::int64_t together = ofBias.rows > 0 ? std::ssize(spans) : 1;
    inParallel(std::ssize(spans) / together * heads, threadsOf(*this), [&](std::int64_t index) {
        for (const AttentionSpan& span : std::span(spans).subspan(index / heads, together)) {
            Head(*this, span, index % heads).backward(output, logTotals, ofOutput, gradients, ofBias);
        }
    });
}

} // namespace headroom::cpu
