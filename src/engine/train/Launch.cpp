#include "engine/train/Launch.h"

#include "core/Presets.h"
#include "data/OpenDataset.h"
#include "data/images/ImageData.h"
#include "engine/DataNotices.h"
#include "engine/model/Adapters.h"
#include "engine/model/Loading.h"
#include "engine/train/Trainer.h"
#include "runs/CheckpointDamage.h"
#include "system/Folders.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

namespace fs = std::filesystem;

namespace headroom {
namespace {

/// What may differ when a run is resumed: nothing that its saved weights, data order or best score depend on.
constexpr auto ChangeableOnResume = std::to_array<std::string_view>({"num_train_epochs",
                                                                     "max_steps",
                                                                     "learning_rate",
                                                                     "max_grad_norm",
                                                                     "early_stopping_patience",
                                                                     "eval_strategy",
                                                                     "eval_steps",
                                                                     "save_strategy",
                                                                     "save_steps",
                                                                     "save_total_limit",
                                                                     "logging_steps",
                                                                     "device",
                                                                     "threads",
                                                                     "micro_batch_size",
                                                                     "eval_batch_size",
                                                                     "memory_budget",
                                                                     "vram_budget",
                                                                     "gradient_checkpointing",
                                                                     "optimizer_offload",
                                                                     "fp16",
                                                                     "bf16",
                                                                     "data"});

/// Holds notices back until there is a run folder to log them in.
class HeldNotices {
public:
    explicit HeldNotices(const Job& outer)
        : m_job{.stop = outer.stop, .onProgress = outer.onProgress, .onNotice = [this](const Notice& notice) {
                    m_notices.push_back(notice);
                }}
    {
    }

    HeldNotices(const HeldNotices&) = delete;
    HeldNotices& operator=(const HeldNotices&) = delete;
    ~HeldNotices() = default;

    const Job& job() const { return m_job; }
    const std::vector<Notice>& notices() const { return m_notices; }

private:
    std::vector<Notice> m_notices;
    Job m_job;
};

Options changedForResume(const Options& saved, const Options& changes)
{
    Options options = saved.overriddenBy(changes);
    const Json before = saved.toJson();
    for (const auto& [name, value] : before.items()) {
        if (options.value(name) != saved.value(name) &&
            std::ranges::find(ChangeableOnResume, name) == ChangeableOnResume.end()) {
            throw badInput("{} cannot change when a run is resumed; it is {}. These can: {}.", name, toText(value),
                           fmt::join(ChangeableOnResume, ", "));
        }
    }
    if (changes.isSet("num_train_epochs") && !changes.isSet("max_steps")) {
        options.unset("max_steps"); // it would overrule the epochs just asked for
    }
    inferStrategies(changes, options);
    return options;
}

/// The saved sizes, with those that the options set, unless the options now call for a fresh plan.
std::optional<WorkSizes> sizesForResume(const WorkSizes& saved, const Options& savedOptions, const RunSetup& setup)
{
    const auto changed = [&](std::string_view name) { return setup.options.value(name) != savedOptions.value(name); };
    const auto freed = [&](std::string_view name) { return changed(name) && !setup.options.isSet(name); };
    if (std::ranges::any_of(std::array{"device", "memory_budget", "vram_budget"}, changed) ||
        std::ranges::any_of(
            std::array{"micro_batch_size", "eval_batch_size", "gradient_checkpointing", "optimizer_offload"}, freed)) {
        return std::nullopt;
    }
    const Pins& pins = setup.pins;
    const bool renewsThreads = setup.options.isSet("threads") || changed("threads");
    return WorkSizes{.microBatch = pins.microBatch.value_or(saved.microBatch),
                     .evalBatch = pins.evalBatch.value_or(saved.evalBatch),
                     .threads = renewsThreads ? pins.threads : std::min(saved.threads, pins.threads),
                     .recompute = pins.recompute.value_or(saved.recompute),
                     .offload = pins.offload.value_or(saved.offload),
                     .readsAhead = saved.readsAhead};
}

/// Throws OverBudget unless it fits.
Forecast forecastOf(const RunSetup& setup, const Launch& launch, Offers offers, const Resumption& from = {})
{
    Forecast forecast = launch.forecaster.forRun(setup, launch.site, offers, launch.job, from);
    if (!forecast.fits()) {
        throw Error(ErrorKind::OverBudget, explainRefusal(forecast));
    }
    return forecast;
}

/// The last forecast before a run loads. No rank loads until all have made theirs, so that those on one machine find
/// the same memory free, and none loads for a run that another has no room for.
Forecast agreedForecast(const RunSetup& setup, const Dataset& dataset, const Launch& launch, Offers offers,
                        const Resumption& from = {})
{
    Team& team = *launch.site.team;
    requireSameJob(team, setup.options, dataset, setup.model->parameters(), setup.precision);
    requireOwnGpu(team, setup.device);
    Forecast forecast = forecastOf(setup, launch, offers, from);
    team.meet("plans");
    return forecast;
}

/// Sets the run up on the model that it starts from, with its weights fetched.
RunSetup firstSetup(const Options& options, const DataProfile& data, const Launch& launch, const Job& job)
{
    const ModelFiles files = options.flag("from_scratch") ? ModelFiles::Config : ModelFiles::Weights;
    return {options,
            data,
            findModel(modelOf(withTask(options, data.task)), files, job, data.task),
            launch.site.engine,
            job,
            RunSetup::Stage::New,
            launch.site.team->seat()};
}

void loadFirstWeights(const RunSetup& setup, const Job& job)
{
    const auto seed = static_cast<std::uint64_t>(setup.options.integer("seed"));
    if (setup.startsFromScratch()) {
        initializeWeights(setup.model->parameters(), setup.device, seed);
        return;
    }
    const NewAlphabet* const alphabet = setup.text.newAlphabet();
    const bool keepsHead = infoOf(setup.data.task).hasClasses() ? setup.source.config.classes() == setup.data.classes
                                                                : alphabet == nullptr;
    const bool keepsRows = alphabet != nullptr && !alphabet->keptRows.empty();
    loadWeights(setup.model->parameters(), setup.source, keepsHead ? HeadPolicy::Reuse : HeadPolicy::Replace,
                setup.device, seed, keepsRows ? Job{.stop = job.stop, .onProgress = job.onProgress} : job);
    if (keepsRows) {
        keepHeadRows(setup.model->parameters(), setup.source, alphabet->keptRows);
    }
}

RunSetup checkpointSetup(const fs::path& checkpoint, const Options& options, const Dataset& dataset,
                         const Launch& launch, const Job& job)
{
    ModelSource source = findModel(checkpoint.string(), ModelFiles::Weights, job, dataset.task);
    source.describeAs(options.text("model"));
    return {options, dataset.profile(),        std::move(source),       launch.site.engine,
            job,     RunSetup::Stage::Resumed, launch.site.team->seat()};
}

void loadCheckpointWeights(const RunSetup& setup, const RunFolder& run, const fs::path& checkpoint, const Job& job)
{
    loadWeights(setup.model->parameters(), setup.source, HeadPolicy::Require, setup.device, 0, job);
    if (setup.hasAdapters()) {
        restoreAdapters(setup.model->parameters(), run.baseWeightsFile(), adaptersFile(checkpoint));
    }
}

/// A stretch of training, about to begin.
struct Stretch {
    const RunSetup& setup;
    const Dataset& dataset;
    AdamW& optimizer;
    RunWriter* writer; ///< the leader's alone
    MemoryWatch& watch;
    TrainingState state;
    const std::vector<Notice>& notices;
    bool resumed = false;
};

RunSummary train(const Stretch& stretch, const Launch& launch)
{
    const auto& [setup, dataset, optimizer, writer, watch, state, notices, resumed] = stretch;
    Team& team = *launch.site.team;
    if (team.leads() && setup.hasAdapters() && !fs::exists(writer->folder().baseWeightsFile())) {
        saveAdaptedWeights(setup.model->parameters(), writer->folder().baseWeightsFile());
        writeBaseChecksums(writer->folder());
    }
    std::unique_ptr<Task> task = makeTask(
        *setup.model, setup.request, dataset.images ? dataset.images->trainPixels : dataset.classCounts(Split::Train));
    if (launch.wrapTask) {
        task = launch.wrapTask(std::move(task));
    }
    watch.ledger().track(setup.model->parameters());
    RunLog log(team, writer, watch, setup.plan, state,
               {.resumed = resumed,
                .totalSteps = setup.plan.totalSteps,
                .stepsPerEpoch = setup.plan.stepsPerEpoch,
                .trainExamples = setup.data.trainExamples,
                .evalExamples = setup.data.evalExamples,
                .batchSize = setup.plan.batchSize,
                .microBatchSize = state.sizes.microBatch,
                .modelTitle = setup.source.title,
                .dataTitle = dataset.title,
                .device = setup.device.str(),
                .bestMetric = setup.plan.evaluates() ? setup.plan.bestMetric : "",
                .task = setup.data.task});
    for (const Notice& notice : notices) {
        log.notice(notice);
    }
    Trainer trainer({.setup = setup,
                     .dataset = dataset,
                     .task = *task,
                     .optimizer = optimizer,
                     .team = team,
                     .writer = writer,
                     .log = log,
                     .watch = watch,
                     .control = launch.control,
                     .stop = launch.job.stop,
                     .freeDiskBytes = launch.freeDiskBytes},
                    state);
    if (team.leads() && launch.control.onStarted) {
        launch.control.onStarted(writer->folder().path());
    }
    return trainer.train();
}

} // namespace

RunSummary startRun(const Options& chosen, const Launch& launch)
{
    const HeldNotices held(launch.job);
    const Job& job = held.job();
    Team& team = *launch.site.team;
    team.letLeaderGoFirst();
    Dataset dataset = openDataset(chosen, DataUse::Training, job);
    requireTrainable(dataset);
    const DataProfile data = dataset.profile();

    // All that the config alone can show is checked before the weights are downloaded.
    const RunSetup sketch(chosen, data,
                          findModel(modelOf(withTask(chosen, data.task)), ModelFiles::Config, job, data.task),
                          launch.site.engine, job, RunSetup::Stage::New, team.seat());
    const std::string title = fmt::format("{} {}", sketch.source.title, dataset.title);
    const fs::path intended = newRunPath(sketch.options, title);
    const Forecast expected = forecastOf(sketch, launch, Offers::IfRefused);
    if (team.leads()) {
        checkRoomForRun(sketch, expected.sizes, intended, launch.freeDiskBytes, job);
    }

    // A download takes time, in which the machine may have changed.
    const RunSetup setup = firstSetup(chosen, data, launch, job);
    team.letOthersFollow();
    setup.text.leaveOutMisfits(dataset);
    announceProblems(dataset, job);
    std::ranges::for_each(setup.outline(expected).notices, job.onNotice);
    MemoryWatch watch(agreedForecast(setup, dataset, launch, Offers::IfRefused), setup.device, launch.site.ram);
    const WorkSizes& sizes = watch.forecast().sizes;
    loadFirstWeights(setup, job);
    AdamW optimizer(setup.model->parameters(), setup.options, sizes.offload, nearestFolder(intended));
    job.throwIfStopped();
    adoptLeadersWeights(team, setup.model->parameters());

    std::unique_ptr<RunWriter> writer;
    if (team.leads()) {
        writer = RunWriter::create(newRunPath(setup.options, title), setup.options,
                                   [&](const fs::path& index) { freezeIndex(dataset, index); });
    }
    return train({.setup = setup,
                  .dataset = dataset,
                  .optimizer = optimizer,
                  .writer = writer.get(),
                  .watch = watch,
                  .state = {.sizes = sizes, .ranks = team.ranks()},
                  .notices = held.notices()},
                 launch);
}

RunSummary resumeRun(const fs::path& path, const Options& changes, const Launch& launch)
{
    const HeldNotices held(launch.job);
    const Job& job = held.job();
    const RunFolder folder(path);
    const Options saved = folder.options();
    const Options options = changedForResume(saved, changes);
    RunSummary summary = folder.summary();
    Team& team = *launch.site.team;
    // By this meeting, every rank has read the folder that the leader is about to change.
    const bool hadFinished = team.fromLeader("the run folder", team.leads() && summary.status == RunStatus::Finished &&
                                                                   endsWhole(folder, job));
    if (hadFinished && changes == Options()) {
        launch.job.notify({.title = "The run has finished",
                           .detail = "To train it further, resume it with more num_train_epochs or max_steps."});
        return summary;
    }
    const auto writer = team.leads() ? RunWriter::reopen(folder) : nullptr;
    const std::string lastName =
        team.fromLeader("the checkpoint", writer ? checkpointToResume(*writer, job).filename().string() : "");
    const fs::path last = lastName.empty() ? fs::path() : folder.checkpointsFolder() / lastName;

    team.letLeaderGoFirst();
    const Dataset dataset = thawIndex(folder.indexFile(), options);
    const RunSetup setup = last.empty() ? firstSetup(options, dataset.profile(), launch, job)
                                        : checkpointSetup(last, options, dataset, launch, job);
    team.letOthersFollow();
    TrainingState state = last.empty() ? TrainingState{} : readTrainingState(stateFile(last));
    if (state.step > setup.plan.totalSteps) {
        throw badInput("The run has taken {} steps already, and these options end it at {}.", state.step,
                       setup.plan.totalSteps);
    }
    if (hadFinished) {
        state.evaluationsWithoutGain = 0; // else a run that stopped early would stop again at once
    }
    checkRoomForCheckpoint(setup, folder.path(), launch.freeDiskBytes);

    const bool plansAfresh = last.empty() || summary.outOfMemory || state.ranks != team.ranks();
    const Resumption from{.step = state.step,
                          .sizes = plansAfresh ? std::nullopt : sizesForResume(state.sizes, saved, setup)};
    MemoryWatch watch(agreedForecast(setup, dataset, launch, Offers::None, from), setup.device, launch.site.ram);
    state.ranks = team.ranks();
    state.sizes = watch.forecast().sizes;
    std::ranges::for_each(noticesOfOthers(watch.forecast()), job.onNotice);
    if (last.empty()) {
        job.notify({.title = "Starting over", .detail = "The run ended before its first checkpoint."});
        loadFirstWeights(setup, job);
    } else {
        loadCheckpointWeights(setup, folder, last, job);
    }
    AdamW optimizer(setup.model->parameters(), setup.options, state.sizes.offload, folder.path());
    if (!last.empty()) {
        optimizer.load(optimizerFile(last));
    }
    job.throwIfStopped();
    adoptLeadersWeights(team, setup.model->parameters());

    if (writer) {
        writer->writeOptions(options);
    }
    if (writer && summary.status == RunStatus::Interrupted) { // the kill may have come between a save and its pruning
        writer->pruneCheckpoints(setup.plan.checkpointLimit,
                                 state.best ? std::optional(state.best->step) : std::nullopt);
    }
    return train({.setup = setup,
                  .dataset = dataset,
                  .optimizer = optimizer,
                  .writer = writer.get(),
                  .watch = watch,
                  .state = state,
                  .notices = held.notices(),
                  .resumed = true},
                 launch);
}

} // namespace headroom
