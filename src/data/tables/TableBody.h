#pragma once

#include "data/tables/Grid.h"

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace headroom {

/// The rows and columns of a grid that hold data. Cells to the right of them are a row's mistake.
struct TableBody {
    std::size_t firstRow = 0;
    std::size_t width = 0;
};

/// Up to its last that holds anything.
std::vector<std::string> cellsOf(const Grid& grid, std::size_t row);

/// Also gives the columns the header's names, no two alike. A grid that is `named` has no header.
TableBody bodyBelow(Grid& grid, std::optional<std::size_t> header);

/// For a row that has cells to the right of the body.
std::optional<Problem> checkRowWidth(const Grid& grid, const TableBody& body, std::size_t row);

} // namespace headroom
