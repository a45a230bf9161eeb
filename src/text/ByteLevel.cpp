#include "text/Kinds.h"
#include "text/Languages.h"
#include "text/Pipeline.h"
#include "text/TextPattern.h"
#include "text/TokenizerConfig.h"
#include "text/Unicode.h"

namespace headroom {
namespace {

VocabularyFile fillByteLevel(TokenizerParts& parts)
{
    constexpr std::string_view End = "<|endoftext|>";
    applyDefaults(parts, {{"bos_token", End}, {"eos_token", End}, {"unk_token", End}});
    VocabularyFile file = parts.files.has("tokenizer.json") ? readForClass(parts.files, "BPE")
                                                            : VocabularyFile{.vocabulary = readVocabJson(parts.files),
                                                                             .merges = readMerges(parts.files)};
    takeVocabulary(parts, file);
    addSpecialTokens(parts);
    const Json step{{"type", "ByteLevel"}, {"add_prefix_space", memberOr(parts.config, "add_prefix_space", false)}};
    setSteps(parts, step, bpeEncoder(parts.tokens.vocabulary(), file.merges, {}), step);
    parts.mayCleanSpaces = false;
    return file;
}

/// ICU has most of the English names that Whisper's languages go by.
bool isNameOf(const std::string& code, std::string_view name)
{
    static const std::map<std::string_view, std::string_view> otherNames{
        {"castilian", "es"}, {"flemish", "nl"},   {"haitian", "ht"},   {"javanese", "jw"},  {"letzeburgesch", "lb"},
        {"maori", "mi"},     {"moldavian", "ro"}, {"moldovan", "ro"},  {"myanmar", "my"},   {"nynorsk", "nn"},
        {"panjabi", "pa"},   {"pushto", "ps"},    {"sinhalese", "si"}, {"valencian", "ca"},
    };
    if (const auto other = otherNames.find(unicode::lowerCase(name)); other != otherNames.end()) {
        return other->second == code;
    }
    return unicode::lowerCase(name) == code || sameLanguage(name, code);
}

/// Whisper's languages are the tokens between those of the start and of the first task.
std::pair<std::string, TokenId> whisperLanguage(const TokenTable& tokens, std::string_view language)
{
    const TokenId start = tokens.requiredId("<|startoftranscript|>");
    const TokenId end = tokens.requiredId("<|translate|>");
    std::vector<std::string> codes;
    for (const auto& [id, token] : tokens.added()) {
        if (id > start && id < end && token.content.size() > 4) {
            codes.push_back(token.content.substr(2, token.content.size() - 4));
            if (isNameOf(codes.back(), language)) {
                return {codes.back(), id};
            }
        }
    }
    std::ranges::sort(codes);
    throw badInput("This Whisper has no language {}. Expected one of {}.", language, fmt::join(codes, ", "));
}

} // namespace

void fillGpt2(TokenizerParts& parts, const TokenizerSettings& /*settings*/)
{
    const VocabularyFile file = fillByteLevel(parts);
    if (parts.files.has("tokenizer.json")) {
        parts.sourceFrame = describedFrame(parts, file);
        return;
    }
    if (memberOr(parts.config, "add_bos_token", false)) {
        parts.sourceFrame.before = {requiredNamedToken(parts, "bos_token")};
    }
    if (memberOr(parts.config, "add_eos_token", false)) {
        parts.sourceFrame.after = {requiredNamedToken(parts, "eos_token")};
    }
}

void fillWhisper(TokenizerParts& parts, const TokenizerSettings& settings)
{
    fillByteLevel(parts);
    Json& config = parts.config;
    if (!settings.sourceLanguage.empty()) {
        config["language"] = settings.sourceLanguage;
        config["task"] = memberOr<std::string>(config, "task", "transcribe");
    }
    if (!settings.speechTask.empty()) {
        config["task"] = settings.speechTask;
    }

    TokenFrame& frame = parts.sourceFrame;
    frame = {.before = {parts.tokens.requiredId("<|startoftranscript|>")},
             .after = {requiredNamedToken(parts, "eos_token")}};
    if (const auto language = optionalMember<std::string>(config, "language")) {
        const auto [code, id] = whisperLanguage(parts.tokens, *language);
        config["language"] = code;
        frame.before.push_back(id);
    }
    if (const auto task = optionalMember<std::string>(config, "task")) {
        if (*task != "transcribe" && *task != "translate") {
            throw badInput("Whisper has no task {}. Expected transcribe or translate.", *task);
        }
        frame.before.push_back(parts.tokens.requiredId(fmt::format("<|{}|>", *task)));
    }
    if (!memberOr(config, "predict_timestamps", false)) {
        frame.before.push_back(parts.tokens.requiredId("<|notimestamps|>"));
    }

    // Timestamps are not special tokens, but they are no part of a transcript either.
    parts.join = [join = std::move(parts.join)](std::span<const std::string_view> tokens) {
        static const TextPattern timestamp(R"(<\|\d+\.\d+\|>)");
        return timestamp.replaceAll(unicode::repaired(join(tokens)), "");
    };
}

} // namespace headroom
