#include "data/Inputs.h"

#include "data/SplitNames.h"

namespace fs = std::filesystem;

namespace headroom {

std::vector<ListedClip> listInputs(std::span<const fs::path> inputs,
                                   std::vector<std::string> (*filesOf)(const FileTree&), std::string_view wanted,
                                   std::vector<Problem>& problems, const Job& job)
{
    std::vector<ListedClip> clips;
    const auto add = [&](const fs::path& file) {
        clips.push_back(
            {.entry = {.id = file.string(), .split = Split::Validation, .splitName = std::string(ValidationName)}});
    };
    for (const fs::path& input : inputs) {
        if (std::error_code ignored; !fs::is_directory(input, ignored)) {
            add(input);
            continue;
        }
        FileTree tree = scanFolder(input, job);
        const std::vector<std::string> files = filesOf(tree);
        for (const std::string& file : files) {
            add(input / file);
        }
        if (files.empty() && tree.problems.empty()) {
            tree.problems.push_back(
                {.kind = "unreadable", .message = fmt::format("{} holds no {}.", input.string(), wanted)});
        }
        for (Problem& problem : tree.problems) {
            problem.item = (problem.item.empty() ? input : input / problem.item).string();
            problems.push_back(std::move(problem));
        }
    }
    return clips;
}

} // namespace headroom
