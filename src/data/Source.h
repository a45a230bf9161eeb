#pragma once

#include "core/DataSources.h"
#include "core/Job.h"
#include "data/FileTree.h"

#include <filesystem>
#include <string>
#include <string_view>

namespace headroom {

/// What `data` or `eval_data` names, with the files that belong to it.
struct Source {
    std::filesystem::path path; ///< absolute, or the hf:// address as it was given
    std::string title;
    bool isTable = false; ///< it is then the tree's only table
    bool synthetic = false;
    FileTree tree;
    std::string card;         ///< the README.md at the root of Parquet files
    bool isConverted = false; ///< it is the Hub's own Parquet copy: SUBSET/SPLIT/0000.parquet
};

/// Throws BadInput unless `name` is the demo, a folder, a file of text, a Parquet file, or a data set on the Hub.
/// Lists at most `mostSounds` of a folder's sound files.
Source findSource(const std::string& name, const Job& job, std::size_t mostSounds = AllSounds);

/// Whether a folder's name, such as "audio" or "recordings", says nothing of what is heard in it.
bool isGenericFolderName(std::string_view name);

} // namespace headroom
