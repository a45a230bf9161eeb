#pragma once

#include "core/Engine.h"
#include "data/Dataset.h"
#include "engine/model/GenerationSettings.h"
#include "engine/texts/Reading.h"

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace headroom {

/// All that follows from a model's tokenizer, the options and the data's texts; blank for audio classification. Making
/// one checks those options, and makes no libtorch call.
class TextSetup {
public:
    enum class Use : std::uint8_t {
        NewRun,
        Scoring,    ///< a resumed run too: the tokenizer stays as it was saved
        Predicting, ///< there are no targets
    };

    TextSetup() = default;
    TextSetup(const ModelSource& source, const Options& options, const DataProfile& data, Use use, const Job& job);

    /// Adds the texts' part to what a model is built from.
    ModelRequest completed(ModelRequest request) const;
    /// Without the clips that do not fit their transcripts.
    DataProfile kept(DataProfile data) const;
    /// Takes those clips out of the run, and adds each to the problems. `dataset` is the one that was profiled.
    void leaveOutMisfits(Dataset& dataset) const;
    bool generates() const { return recipe.startToken >= 0; }
    /// Null if the model keeps its own vocabulary.
    const NewAlphabet* newAlphabet() const;

    TextRecipe recipe;
    GenerationSettings generation;
    Json exportedGeneration; ///< as generation_config.json
    Options settled;         ///< what the options that were `auto` came to
    TokenCounts counts;      ///< of the examples that are kept
    TokenLengths inputLengths;
    TokenLengths targetLengths;
    std::vector<Notice> notices;

private:
    void settleOpening(const ModelSource& source, Use use);
    void settleSearch(const ModelSource& source, const Options& options, const Model& model, Use use);
    void screenClips(const AudioRecipe& audio, const DataProfile& data);
    void warnOfCuts(TaskKind task);

    std::shared_ptr<const Reading> m_reading;
    ModelConfig m_ownGeneration; ///< the model's generation config; empty where its ids mean nothing to the tokenizer
    std::vector<std::pair<std::int64_t, Problem>> m_misfits; ///< by row; the messages follow the clips' names
};

} // namespace headroom
