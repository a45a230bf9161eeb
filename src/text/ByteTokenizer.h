#pragma once

#include "text/Tokenizer.h"

namespace headroom {

/// From a model's config. `padding` and `end` may be the same.
struct ByteTokenizerIds {
    TokenId padding = 0;
    TokenId end = 0;
    TokenId vocabulary = 0; ///< every id stays below it
};

/// Stands in where a model's own tokenizer cannot be had. Each byte is a token, on the lowest ids that are free, and
/// the end token follows each text. Throws BadInput if the vocabulary cannot hold them.
std::shared_ptr<const Tokenizer> byteTokenizer(const ByteTokenizerIds& ids);

} // namespace headroom
