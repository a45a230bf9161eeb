#include "text/Kinds.h"
#include "text/TokenizerConfig.h"
#include "text/Unicode.h"

#include <algorithm>
#include <array>

namespace fs = std::filesystem;

namespace headroom {
namespace {

struct Kind {
    std::string_view className;
    std::string_view modelType; ///< of config.json, which decides where no class is named
    void (*fill)(TokenizerParts&, const TokenizerSettings&);
    std::string_view ownFiles{}; ///< its vocabulary in its own format, with spaces between the names
    bool readsTokenizerJson = true;
};

constexpr auto Kinds = std::to_array<Kind>({
    {.className = "BertTokenizer", .modelType = "bert", .fill = fillBert, .ownFiles = "vocab.txt"},
    {.className = "DistilBertTokenizer", .modelType = "distilbert", .fill = fillBert, .ownFiles = "vocab.txt"},
    {.className = "GPT2Tokenizer", .modelType = "gpt2", .fill = fillGpt2, .ownFiles = "vocab.json merges.txt"},
    {.className = "WhisperTokenizer", .modelType = "whisper", .fill = fillWhisper, .ownFiles = "vocab.json merges.txt"},
    {.className = "T5Tokenizer", .modelType = "t5", .fill = fillT5, .ownFiles = "spiece.model"},
    {.className = "NllbTokenizer", .modelType = "nllb", .fill = fillNllb, .ownFiles = "sentencepiece.bpe.model"},
    {.className = "M2M100Tokenizer",
     .modelType = "m2m_100",
     .fill = fillM2m100,
     .ownFiles = "vocab.json sentencepiece.bpe.model",
     .readsTokenizerJson = false},
    {.className = "BioGptTokenizer",
     .modelType = "biogpt",
     .fill = fillBioGpt,
     .ownFiles = "vocab.json merges.txt",
     .readsTokenizerJson = false},
    {.className = "Wav2Vec2CTCTokenizer",
     .modelType = "wav2vec2",
     .fill = fillCtc,
     .ownFiles = "vocab.json",
     .readsTokenizerJson = false},
    {.className = "PreTrainedTokenizerFast", .modelType = "", .fill = fillDescribed},
    {.className = "TokenizersBackend", .modelType = "", .fill = fillDescribed},
});

const Kind& kindOf(const TokenizerFiles& files, const Json& config)
{
    const fs::path& folder = files.folder();
    auto name = memberOr<std::string>(config, "tokenizer_class", "");
    std::string modelType;
    if (std::error_code ignored; name.empty() && fs::exists(folder / "config.json", ignored)) {
        const Json model = readJsonFile(folder / "config.json");
        name = memberOr<std::string>(model, "tokenizer_class", "");
        modelType = memberOr<std::string>(model, "model_type", "");
    }
    if (name.empty() && modelType.empty() && !files.has("tokenizer.json")) {
        throw badInput("{} holds no tokenizer. Expected tokenizer.json, a tokenizer_class in tokenizer_config.json, or "
                       "a model_type in config.json.",
                       folder.string());
    }
    for (const Kind& kind : Kinds) {
        if (name.empty() ? kind.modelType == modelType
                         : name == kind.className || name == fmt::format("{}Fast", kind.className)) {
            return kind;
        }
    }
    throw badInput("The tokenizer {} in {} is not supported. Supported: {}.",
                   name.empty() ? "of the model type " + modelType : name, folder.string(),
                   fmt::join(Kinds | std::views::transform(&Kind::className), ", "));
}

} // namespace

std::vector<std::vector<std::string_view>> vocabularySources(const fs::path& folder)
{
    const Kind* kind = &Kinds.back();
    try {
        const TokenizerFiles files(folder);
        kind = &kindOf(files, readTokenizerConfig(files));
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): loadTokenizer() will say what is wrong
    }
    std::vector<std::vector<std::string_view>> sources;
    if (kind->readsTokenizerJson) {
        sources.push_back({"tokenizer.json"});
    }
    if (!kind->ownFiles.empty()) {
        sources.push_back(unicode::split(kind->ownFiles));
    }
    return sources;
}

std::shared_ptr<const Tokenizer> loadTokenizer(const fs::path& folder, const TokenizerSettings& settings)
{
    try {
        TokenizerFiles files(folder);
        Json config = readTokenizerConfig(files);
        TokenizerParts parts{.files = std::move(files), .config = std::move(config)};
        const Kind& kind = kindOf(parts.files, parts.config);
        parts.config["tokenizer_class"] = kind.className;
        kind.fill(parts, settings);
        return assembleTokenizer(std::move(parts));
    } catch (const Json::exception& error) {
        const std::string_view reason = error.what();
        throw badInput("The tokenizer's JSON files in {} are damaged: {}.", folder.string(),
                       reason.substr(reason.find("] ") + 2));
    }
}

} // namespace headroom
