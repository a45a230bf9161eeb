#include "engine/train/Usage.h"

#include "data/ClipReader.h"
#include "data/TextInputs.h"

namespace headroom {
namespace {

/// Defines `samples`.
std::string readingOfClip(const RunSetup& setup)
{
    const std::optional<std::int64_t> channel = setup.options.optionalInteger("channel");
    return fmt::format(R"(import soundfile, soxr, torch

folder, file = ".", "clip.wav"
samples, rate = soundfile.read(file, dtype="float32", always_2d=True)
samples = soxr.resample({}, rate, {})
)",
                       channel ? fmt::format("samples[:, {}]", *channel) : "samples.mean(1)",
                       setup.model->recipe().sampleRate);
}

/// Defines `tokenizer`, `model` and `inputs`.
std::string readingOfText(const RunSetup& setup)
{
    const TextRecipe& recipe = setup.text.recipe;
    return fmt::format(R"(import torch
from transformers import {0}, AutoTokenizer

folder, text = ".", "Your text."
tokenizer = AutoTokenizer.from_pretrained(folder)
model = {0}.from_pretrained(folder)
inputs = tokenizer({1}text, truncation=True, max_length={2}, return_tensors="pt")
)",
                       autoClassOf(setup), recipe.prefix.empty() ? "" : toText(Json(recipe.prefix)) + " + ",
                       recipe.maxInputTokens);
}

/// Prints the labels that `scores` come to.
std::string verdictOf(const LabelRules& rules)
{
    return fmt::format("print({}, scores)\n",
                       rules.multiLabel ? "[name for index, name in model.config.id2label.items() if scores[index] >= "
                                          "model.config.thresholds[name]]"
                                        : "model.config.id2label[scores.argmax().item()]");
}

std::string classifyingClips(const RunSetup& setup, const LabelRules& rules)
{
    return fmt::format(R"({}
{}
def scores_of(samples, length={}):
    count = 1 if len(samples) <= {} * length else -(-len(samples) // length)  # windows that cover the clip
    starts = [index * (len(samples) - length) // max(count - 1, 1) for index in range(count)]
    with torch.no_grad():
        logits = torch.cat([logits_of(samples[start : start + length]) for start in starts])
    return {}

scores = scores_of(samples)
{})",
                       readingOfClip(setup), setup.model->describe().usage, setup.model->recipe().maxSamples,
                       OneWindowSlack, rules.multiLabel ? "logits.amax(0).sigmoid()" : "logits.softmax(-1).mean(0)",
                       verdictOf(rules));
}

std::string transcribing(const RunSetup& setup)
{
    return fmt::format(
        R"({0}
from transformers import {1}, AutoFeatureExtractor, AutoTokenizer

extractor = AutoFeatureExtractor.from_pretrained(folder)
tokenizer = AutoTokenizer.from_pretrained(folder)
model = {1}.from_pretrained(folder)
inputs = extractor(samples, sampling_rate={2}, return_tensors="pt")
with torch.no_grad():
    {3}
print(output)
)",
        readingOfClip(setup), autoClassOf(setup), setup.model->recipe().sampleRate,
        usesCtc(setup.text.recipe)
            ? "output = tokenizer.decode(model(**inputs).logits[0].argmax(-1))"
            : "output = tokenizer.decode(model.generate(**inputs)[0], skip_special_tokens=True).strip()");
}

constexpr const char* Segmenting = R"(import torch
from PIL import Image, ImageOps
from transformers import AutoImageProcessor, AutoModelForSemanticSegmentation

folder, file = ".", "image.png"
processor = AutoImageProcessor.from_pretrained(folder)
model = AutoModelForSemanticSegmentation.from_pretrained(folder)

image = ImageOps.exif_transpose(Image.open(file)).convert("RGB")
with torch.no_grad():
    outputs = model(**processor(images=image, return_tensors="pt"))
mask = processor.post_process_semantic_segmentation(outputs, target_sizes=[image.size[::-1]])[0]
print([model.config.id2label[label] for label in mask.unique().tolist()])
)";

} // namespace

std::string_view autoClassOf(const RunSetup& setup)
{
    switch (setup.data.task) {
    case TaskKind::AudioClassification:
        return "AutoModelForAudioClassification";
    case TaskKind::SpeechRecognition:
        return usesCtc(setup.text.recipe) ? "AutoModelForCTC" : "AutoModelForSpeechSeq2Seq";
    case TaskKind::TextClassification:
        return "AutoModelForSequenceClassification";
    case TaskKind::ImageSegmentation:
        return "AutoModelForSemanticSegmentation";
    case TaskKind::TextToText:
        break;
    }
    return "AutoModelForSeq2SeqLM";
}

std::string usageOf(const RunSetup& setup, const LabelRules& rules)
{
    switch (setup.data.task) {
    case TaskKind::AudioClassification:
        return classifyingClips(setup, rules);
    case TaskKind::SpeechRecognition:
        return transcribing(setup);
    case TaskKind::TextClassification:
        return fmt::format("{}with torch.no_grad():\n    scores = model(**inputs).logits[0].{}\n{}",
                           readingOfText(setup), rules.multiLabel ? "sigmoid()" : "softmax(-1)", verdictOf(rules));
    case TaskKind::ImageSegmentation:
        return Segmenting;
    case TaskKind::TextToText:
        break;
    }
    return readingOfText(setup) +
           R"(output = tokenizer.decode(model.generate(input_ids=inputs.input_ids)[0], skip_special_tokens=True).strip()
print(output)
)";
}

} // namespace headroom
