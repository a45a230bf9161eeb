// Dataset::profile(): what the engine is told of a data set before it reads any.

#include "data/Dataset.h"
#include "data/LengthSpread.h"

#include <algorithm>
#include <numeric>

namespace headroom {
namespace {

constexpr std::size_t MostRanks = 101;

std::vector<double> sortedSeconds(const Dataset& dataset, const std::vector<std::int64_t>& rows)
{
    std::vector<double> lengths(rows.size());
    std::ranges::transform(rows, lengths.begin(),
                           [&](std::int64_t row) { return dataset.entries[row].audio.seconds(); });
    std::ranges::sort(lengths);
    return lengths;
}

/// By their means, so that one very long recording adds just its own length.
std::vector<LengthRank> ranksOf(std::span<const double> lengths)
{
    std::vector<LengthRank> ranks;
    for (std::size_t left = std::min(lengths.size(), MostRanks); left > 0; --left) {
        const std::span<const double> part = lengths.first(lengths.size() / left);
        ranks.push_back({.clips = std::ssize(part),
                         .meanSeconds = std::reduce(part.begin(), part.end()) / static_cast<double>(part.size())});
        lengths = lengths.subspan(part.size());
    }
    return ranks;
}

/// Start and end in seconds.
using Stretches = std::vector<std::pair<double, double>>;

/// By recording, in order of time: the windows that the run uses as examples of a call.
std::map<std::string_view, Stretches> windowsOfCalls(const Dataset& dataset)
{
    std::map<std::string_view, Stretches> windows;
    for (const Entry& entry : dataset.entries) {
        if (entry.portion == Portion::Window && entry.split != Split::Unused && entry.label >= 0 &&
            dataset.classes[entry.label] != dataset.backgroundLabel) {
            const double start = static_cast<double>(entry.start) / entry.audio.sampleRate;
            windows[entry.file()].emplace_back(start, start + entry.audio.seconds());
        }
    }
    for (auto& [file, stretches] : windows) {
        std::ranges::sort(stretches);
    }
    return windows;
}

/// Goes by the windows, so that the calls of classes which the run leaves out do not count.
std::vector<CallBand> callBandsOf(const Dataset& dataset)
{
    std::map<std::string_view, CallBand> bands;
    for (const auto& [file, windows] : windowsOfCalls(dataset)) {
        const auto marks = dataset.annotations.find(file);
        if (marks == dataset.annotations.end()) {
            continue;
        }
        for (const Annotation& call : marks->second) {
            const auto window = std::ranges::upper_bound(windows, call.start, {}, &Stretches::value_type::second);
            if (call.highFrequency > 0 && !call.label.empty() && window != windows.end() && window->first <= call.end) {
                const CallBand first{.label = call.label, .lowest = call.lowFrequency};
                CallBand& band = bands.try_emplace(call.label, first).first->second;
                band.lowest = std::min(band.lowest, call.lowFrequency);
                band.highest = std::max(band.highest, call.highFrequency);
            }
        }
    }
    std::vector<CallBand> all;
    all.reserve(bands.size());
    for (auto& [label, band] : bands) {
        all.push_back(std::move(band));
    }
    return all;
}

std::shared_ptr<const TextProfile> textProfileOf(const Dataset& dataset)
{
    TextProfile profile{
        .store = dataset.texts, .inputLanguage = dataset.inputLanguage, .targetLanguage = dataset.targetLanguage};
    for (std::int64_t row = 0; row < std::ssize(dataset.entries); ++row) {
        if (const Entry& entry = dataset.entries[row]; entry.split != Split::Unused && entry.textPlace >= 0) {
            profile.items.push_back({.row = row,
                                     .place = entry.textPlace,
                                     .bytes = entry.textBytes,
                                     .seconds = entry.estimated ? 0 : entry.audio.seconds(),
                                     .validation = entry.split == Split::Validation});
        }
    }
    return std::make_shared<const TextProfile>(std::move(profile));
}

ImageProfile imageProfileOf(const Dataset& dataset)
{
    ImageProfile profile;
    std::vector<ImageSize> trained;
    std::vector<ImageSize> evaluated;
    for (const Entry& entry : dataset.entries) {
        if (entry.split != Split::Unused) {
            const bool trains = entry.split == Split::Train;
            (trains ? trained : evaluated).push_back(entry.image);
            ImageSize& largest = trains ? profile.largest : profile.largestEvaluated;
            largest = {.width = std::max(largest.width, entry.image.width),
                       .height = std::max(largest.height, entry.image.height)};
        }
    }
    std::vector<ImageSize>& sizes = trained.empty() ? evaluated : trained;
    std::ranges::sort(sizes, {}, [](ImageSize size) { return std::pair(size.pixels(), size); });
    profile.usual = sizes.empty() ? ImageSize() : sizes[sizes.size() / 2];
    return profile;
}

} // namespace

DataProfile Dataset::profile() const
{
    const std::vector<std::int64_t> train = rowsOf(Split::Train);
    const std::vector<double> evaluated = sortedSeconds(*this, rowsOf(Split::Validation));
    const std::vector<double> lengths = train.empty() ? evaluated : sortedSeconds(*this, train);
    DataProfile profile{.classes = classes,
                        .trainExamples = std::ssize(train),
                        .evalExamples = std::ssize(evaluated),
                        .longClipSeconds = lengths.empty() ? 0 : lengths[((lengths.size() * 95) - 1) / 100],
                        .clipSeconds = evenRanks(lengths),
                        .longestEvalSeconds = evaluated.empty() ? 0 : evaluated.back(),
                        .evalLengths = ranksOf(evaluated),
                        .multiLabel = multiLabel,
                        .calls = callBandsOf(*this),
                        .task = task,
                        .texts = texts ? textProfileOf(*this) : nullptr,
                        .images = images ? imageProfileOf(*this) : ImageProfile()};
    for (const Entry& entry : entries) {
        if (entry.split != Split::Unused) {
            profile.lengthsGuessed = profile.lengthsGuessed || (entry.estimated && !images);
            profile.highestSampleRate = std::max(profile.highestSampleRate, entry.audio.sampleRate);
        }
    }
    const auto isWindow = [this](std::int64_t row) { return entries[row].portion == Portion::Window; };
    if (!train.empty() && std::ranges::all_of(train, isWindow)) {
        profile.windowSeconds = lengths.back();
    }
    return profile;
}

} // namespace headroom
