#include "data/parquet/RowPicks.h"

#include "core/Units.h"
#include "data/SplitNames.h"
#include "data/Splitter.h"
#include "data/parquet/ShardTable.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_map>

namespace headroom {

std::optional<std::int64_t> rowsWanted(const std::string& split, std::span<const std::string> splits,
                                       const Options& options)
{
    constexpr double Spare = 1.05;
    constexpr std::int64_t SpareRows = 16;
    const auto has = [&](std::string_view name) { return std::ranges::find(splits, name) != splits.end(); };
    const std::string trained = splitNameOf(options.isSet("train_split") ? options.text("train_split") : "train");
    const auto isHeld = [&](const std::string& name) {
        return !name.empty() && name != trained &&
               (name == splitNameOf(options.text("eval_split")) || (has(trained) && isSplitName(name)));
    };

    constexpr double All = std::numeric_limits<double>::infinity();
    const auto limit = [&](const char* option) {
        return options.isSet(option) ? static_cast<double>(options.integer(option)) : All;
    };
    const bool isSpared = options.isSet("eval_data") || std::ranges::any_of(splits, isHeld);
    const double heldOut = options.optionalNumber("eval_fraction").value_or(isSpared ? 0 : DefaultHoldout);
    const double used = isHeld(split) ? limit("max_eval_samples") : limit("max_train_samples") / (1 - heldOut);
    const double wanted = (std::min(limit("take"), used) * Spare) + SpareRows;
    return wanted < MostListedRows ? std::optional<std::int64_t>(std::llround(wanted)) : std::nullopt;
}

std::vector<std::int64_t> firstOfEachClass(std::span<const std::string> labels, std::int64_t wanted)
{
    std::unordered_map<std::string_view, std::int64_t> quotas;
    for (const std::string& label : labels) {
        ++quotas[label];
    }
    for (auto& [label, quota] : quotas) {
        quota = divideUp(quota * std::min(wanted, std::ssize(labels)), std::ssize(labels));
    }
    std::vector<std::int64_t> places;
    for (std::int64_t place = 0; place < std::ssize(labels); ++place) {
        if (quotas[labels[place]]-- > 0) {
            places.push_back(place);
        }
    }
    return places;
}

} // namespace headroom
