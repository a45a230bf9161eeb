#include "tests/ui/Trying.h"

#include "tests/ui/Driving.h"
#include "ui/itemmodels/ScoreRoles.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Banner.h"

#include <QApplication>
#include <QDialog>
#include <QDropEvent>
#include <QLineEdit>
#include <QMenu>
#include <QMimeData>
#include <QPushButton>
#include <QTableView>
#include <QWindow>

namespace fs = std::filesystem;

namespace headroom::test {

bool dropOn(QWidget& widget, const std::vector<fs::path>& paths, std::optional<QPoint> point)
{
    QList<QUrl> urls;
    for (const fs::path& path : paths) {
        urls.append(QUrl::fromLocalFile(toQString(path.string())));
    }
    QMimeData dragged;
    dragged.setUrls(urls);
    QApplication::processEvents(); // for layouts
    const QPoint place = widget.mapTo(widget.window(), point.value_or(widget.rect().center()));
    const Qt::DropActions actions = Qt::CopyAction | Qt::MoveAction;
    QDragEnterEvent entering(place, actions, &dragged, Qt::LeftButton, {});
    QDragMoveEvent moving(place, actions, &dragged, Qt::LeftButton, {});
    QDropEvent dropping(place, actions, &dragged, Qt::LeftButton, {});
    for (QDropEvent* event : std::initializer_list<QDropEvent*>{&entering, &moving, &dropping}) {
        QApplication::sendEvent(widget.window()->windowHandle(), event);
        if (!event->isAccepted() || event->dropAction() != Qt::CopyAction) {
            return false;
        }
    }
    return true;
}

bool awaitResults(const QWidget& root)
{
    const Banner& banner = child<Banner>(root, "tryBanner");
    const auto failed = [&] { return banner.isVisible() && banner.title().endsWith("could not be tried"); };
    if (waitFor([&] { return isUsable(root, "trySave") || failed(); }) && !failed()) {
        return true;
    }
    qWarning() << banner.title() << banner.detail();
    return false;
}

QStringList rowsOf(const QWidget& root, const QString& table)
{
    const QAbstractItemModel* model = child<QTableView>(root, table).model();
    QStringList rows;
    for (int row = 0; row < model->rowCount(); ++row) {
        QStringList cells;
        for (int column = 0; column < model->columnCount(); ++column) {
            const QModelIndex cell = model->index(row, column);
            cells.append((cell.data().toString() + ' ' + cell.data(BadgeRole).toString()).trimmed());
        }
        rows.append(cells.join('|'));
    }
    return rows;
}

QString saveTrial(const QWidget& root, const QString& format, const fs::path& target)
{
    auto& banner = child<Banner>(root, "tryBanner");
    banner.hide();
    auto* action = child<QPushButton>(root, "trySave").menu()->findChild<QAction*>(format);
    if (action == nullptr || !isUsable(root, "trySave")) {
        return "It is not offered";
    }
    action->trigger();
    auto& dialog = child<QDialog>(root, "saveTrialDialog");
    child<QLineEdit>(dialog, "fileNameEdit").setText(toQString(target.string()));
    dialog.accept();
    return waitFor([&] { return banner.isVisible(); }) ? banner.title() : QString();
}

} // namespace headroom::test
