#include "app/ModelOptions.h"

#include "core/RunFile.h"

#include <algorithm>
#include <array>

namespace fs = std::filesystem;

namespace headroom {

Options modelOptions(const Arguments& arguments, const Job& job)
{
    Json flags = arguments.flags;
    // Here a folder wins even over the name small-cnn, which has no weights to use.
    const std::string model = arguments.text("MODEL");
    std::error_code absent;
    flags["model"] = fs::is_directory(model, absent) ? fs::absolute(model).string() : model;
    if (arguments.has("DATA")) {
        flags["data"] = arguments.text("DATA");
    }
    return readFlags(flags, job);
}

bool isInferenceOption(const OptionSpec& spec)
{
    constexpr auto Names =
        std::to_array<std::string_view>({"max_seconds", "channel", "hop_seconds", "threshold", "background_label",
                                         "multi_label", "image_size", "task", "device", "eval_batch_size", "threads"});
    return std::ranges::find(Names, spec.name) != Names.end() || spec.name.ends_with("_budget") ||
           spec.group == OptionGroup::Text;
}

} // namespace headroom
