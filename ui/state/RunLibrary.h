#pragma once

#include "runs/RunCatalog.h"
#include "ui/state/Errands.h"

#include <QTimer>

namespace headroom {

class Runner;

/// All the user's runs, whoever started them, listed again every moment off the window's thread.
class RunLibrary : public QObject {
    Q_OBJECT

public:
    explicit RunLibrary(const Runner& runner, QObject* parent = nullptr);

    /// False until the first listing has come.
    bool isLoaded() const { return m_loaded; }
    /// Newest first.
    const RunRecords& runs() const { return m_runs; }
    /// Null if it is not listed.
    std::shared_ptr<const RunRecord> find(const std::filesystem::path& run) const;
    /// The name that the user gave it, else its folder's.
    std::string nameOf(const std::filesystem::path& run) const;
    /// The newest run that another program is training; empty if there is none, or while this window trains.
    std::filesystem::path runElsewhere() const;

    void refresh();
    void annotate(const std::filesystem::path& run, const RunNotes& notes);
    /// To the trash where there is one, and out of the queue.
    void remove(const std::filesystem::path& run);

Q_SIGNALS:
    /// After every listing, since ages change even where runs do not.
    void changed();
    void annotated();
    void removed(const std::filesystem::path& run);
    void troubled(const QString& title, const QString& detail);

private:
    const Runner& m_runner;
    RunRecords m_runs;
    bool m_loaded = false;
    double m_lastSeconds = 0;       ///< of processor time, that the last listing took
    std::filesystem::path m_ownRun; ///< this window's last, until a listing from after its end has come
    RunCatalog m_catalog;           ///< only the reader's thread touches it
    QTimer m_timer;
    Background m_reader;
    Errands m_errands;
};

} // namespace headroom
