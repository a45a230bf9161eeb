#include "engine/texts/Framing.h"

#include "text/Languages.h"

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
    const bool namesScripts =
        firstOf({textIn(saved, "tokenizer_class"), source.config.text("tokenizer_class", "")}).starts_with("Nllb");
    const bool keepsSaved = !isNewRun && !textIn(saved, "tgt_lang").empty();
    const auto choose = [&](const char* option, const char* key, const std::string& ofData) {
        const std::string code = firstOf({options.text(option), keepsSaved ? "" : ofData, textIn(saved, key)});
        const bool isOwn = namesScripts ? code.find('_') != std::string::npos : code.size() == 2;
        return isOwn ? code : firstOf({namesScripts ? scriptLanguageCode(code) : shortLanguageCode(code), code});
    };
    TokenizerSettings settings{.sourceLanguage = choose("source_lang", "src_lang", texts.inputLanguage),
                               .targetLanguage = choose("target_lang", "tgt_lang", texts.targetLanguage)};
    if (settings.targetLanguage.empty() && !source.tokenizerFolder.empty()) {
        throw badInput("{} must be told which language to write. Set target_lang and source_lang, such as {}.",
                       source.title, namesScripts ? "hin_Deva and eng_Latn" : "hi and en");
    }
    return settings;
}

TokenizerSettings whispersLanguage(const ModelSource& source, const Options& options)
{
    constexpr std::int64_t EnglishOnlyVocabulary = 51'864;
    const std::string named = options.text("source_lang");
    if (!source.generation.flag("is_multilingual", source.config.size("vocab_size", 1) != EnglishOnlyVocabulary)) {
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

} // namespace

Framing::Framing(const ModelSource& source, const Options& options, const TextProfile& texts, bool isNewRun)
{
    if (source.family->modelType == "m2m_100") {
        languages = translatorsLanguages(source, options, texts, isNewRun);
        if (isNewRun && !languages.targetLanguage.empty() &&
            !(options.isSet("source_lang") && options.isSet("target_lang"))) {
            notices.push_back({.title = fmt::format("From {} to {}", firstOf({languages.sourceLanguage, "English"}),
                                                    languages.targetLanguage),
                               .detail = "If that is wrong, set source_lang and target_lang."});
        }
    } else if (source.family->modelType == "whisper") {
        languages = whispersLanguage(source, options);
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
    const std::string saved = source.savedOptions().text("prefix");
    const std::string listed = listedPrefix(source, options, texts);
    const std::string chosen =
        firstOf({options.text("prefix"), isNewRun ? listed : "", saved, listed, std::string(NoPrefix)});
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

} // namespace headroom
