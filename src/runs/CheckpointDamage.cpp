#include "runs/CheckpointDamage.h"

#include "core/Json.h"
#include "formats/TensorSource.h"
#include "runs/CheckpointFolders.h"
#include "system/File.h"

#include <algorithm>
#include <set>
#include <vector>

namespace fs = std::filesystem;

namespace headroom {
namespace {

fs::path checksumsOf(const fs::path& checkpoint)
{
    return checkpoint / TrainingStateFolder / ChecksumsFile;
}

std::optional<std::string> findFault(const fs::path& checkpoint, const fs::path& name)
{
    const fs::path file = checkpoint / name;
    if (!fs::exists(file)) {
        return fmt::format("{} is missing.", name.string());
    }
    const File readable(file, File::Mode::Read); // or else it throws: being kept out is no damage
    try {
        if (name.extension() == ".json") {
            readJsonFile(file);
        } else {
            openTensorFile(file);
        }
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::BadInput) {
            throw;
        }
        return error.what();
    }
    return std::nullopt;
}

std::optional<std::string> findUnopenable(const fs::path& checkpoint, CheckpointPart part)
{
    std::set<fs::path> names{"config.json", "model.safetensors"};
    if (part == CheckpointPart::All) {
        const fs::path training(TrainingStateFolder);
        names.insert({training / TrainingStateFile, training / "optimizer.safetensors"});
        std::error_code absent;
        for (const fs::directory_entry& entry : fs::directory_iterator(checkpoint / training, absent)) {
            if (entry.path().extension() == ".safetensors") {
                names.insert(training / entry.path().filename());
            }
        }
    }
    for (const fs::path& name : names) {
        if (std::optional<std::string> fault = findFault(checkpoint, name)) {
            return fault;
        }
    }
    return std::nullopt;
}

/// Users rename labels and tune thresholds or generation in these. Damage would hardly leave one that still parses.
bool isSoundSetting(const fs::path& folder, const fs::path& name)
{
    if (name.has_parent_path() || name.extension() != ".json") {
        return false;
    }
    return !findFault(folder, name);
}

Checksums::Filter mustMatch(const fs::path& folder, CheckpointPart part)
{
    return [folder, part](const fs::path& name) {
        return (part == CheckpointPart::All || *name.begin() != TrainingStateFolder) && !isSoundSetting(folder, name);
    };
}

} // namespace

void writeChecksums(const fs::path& checkpoint)
{
    std::vector<std::string> names;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(checkpoint)) {
        if (entry.is_regular_file() && entry.path().filename() != "README.md") {
            names.push_back(entry.path().lexically_relative(checkpoint));
        }
    }
    std::ranges::sort(names);
    Checksums::write(checksumsOf(checkpoint), checkpoint, names);
}

void writeBaseChecksums(const RunFolder& run)
{
    Checksums::write(run.path() / BaseChecksumsFile, run.path(), {run.baseWeightsFile().filename()});
}

std::optional<std::string> findDamage(const fs::path& checkpoint, CheckpointPart part, const Job& job)
{
    const Checksums sums(checksumsOf(checkpoint));
    return sums.exist() ? sums.findMismatch(checkpoint, job, mustMatch(checkpoint, part))
                        : findUnopenable(checkpoint, part);
}

std::optional<std::string> findBaseDamage(const RunFolder& run, const Job& job)
{
    return Checksums(run.path() / BaseChecksumsFile).findMismatch(run.path(), job);
}

ModelChecksums::ModelChecksums(fs::path checkpoint)
    : m_checkpoint(std::move(checkpoint))
    , m_sums(checksumsOf(m_checkpoint))
{
}

void ModelChecksums::requireMatch(const fs::path& folder, const Job& job) const
{
    const std::optional<std::string> mismatch =
        m_sums.findMismatch(folder, job, mustMatch(folder, CheckpointPart::Model));
    if (!mismatch) {
        if (const auto edit = m_sums.findMismatch(folder, job, std::bind_front(isSoundSetting, folder))) {
            job.notify({.severity = Severity::Warning,
                        .title = "The checkpoint has been edited",
                        .detail = *edit + " It is used as it now is."});
        }
        return;
    }
    if (!fs::exists(folder)) {
        throw badInput("The checkpoint {} is gone: a run in progress deletes its older ones.", m_checkpoint.string());
    }
    throw badInput("The checkpoint {} is damaged: {} Choose another or, if it is the latest, resume the run to make it "
                   "anew. If you changed it on purpose, delete its {}/{}.",
                   m_checkpoint.string(), *mismatch, TrainingStateFolder, ChecksumsFile);
}

void warnOfUnlistedCheckpoints(const RunFolder& run, const Job& job)
{
    // In this order, one that a live run adds meanwhile is not taken for damaged.
    const std::vector<std::int64_t> saved = savedSteps(run);
    const std::vector<Checkpoint> listed = run.checkpoints();
    for (const std::int64_t step : saved) {
        const fs::path folder = run.checkpointFolder(step);
        if (std::ranges::count(listed, step, &Checkpoint::step) == 0 && fs::exists(folder)) {
            job.notify({.severity = Severity::Warning,
                        .title = fmt::format("The checkpoint of step {} is damaged", step),
                        .detail = fmt::format("{} cannot be read, so it is passed over.",
                                              (folder / TrainingStateFolder / TrainingStateFile).string())});
        }
    }
}

} // namespace headroom
