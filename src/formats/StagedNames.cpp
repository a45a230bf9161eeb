#include "formats/StagedNames.h"

#include <fmt/format.h>

#include <random>

namespace fs = std::filesystem;

namespace headroom {
namespace {

constexpr std::size_t TagDigits = 8;

} // namespace

fs::path hiddenBeside(const fs::path& target, std::string_view suffix)
{
    return target.parent_path() /
           fmt::format(".{}.{:0{}x}{}", target.filename().string(), std::random_device()(), TagDigits, suffix);
}

std::optional<fs::path> targetOf(const fs::path& path, std::string_view suffix)
{
    const fs::path tagged = path.stem();
    const std::string name = tagged.stem().string();
    const std::string tag = tagged.extension().string();
    if (path.extension() != suffix || name.size() < 2 || name.front() != '.' || tag.size() != TagDigits + 1 ||
        tag.find_first_not_of("0123456789abcdef", 1) != std::string::npos) {
        return std::nullopt;
    }
    return path.parent_path() / name.substr(1);
}

std::string withTargetNames(std::string message)
{
    for (std::size_t at = 0; (at = message.find(PartialSuffix, at)) != std::string::npos;) {
        const std::size_t start = message.rfind('/', at) + 1;
        at += PartialSuffix.size();
        if (const std::optional<fs::path> target = targetOf(message.substr(start, at - start), PartialSuffix)) {
            message.replace(start, at - start, target->string());
            at = start + target->native().size();
        }
    }
    return message;
}

} // namespace headroom
