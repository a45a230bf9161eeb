#include "core/WholeNumbers.h"
#include "text/Kinds.h"
#include "text/Pipeline.h"
#include "text/SentencePieceFile.h"
#include "text/TokenizerConfig.h"
#include "text/Unicode.h"

namespace headroom {
namespace {

/// What T5 and NLLB take from either tokenizer.json or a .model file.
struct Pieces {
    VocabularyFile file;
    TextNormalizer characterMap{};
    std::vector<AddedToken> symbols{};
};

Pieces fromTokenizerJson(const TokenizerFiles& files, std::string_view model)
{
    Pieces pieces{.file = readForClass(files, model)};
    for (const Json& step : stepsOf(memberOr(pieces.file.description, "normalizer", Json()), "normalizers")) {
        if (step.at("type") == "Precompiled" && !pieces.characterMap) {
            pieces.characterMap = makeNormalizer(step);
        }
    }
    return pieces;
}

/// `leading` are tokens that take the first ids, wherever the model has them.
Pieces fromModel(const TokenizerFiles& files, std::string_view name, std::initializer_list<std::string_view> leading)
{
    const SentencePieceFile model(files, name);
    Pieces pieces{.file = {}, .symbols = model.symbols()};
    for (const std::string_view token : leading) {
        pieces.file.vocabulary.append(token);
    }
    for (const auto& [text, score] : model.pieces()) {
        pieces.file.vocabulary.intern(text);
        pieces.file.scores.push_back(score);
    }
    if (const std::optional<CharacterMap>& map = model.characterMap()) {
        pieces.characterMap = *map;
    }
    return pieces;
}

/// A .model file lists no merges. Every way to make a token of two others is one, and earlier tokens are made first.
MergeList impliedMerges(const Vocabulary& vocabulary)
{
    MergeList merges;
    for (TokenId id = 0; id < vocabulary.size(); ++id) {
        const std::string_view token = vocabulary.tokenOf(id).value_or("");
        for (std::size_t cut = 1; cut < token.size(); ++cut) {
            if (vocabulary.idOf(token.substr(0, cut)) && vocabulary.idOf(token.substr(cut))) {
                merges.emplace_back(token.substr(0, cut), token.substr(cut));
            }
        }
    }
    return merges;
}

/// `languageId` throws BadInput for a language that the model lacks.
void frameLanguages(TokenizerParts& parts, const TokenizerSettings& settings, std::string_view usualSource,
                    const std::function<TokenId(const std::string&)>& languageId)
{
    Json& config = parts.config;
    if (!settings.sourceLanguage.empty()) {
        config["src_lang"] = settings.sourceLanguage;
    }
    if (!settings.targetLanguage.empty()) {
        config["tgt_lang"] = settings.targetLanguage;
    }
    const auto frameOf = [&, end = requiredNamedToken(parts, "eos_token")](TokenId language) {
        return memberOr(config, "legacy_behaviour", false) ? TokenFrame{.after = {end, language}}
                                                           : TokenFrame{.before = {language}, .after = {end}};
    };
    parts.sourceFrame = frameOf(languageId(memberOr(config, "src_lang", std::string(usualSource))));
    parts.needsTargetLanguage = true;
    if (const auto target = optionalMember<std::string>(config, "tgt_lang")) {
        parts.targetLanguage = languageId(*target);
        parts.targetFrame = frameOf(*parts.targetLanguage);
    }
}

/// In the order of their ids, which no file need give.
std::vector<std::string_view> m2m100Languages(const Json& config)
{
    const auto set = memberOr<std::string>(config, "language_codes", "m2m100");
    if (set == "wmt21") {
        return unicode::split("en ha is ja cs ru zh de");
    }
    if (set != "m2m100") {
        throw badInput("M2M100's language_codes {} are not supported. Supported: m2m100, wmt21.", set);
    }
    return unicode::split("af am ar ast az ba be bg bn br bs ca ceb cs cy da de el en es et fa ff fi fr fy ga gd gl gu "
                          "ha he hi hr ht hu hy id ig ilo is it ja jv ka kk km kn ko lb lg ln lo lt lv mg mk ml mn mr "
                          "ms my ne nl no ns oc or pa pl ps pt ro ru sd si sk sl so sq sr ss su sv sw ta th tl tn tr "
                          "uk ur uz vi wo xh yi yo zh zu");
}

} // namespace

void fillT5(TokenizerParts& parts, const TokenizerSettings& /*settings*/)
{
    constexpr int MostExtraIds = 100'000;
    constexpr TokenId Unknown = 2;
    applyDefaults(parts, {{"eos_token", "</s>"}, {"unk_token", "<unk>"}, {"pad_token", "<pad>"}});
    const auto extraIds = wholeOr<int>(parts.config, "extra_ids", 100);
    if (extraIds < 0 || extraIds > MostExtraIds) {
        throw badInput("T5's extra_ids is {}. Expected 0 to {}.", extraIds, MostExtraIds);
    }
    const bool isJson = parts.files.has("tokenizer.json");
    Pieces pieces = isJson ? fromTokenizerJson(parts.files, "Unigram") : fromModel(parts.files, "spiece.model", {});
    for (int index = 0; index < extraIds; ++index) {
        pieces.symbols.push_back({.content = fmt::format("<extra_id_{}>", index), .isSpecial = true});
        if (!isJson) { // they count down to the last id
            pieces.file.vocabulary.append(fmt::format("<extra_id_{}>", extraIds - 1 - index));
            pieces.file.scores.push_back(0);
        }
    }
    takeVocabulary(parts, pieces.file);
    addSpecialTokens(parts, pieces.symbols);

    if (pieces.characterMap) {
        parts.normalize = std::move(pieces.characterMap);
    }
    const Json metaspace{{"type", "Metaspace"}};
    setSteps(parts, {{"type", "Sequence"}, {"pretokenizers", Json::array({{{"type", "WhitespaceSplit"}}, metaspace})}},
             unigramEncoder(parts.tokens.vocabulary(), std::move(pieces.file.scores), Unknown), metaspace);
    parts.sourceFrame.after = {requiredNamedToken(parts, "eos_token")};
}

void fillNllb(TokenizerParts& parts, const TokenizerSettings& settings)
{
    applyFairseqDefaults(parts);
    applyDefaults(parts, {{"cls_token", "<s>"}, {"mask_token", "<mask>"}});
    if (Json& mask = parts.config["mask_token"]; mask.is_string()) {
        mask = Json{{"content", mask}, {"lstrip", true}, {"normalized", true}};
    }
    const bool isJson = parts.files.has("tokenizer.json");
    Pieces pieces = isJson ? fromTokenizerJson(parts.files, "BPE")
                           : fromModel(parts.files, "sentencepiece.bpe.model", {"<s>", "<pad>", "</s>", "<unk>"});
    const MergeList merges = isJson ? std::move(pieces.file.merges) : impliedMerges(pieces.file.vocabulary);
    takeVocabulary(parts, pieces.file);
    // The model's rows for languages come before that of <mask>.
    for (const AddedToken& language : extraTokens(parts.config)) {
        parts.tokens.ensure(language);
    }
    addSpecialTokens(parts, pieces.symbols);

    if (pieces.characterMap) {
        parts.normalize =
            [map = std::move(pieces.characterMap),
             squeeze = makeNormalizer({{"type", "Replace"}, {"pattern", {{"Regex", " {2,}"}}}, {"content", " "}})](
                std::string_view text) { return squeeze(map(text)); };
    }
    const Json metaspace{{"type", "Metaspace"}};
    const BpeRules rules{.unknown = requiredNamedToken(parts, "unk_token"), .joinsUnknown = true};
    setSteps(parts, metaspace, bpeEncoder(parts.tokens.vocabulary(), merges, rules), metaspace);
    parts.mayCleanSpaces = false;

    frameLanguages(parts, settings, "eng_Latn", [&](const std::string& language) {
        if (!parts.tokens.isAdded(language)) {
            throw badInput("The NLLB tokenizer in {} has no language {}. Expected a code that its files list, such as "
                           "eng_Latn or hin_Deva.",
                           parts.files.folder().string(), language);
        }
        return parts.tokens.requiredId(language);
    });
}

void fillM2m100(TokenizerParts& parts, const TokenizerSettings& settings)
{
    applyFairseqDefaults(parts);
    loadPlainVocabulary(parts);
    const SharedVocabulary vocabulary = parts.tokens.vocabulary();
    const std::vector<std::string_view> languages = m2m100Languages(parts.config);
    for (TokenId id = vocabulary->size(); const std::string_view language : languages) {
        parts.tokens.add({.content = fmt::format("__{}__", language), .isSpecial = true}, id++);
    }
    addPlainSpecialTokens(parts);

    // The model only splits: the ids are those of vocab.json.
    const SentencePieceFile model(parts.files, "sentencepiece.bpe.model");
    parts.encode = [model, vocabulary, unknown = requiredNamedToken(parts, "unk_token")](std::string_view text,
                                                                                         std::vector<TokenId>& ids) {
        for (const std::string& piece : model.encode(text)) {
            ids.push_back(vocabulary->idOf(piece).value_or(unknown));
        }
    };
    parts.join = [model](std::span<const std::string_view> tokens) {
        return std::string(unicode::trimmed(model.decode(tokens)));
    };

    frameLanguages(parts, settings, "en", [&](const std::string& language) {
        if (std::ranges::count(languages, language) == 0) {
            throw badInput("M2M100 has no language {}. Expected one of {}.", language, fmt::join(languages, ", "));
        }
        return parts.tokens.requiredId(fmt::format("__{}__", language));
    });
}

} // namespace headroom
