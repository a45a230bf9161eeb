#pragma once

#include "data/TokenCounts.h"
#include "engine/model/ModelSource.h"
#include "engine/texts/Alphabet.h"

#include <memory>
#include <optional>

namespace headroom {

/// A model's tokenizer, and what it makes of some data: the slow part of setting up, which few options alter.
struct Reading {
    struct Request {
        TokenizerSettings languages;
        TextRecipe recipe; ///< with no tokenizer
        std::shared_ptr<const TextProfile> texts;
        bool mayChangeAlphabet = false;
        bool mayStandIn = false; ///< for a tokenizer that cannot be had
        bool normalized = true;
    };

    /// Gives the last one again if it is the same and someone still holds it. From any thread.
    static std::shared_ptr<const Reading> of(const ModelSource& source, const Request& request, const Job& job);

    std::shared_ptr<const Tokenizer> tokenizer;
    bool isStandIn = false;
    std::optional<NewAlphabet> alphabet;
    Json configChanges = Json::object(); ///< that the model needs to suit the tokenizer
    TokenCounts counts;
};

} // namespace headroom
