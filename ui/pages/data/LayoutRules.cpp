#include "ui/pages/data/LayoutRules.h"

#include "core/Units.h"
#include "data/Checks.h"
#include "ui/itemmodels/ClipOrder.h"
#include "ui/state/Excerpts.h"
#include "ui/state/Strings.h"

#include <QComboBox>

#include <algorithm>

namespace headroom {
namespace {

constexpr std::string_view PartPrefix = "part";

void setColumn(Options& options, const ColumnJob& job, const Json& column)
{
    options.set(job.option, column);
    if (job.column == &ColumnRoles::fold) {
        options.unset("eval_fold");
        options.unset("eval_fraction");
    }
}

bool namesGroup(std::string_view pattern, std::string_view name)
{
    return pattern.find(fmt::format("<{}>", name)) != std::string_view::npos;
}

LayoutStatus labelsMatched(const Dataset& dataset)
{
    const std::int64_t unlabelled = dataset.problemCount("empty_label");
    const std::int64_t total = std::ssize(dataset.entries) + unlabelled;
    const std::int64_t unmatched = std::min(total, std::max(unlabelled, dataset.problemCount("pattern_mismatch")));
    return {
        .severity = unmatched > 0 ? Severity::Warning : Severity::Good,
        .text =
            QObject::tr("%1 of %2 match").arg(toQString(formatCount(total - unmatched)), toQString(formatCount(total))),
    };
}

LayoutStatus rowsRead(const Dataset& dataset)
{
    const bool lacksSome =
        std::ranges::any_of(std::array{"empty_input", "empty_label", "empty_target", "malformed_row", "no_transcript",
                                       "unpaired_image", "mask_size", "not_a_mask", "lossy_mask"},
                            [&](const char* kind) { return dataset.problemCount(kind) > 0; });
    const QString read = toQString(countOf(std::ssize(dataset.entries), infoOf(dataset.task).noun));
    return {.severity = lacksSome ? Severity::Warning : Severity::Good,
            .text = (lacksSome ? QObject::tr("%1 read, and some left out") : QObject::tr("%1 read")).arg(read)};
}

/// Among images, a part of a name is no picture, and a picture is no group.
bool couldServe(const Dataset& dataset, const std::string& column, bool asSide)
{
    const ColumnRoles& roles = dataset.roles;
    if (!infoOf(dataset.task).segments || (!asSide && (column == roles.group || column == roles.fold))) {
        return true;
    }
    const bool isSide = column == roles.input || column == roles.label;
    return asSide ? isSide || (!isNamePart(column) && column != "folder") : !isSide;
}

} // namespace

Options withColumn(Options options, const ColumnRoles& roles, const ColumnJob& job, const std::string& column)
{
    if (QStringList inputs = inputColumns(roles); !job.optional && inputs.removeAll(toQString(column)) > 0) {
        if (inputs.isEmpty() && !roles.label.empty()) {
            return withSidesSwapped(options, roles);
        }
        options.set("input_column", inputs.isEmpty() ? Json() : Json(inputs.join(u',').toStdString()));
    }
    for (const ColumnJob& other : ColumnJobs) {
        if (job.optional != other.optional && roles.*other.column == column) {
            setColumn(options, other, nullptr);
        }
    }
    if (roles.*job.column != column) {
        setColumn(options, job, column);
    }
    return options;
}

QStringList inputColumns(const ColumnRoles& roles)
{
    return toQString(roles.input).split(u',', Qt::SkipEmptyParts);
}

Options withInputs(Options options, const ColumnRoles& roles, const QStringList& columns)
{
    const bool takesLabel = columns.contains(toQString(roles.label));
    if (takesLabel && columns.size() == 1 && inputColumns(roles).size() == 1) {
        return withSidesSwapped(options, roles);
    }
    options.set("input_column", columns.join(u',').toStdString());
    if (takesLabel) {
        options.unset("label_column");
    }
    return options;
}

Options withSidesSwapped(Options options, const ColumnRoles& roles)
{
    const Options before = options;
    const auto chosen = [&](std::string_view name) { return before.isSet(name) ? before.value(name) : Json(); };
    options.set("input_column", roles.label);
    options.set("label_column", roles.input);
    options.set("source_lang", chosen("target_lang"));
    options.set("target_lang", chosen("source_lang"));
    return options;
}

Options withOtherTask(Options options, TaskKind from, TaskKind to)
{
    if (!infoOf(to).classifies && from != to) {
        options.unset("classes");
        options.unset("multi_label");
    }
    if (infoOf(from).hears != infoOf(to).hears || infoOf(from).reads() != infoOf(to).reads()) {
        options.unset("input_column");
    }
    if (from != to && !(infoOf(from).reads() && infoOf(to).reads())) {
        options.unset("label_column");
    }
    return withTask(options, to);
}

Options withPattern(Options options, const std::string& pattern)
{
    const std::string before = options.text("name_pattern");
    if (pattern == before) {
        return options;
    }
    for (const ColumnJob& job : ColumnJobs) {
        const std::string column = options.text(job.option);
        const std::string_view inUse = column.empty() ? job.name : column;
        const bool lost = namesGroup(before, inUse) && !namesGroup(pattern, inUse);
        if (lost || (namesGroup(pattern, job.name) && !namesGroup(before, job.name))) {
            setColumn(options, job, nullptr);
        }
    }
    options.set("name_pattern", pattern.empty() ? Json() : Json(pattern));
    return options;
}

bool isNamePart(std::string_view column)
{
    return column.starts_with(PartPrefix) && toQString(column.substr(PartPrefix.size())).toInt() > 0;
}

QString columnTitle(std::string_view column)
{
    if (isNamePart(column)) {
        return QObject::tr("Part %1").arg(toQString(column.substr(PartPrefix.size())));
    }
    return column == "folder" ? QObject::tr("Folder name") : toQString(column);
}

QString sampleValue(const Dataset& dataset, std::size_t column)
{
    return dataset.sampleRows.empty() ? QString() : toQString(dataset.sampleRows.front().at(column));
}

void addColumns(QComboBox& choice, const Dataset& dataset, bool asSide)
{
    for (std::size_t column = 0; column < dataset.columns.size(); ++column) {
        if (!couldServe(dataset, dataset.columns[column], asSide)) {
            continue;
        }
        const QString sample = excerptOf({.input = sampleValue(dataset, column).toStdString()}).input;
        choice.addItem(columnTitle(dataset.columns[column]), toQString(dataset.columns[column]));
        choice.setItemData(choice.count() - 1, plainToolTip(QObject::tr("Such as %1").arg(sample)), Qt::ToolTipRole);
    }
}

LayoutStatus layoutStatus(const Dataset& dataset)
{
    const TaskInfo& task = infoOf(dataset.task);
    if (dataset.problemCount(UnclearColumns) > 0) {
        return {.severity = Severity::Error, .text = QObject::tr("The columns are not clear: choose them")};
    }
    if (task.classifies ? dataset.classes.empty() : dataset.roles.label.empty()) {
        return {.severity = Severity::Error,
                .text = QObject::tr("No %1s yet: choose where they come from").arg(targetTitle(task.kind).toLower())};
    }
    LayoutStatus status = task.kind == TaskKind::AudioClassification ? labelsMatched(dataset) : rowsRead(dataset);
    if (const std::int64_t parted = dataset.problemCount("group_in_both_splits"); parted > 0) {
        status.severity = Severity::Warning;
        status.text += QObject::tr("; %1 in both splits").arg(toQString(countOf(parted, "group is", "groups are")));
    } else if (!dataset.roles.group.empty()) {
        status.text += QObject::tr("; no group is in both splits");
    }
    return status;
}

} // namespace headroom
