#include "core/Error.h"
#include "image/ImageFile.h"
#include "image/PngGuard.h"

#include <algorithm>
#include <functional>
#include <new>
#include <stdexcept>

namespace headroom {
namespace {

constexpr std::size_t PaletteEntries = 256;
constexpr int FastestCompression = 1;

struct PngLayout {
    ImageSize size;
    int colourType = PNG_COLOR_TYPE_GRAY;
    int bits = 8;
    int filter = PNG_FILTER_NONE;
    std::span<const png_color> palette;
};

class PngWriter {
public:
    PngWriter()
        : m_png(png_create_write_struct(PNG_LIBPNG_VER_STRING, &m_guard, PngGuard::fail, PngGuard::ignoreWarning))
        , m_info(png_create_info_struct(m_png))
    {
    }

    ~PngWriter() { png_destroy_write_struct(&m_png, &m_info); }
    PngWriter(const PngWriter&) = delete;
    PngWriter& operator=(const PngWriter&) = delete;

    /// rowAt(y) gives that row's samples as the file holds them.
    std::string write(const PngLayout& layout, const std::function<const std::uint8_t*(std::int64_t)>& rowAt)
    {
        if (!m_info) {
            throw std::bad_alloc();
        }
        std::string bytes;
        const bool isWritten = m_guard.run(m_png, [&] {
            png_set_write_fn(m_png, &bytes, append, [](png_structp) {});
            png_set_compression_level(m_png, FastestCompression);
            png_set_filter(m_png, PNG_FILTER_TYPE_BASE, layout.filter);
            png_set_IHDR(m_png, m_info, layout.size.width, layout.size.height, layout.bits, layout.colourType,
                         PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
            if (!layout.palette.empty()) {
                png_set_PLTE(m_png, m_info, layout.palette.data(), static_cast<int>(layout.palette.size()));
            }
            png_write_info(m_png, m_info);
            for (int y = 0; y < layout.size.height; ++y) {
                png_write_row(m_png, rowAt(y));
            }
            png_write_end(m_png, nullptr);
        });
        if (!isWritten) {
            throw failure("Cannot make a PNG of {} x {} pixels: {}.", layout.size.width, layout.size.height,
                          m_guard.message());
        }
        return bytes;
    }

private:
    static void append(png_structp png, png_bytep data, std::size_t bytes)
    {
        bool hasRoom = true;
        try {
            static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<const char*>(data), bytes);
        } catch (const std::bad_alloc&) {
            hasRoom = false; // neither may the exception pass through libpng, nor its jump leave this block
        }
        if (!hasRoom) {
            png_error(png, "out of memory");
        }
    }

    PngGuard m_guard;
    png_structp m_png;
    png_infop m_info;
};

} // namespace

std::string encodeMask(const Mask& mask, std::span<const Rgb> colours)
{
    const auto isStray = [&](PixelLabel label) { return label < IgnoredPixel || label >= std::ssize(colours); };
    if (std::ssize(mask.labels) != mask.size.pixels() || std::ranges::any_of(mask.labels, isStray)) {
        throw std::invalid_argument(fmt::format("A mask does not suit its size, or {} classes.", colours.size()));
    }
    // IgnoredPixel has all bits set, so either way it becomes the highest value.
    const std::int64_t width = mask.size.width;
    std::vector<std::uint8_t> row(width * 2);
    if (colours.size() >= PaletteEntries) {
        return PngWriter().write({.size = mask.size, .bits = 16, .filter = PNG_FILTER_UP}, [&](std::int64_t y) {
            for (std::int64_t x = 0; x < width; ++x) {
                const auto value = static_cast<std::uint16_t>(mask.labels[y * width + x]);
                row[2 * x] = static_cast<std::uint8_t>(value >> 8U);
                row[2 * x + 1] = static_cast<std::uint8_t>(value);
            }
            return row.data();
        });
    }

    std::array<png_color, PaletteEntries> palette{};
    std::ranges::transform(colours, palette.begin(), [](const Rgb& colour) {
        return png_color{.red = colour[0], .green = colour[1], .blue = colour[2]};
    });
    const PngLayout layout{.size = mask.size, .colourType = PNG_COLOR_TYPE_PALETTE, .palette = palette};
    return PngWriter().write(layout, [&](std::int64_t y) {
        std::ranges::transform(std::span(mask.labels).subspan(y * width, width), row.begin(),
                               [](PixelLabel label) { return static_cast<std::uint8_t>(label); });
        return row.data();
    });
}

std::string encodeImage(const Image& image)
{
    if (std::ssize(image.rgb) != image.size.pixels() * 3) {
        throw std::invalid_argument("An image does not suit its size.");
    }
    return PngWriter().write({.size = image.size, .colourType = PNG_COLOR_TYPE_RGB, .filter = PNG_FILTER_SUB},
                             [&](std::int64_t y) { return &image.rgb[y * image.size.width * 3]; });
}

} // namespace headroom
