#pragma once

#include "tests/ui/ScriptedEngine.h"

#include <atomic>

namespace headroom::test {

/// Counts tokens as the real engine does, with no model. Its tokenizer is that of the task's model where
/// HEADROOM_TEST_MODELS holds it and `usesPublished` is set, and else a tiny one of the same kind.
class CountingEngine : public ScriptedEngine {
public:
    static constexpr std::string_view Prefix = "say: "; ///< of a pair's input

    std::atomic<bool> usesPublished = false;
    std::atomic<bool> standsIn = false;
    /// Set to hold outline(), until it is cleared.
    std::atomic<bool> stalls = false;

    RunOutline outline(const Options& options, const DataProfile& data, const Job& job, Offers offers) const override;
};

} // namespace headroom::test
