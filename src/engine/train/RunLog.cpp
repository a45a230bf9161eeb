#include "engine/train/RunLog.h"

#include <algorithm>
#include <cmath>

namespace headroom {

RunLog::RunLog(Team& team, RunWriter* writer, MemoryWatch& watch, const RunPlan& plan, const TrainingState& state,
               const StartEvent& start)
    : m_team(team)
    , m_writer(writer)
    , m_watch(watch)
    , m_plan(plan)
    , m_step(state.step)
    , m_firstStep(state.step)
    , m_device(start.device)
{
    if (!team.leads()) {
        return;
    }
    const RunFolder& run = writer->folder();
    m_summary = start.resumed ? run.summary() : RunSummary{.folder = run.path()};
    m_summary.status = RunStatus::Running;
    m_summary.message.clear();
    m_summary.totalSteps = plan.totalSteps;
    m_summary.best = state.best;
    m_summary.last.reset();
    if (std::filesystem::exists(run.checkpointFolder(state.step))) {
        m_summary.last = {.step = state.step, .metrics = state.metrics};
    }
    const auto& [ram, vram] = std::tie(watch.forecast().ram, watch.forecast().vram);
    m_summary.outOfMemory = false;
    m_summary.budgetBytes = ram.budgetBytes;
    m_summary.predictedPeakBytes = ram.peakBytes();
    m_summary.vramBudgetBytes = vram ? std::optional(vram->budgetBytes) : std::nullopt;
    m_summary.predictedVramBytes = vram ? std::optional(vram->peakBytes()) : std::nullopt;

    StartEvent budgeted = start;
    budgeted.ramBudgetBytes = ram.budgetBytes;
    budgeted.ramForecastBytes = ram.peakBytes();
    budgeted.vramBudgetBytes = m_summary.vramBudgetBytes.value_or(0);
    budgeted.vramForecastBytes = m_summary.predictedVramBytes.value_or(0);
    record(m_step, budgeted);
    writeSummary();
    m_watch.reportTo([this](const MemoryEvent& event) { record(m_step, event); });
}

RunLog::~RunLog()
{
    m_watch.reportTo({});
}

std::optional<std::int64_t> RunLog::savedStep() const
{
    return m_summary.last ? std::optional(m_summary.last->step) : std::nullopt;
}

void RunLog::notice(const Notice& notice)
{
    record(m_step, notice);
}

void RunLog::phase(const PhaseEvent& event)
{
    if (event.phase != m_phase || (event.total > 0 && now() - m_phaseLoggedAt >= 1)) {
        m_phase = event.phase;
        m_phaseLoggedAt = now();
        record(m_step, event);
    }
}

void RunLog::skipped(const std::vector<Problem>& examples)
{
    for (const Problem& problem : examples) {
        if (m_skipped.insert(problem.item).second) {
            notice({.severity = Severity::Warning, .title = "Skipped " + problem.item, .detail = problem.message});
        }
    }
}

void RunLog::recovered(const RecoveryEvent& event)
{
    record(m_step, event);
    if (!m_team.leads()) {
        m_untold.push_back(event);
    }
}

void RunLog::hearFromRanks(const WorkSizes& sizes)
{
    if (m_team.isAlone()) {
        return;
    }
    const auto memoryOf = [](const MemoryForecast& memory, std::int64_t peakBytes) -> RankReport::Memory {
        return {.budgetBytes = memory.budgetBytes, .forecastBytes = memory.peakBytes(), .peakBytes = peakBytes};
    };
    const Forecast& forecast = m_watch.forecast();
    const bool isFirst = m_team.leads() && m_ranks.empty();
    m_ranks = gatherReports(
        m_team, {.host = m_team.host(),
                 .device = m_device,
                 .threads = sizes.threads,
                 .microBatch = sizes.microBatch,
                 .ram = memoryOf(forecast.ram, m_watch.peakRamBytes()),
                 .vram = forecast.vram ? memoryOf(*forecast.vram, m_watch.peakVramBytes()) : RankReport::Memory(),
                 .recoveries = std::exchange(m_untold, {})});
    for (std::size_t rank = 0; rank < m_ranks.size(); ++rank) {
        for (RecoveryEvent recovery : m_ranks[rank].recoveries) {
            recovery.cause = fmt::format("Rank {}: {}", rank, recovery.cause);
            record(m_step, recovery);
        }
    }
    if (isFirst) {
        notice(noticeOf(m_ranks));
        writeSummary();
    }
}

void RunLog::idleStep(std::int64_t step)
{
    m_step = step;
    if (!std::exchange(m_hasIdled, true)) {
        notice(
            {.title = fmt::format("Step {} had nothing to learn from", step),
             .detail =
                 "Every pixel of its masks is ignored. Such a step leaves the weights as they were, and has no loss."});
    }
}

void RunLog::step(std::int64_t step, StepEvent taken, std::int64_t examples, double seconds)
{
    constexpr double Smoothing = 0.1;
    m_step = step;
    const bool changesPace = m_plan.reusesBackbone && step - 1 == m_firstStep + m_plan.stepsPerEpoch;
    m_stepSeconds = m_stepSeconds == 0 || changesPace ? seconds : std::lerp(m_stepSeconds, seconds, Smoothing);
    m_window.examples += examples;
    m_window.seconds += seconds;
    taken.epoch = static_cast<double>(step) / static_cast<double>(m_plan.stepsPerEpoch);
    taken.examplesPerSecond = static_cast<double>(m_window.examples) / std::max(m_window.seconds, 1e-6);
    taken.secondsLeft = secondsLeft();
    if (taken.loss) {
        m_window.loss += *taken.loss;
        ++m_window.steps;
        if (step % m_plan.logEvery != 0 && step < m_plan.totalSteps) {
            return;
        }
        taken.loss = m_window.loss / static_cast<double>(m_window.steps);
        m_window = {};
    }
    record(step, taken);
}

double RunLog::secondsLeft() const
{
    const std::int64_t steps = m_plan.totalSteps - m_step;
    const std::int64_t saves = 1 + (m_plan.saveEvery > 0 ? steps / m_plan.saveEvery : 0);
    const double saving = static_cast<double>(saves) * m_saveSeconds;
    // While a frozen backbone's cache fills, the pace so far holds only to the end of that epoch.
    if (const std::int64_t toFill = m_firstStep + m_plan.stepsPerEpoch - m_step; m_plan.reusesBackbone && toFill >= 0) {
        return (static_cast<double>(std::min(steps, toFill)) * m_stepSeconds) + saving;
    }
    return (static_cast<double>(steps) * m_stepSeconds) + saving +
           (static_cast<double>(m_plan.evaluationsAfter(m_step)) * m_evalSeconds);
}

void RunLog::evaluated(const EvalEvent& event)
{
    m_evalSeconds = event.seconds;
    record(m_step, event);
}

void RunLog::saved(const TrainingState& state, std::int64_t bytes, double seconds)
{
    m_saveSeconds = seconds;
    m_summary.best = state.best;
    m_summary.last = {.step = state.step, .metrics = state.metrics};
    writeSummary();
    record(m_step, CheckpointEvent{.bytes = bytes});
}

void RunLog::record(std::int64_t step, RunEvent::Body body)
{
    if (m_team.leads()) {
        m_writer->log(step, std::move(body));
    }
}

void RunLog::writeSummary()
{
    if (!m_team.leads()) {
        return;
    }
    m_summary.steps = m_step;
    m_summary.seconds = now();
    m_summary.peakBytes = m_watch.peakRamBytes();
    m_summary.peakVramBytes = m_watch.peakVramBytes();
    m_writer->writeSummary(m_summary);
    if (!m_ranks.empty()) {
        m_ranks.front().ram.peakBytes = m_summary.peakBytes; // which saving may have raised
    }
    writeReports(m_writer->folder().path(), m_ranks);
}

RunSummary RunLog::end(RunStatus status, const std::string& message, bool outOfMemory)
{
    m_summary.outOfMemory = outOfMemory;
    m_summary.status = status;
    m_summary.message = message;
    try {
        m_watch.reportTo({});
        writeSummary();
        record(m_step, EndEvent{.status = status, .message = message});
    } catch (const Error& error) {
        // The folder will read as interrupted. The caller still learns what happened, the first cause first.
        m_summary.status = RunStatus::Failed;
        m_summary.message = status == RunStatus::Failed ? message : error.what();
    }
    return m_summary;
}

} // namespace headroom
