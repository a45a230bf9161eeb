#include "text/TokenizerConfig.h"

#include <algorithm>
#include <array>

namespace headroom {
namespace {

constexpr std::string_view ListKey = "added_tokens_decoder";
constexpr std::array<std::string_view, 2> ExtraKeys{"extra_special_tokens", "additional_special_tokens"};
/// In the order in which new ones take ids.
constexpr std::array<std::string_view, 7> RoleKeys{"bos_token", "eos_token", "unk_token", "sep_token",
                                                   "pad_token", "cls_token", "mask_token"};

Json readObject(const TokenizerFiles& files, std::string_view name)
{
    Json object = files.has(name) ? parseJson(files.read(name), files.pathOf(name)) : Json::object();
    if (!object.is_object()) {
        throw badInput("{} holds a JSON {}. Expected an object.", files.pathOf(name), object.type_name());
    }
    return object;
}

bool isToken(const Json& entry)
{
    return entry.is_string() || entry.contains("content");
}

AddedToken tokenFrom(const Json& entry, bool isSpecial)
{
    if (entry.is_string()) {
        return {.content = entry.get<std::string>(), .isSpecial = isSpecial, .isNormalized = !isSpecial};
    }
    isSpecial = isSpecial || memberOr(entry, "special", false);
    return {
        .content = entry.at("content").get<std::string>(),
        .isSpecial = isSpecial,
        .isNormalized = memberOr(entry, "normalized", !isSpecial),
        .takesSpaceBefore = memberOr(entry, "lstrip", false),
        .takesSpaceAfter = memberOr(entry, "rstrip", false),
        .isWholeWord = memberOr(entry, "single_word", false),
    };
}

std::vector<AddedToken> specialTokens(const Json& config)
{
    std::vector<AddedToken> tokens = namedTokens(config);
    std::ranges::move(extraTokens(config), std::back_inserter(tokens));
    return tokens;
}

} // namespace

Json readTokenizerConfig(const TokenizerFiles& files)
{
    Json config = readObject(files, "tokenizer_config.json");
    if (!config.contains(ListKey)) {
        const Json map = readObject(files, "special_tokens_map.json");
        const bool hasExtras = !extraTokens(config).empty();
        for (const auto& [key, value] : map.items()) {
            if (!hasExtras || std::ranges::count(ExtraKeys, key) == 0) {
                config[key] = value;
            }
        }
    }
    return config;
}

void applyDefaults(TokenizerParts& parts, const Json& defaults)
{
    for (const auto& [key, value] : defaults.items()) {
        parts.config.emplace(key, Json(value));
    }
}

void applyFairseqDefaults(TokenizerParts& parts)
{
    applyDefaults(parts, {{"bos_token", "<s>"},
                          {"eos_token", "</s>"},
                          {"sep_token", "</s>"},
                          {"unk_token", "<unk>"},
                          {"pad_token", "<pad>"}});
}

std::map<TokenId, AddedToken> tokensInList(const TokenizerParts& parts, const Json& listed)
{
    std::map<TokenId, AddedToken> tokens;
    for (const Json& entry : listed) {
        const AddedToken token = tokenFrom(entry, false);
        tokens[checkedTokenId(entry.at("id"), token.content, parts.files.pathOf("tokenizer.json"))] = token;
    }
    return tokens;
}

std::map<TokenId, AddedToken> listedTokens(const TokenizerParts& parts, const Json& listed)
{
    std::map<TokenId, AddedToken> tokens;
    if (parts.config.contains(ListKey)) {
        for (const auto& [id, entry] : parts.config.at(ListKey).items()) {
            const AddedToken token = tokenFrom(entry, false);
            const Json number = Json::parse(id, nullptr, false);
            tokens[checkedTokenId(number, token.content, parts.files.pathOf("tokenizer_config.json"))] = token;
        }
        return tokens;
    }
    tokens = tokensInList(parts, listed);
    const std::vector<AddedToken> special = specialTokens(parts.config);
    const Json older = readObject(parts.files, "added_tokens.json");
    for (const auto& [content, id] : older.items()) {
        tokens.emplace(checkedTokenId(id, content, parts.files.pathOf("added_tokens.json")),
                       tokenFrom(content, std::ranges::count(special, content, &AddedToken::content) > 0));
    }
    return tokens;
}

std::vector<AddedToken> namedTokens(const Json& config)
{
    std::vector<AddedToken> tokens;
    for (const std::string_view key : RoleKeys) {
        if (const auto entry = optionalMember<Json>(config, key)) {
            tokens.push_back(tokenFrom(*entry, true));
        }
    }
    for (const auto& [key, entry] : config.items()) {
        if (key.ends_with("_token") && isToken(entry) && std::ranges::count(RoleKeys, key) == 0) {
            tokens.push_back(tokenFrom(entry, true));
        }
    }
    return tokens;
}

std::vector<AddedToken> extraTokens(const Json& config)
{
    std::vector<AddedToken> tokens;
    for (const std::string_view key : ExtraKeys) {
        for (const Json& entry : tokens.empty() ? memberOr(config, key, Json()) : Json()) {
            tokens.push_back(tokenFrom(entry, true));
        }
    }
    return tokens;
}

void loadPlainVocabulary(TokenizerParts& parts)
{
    parts.tokens = TokenTable(readVocabJson(parts.files));
    for (const auto& [id, token] : listedTokens(parts, nullptr)) {
        parts.tokens.add(token, id);
    }
}

void addPlainSpecialTokens(TokenizerParts& parts)
{
    for (const AddedToken& token : specialTokens(parts.config)) {
        parts.tokens.ensure({.content = token.content, .isSpecial = true});
    }
}

std::optional<TokenId> idOfNamedToken(const TokenizerParts& parts, std::string_view key)
{
    const auto entry = optionalMember<Json>(parts.config, key);
    return entry ? parts.tokens.idOf(tokenFrom(*entry, true).content) : std::nullopt;
}

TokenId requiredNamedToken(const TokenizerParts& parts, std::string_view key)
{
    if (const std::optional<TokenId> id = idOfNamedToken(parts, key)) {
        return *id;
    }
    throw badInput("{} names no {}, which this tokenizer needs.", parts.files.pathOf("tokenizer_config.json"), key);
}

Json configToSave(const TokenizerParts& parts)
{
    Json config = parts.config;
    const auto keepText = [](Json& entry) { entry = memberOr(entry, "content", entry); };
    for (const auto& [key, entry] : config.items()) {
        if (key.ends_with("_token")) {
            keepText(entry);
        } else if (std::ranges::count(ExtraKeys, key) > 0) {
            std::ranges::for_each(entry, keepText);
        }
    }
    Json& list = config[ListKey] = Json::object();
    for (const auto& [id, token] : parts.tokens.added()) {
        list[std::to_string(id)] = {{"content", token.content},         {"lstrip", token.takesSpaceBefore},
                                    {"normalized", token.isNormalized}, {"rstrip", token.takesSpaceAfter},
                                    {"single_word", token.isWholeWord}, {"special", token.isSpecial}};
    }
    return config;
}

} // namespace headroom
