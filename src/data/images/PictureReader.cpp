#include "data/images/PictureReader.h"

#include "data/FileTree.h"
#include "data/Location.h"
#include "data/ThreadStop.h"
#include "data/images/Alignment.h"
#include "data/images/MaskCensus.h"
#include "data/parquet/PictureColumns.h"
#include "hub/HubConnection.h"
#include "image/Resize.h"

#include <algorithm>

namespace headroom {
namespace {

/// The row, under the id that names the column of its mask.
Entry maskRowOf(const Entry& entry)
{
    return {.id = entry.mask.empty() ? rowId(std::string(entry.file()), entry.start, std::nullopt) : entry.mask,
            .portion = Portion::Row,
            .source = entry.source,
            .start = entry.start};
}

bool isNearlyGrey(std::uint32_t colour)
{
    const auto [lowest, highest] = std::ranges::minmax(unpackedColour(colour));
    return highest - lowest <= 24;
}

} // namespace

PictureReader::PictureReader(std::filesystem::path root)
    : m_root(std::move(root))
    , m_images(m_root, PictureColumns::usualImages, "image")
    , m_masks(m_root, PictureColumns::usualMasks, "mask")
{
}

Image PictureReader::image(const Entry& entry) const
{
    const std::string bytes = fetched(entry, PictureKind::Image);
    Image image = decodeImage(std::as_bytes(std::span(bytes)), entry.id);
    const ImageSize size = image.size;
    if (size == entry.image) {
        return image;
    }
    if (!entry.estimated) {
        throw badInput("{} has changed since the data was opened: it was {}x{}, and is {}x{}.", entry.id,
                       entry.image.width, entry.image.height, size.width, size.height);
    }
    // A streamed row was measured by its mask.
    if (!haveSameProportions(size, entry.image)) {
        throw badInput("{} is {}x{} and its mask is {}x{}, so they do not line up.", entry.id, size.width, size.height,
                       entry.image.width, entry.image.height);
    }
    return resized(image, entry.image);
}

RawMask PictureReader::mask(const Entry& entry) const
{
    if (entry.portion == Portion::File && entry.mask.empty()) {
        throw badInput("{} has no mask.", entry.id);
    }
    const std::string name = maskNameOf(entry);
    RawMask mask = readMask(fetched(entry, PictureKind::Mask), name);
    ImageInfo info{.size = entry.image};
    if (mask.size != info.size) {
        const std::string bytes = fetched(entry, PictureKind::Image);
        info.orientation = probeImage(std::as_bytes(std::span(bytes)), entry.id).orientation;
    }
    return linedUp(std::move(mask), info, name);
}

std::string PictureReader::bytesOf(const Entry& entry, PictureKind kind) const
{
    const bool isMask = kind == PictureKind::Mask;
    if (entry.portion == Portion::File) {
        return bytesOfFile(locationOf(m_root, isMask ? entry.mask : entry.id));
    }
    const Job job{.stop = ThreadStop::token()};
    return (isMask ? m_masks.rowOf(maskRowOf(entry), job) : m_images.rowOf(entry, job)).bytes();
}

const SoundGroup& PictureReader::groupOf(const Entry& entry, PictureKind kind) const
{
    const Job job{.stop = ThreadStop::token()};
    return kind == PictureKind::Mask ? m_masks.groupOf(maskRowOf(entry), job) : m_images.groupOf(entry, job);
}

std::string PictureReader::fetched(const Entry& entry, PictureKind kind) const
{
    try {
        return bytesOf(entry, kind);
    } catch (const HubRefusal& refusal) {
        throw failure("{}", refusal.what());
    }
}

std::string maskNameOf(const Entry& entry)
{
    return entry.portion == Portion::File ? entry.mask : "The mask of " + entry.id;
}

RawMask readMask(std::string_view bytes, std::string_view name)
{
    const std::span<const std::byte> file = std::as_bytes(std::span(bytes));
    RawMask mask = decodeMask(file, name);
    if (mask.isColour && probeImage(file, name).isLossy && std::ranges::all_of(mask.values, isNearlyGrey)) {
        for (std::uint32_t& value : mask.values) {
            value = unpackedColour(value)[1];
        }
        mask.isColour = false;
    }
    return mask;
}

} // namespace headroom
