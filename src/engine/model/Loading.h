#pragma once

#include "core/Job.h"
#include "engine/model/ModelSource.h"
#include "engine/nn/ParameterStore.h"

#include <cstdint>
#include <span>
#include <utility>

namespace headroom {

/// What is asked of the head that a model's files hold.
enum class HeadPolicy : std::uint8_t {
    Require, ///< for scoring and resuming: a model without one is an error
    Reuse,   ///< the classes are the same, so it is kept if it is there
    Replace, ///< the classes differ
};

/// Fills every parameter with fresh values, which depend on the seed alone.
void initializeWeights(ParameterStore& parameters, at::Device device, std::uint64_t seed);

/// Gives every parameter a tensor that has a shape and no values, for a dry run.
void declareWeights(ParameterStore& parameters);

/// Fills every parameter from the source's files, and announces those made afresh. A missing or misshapen backbone
/// tensor throws BadInput.
void loadWeights(ParameterStore& parameters, const ModelSource& source, HeadPolicy head, at::Device device,
                 std::uint64_t seed, const Job& job);

/// After that, gives rows of a head that was made afresh the weights of other rows in the files: (to, from).
void keepHeadRows(const ParameterStore& parameters, const ModelSource& source,
                  std::span<const std::pair<std::int64_t, std::int64_t>> rows);

} // namespace headroom
