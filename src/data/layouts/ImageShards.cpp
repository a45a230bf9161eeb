// Parquet shards with a column of images and one of masks, as the datasets library writes its Image feature.

#include "core/Units.h"
#include "data/Location.h"
#include "data/PathColumns.h"
#include "data/layouts/Layout.h"
#include "data/parquet/PictureColumns.h"
#include "data/parquet/RowFinder.h"
#include "data/parquet/ShardChoice.h"
#include "data/parquet/ShardTable.h"
#include "data/parquet/ShardTexts.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace headroom {
namespace {

/// Going by the first shard that can be read. With a task, it throws what is wrong with that one.
bool holdsPairs(const Source& source, std::span<const ChosenShard> shards, const Options& options, const Job& job)
{
    for (const ChosenShard& chosen : shards.first(std::min(shards.size(), MostShardTries))) {
        std::optional<Shard> shard;
        try {
            shard.emplace(locationOf(source.tree.root, chosen.file), job);
        } catch (const Error& error) {
            if (!isFaultOfData(error)) {
                throw;
            }
            continue;
        }
        const PictureColumns pictures(*shard);
        if ((!chosenTask(options) || !picturesOf(source.tree).empty()) && !pictures.suggestSegmentation(options)) {
            return false;
        }
        pictures.choose(options);
        return true;
    }
    return chosenTask(options).has_value();
}

class PairLister {
public:
    PairLister(const Source& source, const Options& options, Listing& listing)
        : m_source(source)
        , m_options(options)
        , m_listing(listing)
    {
    }

    void append(const ChosenShard& chosen, const Job& job)
    {
        job.report({.activity = "Listing " + m_source.title, .done = std::ssize(m_listing.files)});
        const std::int64_t wanted =
            m_options.optionalInteger("take").value_or(MostListedRows + 1) - m_taken[chosen.split];
        if (wanted <= 0 && !m_rowsHaveSplits) {
            return;
        }
        try {
            Shard shard(locationOf(m_source.tree.root, chosen.file), job);
            appendRows(shard, chosen, wanted);
        } catch (const Error& error) {
            if (!isFaultOfData(error)) {
                throw;
            }
            m_listing.problems.push_back({.kind = "unreadable", .item = chosen.file, .message = error.what()});
        }
        if (std::ssize(m_listing.files) > MostListedRows) {
            throw badInput("{} has more than {}. Choose a subset of it, or set take.", m_source.path.string(),
                           countOf(MostListedRows, "row"));
        }
    }

private:
    void appendRows(Shard& shard, const ChosenShard& chosen, std::int64_t wanted)
    {
        const auto [image, mask] = PictureColumns(shard).choose(m_options);
        std::vector<std::string> names = textColumnsOf(shard);
        std::erase_if(names, [&](const std::string& name) { return isBulky(shard, name); });
        m_rowsHaveSplits = m_rowsHaveSplits || std::ranges::count(names, "split") > 0;
        std::vector<std::int64_t> rows(std::min(shard.footer().rows, m_rowsHaveSplits ? MostListedRows + 1 : wanted));
        std::iota(rows.begin(), rows.end(), std::int64_t{0});
        std::vector<Column> columns = readTextRows(shard, names, rows);

        // The paths stand for the pictures, under the names that the options take.
        for (const PictureColumn* picture : {&image, &mask}) {
            const auto paths = std::ranges::find(columns, picture->name + ".path", &Column::name);
            (paths == columns.end() ? columns.emplace_back() : *paths).name = picture->name;
        }
        for (const std::int64_t row : rows) {
            m_listing.files.push_back(rowId(chosen.file, row, image.unusualPlace));
            m_listing.masks.push_back(mask.unusualPlace ? rowId(chosen.file, row, mask.unusualPlace) : "");
            m_listing.splits.push_back(chosen.split);
            m_listing.places.push_back({.portion = Portion::Row, .start = row});
        }
        m_listing.fillLastRows(std::move(columns));
        m_listing.guesses = {.input = image.name, .label = mask.name};
        m_taken[chosen.split] += std::ssize(rows);
    }

    const Source& m_source;
    const Options& m_options;
    Listing& m_listing;
    std::map<std::string, std::int64_t> m_taken; ///< by split
    bool m_rowsHaveSplits = false;               ///< `take` then has to see them all
};

/// Those that files get from their names. The folders in a path may be of the machine that wrote it, and are no splits.
void addNameColumns(Listing& listing, const Options& options)
{
    std::vector<std::string> ids = std::exchange(listing.files, listing.find(listing.guesses.input)->values);
    std::vector<std::string> splits = listing.splits;
    addPathColumns(listing, options);
    listing.files = std::move(ids);
    listing.splits = std::move(splits);
}

bool probe(const Source& source, const Options& options)
{
    return !source.isTable && !source.tree.parquetFiles.empty() && (chosenTask(options) || source.tree.sounds.empty());
}

Listing list(const Source& source, const Options& options, const Job& job)
{
    Listing listing;
    const std::vector<ChosenShard> shards = chooseShards(source, options, listing.problems);
    if (!holdsPairs(source, shards, options, job)) {
        return {};
    }
    PairLister lister(source, options, listing);
    for (const ChosenShard& shard : shards) {
        lister.append(shard, job);
    }
    if (listing.files.empty()) {
        throw badInput("{} gives no images. {}", source.path.string(),
                       listing.problems.empty() ? "Its Parquet files have no rows." : listing.problems.back().message);
    }
    addNameColumns(listing, options);
    return listing;
}

} // namespace

Layout imageShardsLayout()
{
    return {.name = "Parquet", .probe = probe, .list = list};
}

} // namespace headroom
