#pragma once

#include "runs/Trial.h"
#include "runs/TrialFolder.h"
#include "ui/state/Background.h"

#include <QTimer>

#include <memory>
#include <optional>
#include <vector>

namespace headroom {

/// Runs one trial at a time off the window's thread, and passes on its results a few times a second.
class TrialFeed : public QObject {
    Q_OBJECT

public:
    /// The masks of a trial, which stay on the disk for as long as anyone holds this.
    struct Masks {
        TrialFolder owner;
        std::filesystem::path folder; ///< set before the first result
    };

    explicit TrialFeed(Engine& engine, QObject* parent = nullptr);

    /// In place of any other.
    void start(TrialRequest request);
    /// Ends at once, even if the engine is busy with something else.
    void cancel();
    /// Forgets it, and says nothing more of it.
    void clear();

    bool isBusy() const { return m_background.isBusy(); }
    /// Nothing before the first trial.
    const std::optional<TrialRequest>& request() const { return m_request; }
    const TrialSetup& setup() const { return m_setup; }
    const std::vector<Notice>& notices() const { return m_notices; }
    std::shared_ptr<const Masks> masks() const { return m_masks; }

Q_SIGNALS:
    /// setup() is known.
    void settled();
    /// They take the places from `first` on.
    void arrived(std::size_t first, const std::vector<headroom::TrialResult>& results);
    /// Nothing while the engine has not begun. A trial that takes only a moment reports none.
    void progressed(const std::optional<headroom::Progress>& progress);
    void ended(const std::optional<headroom::Error>& error);

private:
    /// Returns the latest progress.
    std::optional<Progress> collect();
    void finish(const std::optional<Error>& error);

    Engine& m_engine;
    std::optional<TrialRequest> m_request;
    TrialSetup m_setup;
    std::vector<Notice> m_notices;
    std::shared_ptr<TrialLog> m_log;
    std::shared_ptr<Masks> m_masks;
    QTimer m_ticker;
    int m_ticks = 0;
    Background m_background;
};

} // namespace headroom
