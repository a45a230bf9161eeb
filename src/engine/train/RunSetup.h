#pragma once

#include "core/Engine.h"
#include "core/Share.h"
#include "data/InputSizes.h"
#include "engine/model/ModelSource.h"
#include "engine/texts/TextSetup.h"
#include "engine/train/RunPlan.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace headroom {

/// Whoever gives `eval_steps` or `save_steps`, and no strategy, means the strategy `steps`: sets that in `options`.
void inferStrategies(const Options& chosen, Options& options);

/// The `threads` option, else the cores that there are.
int threadsOf(const Options& options);

/// The sizes that neither the planner nor the guard may choose: the options set them, or a change would alter the
/// result or be of no use.
struct Pins {
    std::optional<std::int64_t> microBatch;
    std::optional<std::int64_t> evalBatch;
    std::optional<bool> recompute;
    std::optional<bool> offload;
    int threads = 0;
};

/// All that follows from a run's options, its data's profile and its model's config. Making one checks the options;
/// it allocates no tensor and makes no libtorch call, so any thread may.
struct RunSetup {
    enum class Stage : std::uint8_t {
        New,     ///< the input length follows the data
        Resumed, ///< `source` is a checkpoint, whose input length and vocabulary stay
    };

    RunSetup(Options given, DataProfile profile, ModelSource modelSource, const EngineInfo& engine, const Job& job = {},
             Stage stage = Stage::New, Seat place = {});

    bool startsFromScratch() const;
    bool hasAdapters() const { return options.text("method") == "lora"; }
    /// The most that a rank takes of a batch, which holds `batch_size` unless the data has fewer examples.
    std::int64_t largestBatch() const;
    /// The most that batches take in a phase, those being prepared included.
    std::int64_t dataBytes(const WorkSizes& sizes, Phase phase) const;
    /// One checkpoint, with its optimizer state.
    std::int64_t checkpointBytes() const;
    /// What the run keeps on its disk besides checkpoints.
    std::int64_t otherDiskBytes(const WorkSizes& sizes) const;
    RunOutline outline(Forecast forecast) const;

    Seat seat;
    Options chosen;
    ModelSource source;
    Options options; ///< with the model's defaults filled in, but not what follows from the texts
    TextSetup text;
    DataProfile data; ///< of the examples that the run keeps
    c10::Device device;
    at::ScalarType precision; ///< what training computes in, whatever was asked for
    ModelRequest request;
    std::unique_ptr<Model> model; ///< not yet loaded
    InputSizes inputs;
    RunPlan plan;
    Pins pins;
    std::vector<Notice> notices;
};

} // namespace headroom
