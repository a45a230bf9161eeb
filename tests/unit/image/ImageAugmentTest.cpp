#include "image/Augment.h"
#include "image/Resize.h"
#include "tests/support/Pictures.h"
#include "tests/support/Suite.h"

#include <cmath>
#include <set>

namespace headroom {
namespace {

constexpr ImageSize Source{.width = 60, .height = 45};
constexpr ImageSize Target{.width = 48, .height = 40};
constexpr int Step = 4; ///< levels a pixel

/// Each pixel says where it lies: in red and green, and in its label.
ImagePair coordinates()
{
    ImagePair pair{.image = {.size = Source}, .mask = {.size = Source}};
    for (int y = 0; y < Source.height; ++y) {
        for (int x = 0; x < Source.width; ++x) {
            pair.image.rgb.insert(pair.image.rgb.end(),
                                  {static_cast<std::uint8_t>(x * Step), static_cast<std::uint8_t>(y * Step), 0});
            pair.mask.labels.push_back(static_cast<PixelLabel>(y * Source.width + x));
        }
    }
    return pair;
}

ImagePair changed(const ImagePair& pair, const ImageChanges& changes, int seed)
{
    return augmented(pair, Target, changes, Random(seed, Stream::Augment));
}

/// Of coordinates(): the source's columns in the top row of what is not border.
std::vector<int> columnsOf(const Mask& mask)
{
    std::vector<int> columns;
    for (std::size_t pixel = 0; pixel < mask.labels.size() && (columns.empty() || pixel % Target.width != 0); ++pixel) {
        if (mask.labels[pixel] != IgnoredPixel) {
            columns.push_back(mask.labels[pixel] % Source.width);
        }
    }
    return columns;
}

bool isMirrored(const Mask& mask)
{
    const std::vector<int> columns = columnsOf(mask);
    return columns.front() > columns.back();
}

} // namespace

class ImageAugmentTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void withNoChangesAPairIsOnlyResized()
    {
        const ImagePair pair = test::shapes(0, Source);
        const ImagePair result = changed(pair, {}, 1);
        QVERIFY(result.image == resized(pair.image, Target));
        QVERIFY(result.mask == resized(pair.mask, Target));
    }

    void imageAndMaskStayAligned()
    {
        const ImagePair pair = coordinates();
        for (int seed = 0; seed < 100; ++seed) {
            const ImagePair result = changed(pair, {.scale = 1.5, .flipChance = 0.5}, seed);
            QVERIFY(result.image.size == Target && result.mask.size == Target);
            int furthest = 0;
            for (std::size_t pixel = 0; pixel < result.mask.labels.size(); ++pixel) {
                const int label = result.mask.labels[pixel];
                const std::uint8_t* rgb = &result.image.rgb[pixel * 3];
                QVERIFY((label == IgnoredPixel) == (rgb[2] != 0));
                if (label != IgnoredPixel) {
                    furthest = std::max({furthest, std::abs(rgb[0] - label % Source.width * Step),
                                         std::abs(rgb[1] - label / Source.width * Step)});
                }
            }
            QCOMPARE_LT(furthest, Step); // less than a pixel of the source
        }
    }

    void noLabelIsMadeUp()
    {
        const RawMask stripes = test::stripedMask(Source, {0, 200, 9, 200, 0, 9});
        const ImagePair pair{.image = test::plainImage(Source),
                             .mask = {.size = Source, .labels = {stripes.values.begin(), stripes.values.end()}}};
        std::set<PixelLabel> seen;
        for (int seed = 0; seed < 50; ++seed) {
            const Mask mask = changed(pair, {.scale = 7, .flipChance = 0.5, .colour = 1}, seed).mask;
            seen.insert(mask.labels.begin(), mask.labels.end());
        }
        QVERIFY(seen == (std::set<PixelLabel>{IgnoredPixel, 0, 9, 200}));
    }

    void zoomIsLogUniformAndFlipsKeepToTheirChance()
    {
        constexpr int Trials = 600;
        const ImagePair pair = coordinates();
        std::vector<double> doublings;
        std::set<int> lefts;
        int flips = 0;
        for (int seed = 0; seed < Trials; ++seed) {
            const Mask mask = changed(pair, {.scale = 1, .flipChance = 0.25}, seed).mask;
            const std::vector<int> columns = columnsOf(mask);
            const auto [left, right] = std::ranges::minmax(columns);
            const double shown = static_cast<double>(columns.size()) / Target.width;
            doublings.push_back(std::log2(shown < 1 ? shown : Source.width / (right - left + 1.0)));
            lefts.insert(left);
            flips += isMirrored(mask) ? 1 : 0;
        }
        std::ranges::sort(doublings);
        for (int quarter = 0; quarter <= 4; ++quarter) {
            QCOMPARE_LT(std::abs(doublings[quarter * (Trials - 1) / 4] - (quarter / 2.0 - 1)), 0.12);
        }
        QCOMPARE_GT(lefts.size(), 20U);
        QCOMPARE_LT(std::abs(flips - Trials / 4), 32); // three deviations
    }

    void eachChangeHasDrawsOfItsOwn()
    {
        const ImagePair pair = coordinates();
        for (int seed = 0; seed < 20; ++seed) {
            const ImagePair all = changed(pair, {.scale = 1, .flipChance = 0.5, .colour = 0.5}, seed);
            const ImagePair moved = changed(pair, {.scale = 1, .flipChance = 0.5}, seed);
            QVERIFY(all.mask == moved.mask && all.image != moved.image);
            QCOMPARE(isMirrored(changed(pair, {.flipChance = 0.5}, seed).mask), isMirrored(all.mask));
            QVERIFY(changed(pair, {.scale = 1, .flipChance = 0.5, .colour = 0.5}, seed).image == all.image);
        }
    }

    void coloursChangeByNoMoreThanTheirShare()
    {
        // Of a plain grey, only the brightness can change.
        ImagePair pair = coordinates();
        pair.image = test::plainImage(Source, {100, 100, 100});
        std::set<int> levels;
        for (int seed = 0; seed < 100; ++seed) {
            const Image image = changed(pair, {.colour = 0.25}, seed).image;
            QCOMPARE(std::ranges::min(image.rgb), std::ranges::max(image.rgb));
            levels.insert(image.rgb.front());
        }
        QVERIFY(*levels.begin() >= 75 && *levels.begin() < 80);
        QVERIFY(*levels.rbegin() <= 125 && *levels.rbegin() > 120);
    }

    void takesASinglePixel()
    {
        const ImageSize one{.width = 1, .height = 1};
        const ImagePair pair{.image = test::plainImage(one), .mask = {.size = one, .labels = {4}}};
        for (int seed = 0; seed < 20; ++seed) {
            const ImagePair result = augmented(pair, one, {.scale = 7, .flipChance = 1}, Random(seed, Stream::Augment));
            QVERIFY(result.image == pair.image && result.mask == pair.mask);
        }
    }
};

HEADROOM_TEST(ImageAugmentTest)

} // namespace headroom

#include "ImageAugmentTest.moc"
