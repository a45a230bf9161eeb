#include "image/Codecs.h"
#include "image/PngGuard.h"

#include <algorithm>
#include <cstring>
#include <new>

namespace headroom {
namespace {

/// Where a row's pixels belong among the picture's: side by side, unless the file is interlaced.
struct RowPlaces {
    std::int64_t first = 0;
    std::int64_t step = 1;
    std::int64_t count = 0;
};

/// Reads a PNG once, holding one row. It applies no gamma and no colour profile.
class PngRows {
public:
    enum class Samples : std::uint8_t {
        Rgb8,
        AsStored, ///< each in a byte of its own, or in two, big-endian
    };

    PngRows(std::span<const std::byte> bytes, std::string_view name, Samples samples)
        : m_rest(bytes)
        , m_name(name)
    {
        m_handles.png =
            png_create_read_struct(PNG_LIBPNG_VER_STRING, &m_guard, PngGuard::fail, PngGuard::ignoreWarning);
        m_handles.info = png_create_info_struct(png());
        if (!info()) {
            throw std::bad_alloc();
        }
        guarded([&] {
            png_set_read_fn(png(), &m_rest, take);
            png_set_keep_unknown_chunks(png(), PNG_HANDLE_CHUNK_NEVER, nullptr, -1); // text and profiles as well
            png_read_info(png(), info());
            if (samples == Samples::Rgb8) {
                png_set_expand(png());
                png_set_strip_16(png());
                png_set_strip_alpha(png());
                png_set_gray_to_rgb(png());
            } else {
                png_set_packing(png());
            }
            png_read_update_info(png(), info());
        });
    }

    ImageSize size() const
    {
        return {.width = static_cast<int>(png_get_image_width(png(), info())),
                .height = static_cast<int>(png_get_image_height(png(), info()))};
    }

    int channels() const { return png_get_channels(png(), info()); }
    bool isDeep() const { return png_get_bit_depth(png(), info()) == 16; }

    /// Empty unless the samples index it.
    std::vector<Rgb> palette() const
    {
        png_colorp entries = nullptr;
        int count = 0;
        if (png_get_color_type(png(), info()) == PNG_COLOR_TYPE_PALETTE) {
            png_get_PLTE(png(), info(), &entries, &count);
        }
        std::vector<Rgb> colours;
        colours.reserve(count);
        for (const png_color& entry : std::span(entries, count)) {
            colours.push_back({entry.red, entry.green, entry.blue});
        }
        return colours;
    }

    /// Calls visit(const std::uint8_t* samples, RowPlaces).
    template <typename Visit>
    void forEach(const Visit& visit)
    {
        const auto [width, height] = size();
        std::vector<std::uint8_t> row(png_get_rowbytes(png(), info()));
        const auto readPass = [&](int left, int top, int across, int down) {
            const int count = (width - left + across - 1) / across;
            for (std::int64_t y = top; y < height && count > 0; y += down) {
                guarded([&] { png_read_row(png(), row.data(), nullptr); });
                visit(row.data(), RowPlaces{.first = y * width + left, .step = across, .count = count});
            }
        };
        if (png_get_interlace_type(png(), info()) == PNG_INTERLACE_NONE) {
            readPass(0, 0, 1, 1);
            return;
        }
        for (int pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; ++pass) {
            readPass(PNG_PASS_START_COL(pass), PNG_PASS_START_ROW(pass), PNG_PASS_COL_OFFSET(pass),
                     PNG_PASS_ROW_OFFSET(pass));
        }
    }

private:
    struct Handles {
        png_structp png = nullptr;
        png_infop info = nullptr;

        Handles() = default;
        ~Handles() { png_destroy_read_struct(&png, &info, nullptr); }
        Handles(const Handles&) = delete;
        Handles& operator=(const Handles&) = delete;
    };

    static void take(png_structp png, png_bytep into, std::size_t bytes)
    {
        auto& rest = *static_cast<std::span<const std::byte>*>(png_get_io_ptr(png));
        if (bytes > rest.size()) {
            png_error(png, "it ends too soon");
        }
        std::memcpy(into, rest.data(), bytes);
        rest = rest.subspan(bytes);
    }

    png_structp png() const { return m_handles.png; }
    png_infop info() const { return m_handles.info; }

    template <typename Calls>
    void guarded(const Calls& calls)
    {
        if (!m_guard.run(png(), calls)) {
            throw damagedImage(m_name, m_guard.message());
        }
    }

    std::span<const std::byte> m_rest;
    std::string_view m_name;
    PngGuard m_guard;
    Handles m_handles;
};

/// Sets each value to valueOf(sample), where sample(channel) is one of that pixel's.
template <typename ValueOf>
void readValues(PngRows& rows, std::span<std::uint32_t> values, const ValueOf& valueOf)
{
    const bool isDeep = rows.isDeep();
    const int pixelBytes = rows.channels() * (isDeep ? 2 : 1);
    rows.forEach([&](const std::uint8_t* pixel, RowPlaces places) {
        const auto sample = [&](std::ptrdiff_t channel) -> std::uint32_t {
            return isDeep ? pixel[2 * channel] * 256U + pixel[2 * channel + 1] : pixel[channel];
        };
        for (std::int64_t index = 0; index < places.count; ++index, pixel += pixelBytes) {
            values[places.first + index * places.step] = valueOf(sample);
        }
    });
}

/// Whether the mask is in colour is known only at its end, so until then a grey pixel keeps all of its level.
template <typename NoteAlpha>
void readColours(PngRows& rows, RawMask& mask, const NoteAlpha& noteAlpha)
{
    constexpr std::uint32_t Coloured = 1U << 24U;
    const unsigned shift = rows.isDeep() ? 8 : 0;
    readValues(rows, mask.values, [&](const auto& sample) {
        noteAlpha(sample);
        if (sample(0) == sample(1) && sample(1) == sample(2)) {
            return sample(0);
        }
        mask.isColour = true;
        return Coloured | (sample(0) >> shift << 16U) | (sample(1) >> shift << 8U) | (sample(2) >> shift);
    });
    if (mask.isColour) {
        for (std::uint32_t& value : mask.values) {
            value = value >= Coloured ? value - Coloured : (value >> shift) * 0x010101;
        }
    }
}

} // namespace

Image decodePng(std::span<const std::byte> bytes, std::string_view name)
{
    PngRows rows(bytes, name, PngRows::Samples::Rgb8);
    Image image{.size = rows.size(), .rgb = std::vector<std::uint8_t>(rows.size().pixels() * 3)};
    rows.forEach([&](const std::uint8_t* samples, RowPlaces places) {
        const std::int64_t together = places.step == 1 ? places.count : 1;
        for (std::int64_t index = 0; index < places.count; index += together) {
            std::copy_n(samples + index * 3, together * 3, &image.rgb[(places.first + index * places.step) * 3]);
        }
    });
    return image;
}

RawMask decodePngMask(std::span<const std::byte> bytes, std::string_view name)
{
    PngRows rows(bytes, name, PngRows::Samples::AsStored);
    RawMask mask{
        .size = rows.size(), .values = std::vector<std::uint32_t>(rows.size().pixels()), .palette = rows.palette()};
    const int last = rows.channels() - 1;
    const bool hasAlpha = rows.channels() % 2 == 0;
    bool hasClearPixel = false;
    const auto noteAlpha = [&](const auto& sample) {
        hasClearPixel = hasClearPixel || (hasAlpha && sample(last) == 0);
    };
    if (rows.channels() >= 3) {
        readColours(rows, mask, noteAlpha);
    } else {
        readValues(rows, mask.values, [&](const auto& sample) {
            noteAlpha(sample);
            return sample(0);
        });
    }

    if (hasClearPixel && std::ranges::count(mask.values, mask.values.front()) == mask.size.pixels()) {
        PngRows again(bytes, name, PngRows::Samples::AsStored);
        readValues(again, mask.values, [last](const auto& sample) { return sample(last); });
        mask.isColour = false;
    }
    if (!mask.palette.empty()) {
        mask.palette.resize(std::max<std::size_t>(mask.palette.size(), std::ranges::max(mask.values) + 1));
    }
    return mask;
}

} // namespace headroom
