#include "engine/cpu/Product.h"

#include "core/Units.h"
#include "engine/cpu/Lanes.h"
#include "engine/cpu/Parallel.h"

#include <array>
#include <cstdlib>
#include <string_view>

namespace headroom::cpu {
namespace {

constexpr int TileRows = 6;
// A block of the right factor, deep by wide, stays in a core's second cache while all the left's rows pass by it.
constexpr std::int64_t BlockDepth = 384;
constexpr std::int64_t BlockColumns = 192;
constexpr std::int64_t BlockRows = 1536;
/// Up to so many rows, laying the right factor out takes longer than it saves.
constexpr std::int64_t FewRows = 32;

std::int64_t tileColumns()
{
    return withLanes([]<typename L>(L) HEADROOM_INLINE { return L::TileVectors * L::Count; });
}

Start fromColumn(Start start, std::int64_t column)
{
    start.bias = start.bias != nullptr ? start.bias + column : nullptr;
    return start;
}

/// Calls `kernel` with `count`, which is from 1 to `Most`, as a constant.
template <int Most, typename Kernel>
HEADROOM_INLINE inline void withConstant(std::int64_t count, const Kernel& kernel)
{
    if (count >= Most) {
        kernel(std::integral_constant<int, Most>());
    } else if constexpr (Most > 1) {
        withConstant<Most - 1>(count, kernel);
    }
}

/// As much of the result as is summed in registers. `panel` has a row of a whole tile's width for each of `left`'s
/// columns. Meanwhile it fetches `ahead`, a row that later tiles will need.
template <typename L, int Rows, int Vectors>
HEADROOM_INLINE inline void multiplyTile(const Matrix& left, const float* panel, const OutputMatrix& result,
                                         Start start, const float* ahead)
{
    std::array<std::array<typename L::Floats, Vectors>, Rows> sums{};
#pragma GCC unroll 6
    for (int row = 0; row < Rows; ++row) {
        __builtin_prefetch(result.row(row), 1);
        __builtin_prefetch(result.row(row) + (Vectors * L::Count) - 1, 1);
    }
    // Hidden from the optimizer, which would find each row from the one before, in a chain as slow as the arithmetic.
    std::array<const float*, Rows> rows{};
#pragma GCC unroll 6
    for (int row = 0; row < Rows; ++row) {
        rows[row] = left.row(row);
        asm("" : "+r"(rows[row]));
    }
    const std::int64_t stride = left.columnStride;
    std::int64_t column = 0;
    const auto step = [&]() HEADROOM_INLINE {
#pragma GCC unroll 6
        for (int row = 0; row < Rows; ++row) {
            const float factor = rows[row][column];
#pragma GCC unroll 4
            for (int vector = 0; vector < Vectors; ++vector) {
                sums[row][vector] += factor * L::load(panel + (vector * L::Count));
            }
        }
        column += stride;
        asm("" : "+r"(column));
        panel += L::TileVectors * L::Count;
    };
    std::int64_t depth = left.columns;
    for (; depth >= 8; depth -= 8) {
        __builtin_prefetch(ahead, 0, 2);
        ahead += 8;
#pragma GCC unroll 8
        for (int turn = 0; turn < 8; ++turn) {
            step();
        }
    }
    for (; depth > 0; --depth) {
        step();
    }
#pragma GCC unroll 6
    for (int row = 0; row < Rows; ++row) {
        const float* const before = start.fromResult ? result.row(row) : start.bias;
#pragma GCC unroll 4
        for (int vector = 0; vector < Vectors; ++vector) {
            const std::int64_t first = vector * L::Count;
            L::store(before != nullptr ? sums[row][vector] + L::load(before + first) : sums[row][vector],
                     result.row(row) + first);
        }
    }
}

/// Up to a tile's rows, by each panel.
template <typename L, int Rows>
HEADROOM_INLINE inline void multiplyRows(Matrix left, const float* panel, std::int64_t panelRows, OutputMatrix result,
                                         Start start)
{
    constexpr std::int64_t Width = L::TileVectors * L::Count;
    std::int64_t first = 0;
    for (; first + Width <= result.columns; first += Width, panel += panelRows * Width) {
        const float* const ahead = left.row(Rows + (first / Width % Rows)); // each of the next rows in turn
        multiplyTile<L, Rows, L::TileVectors>(left, panel, result.someColumns(first, Width), fromColumn(start, first),
                                              ahead);
    }
    if (first == result.columns) {
        return;
    }
    // The edge is summed apart, as it may end within a vector.
    std::array<float, Rows * Width> values; // NOLINT(cppcoreguidelines-pro-type-member-init): the tile fills it
    const OutputMatrix edge{.data = values.data(), .rows = Rows, .columns = result.columns - first, .rowStride = Width};
    withConstant<L::TileVectors>(divideUp(edge.columns, L::Count), [&](auto vectors) HEADROOM_INLINE {
        multiplyTile<L, Rows, decltype(vectors)::value>(left, panel, edge, {}, left.data);
    });
    for (int row = 0; row < Rows; ++row) {
        const float* const before = start.fromResult ? result.row(row) : start.bias;
        for (std::int64_t column = 0; column < edge.columns; ++column) {
            result.row(row)[first + column] = edge.row(row)[column] + (before != nullptr ? before[first + column] : 0);
        }
    }
}

/// Each of some rows of `left` by each of some rows of `right`.
template <typename L, int Rows, int Columns>
HEADROOM_INLINE inline void dotTile(const Matrix& left, const Matrix& right, const OutputMatrix& result, Start start)
{
    std::array<std::array<typename L::Floats, Columns>, Rows> sums{};
    for (std::int64_t depth = 0; depth < left.columns; depth += L::Count) {
#pragma GCC unroll 4
        for (int column = 0; column < Columns; ++column) {
            const typename L::Floats factors = L::load(right.row(column) + depth);
            __builtin_prefetch(right.row(column + Columns) + depth);
#pragma GCC unroll 4
            for (int row = 0; row < Rows; ++row) {
                sums[row][column] += factors * L::load(left.row(row) + depth);
            }
        }
    }
#pragma GCC unroll 4
    for (int row = 0; row < Rows; ++row) {
        const float* const before = start.fromResult ? result.row(row) : start.bias;
#pragma GCC unroll 4
        for (int column = 0; column < Columns; ++column) {
            result.row(row)[column] = L::sum(sums[row][column]) + (before != nullptr ? before[column] : 0);
        }
    }
}

/// Reads `right` once, where it lies. Both factors run along the depth, which is of whole vectors.
void multiplyByDots(const Matrix& left, const Matrix& right, const OutputMatrix& result, Start start)
{
    withLanes([=]<typename L>(L) HEADROOM_INLINE {
        constexpr int Rows = 3;
        constexpr int Columns = 4;
        for (std::int64_t column = 0; column < result.columns; column += Columns) {
            for (std::int64_t row = 0; row < result.rows; row += Rows) {
                withConstant<Rows>(result.rows - row, [&](auto rows) HEADROOM_INLINE {
                    withConstant<Columns>(result.columns - column, [&](auto columns) HEADROOM_INLINE {
                        dotTile<L, decltype(rows)::value, decltype(columns)::value>(
                            left.someRows(row, Rows), right.transposed().someRows(column, Columns),
                            result.someRows(row, Rows).someColumns(column, Columns), fromColumn(start, column));
                    });
                });
            }
        }
    });
}

/// The least size of equal parts, in whole units, of which none passes `most`.
std::int64_t evenPart(std::int64_t whole, std::int64_t most, std::int64_t unit)
{
    return divideUp(divideUp(whole, divideUp(whole, most)), unit) * unit;
}

void multiplyByBlocks(const Matrix& left, const Matrix& right, const OutputMatrix& result, Start start)
{
    thread_local PackedFactor block;
    thread_local Scratch turned;
    const std::int64_t rows = evenPart(left.rows, BlockRows, TileRows);
    const std::int64_t depth = evenPart(left.columns, BlockDepth, 8);
    for (std::int64_t row = 0; row < left.rows; row += rows) {
        for (std::int64_t done = 0; done < left.columns; done += depth) {
            Matrix slab = left.someRows(row, rows).someColumns(done, depth);
            if (slab.columnStride != 1) {
                const OutputMatrix byRows = turned.matrix(slab.rows, slab.columns);
                constexpr std::int64_t CachedRows = 128;
                for (std::int64_t first = 0; first < slab.rows; first += CachedRows) {
                    copy(slab.someRows(first, CachedRows), byRows.someRows(first, CachedRows));
                }
                slab = byRows;
            }
            for (std::int64_t column = 0; column < right.columns; column += BlockColumns) {
                block.pack(right.someRows(done, depth).someColumns(column, BlockColumns));
                block.multiply(slab, result.someRows(row, rows).someColumns(column, BlockColumns),
                               done == 0 ? fromColumn(start, column) : Start{.fromResult = true});
            }
        }
    }
}

auto methodFor(const Matrix& left, const Matrix& right)
{
    constexpr std::int64_t WidestVector = Lanes<Avx512>::Count;
    const bool byDots =
        left.rows <= FewRows && left.columnStride == 1 && right.rowStride == 1 && left.columns % WidestVector == 0;
    return byDots ? multiplyByDots : multiplyByBlocks;
}

} // namespace

void PackedFactor::pack(const Matrix& right)
{
    const std::int64_t width = tileColumns();
    float* const panels = m_scratch.values(divideUp(right.columns, width) * width * right.rows);
    m_panels = panels;
    m_rows = right.rows;

    std::int64_t first = 0;
    if (right.columnStride == 1) {
        first = right.columns / width * width;
        withLanes([=]<typename L>(L) HEADROOM_INLINE {
            constexpr std::int64_t Width = L::TileVectors * L::Count;
            constexpr std::int64_t RowsAhead = 8;
            for (std::int64_t row = 0; row < right.rows; ++row) {
                for (std::int64_t column = 0; column < first; column += Width) {
                    __builtin_prefetch(right.row(row + RowsAhead) + column);
                    std::memcpy(panels + (column * right.rows) + (row * Width), right.row(row) + column,
                                Width * sizeof(float));
                }
            }
        });
    }
    for (; first < right.columns; first += width) {
        const OutputMatrix panel{
            .data = panels + (first * m_rows), .rows = m_rows, .columns = width, .rowStride = width};
        if (first + width > right.columns) {
            std::fill_n(panel.data, m_rows * width, 0);
        }
        copy(right.someColumns(first, width), panel);
    }
}

void PackedFactor::multiply(const Matrix& left, const OutputMatrix& result, Start start) const
{
    withLanes([=, this]<typename L>(L) HEADROOM_INLINE {
        for (std::int64_t row = 0; row < result.rows; row += TileRows) {
            withConstant<TileRows>(result.rows - row, [&](auto rows) HEADROOM_INLINE {
                multiplyRows<L, decltype(rows)::value>(left.someRows(row, TileRows), m_panels, m_rows,
                                                       result.someRows(row, TileRows), start);
            });
        }
    });
}

bool outrunsLibtorch()
{
    static const bool outruns = [] {
        if (const char* const chosen = std::getenv("HEADROOM_PRODUCTS"); chosen != nullptr && *chosen != 0) {
            return std::string_view(chosen) == "own";
        }
        return !__builtin_cpu_is("intel") && instructionSet() != InstructionSet::Sse;
    }();
    return outruns;
}

void multiply(const Matrix& left, const Matrix& right, const OutputMatrix& result, Start start)
{
    methodFor(left, right)(left, right, result, start);
}

void multiplyInParallel(const Matrix& left, const Matrix& right, const OutputMatrix& result, Start start)
{
    // Each thread reads a band of either factor, so the squarest pieces read least.
    const std::int64_t threads = threadsFor(2.0 * static_cast<double>(left.rows * left.columns * right.columns));
    std::int64_t rows = result.rows;
    std::int64_t columns = result.columns;
    for (std::int64_t down = 1; down <= threads; ++down) {
        const std::int64_t high = divideUp(result.rows, down * TileRows) * TileRows;
        const std::int64_t wide = divideUp(result.columns, threads / down * tileColumns()) * tileColumns();
        if (threads % down == 0 && high + wide < rows + columns) {
            rows = high;
            columns = wide;
        }
    }
    const std::int64_t across = divideUp(result.columns, columns);
    const auto method = methodFor(left, right);
    inParallel(divideUp(result.rows, rows) * across, threads, [&](std::int64_t piece) {
        const std::int64_t row = piece / across * rows;
        const std::int64_t column = piece % across * columns;
        method(left.someRows(row, rows), right.someColumns(column, columns),
               result.someRows(row, rows).someColumns(column, columns), fromColumn(start, column));
    });
}

} // namespace headroom::cpu
