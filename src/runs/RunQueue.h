#pragma once

#include "core/Job.h"
#include "core/Options.h"
#include "runs/Sweep.h"

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace headroom {

/// A run that is still to be finished. It leaves the queue when it is.
struct QueueEntry {
    enum class State : std::uint8_t { Waiting, Running, Failed };

    std::int64_t id = 0; ///< never used twice
    Options options;
    std::optional<SweepPlace> sweep;
    State state = State::Waiting;
    std::filesystem::path run; ///< empty until it has started; it is then resumed, not begun again
    std::string message;       ///< why it failed
    ErrorKind failure = ErrorKind::Failed;
    std::int64_t savedStep = 0; ///< that of its checkpoint when it was last taken up
    std::int64_t deaths = 0;    ///< how often the program has died on it since that checkpoint

    /// "Small CNN on esc10".
    std::string title() const;
    bool operator==(const QueueEntry&) const = default;
};

std::string_view nameOf(QueueEntry::State state);

struct QueueContent {
    std::vector<QueueEntry> entries; ///< in the order in which they are taken
    std::int64_t nextId = 1;
    bool carriesOn = false; ///< a window was working it, so the next one to open does
    bool hasWorker = false; ///< some program is working it now; not stored

    std::int64_t count(QueueEntry::State state) const;
    /// Null if it has left the queue.
    QueueEntry* find(std::int64_t id);
    bool operator==(const QueueContent&) const = default;
};

/// The user's one queue, which every window and terminal shares. Each call goes to the disk, and is safe from any
/// thread. A damaged file is set aside, with a notice to the Job; one of a later format is BadInput.
class RunQueue {
public:
    explicit RunQueue(Job job = {});

    static std::filesystem::path file();
    /// Locked by whoever works the queue.
    static std::filesystem::path workerLockFile();

    /// An entry whose program died reads as Waiting.
    QueueContent read() const;
    /// Applies `edit` to the entries as they are stored, with all other programs kept out, unless it throws.
    void change(const std::function<void(QueueContent&)>& edit) const;

    /// At the end. Returns them with their ids.
    std::vector<QueueEntry> add(std::vector<QueueEntry> entries) const;
    // These throw BadInput for an id that is not in the queue, and then change nothing.
    /// Their runs stay. Refuses the one that is running.
    void remove(const std::vector<std::int64_t>& ids) const;
    /// `place` counts from 0, and is kept within the queue.
    void move(std::int64_t id, std::int64_t place) const;
    /// Has failed entries wait again.
    void retry(const std::vector<std::int64_t>& ids) const;

private:
    /// Only under the lock.
    QueueContent loadOrSetAside() const;

    Job m_job;
};

} // namespace headroom
