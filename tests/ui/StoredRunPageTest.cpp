#include "tests/support/FreshHome.h"
#include "tests/support/Suite.h"
#include "tests/ui/Driving.h"
#include "tests/ui/ScriptedEngine.h"
#include "ui/shell/MainWindow.h"

#include <qcustomplot.h>

#include <QAbstractItemView>

namespace fs = std::filesystem;

namespace headroom::test {
namespace {

fs::path stored()
{
    return sourceFolder() / "tests/stored/format-1";
}

} // namespace

/// What an earlier release wrote, in the window. Fix the program, never the folder.
class StoredRunPageTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theRunShowsItsCurveAndItsResults()
    {
        const FreshHome home;
        fs::copy(stored() / "run", home / "run", fs::copy_options::recursive);
        ScriptedEngine engine;
        MainWindow window(engine);
        window.resize(1440, 900);
        window.show();
        window.open(QString::fromStdString(home / "run"));
        QVERIFY(waitFor([&] { return isUsable(window, "resume"); }));
        const auto* loss = child(window, "runPlot").findChild<QCPGraph*>("loss");
        QVERIFY(waitFor([&] { return loss != nullptr && loss->dataCount() == 20; }));

        QVERIFY(click(window, "page-results"));
        QVERIFY(waitFor([&] { return isUsable(window, "export") && isUsable(window, "confusionMatrix"); }));
        QCOMPARE(child<QAbstractItemView>(window, "checkpoints").model()->rowCount(), 2);
        saveScreenshot(window, "stored-run");
    }
};

HEADROOM_TEST(StoredRunPageTest)

} // namespace headroom::test

#include "StoredRunPageTest.moc"
