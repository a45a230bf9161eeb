#include "data/Edits.h"

#include "data/Names.h"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>

namespace headroom {

void reportStaleEdits(Dataset& dataset, std::span<const SourceClips> sources, const Options& options)
{
    const std::vector<std::string> excluded = options.list("exclude");
    std::set<std::string> stale(excluded.begin(), excluded.end());
    std::map<std::string, std::string> relabelled = options.map("relabel");
    if (stale.empty() && relabelled.empty() && options.map("rename_classes").empty()) {
        return;
    }
    for (const SourceClips& source : sources) {
        for (const ListedClip& clip : source.clips) {
            stale.erase(clip.entry.id);
            stale.erase(std::string(clip.entry.file()));
            relabelled.erase(clip.entry.id);
        }
    }
    for (const auto& [id, label] : relabelled) {
        stale.insert(id);
    }
    for (const auto& [from, to] : options.map("rename_classes")) {
        if (!std::ranges::binary_search(dataset.originalClasses, composed(from), NaturalOrder{})) {
            stale.insert(from);
        }
    }
    for (const std::string& name : stale) {
        dataset.problems.push_back(
            {.kind = "stale_edit",
             .item = name,
             .message = fmt::format("An edit names {}, which the data does not have, so it has no effect.", name)});
    }
}

void excludeClips(Dataset& dataset, std::vector<ListedClip>& clips, const Options& options)
{
    const std::vector<std::string> listed = options.list("exclude");
    const std::unordered_set<std::string_view> ids(listed.begin(), listed.end());
    const auto isExcluded = [&](const ListedClip& clip) {
        return ids.contains(clip.entry.id) || ids.contains(clip.entry.file());
    };
    for (const ListedClip& clip : clips) {
        if (isExcluded(clip)) {
            dataset.excluded.push_back(clip.entry.id);
        }
    }
    if (std::erase_if(clips, isExcluded) > 0 && clips.empty()) {
        throw badInput("Every {} of {} is excluded. Take some out of exclude.", infoOf(dataset.task).noun,
                       dataset.title);
    }
}

} // namespace headroom
