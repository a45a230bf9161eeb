#include "engine/cpu/Matrix.h"

#include "engine/cpu/Lanes.h"

namespace headroom::cpu {
namespace {

/// From eight runs of four values to four runs of eight.
HEADROOM_INLINE inline void transposeTile(const float* from, std::int64_t fromStride, float* to, std::int64_t toStride)
{
    using Eight = Lanes<Avx2>;
    const auto pair = [&](int run) HEADROOM_INLINE {
        return __builtin_shufflevector(Lanes<Sse>::load(from + (run * fromStride)),
                                       Lanes<Sse>::load(from + ((run + 4) * fromStride)), 0, 1, 2, 3, 4, 5, 6, 7);
    };
    const auto low = [](Eight::Floats a, Eight::Floats b)
                         HEADROOM_INLINE { return __builtin_shufflevector(a, b, 0, 8, 1, 9, 4, 12, 5, 13); };
    const auto high = [](Eight::Floats a, Eight::Floats b)
                          HEADROOM_INLINE { return __builtin_shufflevector(a, b, 2, 10, 3, 11, 6, 14, 7, 15); };
    const Eight::Floats a = pair(0);
    const Eight::Floats b = pair(1);
    const Eight::Floats c = pair(2);
    const Eight::Floats d = pair(3);
    Eight::store(low(low(a, c), low(b, d)), to);
    Eight::store(high(low(a, c), low(b, d)), to + toStride);
    Eight::store(low(high(a, c), high(b, d)), to + (2 * toStride));
    Eight::store(high(high(a, c), high(b, d)), to + (3 * toStride));
}

void copyOneByOne(const Matrix& from, const OutputMatrix& to)
{
    for (std::int64_t row = 0; row < from.rows; ++row) {
        for (std::int64_t column = 0; column < from.columns; ++column) {
            to.row(row)[column] = from.row(row)[column * from.columnStride];
        }
    }
}

} // namespace

void copy(const Matrix& from, const OutputMatrix& to)
{
    if (from.rowStride != 1 || from.columnStride == 1) {
        copyOneByOne(from, to);
        return;
    }
    const std::int64_t rows = from.rows / 4 * 4;
    const std::int64_t columns = from.columns / 8 * 8;
    withLanes([=](auto /*lanes*/) HEADROOM_INLINE {
        for (std::int64_t column = 0; column < columns; column += 8) {
            const float* const source = from.data + (column * from.columnStride);
            for (std::int64_t row = 0; row < rows; row += 4) {
                transposeTile(source + row, from.columnStride, to.row(row) + column, to.rowStride);
            }
        }
    });
    copyOneByOne(from.someRows(rows, 4), to.someRows(rows, 4));
    copyOneByOne(from.someRows(0, rows).someColumns(columns, 8), to.someColumns(columns, 8));
}

} // namespace headroom::cpu
