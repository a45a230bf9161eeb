#include "text/BertCharacters.h"
#include "text/Steps.h"
#include "text/Symbols.h"
#include "text/TextPattern.h"
#include "text/Unicode.h"

#include <numeric>

namespace headroom {
namespace {

/// In ASCII, symbols count too.
bool isPunctuation(char32_t character)
{
    return isOfBertCategory(character, character < 0x80 ? U_GC_P_MASK | U_GC_S_MASK : U_GC_P_MASK);
}

WordSplitter bert(const Json& /*step*/)
{
    return [](std::string_view text) {
        std::vector<std::string> words;
        bool isInWord = false;
        while (!text.empty()) {
            const char32_t character = unicode::take(text);
            const bool isSpace = unicode::isWhiteSpace(character);
            const bool wasInWord = std::exchange(isInWord, !isSpace && !isPunctuation(character));
            if (!isSpace) {
                unicode::append(wasInWord && isInWord ? words.back() : words.emplace_back(), character);
            }
        }
        return words;
    };
}

WordSplitter whitespaceSplit(const Json& /*step*/)
{
    return [](std::string_view text) {
        const std::vector<std::string_view> words = unicode::split(text, unicode::isWhiteSpace);
        return std::vector<std::string>(words.begin(), words.end());
    };
}

WordSplitter metaspace(const Json& step)
{
    return [space = SpaceMark::of(step), splits = memberOr(step, "split", true)](std::string_view text) {
        std::string marked = unicode::replaced(text, " ", space.mark);
        if (space.startsText && !marked.starts_with(space.mark)) {
            marked.insert(0, space.mark);
        }
        std::vector<std::string> words;
        for (std::string_view rest = marked; !rest.empty(); rest.remove_prefix(words.back().size())) {
            words.emplace_back(splits ? rest.substr(0, rest.find(space.mark, 1)) : rest);
        }
        return words;
    };
}

WordSplitter byteLevel(const Json& step)
{
    // GPT-2's words. PCRE2's \s would take in U+180E, which is no longer a space.
    static const TextPattern word(
        R"('(?:[stmd]|re|ve|ll)| ?(?:\p{L}+|\p{N}+|[^\p{WSpace}\p{L}\p{N}]+)|\p{WSpace}+(?!\P{WSpace})|\p{WSpace}+)");
    return [addsSpace = memberOr(step, "add_prefix_space", true),
            splits = memberOr(step, "use_regex", true)](std::string_view text) {
        std::string spaced(addsSpace && !text.starts_with(' ') ? " " : "");
        spaced += text;
        std::vector<std::string> words;
        for (const std::string_view bytes : splits ? word.findAll(spaced) : std::vector<std::string_view>{spaced}) {
            words.push_back(bytesAsSymbols(bytes));
        }
        return words;
    };
}

auto splitterMakerOf(const Json& step)
{
    static const StepMakers<WordSplitter> makers{
        {"BertPreTokenizer", bert},
        {"ByteLevel", byteLevel},
        {"Metaspace", metaspace},
        {"WhitespaceSplit", whitespaceSplit},
    };
    return makerOf(step, makers, "pre-tokenizer");
}

} // namespace

void requireKnownPreTokenizer(const Json& description)
{
    std::ranges::for_each(stepsOf(description, "pretokenizers"), splitterMakerOf);
}

WordSplitter makePreTokenizer(const Json& description)
{
    std::vector<WordSplitter> steps;
    for (const Json& step : stepsOf(description, "pretokenizers")) {
        steps.push_back(splitterMakerOf(step)(step));
    }
    return [steps = std::move(steps)](std::string_view text) {
        std::vector<std::string> words{std::string(text)};
        for (const WordSplitter& step : steps) {
            for (const std::string& word : std::exchange(words, {})) {
                std::ranges::move(step(word), std::back_inserter(words));
            }
            const std::size_t bytes =
                std::transform_reduce(words.begin(), words.end(), std::size_t{0}, std::plus(), std::ranges::size);
            requireModestGrowth(text.size(), bytes, "pre-tokenizer");
        }
        return words;
    };
}

} // namespace headroom
