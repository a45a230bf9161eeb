#pragma once

#include "image/Image.h"
#include "metrics/ConfusionMatrix.h"

#include <optional>

namespace headroom {

/// Of the pixels that `truth` does not ignore. The masks are of one size.
ConfusionMatrix confusionOf(const Mask& truth, const Mask& predicted, int classes);

/// Intersection over union. Nothing for a class that is in neither the truth nor the predictions.
std::optional<double> iouOf(const ConfusionMatrix& matrix, int label);
/// Over the classes that have one. Nothing if the matrix is empty.
std::optional<double> meanIouOf(const ConfusionMatrix& matrix);

} // namespace headroom
