#pragma once

#include "core/Job.h"
#include "system/File.h"

#include <string>

namespace headroom {

/// The file's XXH64 as 16 hexadecimal digits, which `xxhsum` prints too. It shows accidents, not forgery, and keeps
/// pace with reading the file from memory.
std::string xxh64Of(const File& file, const Job& job = {});

} // namespace headroom
