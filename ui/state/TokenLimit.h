#pragma once

#include "core/Texts.h"

#include <cstdint>
#include <limits>

namespace headroom {

/// A model with no positions to run out of, as under CTC, has the largest count for its limit unless one is set.
inline bool hasLimit(const TokenLengths& lengths)
{
    return lengths.limit < std::numeric_limits<std::int32_t>::max();
}

} // namespace headroom
