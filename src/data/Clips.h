#pragma once

#include "core/Job.h"
#include "core/Options.h"
#include "data/Dataset.h"
#include "data/Listing.h"

#include <cstddef>
#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace headroom {

/// An entry in the making. Its labels are still names, and its `splitName` is the data's own, or empty.
struct ListedClip {
    Entry entry;
    std::vector<std::string> labels;
    std::size_t row = 0; ///< in the listing of its source
};

/// An option comes first, then a column named for the part, then the layout's guess. Throws BadInput if an option names
/// no column.
ColumnRoles chooseRoles(const Listing& listing, const Options& options, std::vector<Problem>& problems);

/// In the natural order of their ids, each with its label cell whole.
std::vector<ListedClip> clipsOf(const Listing& listing, const ColumnRoles& roles);

/// Reads each clip's header. Those that cannot be read are reported and left out.
void probeClips(std::vector<ListedClip>& clips, const std::filesystem::path& root, const Options& options,
                std::vector<Problem>& problems, const Job& job);

/// Every label, once, in natural order.
std::vector<std::string> classesOf(std::span<const ListedClip> clips);

/// Gives the data set a few rows of the `first` source's listing, for a preview.
void addSampleRows(Dataset& dataset, std::span<const ListedClip> clips, const Listing& first);

void setLabels(Entry& entry, std::set<int> labels);

/// Numbers the classes and the blocks, and makes the clips the data set's entries.
void addEntries(Dataset& dataset, std::vector<ListedClip> clips);

} // namespace headroom
