#pragma once

#include "runs/Trial.h"
#include "ui/state/Background.h"

#include <QMenu>

#include <functional>

namespace headroom {

class TrialFeed;
class TrialModel;

/// The ways to save a trial's results. Each asks where to, and writes off the window's thread.
class TrialSaver : public QMenu {
    Q_OBJECT

public:
    TrialSaver(const TrialFeed& feed, const TrialModel& model, QWidget* parent);

    /// Lists those that suit the results as they are now.
    void offerFormats();

Q_SIGNALS:
    void finished(headroom::Severity severity, const QString& title, const QString& detail);

private:
    using Results = std::span<const TrialResult>;
    /// Returns what it saved, such as "12 detections".
    using Writer = std::function<std::string(Results results, const std::filesystem::path& target, const Job& job)>;

    struct Format {
        const char* objectName = "";
        QString text;
        QString suggestion;
        QString suffix; ///< empty for a folder
        Writer write;
    };

    void offerDetections(const QString& stem);
    void offer(const Format& format);
    void ask(const Format& format);

    const TrialFeed& m_feed;
    const TrialModel& m_model;
    Background m_background;
};

} // namespace headroom
