#pragma once

#include "engine/model/Family.h"
#include "engine/model/Generation.h"
#include "engine/nn/TokenLosses.h"
#include "engine/tasks/Task.h"

#include <memory>
#include <string>
#include <vector>

namespace headroom {

/// A task whose output is text: translation, summary or transcript. Every token of a batch's targets weighs the same.
class Writing : public Task {
public:
    struct Written {
        double lossSum = 0;             ///< plain cross-entropy, or CTC's loss; 0 unless it was asked for
        std::vector<Generated> outputs; ///< none if the loss is not finite
    };

    /// What the model writes for each example, with no gradient.
    virtual Written write(Examples examples, bool findsLoss) const = 0;
    std::string textOf(const Generated& output) const;

    std::unique_ptr<Scorer> scorer(const std::filesystem::path& predictions) const final;

protected:
    explicit Writing(const ModelRequest& request);

private:
    TextRecipe m_text;
    TaskKind m_task;
    bool m_normalized;
};

/// For a TextToText, a SpeechToText or a CtcTranscriber, which must outlive it.
std::unique_ptr<Writing> makeWriting(const Model& model, const ModelRequest& request);

} // namespace headroom
