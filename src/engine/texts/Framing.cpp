#include "engine/texts/Framing.h"

#include "text/Languages.h"

#include <algorithm>

namespace fs = std::filesystem;

namespace headroom {
namespace {

constexpr std::string_view NoPrefix = "none";

Json tokenizerConfigOf(const ModelSource& source)
{
    const fs::path file = source.tokenizerFolder / "tokenizer_config.json";
    return !source.tokenizerFolder.empty() && fs::exists(file) ? readJsonFile(file) : Json::object();
}

std::string textIn(const Json& json, std::string_view key)
{
    const Json value = memberOr(json, key, Json());
    return value.is_string() ? value.get<std::string>() : "";
}

std::string firstOf(std::initializer_list<std::string> texts)
{
    const auto* const found = std::ranges::find_if_not(texts, &std::string::empty);
    return found == texts.end() ? "" : *found;
}

/// For NLLB and M2M100, which spell their codes differently.
TokenizerSettings translatorsLanguages(const ModelSource& source, const Options& options, const TextProfile& texts,
                                       bool isNewRun)
{
    const Json saved = tokenizerConfigOf(source);
    const std::string kind =
        firstOf({textIn(saved, "tokenizer_class"), source.config.text("tokenizer_class", ""), "M2M100"});
    const bool namesScripts = kind.starts_with("Nllb");
    if (source.tokenizerFolder.empty() || (!namesScripts && !kind.starts_with("M2M100"))) {
        return {}; // it has no tokens for languages
    }
    const bool keepsSaved = !isNewRun && !textIn(saved, "tgt_lang").empty();
    const auto choose = [&](const char* option, const char* key, const std::string& ofData) {
        const std::string code = firstOf({options.text(option), keepsSaved ? "" : ofData, textIn(saved, key)});
        const bool isOwn = namesScripts ? code.find('_') != std::string::npos : code.size() == 2;
        return isOwn ? code : firstOf({namesScripts ? scriptLanguageCode(code) : shortLanguageCode(code), code});
    };
    TokenizerSettings settings{.sourceLanguage = choose("source_lang", "src_lang", texts.inputLanguage),
                               .targetLanguage = choose("target_lang", "tgt_lang", texts.targetLanguage)};
    if (settings.targetLanguage.empty()) {
        throw badInput("{} must be told which language to write. Set target_lang and source_lang, such as {}.",
                       source.name, namesScripts ? "hin_Deva and eng_Latn" : "hi and en");
    }
    return settings;
}

bool isMultilingual(const ModelSource& whisper)
{
    constexpr std::int64_t EnglishOnlyVocabulary = 51'864;
    return whisper.generation.flag("is_multilingual", whisper.config.size("vocab_size", 1) != EnglishOnlyVocabulary);
}

TokenizerSettings whispersLanguage(const ModelSource& source, const Options& options)
{
    std::string saved = textIn(source.generation.json(), "language");
    std::erase_if(saved,
                  [](char character) { return std::string_view("<|>").find(character) != std::string_view::npos; });
    const std::string named = firstOf({options.text("source_lang"), saved});
    if (!isMultilingual(source)) {
        if (!named.empty() && !sameLanguage(named, "en")) {
            throw badInput("source_lang is {}, but {} knows only English.", named, source.name);
        }
        return {};
    }
    return {.sourceLanguage = named, .speechTask = "transcribe"};
}

/// T5's config lists those that it was trained with.
std::string listedPrefix(const ModelSource& source, const Options& options, const TextProfile& texts)
{
    const std::string use = fmt::format(
        "translation_{}_to_{}", shortLanguageCode(firstOf({options.text("source_lang"), texts.inputLanguage})),
        shortLanguageCode(firstOf({options.text("target_lang"), texts.targetLanguage})));
    return textIn(memberOr(memberOr(source.config.json(), "task_specific_params", Json()), use, Json()), "prefix");
}

/// Unless it was the listed one for the languages of its day, which need not be these.
std::string savedPrefix(const ModelSource& source, bool isNewRun)
{
    const std::string saved = source.savedOptions().text("prefix");
    const Json listed = memberOr(source.config.json(), "task_specific_params", Json());
    const bool wasListed = std::any_of(listed.items().begin(), listed.items().end(), [&](const auto& use) {
        return use.key().starts_with("translation") && textIn(use.value(), "prefix") == saved;
    });
    return isNewRun && wasListed ? "" : saved;
}

std::optional<Notice> noticeOfLanguages(const TokenizerSettings& languages, const Options& options,
                                        const TextProfile& texts, bool isNewRun)
{
    const std::string from = firstOf({languages.sourceLanguage, "English"});
    const std::string& to = languages.targetLanguage;
    const auto differ = [](const std::string& ofData, const std::string& used) {
        return !ofData.empty() && !sameLanguage(ofData, used);
    };
    Notice notice{.title = fmt::format("From {} to {}", from, to),
                  .detail = "If that is wrong, set source_lang and target_lang."};
    if (differ(texts.inputLanguage, from) || differ(texts.targetLanguage, to)) {
        notice.severity = Severity::Warning;
        notice.detail = fmt::format("The data seems to go from {} to {}. source_lang and target_lang set the model's.",
                                    firstOf({texts.inputLanguage, from}), firstOf({texts.targetLanguage, to}));
    } else if (!isNewRun || (options.isSet("source_lang") && options.isSet("target_lang"))) {
        return std::nullopt;
    }
    return notice;
}

} // namespace

Framing::Framing(const ModelSource& source, const Options& options, const TextProfile& texts, bool isNewRun)
{
    if (source.family->modelType == "m2m_100") {
        languages = translatorsLanguages(source, options, texts, isNewRun);
        if (const auto notice = noticeOfLanguages(languages, options, texts, isNewRun);
            notice && !languages.targetLanguage.empty()) {
            notices.push_back(*notice);
        }
    } else if (source.family->modelType == "whisper") {
        languages = whispersLanguage(source, options);
    } else if (source.task == TaskKind::TextToText) { // they choose only the columns and the prefix
        settled = {{"source_lang", firstOf({options.text("source_lang"), texts.inputLanguage})},
                   {"target_lang", firstOf({options.text("target_lang"), texts.targetLanguage})}};
    }
    for (const auto& [option, code] :
         {std::pair("source_lang", languages.sourceLanguage), std::pair("target_lang", languages.targetLanguage)}) {
        if (!code.empty()) {
            settled.set(option, code);
        }
    }
    if (infoOf(source.task).hears) {
        return;
    }
    const std::string saved = savedPrefix(source, isNewRun);
    const std::string chosen =
        firstOf({options.text("prefix"), saved, listedPrefix(source, options, texts), std::string(NoPrefix)});
    settled.set("prefix", chosen);
    prefix = chosen == NoPrefix ? "" : chosen;
    if (!prefix.empty() && !options.isSet("prefix") && (isNewRun || chosen != saved)) {
        notices.push_back(
            {.title = "Each input gets a prefix",
             .detail = fmt::format("It is \"{}\", which the model knows. The prefix option sets another, or "
                                   "none.",
                                   prefix)});
    }
}

ModelConfig withWhispersTables(const ModelSource& source, const Tokenizer& tokenizer)
{
    ModelConfig config = source.generation;
    const std::optional<TokenId> start = tokenizer.idOf("<|startoftranscript|>");
    const std::optional<TokenId> translate = tokenizer.idOf("<|translate|>");
    if (source.family->modelType != "whisper" || config.has("lang_to_id") || !start || !translate) {
        return config;
    }
    Json tables = {{"is_multilingual", isMultilingual(source)},
                   {"no_timestamps_token_id", valueOrNull(tokenizer.idOf("<|notimestamps|>"))}};
    if (isMultilingual(source)) {
        tables["task_to_id"] = {{"translate", *translate},
                                {"transcribe", valueOrNull(tokenizer.idOf("<|transcribe|>"))}};
        for (TokenId language = *start + 1; language < *translate; ++language) {
            tables["lang_to_id"][tokenizer.tokenOf(language)] = language;
        }
    }
    config.update(tables);
    return config;
}

} // namespace headroom
