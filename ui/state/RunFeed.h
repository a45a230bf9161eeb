#pragma once

#include "core/RunSummary.h"
#include "runs/RunFolder.h"
#include "runs/RunHistory.h"
#include "runs/RunNotes.h"
#include "ui/state/Background.h"

#include <QObject>
#include <QTimer>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

namespace headroom {

/// The run that the Monitor and Results pages show. It knows only what the run's folder says, which it keeps reading
/// off the window's thread, so a finished run, or a terminal's, opens like this window's own.
class RunFeed : public QObject {
    Q_OBJECT

public:
    /// Failed means that the folder never opened.
    enum class State : std::uint8_t { Empty, Loading, Ready, Failed };

    explicit RunFeed(QObject* parent = nullptr);

    /// Reads it from the beginning. If it is the run already shown, that stays in view meanwhile.
    void open(const std::filesystem::path& run);
    /// Back to showing no run.
    void close();
    /// Looks at the folder now, rather than at the next poll.
    void refresh();

    State state() const { return m_state; }
    /// Why the last look at the folder failed; what was read before it stays.
    const QString& error() const { return m_error; }

    /// Absolute; empty until a run is opened.
    const std::filesystem::path& folder() const { return m_folder; }
    /// The folder's, and so fit for a file's.
    QString name() const;
    /// The name that the user gave the run, else the folder's.
    QString title() const;
    bool shows(const std::filesystem::path& run) const;
    /// Whether someone is writing it.
    bool isLive() const { return m_state == State::Ready && m_summary.status == RunStatus::Running; }

    /// The same object for as long as the feed lives.
    const RunHistory& history() const { return m_history; }
    const RunSummary& summary() const { return m_summary; }
    /// By rising step.
    const std::vector<Checkpoint>& checkpoints() const { return m_shelf.checkpoints; }
    /// The best of them; nothing where none was scored.
    std::optional<std::int64_t> bestStep() const { return m_shelf.bestStep; }
    /// The one that is the run's model, which `headroom export` would take.
    std::optional<std::int64_t> finalStep() const { return m_shelf.finalStep; }
    /// Changes with anything but steps and samples of memory, so what shows neither need not be redone until it does.
    std::uint64_t revision() const { return m_revision; }

Q_SIGNALS:
    void changed();
    /// Another run than before. changed() follows.
    void opened();

private:
    class Source;
    struct News;
    struct Shelf {
        std::vector<Checkpoint> checkpoints;
        std::optional<std::int64_t> bestStep;
        std::optional<std::int64_t> finalStep;

        bool operator==(const Shelf& other) const;
    };

    void forget(State state);
    void poll();
    void take(News news);
    void fail(const Error& error);
    void schedulePoll();

    State m_state = State::Empty;
    QString m_error;
    std::filesystem::path m_folder;
    RunNotes m_notes;
    RunHistory m_history;
    RunSummary m_summary;
    Shelf m_shelf;
    std::uint64_t m_revision = 1;

    std::shared_ptr<Source> m_source;
    bool m_refreshWanted = false;
    QTimer m_timer;
    Background m_background;
};

} // namespace headroom
