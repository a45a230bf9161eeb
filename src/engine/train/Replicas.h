#pragma once

#include "cluster/Team.h"
#include "data/Dataset.h"
#include "engine/nn/ParameterStore.h"

#include <cstdint>
#include <vector>

// What keeps the ranks' copies of a model the same. Every rank makes each call, on the worker thread. For a team of
// one, none changes anything.

namespace headroom {

/// Throws BadInput that names what a rank has otherwise than the leader. Paths and the options for memory may differ.
void requireSameJob(Team& team, const Options& options, const Dataset& dataset, const ParameterStore& parameters,
                    at::ScalarType precision = at::kFloat);
/// Throws BadInput if two ranks would work on one GPU, where neither's budget would hold.
void requireOwnGpu(Team& team, c10::Device device);

void adoptLeadersWeights(Team& team, const ParameterStore& parameters);
/// Batch norm's, which each rank has taken from its own examples.
void adoptLeadersStatistics(Team& team, const ParameterStore& parameters);

/// A step's batch, over all the ranks.
struct WholeBatch {
    std::int64_t examples = 0;
    double lossCount = 0;
    std::int64_t examplesBefore = 0; ///< those of the lower ranks
};

WholeBatch addUpBatch(Team& team, std::int64_t examples, double lossCount);
/// Leaves the sum of the ranks' gradients in each, and returns that of their losses. A parameter that has no gradient
/// on any rank gets none.
double addUpGradients(Team& team, const ParameterStore& parameters, double loss);
/// The examples that any rank could not read.
std::vector<Problem> addUpSkipped(Team& team, const std::vector<Problem>& skipped);

} // namespace headroom
