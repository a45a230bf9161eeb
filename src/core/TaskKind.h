#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace headroom {

class Options;

enum class TaskKind : std::uint8_t {
    AudioClassification,
    SpeechRecognition,
    TextClassification,
    TextToText,
    ImageSegmentation
};

struct TaskInfo {
    TaskKind kind = TaskKind::AudioClassification;
    std::string_view name;       ///< the value of the `task` option
    std::string_view title;      ///< "Speech recognition"
    std::string_view noun;       ///< what one example is called: "clip", "text", "pair", "image"
    std::string_view model;      ///< where neither the options nor the preset name one
    std::string_view bestMetric; ///< likewise
    bool hears = false;          ///< its input is sound
    bool classifies = false;     ///< its output is a class
    bool segments = false;       ///< its input is an image, and its output a class for each pixel

    /// Whether its input is text.
    constexpr bool reads() const { return !hears && !segments; }
    /// Whether its output is text.
    constexpr bool writes() const { return !classifies && !segments; }
    constexpr bool hasTexts() const { return reads() || writes(); }
    constexpr bool hasClasses() const { return !writes(); }
};

std::span<const TaskInfo> taskTable();
const TaskInfo& infoOf(TaskKind task);
std::optional<TaskKind> taskNamed(std::string_view name);

/// Nothing where `task` is left to follow from the data or the model.
std::optional<TaskKind> chosenTask(const Options& options);
Options withTask(Options options, TaskKind task);

} // namespace headroom
