#pragma once

#include "core/Options.h"
#include "data/Listing.h"
#include "data/Source.h"

#include <string_view>

namespace headroom {

/// One way in which people arrange their data.
struct Layout {
    std::string_view name;
    /// Whether the source might be arranged so, going by its files' names alone.
    bool (*probe)(const Source& source, const Options& options);
    /// The index and its columns. With no rows, it says why among its problems, and the next layout has its turn.
    Listing (*list)(const Source& source, const Options& options, const Job& job);
};

Layout parquetLayout();
Layout annotationsLayout();
Layout speechCommandsLayout();
Layout tableLayout();
Layout classFoldersLayout();
Layout fileNamesLayout();

// Of texts. With no `task` given, they give no rows and no problems for what is meant as a list of sounds.
Layout textShardsLayout();
Layout alignedFilesLayout();
Layout textFoldersLayout();
Layout textTablesLayout();

// Of images. With no `task` given, they give no rows for a few pictures among data of another kind.
Layout imageShardsLayout();
Layout imageTablesLayout();
Layout imageFoldersLayout();

/// What the last of those calls itself where the folders are Pascal VOC's.
inline constexpr std::string_view PascalVocLayout = "Pascal VOC";

/// Lists a source with the first layout that fits. Throws BadInput if none does.
Listing listSource(const Source& source, const Options& options, const Job& job);

} // namespace headroom
