#include "engine/model/Adapters.h"
#include "engine/model/Saving.h"
#include "tests/engine/SequenceCase.h"
#include "tests/support/Paths.h"
#include "tests/support/Suite.h"

#include <ATen/ATen.h>

namespace fs = std::filesystem;

namespace headroom::test {
namespace {

fs::path saved(const SequenceCase& loaded, const fs::path& folder)
{
    fs::create_directories(folder);
    saveModel(*loaded.model, loaded.source.config, loaded.source.config.classes(), {}, std::nullopt, folder);
    return folder;
}

void rename(Tensors& tensors, const Spellings& spellings)
{
    Tensors renamed;
    for (const auto& [name, tensor] : tensors) {
        renamed[respelled(name, spellings)] = tensor;
    }
    tensors = renamed;
}

/// How far an edited copy's logits lie from `factor` times the case's own.
double errorOfEdited(const QString& name, const Json& changes, const std::function<void(Tensors&)>& edit,
                     double factor = 1)
{
    const ScratchFolder scratch;
    const SequenceCase loaded(editedCopy(sequenceFolder(name), scratch / "model", changes, edit));
    const SequenceCase reloaded(sequenceFolder(name), {}, saved(loaded, scratch / "saved"));
    return std::max(largestDifference(loaded.logits() / factor, loaded.expected.at("logits")),
                    largestDifference(reloaded.logits(), loaded.logits()));
}

} // namespace

/// Loading and saving the models of text and transcription.
class SequenceFilesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void savesTheTensorsThatTransformersDoes_data() { addSequenceRows(); }
    void savesTheTensorsThatTransformersDoes()
    {
        QFETCH(const fs::path, folder);
        const ScratchFolder scratch;
        const SequenceCase loaded(folder);
        const fs::path copy = saved(loaded, scratch / "saved");
        Tensors tensors;
        for (const auto& [name, tensor] : readTensors(copy / "model.safetensors")) {
            tensors[asTransformersSpellsIt(name)] = tensor;
        }
        QCOMPARE(largestDifference(tensors, readTensors(folder / "model.safetensors")), 0.0);
        for (const char* key : {"architectures", "model_type", "id2label", "vocab_size"}) {
            QCOMPARE(toText(readJsonFile(copy / "config.json")[key]),
                     toText(readJsonFile(folder / "config.json")[key]));
        }
        QCOMPARE(fs::exists(copy / "preprocessor_config.json"), !loaded.features.empty());
        QCOMPARE(largestDifference(SequenceCase(folder, {}, copy).logits(), loaded.logits()), 0.0);
    }

    void adaptersAreMergedIntoTheSave_data() { addSequenceRows(); }
    void adaptersAreMergedIntoTheSave()
    {
        QFETCH(const fs::path, folder);
        const ScratchFolder scratch;
        const SequenceCase loaded(folder, {{"method", "lora"}});
        loaded.gradients();
        for (const Parameter& parameter : loaded.model->parameters() | std::views::filter(&Parameter::isTrainable)) {
            if (parameter.part == Parameter::Part::Adapter) {
                parameter.value.detach().sub_(parameter.value.grad().sign(), 0.02);
            }
        }
        QCOMPARE_GT(largestDifference(loaded.logits(), loaded.expected.at("logits")), 0.01);
        const SequenceCase merged(folder, {}, saved(loaded, scratch / "saved"));
        QCOMPARE_LE(largestDifference(merged.logits(), loaded.logits()), 1e-4);
    }

    void peftIsToldOfAPoolerAndOfTransposedWeights()
    {
        const auto adapterConfigOf = [](const QString& name) {
            const ScratchFolder scratch;
            const SequenceCase loaded(sequenceFolder(name), {{"method", "lora"}});
            savePeftAdapter(loaded.model->parameters(), *loaded.source.family, "base", scratch / "adapter");
            return readJsonFile(scratch / "adapter/adapter_config.json");
        };
        QCOMPARE(toText(adapterConfigOf("bert")["modules_to_save"]), toText({"bert.pooler.dense", "classifier"}));
        QCOMPARE(toText(adapterConfigOf("gpt2")["fan_in_fan_out"]), "true");
    }

    void t5sOutputFollowsItsFilesAndItsScaleTheConfig()
    {
        constexpr double RootOfWidth = 4;
        const Json older{{"scale_decoder_outputs", nullptr}};
        const Json olderUntied{{"scale_decoder_outputs", nullptr}, {"tie_word_embeddings", false}};
        const auto doubledOutput = [](Tensors& tensors) { tensors["lm_head.weight"] = 2 * tensors["shared.weight"]; };
        QCOMPARE_LE(errorOfEdited("t5", older, {}), 1e-4);
        QCOMPARE_LE(errorOfEdited("t5", olderUntied, {}, RootOfWidth), 1e-4);
        QCOMPARE_LE(errorOfEdited("t5", {{"tie_word_embeddings", false}}, {}), 1e-4);
        QCOMPARE_LE(errorOfEdited("t5", {}, doubledOutput, 2), 1e-4);
        QCOMPARE_LE(errorOfEdited("t5-gated", olderUntied, {}), 1e-4);
    }

    void aTableStoredUnderEveryNameIsStillTied()
    {
        const ScratchFolder scratch;
        const SequenceCase loaded(editedCopy(sequenceFolder("t5"), scratch / "model", {}, [](Tensors& tensors) {
            for (const char* name : {"lm_head.weight", "encoder.embed_tokens.weight", "decoder.embed_tokens.weight"}) {
                tensors[name] = tensors["shared.weight"];
            }
        }));
        QCOMPARE(loaded.as<EncoderDecoder>().output().projection->name, "shared.weight");
    }

    void otherSpellingsLoad()
    {
        const auto errorWith = [](const QString& name, const Spellings& spellings) {
            return errorOfEdited(name, {}, [&](Tensors& tensors) { rename(tensors, spellings); });
        };
        QCOMPARE_LE(errorWith("bert", {{"Norm.weight", "Norm.gamma"}, {"Norm.bias", "Norm.beta"}}), 1e-4);
        QCOMPARE_LE(errorWith("gpt2", {{"transformer.", ""}}), 1e-4);
        QCOMPARE_LE(errorWith("m2m100", {{"model.shared.", "lm_head."}}), 1e-4);
        QCOMPARE_LE(errorWith("m2m100", {{"model.", ""}, {"shared.", "decoder.embed_tokens."}}), 1e-4);
    }

    void whispersClassifierStartsFromItsTranscriber()
    {
        const SequenceCase transcriber(sequenceFolder("whisper"));
        const SequenceCase classifier(sequenceFolder("whisper-classifier"), {}, sequenceFolder("whisper"));
        std::vector<at::Tensor> clips;
        clips.reserve(transcriber.features.size());
        for (const at::Tensor& clip : transcriber.features) {
            clips.push_back(clip.to(testDevice()));
        }
        QCOMPARE(largestDifference(classifier.as<AudioClassifier>().pool(clips, {}), transcriber.encoded().means()),
                 0.0);
    }

    void variantsThatAreMissingAreRefusedByName()
    {
        EXPECT_ERROR(BadInput, "is_decoder should be false", errorOfEdited("bert", {{"is_decoder", true}}, {}));
        EXPECT_ERROR(BadInput, "feed_forward_proj", errorOfEdited("t5", {{"feed_forward_proj", "gated-x"}}, {}));
        EXPECT_ERROR(BadInput, "tie_word_embeddings", errorOfEdited("m2m100", {{"tie_word_embeddings", false}}, {}));
        EXPECT_ERROR(BadInput, "no head to train", SequenceCase(sequenceFolder("t5"), {{"method", "head"}}));
    }
};

HEADROOM_TEST(SequenceFilesTest)

} // namespace headroom::test

#include "SequenceFilesTest.moc"
