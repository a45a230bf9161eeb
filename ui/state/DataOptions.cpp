#include "ui/state/DataOptions.h"

#include "core/OptionTable.h"

#include <algorithm>

namespace headroom {
namespace {

bool belongsToData(const OptionSpec& spec, bool windows)
{
    const bool readsMasks = spec.group == OptionGroup::Image && !spec.inForm;
    return spec.group == OptionGroup::Data || readsMasks || spec.name == "task" || spec.name == "background_label" ||
           (windows && (spec.name == "max_seconds" || spec.name == "hop_seconds"));
}

/// The seed draws the split, clips that lack the channel are left out, and the languages may choose a pair's direction.
bool shapesData(const OptionSpec& spec, bool windows)
{
    return belongsToData(spec, windows) || spec.name == "seed" || spec.name == "channel" ||
           spec.name == "source_lang" || spec.name == "target_lang";
}

} // namespace

bool opensSameData(const Options& one, const Options& other, bool windows)
{
    return std::ranges::all_of(optionTable(), [&](const OptionSpec& spec) {
        return !shapesData(spec, windows) || one.value(spec.name) == other.value(spec.name);
    });
}

Options withoutData(Options options, bool windows)
{
    for (const OptionSpec& spec : optionTable()) {
        if (belongsToData(spec, windows)) {
            options.unset(spec.name);
        }
    }
    return options;
}

Options withDataOf(Options options, const Options& other, bool windows)
{
    for (const OptionSpec& spec : optionTable()) {
        if (shapesData(spec, windows)) {
            options.set(spec.name, other.isSet(spec.name) ? other.value(spec.name) : Json());
        }
    }
    return options;
}

} // namespace headroom
