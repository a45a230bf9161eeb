#pragma once

#include "core/InputRecipe.h"
#include "core/Json.h"
#include "engine/nn/Layers.h"
#include "engine/nn/ParameterStore.h"
#include "engine/nn/Pass.h"

#include <cstdint>
#include <span>
#include <string>

namespace headroom {

/// What a family adds to a saved model, besides the weights.
struct ModelDescription {
    std::string architecture; ///< the Transformers class that loads it
    Json configChanges = Json::object();
    Json preprocessor; ///< null for a model of text
    std::string usage; ///< Python that loads `model` from `folder`, and defines `logits_of(window)`
};

/// Names the interfaces by which tasks use models. Those for text and transcription are in SequenceModels.h.
enum class HeadKind : std::uint8_t {
    AudioClassifier,
    TextClassifier,
    TextToText,
    SpeechToText,
    CtcTranscriber,
    Segmenter,
};

/// A family's network for one task. It is built from a config, and holds no tensors until it is loaded.
class Model {
public:
    Model() = default;
    virtual ~Model() = default;
    Model(const Model&) = delete;
    Model& operator=(const Model&) = delete;

    ParameterStore& parameters() { return m_parameters; }
    const ParameterStore& parameters() const { return m_parameters; }
    at::Device device() const { return m_parameters.front().value.device(); }

    /// How its inputs are made from sound; blank for a model that does not hear.
    virtual const AudioRecipe& recipe() const
    {
        static const AudioRecipe none;
        return none;
    }

    /// Likewise from images.
    virtual ImageRecipe imageRecipe() const { return {}; }

    virtual ModelDescription describe() const = 0;

protected:
    Scope root() { return Scope(m_parameters); }

private:
    ParameterStore m_parameters;
};

/// Where the families and the audio classification task meet.
class AudioClassifier : public Model {
public:
    static constexpr HeadKind Kind = HeadKind::AudioClassifier;

    /// The backbone: inputs of [frames, width] each, to [examples, pooledWidth()] in fp32.
    virtual at::Tensor pool(std::span<const at::Tensor> inputs, const Pass& pass) const = 0;
    virtual std::int64_t pooledWidth() const = 0;
    /// From there to [examples, classes].
    virtual at::Tensor head(const at::Tensor& pooled) const = 0;
};

/// Where the families and the segmentation task meet.
class Segmenter : public Model {
public:
    static constexpr HeadKind Kind = HeadKind::Segmenter;

    /// From [images, height, width, 3], normalized, to [images, rows, columns, classes] in fp32, on a coarser grid.
    virtual at::Tensor logits(const at::Tensor& pixels, const Pass& pass) const = 0;
};

} // namespace headroom
