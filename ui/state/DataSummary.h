#pragma once

#include "data/Dataset.h"
#include "data/Distributions.h"
#include "ui/state/Excerpts.h"

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace headroom {

/// Examples in each Split.
using SplitCounts = std::array<std::int64_t, 3>;

std::int64_t totalOf(const SplitCounts& counts);

struct NamedSplit {
    Split split = Split::Train;
    std::string name;
    std::int64_t clips = 0;
};

/// All that the window says of a data set as a whole, so that its thread never has to walk the index.
struct DataSummary {
    SplitCounts clips{};
    std::vector<SplitCounts> classes; ///< a clip with several labels counts for each
    /// One for each name, since a held-out split may be called "test", and the unused may be of two kinds.
    std::vector<NamedSplit> splits;
    std::vector<std::string> folds; ///< in natural order
    std::array<std::vector<std::string>, 3> foldsOfSplit;
    bool streamed = false; ///< some of it is on the Hub
    bool hasWindows = false;
    double windowSeconds = 0;   ///< the longest window's
    std::int64_t estimated = 0; ///< clips that have not been read, and that the members below leave out
    double seconds = 0;
    std::set<int> channels;
    std::map<int, std::int64_t> rates;
    std::vector<DurationBin> durations;
    std::vector<Excerpt> samples; ///< of Dataset::sampleEntries
};

DataSummary summaryOf(const Dataset& dataset);

} // namespace headroom
