#include "tests/fuzz/targets/Targets.h"
#include "text/Alignment.h"
#include "text/Tokenizer.h"
#include "text/Transcript.h"

#include <algorithm>

namespace headroom::fuzz {
namespace {

void use(const Tokenizer& tokenizer, std::string_view text)
{
    const auto isToken = [&](TokenId id) { return id >= 0 && id < tokenizer.size(); };
    std::vector<TokenId> ids = tokenizer.encodeFramed(text, TextSide::Source, std::nullopt).ids;
    for (const TokenRole role : {TokenRole::Start, TokenRole::End, TokenRole::Unknown, TokenRole::Padding}) {
        if (const std::optional<TokenId> id = tokenizer.idOf(role)) {
            ids.push_back(*id);
        }
    }
    require(std::ranges::all_of(ids, isToken), "every id is below the tokenizer's size");
    alignWords(normalizedTranscript(text.substr(0, 200)), tokenizer.decode(ids).substr(0, 200));

    // A model may write any ids, in any order.
    ids.assign(text.begin(), text.end());
    ids.insert(ids.end(), {tokenizer.size() - 1, tokenizer.size()});
    tokenizer.decode(ids);
    tokenizer.tokenOf(tokenizer.size() - 1);
}

} // namespace

void readTokenizer(Reading& input)
{
    vocabularySources(input.folder());
    input.attempt([&] {
        const auto tokenizer = loadTokenizer(input.folder());
        use(*tokenizer, input.content("text"));
        tokenizer->save(input.folder() / ".saved");
        tokenizer->encodeFramed(input.content("text").substr(0, 40), TextSide::Target, 8);
    });
}

} // namespace headroom::fuzz
