#pragma once

#include "core/ModelCatalog.h"
#include "core/OptionTable.h"
#include "core/Options.h"

#include <string_view>

// Which models, presets, options and values can serve a task. `kind` is a model's, as withDefaults() takes it; an empty
// one is not known yet, and may have a use for anything.

namespace headroom {

bool modelSuits(const CatalogModel& model, TaskKind task);
bool optionSuits(const OptionSpec& spec, TaskKind task, std::string_view kind);
/// For one of the choices of an option, presets included.
bool choiceSuits(std::string_view option, std::string_view value, TaskKind task, std::string_view kind);

/// Empty unless the catalog has the model.
std::string_view catalogKind(std::string_view model);

/// `options` without those that neither the task nor their model has a use for. What describes the data stays.
Options withoutUnsuited(Options options, TaskKind task);

bool isAmong(std::string_view name, std::initializer_list<std::string_view> names);

} // namespace headroom
