#pragma once

#include <algorithm>
#include <cstdint>

namespace headroom::cpu {

/// Values that lie elsewhere. Strides count values.
template <typename Value>
struct MatrixView {
    Value* row(std::int64_t index) const { return data + (index * rowStride); }

    /// Both stop at the matrix's edge.
    MatrixView someRows(std::int64_t first, std::int64_t most) const
    {
        return {row(first), std::min(most, rows - first), columns, rowStride, columnStride};
    }
    MatrixView someColumns(std::int64_t first, std::int64_t most) const
    {
        return transposed().someRows(first, most).transposed();
    }

    MatrixView transposed() const { return {data, columns, rows, columnStride, rowStride}; }

    operator MatrixView<const Value>() const { return {data, rows, columns, rowStride, columnStride}; }

    Value* data = nullptr;
    std::int64_t rows = 0;
    std::int64_t columns = 0;
    std::int64_t rowStride = 0;
    std::int64_t columnStride = 1;
};

using Matrix = MatrixView<const float>;
/// Its columnStride is always 1.
using OutputMatrix = MatrixView<float>;

void copy(const Matrix& from, const OutputMatrix& to);

} // namespace headroom::cpu
