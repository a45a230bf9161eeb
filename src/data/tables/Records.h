#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace headroom {

inline constexpr std::size_t MostColumns = 1'000;

/// A row of a CSV or TSV file. Cells are UTF-8 in form C, without spaces around them.
struct Record {
    std::int64_t line = 0;          ///< where it starts, from 1
    std::vector<std::string> cells; ///< of those past MostColumns, only the first that holds anything
};

/// Passes on the rows of plainText() that hold anything. Finds the separator. A quote that is never closed is taken as
/// text.
void forEachRecord(std::string_view text, const std::function<void(Record&)>& use);

/// As that, for a table of texts. Tab-separated rows with a stray quote have no quoting at all, so every quote is kept.
void forEachTextRecord(std::string_view text, const std::function<void(Record&)>& use);

/// Whether nearly all of its first rows have the same number of cells, and more than one.
bool hasColumns(std::string_view text);

/// The same rows all at once, of bytes in any encoding.
std::vector<Record> parseRecords(std::string_view bytes);

/// Throws BadInput that names the file.
std::vector<Record> readRecords(const std::filesystem::path& file);

} // namespace headroom
