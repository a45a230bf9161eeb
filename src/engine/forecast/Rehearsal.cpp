#include "engine/forecast/Rehearsal.h"

#include "core/Presets.h"
#include "data/TextInputs.h"
#include "engine/model/Loading.h"
#include "engine/train/Step.h"

#include <ATen/ATen.h>
#include <fmt/ranges.h>

namespace headroom {

Rehearsal::Rehearsal(const Family& family, const ModelRequest& request, c10::DeviceType device,
                     at::ScalarType precision)
    : m_request(request)
    , m_device(device)
    , m_precision(precision)
    , m_model(buildForTask(family, request))
    , m_key(fmt::format("{} {} {} {} {}", toText(request.config.json()), c10::DeviceTypeName(device),
                        c10::toString(precision), reusesBackbone(request.options), request.multiLabel))
{
    m_request.text.tokenizer.reset(); // a rehearsal is kept long after its run
    const GenerationSettings& search = request.generation;
    fmt::format_to(std::back_inserter(m_key), " {} {} {} {} {} {} {}", infoOf(request.task).name,
                   request.options.number("label_smoothing_factor") > 0, search.beams, search.maxTokens,
                   search.prompt.size(), search.forced.size(), search.languages.size());
    for (const Parameter& parameter : parameters()) {
        fmt::format_to(std::back_inserter(m_key), "{}{:d}", parameter.shape, parameter.frozen);
    }
}

const Rehearsal::Cost& Rehearsal::costOf(const Scene& scene)
{
    const auto known = m_costs.find(scene);
    return known != m_costs.end() ? known->second : m_costs.emplace(scene, play(scene)).first->second;
}

std::vector<PreparedExample> Rehearsal::examplesOf(const BatchShape& batch) const
{
    const TaskInfo& task = infoOf(m_request.task);
    // Under CTC a target has no blank, and with no two alike in a row it needs just a frame for each token.
    std::vector<std::int64_t> letters{0, 1, 2};
    std::erase(letters, m_request.config.size("pad_token_id", 0, 0));
    std::vector<PreparedExample> examples;
    for (std::size_t index = 0; index < batch.inputs.size(); ++index) {
        const std::int64_t length = batch.inputs[index];
        PreparedExample& example = examples.emplace_back(PreparedExample{.target = {.label = 0}});
        if (task.segments) {
            example.image.size = batch.image;
            example.mask.size = batch.mask;
        } else if (task.hears) {
            example.input = {.frames = length, .width = batch.width};
        } else {
            example.tokens.resize(std::max<std::int64_t>(length, 1));
        }
        std::int64_t tokens = task.writes() ? std::max<std::int64_t>(batch.targets[index], 1) : 0;
        if (usesCtc(m_request.text)) {
            tokens = std::min(tokens, ctcFramesOf(m_request.text, length));
        }
        while (std::ssize(example.targetTokens) < tokens) {
            example.targetTokens.push_back(letters[example.targetTokens.size() % 2]);
        }
    }
    return examples;
}

Rehearsal::Cost Rehearsal::play(const Scene& scene)
{
    if (!m_task) {
        declareWeights(m_model->parameters());
        m_ledger.track(parameters());
        m_task = makeTask(*m_model, m_request, std::vector<std::int64_t>(m_request.classes, 1));
    }
    const std::vector<PreparedExample> examples = examplesOf(scene.batch);

    Cost cost;
    m_ledger.dropGradients();
    DryRun run(m_device, [&] { cost.gradientBytes = m_ledger.entries().gradients; });
    if (scene.training) {
        const Step step(parameters());
        if (scene.holdsGradients) {
            for (const Parameter& parameter : parameters() | std::views::filter(&Parameter::isTrainable)) {
                parameter.value.mutable_grad() = at::empty_like(parameter.value);
            }
        }
        step.accumulate(*m_task, examples, {},
                        {.training = true, .precision = m_precision, .recompute = scene.recompute});
    } else {
        m_task->rehearseScoring(examples);
    }
    cost.peakBytes = run.peakBytes();
    cost.work = run.work();
    if (scene.holdsGradients) {
        cost.gradientBytes = gradientBytes(parameters());
    }
    return cost;
}

} // namespace headroom
