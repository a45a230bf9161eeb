#include "audio/Features.h"

#include "audio/PowerSpectrum.h"
#include "core/Error.h"
#include "formats/Safetensors.h"
#include "tests/support/Paths.h"
#include "tests/support/Sounds.h"
#include "tests/support/Suite.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <future>
#include <map>
#include <numbers>

namespace headroom {
namespace {

using Kind = AudioRecipe::Kind;

AudioRecipe whisperRecipe(int melBins)
{
    return {.kind = Kind::WhisperLogMel,
            .maxSamples = 7'840,
            .frames = 49,
            .melBins = melBins,
            .windowSamples = 400,
            .hopSamples = 160,
            .maxFrequency = 8'000};
}

/// As in make_feature_fixtures.py.
AudioRecipe recipeNamed(const std::string& name)
{
    const std::map<std::string, AudioRecipe> recipes{
        {"wav2vec2", {.kind = Kind::Waveform, .maxSamples = 7'920, .minSamples = 400}},
        {"ast",
         {.kind = Kind::KaldiFilterBank,
          .maxSamples = 7'920,
          .frames = 48,
          .melBins = 128,
          .windowSamples = 400,
          .hopSamples = 160,
          .minFrequency = 20,
          .maxFrequency = 8'000,
          .mean = -4.2677393,
          .deviation = 4.5689974}},
        {"logmel",
         {.kind = Kind::LogMel,
          .maxSamples = 7'920,
          .frames = 50,
          .melBins = 64,
          .windowSamples = 512,
          .hopSamples = 160,
          .maxFrequency = 8'000,
          .mean = -4.5,
          .deviation = 3.5}},
        {"band",
         {.kind = Kind::LogMel,
          .sampleRate = 22'050,
          .maxSamples = 7'920,
          .frames = 37,
          .melBins = 40,
          .windowSamples = 706,
          .hopSamples = 220,
          .minFrequency = 150,
          .maxFrequency = 6'000,
          .mean = -4.5,
          .deviation = 3.5}},
        {"whisper", whisperRecipe(80)},
        {"whisper128", whisperRecipe(128)},
    };
    return recipes.at(name);
}

Features reference(const std::string& name)
{
    const auto source = openSafetensors(test::fixture("features/features.safetensors"));
    const std::vector<TensorInfo>& tensors = source->tensors();
    const std::size_t index = std::ranges::find(tensors, name, &TensorInfo::name) - tensors.begin();
    const TensorInfo& tensor = tensors.at(index);
    Features features{.frames = tensor.shape.front(), .width = tensor.shape.back()};
    features.values.resize(tensor.bytes() / sizeof(float));
    source->read(index, std::as_writable_bytes(std::span(features.values)));
    return features;
}

} // namespace

class FeaturesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void matchTheReference_data()
    {
        QTest::addColumn<QString>("recipe");
        QTest::addColumn<QString>("clip");
        QTest::addColumn<int>("samples");
        for (const char* recipe : {"wav2vec2", "ast", "logmel", "band", "whisper", "whisper128"}) {
            QTest::addRow("%s, cropped", recipe) << recipe << "long" << 9'000;
            QTest::addRow("%s, padded", recipe) << recipe << "short" << 4'000;
            QTest::addRow("%s, under a window", recipe) << recipe << "tiny" << 250;
        }
    }

    void matchTheReference()
    {
        QFETCH(QString, recipe);
        QFETCH(QString, clip);
        QFETCH(int, samples);
        const Features input = reference("samples");
        const Features expected = reference((recipe + '.' + clip).toStdString());

        const FeatureExtractor extract(recipeNamed(recipe.toStdString()));
        const Features found = extract(std::span(input.values).first(samples));

        QCOMPARE(found.frames, expected.frames);
        QCOMPARE(found.width, expected.width);
        QCOMPARE_LT(test::largestDifference(found.values, expected.values), 1e-3);
    }

    void skipNoFrameThatHearsTheClip()
    {
        for (const char* name : {"logmel", "whisper"}) {
            const AudioRecipe recipe = recipeNamed(name);
            const FeatureExtractor extract(recipe);
            for (std::int64_t length = 1; length < recipe.maxSamples; length += 97) {
                std::vector<float> clip(length, 0.5F);
                const Features skipping = extract(clip);
                clip.resize(recipe.maxSamples);
                QCOMPARE(skipping.values, extract(clip).values);
            }
        }
    }

    void padA399SampleWaveform()
    {
        const Features features = FeatureExtractor(recipeNamed("wav2vec2"))(test::noise(1, 399.0 / 16'000).samples);
        QCOMPARE(features.frames, 400);
        QVERIFY(features.values.at(398) != 0);
        QCOMPARE(features.values.at(399), 0.0F);
    }

    void leaveAWaveformAloneWithoutNormalisation()
    {
        const Waveform clip = test::noise(1, 0.1);
        QCOMPARE(FeatureExtractor({.normalize = false})(clip.samples).values, clip.samples);
    }

    void stayFiniteForSilenceAndForNothing()
    {
        for (const char* name : {"wav2vec2", "ast", "logmel", "whisper"}) {
            for (const std::size_t length : {0, 1, 2'000}) {
                const Features features = FeatureExtractor(recipeNamed(name))(std::vector<float>(length));
                QCOMPARE_GT(features.frames, 0);
                QVERIFY(std::ranges::all_of(features.values, [](float value) { return std::isfinite(value); }));
            }
        }
    }

    void putAToneInTheBandOfItsFrequency()
    {
        for (const char* name : {"ast", "logmel", "whisper"}) {
            const FeatureExtractor extract(recipeNamed(name));
            const Features features = extract(test::tone(extract.bandFrequencies().at(50), 0.4).samples);
            const std::span row = std::span(features.values).subspan(10 * features.width, features.width);
            QCOMPARE(std::ranges::max_element(row) - row.begin(), 50);
        }
        QVERIFY(FeatureExtractor(recipeNamed("wav2vec2")).bandFrequencies().empty());
    }

    void countTheFramesThatAClipFills()
    {
        QCOMPARE(FeatureExtractor(recipeNamed("wav2vec2")).filledFrames(250), 250);
        QCOMPARE(FeatureExtractor(recipeNamed("ast")).filledFrames(250), 1);
        QCOMPARE(FeatureExtractor(recipeNamed("ast")).filledFrames(4'000), 23);
        QCOMPARE(FeatureExtractor(recipeNamed("logmel")).filledFrames(4'000), 26);
        QCOMPARE(FeatureExtractor(recipeNamed("logmel")).filledFrames(99'000), 50);
        QCOMPARE(FeatureExtractor(recipeNamed("whisper")).filledFrames(4'000), 26);
        QCOMPARE(FeatureExtractor(recipeNamed("whisper")).filledFrames(99'000), 49);
    }

    void areTheSameOnEveryThread()
    {
        const FeatureExtractor extract(recipeNamed("logmel"));
        const Waveform clip = test::noise(2, 0.5);
        const Features expected = extract(clip.samples);
        const auto agrees = [&] {
            bool same = true;
            for (int round = 0; round < 50; ++round) {
                const FeatureExtractor own(recipeNamed("logmel"));
                same = same && own(clip.samples).values == expected.values &&
                       extract(clip.samples).values == expected.values;
            }
            return same;
        };
        std::future<bool> other = std::async(std::launch::async, agrees);
        QVERIFY(agrees());
        QVERIFY(other.get());
    }

    void refuseBandsAboveHalfTheSampleRate()
    {
        AudioRecipe recipe = recipeNamed("logmel");
        recipe.maxFrequency = 9'000;
        QVERIFY_THROWS_EXCEPTION(Error, FeatureExtractor{recipe});
    }

    void powerSpectrumMatchesTheDefinition()
    {
        constexpr int Size = 60;
        const PowerSpectrum spectrum(Size);
        std::vector<float> found(spectrum.bins());
        spectrum(std::vector<float>(Size, 1), found); // must leave nothing in the next frame's padding
        const std::vector<float> frame = test::noise(3, 45, 1).samples;
        spectrum(frame, found);

        std::vector<float> expected;
        for (int bin = 0; bin <= Size / 2; ++bin) {
            std::complex<double> sum;
            for (int index = 0; const double sample : frame) {
                sum += sample * std::polar(1.0, -2 * std::numbers::pi * bin * index++ / Size);
            }
            expected.push_back(static_cast<float>(std::norm(sum)));
        }
        QCOMPARE_LT(test::largestDifference(found, expected), 1e-4);
    }
};

HEADROOM_TEST(FeaturesTest)

} // namespace headroom

#include "FeaturesTest.moc"
