#pragma once

#include "core/TaskKind.h"

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace headroom {

/// A model that Configure offers. Its config is built in, at resources/models/NAME/, so that it can be described, or
/// trained from scratch, with no download.
struct CatalogModel {
    std::string_view name; ///< the value of the `model` option
    std::string_view title;
    std::string_view kind; ///< as withDefaults() takes it
    std::string_view suits;
    std::int64_t parameters = 0; ///< without a head; a test holds this to the real count
    bool pretrained = true;
    std::vector<TaskKind> tasks{TaskKind::AudioClassification}; ///< those that it is offered for
};

std::span<const CatalogModel> modelCatalog();

/// Null for any other name.
const CatalogModel* findCatalogModel(std::string_view name);

} // namespace headroom
