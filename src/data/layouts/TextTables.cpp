// A table that holds the texts themselves: reviews.csv, or one table for each split.

#include "data/Names.h"
#include "data/PathColumns.h"
#include "data/layouts/Layout.h"
#include "data/tables/SoundTable.h"
#include "data/tables/TextTable.h"
#include "data/tables/TextTableChoice.h"
#include "data/texts/ColumnKinds.h"
#include "data/texts/TextRoles.h"
#include "image/ImageFile.h"

#include <algorithm>

namespace headroom {
namespace {

/// As a list of videos does, or one that leaves the extensions out. Pictures may go with texts, but a list of nothing
/// else is refused.
bool namesFiles(const Listing& listing, const Source& source, const Options& options, const std::string& table)
{
    const SoundFinder finder(source.tree, readFolders(source.tree.sounds, options).splits);
    const std::string input = options.text("input_column");
    return std::ranges::any_of(listing.columns, [&](const Column& column) {
        const bool mayBeInput = input.empty() || numberIn(input) || &column == listing.find(input);
        const bool areFiles = mayBeInput && !column.values.front().ends_with(".txt") &&
                              !finder.find(column.values.front(), placeOfTable(table)).empty() &&
                              !finder.find(column.values.back(), placeOfTable(table)).empty();
        const bool arePictures = areFiles && hasImageSuffix(column.values.front());
        if (arePictures && std::ranges::none_of(listing.columns, looksLikeProse)) {
            throw badInput("{} lists images, but no masks for them. Headroom segments images and does not classify "
                           "them, so add a column that names each one's mask: a PNG of its pixels' classes.",
                           table);
        }
        return areFiles && !arePictures;
    });
}

bool probe(const Source& source, const Options& /*options*/)
{
    return !source.tree.tables.empty() || !source.tree.texts.empty() || !source.tree.others.empty();
}

Listing list(const Source& source, const Options& options, const Job& job)
{
    Listing listing;
    for (const std::string& name : chooseTextTables(source, options, listing.problems)) {
        job.throwIfStopped();
        job.report({.activity = "Reading " + name});
        TextTable table = readTextTable(source.tree.root, name, options);
        std::ranges::move(table.problems, std::back_inserter(listing.problems));
        const bool isFirst = listing.files.empty();
        const std::string split = splitOfTextFile(name, options);
        for (const std::int64_t place : table.places) {
            listing.addLine(name, place, split);
        }
        listing.fillLastRows(std::move(table.columns));
        if (isFirst && !listing.files.empty() && !chosenTask(options) &&
            (isAboutSounds(listing, options) || namesFiles(listing, source, options, name))) {
            return {};
        }
    }
    return listing;
}

} // namespace

Layout textTablesLayout()
{
    return {.name = "table", .probe = probe, .list = list};
}

} // namespace headroom
