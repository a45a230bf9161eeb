#include "engine/train/Trainer.h"

#include "core/Units.h"
#include "engine/Devices.h"
#include "engine/train/Evaluate.h"
#include "metrics/Metric.h"
#include "system/Folders.h"

#include <ATen/ATen.h>
#include <ATen/Parallel.h>
#include <ATen/core/grad_mode.h>

#include <cmath>

namespace fs = std::filesystem;

namespace headroom {
namespace {

/// One bad batch may be the data's fault. This many in a row are the run's.
constexpr std::int64_t MostBadStepsInARow = 5;

Error diverged(std::string_view sign, std::optional<std::int64_t> savedStep)
{
    return failure("Training diverged: {}. {} Try a lower learning_rate.", sign,
                   savedStep ? fmt::format("The last good checkpoint is step-{}.", *savedStep)
                             : "It had not reached a checkpoint.");
}

/// Data that is out of reach stops a run as its user would, and a stop that was asked for needs no reason.
Error asReported(const Error& error)
{
    if (dynamic_cast<const DataOutOfReach*>(&error) != nullptr) {
        return {ErrorKind::Stopped,
                fmt::format("The data cannot be reached. {} No example was skipped: resume once it is back.",
                            error.what())};
    }
    return error.kind() == ErrorKind::Stopped ? Error(ErrorKind::Stopped, "") : error;
}

/// Nothing is wrong with the run itself.
bool isInterruption(const Error& error)
{
    return error.kind() == ErrorKind::Stopped || error.kind() == ErrorKind::OverBudget;
}

} // namespace

Trainer::Trainer(LoadedRun run, TrainingState state)
    : m_run(std::move(run))
    , m_plan(m_run.setup.plan)
    , m_schedule(m_run.setup.options, m_plan.totalSteps)
    , m_loader(m_run.dataset, m_run.setup.model->recipe(), m_run.setup.options, m_run.setup.text.recipe,
               m_run.setup.model->imageRecipe(), m_run.team.seat().share)
    , m_state(std::move(state))
    , m_guard({.setup = m_run.setup,
               .sizes = m_state.sizes,
               .moments = m_run.optimizer.moments(),
               .watch = m_run.watch,
               .log = m_run.log,
               .dropPrefetch = [this] { m_batches.reset(); }})
    , m_unsaved(m_run.log.savedStep() != m_state.step)
{
}

RunSummary Trainer::train()
{
    RunStatus status = RunStatus::Finished;
    std::string message;
    bool outOfMemory = false;
    try {
        try {
            message = loop();
        } catch (const Error& own) {
            if (!isInterruption(asReported(own))) {
                throw;
            }
            m_batches.reset();
            save(); // before it waits for the other ranks, which may be long in coming
            const Error error = m_run.team.share(asReported(own));
            status = isInterruption(error) ? RunStatus::Stopped : RunStatus::Failed;
            message = error.what();
            outOfMemory = error.kind() == ErrorKind::OverBudget;
        }
    } catch (const std::exception& exception) {
        const Error error = explain(exception);
        status = RunStatus::Failed;
        message = error.what();
        message += m_run.team.isCutOff() ? " Resume the run, on any number of ranks." : "";
        outOfMemory = error.kind() == ErrorKind::OverBudget;
        rescue();
        m_run.team.share(error);
    }
    std::error_code ignored;
    fs::remove(predictionsFile(), ignored);
    return m_run.log.end(status, message, outOfMemory);
}

std::string Trainer::loop()
{
    at::set_num_threads(m_state.sizes.threads);
    m_run.log.hearFromRanks(m_state.sizes);
    review();
    while (m_state.step < m_plan.totalSteps && !m_state.isOutOfPatience(m_plan)) {
        takeStep();
        review();
    }
    if (m_unsaved) {
        m_intact = false;
        throw diverged("the model's outputs are no longer finite", m_run.log.savedStep());
    }
    if (m_state.step < m_plan.totalSteps) {
        return fmt::format("Stopped early: {} did not improve in {}.", metricInfo(m_plan.bestMetric).title,
                           countOf(m_plan.patience, "evaluation"));
    }
    return {};
}

void Trainer::takeStep()
{
    const double started = m_run.log.now() - m_pausedSeconds;
    yield({.phase = Phase::Train});
    Batch batch;
    m_guard.attempt(Phase::Train, [&] { batch = nextBatch(); });
    m_run.log.skipped(addUpSkipped(m_run.team, batch.skipped));

    const WholeBatch whole = addUpBatch(m_run.team, std::ssize(batch.examples), m_run.task.lossCount(batch.examples));
    const std::int64_t examples = whole.examples;
    StepEvent taken{.learningRate = m_schedule.rate(m_state.step)};
    const bool isIdle = examples > 0 && whole.lossCount == 0;
    if (examples > 0 && !isIdle) {
        learnFrom(batch.examples, whole, taken);
        m_run.watch.ledger().dropGradients();
    }
    if (taken.loss && !batch.examples.empty()) {
        m_probe = std::move(batch.examples.front());
    }

    ++m_state.step;
    m_state.metrics.clear();
    m_state.thresholds.clear();
    m_unsaved = true;
    if (isIdle) {
        m_run.log.idleStep(m_state.step);
        return;
    }
    m_run.log.step(m_state.step, taken, examples, m_run.log.now() - m_pausedSeconds - started);
    m_run.log.hearFromRanks(m_state.sizes);
    checkForBadSteps(taken, examples > 0);
}

Batch Trainer::nextBatch()
{
    // Kept only if it gives the batch, as one that has thrown has moved on.
    std::unique_ptr<BatchStream> batches =
        m_batches ? std::move(m_batches)
                  : m_loader.training(m_state.step, m_plan.totalSteps, Prefetch::suited(m_state.sizes.readsAhead));
    Batch batch = batches->next().value_or(Batch{});
    m_batches = std::move(batches);
    return batch;
}

std::pair<std::unique_ptr<Step>, double> Trainer::accumulate(Examples batch, const WholeBatch& whole, double lossScale)
{
    const RunSetup& setup = m_run.setup;
    std::pair<std::unique_ptr<Step>, double> done;
    // Each rank tightens its own plan, so the work that may be done again holds no meeting.
    m_guard.attempt(Phase::Train, [&] {
        const Pass pass{.training = true,
                        .seed = static_cast<std::uint64_t>(setup.options.integer("seed")),
                        .step = m_state.step,
                        .firstExample = whole.examplesBefore,
                        .precision = setup.precision,
                        .recompute = m_state.sizes.recompute};
        const MicroBatchLimit limit{.examples = m_state.sizes.microBatch,
                                    .frames = setup.inputs.inputs.limit(m_state.sizes.microBatch),
                                    .targetTokens = setup.inputs.targets.limit(m_state.sizes.microBatch)};
        m_run.watch.ledger().dropGradients();
        auto step = std::make_unique<Step>(setup.model->parameters(), lossScale);
        const auto between = [this] { yield({.phase = Phase::Train}); };
        const auto loss = step->accumulate(m_run.task, batch, limit, pass, between, whole.lossCount).item<double>();
        done = {std::move(step), loss};
    });
    return done;
}

void Trainer::learnFrom(Examples batch, const WholeBatch& whole, StepEvent& taken)
{
    const bool scales = m_run.setup.precision == at::kHalf;

    // Where the scaled gradients overflow, the batch is done again at a lower scale, so that none is lost.
    for (LossScale scale = scales ? m_state.lossScale : LossScale{.factor = 1};;) {
        const auto [step, ownLoss] = accumulate(batch, whole, scale.factor);
        const double loss = addUpGradients(m_run.team, m_run.setup.model->parameters(), ownLoss);
        double norm = 0;
        if (m_run.team.leads()) { // for all, since another rank's threads could round it otherwise
            m_guard.insist([&] { norm = m_run.optimizer.gradientNorm(); });
        }
        norm = m_run.team.fromLeader("the gradients' norm", norm);
        if (std::isfinite(loss) && std::isfinite(norm)) {
            m_intact = false; // until every tensor has had its update
            try {
                step->commit(m_run.optimizer, taken.learningRate, norm);
            } catch (const std::exception& exception) {
                throw failure("The weights could not be updated. {}", explain(exception).what()); // never to be retried
            }
            m_intact = true;
            taken.loss = loss;
            taken.gradientNorm = norm / scale.factor;
            if (scales) {
                scale.countGoodStep();
                m_state.lossScale = scale;
            }
            return;
        }
        if (!std::isfinite(loss) || !scale.lower()) {
            return;
        }
    }
}

void Trainer::checkForBadSteps(const StepEvent& taken, bool hadExamples)
{
    m_badStepsInARow = taken.loss ? 0 : m_badStepsInARow + 1;
    if (m_badStepsInARow >= MostBadStepsInARow && !hadExamples) {
        throw failure("No {} of {} batches in a row could be read. Put the data back at {}, then resume.",
                      infoOf(m_run.dataset.task).noun, m_badStepsInARow, m_run.dataset.root.string());
    }
    if (m_badStepsInARow >= MostBadStepsInARow) {
        m_intact = false;
        throw diverged(fmt::format("the loss was not finite in {} steps in a row", m_badStepsInARow),
                       m_run.log.savedStep());
    }
    if (!taken.loss && hadExamples) {
        m_run.log.notice({.severity = Severity::Warning,
                          .title = fmt::format("Step {} was skipped", m_state.step),
                          .detail = "Its loss or gradients were not finite, so the weights were left as they were."});
    }
}

void Trainer::review()
{
    const bool isBest = m_plan.evaluatesAt(m_state.step) && m_state.metrics.empty() && evaluate();
    const bool isLast = m_state.step >= m_plan.totalSteps || m_state.isOutOfPatience(m_plan);
    if (isLast || m_plan.savesAt(m_state.step) || (isBest && m_plan.savesBest)) {
        save();
    }
}

bool Trainer::evaluate()
{
    const double started = m_run.log.now();
    const auto total = std::ssize(m_run.dataset.rowsOf(Split::Validation));
    yield({.phase = Phase::Evaluate, .total = total});
    if (m_run.team.leads()) {
        m_run.writer->requireInPlace();
    }
    adoptLeadersStatistics(m_run.team, m_run.setup.model->parameters());
    const auto add = [&](Scorer& scorer, Examples examples, const Progress& progress) {
        yield({.phase = Phase::Evaluate, .done = progress.done, .total = total, .secondsLeft = progress.secondsLeft});
        // In parts, once the guard has made the batch size smaller than the stream's.
        for (Examples rest = examples; !rest.empty();) {
            m_guard.attempt(Phase::Evaluate, [&] {
                const Examples part = rest.first(std::min(m_state.sizes.evalBatch, std::ssize(rest)));
                scorer.add(part);
                rest = rest.subspan(part.size());
            });
        }
    };
    const Evaluation evaluation =
        evaluateAll({.dataset = m_run.dataset,
                     .task = m_run.task,
                     .team = m_run.team,
                     .predictions = predictionsFile(),
                     .add = add,
                     .onSkipped = [this](const std::vector<Problem>& skipped) { m_run.log.skipped(skipped); }},
                    *m_loader.evaluation(m_state.sizes.evalBatch, Prefetch::suited(m_state.sizes.readsAhead)));
    m_run.log.hearFromRanks(m_state.sizes);
    const bool isBest = m_state.record(evaluation.metrics, m_plan);
    m_state.thresholds = evaluation.thresholds;
    m_unsaved = true;
    m_run.log.evaluated({.metrics = evaluation.metrics, .seconds = m_run.log.now() - started, .best = isBest});
    if (const std::optional<Notice> cutOff = noticeOfCutOffs(evaluation, m_run.setup.text.generation.maxTokens);
        cutOff && m_state.step >= m_plan.totalSteps) {
        m_run.log.notice(*cutOff);
    }
    return isBest;
}

bool Trainer::isHealthy() const
{
    // Weights can be finite and still overflow, which only a forward pass shows.
    if (!m_state.metrics.empty()) {
        return scoreOf(m_state.metrics, "loss").has_value();
    }
    try {
        const at::NoGradGuard noGradients;
        return !m_probe || std::isfinite(m_run.task.lossSum({&*m_probe, 1}, {}).item<double>());
    } catch (const std::exception& exception) {
        if (!lackingMemory(exception)) {
            throw;
        }
        return true; // its last loss was finite, and the steps are worth more than the check
    }
}

void Trainer::save()
{
    m_unsaved = m_unsaved && m_run.team.leads();
    if (!m_unsaved) {
        return;
    }
    if (!isHealthy()) {
        m_run.log.notice({.severity = Severity::Warning,
                          .title = fmt::format("Step {} was not saved", m_state.step),
                          .detail = "The model's outputs are not finite, so the earlier checkpoints were kept."});
        return;
    }
    const double started = m_run.log.now();
    enter({.phase = Phase::Save});
    const RunFolder& run = m_run.writer->folder();
    m_run.writer->requireInPlace();
    checkRoomForCheckpoint(m_run.setup, run.path(), m_run.freeDiskBytes);

    const fs::path folder = run.checkpointFolder(m_state.step);
    m_guard.attempt(Phase::Save, [&] {
        writeCheckpoint(folder, m_run.setup, m_run.dataset, m_run.optimizer, m_state,
                        m_state.metrics.empty() ? fs::path() : predictionsFile());
    });
    m_unsaved = false;
    m_run.log.saved(m_state, folderBytes(folder), m_run.log.now() - started);
    if (m_plan.checkpointLimit > 0) {
        m_run.writer->pruneCheckpoints(m_plan.checkpointLimit,
                                       m_state.best ? std::optional(m_state.best->step) : std::nullopt);
    }
}

void Trainer::rescue()
{
    if (!m_intact || m_state.step == 0) {
        return;
    }
    try {
        save();
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): the first failure is the one to report
    }
}

void Trainer::yield(const PhaseEvent& phase)
{
    if (m_run.control.isPaused()) {
        const double started = m_run.log.now();
        enter({.phase = Phase::Paused});
        m_run.control.waitWhilePaused(m_run.stop);
        m_pausedSeconds += m_run.log.now() - started;
    }
    Job{.stop = m_run.stop}.throwIfStopped();
    enter(phase);
}

void Trainer::enter(const PhaseEvent& phase)
{
    m_run.watch.enter(phase.phase, m_run.setup.dataBytes(m_state.sizes, phase.phase));
    m_run.log.phase(phase);
}

fs::path Trainer::predictionsFile() const
{
    return m_run.team.leads() ? m_run.writer->folder().path() / ".predictions" : fs::path();
}

} // namespace headroom
