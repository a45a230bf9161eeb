// Parquet shards with a row for each text or pair.

#include "core/Units.h"
#include "data/Location.h"
#include "data/Names.h"
#include "data/layouts/Layout.h"
#include "data/parquet/RowPicks.h"
#include "data/parquet/ShardChoice.h"
#include "data/parquet/ShardTable.h"
#include "data/parquet/ShardTexts.h"
#include "data/tables/ColumnNames.h"
#include "data/texts/ColumnKinds.h"
#include "data/texts/TextRoles.h"

#include <algorithm>
#include <numeric>

namespace headroom {
namespace {

constexpr std::int64_t SampledRows = 200;

struct TextShard {
    ChosenShard chosen;
    std::vector<std::int64_t> rows; ///< those to read
    std::vector<Column> columns;
    std::optional<Problem> problem;
};

std::vector<std::int64_t> firstRows(std::int64_t count)
{
    std::vector<std::int64_t> rows(count);
    std::iota(rows.begin(), rows.end(), std::int64_t{0});
    return rows;
}

class ShardLister {
public:
    ShardLister(const Source& source, const Options& options, const Job& job)
        : m_source(source)
        , m_options(options)
        , m_job(job)
    {
        for (ChosenShard& chosen : chooseShards(source, options, m_listing.problems)) {
            m_splits.push_back(chosen.split);
            m_shards.push_back({.chosen = std::move(chosen)});
        }
        std::ranges::sort(m_splits);
        m_splits.erase(std::ranges::unique(m_splits).begin(), m_splits.end());
    }

    Listing run() &&
    {
        if (!readSample()) {
            Listing none;
            if (const std::optional<Problem>& problem = m_shards.front().problem) {
                none.problems = {*problem};
            }
            return none;
        }
        for (const std::string& split : m_splits) {
            pickRows(split);
        }
        forEachWithJob(m_shards.size(), "Reading " + m_source.title, m_job, [&](std::size_t index, const Job& own) {
            if (TextShard& each = m_shards[index]; !each.rows.empty()) {
                withShard(each, own, [&](Shard& shard) { each.columns = readTextRows(shard, m_read, each.rows); });
            }
        });
        for (TextShard& shard : m_shards) {
            append(shard);
        }
        return std::move(m_listing);
    }

private:
    /// A shard that is at fault costs only itself.
    void withShard(TextShard& each, const Job& job, const std::function<void(Shard&)>& work) const
    {
        try {
            if (!each.problem) {
                Shard shard(locationOf(m_source.tree.root, each.chosen.file), job);
                work(shard);
            }
        } catch (const Error& error) {
            if (!isFaultOfData(error)) {
                throw;
            }
            each.problem = {.kind = "unreadable", .item = each.chosen.file, .message = error.what()};
            each.rows.clear();
        }
    }

    /// Learns from the first rows what is worth reading. False if they are not texts.
    bool readSample()
    {
        const bool isAsked = chosenTask(m_options).has_value();
        Listing sample;
        bool isSound = false;
        std::vector<std::string> bulky;
        for (std::size_t index = 0; index < std::min(m_shards.size(), MostShardTries); ++index) {
            withShard(m_shards[index], m_job, [&](Shard& shard) {
                isSound = !isAsked && holdsSound(shard);
                if (!isSound && shard.footer().rows > 0) {
                    const std::vector<std::string> names = textColumnsOf(shard);
                    sample.columns = readTextRows(shard, names, firstRows(std::min(shard.footer().rows, SampledRows)));
                    sample.guesses.label = columnNamed(names, LabelColumnNames).empty() ? classColumnOf(shard) : "";
                    std::ranges::copy_if(names, std::back_inserter(bulky),
                                         [&](const std::string& name) { return isBulky(shard, name); });
                }
            });
            if (isSound || !sample.columns.empty()) {
                break;
            }
        }
        const auto hasWords = [](const Column& column) { return meanWords(column) > 0; };
        if (std::ranges::none_of(sample.columns, hasWords) || isAboutSounds(sample, m_options)) {
            return false;
        }
        planReading(sample, bulky);
        return true;
    }

    void planReading(const Listing& sample, const std::vector<std::string>& bulky)
    {
        const TextRoles roles = textRolesOf(sample, m_options);
        m_listing.guesses.label = sample.guesses.label;
        for (const std::string& name : sample.columnNames()) {
            m_listing.column(name);
            const bool isNeeded = name == roles.label || std::ranges::find(roles.inputs, name) != roles.inputs.end();
            if (isNeeded || std::ranges::find(bulky, name) == bulky.end()) {
                m_read.push_back(name);
            }
        }
        // Rows that say for themselves where they belong have to be seen.
        m_readsAll = sample.find("split") != nullptr || sample.find("fold") != nullptr ||
                     m_options.isSet("fold_column") || m_options.isSet("classes");
        if (infoOf(roles.task).classifies) {
            m_classColumn = roles.label;
            // In a sorted shard, the first rows do not show which column holds the classes.
            m_readsAll = m_readsAll || (roles.label.empty() && !m_options.isSet("label"));
        }
    }

    void pickRows(const std::string& split)
    {
        const std::optional<std::int64_t> wanted = m_readsAll ? std::nullopt : rowsWanted(split, m_splits, m_options);
        const bool byClass = wanted && !m_classColumn.empty();
        const std::int64_t most = wanted && !byClass ? *wanted : MostListedRows + 1;
        std::vector<TextShard*> shards;
        std::vector<std::string> labels;
        std::int64_t count = 0;
        for (TextShard& each : m_shards) {
            if (each.chosen.split != split || count == most) {
                continue;
            }
            m_job.report({.activity = "Listing " + m_source.title, .done = m_picked + count});
            withShard(each, m_job, [&](Shard& shard) {
                each.rows = firstRows(std::min(shard.footer().rows, most - count));
                if (byClass) {
                    appendLabels(labels, shard, each.rows);
                }
            });
            count += std::ssize(each.rows);
            labels.resize(byClass ? count : 0);
            shards.push_back(&each);
        }
        const std::int64_t picked = wanted && byClass ? keepOnly(firstOfEachClass(labels, *wanted), shards) : count;
        if (wanted && (picked < count || count == most) && !m_options.isSet("take")) {
            reportPart(split, picked);
        }
        if (m_picked += picked; m_picked > MostListedRows) {
            throw badInput("{} has more than {}. Choose a subset of it, or set take.", m_source.path.string(),
                           countOf(MostListedRows, "row"));
        }
    }

    void appendLabels(std::vector<std::string>& labels, Shard& shard, std::span<const std::int64_t> rows) const
    {
        for (Column& column : readTextRows(shard, std::array{m_classColumn}, rows)) {
            std::ranges::move(column.values, std::back_inserter(labels));
        }
    }

    /// `places` count through the rows of all these shards. Returns how many they are.
    static std::int64_t keepOnly(const std::vector<std::int64_t>& places, const std::vector<TextShard*>& shards)
    {
        std::int64_t first = 0;
        for (TextShard* shard : shards) {
            const std::int64_t count = std::ssize(shard->rows);
            std::erase_if(shard->rows,
                          [&](std::int64_t row) { return !std::ranges::binary_search(places, first + row); });
            first += count;
        }
        return std::ssize(places);
    }

    void reportPart(const std::string& split, std::int64_t rows)
    {
        m_listing.problems.push_back(
            {.kind = "partly_read",
             .item = split,
             .message = fmt::format("Only {} of {} are read, as the run is limited to fewer.", countOf(rows, "row"),
                                    split.empty() ? m_source.title : "the split " + split),
             .severity = Severity::Info});
    }

    void append(TextShard& shard)
    {
        for (const std::int64_t row : shard.rows) {
            m_listing.addLine(shard.chosen.file, row, shard.chosen.split);
        }
        m_listing.fillLastRows(std::move(shard.columns));
        if (shard.problem) {
            m_listing.problems.push_back(*shard.problem);
        }
    }

    const Source& m_source;
    const Options& m_options;
    const Job& m_job;
    Listing m_listing;
    std::vector<TextShard> m_shards;
    std::vector<std::string> m_splits;
    std::vector<std::string> m_read; ///< the columns
    std::string m_classColumn;       ///< empty if the task has no classes
    bool m_readsAll = false;
    std::int64_t m_picked = 0;
};

bool probe(const Source& source, const Options& /*options*/)
{
    return !source.isTable && !source.tree.parquetFiles.empty();
}

Listing list(const Source& source, const Options& options, const Job& job)
{
    return ShardLister(source, options, job).run();
}

} // namespace

Layout textShardsLayout()
{
    return {.name = "Parquet", .probe = probe, .list = list};
}

} // namespace headroom
