#include "core/ModelCatalog.h"

#include <algorithm>
#include <array>

namespace headroom {

std::span<const CatalogModel> modelCatalog()
{
    using enum TaskKind;
    static const auto models = std::to_array<CatalogModel>({
        {.name = "MIT/ast-finetuned-audioset-10-10-0.4593",
         .title = "AST",
         .kind = "ast",
         .suits = "Everyday, animal and machine sounds. Pretrained on AudioSet.",
         .parameters = 86'187'264},
        {.name = "facebook/wav2vec2-base-960h",
         .title = "wav2vec2 base",
         .kind = "wav2vec2",
         .suits = "Speech: language, speaker, keywords and transcripts. Pretrained on English.",
         .parameters = 94'371'712,
         .tasks = {AudioClassification, SpeechRecognition}},
        {.name = "small-cnn",
         .title = "Small CNN",
         .kind = "small-cnn",
         .suits = "A quick baseline that trains from scratch, even without a GPU.",
         .parameters = 307'888,
         .pretrained = false},
        {.name = "openai/whisper-tiny",
         .title = "Whisper tiny",
         .kind = "whisper",
         .suits = "Speech in many languages, up to 30 s at a time. Small and quick.",
         .parameters = 37'760'640,
         .tasks = {SpeechRecognition, AudioClassification}},
        {.name = "google-bert/bert-base-uncased",
         .title = "BERT base",
         .kind = "bert",
         .suits = "English text of any kind, up to 512 tokens. Ignores case.",
         .parameters = 108'891'648,
         .tasks = {TextClassification}},
        {.name = "distilbert/distilgpt2",
         .title = "DistilGPT2",
         .kind = "gpt2",
         .suits = "English text up to 1,024 tokens, with half of BERT's layers.",
         .parameters = 81'912'576,
         .tasks = {TextClassification}},
        {.name = "microsoft/biogpt",
         .title = "BioGPT",
         .kind = "biogpt",
         .suits = "Biomedical English. Pretrained on PubMed abstracts.",
         .parameters = 346'763'264,
         .tasks = {TextClassification}},
        {.name = "google-t5/t5-small",
         .title = "T5 small",
         .kind = "t5",
         .suits = "English to German, French or Romanian, and summaries.",
         .parameters = 60'506'624,
         .tasks = {TextToText}},
        {.name = "facebook/nllb-200-distilled-600M",
         .title = "NLLB 600M",
         .kind = "m2m100",
         .suits = "Translation among 200 languages. For non-commercial use.",
         .parameters = 615'073'792,
         .tasks = {TextToText}},
        {.name = "nvidia/mit-b0",
         .title = "SegFormer b0",
         .kind = "segformer",
         .suits = "Small and quick. Pretrained on ImageNet. For non-commercial use.",
         .parameters = 3'319'392,
         .tasks = {ImageSegmentation}},
        {.name = "nvidia/mit-b2",
         .title = "SegFormer b2",
         .kind = "segformer",
         .suits = "More exact, and wants a GPU. For non-commercial use.",
         .parameters = 24'196'288,
         .tasks = {ImageSegmentation}},
    });
    return models;
}

const CatalogModel* findCatalogModel(std::string_view name)
{
    const auto models = modelCatalog();
    const auto found = std::ranges::find(models, name, &CatalogModel::name);
    return found == models.end() ? nullptr : &*found;
}

} // namespace headroom
