#include "engine/cpu/DropMask.h"

#include "core/Units.h"
#include "engine/cpu/Parallel.h"

namespace headroom::cpu {

void DropMask::apply(const Matrix& input, const OutputMatrix& output) const
{
    constexpr std::int64_t RowsATurn = 32;
    constexpr double FlopsAValue = 16;
    const std::int64_t threads = threadsFor(FlopsAValue * static_cast<double>(input.rows * input.columns));
    inParallel(divideUp(input.rows, RowsATurn), threads, [&](std::int64_t turn) {
        withLanes([=, this]<typename L>(L) HEADROOM_INLINE {
            for (std::int64_t row = turn * RowsATurn; row < std::min((turn + 1) * RowsATurn, input.rows); ++row) {
                const Row<L> mask(*this, row);
                for (std::int64_t column = 0; column < input.columns; column += L::Count) {
                    const std::int64_t left = input.columns - column;
                    L::store(L::load(input.row(row) + column, left) * mask.factors(column), output.row(row) + column,
                             left);
                }
            }
        });
    });
}

} // namespace headroom::cpu
