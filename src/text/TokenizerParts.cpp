#include "text/TokenizerParts.h"

#include "formats/AtomicWrite.h"
#include "text/TokenizerConfig.h"
#include "text/Unicode.h"

#include <array>

namespace headroom {
namespace {

class AssembledTokenizer final : public Tokenizer {
public:
    explicit AssembledTokenizer(TokenizerParts parts)
        : m_parts(std::move(parts))
        , m_cutsStart(memberOr<std::string>(m_parts.config, "truncation_side", "right") == "left")
        , m_cleansSpaces(m_parts.mayCleanSpaces && memberOr(m_parts.config, "clean_up_tokenization_spaces", false))
    {
        const bool splitsSpecial = memberOr(m_parts.config, "split_special_tokens", false);
        for (auto [id, token] : m_parts.tokens.added()) {
            if (token.isNormalized) {
                token.content = m_parts.normalize(token.content);
            }
            if (!token.isSpecial || !splitsSpecial) {
                (token.isNormalized ? m_inNormalized : m_inRaw).add(token, id);
            }
            m_addedTexts.emplace(id, token.isSpecial ? std::nullopt : std::optional(token.content));
        }
    }

    std::vector<TokenId> encode(std::string_view text) const override
    {
        std::vector<TokenId> ids;
        const auto append = [&ids](std::optional<TokenId> token) {
            if (token) {
                ids.push_back(*token);
            }
        };
        const std::string valid = unicode::repaired(text);
        for (const auto& raw : m_inRaw.split(valid)) {
            const std::string normalized = m_parts.normalize(raw.text);
            for (const auto& plain : m_inNormalized.split(normalized)) {
                if (!plain.text.empty()) {
                    m_parts.encode(plain.text, ids);
                }
                append(plain.token);
            }
            append(raw.token);
        }
        return ids;
    }

    FramedText encodeFramed(std::string_view text, TextSide side, std::optional<std::size_t> maxLength) const override
    {
        const auto& [before, after] = frame(side);
        const std::size_t special = before.size() + after.size();
        if (maxLength && *maxLength <= special) {
            throw badInput(
                "A length of {} leaves no room for text. Expected more than {}, the special tokens around it.",
                *maxLength, special);
        }
        const std::vector<TokenId> all = encode(text);
        const std::size_t count = maxLength ? std::min(all.size(), *maxLength - special) : all.size();
        const auto kept = m_cutsStart ? std::span(all).last(count) : std::span(all).first(count);

        FramedText framed{.ids = before, .cut = all.size() - count};
        framed.ids.insert(framed.ids.end(), kept.begin(), kept.end());
        framed.ids.insert(framed.ids.end(), after.begin(), after.end());
        return framed;
    }

    const TokenFrame& frame(TextSide side) const override
    {
        if (side == TextSide::Target && m_parts.targetFrame) {
            return *m_parts.targetFrame;
        }
        if (side == TextSide::Target && m_parts.needsTargetLanguage) {
            throw badInput("The tokenizer in {} needs a target language.", m_parts.files.folder().string());
        }
        return m_parts.sourceFrame;
    }

    std::string decode(std::span<const TokenId> ids) const override
    {
        std::vector<std::string_view> tokens;
        for (const TokenId id : ids) {
            if (const std::optional<std::string_view> token = textOf(id)) {
                tokens.push_back(*token);
            }
        }
        const std::string text = unicode::repaired(m_parts.join(tokens));
        return m_cleansSpaces ? withoutLooseSpaces(text) : text;
    }

    std::optional<TokenId> idOf(std::string_view token) const override { return m_parts.tokens.idOf(token); }

    std::optional<TokenId> idOf(TokenRole role) const override
    {
        constexpr std::array Keys{"bos_token", "eos_token", "unk_token", "pad_token"};
        if (role == TokenRole::TargetLanguage) {
            return m_parts.targetLanguage;
        }
        return idOfNamedToken(m_parts, Keys.at(fmt::underlying(role)));
    }

    std::string tokenOf(TokenId id) const override
    {
        const auto added = m_parts.tokens.added().find(id);
        return added == m_parts.tokens.added().end()
                   ? std::string(m_parts.tokens.vocabulary()->tokenOf(id).value_or(""))
                   : added->second.content;
    }

    TokenId size() const override { return m_parts.tokens.size(); }

    void save(const std::filesystem::path& folder) const override
    {
        m_parts.files.copyTo(folder);
        writeFileAtomically(folder / "tokenizer_config.json", toText(configToSave(m_parts), 2) + "\n");
    }

private:
    std::optional<std::string_view> textOf(TokenId id) const
    {
        const auto added = m_addedTexts.find(id);
        return added == m_addedTexts.end() ? m_parts.tokens.vocabulary()->tokenOf(id)
                                           : std::optional<std::string_view>(added->second);
    }

    TokenizerParts m_parts;
    bool m_cutsStart;
    bool m_cleansSpaces;
    AddedTokenFinder m_inRaw;
    AddedTokenFinder m_inNormalized;
    std::map<TokenId, std::optional<std::string>> m_addedTexts; ///< as decoded; nothing for a special token
};

} // namespace

std::shared_ptr<const Tokenizer> assembleTokenizer(TokenizerParts parts)
{
    return std::make_shared<AssembledTokenizer>(std::move(parts));
}

} // namespace headroom
