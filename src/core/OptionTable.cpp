#include "core/OptionTable.h"

#include "core/Error.h"
#include "core/Spelling.h"

#include <algorithm>
#include <array>
#include <iterator>

namespace headroom {

bool OptionSpec::appliesTo(TaskKind task) const
{
    return tasks.empty() || std::ranges::find(tasks, task) != tasks.end();
}

std::string_view nameOf(OptionGroup group)
{
    constexpr auto Names =
        std::to_array<std::string_view>({"Data", "Audio", "Text", "Images", "Model", "Training", "Schedule",
                                         "Evaluation", "Augmentation", "Memory", "Output"});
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
    std::vector<std::string_view> names;
    std::ranges::transform(optionTable(), std::back_inserter(names), &OptionSpec::name);
    throw badInput("There is no option named {}.{}", name, suggestName(spelled, names));
}

} // namespace headroom
