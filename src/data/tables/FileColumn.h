#pragma once

#include "data/tables/SoundFinder.h"
#include "data/tables/TableBody.h"

#include <cstddef>

namespace headroom {

/// The column that names the sound files. Throws BadInput if two fit equally well and name different files.
std::size_t fileColumnOf(const Grid& grid, const TableBody& body, const SoundFinder& finder, const TablePlace& place);

} // namespace headroom
