#pragma once

#include "data/Clips.h"
#include "data/Listing.h"
#include "data/images/ClassNames.h"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace headroom {

/// What one source gives, before any edit and before any sound is opened.
struct SourceClips {
    std::filesystem::path path;
    std::filesystem::path root;
    std::string title;
    bool synthetic = false;
    Listing listing; ///< its rows' ids, splits and places have gone into `clips`
    TaskKind task = TaskKind::AudioClassification;
    ColumnRoles roles;
    std::vector<std::string> inputs; ///< the columns of text that `roles.input` joins
    std::vector<ListedClip> clips;
    ClassNames names; ///< of the values in its masks

    /// Whether the source itself says that some clip has several labels.
    bool hasLabelLists() const;
    /// Parts each clip's label cell into its labels.
    void splitLabelCells();
    /// Makes its ids start at another source's root.
    void rebase(const std::filesystem::path& newRoot);
};

/// `own` is one of sourcesOf(options). Throws BadInput if it gives no clips.
SourceClips listClips(const Options& own, const Options& options, const Job& job);

/// `eval_data`, read as the `first` source was, as far as it has the same columns. `classes` are those of `data`.
SourceClips listEvalClips(const Options& options, const SourceClips& first, const std::vector<std::string>& classes,
                          const Job& job);

/// Keeps `take` clips of each split: a seeded sample across the classes, or the first if there is but one or none.
void takeClips(std::vector<ListedClip>& clips, const Options& own, TaskKind task);

} // namespace headroom
