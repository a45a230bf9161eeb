#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace headroom {

class Options;

enum class TaskKind : std::uint8_t { AudioClassification, SpeechRecognition, TextClassification, TextToText };

struct TaskInfo {
    TaskKind kind = TaskKind::AudioClassification;
    std::string_view name;       ///< the value of the `task` option
    std::string_view title;      ///< "Speech recognition"
    std::string_view noun;       ///< what one example is called: "clip", "text", "pair"
    std::string_view model;      ///< where neither the options nor the preset name one
    std::string_view bestMetric; ///< likewise
    bool hears = false;          ///< its input is sound, and else text
    bool classifies = false;     ///< its output is a class, and else text
};

std::span<const TaskInfo> taskTable();
const TaskInfo& infoOf(TaskKind task);
std::optional<TaskKind> taskNamed(std::string_view name);

/// Nothing where `task` is left to follow from the data or the model.
std::optional<TaskKind> chosenTask(const Options& options);
Options withTask(Options options, TaskKind task);

} // namespace headroom
