#include "engine/families/Families.h"

#include "engine/nn/Lora.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

namespace headroom {
namespace {

const HeadMaker* makerOf(const Family& family, HeadKind head)
{
    const auto found = std::ranges::find(family.heads, head, &HeadMaker::kind);
    return found == family.heads.end() ? nullptr : &*found;
}

TaskKind taskOf(const HeadMaker& head)
{
    switch (head.kind) {
    case HeadKind::AudioClassifier:
        return TaskKind::AudioClassification;
    case HeadKind::TextClassifier:
        return TaskKind::TextClassification;
    case HeadKind::TextToText:
        return TaskKind::TextToText;
    case HeadKind::Segmenter:
        return TaskKind::ImageSegmentation;
    case HeadKind::SpeechToText:
    case HeadKind::CtcTranscriber:
        break;
    }
    return TaskKind::SpeechRecognition;
}

bool canDo(const Family& family, std::optional<TaskKind> task)
{
    return !task || std::ranges::count(family.heads, *task, taskOf) > 0;
}

} // namespace

const Family& familyOf(const ModelConfig& config, std::optional<TaskKind> task)
{
    static const std::array families{astFamily(),      bertFamily(),   bioGptFamily(),    gpt2Family(),
                                     m2m100Family(),   resNetFamily(), segFormerFamily(), t5Family(),
                                     wav2Vec2Family(), whisperFamily()};

    auto able = families | std::views::filter([task](const Family& family) { return canDo(family, task); });
    const auto* const found = std::ranges::find(families, config.text("model_type", ""), &Family::modelType);
    if (found == families.end()) {
        throw config.wrongValue("model_type",
                                fmt::format("one that Headroom has ({})",
                                            fmt::join(able | std::views::transform(&Family::modelType), ", ")));
    }
    if (task && !canDo(*found, task)) {
        const auto nameOf = [](const HeadMaker& head) { return infoOf(taskOf(head)).name; };
        throw badInput(
            "The task is {}, and a {} does {}. Choose another model ({}), or set task if the data suits that.",
            infoOf(*task).name, found->title, fmt::join(found->heads | std::views::transform(nameOf), " or "),
            fmt::join(able | std::views::transform(&Family::title), ", "));
    }
    return *found;
}

TaskKind savedTask(const Family& family, const ModelConfig& config)
{
    const std::string architectures = toText(memberOr(config.json(), "architectures", Json()));
    const bool writes = architectures.find("ForCTC") != std::string::npos ||
                        architectures.find("ForConditionalGeneration") != std::string::npos;
    const auto found = std::ranges::find_if(
        family.heads, [writes](const HeadMaker& head) { return infoOf(taskOf(head)).writes() == writes; });
    return taskOf(found == family.heads.end() ? family.heads.front() : *found);
}

std::unique_ptr<Model> buildForTask(const Family& family, const ModelRequest& request)
{
    const auto found = std::ranges::find(family.heads, request.task, taskOf);
    if (found == family.heads.end()) {
        throw badInput("A {} cannot be used for {}.", family.title, infoOf(request.task).name);
    }
    return buildModel(family, found->kind, request);
}

std::unique_ptr<Model> buildModel(const Family& family, HeadKind head, const ModelRequest& request)
{
    const HeadMaker* maker = makerOf(family, head);
    if (maker == nullptr) {
        throw badInput("A {} cannot be used for this task.", family.title);
    }
    std::unique_ptr<Model> model = maker->make(request);
    const Options& options = request.options;
    if (options.text("method") == "head") {
        model->parameters().freezeBackbone();
        if (model->parameters().trainableElements() == 0) {
            throw badInput("A {} has no head to train by itself. Choose the method full or lora.", family.title);
        }
    } else if (options.text("method") == "lora" &&
               addAdapters(model->parameters(), options.integer("lora_rank"), options.number("lora_alpha")) == 0) {
        throw badInput("LoRA adapts a transformer's layers, and a {} has none. Choose the method full or head.",
                       family.title);
    }
    return model;
}

std::string respelled(std::string name, const Spellings& spellings)
{
    for (const auto& [before, after] : spellings) {
        if (const std::size_t at = name.find(before); at != std::string::npos) {
            name.replace(at, before.size(), after);
        }
    }
    return name;
}

ProjectedHead::ProjectedHead(const Scope& root, const ModelRequest& request, std::int64_t width, Init init)
    : m_width(request.config.size("classifier_proj_size", 256))
    , m_projector(root.as(Parameter::Part::Head) / "projector", width, m_width, init)
    , m_classifier(root.as(Parameter::Part::Classes) / "classifier", m_width, request.classes, init)
{
}

std::string autoClassUsage(const AudioRecipe& recipe)
{
    return fmt::format(R"(from transformers import AutoFeatureExtractor, AutoModelForAudioClassification

extractor = AutoFeatureExtractor.from_pretrained(folder)
model = AutoModelForAudioClassification.from_pretrained(folder)

def logits_of(window):
    return model(**extractor(window, sampling_rate={}, return_tensors="pt")).logits
)",
                       recipe.sampleRate);
}

} // namespace headroom
