#include "core/OptionTable.h"

#include "core/Error.h"
#include "core/Spelling.h"

#include <algorithm>
#include <array>
#include <iterator>

namespace headroom {
namespace {

/// Names that are reserved for tasks that Headroom does not have yet.
constexpr auto ReservedNames = std::to_array<std::string_view>({"ignore_index", "image_size"});

} // namespace

bool OptionSpec::appliesTo(TaskKind task) const
{
    return tasks.empty() || std::ranges::find(tasks, task) != tasks.end();
}

std::string_view nameOf(OptionGroup group)
{
    constexpr auto Names = std::to_array<std::string_view>(
        {"Data", "Audio", "Text", "Model", "Training", "Schedule", "Evaluation", "Augmentation", "Memory", "Output"});
    return Names.at(static_cast<std::size_t>(group));
}

const OptionSpec* findOption(std::string_view name)
{
    const auto table = optionTable();
    const auto found = std::ranges::find(table, withUnderscores(name), &OptionSpec::name);
    return found == table.end() ? nullptr : &*found;
}

const OptionSpec& optionSpec(std::string_view name)
{
    if (const OptionSpec* spec = findOption(name)) {
        return *spec;
    }
    const std::string spelled = withUnderscores(name);
    if (std::ranges::find(ReservedNames, spelled) != ReservedNames.end()) {
        throw badInput("This release of Headroom does not have the option {}.", spelled);
    }
    std::vector<std::string_view> names;
    std::ranges::transform(optionTable(), std::back_inserter(names), &OptionSpec::name);
    throw badInput("There is no option named {}.{}", name, suggestName(spelled, names));
}

} // namespace headroom
