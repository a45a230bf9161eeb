#pragma once

#include "core/Json.h"
#include "core/Options.h"
#include "data/images/ImageData.h"

#include <map>
#include <string>
#include <vector>

namespace headroom {

/// How the masks that a model learned from stood for its classes. Its config.json keeps this, so that other masks are
/// read alike, and those that it predicts have the same colours. Both are empty for a model from elsewhere.
struct TrainedCoding {
    /// Whatever does not fit so many classes is passed over.
    static TrainedCoding read(const Json& config, int classes);
    void write(Json& config) const;

    std::map<std::uint32_t, PixelLabel> labelOfValue;
    std::vector<Rgb> colours;
    bool reducesLabels = false; ///< this alone is kept by its preprocessor
};

/// Makes the data's masks give a model's ids for their classes: by name, else by value. `options` are those that the
/// user chose. Throws BadInput if a class of the Validation rows is none of the model's.
void adoptMaskClasses(Dataset& dataset, const std::vector<std::string>& classes, const TrainedCoding& trained,
                      const Options& options);

} // namespace headroom
