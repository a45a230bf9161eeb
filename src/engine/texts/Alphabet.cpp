#include "engine/texts/Alphabet.h"

#include "core/Units.h"
#include "text/Ctc.h"
#include "text/Transcript.h"
#include "text/Unicode.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace headroom {
namespace {

std::vector<std::string> charactersOf(const TextProfile& texts, bool normalized, const Job& job)
{
    std::set<char32_t> seen;
    for (const TextProfile::Item& item : texts.items) {
        job.throwIfStopped();
        if (!item.validation) {
            const std::u32string all =
                unicode::characters(unicode::inForm(texts.store->at(item.place).target, unicode::Form::Nfc));
            seen.insert(all.begin(), all.end());
        }
    }
    std::vector<std::string> characters;
    for (const char32_t each : seen) {
        std::string character;
        unicode::append(character, each);
        const bool isPunctuation = normalized && each != U'\'' && normalizedTranscript(character).empty();
        if (!unicode::isSpace(each) && !isPunctuation) {
            characters.push_back(std::move(character));
        }
    }
    return characters;
}

std::vector<std::pair<std::int64_t, std::int64_t>> sharedRows(const Tokenizer& fresh, const Tokenizer& own)
{
    std::vector<std::pair<std::int64_t, std::int64_t>> rows;
    for (TokenId id = 0; id < fresh.size(); ++id) {
        const std::string token = fresh.tokenOf(id);
        std::optional<TokenId> before =
            id == fresh.idOf(TokenRole::Padding) ? own.idOf(TokenRole::Padding) : own.idOf(token);
        if (token == "|") {
            before = own.encode("a a").at(1);
        }
        if (before) {
            rows.emplace_back(id, *before);
        }
    }
    return rows;
}

} // namespace

std::optional<NewAlphabet> alphabetFor(const TextProfile& texts, const Tokenizer* own, bool normalized, const Job& job)
{
    const std::vector<std::string> characters = charactersOf(texts, normalized, job);
    std::vector<std::string> missing;
    std::ranges::copy_if(characters, std::back_inserter(missing), [own](const std::string& character) {
        return own == nullptr || std::ranges::count(own->encode(character), own->idOf(TokenRole::Unknown)) > 0;
    });
    if (own != nullptr && missing.empty()) {
        return std::nullopt;
    }

    CtcAlphabet alphabet;
    if (own == nullptr || 2 * missing.size() > characters.size()) {
        for (const std::string& character : characters) {
            alphabet.add(normalized ? unicode::lowerCase(character) : character);
        }
        NewAlphabet fresh{.tokenizer = alphabet.tokenizer()};
        fresh.notice = {.title = "A vocabulary is built from the data",
                        .detail = fmt::format("The model has none for these transcripts. The new one has {}, and the "
                                              "output layer starts afresh.",
                                              countOf(fresh.tokenizer->size(), "token"))};
        return fresh;
    }
    for (TokenId id = 0; id < own->size(); ++id) {
        if (const std::string token = own->tokenOf(id); unicode::characters(token).size() == 1) {
            alphabet.add(token);
        }
    }
    const bool hasUpper = own->idOf("A").has_value();
    const bool hasLower = own->idOf("a").has_value();
    for (const std::string& character : missing) {
        const auto inCase = hasUpper ? unicode::upperCase : unicode::lowerCase;
        alphabet.add(hasUpper && hasLower ? character : inCase(character));
    }
    NewAlphabet larger{.tokenizer = alphabet.tokenizer()};
    larger.keptRows = sharedRows(*larger.tokenizer, *own);
    larger.notice = {.title = "The vocabulary grows",
                     .detail =
                         fmt::format("The transcripts have characters that the model cannot write: {:.200}. They are "
                                     "added, and it keeps what it knows of the others.",
                                     fmt::to_string(fmt::join(missing, " ")))};
    return larger;
}

} // namespace headroom
