#include "engine/train/Replicas.h"

#include "core/OptionTable.h"
#include "core/Resources.h"
#include "engine/Devices.h"
#include "engine/memory/Vram.h"
#include "formats/Sha256.h"

#include <ATen/ATen.h>
#include <ATen/core/grad_mode.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace headroom {
namespace {

/// Small tensors share a bucket, and large ones span several.
void sumInBuckets(Team& team, const std::vector<at::Tensor>& tensors)
{
    const at::NoGradGuard noGradients;
    const at::Tensor bucket = at::from_blob(team.bucket().data(), {std::ssize(team.bucket())});
    std::vector<std::pair<at::Tensor, at::Tensor>> held; // each piece, and its place in the bucket
    std::int64_t filled = 0;
    const auto flush = [&] {
        team.sumBucket(std::exchange(filled, 0));
        for (const auto& [piece, place] : std::exchange(held, {})) {
            piece.copy_(place);
        }
    };
    for (const at::Tensor& tensor : tensors) {
        for (std::int64_t done = 0; done < tensor.numel();) {
            const std::int64_t count = std::min(tensor.numel() - done, bucket.numel() - filled);
            const at::Tensor piece = tensor.view(-1).narrow(0, done, count);
            held.emplace_back(piece, bucket.narrow(0, filled, count).copy_(piece));
            done += count;
            filled += count;
            if (filled == bucket.numel()) {
                flush();
            }
        }
    }
    if (filled > 0) {
        flush();
    }
}

template <typename Filter>
void adoptLeaders(Team& team, const ParameterStore& parameters, const Filter& isWanted)
{
    if (team.isAlone()) {
        return;
    }
    std::vector<at::Tensor> values;
    for (const Parameter& parameter : parameters | std::views::filter(isWanted)) {
        const at::Tensor value = parameter.value.detach();
        values.push_back(team.leads() ? value : value.zero_());
    }
    sumInBuckets(team, values);
}

void addText(Sha256& digest, const std::string& text)
{
    digest.add(std::as_bytes(std::span(text)));
}

std::string briefly(Sha256& digest)
{
    return digest.finish().substr(0, 12);
}

std::string checksumOf(const Dataset& dataset)
{
    Sha256 digest;
    addText(digest, fmt::format("{}", dataset.classes));
    for (const Entry& entry : dataset.entries) {
        addText(digest,
                fmt::format("{} {} {} {}\n", entry.id, static_cast<int>(entry.split), entry.labels(), entry.textBytes));
    }
    return briefly(digest);
}

std::string checksumOf(const ParameterStore& parameters)
{
    Sha256 digest;
    for (const Parameter& parameter : parameters) {
        addText(digest, fmt::format("{} {} {}\n", parameter.name, parameter.shape, parameter.isTrainable()));
    }
    return briefly(digest);
}

bool mayDiffer(const OptionSpec& spec)
{
    return spec.group == OptionGroup::Memory || spec.type == OptionType::Path || spec.name == "model";
}

} // namespace

void requireSameJob(Team& team, const Options& options, const Dataset& dataset, const ParameterStore& parameters,
                    at::ScalarType precision)
{
    if (team.isAlone()) {
        return;
    }
    Json terms = {{"version", headroomVersion()}};
    for (const OptionSpec& spec : optionTable()) {
        if (!mayDiffer(spec)) {
            terms[spec.name] = options.value(spec.name);
        }
    }
    terms["the precision that their devices allow"] = precisionName(precision);
    terms["the number of examples"] = dataset.entries.size();
    terms["the checksum of the examples' names and labels"] = checksumOf(dataset);
    terms["the checksum of the model's shapes"] = checksumOf(parameters);

    const std::vector<Json> all = team.meet("the job's terms", terms);
    for (std::size_t rank = 1; rank < all.size(); ++rank) {
        for (const auto& [name, wanted] : all.front().items()) {
            if (const Json found = all[rank].value(name, Json()); found != wanted) {
                throw badInput("The ranks must do the same job, but differ in {}: rank 0 has {}, and rank {} has {}.",
                               name, toText(wanted), rank, toText(found));
            }
        }
    }
}

void requireOwnGpu(Team& team, c10::Device device)
{
    if (team.isAlone()) {
        return;
    }
    const std::vector<Json> gpus = team.meet("GPUs", gpuOf(device).uuid);
    for (auto gpu = gpus.begin(); gpu != gpus.end(); ++gpu) {
        if (const auto first = std::find(gpus.begin(), gpu, *gpu); first != gpu && !gpu->get<std::string>().empty()) {
            throw badInput("Ranks {} and {} would both use {}. Start no more ranks on a machine than it has GPUs, and "
                           "leave device at auto.",
                           first - gpus.begin(), gpu - gpus.begin(), gpu->get<std::string>());
        }
    }
}

void adoptLeadersWeights(Team& team, const ParameterStore& parameters)
{
    adoptLeaders(team, parameters, [](const Parameter& each) { return each.type() == at::kFloat; });
}

void adoptLeadersStatistics(Team& team, const ParameterStore& parameters)
{
    adoptLeaders(team, parameters, [](const Parameter& each) { return each.role == Parameter::Role::Statistic; });
}

WholeBatch addUpBatch(Team& team, std::int64_t examples, double lossCount)
{
    WholeBatch whole;
    for (int rank = 0; const Json& part : team.meet("the batch", {examples, lossCount})) {
        if (rank++ == team.rank()) {
            whole.examplesBefore = whole.examples;
        }
        whole.examples += part.at(0).get<std::int64_t>();
        whole.lossCount += part.at(1).get<double>();
    }
    return whole;
}

double addUpGradients(Team& team, const ParameterStore& parameters, double loss)
{
    if (team.isAlone()) {
        return loss;
    }
    std::string present; // a character a parameter
    for (const Parameter& parameter : parameters) {
        present += parameter.isTrainable() && parameter.value.grad().defined() ? '1' : '0';
    }
    double sum = 0;
    for (const Json& part : team.meet("gradients", {loss, present})) {
        sum += part.at(0).get<double>();
        std::ranges::transform(present, part.at(1).get<std::string>(), present.begin(), std::ranges::max);
    }
    std::vector<at::Tensor> gradients;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        if (present[index] == '1') {
            at::Tensor& gradient = parameters[index].value.mutable_grad();
            if (!gradient.defined()) { // as on a rank that a short batch left without an example
                gradient = at::zeros_like(parameters[index].value);
            }
            gradients.push_back(gradient);
        }
    }
    sumInBuckets(team, gradients);
    return sum;
}

std::vector<Problem> addUpSkipped(Team& team, const std::vector<Problem>& skipped)
{
    Json own = Json::array();
    for (const Problem& problem : skipped) {
        own.push_back({{"kind", problem.kind}, {"item", problem.item}, {"message", problem.message}});
    }
    std::vector<Problem> all;
    for (const Json& part : team.meet("skipped examples", own)) {
        for (const Json& each : part) {
            all.push_back({.kind = each.at("kind"), .item = each.at("item"), .message = each.at("message")});
        }
    }
    return all;
}

} // namespace headroom
