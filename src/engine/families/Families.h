#pragma once

#include "engine/model/Family.h"

namespace headroom {

Family astFamily();
Family bertFamily();
Family bioGptFamily();
Family gpt2Family();
Family m2m100Family();
Family resNetFamily();
Family segFormerFamily();
Family t5Family();
Family wav2Vec2Family();
Family whisperFamily();

/// The head of wav2vec2's and Whisper's classifiers. It is linear, so it may follow the mean over time instead of
/// preceding it.
class ProjectedHead {
public:
    ProjectedHead(const Scope& root, const ModelRequest& request, std::int64_t width, Init init);

    at::Tensor operator()(const at::Tensor& pooled) const { return m_classifier(m_projector(pooled)); }

private:
    std::int64_t m_width;
    Linear m_projector;
    Linear m_classifier;
};

/// ModelDescription::usage for a model that the Auto classes load whole.
std::string autoClassUsage(const AudioRecipe& recipe);

} // namespace headroom
