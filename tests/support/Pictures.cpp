#include "tests/support/Pictures.h"

#include "core/Error.h"
#include "core/Owned.h"
#include "core/Random.h"
#include "image/ImageFile.h"
#include "image/Palette.h"

#include <fmt/ranges.h>
#include <png.h>
#include <turbojpeg.h>

#include <algorithm>
#include <cmath>
#include <fstream>

namespace fs = std::filesystem;
using namespace std::string_literals;

namespace headroom::test {
namespace {

void writeBytes(const fs::path& file, std::string_view bytes)
{
    fs::create_directories(file.parent_path());
    if (!(std::ofstream(file, std::ios::binary) << bytes << std::flush)) {
        throw failure("Cannot write {}.", file.string());
    }
}

std::string encoded(ImageSize size, png_uint_32 format, const void* samples, std::span<const Rgb> palette = {})
{
    png_image png{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(size.width),
                  .height = static_cast<png_uint_32>(size.height),
                  .format = format,
                  .flags = PNG_IMAGE_FLAG_FAST,
                  .colormap_entries = static_cast<png_uint_32>(palette.size())};
    png_alloc_size_t length = PNG_IMAGE_PNG_SIZE_MAX(png);
    std::string bytes(length, '\0');
    if (png_image_write_to_memory(&png, bytes.data(), &length, 0, samples, 0, palette.data()) == 0) {
        throw failure("Cannot make a PNG: {}", &png.message[0]);
    }
    bytes.resize(length);
    return bytes;
}

} // namespace

std::string pngOf(const RawMask& mask, MaskPng kind)
{
    if (kind == MaskPng::Grey16) {
        const std::vector<std::uint16_t> levels(mask.values.begin(), mask.values.end());
        return encoded(mask.size, PNG_FORMAT_LINEAR_Y, levels.data());
    }
    if (kind == MaskPng::Colour) {
        std::vector<std::uint8_t> rgb;
        for (const std::uint32_t value : mask.values) {
            for (const unsigned shift : {16U, 8U, 0U}) {
                rgb.push_back(static_cast<std::uint8_t>(value >> shift));
            }
        }
        return encoded(mask.size, PNG_FORMAT_RGB, rgb.data());
    }
    const std::vector<std::uint8_t> values(mask.values.begin(), mask.values.end());
    if (kind == MaskPng::Grey) {
        return encoded(mask.size, PNG_FORMAT_GRAY, values.data());
    }
    std::vector<Rgb> palette = mask.palette.empty() ? classColours(256) : mask.palette;
    palette.resize(std::max<std::size_t>(palette.size(), std::ranges::max(values) + 1));
    return encoded(mask.size, PNG_FORMAT_RGB_COLORMAP, values.data(), palette);
}

std::string jpegOf(const Image& stored, int orientation)
{
    const Owned<void, tj3Destroy> handle(tj3Init(TJINIT_COMPRESS));
    tj3Set(handle.get(), TJPARAM_QUALITY, 95);
    tj3Set(handle.get(), TJPARAM_SUBSAMP, TJSAMP_444);
    unsigned char* buffer = nullptr;
    std::size_t length = 0;
    const int status = tj3Compress8(handle.get(), stored.rgb.data(), stored.size.width, 0, stored.size.height, TJPF_RGB,
                                    &buffer, &length);
    const Owned<unsigned char, tj3Free> owned(buffer);
    if (status != 0) {
        throw failure("Cannot make a JPEG: {}", tj3GetErrorStr(handle.get()));
    }
    std::string bytes(buffer, buffer + length);
    if (orientation != 1) {
        // An APP1 segment of 34 bytes, whose one directory has one entry.
        const std::string start = "\xFF\xE1\0\x22"s + "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s;
        bytes.insert(2, start + static_cast<char>(orientation) + std::string(6, '\0'));
    }
    return bytes;
}

void writeMask(const fs::path& file, const RawMask& mask, MaskPng kind)
{
    writeBytes(file, pngOf(mask, kind));
}

void writeImage(const fs::path& file, const Image& stored, int orientation)
{
    writeBytes(file, file.extension() == ".png" ? encodeImage(stored) : jpegOf(stored, orientation));
}

Image plainImage(ImageSize size, Rgb colour)
{
    Image image{.size = size, .rgb = std::vector<std::uint8_t>(size.pixels() * 3)};
    for (std::size_t sample = 0; sample < image.rgb.size(); ++sample) {
        image.rgb[sample] = colour[sample % 3];
    }
    return image;
}

RawMask stripedMask(ImageSize size, const std::vector<std::uint32_t>& values)
{
    RawMask mask{.size = size};
    for (std::int64_t pixel = 0; pixel < size.pixels(); ++pixel) {
        mask.values.push_back(values[pixel % size.width * std::ssize(values) / size.width]);
    }
    return mask;
}

RawMask rawMaskOf(const Mask& mask)
{
    RawMask raw{.size = mask.size};
    for (const PixelLabel label : mask.labels) {
        raw.values.push_back(label == IgnoredPixel ? 255 : static_cast<std::uint32_t>(label));
    }
    return raw;
}

ImagePair shapes(std::uint64_t seed, ImageSize size)
{
    constexpr auto Colours = std::to_array<Rgb>({{60, 150, 70}, {220, 50, 40}, {40, 70, 220}});
    // In shares of a side. The box is the smaller, and lies across the middle from the disc, so it never hides it.
    Random random(seed, Stream::Demo);
    const double discX = random.uniform(0.2, 0.8);
    const double discY = random.uniform(0.2, 0.8);
    const double radius = random.uniform(0.24, 0.32);
    const double boxX = discX < 0.5 ? random.uniform(0.65, 0.8) : random.uniform(0.2, 0.35);
    const double boxY = random.uniform(0.2, 0.8);
    const double half = random.uniform(0.16, 0.22);

    ImagePair pair{.image = {.size = size}, .mask = {.size = size}};
    for (int row = 0; row < size.height; ++row) {
        for (int column = 0; column < size.width; ++column) {
            const double x = (column + 0.5) / size.width;
            const double y = (row + 0.5) / size.height;
            PixelLabel label = std::hypot(x - discX, y - discY) < radius ? 1 : 0;
            if (std::max(std::abs(x - boxX), std::abs(y - boxY)) < half) {
                label = 2;
            }
            pair.mask.labels.push_back(label);
            for (const std::uint8_t sample : Colours[label]) {
                pair.image.rgb.push_back(static_cast<std::uint8_t>(sample + random.below(21) - 10));
            }
        }
    }
    return pair;
}

fs::path writeShapes(const fs::path& folder, ImageSize size, int train, int validation)
{
    writeBytes(folder / "classes.txt", fmt::format("{}\n", fmt::join(ShapeClasses, "\n")));
    for (int index = 0; index < train + validation; ++index) {
        const std::string_view split = index < train ? "train" : "val";
        const std::string name = fmt::format("{0}/{0}-{1:03}.png", split, index < train ? index : index - train);
        const ImagePair pair = shapes(index, size);
        writeImage(folder / "images" / name, pair.image);
        writeMask(folder / "annotations" / name, rawMaskOf(pair.mask));
    }
    return folder;
}

} // namespace headroom::test
