#include "data/images/ClassNameFiles.h"

#include "data/Location.h"
#include "data/Names.h"
#include "data/SplitNames.h"
#include "data/images/PictureTables.h"
#include "data/parquet/HubFile.h"
#include "data/parquet/ShardCache.h"
#include "data/tables/ColumnNames.h"
#include "data/tables/TableText.h"

#include <algorithm>
#include <array>

namespace fs = std::filesystem;

namespace headroom {
namespace {

/// The likeliest first. Those with colours lead, as masks of colours can use no other.
constexpr auto Stems = std::to_array<std::string_view>(
    {"id2label", "labelmap", "label map", "class dict", "label class dict", "label colors", "label colours",
     "class colors", "class colours", "class names", "classnames", "classes", "label names", "class map", "label2id",
     "objectinfo150", "labels", "categories"});

std::vector<fs::path> candidatesIn(const fs::path& folder)
{
    std::vector<fs::path> files;
    std::error_code error;
    for (fs::directory_iterator item(folder, error), end; !error && item != end; item.increment(error)) {
        if (std::error_code ignored; isNamedForClasses(item->path()) && item->is_regular_file(ignored)) {
            files.push_back(item->path());
        }
    }
    std::ranges::sort(files, {}, [](const fs::path& file) {
        return std::pair(std::ranges::find(Stems, looseName(file.stem().string())), file);
    });
    return files;
}

/// From the masks' up to the root, and one more if the root is only a part of a data set.
std::vector<fs::path> foldersToSearch(const Source& source, const Listing& listing)
{
    const fs::path& root = source.tree.root;
    std::vector<fs::path> folders;
    const std::string& first = listing.masks.front().empty() ? listing.files.front() : listing.masks.front();
    for (fs::path folder = fs::path(first).parent_path(); folder.has_filename(); folder = folder.parent_path()) {
        folders.push_back(root / folder);
    }
    if (source.isTable && source.path.parent_path() != root) {
        folders.push_back(source.path.parent_path());
    }
    folders.push_back(root);
    if (isSplitName(root.filename().string()) || root.filename() == "data") {
        folders.push_back(root.parent_path());
    }
    return folders;
}

/// Empty if it has none. That too is kept, so that the data set opens offline.
std::string hubNames(const std::string& location, const Job& job)
{
    const std::string key = location + "\nnames";
    if (std::optional<std::string> known = findCachedText(key)) {
        return std::move(*known);
    }
    constexpr std::int64_t MostBytes = 16 << 20;
    std::string text;
    if (const std::optional<File> file = HubFile(location, job).whole()) {
        text.resize(std::min(file->size(), MostBytes));
        file->readAt(0, std::as_writable_bytes(std::span(text)));
    }
    keepCachedText(key, text);
    return text;
}

} // namespace

bool isNamedForClasses(const fs::path& file)
{
    constexpr auto Extensions = std::to_array<std::string_view>({".txt", ".csv", ".tsv", ".json", ".names"});
    return isAmong(file.extension().string(), Extensions) && isAmong(file.stem().string(), Stems);
}

ClassNames findClassNames(const Source& source, Listing& listing, const Options& options, const Job& job)
{
    if (const std::string given = options.text("class_names"); !given.empty()) {
        if (std::error_code ignored; !fs::is_regular_file(given, ignored)) {
            throw badInput("class_names is {}, and there is no such file.", given);
        }
        return parseClassNames(readTableText(given), given);
    }
    const auto attempt = [&](const std::string& name, const std::function<std::string()>& read) {
        try {
            return parseClassNames(read(), name);
        } catch (const Error& error) {
            listing.problems.push_back({.kind = "class_names_ignored", .item = name, .message = error.what()});
            return ClassNames();
        }
    };
    if (isRemote(source.tree.root.native())) {
        const std::string name = "id2label.json";
        std::string text = hubNames(locationOf(source.tree.root, name), job);
        return text.empty() ? ClassNames() : attempt(name, [&] { return text; });
    }
    for (const fs::path& folder : foldersToSearch(source, listing)) {
        for (const fs::path& file : candidatesIn(folder)) {
            const std::string name = file.lexically_relative(source.tree.root).generic_string();
            if (namesPictures(file)) { // labels.csv may be the table of pairs
                continue;
            }
            if (ClassNames names = attempt(name, [&] { return readTableText(file); }); !names.classes.empty()) {
                return names;
            }
        }
    }
    return {};
}

} // namespace headroom
