#include "tests/engine/Tiny.h"
#include "tests/support/Paths.h"
#include "tests/support/Suite.h"

#include <ATen/ATen.h>

namespace headroom::test {
namespace {

/// An edit that replaces parts of every tensor's name.
auto renaming(std::vector<std::pair<QString, QString>> replacements)
{
    return [replacements = std::move(replacements)](Tensors& tensors) {
        for (const auto& [name, tensor] : std::exchange(tensors, {})) {
            QString renamed = QString::fromStdString(name);
            for (const auto& [from, to] : replacements) {
                renamed.replace(from, to);
            }
            tensors[renamed.toStdString()] = tensor;
        }
    };
}

auto removing(std::string part)
{
    return [part = std::move(part)](Tensors& tensors) {
        std::erase_if(tensors, [&](const auto& entry) { return entry.first.find(part) != std::string::npos; });
    };
}

double differenceAfter(const QString& name, const std::function<void(Tensors&)>& edit)
{
    const ScratchFolder scratch;
    const LoadedModel original(tinyFolder(name));
    const LoadedModel edited(editedModel(name, scratch / "model", {}, edit));
    return largestDifference(edited.logits(original.clips()), original.logits(original.clips()));
}

void loadEdited(const QString& name, const Json& changes, const std::function<void(Tensors&)>& edit = {},
                HeadPolicy head = HeadPolicy::Reuse)
{
    const ScratchFolder scratch;
    const LoadedModel loaded(editedModel(name, scratch / "model", changes, edit), {}, head);
}

} // namespace

class LoadingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void weightNormHasTwoSpellings()
    {
        QCOMPARE(differenceAfter("wav2vec2-base", renaming({{"parametrizations.weight.original0", "weight_g"},
                                                            {"parametrizations.weight.original1", "weight_v"}})),
                 0.0);
    }

    void namesFromTransformersMemoryAreRead()
    {
        QCOMPARE(differenceAfter("ast", renaming({{"encoder.layer.", "layers."},
                                                  {"attention.query", "q_proj"},
                                                  {"attention.key", "k_proj"},
                                                  {"attention.value", "v_proj"},
                                                  {"attention.output.dense", "attention.o_proj"},
                                                  {"intermediate.dense", "mlp.fc1"},
                                                  {"output.dense", "mlp.fc2"}})),
                 0.0);
    }

    void halfPrecisionFilesAreWidened()
    {
        const double difference = differenceAfter("ast", [](Tensors& tensors) {
            for (auto& [name, tensor] : tensors) {
                tensor = tensor.to(at::kHalf);
            }
        });
        QCOMPARE_GT(difference, 0.0);
        QCOMPARE_LT(difference, 0.02);
    }

    void aBackboneAloneGetsAnAnnouncedHead()
    {
        const ScratchFolder scratch;
        const LoadedModel original(tinyFolder("wav2vec2-base"));
        const LoadedModel loaded(editedModel("wav2vec2-base", scratch / "model", {}, [](Tensors& tensors) {
            for (const char* part : {"masked_spec_embed", "classifier", "projector"}) {
                removing(part)(tensors);
            }
            renaming({{"wav2vec2.", ""}})(tensors);
        }));
        QVERIFY(original.notices.empty());
        QCOMPARE(loaded.notices.size(), 1U);
        const QString detail = QString::fromStdString(loaded.notices.front().detail);
        for (std::size_t index = 0; index < loaded.model->parameters().size(); ++index) {
            const Parameter& parameter = loaded.model->parameters()[index];
            const bool isFresh = parameter.part != Parameter::Part::Backbone || parameter.mayBeAbsent;
            QCOMPARE(detail.contains(parameter.name.c_str()), isFresh);
            QCOMPARE(parameter.value.equal(original.model->parameters()[index].value), !isFresh);
        }
    }

    void aHeadForOtherClassesIsReplacedThoughItFits()
    {
        const ScratchFolder scratch;
        const auto model = editedModel("ast", scratch / "model", {{"id2label", {{"0", "cat"}}}});
        const Options still{{"max_steps", 1}, {"warmup_steps", 1}};
        const Tensors saved = weightsOf(RunFolder(train(tinyRun(model, scratch / "run", still)).folder).checkpoint());
        const Tensors original = readTensors(model / "model.safetensors");
        QCOMPARE_GT(largestDifference(saved.at("classifier.dense.weight"), original.at("classifier.dense.weight")),
                    0.1);
        QVERIFY(saved.at("classifier.layernorm.weight").equal(original.at("classifier.layernorm.weight")));
    }

    void faultyModelsAreRefusedByName()
    {
        EXPECT_ERROR(BadInput, "lack wav2vec2.encoder.layers.1.attention.k_proj.weight",
                     loadEdited("wav2vec2-base", {}, removing("layers.1.attention.k_proj.weight")));
        EXPECT_ERROR(BadInput, "is not a classifier",
                     loadEdited("ast", {}, removing("classifier.dense"), HeadPolicy::Require));
        EXPECT_ERROR(BadInput, "has the shape [24, 16], but config.json implies [32, 16]",
                     loadEdited("ast", {{"intermediate_size", 32}}));
        EXPECT_ERROR(BadInput, "has the shape", loadEdited("ast", {{"num_mel_bins", 66}, {"hidden_size", 32}}));
        EXPECT_ERROR(BadInput, "position_embeddings has the shape", loadEdited("ast", {{"num_mel_bins", 66}}));
        EXPECT_ERROR(BadInput, "num_attention_heads should be a divisor of 16",
                     loadEdited("ast", {{"num_attention_heads", 3}}));
        EXPECT_ERROR(BadInput, "hidden_size should be a whole number", loadEdited("ast", {{"hidden_size", "wide"}}));
        EXPECT_ERROR(BadInput, "resnet, wav2vec2, whisper), but is \"hubert\"",
                     loadEdited("ast", {{"model_type", "hubert"}}));
        EXPECT_ERROR(BadInput, "depths should be as long as hidden_sizes",
                     loadEdited("resnet-basic", {{"depths", {1}}}));
        EXPECT_ERROR(BadInput, "num_hidden_layers should be at most 1000",
                     loadEdited("ast", {{"num_hidden_layers", 1001}}));
        EXPECT_ERROR(BadInput, "depths should be at most 1000 in all",
                     loadEdited("resnet-basic", {{"depths", {600, 600}}}));
        EXPECT_ERROR(BadInput, "layer_norm_eps should be from 0 to 1", loadEdited("ast", {{"layer_norm_eps", -1}}));
        EXPECT_ERROR(BadInput, "add_adapter", loadEdited("wav2vec2-base", {{"add_adapter", true}}));
    }

    void whatIsNoModelIsRefused()
    {
        const ScratchFolder scratch;
        const auto find = [](const std::filesystem::path& name) { findModel(name.string(), ModelFiles::Weights, {}); };
        EXPECT_ERROR(BadInput, "it has no config.json", find(scratch.path()));
        EXPECT_ERROR(BadInput, "There is no model", find(scratch / "absent"));
        EXPECT_ERROR(BadInput, "is a file", find(scratch.write("model.safetensors", "")));
    }
};

HEADROOM_TEST(LoadingTest)

} // namespace headroom::test

#include "LoadingTest.moc"
