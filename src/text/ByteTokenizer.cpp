#include "text/ByteTokenizer.h"

#include "text/Kinds.h"
#include "text/Symbols.h"

namespace headroom {
namespace {

constexpr TokenId Bytes = 256;
constexpr const char* EndToken = "</s>";

Json endAfterText(TokenId end)
{
    const auto text = [](const char* name) { return Json{{"Sequence", {{"id", name}, {"type_id", 0}}}}; };
    const Json mark{{"SpecialToken", {{"id", EndToken}, {"type_id", 0}}}};
    return {{"type", "TemplateProcessing"},
            {"single", Json::array({text("A"), mark})},
            {"pair", Json::array({text("A"), mark, text("B"), mark})},
            {"special_tokens",
             {{EndToken, {{"id", EndToken}, {"ids", Json::array({end})}, {"tokens", Json::array({EndToken})}}}}}};
}

/// Its tokenizer.json.
Json described(const ByteTokenizerIds& ids, const char* paddingToken)
{
    Json vocabulary{{EndToken, ids.end}};
    vocabulary[paddingToken] = ids.padding;
    TokenId next = 0;
    for (int byte = 0; byte < Bytes; ++byte) {
        while (next == ids.padding || next == ids.end) {
            ++next;
        }
        vocabulary[bytesAsSymbols(std::string(1, static_cast<char>(byte)))] = next++;
    }
    const Json byteLevel{
        {"type", "ByteLevel"}, {"add_prefix_space", false}, {"trim_offsets", false}, {"use_regex", true}};
    return {
        {"version", "1.0"},           {"added_tokens", Json::array()},
        {"pre_tokenizer", byteLevel}, {"post_processor", endAfterText(ids.end)},
        {"decoder", byteLevel},       {"model", {{"type", "BPE"}, {"vocab", vocabulary}, {"merges", Json::array()}}}};
}

} // namespace

std::shared_ptr<const Tokenizer> byteTokenizer(const ByteTokenizerIds& ids)
{
    const bool padsWithEnd = ids.padding == ids.end;
    if (const TokenId needed = Bytes + (padsWithEnd ? 1 : 2); ids.vocabulary < needed) {
        throw badInput("A vocabulary of {} cannot give each byte a token. Use a model with its own tokenizer, or with "
                       "a vocab_size of {} or more.",
                       ids.vocabulary, needed);
    }
    if (std::min(ids.padding, ids.end) < 0 || std::max(ids.padding, ids.end) >= ids.vocabulary) {
        throw badInput("The model's pad_token_id is {} and its eos_token_id {}. Expected both from 0 to {}.",
                       ids.padding, ids.end, ids.vocabulary - 1);
    }
    const char* paddingToken = padsWithEnd ? EndToken : "<pad>";
    TokenizerParts parts{.files = TokenizerFiles("tokenizer.json", toText(described(ids, paddingToken), 2) + "\n"),
                         .config = {{"tokenizer_class", "PreTrainedTokenizerFast"},
                                    {"eos_token", EndToken},
                                    {"pad_token", paddingToken}}};
    fillDescribed(parts, {});
    return assembleTokenizer(std::move(parts));
}

} // namespace headroom
