#include "engine/train/TrainingState.h"

#include "core/Error.h"

namespace headroom {

bool TrainingState::record(const Scores& scores, const RunPlan& plan)
{
    metrics = scores;
    const std::optional<double> score = scoreOf(scores, plan.bestMetric);
    if (step == 0 || !score) {
        return false;
    }
    const std::optional<double> record = best ? scoreOf(best->metrics, plan.bestMetric) : std::nullopt;
    const bool gains = !record || (plan.greaterIsBetter ? *score > *record : *score < *record);
    const bool winsTie = best && score == record && scoreOf(scores, "loss") < scoreOf(best->metrics, "loss");
    evaluationsWithoutGain = gains ? 0 : evaluationsWithoutGain + 1;
    if (gains || winsTie) {
        best = {.step = step, .metrics = scores};
    }
    return gains || winsTie;
}

Json toJson(const TrainingState& state)
{
    return {{"step", state.step},
            {"metrics", toJson(state.metrics)},
            {"best", state.best ? Json{{"step", state.best->step}, {"metrics", toJson(state.best->metrics)}} : Json()},
            {"evaluations_without_gain", state.evaluationsWithoutGain},
            {"micro_batch_size", state.sizes.microBatch},
            {"eval_batch_size", state.sizes.evalBatch},
            {"threads", state.sizes.threads},
            {"gradient_checkpointing", state.sizes.recompute},
            {"optimizer_offload", state.sizes.offload},
            {"reads_ahead", state.sizes.readsAhead},
            {"ranks", state.ranks},
            {"loss_scale", state.lossScale.factor},
            {"steps_at_loss_scale", state.lossScale.goodSteps}};
}

TrainingState readTrainingState(const std::filesystem::path& file)
{
    const Json json = readJsonFile(file);
    try {
        TrainingState state{.step = json.at("step"),
                            .metrics = scoresFromJson(json.at("metrics")),
                            .evaluationsWithoutGain = json.at("evaluations_without_gain"),
                            .sizes = {.microBatch = json.at("micro_batch_size"),
                                      .evalBatch = json.at("eval_batch_size"),
                                      .threads = json.at("threads"),
                                      .recompute = json.value("gradient_checkpointing", false),
                                      .offload = json.value("optimizer_offload", false),
                                      .readsAhead = json.value("reads_ahead", true)},
                            .ranks = json.value("ranks", 1),
                            .lossScale = {.factor = json.value("loss_scale", LossScale{}.factor),
                                          .goodSteps = json.value<std::int64_t>("steps_at_loss_scale", 0)}};
        if (const Json& best = json.at("best"); !best.is_null()) {
            state.best = {.step = best.at("step"), .metrics = scoresFromJson(best.at("metrics"))};
        }
        if (state.step < 0 || state.sizes.microBatch < 1 || state.sizes.evalBatch < 1 || state.sizes.threads < 1 ||
            state.lossScale.factor < 1) {
            throw badInput("{} is damaged: a count in it is out of range.", file.string());
        }
        return state;
    } catch (const Json::exception& error) {
        throw badInput("{} is damaged: {}", file.string(), error.what());
    }
}

} // namespace headroom
