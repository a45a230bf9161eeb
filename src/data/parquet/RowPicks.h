#pragma once

#include "core/Options.h"

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

// Which rows of texts are worth fetching under `take`, `max_train_samples` and `max_eval_samples`.

namespace headroom {

/// How many of a split's rows a run can use, with some to spare for those that prove empty. Nothing for all of them.
/// `splits` are all that the source has.
std::optional<std::int64_t> rowsWanted(const std::string& split, std::span<const std::string> splits,
                                       const Options& options);

/// About `wanted` places among `labels`, rising: each class's first, in proportion, as shards are often sorted by
/// class.
std::vector<std::int64_t> firstOfEachClass(std::span<const std::string> labels, std::int64_t wanted);

} // namespace headroom
