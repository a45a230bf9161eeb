#include "runs/SweepPlan.h"

#include "core/DataSources.h"
#include "core/OptionTable.h"
#include "core/OptionValue.h"
#include "core/Presets.h"
#include "core/RunFile.h"
#include "core/Trimmed.h"
#include "data/Folds.h"
#include "data/Names.h"
#include "data/OpenDataset.h"
#include "runs/Destination.h"

#include <algorithm>
#include <array>
#include <random>
#include <ranges>
#include <utility>

namespace fs = std::filesystem;

namespace headroom {
namespace {

/// Cross-validation alone says what is held out.
constexpr auto HoldoutOptions =
    std::to_array<std::string_view>({"eval_data", "eval_split", "eval_fold", "eval_fraction"});
/// The folds are found once, for every setting.
constexpr auto FoldOptions =
    std::to_array<std::string_view>({"data", "subset", "train_split", "folds", "fold_column", "name_pattern"});

Json listedValues(std::string_view values)
{
    if (Json list = Json::accept(values) ? parseJson(values, "A list") : Json(); list.is_array()) {
        return list;
    }
    Json list = Json::array();
    for (const auto part : std::views::split(values, ',')) {
        list.push_back(std::string(trimmed({part.begin(), part.end()})));
    }
    return list;
}

void checkAxis(const Options& options, const std::string& name, bool crossValidates)
{
    const auto isIn = [&name](const auto& names) { return std::ranges::count(names, name) > 0; };
    if (name == "output_dir") {
        throw badInput("A grid cannot vary output_dir. Set it once, and every run gets a folder in it.");
    }
    if (crossValidates && (isIn(HoldoutOptions) || isIn(FoldOptions))) {
        throw badInput("A grid cannot vary {} under cross-validation, which finds its folds once for all.", name);
    }
    if (name == "preset" && options.isSet("num_train_epochs") && options.isSet("learning_rate")) {
        throw badInput("A preset only gives defaults, and num_train_epochs and learning_rate are set, as they are in a "
                       "run's own run.json. Vary those instead.");
    }
    for (const auto& [idle, winner] : {std::pair("num_train_epochs", "max_steps"), {"warmup_ratio", "warmup_steps"}}) {
        if (name == idle && options.isSet(winner) && options.number(winner) > 0) {
            throw badInput("Varying {} would change nothing, since {} is set and beats it.", idle, winner);
        }
    }
}

std::vector<GridSetting> settingsOf(std::span<const GridAxis> grid)
{
    std::vector<GridSetting> settings(1);
    for (const GridAxis& axis : grid) {
        for (const GridSetting& earlier : std::exchange(settings, {})) {
            for (const std::string& value : axis.values) {
                settings.push_back(earlier);
                settings.back().emplace_back(axis.option, value);
            }
        }
    }
    return settings;
}

std::vector<std::string> foldsOf(const Options& options, const Job& job)
{
    const Dataset dataset = openDataset(options, DataUse::Training, job);
    requireTrainable(dataset);
    // Where the last fold is held out, it is one of them; a validation split of the data's own is not.
    Rows rows;
    for (std::size_t row = 0; row < dataset.entries.size(); ++row) {
        const Split split = dataset.entries[row].split;
        if (split == Split::Train || (split == Split::Validation && !dataset.roles.evalFolds.empty())) {
            rows.push_back(row);
        }
    }
    return Folds(dataset, std::move(rows)).usable();
}

/// Makes `options` hold out nothing but a fold, and returns the folds.
std::vector<std::string> prepareFolds(Options& options, const Job& job)
{
    if (withDefaults(options, {}).text("eval_strategy") == "no") {
        throw badInput("Cross-validation needs scores, but eval_strategy is no.");
    }
    for (const std::string_view name : HoldoutOptions) {
        options.set(name, ""); // which, unlike no value, keeps a preset's out
    }
    // A cap on the training examples could hide a fold, but on the Hub it also spares a download.
    Options survey = options;
    if (std::ranges::none_of(sourcePaths(options), isRemote)) {
        survey.set("max_train_samples", "");
    }
    std::vector<std::string> folds = foldsOf(survey, job);
    if (folds.size() < 2) {
        options.set("folds", DefaultFolds);
        survey.set("folds", DefaultFolds);
        folds = foldsOf(survey, job);
    }
    return folds;
}

std::string titleOf(const Options& options, std::span<const GridAxis> grid, std::size_t folds)
{
    std::vector<std::string> varied;
    std::ranges::transform(grid, std::back_inserter(varied), &GridAxis::option);
    if (folds > 0) {
        varied.push_back(fmt::format("{} {}", folds, options.isSet("folds") ? "drawn folds" : "folds"));
    }
    return fmt::format("{}, over {}", QueueEntry{.options = options}.title(), listOfNames(varied));
}

std::string newSweepId()
{
    std::random_device random;
    return fmt::format("{:08x}{:08x}", random(), random());
}

} // namespace

GridAxis readGridAxis(std::string_view option, std::string_view values)
{
    const OptionSpec& spec = optionSpec(option);
    GridAxis axis{.option = std::string(spec.name)};
    for (const Json& typed : listedValues(values)) {
        if (typed.is_null() || (typed.is_string() && typed.get<std::string>().empty())) {
            throw badInput("One of the values of {} is empty.", spec.name);
        }
        const Options one = withAbsolutePaths({{spec.name, typed}}, fs::current_path());
        std::string text = toOptionText(spec, one.value(spec.name));
        if (std::ranges::count(axis.values, text) > 0) {
            throw badInput("The values of {} hold {} twice.", spec.name, text);
        }
        axis.values.push_back(std::move(text));
    }
    if (axis.values.empty()) {
        throw badInput("{} needs some values, parted by commas.", spec.name);
    }
    return axis;
}

GridAxis readGridAxis(std::string_view typed)
{
    const std::size_t sign = typed.find('=');
    if (sign == std::string_view::npos) {
        throw badInput("Expected an option and its values, such as learning_rate=1e-3,3e-3, but found {}.", typed);
    }
    return readGridAxis(trimmed(typed.substr(0, sign)), typed.substr(sign + 1));
}

std::int64_t checkGrid(const Options& options, std::span<const GridAxis> grid, bool crossValidates)
{
    std::int64_t settings = 1;
    for (const GridAxis& axis : grid) {
        if (std::ranges::count(grid, axis.option, &GridAxis::option) > 1) {
            throw badInput("The grid names {} twice. Give all its values in one list.", axis.option);
        }
        checkAxis(options, axis.option, crossValidates);
        settings *= std::ssize(axis.values);
        if (settings > MostSweepRuns) {
            throw badInput("A sweep may have {} runs, and this grid has more. Try fewer values.", MostSweepRuns);
        }
    }
    return settings;
}

std::vector<QueueEntry> planSweep(const Options& options, std::span<const GridAxis> grid, bool crossValidates,
                                  const Job& job)
{
    const std::int64_t settings = checkGrid(options, grid, crossValidates);
    Options shared = options;
    const std::vector<std::string> folds = crossValidates ? prepareFolds(shared, job) : std::vector<std::string>(1);
    SweepPlace place{.id = newSweepId(),
                     .title = titleOf(shared, grid, crossValidates ? folds.size() : 0),
                     .runs = settings * std::ssize(folds),
                     .folds = crossValidates ? std::ssize(folds) : 0};
    if (place.runs > MostSweepRuns) {
        throw badInput("A sweep may have {} runs, and {} folds make {}. Set folds lower, or try fewer values.",
                       MostSweepRuns, folds.size(), place.runs);
    }
    const fs::path parent = options.text("output_dir");
    if (!parent.empty() && !isVacant(parent)) {
        throw badInput("output_dir must be a new or empty folder, but {} is neither.", parent.string());
    }

    std::vector<QueueEntry> entries;
    for (const GridSetting& setting : settingsOf(grid)) {
        place.setting = setting;
        for (const std::string& fold : folds) {
            place.fold = fold;
            QueueEntry& entry = entries.emplace_back(QueueEntry{.options = shared, .sweep = place});
            for (const auto& [name, value] : setting) {
                entry.options.set(name, value);
            }
            if (crossValidates) {
                entry.options.set("eval_fold", Json::array({fold}));
            }
            ++place.index;
            if (!parent.empty()) {
                const std::string name = fmt::format("{}-{}", resolved(parent).filename().string(), place.index);
                entry.options.set("output_dir", (parent / name).string());
            }
        }
    }
    return entries;
}

} // namespace headroom
