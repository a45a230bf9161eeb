#pragma once

#include "core/OptionTable.h"
#include "core/Options.h"

#include <QString>

#include <span>
#include <vector>

namespace headroom {

using FieldList = std::vector<const OptionSpec*>;

/// Some groups of the options table, folded away under one line.
struct FormSection {
    QString name; ///< of its button, after "section-"
    QString (*title)(const TaskInfo& task);
    FieldList fields;
    QString (*summarize)(const Options& resolved);
};

/// The few options that are always in view, for one task or another.
const FieldList& mainFields();
bool isMainField(const OptionSpec& spec, TaskKind task);
/// Every option of the form that for some task is not among those.
std::span<const FormSection> formSections();

bool evaluates(const Options& resolved);

} // namespace headroom
