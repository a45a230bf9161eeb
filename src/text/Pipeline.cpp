#include "text/Pipeline.h"

#include "core/WholeNumbers.h"
#include "text/Kinds.h"
#include "text/TokenizerConfig.h"

namespace headroom {
namespace {

Json partOf(const VocabularyFile& file, std::string_view name)
{
    return memberOr(file.description, name, Json());
}

/// Older files leave the type out.
std::string modelTypeOf(const VocabularyFile& file)
{
    const Json& model = file.description.at("model");
    const char* unscored = model.contains("merges") ? "BPE" : "WordPiece";
    return memberOr<std::string>(model, "type", file.scores.empty() ? unscored : "Unigram");
}

/// tokenizer.json may hold these two settings, for a config that does not.
void inheritSettings(TokenizerParts& parts, const VocabularyFile& file)
{
    if (memberOr<std::string>(partOf(file, "truncation"), "direction", "") == "Left") {
        applyDefaults(parts, {{"truncation_side", "left"}});
    }
    if (const auto padding = optionalMember<std::string>(partOf(file, "padding"), "pad_token")) {
        applyDefaults(parts, {{"pad_token", *padding}});
    }
}

TokenFrame noFrame(const Json& /*step*/)
{
    return {};
}

TokenFrame classAndSeparator(const Json& step)
{
    return {.before = {wholeNumber<TokenId>(step.at("cls").at(1))},
            .after = {wholeNumber<TokenId>(step.at("sep").at(1))}};
}

TokenFrame fromTemplate(const Json& step)
{
    TokenFrame frame;
    std::vector<TokenId>* side = &frame.before;
    for (const Json& item : step.at("single")) {
        if (item.contains("Sequence")) {
            side = &frame.after;
            continue;
        }
        for (const Json& id :
             step.at("special_tokens").at(item.at("SpecialToken").at("id").get<std::string>()).at("ids")) {
            side->push_back(wholeNumber<TokenId>(id));
        }
    }
    return frame;
}

void refuseOption(const Json& model, std::string_view option)
{
    const Json value = memberOr(model, option, Json(false));
    if (value != false && value != 0 && value != Json("")) {
        throw badInput("The tokenizer's model with {} is not supported.", option);
    }
}

TextEncoder describedModel(TokenizerParts& parts, VocabularyFile& file, std::string_view type)
{
    const Json& model = file.description.at("model");
    const SharedVocabulary& vocabulary = parts.tokens.vocabulary();
    const auto unknown = optionalMember<std::string>(model, "unk_token");
    refuseOption(model, "byte_fallback");
    if (type == "WordPiece") {
        return wordPieceEncoder(vocabulary,
                                {.unknown = parts.tokens.requiredId(unknown.value_or("[UNK]")),
                                 .continuation = memberOr<std::string>(model, "continuing_subword_prefix", "##"),
                                 .longestWord = wholeOr<std::size_t>(model, "max_input_chars_per_word", 100)});
    }
    if (type == "Unigram") {
        return unigramEncoder(vocabulary, std::move(file.scores), wholeOr<TokenId>(model, "unk_id", -1));
    }
    if (type != "BPE") {
        throw badInput("The tokenizer's model {} is not supported. Supported: BPE, Unigram, WordPiece.", type);
    }
    for (const std::string_view option : {"dropout", "continuing_subword_prefix", "ignore_merges"}) {
        refuseOption(model, option);
    }
    parts.mayCleanSpaces = false;
    return bpeEncoder(vocabulary, file.merges,
                      {.unknown = unknown ? std::optional(parts.tokens.requiredId(*unknown)) : std::nullopt,
                       .joinsUnknown = memberOr(model, "fuse_unk", false),
                       .wordEnd = memberOr<std::string>(model, "end_of_word_suffix", "")});
}

} // namespace

VocabularyFile readForClass(const TokenizerFiles& files, std::string_view model)
{
    VocabularyFile file = readTokenizerJson(files);
    if (const std::string type = modelTypeOf(file); type != model) {
        throw badInput("{} holds a {} model, but its tokenizer class needs {}.", files.pathOf("tokenizer.json"), type,
                       model);
    }
    refuseOption(file.description.at("model"), "byte_fallback");
    makeNormalizer(partOf(file, "normalizer"));
    requireKnownPreTokenizer(partOf(file, "pre_tokenizer"));
    return file;
}

void takeVocabulary(TokenizerParts& parts, VocabularyFile& file)
{
    inheritSettings(parts, file);
    parts.tokens = TokenTable(std::move(file.vocabulary));
    for (const auto& [id, token] : listedTokens(parts, partOf(file, "added_tokens"))) {
        parts.tokens.add(token);
    }
}

void addSpecialTokens(TokenizerParts& parts, const std::vector<AddedToken>& fallback)
{
    for (const AddedToken& token : namedTokens(parts.config)) {
        parts.tokens.ensure(token);
    }
    const std::vector<AddedToken> extras = extraTokens(parts.config);
    for (const AddedToken& token : extras.empty() ? fallback : extras) {
        if (!parts.tokens.isAdded(token.content)) {
            parts.tokens.add(token);
        }
    }
}

void setSteps(TokenizerParts& parts, const Json& preTokenizer, TextEncoder encodeWord, const Json& decoder)
{
    parts.encode = [split = makePreTokenizer(preTokenizer), encodeWord = withWordCache(std::move(encodeWord))](
                       std::string_view text, std::vector<TokenId>& ids) {
        for (const std::string& word : split(text)) {
            encodeWord(word, ids);
        }
    };
    parts.join = makeDecoder(decoder);
}

TokenFrame describedFrame(const TokenizerParts& parts, const VocabularyFile& file)
{
    static const StepMakers<TokenFrame> makers{
        {"BertProcessing", classAndSeparator},
        {"ByteLevel", noFrame},
        {"RobertaProcessing", classAndSeparator},
        {"TemplateProcessing", fromTemplate},
    };
    TokenFrame frame;
    for (const Json& step : stepsOf(partOf(file, "post_processor"), "processors")) {
        const auto [before, after] = makerOf(step, makers, "post-processor")(step);
        frame.before.insert(frame.before.begin(), before.begin(), before.end());
        frame.after.insert(frame.after.end(), after.begin(), after.end());
    }
    const auto isOutside = [&](TokenId id) { return id < 0 || id >= parts.tokens.size(); };
    if (std::ranges::any_of(frame.before, isOutside) || std::ranges::any_of(frame.after, isOutside)) {
        throw badInput("The post-processor in {} adds an id that no token has.", parts.files.pathOf("tokenizer.json"));
    }
    return frame;
}

void fillDescribed(TokenizerParts& parts, const TokenizerSettings& /*settings*/)
{
    VocabularyFile file = readTokenizerJson(parts.files);
    const std::string type = modelTypeOf(file);
    inheritSettings(parts, file);
    parts.tokens = TokenTable(std::move(file.vocabulary));
    const Json listed = partOf(file, "added_tokens");
    for (const auto& tokens : {tokensInList(parts, listed), listedTokens(parts, listed)}) {
        for (const auto& [id, token] : tokens) {
            parts.tokens.add(token);
        }
    }
    addSpecialTokens(parts);
    parts.normalize = makeNormalizer(partOf(file, "normalizer"));
    setSteps(parts, partOf(file, "pre_tokenizer"), describedModel(parts, file, type), partOf(file, "decoder"));
    parts.sourceFrame = describedFrame(parts, file);
}

} // namespace headroom
