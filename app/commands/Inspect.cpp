#include "app/Command.h"
#include "core/RunFile.h"
#include "core/Units.h"
#include "data/Distributions.h"
#include "data/Names.h"
#include "data/OpenDataset.h"
#include "data/SoundChecks.h"
#include "data/images/ImageChecks.h"
#include "data/images/ImageSummary.h"

#include <algorithm>

namespace headroom {
namespace {

/// In the plain output, of each kind; --json lists them all.
constexpr std::int64_t MostProblemsShown = 10;

/// Of every split together, in the order of the classes.
std::vector<std::int64_t> classTotals(const Dataset& dataset)
{
    std::vector<std::int64_t> totals(dataset.classes.size());
    for (const Entry& entry : dataset.entries) {
        for (const int label : entry.labels()) {
            ++totals.at(static_cast<std::size_t>(label));
        }
    }
    return totals;
}

/// Training first, then validation, then the rest.
Json splitCounts(const Dataset& dataset)
{
    Json counts = Json::object();
    for (const Split split : {Split::Train, Split::Validation, Split::Unused}) {
        for (const Entry& entry : dataset.entries) {
            if (entry.split == split) {
                counts[entry.splitName] = memberOr<std::int64_t>(counts, entry.splitName, 0) + 1;
            }
        }
    }
    return counts;
}

Json durationsAsJson(const Dataset& dataset)
{
    Json bins = Json::array();
    for (const DurationBin& bin : durationBins(dataset)) {
        bins.push_back({{"from", bin.from}, {"to", bin.to}, {"clips", bin.clips}});
    }
    return bins;
}

Json sampleRatesAsJson(const Dataset& dataset)
{
    Json rates = Json::object();
    for (const auto& [rate, clips] : sampleRateCounts(dataset)) {
        rates[std::to_string(rate)] = clips;
    }
    return rates;
}

Json pixelSharesAsJson(const Dataset& dataset)
{
    Json shares = Json::object();
    for (std::size_t label = 0; const double share : pixelShares(dataset)) {
        shares[dataset.classes[label++]] = share;
    }
    return shares;
}

Json sizesAsJson(const Dataset& dataset)
{
    Json sizes = Json::array();
    for (const auto& [size, images] : imageSizeCounts(dataset)) {
        sizes.push_back({{"width", size.width}, {"height", size.height}, {"images", images}});
    }
    return sizes;
}

Json datasetAsJson(const Dataset& dataset)
{
    const std::vector<std::int64_t> totals = classTotals(dataset);
    Json classes = Json::object();
    for (std::size_t label = 0; label < totals.size(); ++label) {
        classes[dataset.classes[label]] = totals[label];
    }
    Json problems = Json::array();
    for (const Problem& problem : dataset.problems) {
        problems.push_back({{"item", problem.item},
                            {"kind", problem.kind},
                            {"message", problem.message},
                            {"severity", nameOf(problem.severity)},
                            {"clips", problem.clips},
                            {"classes", problem.classes}});
    }
    return {{"root", dataset.root.string()},
            {"task", infoOf(dataset.task).name},
            {"layout", dataset.layout},
            {"sources", dataset.sourceTitles},
            {"synthetic", dataset.synthetic},
            {"columns", dataset.columns},
            {"input_column", dataset.roles.input},
            {"label_column", dataset.roles.label},
            {"group_column", dataset.roles.group},
            {"fold_column", dataset.roles.fold},
            {"input_language", dataset.inputLanguage},
            {"target_language", dataset.targetLanguage},
            {"examples", dataset.entries.size()},
            {"audio_seconds", dataset.audioSeconds()},
            {"durations", durationsAsJson(dataset)},
            {"sample_rates", sampleRatesAsJson(dataset)},
            {"multi_label", dataset.multiLabel},
            {"split_method", dataset.splitMethod},
            {"splits", splitCounts(dataset)},
            {"classes", classes},
            {"pixel_shares", pixelSharesAsJson(dataset)},
            {"ignored_share", ignoredShare(dataset)},
            {"image_sizes", sizesAsJson(dataset)},
            {"problems", problems}};
}

std::string describeDataset(const Dataset& dataset)
{
    std::string splits;
    const Json counts = splitCounts(dataset);
    for (const auto& [name, count] : counts.items()) {
        splits += fmt::format("{}{} {}", splits.empty() ? "" : ", ", name, formatCount(count.get<std::int64_t>()));
    }
    const std::string data =
        dataset.sourceTitles.size() > 1 ? listOfNames(dataset.sourceTitles) : dataset.root.string();
    const TaskInfo& task = infoOf(dataset.task);
    const std::string sound = task.hears ? fmt::format(", {} of sound", formatDuration(dataset.audioSeconds())) : "";
    const char* output = task.hears ? "Transcript column" : "Output column";
    const double ignored = ignoredShare(dataset);
    Fields fields{{"Data", data + (dataset.synthetic ? " (synthetic)" : "")},
                  {"Task", std::string(task.name)},
                  {"Layout", dataset.layout},
                  {"Examples", countOf(std::ssize(dataset.entries), task.noun) + sound},
                  {"Splits", fmt::format("{} ({})", splits, dataset.splitMethod)}};
    const Fields roles{{task.hears ? "File column" : "Input column", dataset.roles.input},
                       {task.hasClasses() ? "Label column" : output, dataset.roles.label},
                       {"Ignored", ignored > 0 ? fmt::format("{:.3g}% of the pixels", 100 * ignored) : ""},
                       {"Labels", dataset.multiLabel ? fmt::format("several a {}", task.noun) : ""},
                       {"Group column", dataset.roles.group},
                       {"Fold column", dataset.roles.fold}};
    std::ranges::copy_if(roles, std::back_inserter(fields), [](const auto& role) { return !role.second.empty(); });
    return formatFields(fields);
}

std::string describeClasses(const Dataset& dataset)
{
    const std::vector<std::int64_t> totals = classTotals(dataset);
    const std::vector<std::int64_t> train = dataset.classCounts(Split::Train);
    const std::vector<std::int64_t> heldOut = dataset.classCounts(Split::Validation);
    const auto row = [](std::string_view all, std::string_view trained, std::string_view held) {
        return fmt::format("{:>8}{:>8}{:>10}", all, trained, held);
    };
    Fields rows{{countOf(std::ssize(totals), "class", "classes"),
                 row(fmt::format("{}s", infoOf(dataset.task).noun), "train", "held out")}};
    for (std::size_t label = 0; label < totals.size(); ++label) {
        rows.emplace_back("  " + dataset.classes[label],
                          row(formatCount(totals[label]), formatCount(train[label]), formatCount(heldOut[label])));
    }
    if (const std::vector<double> shares = pixelShares(dataset); !shares.empty()) {
        rows.front().second += fmt::format("{:>9}", "pixels");
        for (std::size_t label = 0; label < shares.size(); ++label) {
            rows[label + 1].second += fmt::format("{:>8.2f}%", 100 * shares[label]);
        }
    }
    return formatFields(rows);
}

using Bars = std::vector<std::pair<std::string, std::int64_t>>;

std::string histogram(const std::string& title, const Bars& bars, std::string_view counted = "clips")
{
    constexpr std::int64_t LongestBar = 40;
    const std::int64_t most = std::ranges::max(bars, {}, &Bars::value_type::second).second;
    Fields rows{{title, fmt::format("{:>8}", counted)}};
    for (const auto& [name, clips] : bars) {
        const std::string bar(divideUp(clips * LongestBar, most), '#');
        rows.emplace_back("  " + name, fmt::format("{:>8}{}{}", formatCount(clips), bar.empty() ? "" : "  ", bar));
    }
    return formatFields(rows);
}

/// Empty if no clip has been measured.
std::string describeSound(const Dataset& dataset)
{
    Bars durations;
    for (const DurationBin& bin : durationBins(dataset)) {
        durations.emplace_back(fmt::format("{:g} to {:g} s", bin.from, bin.to), bin.clips);
    }
    Bars rates;
    for (const auto& [rate, clips] : sampleRateCounts(dataset)) {
        rates.emplace_back(formatCount(rate) + " Hz", clips);
    }
    return rates.empty() ? "" : histogram("Duration", durations) + "\n\n" + histogram("Sample rate", rates);
}

std::string describeSizes(const Dataset& dataset)
{
    constexpr std::size_t MostSizes = 8;
    Bars bars;
    for (const auto& [size, images] : imageSizeCounts(dataset)) {
        if (bars.size() <= MostSizes) {
            bars.emplace_back(bars.size() < MostSizes ? fmt::format("{}x{}", size.width, size.height) : "others", 0);
        }
        bars.back().second += images;
    }
    return histogram("Size", bars, "images");
}

std::string describeProblems(const Dataset& dataset)
{
    if (dataset.problems.empty()) {
        return "No problems found.";
    }
    std::string text = countOf(std::ssize(dataset.problems), "problem");
    std::map<std::string, std::int64_t> countByKind;
    for (const Problem& problem : dataset.problems) {
        if (++countByKind[problem.kind] <= MostProblemsShown) {
            const bool namesItem = problem.message.find(problem.item) != std::string::npos;
            text += fmt::format("\n  {}: {}{}", nameOf(problem.severity), namesItem ? "" : problem.item + ": ",
                                problem.message);
        }
    }
    for (const auto& [kind, count] : countByKind) {
        if (count > MostProblemsShown) {
            text += fmt::format("\n  and {} more of the kind {}; --json lists them all",
                                formatCount(count - MostProblemsShown), kind);
        }
    }
    return text;
}

int inspect(const Arguments& arguments, const Context& context)
{
    Json flags = arguments.flags;
    flags["data"] = arguments.text("DATA");
    Dataset dataset = openDataset(readFlags(flags, context.job), DataUse::Training, context.job);
    std::ranges::move(checkSounds(dataset, context.job), std::back_inserter(dataset.problems));
    std::ranges::move(checkImages(dataset, context.job), std::back_inserter(dataset.problems));
    std::ranges::stable_sort(dataset.problems, std::ranges::greater{}, &Problem::severity);
    if (arguments.wantsJson()) {
        context.console.print(toText(datasetAsJson(dataset), 2));
        return 0;
    }
    context.console.print(describeDataset(dataset) + '\n');
    if (!dataset.classes.empty()) {
        context.console.print(describeClasses(dataset) + '\n');
    }
    if (const std::string sound = describeSound(dataset); !sound.empty()) {
        context.console.print(sound + '\n');
    }
    if (dataset.images) {
        context.console.print(describeSizes(dataset) + '\n');
    }
    context.console.print(describeProblems(dataset));
    return 0;
}

} // namespace

Command inspectCommand()
{
    return {.name = "inspect",
            .summary = "Shows a data set's task, layout, splits, classes, lengths and problems.",
            .parameters = {{.name = "DATA", .help = optionSpec("data").help}},
            .listsOption =
                [](const OptionSpec& spec) {
                    return (spec.group == OptionGroup::Data && spec.name != "data") || spec.name == "seed" ||
                           spec.name == "task" || (spec.group == OptionGroup::Image && spec.name != "image_size") ||
                           spec.name.ends_with("_lang");
                },
            .run = inspect};
}

} // namespace headroom
