#include "data/MovedData.h"

#include "core/DataSources.h"
#include "data/Demo.h"
#include "data/Location.h"

#include <algorithm>
#include <map>

namespace fs = std::filesystem;

namespace headroom {
namespace {

/// An entry of a source's split that has no file at all under `root`; null if each has some. Single losses are skipped
/// when read.
const Entry* lostEntry(const Dataset& dataset, const fs::path& root)
{
    const auto exists = [](const std::string& file) {
        std::error_code ignored;
        return isRemote(file) || fs::exists(file, ignored);
    };
    std::map<std::pair<int, Split>, const Entry*> lost; // null once a file is found
    for (const Entry& entry : dataset.entries) {
        if (entry.split == Split::Unused) {
            continue;
        }
        const Entry*& first = lost.try_emplace({entry.source, entry.split}, &entry).first->second;
        if (first != nullptr && exists(locationOf(root, entry.file()))) {
            first = nullptr;
        }
    }
    const auto found = std::ranges::find_if(lost, [](const auto& split) { return split.second != nullptr; });
    return found == lost.end() ? nullptr : found->second;
}

} // namespace

void followData(Dataset& dataset, const std::string& data)
{
    std::error_code ignored;
    const fs::path given = data == DemoSource ? demoFolder({}) : fs::absolute(data, ignored);
    const fs::path source = fs::weakly_canonical(given.parent_path(), ignored) / given.filename();
    // The root is the folder named, or one above the table named.
    const fs::path root = dataset.root == dataset.source
                              ? fs::weakly_canonical(source, ignored)
                              : (source / dataset.root.lexically_relative(dataset.source)).lexically_normal();
    if (!data.empty() && lostEntry(dataset, root) == nullptr) {
        dataset.source = dataset.root == dataset.source ? root : source;
        dataset.root = root;
    } else if (const Entry* lost = lostEntry(dataset, dataset.root)) {
        throw badInput(
            "The run's data has gone: {} and the files beside it are missing. Put them back, or set data to "
            "where they are now.",
            fs::path(locationOf(data.empty() ? dataset.root : root, lost->file())).lexically_normal().string());
    }
}

} // namespace headroom
