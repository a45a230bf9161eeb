#include "data/images/SplitLists.h"

#include "data/Names.h"
#include "data/SplitNames.h"
#include "data/tables/TableText.h"
#include "image/ImageFile.h"

#include <algorithm>
#include <map>
#include <set>

namespace fs = std::filesystem;

namespace headroom {
namespace {

/// A path in lower case, without its extension.
std::string keyOf(std::string_view path)
{
    std::string key = caseless(path.substr(0, hasImageSuffix(path) ? path.rfind('.') : path.size()));
    std::ranges::replace(key, '\\', '/');
    return key;
}

std::string_view stemOf(std::string_view key)
{
    return key.substr(key.rfind('/') + 1);
}

class SplitList {
public:
    SplitList(const fs::path& root, const std::string& file)
        : m_split(splitNameOf(fs::path(file).stem().string()))
    {
        if (const std::size_t sets = caseless(file).find("imagesets/"); sets != std::string::npos) {
            m_scope = file.substr(0, sets);
        }
        const std::string text = readTableText(root / file);
        for (const std::string_view line : linesOf(text)) {
            // The image's mask may follow, or its name may have spaces.
            for (const std::string_view name : {line, line.substr(0, line.find_first_of(" \t,"))}) {
                const std::string key = keyOf(name);
                m_keys.emplace(stemOf(key), key);
            }
        }
    }

    const std::string& split() const { return m_split; }
    bool covers(std::string_view image) const { return image.starts_with(m_scope); }

    /// Folders count where stems repeat, but the list may have been written on another machine.
    bool names(std::string_view image, bool byStem) const
    {
        const std::string key = keyOf(image);
        const auto [first, last] = m_keys.equal_range(stemOf(key));
        return covers(image) && std::any_of(first, last, [&](const auto& listed) {
                   return byStem || ('/' + key).ends_with('/' + listed.second) || listed.second.ends_with('/' + key);
               });
    }

private:
    std::string m_split;
    std::string m_scope;                                         ///< the folder whose images it lists
    std::multimap<std::string, std::string, std::less<>> m_keys; ///< by stem
};

/// Pascal VOC has lists for its other challenges too.
bool isSplitList(const fs::path& file)
{
    const std::string folder = caseless(file.parent_path().filename().string());
    return isSplitName(file.stem().string()) && folder != "main" && folder != "layout" && folder != "action";
}

std::vector<SplitList> splitListsOf(const FileTree& tree, std::vector<Problem>& problems)
{
    std::vector<SplitList> lists;
    for (const std::string& file : tree.texts) {
        try {
            if (isSplitList(file)) {
                lists.emplace_back(tree.root, file);
            }
        } catch (const Error& error) {
            problems.push_back({.kind = "table_ignored", .item = file, .message = error.what()});
        }
    }
    // An image that two lists name is never trained on.
    std::ranges::stable_sort(lists, {}, [](const SplitList& list) {
        return std::pair(list.split() != ValidationName, list.split() == TrainName);
    });
    return lists;
}

} // namespace

void applySplitLists(Listing& listing, const FileTree& tree)
{
    const std::vector<SplitList> lists = splitListsOf(tree, listing.problems);
    if (lists.empty()) {
        return;
    }
    std::multiset<std::string, std::less<>> stems;
    for (const std::string& image : listing.files) {
        stems.emplace(stemOf(keyOf(image)));
    }
    std::set<const SplitList*> inUse;
    for (std::size_t row = 0; row < listing.files.size(); ++row) {
        const std::string& image = listing.files[row];
        const bool byStem = stems.count(stemOf(keyOf(image))) == 1;
        const auto list = std::ranges::find_if(lists, [&](const SplitList& each) { return each.names(image, byStem); });
        if (listing.splits[row].empty() && list != lists.end()) {
            listing.splits[row] = list->split();
            inUse.insert(&*list);
        }
    }
    for (std::size_t row = 0; row < listing.files.size(); ++row) {
        if (listing.splits[row].empty() && std::ranges::any_of(inUse, [&](const SplitList* list) {
                return list->split() == TrainName && list->covers(listing.files[row]);
            })) {
            listing.splits[row] = "unlisted";
        }
    }
}

} // namespace headroom
