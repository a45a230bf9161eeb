#include "image/Resize.h"

#include "tests/support/Paths.h"
#include "tests/support/Pictures.h"
#include "tests/support/Suite.h"
#include "tests/unit/image/PixelDigest.h"

namespace headroom {
namespace {

/// As make_image_fixtures.py makes it.
ImagePair pattern(ImageSize size)
{
    ImagePair pair{.image = {.size = size}, .mask = {.size = size}};
    for (std::int64_t i = 0; i < size.pixels() * 3; ++i) {
        pair.image.rgb.push_back(static_cast<std::uint8_t>((i * i + 7 * i) % 251));
    }
    for (std::int64_t i = 0; i < size.pixels(); ++i) {
        pair.mask.labels.push_back(static_cast<PixelLabel>(i % 251));
    }
    return pair;
}

} // namespace

class ResizeTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void givesPillowsVeryBytes()
    {
        const Json cases = readJsonFile(test::fixture("resizes.json"));
        QVERIFY(!cases.empty());
        for (const auto& item : cases.items()) {
            const Json& expected = item.value();
            const ImagePair pair = pattern(test::sizeFrom(expected.at("source")));
            const ImageSize size = test::sizeFrom(expected.at("target"));
            const Json& box = expected.at("region");
            const Region region{.left = box[0], .top = box[1], .width = box[2], .height = box[3]};
            const bool isWhole = item.key().ends_with("whole");
            const Image image = isWhole ? resized(pair.image, size) : resized(pair.image, region, size);
            const Mask mask = isWhole ? resized(pair.mask, size) : resized(pair.mask, region, size);
            QVERIFY(image.size == size && mask.size == size);
            QVERIFY2(test::pixelDigest(image.rgb) == expected.at("bilinear").get<std::string>(), item.key().c_str());
            QVERIFY2(test::pixelDigest(mask.labels) == expected.at("nearest").get<std::string>(), item.key().c_str());
        }
    }

    void whiteStaysWhiteAtAnyScale()
    {
        const Rgb white{255, 255, 255};
        const Image image = test::plainImage({.width = 3001, .height = 7}, white);
        for (const ImageSize size : {ImageSize{.width = 1, .height = 1}, ImageSize{.width = 7, .height = 900}}) {
            QVERIFY(resized(image, size) == test::plainImage(size, white));
        }
    }

    void refusesARegionOutsideThePicture()
    {
        const ImageSize size{.width = 4, .height = 4};
        const ImagePair pair = pattern(size);
        for (const Region& region : {Region{.left = -1, .width = 2, .height = 2},
                                     Region{.top = 3, .width = 2, .height = 2}, Region{.width = 2}}) {
            QVERIFY_THROWS_EXCEPTION(std::invalid_argument, resized(pair.image, region, size));
            QVERIFY_THROWS_EXCEPTION(std::invalid_argument, resized(pair.mask, region, size));
        }
        QVERIFY_THROWS_EXCEPTION(std::invalid_argument, resized(pair.image, ImageSize{}));
    }

    void fitsASizeWithinASide()
    {
        const auto fitted = [](int width, int height) {
            const ImageSize size = fittedWithin({.width = width, .height = height}, 512);
            return std::pair(size.width, size.height);
        };
        QCOMPARE(fitted(480, 360), std::pair(480, 360));
        QCOMPARE(fitted(1920, 1080), std::pair(512, 288));
        QCOMPARE(fitted(1000, 3000), std::pair(171, 512));
        QCOMPARE(fitted(60'000, 2), std::pair(512, 1));
    }
};

HEADROOM_TEST(ResizeTest)

} // namespace headroom

#include "ResizeTest.moc"
