#include "runs/CheckpointFolders.h"

#include "formats/AtomicWrite.h"
#include "system/File.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace fs = std::filesystem;

namespace headroom {
namespace {

constexpr std::string_view DamagedSuffix = ".damaged";

} // namespace

std::optional<std::int64_t> stepNamed(std::string_view name)
{
    if (name.starts_with(StepPrefix)) {
        name.remove_prefix(StepPrefix.size());
    }
    std::int64_t step = 0;
    const auto [stop, error] = std::from_chars(name.data(), name.data() + name.size(), step);
    return error == std::errc() && stop == name.data() + name.size() ? std::optional(step) : std::nullopt;
}

std::vector<std::int64_t> savedSteps(const RunFolder& run)
{
    std::vector<std::int64_t> steps;
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(run.checkpointsFolder(), absent)) {
        const std::optional<std::int64_t> step = stepNamed(entry.path().filename().string());
        if (step && entry.path() == run.checkpointFolder(*step)) {
            steps.push_back(*step);
        }
    }
    std::ranges::sort(steps);
    return steps;
}

fs::path setAside(const fs::path& checkpoint)
{
    fs::path aside = fs::path(checkpoint) += DamagedSuffix;
    for (int number = 2; fs::exists(aside); ++number) {
        aside.replace_extension(fmt::format("{}-{}", DamagedSuffix, number));
    }
    moveIntoPlace(checkpoint, aside);
    syncFolder(aside.parent_path());
    return aside;
}

bool hasCheckpointName(const fs::path& path)
{
    const std::string name = (path.extension().string().starts_with(DamagedSuffix) ? path.stem() : path.filename());
    return name.starts_with(StepPrefix) && stepNamed(name);
}

} // namespace headroom
