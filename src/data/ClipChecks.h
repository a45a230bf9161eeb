#pragma once

#include "data/Dataset.h"
#include "data/Duplicates.h"

#include <span>

// The part of checkDataset() that is about clips and not classes.

namespace headroom {

std::vector<std::string> idsOf(const Dataset& dataset, const Rows& rows);
/// The classes of identical clips, unless they agree. Windows are of different parts, so theirs need not.
std::vector<std::string> disputedClasses(const Dataset& dataset, const Rows& rows);
/// A test split counts though this run leaves it aside, since `evaluate` will be asked to score it.
bool isHeldOut(const Entry& entry);

void checkTruncated(Dataset& dataset);
void checkDuplicates(Dataset& dataset, std::span<const Rows> identical);
/// Groups and identical files that lie on both sides of the split.
void checkLeaks(Dataset& dataset, std::span<const Rows> identical);

} // namespace headroom
