#pragma once

#include "ui/state/Background.h"
#include "ui/state/ProblemGroups.h"

#include <QObject>

#include <cstdint>
#include <memory>

namespace headroom {

class Draft;

/// The problems of a draft's data: those found on opening it, and those that decoding each clip or image shows later.
/// Each is decoded once, however often an edit has the data opened again.
class ProblemWatch : public QObject {
    Q_OBJECT

public:
    enum class Check : std::uint8_t { Running, Stopped, Done };

    explicit ProblemWatch(const Draft& draft, QObject* parent = nullptr);

    /// Null until the data is open. It may lag a moment behind the draft.
    std::shared_ptr<const ProblemGroups> groups() const { return m_groups; }
    Check check() const { return m_check; }
    /// Why the check stopped, if it was not asked to.
    QString checkError() const { return m_checkError; }

    /// What it has found so far stays. It does not start again by itself for this data.
    void stopCheck();
    void resumeCheck();

Q_SIGNALS:
    void groupsChanged();
    void checkChanged();
    void checkProgress(const headroom::Progress& progress);

private:
    class Findings;

    void followDraft();
    void regroup();
    void startCheck();
    void setCheck(Check check, const QString& error = {});

    const Draft& m_draft;
    std::shared_ptr<const Dataset> m_dataset;
    std::shared_ptr<Findings> m_findings;
    std::shared_ptr<const ProblemGroups> m_groups;
    Check m_check = Check::Running;
    QString m_checkError;
    Background m_grouper;
    Background m_checker;
};

} // namespace headroom
