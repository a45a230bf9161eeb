#include "engine/train/Checkpoints.h"

#include "core/Units.h"
#include "data/images/TrainedCoding.h"
#include "engine/model/Adapters.h"
#include "engine/model/Saving.h"
#include "engine/train/ModelCard.h"
#include "formats/AtomicWrite.h"
#include "formats/StagedNames.h"
#include "metrics/MultiLabelMetrics.h"
#include "runs/CheckpointDamage.h"
#include "runs/CheckpointFolders.h"
#include "system/FileStatus.h"
#include "text/Tokenizer.h"

#include <algorithm>
#include <ranges>

namespace fs = std::filesystem;

namespace headroom {
namespace {

/// For a checkpoint's small files, and the events that are logged beside it.
constexpr std::int64_t SpareBytes = std::int64_t{256} * 1024;

LabelRules labelRulesOf(const RunSetup& setup, const Dataset& dataset, const TrainingState& state)
{
    LabelRules rules{.multiLabel = dataset.multiLabel, .background = dataset.backgroundLabel};
    if (rules.multiLabel) {
        const std::optional<double> fixed = setup.options.optionalNumber("threshold");
        rules.tuned = !fixed && !state.thresholds.empty();
        rules.thresholds = state.thresholds;
        rules.thresholds.resize(dataset.classes.size(), static_cast<float>(fixed.value_or(UsualThreshold)));
    }
    return rules;
}

/// With what a later use of the model must know of its data.
ModelConfig configOf(const RunSetup& setup, const Dataset& dataset)
{
    ModelConfig config = setup.request.config;
    if (dataset.images) {
        Json changes = Json::object();
        TrainedCoding{.labelOfValue = dataset.images->labelOfValue, .colours = dataset.images->colours}.write(changes);
        // For training it further in Transformers, whose processor turns 0 into 255 where it reduces labels.
        const std::int64_t classes = std::ssize(dataset.classes);
        const bool reduces = setup.options.optionalFlag("reduce_labels").value_or(false);
        const std::int64_t unasked = classes <= 255 ? 255 : 65'535;
        changes["semantic_loss_ignore_index"] =
            reduces ? unasked : setup.options.optionalInteger("ignore_index").value_or(unasked);
        config.update(changes);
    }
    return setup.request.text.tokenizer ? withTextOptions(config, setup.options.overriddenBy(setup.text.settled))
                                        : config;
}

void fillCheckpoint(const fs::path& folder, const RunSetup& setup, const Dataset& dataset, const AdamW& optimizer,
                    const TrainingState& state)
{
    createFolder(folder / TrainingStateFolder);
    const LabelRules rules = labelRulesOf(setup, dataset, state);
    saveModel(*setup.model, configOf(setup, dataset), dataset.classes, rules, setup.options.optionalInteger("channel"),
              folder);
    if (const auto& tokenizer = setup.request.text.tokenizer) {
        tokenizer->save(folder);
    }
    if (setup.text.generates()) {
        writeFileAtomically(folder / "generation_config.json", toText(setup.text.exportedGeneration, 2) + '\n');
    }
    writeFileAtomically(folder / "README.md", modelCard(setup, dataset, state, rules));
    if (setup.hasAdapters()) {
        savePeftAdapter(setup.model->parameters(), *setup.source.family, baseModelName(setup.options),
                        folder / AdapterFolder);
        saveAdapters(setup.model->parameters(), adaptersFile(folder));
    }
    optimizer.save(optimizerFile(folder));
    writeFileAtomically(stateFile(folder), toText(toJson(state), 2) + '\n');
    writeChecksums(folder);
}

struct Damaged {
    std::int64_t step = 0;
    std::string damage;
};

/// Takes the run back to `state`. The warnings go straight to its log, so that they outlive a resume that then fails.
void fallBack(RunWriter& writer, const std::vector<Damaged>& later, const TrainingState& state)
{
    if (later.empty()) {
        return;
    }
    RunSummary summary = writer.folder().summary();
    summary.status = RunStatus::Stopped;
    summary.message = fmt::format("The checkpoint of step {} was damaged.", later.front().step);
    summary.steps = state.step;
    summary.best = state.best;
    summary.last = {.step = state.step, .metrics = state.metrics};
    writer.writeSummary(summary);
    for (const auto& [step, damage] : later) {
        const fs::path aside = setAside(writer.folder().checkpointFolder(step));
        writer.log(state.step, Notice{.severity = Severity::Warning,
                                      .title = fmt::format("The checkpoint of step {} is damaged", step),
                                      .detail = fmt::format("{} It is kept as {}, and the run goes back to step {}.",
                                                            damage, aside.string(), state.step)});
    }
}

/// It stays the best, so that the run goes on as it would have, and no other is exported in its name.
void warnOfDamagedBest(RunWriter& writer, const TrainingState& state, const Job& job)
{
    const std::int64_t step = state.best ? state.best->step : state.step;
    const fs::path best = writer.folder().checkpointFolder(step);
    if (step == state.step || !fs::exists(best)) {
        return;
    }
    if (const std::optional<std::string> damage = findDamage(best, CheckpointPart::Model, job)) {
        writer.log(state.step, Notice{.severity = Severity::Warning,
                                      .title = fmt::format("The best checkpoint, of step {}, is damaged", step),
                                      .detail = *damage + " Unless the run does better, choose another to export."});
    }
}

} // namespace

bool endsWhole(const RunFolder& run, const Job& job)
{
    const std::vector<std::int64_t> steps = savedSteps(run);
    if (steps.empty()) {
        return true;
    }
    // The optimizer's state of a finished run is often deleted, to save space.
    const fs::path last = run.checkpointFolder(steps.back());
    return !findDamage(last, fs::exists(optimizerFile(last)) ? CheckpointPart::All : CheckpointPart::Model, job);
}

fs::path checkpointToResume(RunWriter& writer, const Job& job)
{
    const RunFolder& run = writer.folder();
    const std::vector<std::int64_t> steps = savedSteps(run);
    if (steps.empty()) {
        fs::remove(run.baseWeightsFile()); // it must be of the weights that the run now starts over from
        return {};
    }
    if (const std::optional<std::string> damage = findBaseDamage(run, job)) {
        throw badInput("The run {} is damaged, and LoRA cannot resume without its base weights: {} Its checkpoints can "
                       "still be exported.",
                       run.path().string(), *damage);
    }
    if (const fs::path last = run.checkpointFolder(steps.back());
        run.summary().status == RunStatus::Finished && !fs::exists(optimizerFile(last)) && endsWhole(run, job)) {
        throw badInput("{} has been deleted, so the run cannot carry on. To train its model further, give the run's "
                       "folder as the model of a new one.",
                       optimizerFile(last).string());
    }
    std::vector<Damaged> damaged;
    for (const std::int64_t step : std::views::reverse(steps)) {
        fs::path folder = run.checkpointFolder(step);
        if (std::optional<std::string> damage = findDamage(folder, CheckpointPart::All, job)) {
            damaged.push_back({.step = step, .damage = std::move(*damage)});
            continue;
        }
        const TrainingState state = readTrainingState(stateFile(folder));
        fallBack(writer, damaged, state);
        warnOfDamagedBest(writer, state, job);
        return folder;
    }
    std::string list;
    for (const auto& [step, damage] : damaged) {
        list += fmt::format(" In step-{}, {}", step, damage);
    }
    throw badInput("Every checkpoint of {} is damaged.{} Put one back from a copy, or start a new run from {}. If you "
                   "changed one on purpose, delete its {}/{}.",
                   run.path().string(), list, run.optionsFile().string(), TrainingStateFolder, ChecksumsFile);
}

fs::path optimizerFile(const fs::path& checkpoint)
{
    return checkpoint / TrainingStateFolder / "optimizer.safetensors";
}

fs::path adaptersFile(const fs::path& checkpoint)
{
    return checkpoint / TrainingStateFolder / "adapters.safetensors";
}

fs::path stateFile(const fs::path& checkpoint)
{
    return checkpoint / TrainingStateFolder / TrainingStateFile;
}

void checkRoomForRun(const RunSetup& setup, const WorkSizes& sizes, const fs::path& folder, const DiskProbe& freeBytes,
                     const Job& job)
{
    requireWritable(folder, setup.options.isSet("output_dir") ? "Choose another output_dir."
                                                              : "Set output_dir to a folder for the run.");
    const std::int64_t free = freeBytes(folder);
    const std::int64_t besides = setup.otherDiskBytes(sizes);
    const std::int64_t each = setup.checkpointBytes() + SpareBytes;
    const std::int64_t atOnce = setup.plan.checkpointsAtOnce();
    if (free - besides >= atOnce * each) {
        return;
    }
    const std::string shortfall = fmt::format(
        "The disk of {} has {} free, and this run needs up to {}: {} of {}, counting the one being "
        "written{}. Free some space, or choose another output_dir.",
        folder.string(), formatBytes(free), formatBytes((atOnce * each) + besides), countOf(atOnce, "checkpoint"),
        formatBytes(each), besides > 0 ? fmt::format(", and {} besides", formatBytes(besides)) : "");
    if (free - besides < std::min<std::int64_t>(atOnce, 2) * each) {
        throw badInput("{}", shortfall);
    }
    job.notify({.severity = Severity::Warning, .title = "The disk may fill up", .detail = shortfall});
}

void checkRoomForCheckpoint(const RunSetup& setup, const fs::path& folder, const DiskProbe& freeBytes)
{
    const std::int64_t needed = setup.checkpointBytes() + SpareBytes;
    if (const std::int64_t free = freeBytes(folder); free < needed) {
        throw failure("A checkpoint takes {}, and the disk of {} has {} free. Earlier checkpoints are intact: free "
                      "some space, then resume.",
                      formatBytes(needed), folder.string(), formatBytes(free));
    }
}

void writeCheckpoint(const fs::path& folder, const RunSetup& setup, const Dataset& dataset, const AdamW& optimizer,
                     const TrainingState& state, const fs::path& predictions)
{
    try {
        StagedFolder staged(folder);
        fillCheckpoint(staged.path(), setup, dataset, optimizer, state);
        // Last, and so with no checksum: resuming does not need the predictions, but a second try at saving does.
        if (!predictions.empty()) {
            moveIntoPlace(predictions, staged.path() / TrainingStateFolder / PredictionsFile);
        }
        staged.commit();
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::Failed) {
            throw;
        }
        throw failure("{} Earlier checkpoints are intact: put that right, then resume.", withTargetNames(error.what()));
    }
}

} // namespace headroom
