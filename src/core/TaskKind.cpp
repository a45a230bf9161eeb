#include "core/TaskKind.h"

#include "core/Options.h"

#include <algorithm>
#include <array>

namespace headroom {
namespace {

/// In the order of TaskKind.
constexpr auto Tasks = std::to_array<TaskInfo>({
    {.kind = TaskKind::AudioClassification,
     .name = "audio-classification",
     .title = "Audio classification",
     .noun = "clip",
     .model = "small-cnn",
     .bestMetric = "accuracy",
     .hears = true,
     .classifies = true},
    {.kind = TaskKind::SpeechRecognition,
     .name = "speech-recognition",
     .title = "Speech recognition",
     .noun = "clip",
     .model = "openai/whisper-tiny",
     .bestMetric = "wer",
     .hears = true},
    {.kind = TaskKind::TextClassification,
     .name = "text-classification",
     .title = "Text classification",
     .noun = "text",
     .model = "google-bert/bert-base-uncased",
     .bestMetric = "accuracy",
     .classifies = true},
    {.kind = TaskKind::TextToText,
     .name = "text2text",
     .title = "Text to text",
     .noun = "pair",
     .model = "google-t5/t5-small",
     .bestMetric = "bleu"},
    {.kind = TaskKind::ImageSegmentation,
     .name = "image-segmentation",
     .title = "Image segmentation",
     .noun = "image",
     .model = "nvidia/mit-b0",
     .bestMetric = "mean_iou",
     .segments = true},
});

} // namespace

std::span<const TaskInfo> taskTable()
{
    return Tasks;
}

const TaskInfo& infoOf(TaskKind task)
{
    return Tasks.at(static_cast<std::size_t>(task));
}

std::optional<TaskKind> taskNamed(std::string_view name)
{
    const auto found = std::ranges::find(taskTable(), name, &TaskInfo::name);
    return found == taskTable().end() ? std::nullopt : std::optional(found->kind);
}

std::optional<TaskKind> chosenTask(const Options& options)
{
    return taskNamed(options.text("task"));
}

Options withTask(Options options, TaskKind task)
{
    options.set("task", infoOf(task).name);
    return options;
}

} // namespace headroom
