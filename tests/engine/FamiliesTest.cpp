#include "core/ModelCatalog.h"
#include "engine/nn/SpanMask.h"
#include "engine/nn/WideConvolution.h"
#include "tests/engine/Tiny.h"
#include "tests/support/Paths.h"
#include "tests/support/Sounds.h"
#include "tests/support/Suite.h"

#include <ATen/ATen.h>

namespace headroom::test {
namespace {

/// Zeroes the AST fixture's positions, but for channel 0, which holds each patch's row, and 1, its column.
void numberThePositions(Tensors& tensors)
{
    constexpr std::int64_t Rows = 12;
    constexpr std::int64_t Columns = 101; // of 1,024 frames
    const at::Tensor positions = at::zeros({1, 2 + (Rows * Columns), 16});
    const at::Tensor grid = positions[0].slice(0, 2).view({Rows, Columns, 16});
    grid.select(2, 0).copy_(at::arange(Rows).unsqueeze(1));
    grid.select(2, 1).copy_(at::arange(Columns));
    positions[0].slice(0, 0, 2).fill_(7);
    tensors["audio_spectrogram_transformer.embeddings.position_embeddings"] = positions;
}

at::Tensor positionsOf(const LoadedModel& loaded)
{
    const auto& parameters = loaded.model->parameters();
    return std::ranges::find_if(parameters,
                                [](const Parameter& each) { return each.name.ends_with("position_embeddings"); })
        ->value.detach()[0]
        .cpu();
}

} // namespace

class FamiliesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aTranscribersNewHeadHearsEveryLayer()
    {
        const ScratchFolder scratch;
        const auto model = editedModel("wav2vec2-base", scratch / "ctc",
                                       {{"architectures", {"Wav2Vec2ForCTC"}}, {"use_weighted_layer_sum", false}});
        const auto mixes = [&](const char* name, const Options& changes) {
            train(tinyRun(model, scratch / name, changes.overriddenBy({{"max_steps", 1}})));
            const bool hasWeights = lastWeights(scratch / name).contains("layer_weights");
            // The checkpoint's config must agree with its weights.
            const LoadedModel loaded(scratch / name, {}, HeadPolicy::Require);
            return std::pair(hasWeights, loaded.source.config.flag("use_weighted_layer_sum", false));
        };
        QCOMPARE(mixes("auto", {}), std::pair(true, true));
        QCOMPARE(mixes("off", {{"use_weighted_layer_sum", false}}), std::pair(false, false));
        QCOMPARE(mixes("lora", {{"method", "lora"}}), std::pair(false, false));
    }

    void randomnessActsInTrainingAlone_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("changes");
        const auto row = [](const char* name, const Json& changes) {
            QTest::addRow("%s %s", name, changes.begin().key().c_str()) << name << QByteArray(toText(changes).c_str());
        };
        for (const char* key : {"hidden_dropout_prob", "attention_probs_dropout_prob"}) {
            row("ast", {{key, 0.5}});
        }
        for (const char* key :
             {"hidden_dropout", "activation_dropout", "attention_dropout", "feat_proj_dropout", "layerdrop"}) {
            row("wav2vec2-base", {{key, 0.5}});
        }
        row("wav2vec2-base", {{"mask_time_length", 2}, {"apply_spec_augment", true}});
        row("wav2vec2-large", {{"mask_feature_prob", 0.5},
                               {"mask_feature_length", 2},
                               {"mask_time_prob", 0},
                               {"apply_spec_augment", true}});
    }

    void randomnessActsInTrainingAlone()
    {
        QFETCH(const QString, name);
        QFETCH(const QByteArray, changes);
        const ScratchFolder scratch;
        const LoadedModel plain(tinyFolder(name));
        const LoadedModel noisy(editedModel(name, scratch / "model", Json::parse(changes.toStdString())));
        const auto clips = plain.clips();
        QCOMPARE(largestDifference(noisy.logits(clips), plain.logits(clips)), 0.0);

        const at::Tensor first = noisy.logits(clips, {.training = true});
        double fromPlain = 0;
        double fromFirst = 0;
        for (std::int64_t step = 1; step < 8; ++step) {
            const at::Tensor later = noisy.logits(clips, {.training = true, .step = step});
            fromPlain = std::max(fromPlain, largestDifference(later, plain.logits(clips)));
            fromFirst = std::max(fromFirst, largestDifference(first, later));
        }
        QCOMPARE_GT(fromPlain, 1e-2);
        QCOMPARE_GT(fromFirst, 1e-2);
        QCOMPARE(largestDifference(noisy.logits(clips, {.training = true}), first), 0.0);
    }

    void masksAndLayerDropIgnoreHowTheBatchIsSplit()
    {
        const ScratchFolder scratch;
        const LoadedModel loaded(
            editedModel("wav2vec2-base", scratch / "model",
                        {{"layerdrop", 0.5}, {"mask_time_length", 2}, {"apply_spec_augment", true}}));
        const auto clips = loaded.clips();
        for (std::int64_t step = 0; step < 4; ++step) {
            const at::Tensor whole = loaded.logits(clips, {.training = true, .step = step});
            const at::Tensor tail =
                loaded.logits(Examples(clips).subspan(4), {.training = true, .step = step, .firstExample = 4});
            QCOMPARE_LE(largestDifference(tail, whole.slice(0, 4)), 1e-5);
        }
    }

    void aShortClipScoresTheSameBesideALongOne()
    {
        const LoadedModel loaded(tinyFolder("wav2vec2-base"));
        const std::vector pair{loaded.example(tone(440, 1).samples), loaded.example(tone(900, 10).samples)};
        QCOMPARE_LE(largestDifference(loaded.logits(pair)[0], loaded.logits(Examples(pair).first(1))[0]), 1e-5);
    }

    void aClipBelowOneFrameIsPaddedAndTrains()
    {
        const ScratchFolder scratch;
        const LoadedModel loaded(editedModel("wav2vec2-base", scratch / "model", {{"apply_spec_augment", true}}));
        const std::vector clip{loaded.example(std::span<const float>(tone(440, 1).samples).first(399))};
        QCOMPARE(clip.front().input.frames, 400);
        QCOMPARE(largestDifference(loaded.logits(clip, {.training = true}), loaded.logits(clip)), 0.0);
    }

    void aWideConvolutionHasTheGradientsOfThePlainOne()
    {
        at::manual_seed(0);
        for (const auto& [frames, taps] : {std::pair(40, 16), std::pair(40, 15), std::pair(5, 16), std::pair(1, 4)}) {
            const std::array tensors{at::randn({3, frames, 12}).requires_grad_(),
                                     at::randn({12, 4, taps}).requires_grad_(), at::randn({12}).requires_grad_()};
            const auto& [input, weight, bias] = tensors;
            const at::Tensor ofOutput = at::randn({3, frames, 12});
            const auto resultsOf = [&](const at::Tensor& output) {
                output.backward(ofOutput);
                std::vector results{output.detach().flatten()};
                for (const at::Tensor& tensor : tensors) {
                    results.push_back(std::exchange(tensor.mutable_grad(), {}).flatten());
                }
                return at::cat(results);
            };
            const at::Tensor plain = at::conv1d(input.transpose(1, 2), weight, bias, 1, taps / 2, 1, 3);
            const at::Tensor expected = resultsOf(plain.slice(2, 0, frames).transpose(1, 2));
            QCOMPARE_LE((resultsOf(wideConvolution(input, weight, bias, 3)) - expected).abs().max().item<double>(),
                        1e-4);
        }
    }

    void shortSequencesGetFewerMasks()
    {
        const SpanMask mask{.share = 0.05, .spanLength = 10, .fewestSpans = 2};
        for (std::int64_t length = 1; length < 120; ++length) {
            std::vector<std::uint8_t> flags(length);
            Random random(1, Stream::Mask, {length});
            mask.draw(flags, random);
            const auto masked = std::ranges::count(flags, 1);
            QCOMPARE_LE(masked, std::min<std::int64_t>(length / 2, 20));
            QCOMPARE_GE(masked, length < 20 ? 0 : 10 + (length < 40 ? 0 : 1));
        }
    }

    void aLongSequenceIsMaskedByItsShare()
    {
        std::vector<std::uint8_t> flags(100'000);
        Random random(1, Stream::Mask);
        SpanMask{.share = 0.05, .spanLength = 10}.draw(flags, random);
        QCOMPARE_GT(std::ranges::count(flags, 1), 4700); // a few spans overlap
        QCOMPARE_LE(std::ranges::count(flags, 1), 5010);
    }

    void astPositionsAreCutOnTheirGrid()
    {
        const ScratchFolder scratch;
        const auto model = editedModel("ast", scratch / "model", {{"max_length", 1024}}, numberThePositions);
        const at::Tensor positions = positionsOf(LoadedModel(model, {{"max_seconds", 5}}));
        QCOMPARE(positions.size(0), 602);
        QCOMPARE(LoadedModel(model, {{"max_seconds", 10.24}}).model->recipe().frames, 1024);
        QVERIFY(positions.slice(0, 0, 2).eq(7).all().item<bool>());
        const at::Tensor grid = positions.slice(0, 2).view({12, 50, 16});
        QCOMPARE(largestDifference(grid.select(2, 0), at::arange(12).unsqueeze(1).expand({12, 50})), 0.0);
        QCOMPARE(largestDifference(grid.select(2, 1), at::arange(50).expand({12, 50})), 0.0);
    }

    void astPositionsAreStretchedAlongTimeAlone()
    {
        const ScratchFolder scratch;
        const auto model = editedModel("ast", scratch / "model", {{"max_length", 1024}}, numberThePositions);
        const at::Tensor grid =
            positionsOf(LoadedModel(model, {{"max_seconds", 20.27}})).slice(0, 2).view({12, 202, 16});
        QCOMPARE_LE(largestDifference(grid.select(2, 0), at::arange(12).unsqueeze(1).expand({12, 202})), 1e-5);
        const at::Tensor columns = ((at::arange(202) / 2) - 0.25).clamp(0, 100);
        QCOMPARE_LE(largestDifference(grid.select(2, 1), columns.expand({12, 202})), 1e-4);
    }

    void anAstCheckpointKeepsItsLengthAndNormalisation()
    {
        const ScratchFolder scratch;
        const auto model = editedModel("ast", scratch / "model", {{"max_length", 1024}}, numberThePositions);
        const auto saved = RunFolder(train(tinyRun(model, scratch / "run")).folder).checkpoint().folder;
        const Json preprocessor = readJsonFile(saved / "preprocessor_config.json");
        const auto frames = preprocessor.at("max_length").get<std::int64_t>();
        QVERIFY(frames == 36 || frames == 46); // the clips last up to 0.4 s
        QCOMPARE(readJsonFile(saved / "config.json").at("max_length").get<std::int64_t>(), frames);
        QCOMPARE(preprocessor.at("mean").get<double>(), -3.5);
        QCOMPARE(preprocessor.at("std").get<double>(), 4.0);
        QCOMPARE(LoadedModel(saved, {}, HeadPolicy::Require).model->recipe().frames, frames);
    }

    void theCatalogCountsAreTheModels()
    {
        for (const CatalogModel& listed : modelCatalog()) {
            const TaskInfo& task = infoOf(listed.tasks.front());
            const ModelSource source = findModel(std::string(listed.name), ModelFiles::Config, {}, task.kind);
            ModelRequest request = source.request({});
            request.classes = task.classifies ? 2 : 0;
            const auto model = buildForTask(*source.family, request);
            model->parameters().freezeBackbone();
            QCOMPARE(model->parameters().learnedElements() - model->parameters().trainableElements(),
                     listed.parameters);
        }
    }
};

HEADROOM_TEST(FamiliesTest)

} // namespace headroom::test

#include "FamiliesTest.moc"
