#include "tests/engine/SequenceCase.h"

#include "engine/nn/Placement.h"
#include "tests/support/Paths.h"

#include <ATen/ATen.h>
#include <ATen/Parallel.h>

#include <QTest>

#include <numeric>

namespace fs = std::filesystem;

namespace headroom::test {
namespace {

using Ids = std::vector<std::int64_t>;

HeadKind headNamed(const std::string& name)
{
    static const std::map<std::string, HeadKind> heads{{"text-classifier", HeadKind::TextClassifier},
                                                       {"feature-classifier", HeadKind::AudioClassifier},
                                                       {"text-to-text", HeadKind::TextToText},
                                                       {"speech-to-text", HeadKind::SpeechToText},
                                                       {"ctc", HeadKind::CtcTranscriber}};
    return heads.at(name);
}

void addRowsIn(const fs::path& cases, bool onlyWriters)
{
    std::vector<fs::path> folders(fs::directory_iterator(cases), {});
    std::ranges::sort(folders);
    for (const fs::path& folder : folders) {
        if (!onlyWriters || !readJsonFile(folder / "case.json").value("searches", Json()).empty()) {
            QTest::newRow(folder.filename().c_str()) << folder;
        }
    }
}

} // namespace

fs::path sequenceFolder(const QString& name)
{
    return fixture("sequence-models") / name.toStdString();
}

void addSequenceRows(bool onlyWriters)
{
    QTest::addColumn<fs::path>("folder");
    addRowsIn(fixture("sequence-models"), onlyWriters);
}

void addPublishedRows(bool onlyWriters)
{
    if (const QString cases = qEnvironmentVariable("HEADROOM_TEST_MODELS"); !cases.isEmpty()) {
        addRowsIn(cases.toStdString(), onlyWriters);
    }
}

SequenceCase::SequenceCase(const fs::path& folder, const Options& options, const fs::path& modelFolder)
    : facts(readJsonFile(folder / "case.json"))
    , expected(readTensors(folder / "expected.safetensors"))
    , head(headNamed(facts.at("head")))
    , source(findModel((modelFolder.empty() ? folder : modelFolder).string(), ModelFiles::Weights, {}, std::nullopt))
    , model(buildModel(*source.family, head,
                       {.config = source.config,
                        .preprocessor = source.preprocessor,
                        .options = Options{{"freeze_feature_encoder", false}}.overriddenBy(options),
                        .classes = head == HeadKind::CtcTranscriber ? 0 : 3}))
{
    const c10::Device device = testDevice(); // first, as it starts the engine
    at::set_num_threads(1);
    loadWeights(model->parameters(), source, HeadPolicy::Reuse, device, 0, {});
    for (const Parameter& parameter : model->parameters()) {
        if (const auto drawn = expected.find(parameter.name); drawn != expected.end()) {
            parameter.value.detach().copy_(drawn->second); // a head that a published model lacks
        }
    }
    std::vector<std::size_t> all(facts.at("targets").size());
    std::iota(all.begin(), all.end(), 0);
    choose(all);
}

void SequenceCase::choose(const std::vector<std::size_t>& examples)
{
    texts = {};
    targets = {};
    features.clear();
    for (const std::size_t index : examples) {
        targets.add(facts["targets"][index].get<Ids>());
        if (!facts.contains("sources")) {
            features.push_back(expected.at(fmt::format("features.{}", index)));
            continue;
        }
        texts.add(facts["sources"][index].get<Ids>());
        if (!facts["types"].empty()) {
            std::ranges::copy(facts["types"][index].get<Ids>(), std::back_inserter(texts.types));
        }
    }
}

std::vector<at::Tensor> SequenceCase::featuresOnDevice() const
{
    std::vector<at::Tensor> moved = features;
    for (at::Tensor& clip : moved) {
        clip = sendTo(model->device(), clip);
    }
    return moved;
}

PackedStates SequenceCase::encoded(const Pass& pass) const
{
    return head == HeadKind::TextToText ? as<TextToText>().encode(texts, pass)
                                        : as<SpeechToText>().encode(featuresOnDevice(), pass);
}

PackedStates SequenceCase::frameLogits(const Pass& pass) const
{
    return as<CtcTranscriber>().logits(featuresOnDevice(), pass);
}

std::vector<Generated> SequenceCase::generated(const GenerationSettings& settings) const
{
    return generate(as<EncoderDecoder>(), encoded(), settings);
}

at::Tensor SequenceCase::logits(const Pass& pass) const
{
    if (writes()) {
        const auto& writer = as<EncoderDecoder>();
        return at::linear(writer.statesFor(targets, encoded(pass), pass).rows, writer.output().projection->value);
    }
    if (head == HeadKind::AudioClassifier) {
        return as<AudioClassifier>().head(as<AudioClassifier>().pool(featuresOnDevice(), pass));
    }
    return head == HeadKind::TextClassifier ? as<TextClassifier>().logits(texts, pass) : frameLogits(pass).rows;
}

TokenLoss SequenceCase::loss(const Pass& pass) const
{
    if (writes()) {
        const auto& writer = as<EncoderDecoder>();
        const Parameter& projection = *writer.output().projection;
        // Four chunks or more, whatever the model's size.
        const VocabularyLoss lossOf{.smoothing = facts.at("smoothing"), .chunkValues = projection.elements() / 4};
        return lossOf(writer.statesFor(targets, encoded(pass), pass).rows, projection, targets.ids, pass);
    }
    if (head == HeadKind::CtcTranscriber) {
        return ctcLoss(frameLogits(pass), targets, as<CtcTranscriber>().blank());
    }
    const at::Tensor classes = indexTensor(targets.ids, model->device());
    return {.sum = at::cross_entropy_loss(logits(pass), classes, {}, at::Reduction::Sum),
            .count = std::ssize(targets.ids)};
}

void SequenceCase::dropGradients() const
{
    for (const Parameter& parameter : model->parameters()) {
        parameter.value.mutable_grad().reset();
    }
}

Tensors SequenceCase::gradients(const Pass& pass) const
{
    dropGradients();
    const auto [sum, count] = loss(pass);
    (sum / count).backward();
    return gradientsOf(model->parameters());
}

} // namespace headroom::test
