// spam/a.txt, ham/b.txt, perhaps under train/ and test/: a file for each text.

#include "data/Names.h"
#include "data/PathColumns.h"
#include "data/SplitNames.h"
#include "data/layouts/Layout.h"
#include "data/tables/TableText.h"

#include <algorithm>

namespace fs = std::filesystem;

namespace headroom {
namespace {

constexpr std::string_view TextColumn = "text";

/// Without the read-me and the lists that lie beside the classes' folders. Files such as en/train.txt are tables.
std::vector<std::string> textsOf(const Source& source, const Options& options)
{
    std::vector<std::string> texts = source.tree.texts;
    std::erase_if(texts, [](const std::string& file) {
        return isAboutTheData(file) || file.find('/') == std::string::npos ||
               isSplitName(fs::path(file).stem().string());
    });
    const std::vector<std::string> classes = readFolders(texts, options).classes;
    std::vector<std::string> kept;
    for (std::size_t place = 0; place < texts.size(); ++place) {
        if (!classes[place].empty()) {
            kept.push_back(std::move(texts[place]));
        }
    }
    return kept;
}

bool probe(const Source& source, const Options& options)
{
    const std::vector<std::string> texts = source.isTable ? std::vector<std::string>() : textsOf(source, options);
    return std::ssize(texts) > std::ranges::count_if(source.tree.tables, hasTableExtension) &&
           distinctNames(readFolders(texts, options).classes).size() > 1;
}

Listing list(const Source& source, const Options& options, const Job& job)
{
    Listing listing{.guesses = {.input = std::string(TextColumn), .label = std::string(FolderColumn)}};
    const std::vector<std::string> files = textsOf(source, options);
    std::vector<std::string> texts;
    for (std::size_t place = 0; place < files.size(); ++place) {
        reportEvery(place, files.size(), "Reading texts", job);
        try {
            texts.emplace_back(withoutSpaces(readWrittenText(source.tree.root, files[place], listing.problems)));
            listing.files.push_back(files[place]);
        } catch (const Error& error) {
            listing.problems.push_back({.kind = "unreadable", .item = files[place], .message = error.what()});
        }
    }
    listing.column(TextColumn).values = std::move(texts);
    addPathColumns(listing, options);
    listing.column(FolderColumn);
    for (std::string& file : listing.files) {
        file = lineId(file, 1);
    }
    listing.places.assign(listing.files.size(), {.portion = Portion::Line, .start = 1});
    listing.task = TaskKind::TextClassification;
    return listing;
}

} // namespace

Layout textFoldersLayout()
{
    return {.name = "class folders", .probe = probe, .list = list};
}

} // namespace headroom
