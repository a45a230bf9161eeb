#include "data/Augmentation.h"

#include "tests/support/Sounds.h"
#include "tests/support/Suite.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace headroom {
namespace {

constexpr int Draws = 300;

Random drawsAt(int place)
{
    return {1, Stream::Augment, {place}};
}

double decibelsOf(std::span<const float> samples)
{
    return 10 * std::log10(std::inner_product(samples.begin(), samples.end(), samples.begin(), 0.0));
}

/// The first `filled` frames count up from 1, and the rest are zeros.
Features counting(std::int64_t filled, std::int64_t frames, std::int64_t width)
{
    Features features{.frames = frames, .width = width, .values = std::vector<float>(frames * width)};
    std::iota(features.values.begin(), features.values.begin() + (filled * width), 1.0F);
    return features;
}

std::int64_t startOf(const Features& features)
{
    return (std::ranges::find(features.values, 1.0F) - features.values.begin()) / features.width;
}

} // namespace

class AugmentationTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void gainSpansItsRange()
    {
        std::set<double> gains;
        for (int draw = 0; draw < Draws; ++draw) {
            std::array sample{1.0F};
            changeGain(sample, 6, drawsAt(draw));
            gains.insert(decibelsOf(sample));
        }
        QVERIFY(*gains.begin() >= -6 && *gains.begin() < -5.5);
        QVERIFY(*gains.rbegin() <= 6 && *gains.rbegin() > 5.5);
    }

    void noiseComesByChanceAt10To40DecibelsBelowTheClip()
    {
        const std::vector<float> clean = test::tone(440, 0.25).samples;
        std::set<double> ratios;
        for (int draw = 0; draw < Draws; ++draw) {
            std::vector<float> noise = clean;
            addNoise(noise, 0.5, drawsAt(draw));
            if (noise != clean) {
                std::ranges::transform(noise, clean, noise.begin(), std::minus());
                ratios.insert(decibelsOf(clean) - decibelsOf(noise));
            }
        }
        QVERIFY(ratios.size() > 120 && ratios.size() < 180);
        QVERIFY(*ratios.begin() > 9.7 && *ratios.begin() < 11);
        QVERIFY(*ratios.rbegin() < 40.3 && *ratios.rbegin() > 39);
    }

    void masksCoverAtMostTwoRunsOfEachAxisAndNoPadding()
    {
        constexpr float Mean = 400.5F;
        std::int64_t mostFrames = 0;
        std::int64_t mostBands = 0;
        for (int draw = 0; draw < Draws; ++draw) {
            Features features = counting(40, 100, 20);
            maskSpectrogram(features, 40, 0.1, drawsAt(draw));
            std::array<int, 100> maskedInFrame{};
            std::array<int, 20> maskedInBand{};
            for (std::size_t index = 0; const float value : features.values) {
                maskedInFrame.at(index / 20) += value == Mean ? 1 : 0;
                maskedInBand.at(index++ % 20) += value == Mean ? 1 : 0;
            }
            mostFrames = std::max(mostFrames, std::ranges::count(maskedInFrame, 20));
            mostBands = std::max(mostBands, std::ranges::count(maskedInBand, 40));
            QCOMPARE(std::ranges::count(features.values, 0.0F), 60 * 20);
        }
        QCOMPARE(mostFrames, 8);
        QCOMPARE(mostBands, 4);
    }

    void shiftKeepsAShortClipInOnePiece()
    {
        std::set<std::int64_t> starts;
        for (int draw = 0; draw < Draws; ++draw) {
            Features features = counting(20, 30, 3);
            shiftInTime(features, 20, 30, 0.2, drawsAt(draw));
            const std::span clip = std::span(features.values).subspan(startOf(features) * 3);
            QVERIFY(std::ranges::equal(clip.first(60), counting(20, 20, 3).values));
            starts.insert(startOf(features));
        }
        QCOMPARE(starts, (std::set<std::int64_t>{0, 1, 2, 3, 4}));
    }

    void shiftRollsAClipThatFillsTheInput()
    {
        std::set<std::int64_t> starts;
        for (int draw = 0; draw < Draws; ++draw) {
            Features features = counting(20, 20, 3);
            shiftInTime(features, 20, 20, 0.1, drawsAt(draw));
            starts.insert(startOf(features));
            std::ranges::rotate(features.values, features.values.begin() + (startOf(features) * 3));
            QCOMPARE(features.values, counting(20, 20, 3).values);
        }
        QCOMPARE(starts, (std::set<std::int64_t>{18, 19, 0, 1, 2}));
    }

    void shiftLengthensAWaveformWithinItsLimit()
    {
        std::set<std::int64_t> lengths;
        for (int draw = 0; draw < Draws; ++draw) {
            Features features = counting(20, 20, 1);
            shiftInTime(features, 20, 22, 1, drawsAt(draw));
            QCOMPARE(std::ssize(features.values), features.frames);
            QCOMPARE(std::reduce(features.values.begin(), features.values.end()), 210.0F);
            lengths.insert(features.frames);
        }
        QCOMPARE(lengths, (std::set<std::int64_t>{20, 21, 22}));
    }

    void mixupBlendsInputsAsItDoesLabels()
    {
        for (int draw = 0; draw < Draws; ++draw) {
            std::vector<PreparedExample> examples;
            for (const int label : {0, 1, 2}) {
                const auto value = static_cast<float>(label);
                examples.push_back(
                    {.input = {.frames = 1, .width = 2, .values = {value, value}}, .target = {.label = label}});
            }
            mixUp(examples, 1, drawsAt(draw));
            for (const PreparedExample& example : examples) {
                const ClassTarget& target = example.target;
                QVERIFY(target.partnerLabel >= 0 && target.partnerLabel != target.label);
                QVERIFY(target.partnerShare > 0 && target.partnerShare <= 0.5F);
                const float expected = std::lerp(static_cast<float>(target.label),
                                                 static_cast<float>(target.partnerLabel), target.partnerShare);
                QCOMPARE_LT(test::largestDifference(example.input.values, std::array{expected, expected}), 1e-6);
            }
        }
    }

    void mixupKeepsWaveformsWholeAndAtTheirLevel()
    {
        const std::vector<float> longer = test::noise(1, 1).samples;
        std::vector<PreparedExample> examples{
            {.input = {.frames = 8'000, .width = 1, .values = test::noise(2, 0.5).samples}},
            {.input = {.frames = 16'000, .width = 1, .values = longer}},
        };
        mixUp(examples, 50, drawsAt(0));
        for (const PreparedExample& example : examples) {
            QCOMPARE(example.input.frames, 16'000);
            QCOMPARE(std::ssize(example.input.values), 16'000);
            const double level = decibelsOf(std::span(example.input.values).first(8'000));
            QCOMPARE_LT(std::abs(level - decibelsOf(std::span(longer).first(8'000))), 0.3);
        }
    }
};

HEADROOM_TEST(AugmentationTest)

} // namespace headroom

#include "AugmentationTest.moc"
