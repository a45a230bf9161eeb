#pragma once

#include "core/Options.h"
#include "core/RunEvent.h"
#include "core/RunSummary.h"
#include "runs/RunFolder.h"

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>

namespace headroom {

/// Where a new run would go: `output_dir`, or an unused folder named after `title` among the user's runs.
/// Throws BadInput if `output_dir` holds anything already, or lies inside the data.
std::filesystem::path newRunPath(const Options& options, std::string_view title);

/// The one writer of a run folder. It holds the folder's lock for as long as it lives.
class RunWriter {
public:
    /// Makes the folder, freezes the options into it and adds it to the list of runs. If another run has taken the
    /// default `path` since newRunPath(), it takes the next; folder() says which. `writeIndex` is called before it
    /// becomes a run folder, so that a kill leaves either a run that resumes or a folder that counts as empty.
    static std::unique_ptr<RunWriter> create(const std::filesystem::path& path, const Options& options,
                                             const std::function<void(const std::filesystem::path&)>& writeIndex = {});
    /// For resuming: clears away what a crash left half written, and carries the clock on from the last event.
    /// Throws BadInput if another writer is at work, or the folder is read-only.
    static std::unique_ptr<RunWriter> reopen(const RunFolder& folder);

    ~RunWriter();
    RunWriter(const RunWriter&) = delete;
    RunWriter& operator=(const RunWriter&) = delete;

    const RunFolder& folder() const;
    /// Throws Failed if the folder has been moved or deleted, as another run may have taken its path.
    void requireInPlace() const;
    /// The run's clock, in seconds.
    double elapsed() const;

    /// Appends an event, stamped with the clock. Safe from any thread. A full disk costs the event, not the run:
    /// a notice counts what was lost once there is room again.
    void log(std::int64_t step, RunEvent::Body body);

    void writeOptions(const Options& options);
    void writeSummary(const RunSummary& summary);

    /// Deletes the oldest checkpoints beyond `limit`, but never the latest or the best. 0 keeps all.
    void pruneCheckpoints(std::int64_t limit, std::optional<std::int64_t> bestStep);

private:
    struct State;
    explicit RunWriter(std::unique_ptr<State> state);

    std::unique_ptr<State> m_state;
};

} // namespace headroom
