#include "audio/Features.h"
#include "engine/nn/Embedding.h"
#include "tests/engine/SequenceCase.h"
#include "tests/support/Paths.h"
#include "tests/support/Suite.h"

#include <ATen/ATen.h>

namespace fs = std::filesystem;

namespace headroom::test {
namespace {

AudioRecipe publishedRecipe(HeadKind head, const Options& options, std::optional<double> clipSeconds)
{
    const ModelSource source = findModel("openai/whisper-tiny", ModelFiles::Config, {});
    const ModelRequest request{.config = source.config, .options = options, .classes = 2, .clipSeconds = clipSeconds};
    return buildModel(*source.family, head, request)->recipe();
}

/// The tiny transcriber, made to hear 3 s at the usual hop.
fs::path threeSecondWhisper(const fs::path& folder)
{
    return editedCopy(sequenceFolder("whisper"), folder, {{"max_source_positions", 150}}, [](Tensors& tensors) {
        tensors.at("model.encoder.embed_positions.weight") = at::linspace(0, 1, std::int64_t{150} * 16).view({150, 16});
    });
}

} // namespace

class WhisperClassifierTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void hearsTheWholeSecondsThatCoverItsClips()
    {
        constexpr HeadKind Classifier = HeadKind::AudioClassifier;
        QCOMPARE(publishedRecipe(Classifier, {}, std::nullopt).frames, 3000);
        QCOMPARE(publishedRecipe(Classifier, {}, 5).frames, 500);
        QCOMPARE(publishedRecipe(Classifier, {}, 0.3).maxSamples, 16'000);
        QCOMPARE(publishedRecipe(Classifier, {}, 90).frames, 3000);
        QCOMPARE(publishedRecipe(Classifier, {{"max_seconds", 2.5}}, 5).frames, 300);
    }

    void theTranscriberKeepsItsLength()
    {
        const AudioRecipe published{.kind = AudioRecipe::Kind::WhisperLogMel,
                                    .maxSamples = 480'000,
                                    .frames = 3000,
                                    .melBins = 80,
                                    .windowSamples = 400,
                                    .hopSamples = 160,
                                    .maxFrequency = 8000};
        QVERIFY(publishedRecipe(HeadKind::SpeechToText, {{"max_seconds", 2}}, 5) == published);
    }

    void aModelWithNoPreprocessorGetsFeaturesOfItsShape()
    {
        const SequenceCase tiny(sequenceFolder("whisper"));
        const Features features = FeatureExtractor(tiny.model->recipe())(std::vector<float>(500));
        QVERIFY((Shape{features.frames, features.width} == tiny.as<SpeechToText>().inputShape()));
        QCOMPARE(tiny.model->describe().preprocessor.at("chunk_length").dump(), "1");
    }

    void anExportKeepsItsCutPositions()
    {
        const ScratchFolder scratch;
        const fs::path model = threeSecondWhisper(scratch / "model");
        const fs::path saved = RunFolder(train(tinyRun(model, scratch / "run")).folder).checkpoint().folder;
        QCOMPARE(readJsonFile(saved / "config.json").at("max_source_positions").get<int>(), 50);
        QCOMPARE(readJsonFile(saved / "preprocessor_config.json").at("chunk_length").dump(), "1");
        const at::Tensor stored = readTensors(model / "model.safetensors").at("model.encoder.embed_positions.weight");
        QVERIFY(at::equal(readTensors(saved / "model.safetensors").at("encoder.embed_positions.weight"),
                          stored.slice(0, 0, 50)));
        QCOMPARE(LoadedModel(saved, {}, HeadPolicy::Require).model->recipe().frames, 100);
    }

    void aLongerInputContinuesTheSinusoids()
    {
        const ScratchFolder scratch;
        const LoadedModel longer(threeSecondWhisper(scratch / "model"), {{"max_seconds", 4}});
        const auto& parameters = longer.model->parameters();
        const at::Tensor positions =
            std::ranges::find(parameters, "encoder.embed_positions.weight", &Parameter::name)->value.cpu();
        QCOMPARE(positions.size(0), 200);
        QCOMPARE(positions[149][15].item<float>(), 1.0F);
        QVERIFY(at::allclose(positions.slice(0, 199), sinusoids(std::vector<std::int64_t>{199}, 16)));
    }
};

HEADROOM_TEST(WhisperClassifierTest)

} // namespace headroom::test

#include "WhisperClassifierTest.moc"
