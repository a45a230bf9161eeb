#pragma once

#include "data/Listing.h"

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace headroom {

/// A table's cells, a column at a time, before anything is known of what they mean.
struct Grid {
    struct Row {
        std::int32_t line = 0;  ///< where it starts, from 1
        std::int32_t cells = 0; ///< as written, the empty ones too; unused in a grid that is `named`
    };

    std::string name;        ///< the file, for messages
    bool named = false;      ///< if not, the columns' names mean nothing, and a header may be among the first rows
    bool holdsTexts = false; ///< its lists' items are then parted by ItemSeparator
    std::vector<Row> rows;
    std::vector<Column> columns;   ///< once finished, each has a value for every row
    std::vector<Problem> problems; ///< lines that could not be read

    // These throw BadInput as soon as the table passes a limit, and before it takes the memory.
    void addRow(std::int64_t line);
    /// Makes room for it, and for the column.
    std::string& cell(std::size_t row, std::size_t column);
    void finish();
};

bool isJsonTable(const std::filesystem::path& file);

/// Reads CSV, TSV, JSON or JSON Lines. `name` is its path from `root`. Throws BadInput that names it.
Grid readGrid(const std::filesystem::path& root, const std::string& name);

/// The same for texts, which stay as they are written. Any other kind of file that has no columns gets one, `text`.
Grid readTextGrid(const std::filesystem::path& root, const std::string& name);

} // namespace headroom
