#include "app/Window.h"

#if HEADROOM_GUI

#include "core/Resources.h"
#include "system/Signals.h"
#include "ui/shell/MainWindow.h"
#include "ui/state/Strings.h"

#include <QApplication>

namespace headroom {

int runWindow(int argc, char** argv, Engine& engine, const std::string& path)
{
    const QApplication application(argc, argv);
    QApplication::setApplicationName("Headroom");
    QApplication::setApplicationVersion(toQString(headroomVersion()));
    QApplication::setDesktopFileName(HEADROOM_APP_ID);

    MainWindow window(engine);
    const InterruptWatcher interrupts([&window] { QMetaObject::invokeMethod(&window, &MainWindow::stopAndClose); });
    if (!path.empty()) {
        window.open(toQString(path));
    }
    window.show();
    return QApplication::exec();
}

} // namespace headroom

#endif
