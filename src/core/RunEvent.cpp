#include "core/RunEvent.h"

#include "core/WholeNumbers.h"

#include <algorithm>
#include <array>
#include <span>

namespace headroom {
namespace {

// Each in the order of its enumeration.
constexpr auto StatusNames =
    std::to_array<std::string_view>({"running", "finished", "stopped", "failed", "interrupted"});
constexpr auto PhaseNames = std::to_array<std::string_view>({"load", "train", "evaluate", "save", "paused"});
constexpr auto SeverityNames = std::to_array<std::string_view>({"info", "good", "warning", "error"});

template <typename Enum>
std::optional<Enum> enumNamed(std::span<const std::string_view> names, std::string_view name)
{
    const auto found = std::ranges::find(names, name);
    return found == names.end() ? std::nullopt : std::optional(static_cast<Enum>(found - names.begin()));
}

Json fieldsOf(const StartEvent& event)
{
    return {{"type", event.resumed ? "resume" : "start"},
            {"total_steps", event.totalSteps},
            {"steps_per_epoch", event.stepsPerEpoch},
            {"train_examples", event.trainExamples},
            {"eval_examples", event.evalExamples},
            {"batch_size", event.batchSize},
            {"micro_batch_size", event.microBatchSize},
            {"model", event.modelTitle},
            {"data", event.dataTitle},
            {"device", event.device},
            {"best_metric", event.bestMetric},
            {"ram_budget_bytes", event.ramBudgetBytes},
            {"ram_forecast_bytes", event.ramForecastBytes},
            {"vram_budget_bytes", event.vramBudgetBytes},
            {"vram_forecast_bytes", event.vramForecastBytes},
            {"task", infoOf(event.task).name}};
}

Json fieldsOf(const PhaseEvent& event)
{
    Json json = {{"type", "phase"}, {"phase", nameOf(event.phase)}, {"done", event.done}, {"total", event.total}};
    if (event.secondsLeft) {
        json["seconds_left"] = *event.secondsLeft;
    }
    return json;
}

Json fieldsOf(const StepEvent& event)
{
    return {{"type", "step"},
            {"epoch", event.epoch},
            {"loss", valueOrNull(event.loss)},
            {"learning_rate", event.learningRate},
            {"grad_norm", valueOrNull(event.gradientNorm)},
            {"examples_per_second", event.examplesPerSecond},
            {"seconds_left", event.secondsLeft}};
}

Json fieldsOf(const EvalEvent& event)
{
    return {{"type", "eval"}, {"metrics", toJson(event.metrics)}, {"seconds", event.seconds}, {"best", event.best}};
}

Json fieldsOf(const CheckpointEvent& event)
{
    return {{"type", "checkpoint"}, {"bytes", event.bytes}};
}

Json fieldsOf(const MemoryEvent& event)
{
    return {{"type", "memory"},
            {"ram_bytes", event.ramBytes},
            {"ram_available_bytes", event.ramAvailableBytes},
            {"ram_total_bytes", event.ramTotalBytes},
            {"vram_bytes", event.vramBytes},
            {"vram_available_bytes", event.vramAvailableBytes},
            {"vram_total_bytes", event.vramTotalBytes},
            {"ram_owners", toJson(event.ramOwners)},
            {"vram_owners", event.vramTotalBytes > 0 ? toJson(event.vramOwners) : Json()},
            {"largest_other", event.largestOther ? toJson(*event.largestOther) : Json()}};
}

Json fieldsOf(const RecoveryEvent& event)
{
    return {{"type", "recovery"}, {"phase", nameOf(event.phase)}, {"cause", event.cause}, {"change", event.change}};
}

Json fieldsOf(const Notice& notice)
{
    return {
        {"type", "notice"}, {"severity", nameOf(notice.severity)}, {"title", notice.title}, {"detail", notice.detail}};
}

Json fieldsOf(const EndEvent& event)
{
    return {{"type", "end"}, {"status", nameOf(event.status)}, {"message", event.message}};
}

std::int64_t countAt(const Json& json, std::string_view key)
{
    return wholeOr(json, key, 0);
}

std::string textAt(const Json& json, std::string_view key)
{
    return memberOr<std::string>(json, key, "");
}

StartEvent startFromJson(const Json& json, bool resumed)
{
    return {.resumed = resumed,
            .totalSteps = wholeNumber(json.at("total_steps")),
            .stepsPerEpoch = countAt(json, "steps_per_epoch"),
            .trainExamples = countAt(json, "train_examples"),
            .evalExamples = countAt(json, "eval_examples"),
            .batchSize = countAt(json, "batch_size"),
            .microBatchSize = countAt(json, "micro_batch_size"),
            .modelTitle = textAt(json, "model"),
            .dataTitle = textAt(json, "data"),
            .device = textAt(json, "device"),
            .bestMetric = textAt(json, "best_metric"),
            .ramBudgetBytes = countAt(json, "ram_budget_bytes"),
            .ramForecastBytes = countAt(json, "ram_forecast_bytes"),
            .vramBudgetBytes = countAt(json, "vram_budget_bytes"),
            .vramForecastBytes = countAt(json, "vram_forecast_bytes"),
            .task = taskNamed(textAt(json, "task")).value_or(TaskKind::AudioClassification)};
}

StepEvent stepFromJson(const Json& json)
{
    return {.epoch = memberOr(json, "epoch", 0.0),
            .loss = optionalMember<double>(json, "loss"),
            .learningRate = json.at("learning_rate").get<double>(),
            .gradientNorm = optionalMember<double>(json, "grad_norm"),
            .examplesPerSecond = memberOr(json, "examples_per_second", 0.0),
            .secondsLeft = memberOr(json, "seconds_left", 0.0)};
}

/// Whatever the line gives to no owner that this version knows is the runtime's.
OwnerBytes ownersAt(const Json& json, const std::string& kind)
{
    OwnerBytes owners = ownerBytesFromJson(memberOr(json, kind + "_owners", Json()));
    owners[Owner::Runtime] += countAt(json, kind + "_bytes") - owners.total();
    return owners;
}

MemoryEvent memoryFromJson(const Json& json)
{
    const Json other = memberOr(json, "largest_other", Json());
    return {.ramBytes = wholeNumber(json.at("ram_bytes")),
            .ramAvailableBytes = countAt(json, "ram_available_bytes"),
            .ramTotalBytes = countAt(json, "ram_total_bytes"),
            .vramBytes = countAt(json, "vram_bytes"),
            .vramAvailableBytes = countAt(json, "vram_available_bytes"),
            .vramTotalBytes = countAt(json, "vram_total_bytes"),
            .ramOwners = ownersAt(json, "ram"),
            .vramOwners = ownersAt(json, "vram"),
            .largestOther = other.is_null() ? std::nullopt : std::optional(memoryHolderFromJson(other))};
}

std::optional<RunEvent::Body> bodyFromJson(const Json& json)
{
    const std::string type = textAt(json, "type");
    if (type == "start" || type == "resume") {
        return startFromJson(json, type == "resume");
    }
    if (type == "step") {
        return stepFromJson(json);
    }
    if (type == "memory") {
        return memoryFromJson(json);
    }
    if (type == "eval") {
        return EvalEvent{.metrics = scoresFromJson(json.at("metrics")),
                         .seconds = memberOr(json, "seconds", 0.0),
                         .best = memberOr(json, "best", false)};
    }
    if (type == "checkpoint") {
        return CheckpointEvent{.bytes = countAt(json, "bytes")};
    }
    if (type == "notice") {
        return Notice{.severity = enumNamed<Severity>(SeverityNames, textAt(json, "severity")).value_or(Severity::Info),
                      .title = json.at("title").get<std::string>(),
                      .detail = textAt(json, "detail")};
    }
    const std::optional<Phase> phase = enumNamed<Phase>(PhaseNames, textAt(json, "phase"));
    if (phase && type == "recovery") {
        return RecoveryEvent{.phase = *phase, .cause = textAt(json, "cause"), .change = textAt(json, "change")};
    }
    if (phase && type == "phase") {
        return PhaseEvent{.phase = *phase,
                          .done = countAt(json, "done"),
                          .total = countAt(json, "total"),
                          .secondsLeft = optionalMember<double>(json, "seconds_left")};
    }
    if (const auto status = runStatusNamed(textAt(json, "status")); status && type == "end") {
        return EndEvent{.status = *status, .message = textAt(json, "message")};
    }
    return std::nullopt;
}

} // namespace

std::string_view nameOf(RunStatus status)
{
    return StatusNames.at(static_cast<std::size_t>(status));
}

std::string_view nameOf(Phase phase)
{
    return PhaseNames.at(static_cast<std::size_t>(phase));
}

std::string_view nameOf(Severity severity)
{
    return SeverityNames.at(static_cast<std::size_t>(severity));
}

std::optional<RunStatus> runStatusNamed(std::string_view name)
{
    return enumNamed<RunStatus>(StatusNames, name);
}

Notice noticeOf(const RecoveryEvent& recovery)
{
    return {.severity = Severity::Warning,
            .title = "Memory ran out, and the work was redone",
            .detail = recovery.cause + ' ' + recovery.change};
}

Json toJson(const RunEvent& event)
{
    Json json = {{"type", nullptr}, {"step", event.step}, {"time", event.time}};
    json.update(std::visit([](const auto& body) { return fieldsOf(body); }, event.body));
    return json;
}

std::optional<RunEvent> runEventFromJson(const Json& json)
{
    try {
        std::optional<RunEvent::Body> body = bodyFromJson(json);
        if (!body) {
            return std::nullopt;
        }
        // Filled in place, because GCC 14 takes a moved temporary's other alternatives for uninitialized.
        std::optional<RunEvent> event(std::in_place);
        event->time = memberOr(json, "time", 0.0);
        event->step = wholeNumber(json.at("step"));
        event->body = std::move(*body);
        return event;
    } catch (const Json::exception&) {
        return std::nullopt;
    }
}

} // namespace headroom
