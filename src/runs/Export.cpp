#include "runs/Export.h"

#include "core/Units.h"
#include "formats/AtomicWrite.h"
#include "formats/StagedNames.h"
#include "runs/CheckpointDamage.h"
#include "runs/Destination.h"
#include "runs/ExportClaim.h"
#include "system/File.h"
#include "system/FileStatus.h"
#include "system/Folders.h"
#include "text/Tokenizer.h"

#include <algorithm>
#include <array>
#include <vector>

namespace fs = std::filesystem;

namespace headroom {
namespace {

constexpr std::int64_t BlockBytes = std::int64_t{4} << 20;

bool isWeightsFile(const fs::path& path)
{
    const std::string name = path.filename().string();
    return (name.starts_with("model") && (name.ends_with(".safetensors") || name == "model.safetensors.index.json")) ||
           (name.starts_with("pytorch_model") && (name.ends_with(".bin") || name == "pytorch_model.bin.index.json"));
}

/// Left beside another model's weights, it would be taken for that model's own.
bool belongsToModel(const fs::path& path)
{
    constexpr auto Settings = std::to_array<std::string_view>(
        {"preprocessor_config.json", "processor_config.json", "generation_config.json", "normalizer.json"});
    const std::string name = path.filename().string();
    return isWeightsFile(path) || std::ranges::count(Settings, name) > 0 ||
           std::ranges::count(tokenizerFileNames(), name) > 0 ||
           (name == AdapterFolder && fs::exists(path / "adapter_config.json"));
}

void requireSafePlace(const Checkpoint& checkpoint, const fs::path& target)
{
    if (isWithin(checkpoint.folder, target) || isWithin(target, checkpoint.folder.parent_path()) ||
        fs::exists(target / TrainingStateFolder / TrainingStateFile)) {
        throw badInput("Exporting to {} would write over a run's checkpoints. Choose another folder.", target.string());
    }
    if (const fs::path run = checkpoint.folder.parent_path().parent_path(); RunFolder::isRunFolder(run)) {
        requireOutsideData(target, RunFolder(run).options());
    }
}

void requireReplaceable(const fs::path& target, bool overwrite)
{
    if (isVacant(target)) {
        return;
    }
    if (!isModelFolder(target)) {
        throw badInput("{} exists and is not a model folder, so Headroom will not write over it. Choose a new or "
                       "empty folder.",
                       target.string());
    }
    if (!overwrite) {
        throw badInput("{} holds a model already. Choose another folder, or ask to overwrite it.", target.string());
    }
}

/// Open files outlive their names, so from here on a live run can prune the checkpoint without harm.
std::vector<File> openModelFiles(const Checkpoint& checkpoint)
{
    std::vector<File> files;
    std::error_code error;
    try {
        for (const fs::path& folder : {checkpoint.folder, checkpoint.folder / AdapterFolder}) {
            for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
                if (entry.is_regular_file(error)) {
                    files.emplace_back(entry.path(), File::Mode::Read);
                }
            }
        }
    } catch (const Error&) {
        if (fs::exists(checkpoint.folder)) {
            throw;
        }
    }
    // Pruning renames the folder before it deletes anything, so if the name still stands, the list was whole.
    requirePresent(checkpoint);
    if (std::ranges::none_of(files, isWeightsFile, &File::path)) {
        throw badInput("The checkpoint {} holds no weights; expected model.safetensors.", checkpoint.folder.string());
    }
    return files;
}

void copyFiles(const std::vector<File>& files, const fs::path& from, const fs::path& folder, const Job& job)
{
    Progress progress{.activity = "Exporting", .inBytes = true};
    for (const File& file : files) {
        progress.total += file.size();
    }
    if (const std::int64_t room = freeDiskBytes(folder); room < progress.total) {
        throw failure("The model takes {}, but the disk of {} has {} free.", formatBytes(progress.total),
                      folder.parent_path().string(), formatBytes(room));
    }
    std::vector<std::byte> block;
    for (const File& file : files) {
        const fs::path target = folder / file.path().lexically_relative(from);
        createFolder(target.parent_path());
        File copy(target, File::Mode::Replace);
        for (std::int64_t offset = 0, size = file.size(); offset < size; offset += BlockBytes) {
            job.throwIfStopped();
            block.resize(static_cast<std::size_t>(std::min(BlockBytes, size - offset)));
            file.readAt(offset, block);
            copy.append(block);
            progress.done += std::ssize(block);
            job.report(progress);
        }
    }
}

/// Overwriting replaces the model, not the notes or the Git history that someone keeps beside it.
void keepOtherFiles(const fs::path& target, const fs::path& staged)
{
    for (const fs::directory_entry& entry : fs::directory_iterator(target)) {
        const fs::path copy = staged / entry.path().filename();
        if (!belongsToModel(entry.path()) && !fs::exists(copy)) {
            fs::copy(entry.path(), copy, fs::copy_options::recursive | fs::copy_options::copy_symlinks);
        }
    }
}

} // namespace

bool isModelFolder(const fs::path& folder)
{
    return fs::exists(folder / "config.json") &&
           std::ranges::any_of(fs::directory_iterator(folder), isWeightsFile, &fs::directory_entry::path);
}

void requirePresent(const Checkpoint& checkpoint)
{
    if (!fs::exists(checkpoint.folder)) {
        throw badInput("The checkpoint of step {} is gone: a run in progress deletes its older ones. Choose another.",
                       checkpoint.step);
    }
}

ExportCheck exportCheckpoint(const Checkpoint& checkpoint, const fs::path& target, bool overwrite, const Job& job)
{
    if (target.empty()) {
        throw badInput("An export needs a folder to go to.");
    }
    const fs::path folder = resolved(target);
    try {
        requireSafePlace(checkpoint, folder);
        requireReplaceable(folder, overwrite);
        requireWritable(folder.parent_path(), "Export to another folder.");
        const std::vector<File> files = openModelFiles(checkpoint);
        const ModelChecksums checksums(checkpoint.folder);

        makeFolders(folder.parent_path());
        const ExportClaim claim(folder);
        StagedFolder staged(folder);
        copyFiles(files, checkpoint.folder, staged.path(), job);
        const ExportCheck check = checkExport(files, checkpoint.folder, staged.path(), job);
        checksums.requireMatch(staged.path(), job);
        requireReplaceable(folder, overwrite); // again, since copying takes time
        if (!isVacant(folder)) {
            keepOtherFiles(folder, staged.path());
        }
        staged.commit();
        return check;
    } catch (const fs::filesystem_error& error) {
        throw failure("Cannot export to {}: {}: {}.", folder.string(), error.path1().string(), error.code().message());
    } catch (const Error& error) {
        throw Error(error.kind(), withTargetNames(error.what()));
    }
}

} // namespace headroom
