#include "tests/engine/Tiny.h"

#include "data/OpenDataset.h"
#include "engine/Devices.h"
#include "engine/TorchEngine.h"
#include "engine/model/TensorFiles.h"
#include "formats/AtomicWrite.h"
#include "formats/Sha256.h"
#include "tests/support/Paths.h"

#include <ATen/ATen.h>
#include <ATen/Parallel.h>

#include <QTest>

#include <limits>

namespace fs = std::filesystem;

namespace headroom::test {

c10::Device testDevice()
{
    return chooseDevice({{"device", qEnvironmentVariable("HEADROOM_TEST_DEVICE", "cpu").toStdString()}},
                        engine().info());
}

Engine& engine()
{
    // First, so that OpenSSL ends last: it frees its state for the worker thread only if that thread ends before it.
    static const Sha256 startsOpenSsl;
    static const std::unique_ptr<Engine> instance = makeTorchEngine();
    return *instance;
}

Json withDropout(double layerDrop)
{
    return {{"hidden_dropout_prob", 0.2}, {"attention_probs_dropout_prob", 0.2}, {"hidden_dropout", 0.2},
            {"attention_dropout", 0.2},   {"activation_dropout", 0.2},           {"layerdrop", layerDrop},
            {"apply_spec_augment", true}};
}

void addTinyModelRows()
{
    QTest::addColumn<QString>("name");
    for (const char* name : {"ast", "wav2vec2-base", "wav2vec2-large", "resnet-basic", "resnet-bottleneck"}) {
        QTest::newRow(name) << name;
    }
}

fs::path tinyFolder(const QString& name)
{
    return fixture("models") / name.toStdString();
}

fs::path tinyClips()
{
    return fixture("models/clips");
}

fs::path editedModel(const QString& name, const fs::path& to, const Json& configChanges,
                     const std::function<void(Tensors&)>& edit)
{
    return editedCopy(tinyFolder(name), to, configChanges, edit);
}

fs::path editedCopy(const fs::path& folder, const fs::path& to, const Json& configChanges,
                    const std::function<void(Tensors&)>& edit)
{
    fs::copy(folder, to);
    Json config = readJsonFile(to / "config.json");
    config.merge_patch(configChanges.is_null() ? Json::object() : configChanges);
    writeFileAtomically(to / "config.json", toText(config));
    if (edit) {
        Tensors tensors = readTensors(to / "model.safetensors");
        edit(tensors);
        std::vector<PendingTensor> pending;
        for (const auto& [key, tensor] : tensors) {
            pending.push_back(PendingTensor::of(key, tensor));
        }
        writeTensors(to / "model.safetensors", pending);
    }
    return to;
}

std::string asTransformersSpellsIt(std::string name)
{
    if (name.ends_with("weight_g") || name.ends_with("weight_v")) {
        const char* index = name.ends_with('g') ? "0" : "1";
        name.replace(name.rfind("weight_"), std::string::npos, std::string("parametrizations.weight.original") + index);
    }
    return name;
}

Tensors readTensors(const fs::path& file)
{
    const auto source = openTensorFile(file);
    Tensors tensors;
    for (std::size_t index = 0; index < source->tensors().size(); ++index) {
        tensors[source->tensors()[index].name] = readTensor(*source, index);
    }
    return tensors;
}

Tensors weightsOf(const Checkpoint& checkpoint)
{
    return readTensors(checkpoint.folder / "model.safetensors");
}

Tensors lastWeights(const fs::path& run)
{
    return weightsOf(RunFolder(run).checkpoint("last"));
}

double distance(const Tensors& first, const Tensors& second)
{
    double squares = 0;
    for (const auto& [name, tensor] : first) {
        const at::Tensor wide = tensor.to(at::kDouble);
        squares += (second.empty() ? wide : wide - second.at(name)).square().sum().item<double>();
    }
    return std::sqrt(squares);
}

double largestDifference(const at::Tensor& first, const at::Tensor& second)
{
    constexpr double Infinity = std::numeric_limits<double>::infinity();
    if (first.sizes() != second.sizes()) {
        return Infinity;
    }
    return (first.cpu().to(at::kDouble) - second.cpu()).abs().nan_to_num(Infinity).max().item<double>();
}

double largestDifference(const Tensors& first, const Tensors& second)
{
    if (!std::ranges::equal(std::views::keys(first), std::views::keys(second))) {
        return std::numeric_limits<double>::infinity();
    }
    double largest = 0;
    for (const auto& [name, tensor] : first) {
        largest = std::max(largest, largestDifference(tensor, second.at(name)));
    }
    return largest;
}

Tensors gradientsOf(const ParameterStore& parameters)
{
    Tensors tensors;
    for (const Parameter& parameter : parameters | std::views::filter(&Parameter::isTrainable)) {
        const at::Tensor& gradient = parameter.value.grad();
        const auto parts =
            (gradient.defined() ? gradient : at::zeros_like(parameter.value)).chunk(std::ssize(parameter.fileNames));
        for (std::size_t part = 0; part < parts.size(); ++part) {
            tensors[parameter.fileNames[part]] = (parameter.storedTransposed ? parts[part].t() : parts[part]).cpu();
        }
    }
    return tensors;
}

std::pair<std::string, double> worstGradient(const Tensors& gradients, const Tensors& wanted)
{
    std::pair<std::string, double> worst;
    for (const auto& [name, gradient] : gradients) {
        // Softmax cancels a key's bias, so its gradient is rounding error alone.
        if (name.ends_with("key.bias") || name.ends_with("k_proj.bias")) {
            continue;
        }
        const at::Tensor& other = wanted.at(wanted.contains(name) ? name : asTransformersSpellsIt(name));
        const at::Tensor share = (gradient - other).norm() / other.norm().clamp_min(1e-30);
        if (const auto error = share.nan_to_num(1).item<double>(); error > worst.second) {
            worst = {name, error};
        }
    }
    return worst;
}

std::string matrixThatCanBeZeroed(const ParameterStore& parameters, const std::function<bool()>& fails)
{
    for (const Parameter& parameter : parameters) {
        if (parameter.shape.size() < 2) {
            continue;
        }
        for (const at::Tensor& matrix : parameter.value.detach().chunk(std::ssize(parameter.fileNames))) {
            const at::Tensor before = matrix.clone();
            matrix.zero_();
            if (!fails()) {
                return parameter.name;
            }
            matrix.copy_(before);
        }
    }
    return {};
}

LoadedModel::LoadedModel(const fs::path& folder, const Options& options, HeadPolicy head)
    : source(findModel(folder.string(), ModelFiles::Weights, {}))
    , model(buildModel(*source.family, {.config = source.config,
                                        .preprocessor = source.preprocessor,
                                        .options = Options{{"freeze_feature_encoder", false}}.overriddenBy(options),
                                        .classes = 3}))
    , task(std::make_unique<Classification>(*model, std::vector(3, 1.0)))
{
    const c10::Device device = testDevice(); // first, as it starts the engine
    at::set_num_threads(1);
    loadWeights(model->parameters(), source, head, device, 0,
                {.onNotice = [this](const Notice& notice) { notices.push_back(notice); }});
}

std::vector<PreparedExample> LoadedModel::clips() const
{
    const Options options{{"data", tinyClips().string()}};
    const Dataset dataset = openDataset(options, DataUse::Evaluation, {});
    return BatchLoader(dataset, model->recipe(), options).evaluation(6)->next().value_or(Batch{}).examples;
}

PreparedExample LoadedModel::example(std::span<const float> samples) const
{
    return {.input = FeatureExtractor(model->recipe())(samples), .target = {.label = 0}};
}

at::Tensor LoadedModel::logits(Examples examples, const Pass& pass) const
{
    return task->logits(examples, pass).detach().cpu();
}

Options tinyRun(const fs::path& model, const fs::path& output, const Options& changes)
{
    return Options{{"model", model.string()},
                   {"data", tinyClips().string()},
                   {"output_dir", output.string()},
                   {"device", testDevice().str()},
                   {"threads", 1},
                   {"eval_fraction", 0},
                   {"batch_size", 4},
                   {"learning_rate", 1e-3},
                   {"max_steps", 4}}
        .overriddenBy(changes);
}

RunSummary train(const Options& options)
{
    RunControl control;
    return engine().train(options, control, {});
}

RunSummary resume(const fs::path& run, const Options& changes)
{
    RunControl control;
    return engine().resume(run, changes, control, {});
}

Options forModel(const fs::path& model, const Options& changes)
{
    return Options{{"model", model.string()}, {"threads", 1}, {"device", testDevice().str()}}.overriddenBy(changes);
}

std::vector<Prediction> predict(const Options& options, const std::vector<fs::path>& inputs)
{
    std::vector<Prediction> predictions;
    engine().predict(options, {.paths = inputs}, [&](const Prediction& each) { predictions.push_back(each); }, {});
    return predictions;
}

std::vector<std::int64_t> checkpointSteps(const fs::path& run)
{
    std::vector<std::int64_t> steps;
    std::ranges::transform(RunFolder(run).checkpoints(), std::back_inserter(steps), &Checkpoint::step);
    return steps;
}

} // namespace headroom::test
