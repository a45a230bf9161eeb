#include "ui/state/DataSummary.h"

#include "core/DataSources.h"
#include "data/Names.h"

#include <algorithm>
#include <numeric>

namespace headroom {
namespace {

void countClips(DataSummary& summary, const Dataset& dataset)
{
    std::map<std::pair<Split, std::string_view>, std::int64_t> named;
    summary.classes.resize(dataset.classes.size());
    for (const Entry& entry : dataset.entries) {
        const auto split = static_cast<std::size_t>(entry.split);
        ++summary.clips.at(split);
        ++named[{entry.split, entry.splitName}];
        for (const int label : entry.labels()) {
            ++summary.classes.at(label).at(split);
        }
    }
    for (const auto& [key, clips] : named) {
        summary.splits.push_back({.split = key.first, .name = std::string(key.second), .clips = clips});
    }
}

void listFolds(DataSummary& summary, const Dataset& dataset)
{
    std::array<std::set<std::string>, 3> folds;
    for (const Entry& entry : dataset.entries) {
        folds.at(static_cast<std::size_t>(entry.split)).insert(entry.fold);
    }
    std::vector<std::string> all;
    for (std::size_t split = 0; split < folds.size(); ++split) {
        const std::vector<std::string> own(folds.at(split).begin(), folds.at(split).end());
        summary.foldsOfSplit.at(split) = distinctNames(own);
        all.insert(all.end(), own.begin(), own.end());
    }
    summary.folds = distinctNames(all);
}

void measureSound(DataSummary& summary, const Dataset& dataset)
{
    for (const Entry& entry : dataset.entries) {
        summary.streamed = summary.streamed || isRemote(entry.id) || isRemote(dataset.root.native());
        if (entry.estimated) {
            ++summary.estimated;
            continue;
        }
        summary.seconds += entry.audio.seconds();
        summary.channels.insert(entry.audio.channels);
        if (entry.portion == Portion::Window) {
            summary.hasWindows = true;
            summary.windowSeconds = std::max(summary.windowSeconds, entry.audio.seconds());
        }
    }
    summary.rates = sampleRateCounts(dataset);
    summary.durations = durationBins(dataset);
}

} // namespace

std::int64_t totalOf(const SplitCounts& counts)
{
    return std::reduce(counts.begin(), counts.end());
}

DataSummary summaryOf(const Dataset& dataset)
{
    DataSummary summary;
    countClips(summary, dataset);
    listFolds(summary, dataset);
    if (infoOf(dataset.task).hears) {
        measureSound(summary, dataset);
    }
    for (const std::int64_t entry : dataset.sampleEntries) {
        summary.samples.push_back(excerptOf(dataset.textsOf(entry)));
    }
    return summary;
}

} // namespace headroom
