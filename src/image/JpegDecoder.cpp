#include "core/Owned.h"
#include "image/Codecs.h"

#include <turbojpeg.h>

#include <algorithm>
#include <array>
#include <new>

namespace headroom {
namespace {

/// A progressive file has about ten, and one with thousands could take hours.
constexpr int MostScans = 500;

/// Cameras and editors cause these warnings with files whose pixels are whole.
constexpr auto HarmlessWarnings = std::to_array<std::string_view>(
    {"extraneous bytes", "Invalid SOS parameters", "unknown JFIF revision", "Unknown Adobe color", "bad ICC marker"});

class JpegReader {
public:
    JpegReader(std::span<const std::byte> bytes, const ImageHeader& header, std::string_view name)
        : m_handle(tj3Init(TJINIT_DECOMPRESS))
        , m_data(reinterpret_cast<const unsigned char*>(bytes.data()))
        , m_bytes(bytes.size())
        , m_name(name)
    {
        if (!m_handle) {
            throw std::bad_alloc();
        }
        // The library only warns of a missing end, and it tells no warning but the first.
        const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
        if (text.find("\xFF\xD9", header.firstScan) == std::string_view::npos) {
            throw truncatedImage(name);
        }
        check(tj3Set(m_handle.get(), TJPARAM_SCANLIMIT, MostScans));
        check(tj3DecompressHeader(m_handle.get(), m_data, m_bytes));
        if (ImageSize{.width = get(TJPARAM_JPEGWIDTH), .height = get(TJPARAM_JPEGHEIGHT)} != header.stored) {
            throw damagedImage(name, "it states two sizes");
        }
    }

    bool isCmyk() const { return get(TJPARAM_COLORSPACE) == TJCS_CMYK || get(TJPARAM_COLORSPACE) == TJCS_YCCK; }

    void read(TJPF format, std::uint8_t* into) const
    {
        check(tj3Decompress8(m_handle.get(), m_data, m_bytes, into, 0, format));
    }

private:
    int get(TJPARAM parameter) const { return tj3Get(m_handle.get(), parameter); }

    void check(int status) const
    {
        if (status == 0) {
            return;
        }
        const std::string_view message = tj3GetErrorStr(m_handle.get());
        const auto isSaid = [&](std::string_view warning) { return message.find(warning) != std::string_view::npos; };
        if (std::ranges::none_of(HarmlessWarnings, isSaid)) {
            throw damagedImage(m_name, message);
        }
    }

    Owned<void, tj3Destroy> m_handle;
    const unsigned char* m_data;
    std::size_t m_bytes;
    std::string_view m_name;
};

/// A JPEG holds its inks inverted: 255 is none.
Rgb fromCmyk(const std::uint8_t* inks)
{
    const auto light = [&](int channel) { return static_cast<std::uint8_t>((inks[channel] * inks[3] + 127) / 255); };
    return {light(0), light(1), light(2)};
}

} // namespace

Image decodeJpeg(std::span<const std::byte> bytes, const ImageHeader& header, std::string_view name)
{
    const JpegReader reader(bytes, header, name);
    const std::int64_t pixels = header.stored.pixels();
    const bool isCmyk = reader.isCmyk();
    Image image{.size = header.stored, .rgb = std::vector<std::uint8_t>(pixels * (isCmyk ? 4 : 3))};
    reader.read(isCmyk ? TJPF_CMYK : TJPF_RGB, image.rgb.data());
    if (isCmyk) {
        for (std::int64_t pixel = 0; pixel < pixels; ++pixel) {
            std::ranges::copy(fromCmyk(&image.rgb[pixel * 4]), &image.rgb[pixel * 3]);
        }
        image.rgb.resize(pixels * 3);
    }
    return image;
}

RawMask decodeJpegMask(std::span<const std::byte> bytes, const ImageHeader& header, std::string_view name)
{
    const JpegReader reader(bytes, header, name);
    const bool isCmyk = reader.isCmyk();
    RawMask mask{.size = header.stored, .values = std::vector<std::uint32_t>(header.stored.pixels())};
    // Each pixel's four bytes are decoded where its value will be.
    reader.read(isCmyk ? TJPF_CMYK : TJPF_RGBX, reinterpret_cast<std::uint8_t*>(mask.values.data()));
    for (std::uint32_t& value : mask.values) {
        const auto* samples = reinterpret_cast<const std::uint8_t*>(&value);
        const auto [red, green, blue] = isCmyk ? fromCmyk(samples) : Rgb{samples[0], samples[1], samples[2]};
        mask.isColour = mask.isColour || red != green || green != blue;
        value = red * 0x10000U + green * 0x100U + blue;
    }
    if (!mask.isColour) {
        for (std::uint32_t& value : mask.values) {
            value &= 0xFFU;
        }
    }
    return mask;
}

} // namespace headroom
