#pragma once

#include "core/TaskKind.h"
#include "runs/RunFolder.h"
#include "ui/state/Background.h"
#include "ui/widgets/Banner.h"

#include <filesystem>
#include <functional>

namespace headroom {

/// Sees an export through: asks where to, writes it off the window's thread, asks before replacing a model, and says
/// how it ended.
class ExportBanner : public Banner {
    Q_OBJECT

public:
    explicit ExportBanner(QWidget* parent = nullptr);

    void ask(const Checkpoint& checkpoint, const QString& runName, TaskKind task);
    bool isBusy() const { return m_background.isBusy(); }

Q_SIGNALS:
    void busyChanged();

private:
    void write(const Checkpoint& checkpoint, const std::filesystem::path& target, bool overwrite);
    void offer(const QString& text, std::function<void()> action);

    std::filesystem::path m_place; ///< where the last one went
    QString m_activity;
    std::function<void()> m_action;
    Background m_background;
};

/// In the desktop's file manager.
void showFolder(const std::filesystem::path& folder);

} // namespace headroom
