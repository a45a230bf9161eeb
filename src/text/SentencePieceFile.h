#pragma once

#include "text/AddedTokens.h"
#include "text/CharacterMap.h"
#include "text/TokenizerFiles.h"

namespace sentencepiece {
class SentencePieceProcessor;
}

namespace headroom {

/// A .model file, as the SentencePiece library reads it. Threads can share it.
class SentencePieceFile {
public:
    struct Piece {
        std::string_view text; ///< lasts as long as this
        double score = 0;
    };

    /// Throws BadInput.
    SentencePieceFile(const TokenizerFiles& files, std::string_view name);

    std::vector<std::string> encode(std::string_view text) const;
    std::string decode(std::span<const std::string_view> pieces) const;

    std::vector<Piece> pieces() const;
    /// The control symbols and the user's own, which are never split.
    std::vector<AddedToken> symbols() const;
    /// Nothing if the model does not normalize.
    const std::optional<CharacterMap>& characterMap() const { return m_characterMap; }

private:
    std::string m_origin;
    std::shared_ptr<sentencepiece::SentencePieceProcessor> m_processor;
    std::optional<CharacterMap> m_characterMap;
};

} // namespace headroom
