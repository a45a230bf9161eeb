#include "ui/pages/results/ExportBanner.h"

#include "runs/Export.h"
#include "runs/RunStory.h"
#include "system/Folders.h"
#include "ui/pages/results/ExportDialog.h"
#include "ui/state/Strings.h"

#include <QDesktopServices>
#include <QUrl>

#include <utility>

namespace fs = std::filesystem;

namespace headroom {

ExportBanner::ExportBanner(QWidget* parent)
    : Banner(parent)
    , m_place(homeFolder())
{
    setObjectName("exportBanner");
    setClosable(true);
    // On a copy, as an action may offer the next.
    connect(this, &Banner::actionTriggered, this, [this] {
        const std::function<void()> action = m_action;
        action();
    });
    connect(&m_background, &Background::progressed, this,
            [this](const Progress& progress) { showProgress(m_activity, progress); });
}

void ExportBanner::ask(const Checkpoint& checkpoint, const QString& runName, TaskKind task)
{
    const std::string name = runName.toStdString() + '-' + checkpointName(checkpoint.step);
    auto* dialog = new ExportDialog(checkpoint, task, m_place / name, parentWidget());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this,
            [this, dialog, checkpoint] { write(checkpoint, dialog->target(), false); });
    dialog->open();
}

void ExportBanner::write(const Checkpoint& checkpoint, const fs::path& target, bool overwrite)
{
    const QString name = toQString(checkpointName(checkpoint.step));
    const auto work = [checkpoint, target, overwrite](const Job& job) -> std::optional<ExportCheck> {
        if (!overwrite && isModelFolder(target)) {
            return std::nullopt;
        }
        return exportCheckpoint(checkpoint, target, overwrite, job);
    };
    const auto onDone = [this, checkpoint, target, name](const std::optional<ExportCheck>& written) {
        if (written) {
            m_place = target.parent_path();
            offer(tr("Open folder"), [target] { showFolder(target); });
            showMessage(Severity::Good, tr("Exported %1").arg(name),
                        tr("%1 The model is in %2").arg(toQString(describe(*written)), displayPath(target)));
        } else {
            offer(tr("Replace it"), [this, checkpoint, target] { write(checkpoint, target, true); });
            showMessage(Severity::Warning, tr("There is a model there already"),
                        tr("Nothing was written. Replace the model in %1 with %2?").arg(displayPath(target), name));
        }
        Q_EMIT busyChanged();
    };
    const auto onError = [this, name](const Error& error) {
        offer({}, {});
        if (error.kind() == ErrorKind::Stopped) {
            showMessage(Severity::Info, tr("The export was cancelled"), tr("Nothing was written."));
        } else {
            showMessage(Severity::Error, tr("%1 was not exported").arg(name), toQString(error.what()));
        }
        Q_EMIT busyChanged();
    };

    m_activity = tr("Exporting %1").arg(name);
    offer(tr("Cancel"), [this] { m_background.requestStop(); });
    showProgress(m_activity, {});
    m_background.run(work, onDone, onError);
    Q_EMIT busyChanged();
}

void ExportBanner::offer(const QString& text, std::function<void()> action)
{
    setAction(text);
    m_action = std::move(action);
}

void showFolder(const fs::path& folder)
{
    QDesktopServices::openUrl(QUrl::fromLocalFile(toQString(folder.string())));
}

} // namespace headroom
