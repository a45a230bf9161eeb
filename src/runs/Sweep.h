#pragma once

#include "core/Json.h"

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// A sweep is some runs that were queued together: one for each setting of a grid, for each fold of a cross-validation,
// or for each of both. It has no record but the one in each run's folder.

namespace headroom {

inline constexpr std::string_view SweepFile = "sweep.json";

/// One point of a grid: each varied option's name, and its value as a flag would give it.
using GridSetting = std::vector<std::pair<std::string, std::string>>;

/// A run's place in its sweep.
struct SweepPlace {
    std::string id;
    std::string title;
    std::int64_t index = 0; ///< from 0, setting by setting and then fold by fold
    std::int64_t runs = 0;  ///< in the whole sweep
    GridSetting setting;    ///< empty without a grid
    std::string fold;       ///< the one held out; empty without cross-validation
    std::int64_t folds = 0; ///< 0 without cross-validation

    bool operator==(const SweepPlace&) const = default;
};

Json toJson(const GridSetting& setting);
Json toJson(const SweepPlace& place);
/// Throws Json::exception.
SweepPlace sweepPlaceFromJson(const Json& json);

/// "learning_rate 0.001, batch_size 16".
std::string describeSetting(const GridSetting& setting);
/// "learning_rate 0.001, fold 3".
std::string describePlace(const SweepPlace& place);

void writeSweepPlace(const std::filesystem::path& run, const SweepPlace& place);
/// Nothing for a run that is in no sweep, or whose record of it is damaged.
std::optional<SweepPlace> readSweepPlace(const std::filesystem::path& run);

/// If `run` is one fold of a cross-validation: the folds' runs that have the same setting, itself included, in the
/// folds' order. Those still queued or since deleted are absent, and some may be unfinished. Else empty.
std::vector<std::filesystem::path> foldRunsOf(const std::filesystem::path& run);

} // namespace headroom
