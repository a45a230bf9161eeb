#include "engine/train/Checkpoints.h"

#include "core/Units.h"
#include "data/images/TrainedCoding.h"
#include "engine/model/Adapters.h"
#include "engine/model/Saving.h"
#include "engine/train/ModelCard.h"
#include "formats/AtomicWrite.h"
#include "metrics/MultiLabelMetrics.h"
#include "text/Tokenizer.h"

#include <algorithm>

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

} // namespace

fs::path checkpointToResume(RunWriter& writer, const Job& /*job*/)
{
    const std::vector<Checkpoint> checkpoints = writer.folder().checkpoints();
    return checkpoints.empty() ? fs::path() : checkpoints.back().folder;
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
    StagedFolder staged(folder);
    fs::create_directories(staged.path() / TrainingStateFolder);
    const LabelRules rules = labelRulesOf(setup, dataset, state);
    saveModel(*setup.model, configOf(setup, dataset), dataset.classes, rules, setup.options.optionalInteger("channel"),
              staged.path());
    if (const auto& tokenizer = setup.request.text.tokenizer) {
        tokenizer->save(staged.path());
    }
    if (setup.text.generates()) {
        writeFileAtomically(staged.path() / "generation_config.json", toText(setup.text.exportedGeneration, 2) + '\n');
    }
    writeFileAtomically(staged.path() / "README.md", modelCard(setup, dataset, state, rules));
    if (setup.hasAdapters()) {
        savePeftAdapter(setup.model->parameters(), *setup.source.family, baseModelName(setup.options),
                        staged.path() / AdapterFolder);
        saveAdapters(setup.model->parameters(), adaptersFile(staged.path()));
    }
    optimizer.save(optimizerFile(staged.path()));
    writeFileAtomically(stateFile(staged.path()), toText(toJson(state), 2) + '\n');
    if (!predictions.empty()) {
        fs::rename(predictions, staged.path() / TrainingStateFolder / PredictionsFile);
    }
    staged.commit();
}

} // namespace headroom
