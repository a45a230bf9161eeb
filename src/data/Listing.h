#pragma once

#include "data/Dataset.h"

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace headroom {

struct Column {
    std::string name;
    std::vector<std::string> values; ///< one a row, always text; empty for none
    bool holdsLists = false;         ///< the source typed its cells as lists, whose items ListSeparator now joins
};

inline constexpr char ListSeparator = ';';
/// Takes its place among texts, which have semicolons of their own, until it is known which column is for what.
inline constexpr char ItemSeparator = '\x1F';

/// Where in its file a row lies.
struct Place {
    Portion portion = Portion::File;
    std::int64_t start = 0; ///< as Entry's
    AudioInfo audio;        ///< a window's; a Parquet row's is found later
};

/// All that a layout knows of a source, before any column has a part to play and before any sound file is opened.
struct Listing {
    std::string layout;
    std::vector<std::string> files;  ///< a row each: its id, as Entry has it
    std::vector<std::string> splits; ///< a row each: the split that its folder or table stands for; empty for none
    std::vector<Column> columns;
    ColumnRoles guesses;         ///< for the parts that no option and no column's name settles
    bool labelIsGuessed = false; ///< by its values alone, so the user should check it
    std::vector<Problem> problems;
    std::vector<Place> places; ///< a row each; empty if every row is a whole file
    Annotations annotations;
    std::string backgroundLabel;    ///< the label that the layout gave to unmarked sound
    std::optional<TaskKind> task;   ///< that the layout stands for, whatever its values look like
    bool isAligned = false;         ///< its columns are files, named for their suffixes
    std::vector<std::string> masks; ///< for images, a row each: as Entry has it

    bool holdsTexts() const { return !places.empty() && places.front().portion == Portion::Line; }
    bool holdsImages() const { return !masks.empty(); }

    /// By name, however it is capitalised or spaced. Null if there is none.
    const Column* find(std::string_view name) const;
    /// The name of the first of these that it has, or nothing.
    std::string firstOf(std::span<const std::string_view> names) const;
    /// Adds the column if it is new, with an empty value for every row that lacks one.
    Column& column(std::string_view name);
    std::vector<std::string> columnNames() const;

    /// Adds a row of text, whose cells are still to come.
    void addLine(std::string_view file, std::int64_t place, const std::string& split);
    /// Gives these cells to as many of the last rows, and then does as fillColumns().
    void fillLastRows(std::vector<Column> cells);
    /// Gives every column a value for every row.
    void fillColumns();
};

std::string lineId(std::string_view file, std::int64_t place);

/// For a loop over `count` things: now and then, reports its progress and throws if the job is stopped.
void reportEvery(std::size_t index, std::size_t count, std::string_view activity, const Job& job);

/// Where `wanted` is among `names`: a name, a number from 1, a nested key, a suffix or a language. Throws BadInput that
/// names `option` and lists them.
std::size_t columnPlace(std::span<const std::string> names, std::string_view wanted, std::string_view option);

} // namespace headroom
