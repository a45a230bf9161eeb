// A table whose rows each name an image and its mask: pairs.csv, or one table for each split.

#include "data/Names.h"
#include "data/PathColumns.h"
#include "data/images/PictureTables.h"
#include "data/images/PictureWords.h"
#include "data/layouts/Layout.h"
#include "data/tables/SoundTable.h"
#include "data/tables/TableBody.h"
#include "data/texts/ColumnKinds.h"
#include "image/ImageFile.h"

#include <algorithm>
#include <map>
#include <unordered_set>

namespace headroom {
namespace {

struct PairTable {
    std::string name;
    Grid grid;
    TableBody body;
    std::size_t images = 0; ///< columns
    std::size_t masks = 0;
};

/// It lies above the first row that names a picture, and any title above that.
std::optional<std::size_t> headerOf(const Grid& grid)
{
    std::optional<std::size_t> header;
    for (std::size_t row = 0; row < grid.rows.size() && !grid.named; ++row) {
        const std::vector<std::string> cells = cellsOf(grid, row);
        if (cells.size() > 1 && std::ranges::any_of(cells, hasImageSuffix)) {
            break;
        }
        header = !header || cells.size() > cellsOf(grid, *header).size() ? row : *header;
    }
    return header;
}

/// The first cell that names a picture, if most of those that are filled do.
std::string pictureIn(const Column& column, const TableBody& body)
{
    const auto cells = std::span(column.values).subspan(body.firstRow);
    const auto filled = std::ssize(cells) - std::ranges::count(cells, std::string());
    return std::ranges::count_if(cells, hasImageSuffix) * 2 > filled ? *std::ranges::find_if(cells, hasImageSuffix)
                                                                     : "";
}

/// The columns that name pictures, by their places.
using PictureKinds = std::map<std::size_t, PictureKind>;

/// The first of that kind, or else the last for masks and the first for images. It is not `other`.
std::size_t likeliest(PictureKinds pictures, PictureKind kind, std::optional<std::size_t> other)
{
    if (other) {
        pictures.erase(*other);
    }
    const auto found = std::ranges::find(pictures, kind, &PictureKinds::value_type::second);
    if (found != pictures.end()) {
        return found->first;
    }
    return kind == PictureKind::Mask ? pictures.rbegin()->first : pictures.begin()->first;
}

/// As a label may be for sounds or texts: `folder`, or a part of the files' names.
bool asksForOtherColumn(std::span<const std::string> names, const Options& options)
{
    const std::string label = options.text("label_column");
    return !label.empty() && !numberIn(label) &&
           std::ranges::none_of(names, [&](const std::string& name) { return looseName(name) == looseName(label); });
}

/// False unless it has a column of images and another of masks.
bool chooseColumns(PairTable& table, const Options& options)
{
    std::vector<std::string> names;
    PictureKinds pictures;
    bool hasOtherData = false;
    for (const Column& column : std::span(table.grid.columns).first(table.body.width)) {
        if (const std::string picture = pictureIn(column, table.body); !picture.empty()) {
            const PictureKind named = kindOfName(column.name);
            pictures[names.size()] = named == PictureKind::Unknown ? kindOfPath(picture) : named;
        } else {
            hasOtherData = hasOtherData || looksLikeProse(column) || listsSounds(column);
        }
        names.push_back(column.name);
    }
    const bool mayBeOtherData = hasOtherData && !chosenTask(options);
    if (pictures.size() < 2 || (mayBeOtherData && asksForOtherColumn(names, options))) {
        return false;
    }
    const auto named = [&](const char* option) {
        return options.isSet(option) ? std::optional(columnPlace(names, options.text(option), option)) : std::nullopt;
    };
    const std::optional<std::size_t> images = named("input_column");
    table.masks = named("label_column").value_or(likeliest(pictures, PictureKind::Mask, images));
    table.images = images.value_or(likeliest(pictures, PictureKind::Image, table.masks));
    if (!pictures.contains(table.images) || !pictures.contains(table.masks) || table.images == table.masks) {
        return false;
    }
    return !mayBeOtherData || pictures.at(table.masks) == PictureKind::Mask || options.isSet("label_column");
}

std::vector<PairTable> pairTablesOf(const Source& source, const Options& options, const Job& job)
{
    std::vector<PairTable> tables;
    for (const std::string& name : source.tree.tables) {
        job.throwIfStopped();
        const bool isList = !source.isTable && caseless(name).ends_with(".txt");
        if (isList || !namesPictures(source.tree.root / name) || isCoco(source.tree.root / name)) {
            continue;
        }
        PairTable table{.name = name};
        try {
            table.grid = readGrid(source.tree.root, name);
        } catch (const Error&) {
            if (source.isTable && chosenTask(options)) {
                throw;
            }
            continue;
        }
        table.body = bodyBelow(table.grid, headerOf(table.grid));
        if (chooseColumns(table, options)) {
            tables.push_back(std::move(table));
        }
    }
    // Beside train.csv and val.csv, all.csv only repeats them.
    const auto isWhole = [](const PairTable& table) { return placeOfTable(table.name).split.empty(); };
    if (!std::ranges::all_of(tables, isWhole)) {
        std::erase_if(tables, isWhole);
    }
    return tables;
}

class TableLister {
public:
    TableLister(const Source& source, const Options& options)
        : m_tree{.root = source.tree.root, .sounds = picturesOf(source.tree)}
        , m_finder(m_tree, readFolders(m_tree.sounds, options).splits)
    {
    }

    void append(PairTable table, const Job& job)
    {
        std::ranges::move(table.grid.problems, std::back_inserter(m_listing.problems));
        const TablePlace place = placeOfTable(table.name);
        std::vector<bool> kept(table.grid.rows.size());
        for (std::size_t row = table.body.firstRow; row < kept.size(); ++row) {
            reportEvery(row, kept.size(), "Reading " + table.name, job);
            kept[row] = addRow(table, row, place);
        }
        std::vector<Column>& columns = table.grid.columns;
        columns.resize(table.body.width);
        if (m_listing.guesses.input.empty()) {
            m_listing.guesses = {.input = columns[table.images].name, .label = columns[table.masks].name};
        }
        for (Column& column : columns) {
            keepRows(column.values, kept);
        }
        m_listing.fillLastRows(std::move(columns));
    }

    Listing finish() && { return std::move(m_listing); }

private:
    bool addRow(const PairTable& table, std::size_t row, const TablePlace& place)
    {
        if (std::optional<Problem> problem = checkRowWidth(table.grid, table.body, row)) {
            problem->item = table.name;
            m_listing.problems.push_back(std::move(*problem));
            return false;
        }
        const std::string image = find(table, row, PictureKind::Image, place);
        const std::string mask = image.empty() ? "" : find(table, row, PictureKind::Mask, place);
        if (mask.empty()) {
            return false;
        }
        if (!m_images.insert(image).second) {
            m_listing.problems.push_back(
                {.kind = "repeated_file",
                 .item = image,
                 .message = fmt::format("{} lists {} again. Only its first row counts.", table.name, image)});
            return false;
        }
        m_listing.files.push_back(image);
        m_listing.masks.push_back(mask);
        m_listing.splits.push_back(place.split);
        return true;
    }

    /// Empty, with a problem, unless the row names just one.
    std::string find(const PairTable& table, std::size_t row, PictureKind kind, const TablePlace& place)
    {
        const bool isMask = kind == PictureKind::Mask;
        const std::string& cell = table.grid.columns[isMask ? table.masks : table.images].values[row];
        std::vector<std::string> files = m_finder.find(cell, place);
        const auto isOther = [&](const std::string& file) { return (kindOfPath(file) == PictureKind::Mask) != isMask; };
        if (!std::ranges::all_of(files, isOther)) {
            std::erase_if(files, isOther); // a bare a.png may be in both images/ and masks/
        }
        if (files.size() == 1) {
            return files.front();
        }
        std::string fault = fmt::format("names {}, which could be each of {}", cell, listOfNames(files));
        if (files.empty()) {
            fault = cell.empty() ? fmt::format("names no {}", isMask ? "mask" : "image")
                                 : fmt::format("names {}, which is not there", cell);
        }
        m_listing.problems.push_back({.kind = files.empty() ? "missing_file" : "ambiguous_file",
                                      .item = cell.empty() ? table.grid.columns[table.images].values[row] : cell,
                                      .message = fmt::format("Line {} of {} {}, so the row is left out.",
                                                             table.grid.rows[row].line, table.name, fault)});
        return {};
    }

    FileTree m_tree; ///< with the pictures where the finder looks
    SoundFinder m_finder;
    Listing m_listing;
    std::unordered_set<std::string> m_images;
};

bool probe(const Source& source, const Options& /*options*/)
{
    return source.isTable || (!source.tree.tables.empty() && std::ranges::any_of(source.tree.others, hasImageSuffix));
}

Listing list(const Source& source, const Options& options, const Job& job)
{
    std::vector<PairTable> tables = pairTablesOf(source, options, job);
    if (tables.empty()) {
        return {};
    }
    TableLister lister(source, options);
    for (PairTable& table : tables) {
        lister.append(std::move(table), job);
    }
    Listing listing = std::move(lister).finish();
    if (!chosenTask(options) && !source.isTable && listing.files.size() <= source.tree.sounds.size()) {
        return {};
    }
    if (listing.files.empty() && source.isTable && kindOfName(listing.guesses.label) == PictureKind::Mask) {
        throw badInput("No row of {} names an image and a mask that are there. {}", source.path.string(),
                       listing.problems.front().message);
    }
    addPathColumns(listing, options);
    return listing;
}

} // namespace

Layout imageTablesLayout()
{
    return {.name = "table", .probe = probe, .list = list};
}

} // namespace headroom
