#include "image/ImageFile.h"

#include "image/Orientation.h"
#include "image/Palette.h"
#include "image/Resize.h"
#include "tests/support/ExpectError.h"
#include "tests/support/FileContent.h"
#include "tests/support/Paths.h"
#include "tests/support/Pictures.h"
#include "tests/support/Suite.h"
#include "tests/unit/image/PixelDigest.h"

#include <set>

using namespace std::string_literals;

namespace headroom {
namespace {

using Values = std::vector<std::uint32_t>;

const Json& cases()
{
    static const Json all = readJsonFile(test::fixture("images.json"));
    return all;
}

std::string fileOf(const std::string& name)
{
    return QByteArray::fromBase64(QByteArray::fromStdString(cases().at(name).at("file"))).toStdString();
}

Image imageIn(std::string_view file)
{
    return decodeImage(std::as_bytes(std::span(file)), "a.png");
}

RawMask maskIn(std::string_view file)
{
    return decodeMask(std::as_bytes(std::span(file)), "a.png");
}

ImageInfo infoIn(std::string_view file)
{
    return probeImage(std::as_bytes(std::span(file)), "a.png");
}

/// The three ways to read a file each refuse it by name, or agree on its size.
bool isRefusedOrWhole(std::string_view file)
{
    try {
        const ImageSize size = infoIn(file).size;
        const Image image = imageIn(file);
        const RawMask mask = maskIn(file);
        return image.size == size && std::ssize(image.rgb) == size.pixels() * 3 && mask.size == size &&
               std::ssize(mask.values) == size.pixels();
    } catch (const Error& error) {
        return error.kind() == ErrorKind::BadInput && std::string_view(error.what()).starts_with("a.png ");
    }
}

} // namespace

class ImageFileTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void decodesAsPillowDoes_data()
    {
        QTest::addColumn<std::string>("name");
        for (const auto& item : cases().items()) {
            QTest::newRow(item.key().c_str()) << item.key();
        }
    }

    void decodesAsPillowDoes()
    {
        QFETCH(const std::string, name);
        const Json& expected = cases().at(name);
        const std::string file = fileOf(name);
        const ImageSize size = test::sizeFrom(expected.at("size"));
        const test::ScratchFolder scratch;
        for (const ImageInfo& info : {infoIn(file), probeImage(scratch.write("a", file), "a")}) {
            QVERIFY(info.size == size);
            QCOMPARE(info.orientation, expected.at("orientation").get<int>());
            QCOMPARE(info.isLossy, name.starts_with("JPEG"));
        }

        const Image image = imageIn(file);
        QVERIFY(image.size == size);
        QCOMPARE(test::pixelDigest(image.rgb), expected.at("rgb").get<std::string>());

        const RawMask mask = maskIn(file);
        QVERIFY(mask.size == size);
        QCOMPARE(test::pixelDigest(mask.values), expected.at("values").get<std::string>());
        QCOMPARE(mask.isColour, expected.at("is_colour").get<bool>());
        QVERIFY(mask.palette == expected.at("palette").get<std::vector<Rgb>>());
    }

    void aPaletteMaskIsReadAsIndicesAndResizedByNearestNeighbour()
    {
        RawMask written = test::stripedMask({.width = 6, .height = 2}, {0, 15, 3});
        written.palette = classColours(16);
        const RawMask read = maskIn(test::pngOf(written, test::MaskPng::Palette));
        QCOMPARE(read.values, written.values);
        QVERIFY(read.palette == written.palette && !read.isColour);

        const Mask mask{.size = read.size, .labels = {read.values.begin(), read.values.end()}};
        QCOMPARE(resized(mask, {.width = 7, .height = 1}).labels, (std::vector<PixelLabel>{0, 0, 15, 15, 15, 3, 3}));
        QCOMPARE(resized(mask, {.width = 2, .height = 1}).labels, (std::vector<PixelLabel>{0, 3}));
    }

    void aShortPaletteIsPaddedToTheHighestIndex()
    {
        // The pixels of one file under the shorter palette of another.
        const std::string wide = fileOf("palette 8");
        const std::string narrow = fileOf("palette with tRNS");
        const RawMask mask = maskIn(narrow.substr(0, narrow.find("tRNS") - 4) + wide.substr(wide.find("IDAT") - 4));
        QCOMPARE(mask.values, maskIn(wide).values);
        QCOMPARE(mask.palette.size(), std::ranges::max(mask.values) + std::size_t{1});
        QVERIFY(mask.palette.back() == Rgb{});
    }

    void aFileCutAtAnyLengthIsRefused()
    {
        for (const char* name :
             {"palette 4, interlaced", "PNG turned 6", "JPEG progressive", "JPEG turned 6", "JPEG with stray bytes"}) {
            const std::string whole = fileOf(name);
            for (std::size_t length = 0; length < whole.size(); ++length) {
                const std::string file = whole.substr(0, length);
                EXPECT_ERROR(BadInput, length < 8 ? "a.png is" : "a.png is cut short", imageIn(file));
                EXPECT_ERROR(BadInput, "a.png is", maskIn(file));
            }
        }
    }

    void lostOrAlteredPixelsAreRefused()
    {
        std::string jpeg = fileOf("JPEG 4:4:4");
        jpeg.erase(jpeg.size() - 40, 38);
        EXPECT_ERROR(BadInput, "a.png is damaged", imageIn(jpeg));
        EXPECT_ERROR(BadInput, "a.png is damaged", infoIn(jpeg.substr(0, 20) + std::string(100'000, '\0')));
        std::string png = fileOf("RGB 8");
        ++png[png.size() - 40];
        EXPECT_ERROR(BadInput, "a.png is damaged", imageIn(png));
        EXPECT_ERROR(BadInput, "a.png is damaged", maskIn(png));
    }

    void survivesDamageAnywhere()
    {
        Random random(1, Stream::Demo);
        for (const auto& item : cases().items()) {
            const std::string whole = fileOf(item.key());
            for (int trial = 0; trial < 40; ++trial) {
                std::string file = whole;
                file[random.below(std::ssize(file))] = static_cast<char>(random.below(256));
                QVERIFY2(isRefusedOrWhole(file), item.key().c_str());
            }
        }
    }

    void damagedExifIsHarmless()
    {
        const Image stored = test::shapes(0, {.width = 8, .height = 5}).image;
        const Image plain = imageIn(test::jpegOf(stored));
        const std::string whole = test::jpegOf(stored, 6);
        QVERIFY(imageIn(whole) == upright(plain, 6));
        QVERIFY(imageIn(test::jpegOf(stored, 9)) == plain);
        QVERIFY(imageIn(test::jpegOf(stored, 0)) == plain);

        const std::size_t start = whole.find("Exif");
        const std::size_t value = whole.find('\6', start) - start;
        for (std::size_t place = 0; place < 32; ++place) {
            std::string file = whole;
            file[start + place] = '\xFE';
            const Image image = imageIn(file);
            QVERIFY(image == plain || image == upright(plain, 6));
            QCOMPARE(exifOrientation(whole.substr(start, place)), place > value ? 6 : 1);
        }
    }

    void namesTheFormatsThatItDoesNotRead()
    {
        const std::vector<std::pair<std::string, std::string>> files{
            {"", "a.png is empty"},
            {"II*\0\x08\0\0\0"s, "a.png is a TIFF image, and Headroom reads PNG and JPEG"},
            {"MM\0*\0\0\0\x08"s, "TIFF"},
            {"BM6\0\0\0"s, "BMP"},
            {"GIF89a", "GIF"},
            {"RIFF\x24\0\0\0WEBPVP8 "s, "WebP"},
            {"\0\0\0\x18"s + "ftypheic", "HEIC"},
            {"\0\0\0\x18"s + "ftypavif", "AVIF"},
            {"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n", "git lfs pull"},
            {"<html>", "neither a PNG nor a JPEG"}};
        for (const auto& refusal : files) {
            const std::string& file = refusal.first;
            const std::string& message = refusal.second;
            EXPECT_ERROR(BadInput, message, infoIn(file));
            EXPECT_ERROR(BadInput, message, imageIn(file));
            EXPECT_ERROR(BadInput, message, maskIn(file));
        }
        std::string deep = fileOf("JPEG grey");
        deep[deep.find("\xFF\xC0") + 4] = 12;
        EXPECT_ERROR(BadInput, "12 bits", infoIn(deep));
    }

    void refusesAnAbsurdSize()
    {
        const auto png = [](const std::string& sides) { return fileOf("grey 8").replace(16, 8, sides); };
        EXPECT_ERROR(BadInput, "4,294,967,295 x 4,294,967,295 pixels", maskIn(png(std::string(8, '\xFF'))));
        EXPECT_ERROR(BadInput, "16,385 x 16,384 pixels", imageIn(png("\0\0\x40\x01\0\0\x40\0"s)));
        EXPECT_ERROR(BadInput, "cut short", infoIn(png("\0\0\x40\0\0\0\x40\0"s)));
        EXPECT_ERROR(BadInput, "no pixels", infoIn(png(std::string(8, '\0'))));
        std::string jpeg = fileOf("JPEG grey");
        jpeg.replace(jpeg.find("\xFF\xC0") + 5, 4, "\xF0\0\xF0\0"s);
        EXPECT_ERROR(BadInput, "61,440 x 61,440 pixels", imageIn(jpeg));
    }

    void encodedMasksHoldTheirLabels()
    {
        for (const int classes : {1, 255, 256, 3000}) {
            const auto last = static_cast<PixelLabel>(classes - 1);
            Mask mask{.size = {.width = 3, .height = 2}, .labels = {0, last, IgnoredPixel, last, 0, 0}};
            std::vector<Rgb> colours = classColours(classes);
            const RawMask read = maskIn(encodeMask(mask, colours));
            const std::uint32_t highest = classes - 1;
            QCOMPARE(read.values, (Values{0, highest, classes < 256 ? 255U : 65535U, highest, 0, 0}));
            mask.labels[0] = static_cast<PixelLabel>(classes);
            QVERIFY_THROWS_EXCEPTION(std::invalid_argument, encodeMask(mask, colours));
            colours.resize(classes < 256 ? 256 : 0);
            QVERIFY(read.size == mask.size && read.palette == colours);
        }
    }

    void theFilesWrittenForOtherTestsReadBack()
    {
        const ImageSize size{.width = 20, .height = 16};
        const auto readsBack = [&](test::MaskPng kind, const Values& values) {
            const RawMask mask = test::stripedMask(size, values);
            return maskIn(test::pngOf(mask, kind)).values == mask.values;
        };
        QVERIFY(readsBack(test::MaskPng::Grey, {0, 7, 255}));
        QVERIFY(readsBack(test::MaskPng::Grey16, {0, 300, 65535}));
        QVERIFY(readsBack(test::MaskPng::Palette, {0, 7, 255}));
        QVERIFY(readsBack(test::MaskPng::Colour, {0, 0x808080, 0x123456}));

        const test::ScratchFolder scratch;
        test::writeShapes(scratch.path(), size, 2, 1);
        const ImagePair pair = test::shapes(2, size);
        QVERIFY(imageIn(test::contentOf(scratch / "images/val/val-000.png")) == pair.image);
        QCOMPARE(maskIn(test::contentOf(scratch / "annotations/val/val-000.png")).values,
                 test::rawMaskOf(pair.mask).values);
        QCOMPARE(std::set(pair.mask.labels.begin(), pair.mask.labels.end()).size(), test::ShapeClasses.size());
    }

    void knowsAnImageByItsSuffix()
    {
        QVERIFY(std::ranges::all_of(std::array{"a.png", "a.b.JPG", "x/a.Jpeg"}, hasImageSuffix));
        QVERIFY(std::ranges::none_of(std::array{"", "png", "a.png.txt", "a.png/b", "a.tif"}, hasImageSuffix));
    }

    void classColoursAreDistinctAndKeepTheirPlaces()
    {
        const std::vector<Rgb> many = classColours(5000);
        const std::set<Rgb> distinct(many.begin(), many.end());
        QCOMPARE(distinct.size(), 5000U);
        QVERIFY(!distinct.contains(Rgb{}));
        for (const int classes : {0, 3, 150}) {
            QVERIFY(std::ranges::equal(classColours(classes), std::span(many).first(classes)));
        }
    }
};

HEADROOM_TEST(ImageFileTest)

} // namespace headroom

#include "ImageFileTest.moc"
