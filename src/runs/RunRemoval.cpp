#include "runs/RunRemoval.h"

#include "core/Error.h"
#include "formats/AtomicWrite.h"
#include "runs/CheckpointDamage.h"
#include "runs/CheckpointFolders.h"
#include "runs/RanksFile.h"
#include "runs/RunFolder.h"
#include "runs/RunNotes.h"
#include "runs/Sweep.h"
#include "system/File.h"
#include "system/FileStatus.h"

#include <algorithm>
#include <array>

namespace fs = std::filesystem;

namespace headroom {
namespace {

bool belongsToRun(const fs::directory_entry& entry, const RunFolder& run)
{
    const std::array own{run.optionsFile(),
                         run.summaryFile(),
                         run.eventsFile(),
                         run.indexFile(),
                         run.checkpointsFolder(),
                         run.baseWeightsFile(),
                         run.path() / NotesFile,
                         run.path() / SweepFile,
                         run.path() / RanksFile,
                         run.path() / BaseChecksumsFile,
                         fs::path(run.baseWeightsFile()) += ".partial"};
    // Hidden files are the lock, work in progress, or a file manager's litter.
    const bool isHiddenFile = entry.path().filename().string().starts_with('.') && !entry.is_directory();
    const bool isOfIndex = entry.path().stem() == run.indexFile().stem() && entry.path().extension() == ".texts";
    return isHiddenFile || isOfIndex || std::ranges::find(own, entry.path()) != own.end();
}

/// Or one that was being written or removed, under a hidden name.
bool isCheckpoint(const fs::directory_entry& entry)
{
    return entry.path().filename().string().starts_with('.') || hasCheckpointName(entry.path());
}

} // namespace

bool removeRun(const fs::path& folder, const Trash& trash)
{
    const RunFolder run(folder);
    if (!readJsonFile(run.optionsFile()).contains("format_version")) {
        throw badInput("{} was not made by Headroom, so it is left alone.", run.path().string());
    }
    const auto requireOwn = [&](const fs::path& inside, const auto& belongs) {
        std::error_code absent;
        for (const fs::directory_entry& entry : fs::directory_iterator(inside, absent)) {
            if (!belongs(entry)) {
                throw badInput("{} holds {}, which is no part of a run. Move that elsewhere first.", inside.string(),
                               entry.path().filename().string());
            }
        }
    };
    requireOwn(run.path(), [&](const fs::directory_entry& entry) { return belongsToRun(entry, run); });
    requireOwn(run.checkpointsFolder(), isCheckpoint);
    for (const fs::path& changed : {run.path().parent_path(), run.path()}) {
        requireWritable(changed, "The run is left as it is.");
    }
    // Held to the end, so that no one resumes it meanwhile.
    File lock(run.lockFile(), File::Mode::Append);
    if (!lock.tryLock()) {
        throw badInput("The run {} is in progress. Stop it first.", run.path().string());
    }
    if (trash && trash(run.path())) {
        return true;
    }
    removeFolderAtomically(run.path());
    return false;
}

} // namespace headroom
