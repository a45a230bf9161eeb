#pragma once

#include "core/Options.h"

#include <string>
#include <string_view>

namespace headroom {

/// `chosen` over the defaults that suit the model: its preset's values from resources/presets/PRESET.json.
/// `kind` is a family's name, or "small-cnn" for a ResNet trained from scratch. A preset's file holds layers of options
/// that apply in this order: "all", the task if that is set, the kind, "KIND/TASK", "from_scratch" if that is set
/// (never for small-cnn, whose own layer serves), and the method so far. Under them all lie the task's own model and
/// metric.
Options withDefaults(const Options& chosen, std::string_view kind);

/// What resolved options amount to, for a preset's card: "All weights, 10 epochs".
std::string describeTraining(const Options& resolved);

/// Whether the preset is a reference job, which names its model, and not one that suits any.
bool isJobPreset(std::string_view name);

/// The model that was chosen, else the one that the preset names, else the task's.
std::string modelOf(const Options& chosen);

/// Whether the backbone is frozen and hears each clip the same way every epoch, so that it need be computed only once.
bool reusesBackbone(const Options& resolved);

} // namespace headroom
