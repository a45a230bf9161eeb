#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace headroom {

/// The words of one example, in UTF-8. A clip has no input here, and a classified text no target.
struct Texts {
    std::string input;
    std::string target;

    bool operator==(const Texts&) const = default;
};

/// Holds a data set's texts, so that its index need not. Threads may share one.
class TextStore {
public:
    TextStore() = default;
    virtual ~TextStore() = default;
    TextStore(const TextStore&) = delete;
    TextStore& operator=(const TextStore&) = delete;

    virtual Texts at(std::int64_t place) const = 0;
};

/// The texts that a run trains and is scored on, for whoever has the tokenizer to measure them.
struct TextProfile {
    struct Item {
        std::int64_t row = 0;   ///< in the data set's index
        std::int64_t place = 0; ///< in `store`
        std::int64_t bytes = 0; ///< of both texts
        double seconds = 0;     ///< of a clip; 0 for a text, and for a streamed clip that has not been read
        bool validation = false;
    };

    std::shared_ptr<const TextStore> store;
    std::vector<Item> items;
    /// As the data's suffixes or keys name them, such as "en" or "deu"; empty where they name no language.
    std::string inputLanguage;
    std::string targetLanguage;
};

/// How many tokens the texts on one side have, with the prefix and the special tokens, before any are cut.
struct TokenLengths {
    std::vector<std::int64_t> ranks; ///< at evenly spaced ranks, from the shortest to the longest; empty for no texts
    std::int64_t limit = 0;
    double shareOver = 0; ///< of the texts: those that are cut to the limit, or for transcripts left out
};

} // namespace headroom
