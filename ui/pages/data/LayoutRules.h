#pragma once

#include "data/Dataset.h"

#include <QStringList>

#include <array>
#include <string_view>

class QComboBox;

namespace headroom {

/// A job that a column can be given.
struct ColumnJob {
    std::string_view name; ///< "label"
    std::string_view option;
    std::string ColumnRoles::* column;
    bool optional = true;
};

inline constexpr std::array<ColumnJob, 3> ColumnJobs{{
    {.name = "label", .option = "label_column", .column = &ColumnRoles::label, .optional = false},
    {.name = "group", .option = "group_column", .column = &ColumnRoles::group},
    {.name = "fold", .option = "fold_column", .column = &ColumnRoles::fold},
}};

/// `options` with `column`, or NoColumn, doing this job. The label is never also the group or the fold, and a new
/// fold forgets what was held out of the old one. A text's column that becomes the label changes places with it.
Options withColumn(Options options, const ColumnRoles& roles, const ColumnJob& job, const std::string& column);

QStringList inputColumns(const ColumnRoles& roles);
/// `options` with these columns as the input. The label's column, if it becomes the input, changes places with it.
Options withInputs(Options options, const ColumnRoles& roles, const QStringList& columns);
/// `options` with a pair's two columns exchanged, and their languages too.
Options withSidesSwapped(Options options, const ColumnRoles& roles);
/// `options` for the task `to`, without what was chosen for `from` and does not carry over.
Options withOtherTask(Options options, TaskKind from, TaskKind to);

/// `options` with this name pattern, or none if empty. Its named groups take the jobs that they are named for, and the
/// last pattern's groups lose theirs.
Options withPattern(Options options, const std::string& pattern);

/// Whether it is part1, part2, ...
bool isNamePart(std::string_view column);
/// "Folder name", "Part 2", or a table's own name for it.
QString columnTitle(std::string_view column);

/// What the first of the sample rows has in this column.
QString sampleValue(const Dataset& dataset, std::size_t column);

/// An item for each column that could serve, with its name as its data: as an example's input or target, or else as
/// its group or fold.
void addColumns(QComboBox& choice, const Dataset& dataset, bool asSide);

struct LayoutStatus {
    Severity severity = Severity::Good;
    QString text;
};

/// How well the layout fits, in one line.
LayoutStatus layoutStatus(const Dataset& dataset);

} // namespace headroom
