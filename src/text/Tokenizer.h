#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace headroom {

using TokenId = std::int32_t;

enum class TextSide : std::uint8_t { Source, Target };

enum class TokenRole : std::uint8_t {
    Start,
    End,
    Unknown,
    Padding,        ///< also the blank of CTC
    TargetLanguage, ///< the token that a translation by NLLB or M2M100 must start with
};

/// The special tokens that a model expects around a text.
struct TokenFrame {
    std::vector<TokenId> before{};
    std::vector<TokenId> after{};
};

struct FramedText {
    std::vector<TokenId> ids;
    std::size_t cut = 0; ///< how many of the text's tokens did not fit
};

/// Never changes once made, so threads can share it. Bytes that are not UTF-8 are read as U+FFFD.
class Tokenizer {
public:
    virtual ~Tokenizer() = default;

    /// With no frame. Special tokens that are written out in the text get their ids.
    virtual std::vector<TokenId> encode(std::string_view text) const = 0;
    /// Cuts the text so that `maxLength` holds it and its frame. Throws BadInput if the frame would leave no room.
    virtual FramedText encodeFramed(std::string_view text, TextSide side,
                                    std::optional<std::size_t> maxLength) const = 0;
    /// Throws BadInput for the target of a model that needs a target language and has none.
    virtual const TokenFrame& frame(TextSide side) const = 0;

    /// Skips special tokens, and ids that have no token, such as a model's spare rows.
    virtual std::string decode(std::span<const TokenId> ids) const = 0;

    virtual std::optional<TokenId> idOf(std::string_view token) const = 0;
    virtual std::optional<TokenId> idOf(TokenRole role) const = 0;
    /// As the vocabulary spells it, special or not. Empty for an id that has no token.
    virtual std::string tokenOf(TokenId id) const = 0;
    /// One more than the highest id, added tokens included.
    virtual TokenId size() const = 0;

    /// Writes what AutoTokenizer loads, with the languages in use, in place of any tokenizer that `folder` holds.
    /// Works even after the folder that it came from is gone.
    virtual void save(const std::filesystem::path& folder) const = 0;
};

/// What is left empty comes from tokenizer_config.json. A tokenizer ignores what it has no use for.
struct TokenizerSettings {
    std::string sourceLanguage{}; ///< eng_Latn for NLLB; en for M2M100; en or english for Whisper
    std::string targetLanguage{};
    std::string speechTask{}; ///< Whisper's: transcribe, which a language implies, or translate
};

/// Throws BadInput that names what is missing, damaged or not supported.
std::shared_ptr<const Tokenizer> loadTokenizer(const std::filesystem::path& folder,
                                               const TokenizerSettings& settings = {});

using FileNames = std::span<const std::string_view>;

/// Every file that a tokenizer may have.
FileNames tokenizerFileNames();
/// The small ones among those, which hold no vocabulary.
FileNames tokenizerConfigNames();
/// The sets of files from which the tokenizer that the configs in `folder` describe can take its vocabulary. One whole
/// set is enough, and loadTokenizer() prefers the first.
std::vector<std::vector<std::string_view>> vocabularySources(const std::filesystem::path& folder);

} // namespace headroom
