#pragma once

#include "data/Listing.h"

#include <cstddef>

// What a column's values look like. Empty cells do not count.

namespace headroom {

/// Of a sample of its cells. A number is no word.
double meanWords(const Column& column);

/// Its cells are as short as the names of classes are.
bool isTerse(const Column& column);
/// A few values, each in several rows.
bool hasFewValues(const Column& column);
/// Both of those.
bool looksLikeClasses(const Column& column);
/// Phrases or more, and not just a few that repeat.
bool looksLikeProse(const Column& column);
/// Many different numbers, not all of them whole.
bool looksLikeMeasurements(const Column& column);

/// Whether its name or its cells say that it lists sound files, whether or not those exist.
bool listsSounds(const Column& column);

} // namespace headroom
