#include "engine/model/Loading.h"

#include "core/Random.h"
#include "engine/model/TensorFiles.h"
#include "engine/nn/Embedding.h"

#include <ATen/ATen.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <numeric>

namespace headroom {
namespace {

at::Tensor freshValue(const Parameter& parameter, Random& seeds)
{
    // Drawn on the host, so that a seed gives the same model on every device.
    const at::Generator generator = at::detail::createCPUGenerator(seeds.next());
    const at::Tensor value = at::empty(parameter.shape, parameter.type());
    const auto [kind, scale] = parameter.init;
    switch (kind) {
    case Init::Kind::Normal:
        return value.normal_(0, scale, generator);
    case Init::Kind::Uniform:
        return value.uniform_(-scale, scale, generator);
    case Init::Kind::Sinusoids: {
        std::vector<std::int64_t> positions(parameter.shape[0]);
        std::iota(positions.begin(), positions.end(), 0);
        return sinusoids(positions, parameter.shape[1]);
    }
    case Init::Kind::Constant:
        break;
    }
    return value.fill_(scale);
}

void assign(Parameter& parameter, const at::Tensor& value, at::Device device)
{
    parameter.value = value.to(device, parameter.type()).contiguous().requires_grad_(parameter.isTrainable());
}

/// A model's files, with each tensor under the name that Headroom knows it by.
class StoredWeights {
public:
    explicit StoredWeights(const ModelSource& source)
        : m_folder(source.folder.string())
        , m_files(openModelWeights(source.folder))
        , m_backbone(source.family->backbone.empty() ? "" : fmt::format("{}.", source.family->backbone))
    {
        const auto& tensors = m_files->tensors();
        const bool backboneAlone =
            std::ranges::none_of(tensors, [&](const TensorInfo& each) { return each.name.starts_with(m_backbone); });
        for (std::size_t index = 0; index < tensors.size(); ++index) {
            const std::string name = (backboneAlone ? m_backbone : "") + tensors[index].name;
            m_indices.emplace(respelled(name, source.family->spellings), index);
        }
    }

    /// The first of its tensors that the files lack; null if they have all.
    const std::string* missing(const Parameter& parameter) const
    {
        const auto& names = parameter.fileNames;
        const auto found =
            std::ranges::find_if(names, [&](const auto& name) { return indexOf(name) == m_indices.end(); });
        return found == names.end() ? nullptr : &*found;
    }

    at::Tensor read(const Parameter& parameter) const
    {
        if (parameter.storedTransposed) {
            return read(parameter, parameter.fileNames.front(), {parameter.shape[1], parameter.shape[0]}).t();
        }
        if (parameter.fileNames.size() == 1) {
            return read(parameter, parameter.fileNames.front(), parameter.shape);
        }
        Shape shape = parameter.shape;
        shape.front() /= std::ssize(parameter.fileNames);
        std::vector<at::Tensor> parts;
        parts.reserve(parameter.fileNames.size());
        for (const std::string& name : parameter.fileNames) {
            parts.push_back(read(parameter, name, shape));
        }
        return at::cat(parts);
    }

    /// In whatever shape the files have it.
    at::Tensor readAsItIs(const Parameter& parameter) const
    {
        return readTensor(*m_files, indexOf(parameter.fileNames.front())->second);
    }

private:
    using Indices = std::map<std::string, std::size_t>;

    /// A model may itself leave the backbone's prefix out, as Whisper's classifier does.
    Indices::const_iterator indexOf(const std::string& name) const
    {
        return m_indices.find(m_indices.contains(name) ? name : m_backbone + name);
    }

    at::Tensor read(const Parameter& parameter, const std::string& name, const Shape& shape) const
    {
        const at::Tensor stored = readTensor(*m_files, indexOf(name)->second);
        if (parameter.isLearned() && !stored.is_floating_point()) {
            throw badInput("In {}, {} holds integers. Quantized models cannot be used.", m_folder, name);
        }
        at::Tensor value = stored.to(parameter.type());
        if (value.sizes() != shape) {
            value = parameter.adapt ? parameter.adapt(value) : at::Tensor();
        }
        if (!value.defined()) {
            throw badInput("In {}, {} has the shape {}, but config.json implies {}.", m_folder, name,
                           stored.sizes().vec(), shape);
        }
        return value;
    }

    std::string m_folder;
    std::unique_ptr<TensorSource> m_files;
    std::string m_backbone; ///< its prefix, with the dot
    Indices m_indices;
};

void checkMayBeFresh(const Parameter& parameter, const std::string& name, const ModelSource& source, HeadPolicy head)
{
    if (parameter.part == Parameter::Part::Backbone) {
        if (!parameter.mayBeAbsent && parameter.role != Parameter::Role::Counter) {
            throw badInput("The weights in {} lack {}, which a {} needs.", source.folder.string(), name,
                           source.family->title);
        }
    } else if (head == HeadPolicy::Require) {
        const TaskInfo& task = infoOf(source.task);
        const char* other = task.segments ? "segmentation model" : "transcriber";
        throw badInput("{} is not a {}: its weights lack {}. Fine-tune it first.", source.name,
                       task.classifies ? "classifier" : other, name);
    }
}

} // namespace

void initializeWeights(ParameterStore& parameters, at::Device device, std::uint64_t seed)
{
    Random seeds(seed, Stream::Weights);
    for (Parameter& parameter : parameters) {
        assign(parameter, freshValue(parameter, seeds), device);
    }
}

void declareWeights(ParameterStore& parameters)
{
    for (Parameter& parameter : parameters) {
        assign(parameter, at::empty(parameter.shape, at::device(at::kMeta).dtype(parameter.type())), at::kMeta);
    }
}

void loadWeights(ParameterStore& parameters, const ModelSource& source, HeadPolicy head, at::Device device,
                 std::uint64_t seed, const Job& job)
{
    const StoredWeights stored(source);
    std::vector<Parameter*> toRead;
    std::vector<Parameter*> toMake;
    std::vector<std::string> fresh;
    for (Parameter& parameter : parameters) {
        if (parameter.part == Parameter::Part::Adapter) {
            toMake.push_back(&parameter);
            continue;
        }
        const std::string* missing = stored.missing(parameter);
        if (missing != nullptr) {
            checkMayBeFresh(parameter, *missing, source, head);
        }
        const bool isFresh =
            missing != nullptr || (parameter.part == Parameter::Part::Classes && head == HeadPolicy::Replace);
        (isFresh ? toMake : toRead).push_back(&parameter);
        if (isFresh && parameter.isLearned()) {
            fresh.push_back(parameter.name);
        }
    }

    // The largest first: the copy that converts one then takes only room that the others will need.
    std::ranges::stable_sort(toRead, std::greater{}, &Parameter::bytes);
    Progress progress{.activity = "Loading the model", .total = std::ssize(toRead)};
    for (Parameter* parameter : toRead) {
        job.throwIfStopped();
        assign(*parameter, stored.read(*parameter), device);
        ++progress.done;
        job.report(progress);
    }
    Random seeds(seed, Stream::Weights);
    for (Parameter* parameter : toMake) {
        assign(*parameter, freshValue(*parameter, seeds), device);
    }
    if (!fresh.empty() && head != HeadPolicy::Require) {
        job.notify({.title = "Some weights start afresh",
                    .detail = fmt::format("{} has none for these classes or this use: {}.", source.name,
                                          fmt::join(fresh, ", "))});
    }
}

void keepHeadRows(const ParameterStore& parameters, const ModelSource& source,
                  std::span<const std::pair<std::int64_t, std::int64_t>> rows)
{
    const StoredWeights stored(source);
    for (const Parameter& parameter : parameters) {
        if (parameter.part != Parameter::Part::Classes || stored.missing(parameter) != nullptr) {
            continue;
        }
        const at::Tensor before = stored.readAsItIs(parameter);
        for (const auto& [to, from] : rows) {
            if (from < before.size(0)) {
                parameter.value.detach()[to].copy_(before[from]);
            }
        }
    }
}

} // namespace headroom
