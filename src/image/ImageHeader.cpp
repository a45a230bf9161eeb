#include "image/ImageHeader.h"

#include "core/Units.h"
#include "formats/GitLfs.h"
#include "image/ImageFile.h"
#include "image/Orientation.h"

#include <algorithm>
#include <array>
#include <string>

using namespace std::string_view_literals;

namespace headroom {
namespace {

constexpr std::string_view PngSignature = "\x89PNG\r\n\x1A\n";
constexpr std::string_view JpegSignature = "\xFF\xD8\xFF";
constexpr std::int64_t LongestExif = 1 << 16;    ///< bytes, as in a JPEG
constexpr std::int64_t MostStrayBytes = 1 << 16; ///< among a JPEG's segments; each costs a read
/// Deflate shrinks by 1,032 at the most, and a pixel takes a bit at the least.
constexpr std::int64_t MostPixelsInAByte = std::int64_t{1032} * 8;

struct OtherFormat {
    std::size_t offset = 0;
    std::string_view signature;
    std::string_view name;
};

constexpr auto OtherFormats = std::to_array<OtherFormat>({
    {.signature = "II*\0"sv, .name = "a TIFF"},
    {.signature = "MM\0*"sv, .name = "a TIFF"},
    {.signature = "II+\0"sv, .name = "a TIFF"},
    {.signature = "MM\0+"sv, .name = "a TIFF"},
    {.signature = "BM", .name = "a BMP"},
    {.signature = "GIF8", .name = "a GIF"},
    {.offset = 8, .signature = "WEBP", .name = "a WebP"},
    {.offset = 4, .signature = "ftypavi", .name = "an AVIF"},
    {.offset = 4, .signature = "ftyphe", .name = "a HEIC"},
    {.offset = 4, .signature = "ftypmif1", .name = "a HEIC"},
    {.offset = 4, .signature = "jP  ", .name = "a JPEG 2000"},
    {.offset = 4, .signature = "JXL ", .name = "a JPEG XL"},
    {.signature = "\xFF\x0A", .name = "a JPEG XL"},
});

Error unknownFormat(std::string_view start, std::string_view name)
{
    if (start.empty()) {
        return badInput("{} is empty. Copy or download it again.", name);
    }
    if (start.starts_with(GitLfsPointerStart)) {
        return badInput("{} is a Git LFS pointer, not the image itself. Run `git lfs pull` in its repository.", name);
    }
    for (const OtherFormat& format : OtherFormats) {
        if (start.substr(std::min(format.offset, start.size())).starts_with(format.signature)) {
            return badInput("{} is {} image, and Headroom reads PNG and JPEG. Convert it to PNG.", name, format.name);
        }
    }
    return badInput("{} is neither a PNG nor a JPEG image. Convert it to PNG, or remove it.", name);
}

std::int64_t bigEndian(std::string_view bytes)
{
    std::int64_t value = 0;
    for (const char byte : bytes) {
        value = value * 256 + static_cast<std::uint8_t>(byte);
    }
    return value;
}

/// Unbuffered, since it leaps over nearly all of the file.
class HeaderReader {
public:
    HeaderReader(const ByteRange& file, std::string_view name)
        : m_file(file)
        , m_name(name)
    {
    }

    std::string text(std::int64_t offset, std::int64_t bytes) const
    {
        if (offset + bytes > m_file.size) {
            throw truncatedImage(m_name);
        }
        std::string read(bytes, '\0');
        m_file.readAt(offset, std::as_writable_bytes(std::span(read)));
        return read;
    }

    /// Every chunk is visited, since EXIF may follow the pixels.
    ImageHeader png() const
    {
        if (text(12, 4) != "IHDR") {
            throw damagedImage(m_name, "it has no header");
        }
        ImageHeader header{.stored = checkedSize(number(16, 4), number(20, 4))};
        for (std::int64_t offset = std::ssize(PngSignature);;) {
            const std::string chunk = text(offset, 12); // its length, its type, and at least a checksum
            const std::int64_t bytes = bigEndian(chunk.substr(0, 4));
            const std::string type = chunk.substr(4, 4);
            if (type == "IEND") {
                return header;
            }
            if (!std::ranges::all_of(type, [](char letter) { return letter >= 'A' && letter <= 'z'; })) {
                throw damagedImage(m_name, "a chunk has no type");
            }
            if (type == "eXIf") {
                header.orientation = exifOrientation(text(offset + 8, std::min(bytes, LongestExif)));
            }
            offset += bytes + 12;
        }
    }

    ImageHeader jpeg() const
    {
        constexpr std::int64_t StartOfScan = 0xFFDA;
        constexpr std::int64_t App1 = 0xFFE1;
        ImageHeader header{.isJpeg = true};
        bool hasExif = false;
        std::int64_t strays = 0;
        std::int64_t offset = 2;
        for (std::int64_t marker = number(offset, 2); marker != StartOfScan; marker = number(offset, 2)) {
            if (!startsSegment(marker)) {
                if (++strays > MostStrayBytes) {
                    throw damagedImage(m_name, "it has no header");
                }
                ++offset;
                continue;
            }
            const std::int64_t bytes = std::max<std::int64_t>(number(offset + 2, 2) - 2, 0);
            offset += 4;
            if (startsFrame(marker)) {
                header.stored = checkedSize(number(offset + 3, 2), number(offset + 1, 2));
                requireEightBits(number(offset, 1));
            } else if (marker == App1 && !hasExif && text(offset, 4) == "Exif") {
                header.orientation = exifOrientation(text(offset, bytes));
                hasExif = true;
            }
            offset += bytes;
        }
        if (header.stored.pixels() == 0) {
            throw damagedImage(m_name, "it has no header");
        }
        header.firstScan = offset;
        return header;
    }

private:
    /// False for padding and stray bytes, and for the markers that stand alone.
    static bool startsSegment(std::int64_t marker)
    {
        return marker >= 0xFFC0 && marker < 0xFFFF && (marker < 0xFFD0 || marker > 0xFFD9);
    }

    static bool startsFrame(std::int64_t marker) { return marker <= 0xFFCF && marker != 0xFFC4 && marker != 0xFFCC; }

    std::int64_t number(std::int64_t offset, std::int64_t bytes) const { return bigEndian(text(offset, bytes)); }

    void requireEightBits(std::int64_t bits) const
    {
        if (bits != 8) {
            throw badInput("{} is a JPEG of {} bits a sample, and Headroom reads those of 8. Convert it to PNG.",
                           m_name, bits);
        }
    }

    ImageSize checkedSize(std::int64_t width, std::int64_t height) const
    {
        if (std::max(width, height) > LongestImageSide || width * height > MostImagePixels) {
            throw badInput("{} has {} x {} pixels, and Headroom reads up to {}, with no side over {}. Shrink it, or "
                           "cut it into tiles.",
                           m_name, formatCount(width), formatCount(height), formatCount(MostImagePixels),
                           formatCount(LongestImageSide));
        }
        if (width * height == 0) {
            throw damagedImage(m_name, "it has no pixels");
        }
        if (width * height > m_file.size * MostPixelsInAByte) {
            throw truncatedImage(m_name);
        }
        return {.width = static_cast<int>(width), .height = static_cast<int>(height)};
    }

    const ByteRange& m_file;
    std::string_view m_name;
};

} // namespace

ImageHeader readImageHeader(const ByteRange& file, std::string_view name)
{
    const HeaderReader reader(file, name);
    const std::string start = reader.text(0, std::min<std::int64_t>(file.size, std::ssize(GitLfsPointerStart)));
    if (start.starts_with(PngSignature)) {
        return reader.png();
    }
    if (start.starts_with(JpegSignature)) {
        return reader.jpeg();
    }
    throw unknownFormat(start, name);
}

Error damagedImage(std::string_view name, std::string_view reason)
{
    return badInput("{} is damaged ({}). Replace it, or remove it.", name, reason);
}

Error truncatedImage(std::string_view name)
{
    return badInput("{} is cut short. Copy or download it again.", name);
}

} // namespace headroom
