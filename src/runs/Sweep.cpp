#include "runs/Sweep.h"

#include "core/Error.h"
#include "core/WholeNumbers.h"
#include "formats/AtomicWrite.h"
#include "runs/Destination.h"
#include "runs/RunList.h"

#include <fmt/ranges.h>

#include <map>
#include <ranges>

namespace fs = std::filesystem;

namespace headroom {

Json toJson(const GridSetting& setting)
{
    Json json = Json::object();
    for (const auto& [name, value] : setting) {
        json[name] = value;
    }
    return json;
}

Json toJson(const SweepPlace& place)
{
    return {{"id", place.id},
            {"title", place.title},
            {"index", place.index},
            {"runs", place.runs},
            {"setting", toJson(place.setting)},
            {"fold", place.fold},
            {"folds", place.folds}};
}

SweepPlace sweepPlaceFromJson(const Json& json)
{
    SweepPlace place{.id = json.at("id").get<std::string>(),
                     .title = json.at("title").get<std::string>(),
                     .index = wholeNumber(json.at("index")),
                     .runs = wholeNumber(json.at("runs")),
                     .fold = json.at("fold").get<std::string>(),
                     .folds = wholeNumber(json.at("folds"))};
    for (const auto& [name, value] : json.at("setting").items()) {
        place.setting.emplace_back(name, value.get<std::string>());
    }
    return place;
}

std::string describeSetting(const GridSetting& setting)
{
    const auto describe = [](const auto& option) { return option.first + ' ' + option.second; };
    return fmt::format("{}", fmt::join(setting | std::views::transform(describe), ", "));
}

std::string describePlace(const SweepPlace& place)
{
    GridSetting all = place.setting;
    if (place.folds > 0) {
        all.emplace_back("fold", place.fold);
    }
    return describeSetting(all);
}

void writeSweepPlace(const fs::path& run, const SweepPlace& place)
{
    writeFileAtomically(run / SweepFile, toText(toJson(place), 2) + '\n');
}

std::optional<SweepPlace> readSweepPlace(const fs::path& run)
{
    if (std::error_code absent; !fs::exists(run / SweepFile, absent)) {
        return std::nullopt;
    }
    try {
        return sweepPlaceFromJson(readJsonFile(run / SweepFile));
    } catch (const Error&) {
        return std::nullopt;
    } catch (const Json::exception&) {
        return std::nullopt;
    }
}

std::vector<fs::path> foldRunsOf(const fs::path& run)
{
    const std::optional<SweepPlace> own = readSweepPlace(run);
    if (!own || own->folds == 0) {
        return {};
    }
    std::map<std::int64_t, fs::path> byIndex{{own->index, resolved(run)}};
    for (const fs::path& other : listRuns()) {
        const std::optional<SweepPlace> place = readSweepPlace(other);
        if (place && place->id == own->id && place->setting == own->setting) {
            byIndex.try_emplace(place->index, other);
        }
    }
    const auto folders = byIndex | std::views::values;
    return {folders.begin(), folders.end()};
}

} // namespace headroom
