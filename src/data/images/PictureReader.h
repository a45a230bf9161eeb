#pragma once

#include "data/images/ImageData.h"
#include "data/images/PictureWords.h"
#include "data/parquet/OpenGroups.h"
#include "image/ImageFile.h"

#include <filesystem>
#include <string>

namespace headroom {

/// Reads images and masks that are files or Parquet rows, whose ids start at `root`.
class PictureReader final : public ImageReader {
public:
    explicit PictureReader(std::filesystem::path root);

    Image image(const Entry& entry) const override;
    RawMask mask(const Entry& entry) const override;

    // These take an entry that has not been measured yet, and throw as Shard does.
    std::string bytesOf(const Entry& entry, PictureKind kind) const;
    /// For a row.
    const SoundGroup& groupOf(const Entry& entry, PictureKind kind) const;

    const std::filesystem::path& root() const { return m_root; }

private:
    /// The Hub's refusal is no reason to skip an example.
    std::string fetched(const Entry& entry, PictureKind kind) const;

    std::filesystem::path m_root;
    OpenGroups m_images;
    OpenGroups m_masks;
};

/// For messages.
std::string maskNameOf(const Entry& entry);

/// As decodeMask(), but a JPEG that is grey but for its noise is grey.
RawMask readMask(std::string_view bytes, std::string_view name);

} // namespace headroom
