#pragma once

#include "core/Job.h"
#include "engine/model/Family.h"
#include "engine/model/ModelConfig.h"
#include "hub/Hub.h"

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace headroom {

/// The key of config.json under which a saved model keeps the options that say how it is fed and scored.
inline constexpr std::string_view SavedOptionsKey = "headroom";
inline constexpr std::array SavedOptionNames{"prefix", "max_length", "max_new_tokens", "normalize_text"};

/// Where a model comes from, and what its configs say.
struct ModelSource {
    /// Takes the title and kind that the catalog gives `model`, else its family's.
    void describeAs(std::string_view model);
    /// With no classes and no texts.
    ModelRequest request(const Options& options) const;
    /// Those of a model that Headroom trained on texts; else none.
    Options savedOptions() const;

    std::string name; ///< fit to publish: a Hub name, or a folder's own name
    std::string title;
    std::string kind; ///< as withDefaults() takes it
    const Family* family = nullptr;
    TaskKind task = TaskKind::AudioClassification;
    ModelConfig config;
    ModelConfig preprocessor;
    ModelConfig generation;       ///< generation_config.json, or config.json for a model that has none
    std::filesystem::path folder; ///< empty for a config that is built in
    /// Empty if the task needs no tokenizer, or the model may do without its own and that cannot be had.
    std::filesystem::path tokenizerFolder;
};

/// `name` is a catalog model, a model folder, a run folder or a Hub name. Downloads no more than `files`, and the
/// tokenizer if the task has texts. With no task, it is the one that the model was saved for.
/// Throws BadInput if its family cannot do the task.
ModelSource findModel(const std::string& name, ModelFiles files, const Job& job,
                      std::optional<TaskKind> task = TaskKind::AudioClassification);

} // namespace headroom
