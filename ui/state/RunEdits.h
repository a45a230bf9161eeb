#pragma once

#include "ui/state/Background.h"
#include "ui/state/EditStore.h"

#include <QObject>

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace headroom {

class Draft;
struct KnownExample;

/// A run's options, with the edits that are kept for its data on top of its own.
Options withLaterEdits(const Options& run, DataEdits kept);

/// The edits of the data that a run was trained on, which are those that the Data page shows and keeps. They go through
/// the draft while it has that data open, and else straight to the store.
class RunEdits : public QObject {
    Q_OBJECT

public:
    /// How the next run would differ from this one, for one example.
    struct Pending {
        bool excluded = false;
        std::vector<std::string> labels; ///< empty if they stay
    };

    explicit RunEdits(Draft& draft, QObject* parent = nullptr);

    void setRun(const std::filesystem::path& run);
    const std::filesystem::path& run() const { return m_run; }
    /// Until it is, nothing can be edited.
    bool isReady() const;

    Pending pendingFor(const KnownExample& example, bool several) const;
    /// The edits that the run did not have.
    std::int64_t count() const;
    /// Some of the run's classes, as the next run would name them.
    std::vector<std::string> namesNow(std::span<const std::string> classes) const;

    /// `labels` are named as in the next run.
    void relabel(const KnownExample& example, const std::vector<std::string>& labels, bool several);
    /// Including a window again also lifts an exclusion of its whole recording.
    void setExcluded(const KnownExample& example, bool excluded);
    bool canUndo() const { return isReady() && !m_steps.empty(); }
    /// The last edit that was made here. Those made elsewhere since then stay.
    void undo();
    /// Gives the draft the run's options, with the edits that were made since.
    void draftNextRun();

Q_SIGNALS:
    void changed();
    void troubled(const QString& title, const QString& detail);

private:
    struct Loaded;
    struct Step {
        std::shared_ptr<const DataEdits> before;
        std::shared_ptr<const DataEdits> after;
    };

    void load();
    void followDraft();
    bool goesThroughDraft() const;
    void take(DataEdits edits);
    void apply(DataEdits edits);

    Draft& m_draft;
    std::filesystem::path m_run;
    Options m_options;
    FirstSource m_source;
    FirstSource m_draftSource; ///< as it was when last compared with the run's
    bool m_isDraftSource = false;
    bool m_loaded = false;
    std::shared_ptr<const DataEdits> m_ofRun = std::make_shared<DataEdits>();
    std::shared_ptr<const DataEdits> m_now = m_ofRun;
    std::vector<Step> m_steps; ///< the latest last
    EditStore m_store;
    Background m_loader;
};

} // namespace headroom
