#pragma once

#include "data/Dataset.h"

#include <cstdint>
#include <set>
#include <string>

namespace headroom {

/// Tells data that has vanished, as when a disk is unplugged, from an example that is merely unreadable. It goes by
/// place: a folder of files, or one file of many examples. A place that is empty from the start is the user's choice.
class DataPresence {
public:
    /// The data set must outlive it.
    explicit DataPresence(const Dataset& dataset);

    /// For a row that could not be read. Throws DataOutOfReach if all that was in its place has gone.
    void require(std::int64_t row) const;

private:
    const Dataset& m_dataset;
    std::set<std::string, std::less<>> m_emptyAtFirst;
};

} // namespace headroom
