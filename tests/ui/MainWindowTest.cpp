#include "ui/shell/MainWindow.h"

#include "data/Demo.h"
#include "runs/RunFolder.h"
#include "runs/RunList.h"
#include "tests/support/Paths.h"
#include "tests/support/Suite.h"
#include "tests/ui/Driving.h"
#include "tests/ui/ScriptedEngine.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/KeyFigure.h"

#include <QAccessible>
#include <QApplication>
#include <QClipboard>
#include <QDropEvent>
#include <QLabel>
#include <QMenu>
#include <QMimeData>
#include <QSettings>

namespace headroom::test {

/// The shell and the Configure page, over an engine that does as the test says.
class MainWindowTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void init()
    {
        m_engine = std::make_unique<ScriptedEngine>();
        m_window = std::make_unique<MainWindow>(*m_engine);
        m_window->resize(1280, 720);
        m_window->show();
        QVERIFY(QTest::qWaitForWindowActive(m_window.get()));
    }

    void cleanup()
    {
        m_engine->stallsAtSave = false;
        m_window.reset();
        QSettings("headroom", "window").clear();
    }

    void startSaysWhyItIsDisabled()
    {
        QVERIFY(click(*m_window, "page-configure"));
        QVERIFY(!isUsable(*m_window, "start"));
        QVERIFY(banner().detail().contains("Data page"));
        saveScreenshot(*m_window, "configure-empty");

        QVERIFY(configureDemo());
        QVERIFY(!banner().isVisible());
        QVERIFY(click(*m_window, "anotherModel"));
        QVERIFY(enter(*m_window, "modelName", "refused"));
        QVERIFY(waitFor([&] { return banner().isVisible(); }));
        QCOMPARE(banner().detail(), "There is no model named refused.");
        QVERIFY(!isUsable(*m_window, "start"));
        saveScreenshot(*m_window, "configure-refused");

        QVERIFY(click(*m_window, "model-wav2vec2"));
        QVERIFY(waitFor([&] { return isUsable(*m_window, "start"); }));
    }

    void aWrongValueIsRefusedInPlace()
    {
        QVERIFY(configureDemo());
        QVERIFY(enter(*m_window, "batch_size", "2.5"));
        QVERIFY(isUsable(*m_window, "batch_size-refusal"));
        QVERIFY(child<QLabel>(*m_window, "batch_size-refusal").text().contains("whole number"));
        QVERIFY(!isUsable(*m_window, "start"));
        QVERIFY(click(*m_window, "section-schedule"));
        saveScreenshot(*m_window, "configure-wrong");

        QTest::keyClick(&child(*m_window, "batch_size"), Qt::Key_Escape);
        QVERIFY(!isUsable(*m_window, "batch_size-refusal"));
        QVERIFY(isUsable(*m_window, "start"));
    }

    void editsReachTheOutlineAndTheCommand()
    {
        QVERIFY(configureDemo());
        QVERIFY(enter(*m_window, "batch_size", "1000"));
        QVERIFY(enter(*m_window, "num_train_epochs", "2"));
        QTest::keyClick(&child(*m_window, "num_train_epochs"), Qt::Key_Up);
        QVERIFY(waitFor([&] { return child<KeyFigure>(*m_window, "forecastTime").note() == "3 steps"; }));
        QCOMPARE(copiedCommand(), "headroom train --data demo --num_train_epochs 3 --batch_size 1000");

        QVERIFY(click(*m_window, "resetToPreset"));
        QVERIFY(!isUsable(*m_window, "resetToPreset"));
        // What is still being typed counts.
        child(*m_window, "max_seconds").setFocus();
        QTest::keyClicks(QApplication::focusWidget(), "4");
        QCOMPARE(copiedCommand(), "headroom train --data demo --max_seconds 4");
    }

    void aStartCanBeCancelledAndAFailureIsExplained()
    {
        QVERIFY(configureDemo());
        m_engine->stallsAtStart = true;
        QVERIFY(click(*m_window, "start"));
        QVERIFY(waitFor([&] { return banner().detail().startsWith("Downloading"); }));
        saveScreenshot(*m_window, "configure-starting");
        QVERIFY(click(banner(), "bannerAction"));
        QVERIFY(waitFor([&] { return isUsable(*m_window, "start"); }));
        QVERIFY(!banner().isVisible());

        QVERIFY(click(*m_window, "anotherModel"));
        QVERIFY(enter(*m_window, "modelName", "broken"));
        QVERIFY(clickWhenUsable(*m_window, "start"));
        QVERIFY(waitFor([&] { return banner().detail() == "The download broke off."; }));
        QVERIFY(isUsable(*m_window, "start"));
    }

    void closingInMidRunAsksAndThenSaves()
    {
        QVERIFY(configureDemo());
        QVERIFY(click(*m_window, "start"));
        const QLabel& status = child<QLabel>(*m_window, "runStatus");
        QVERIFY(waitFor([&] { return status.text().endsWith("training, step 7 of 100 · 41 s left"); }));

        QVERIFY(!m_window->close());
        QVERIFY(clickWhenUsable(*m_window, "keepTraining"));
        QVERIFY(RunFolder(listRuns().front()).hasWriter());

        m_engine->stallsAtSave = true;
        QVERIFY(!m_window->close());
        saveScreenshot(*child(*m_window, "stopAndClose").window(), "closing");
        QVERIFY(click(*m_window, "stopAndClose"));
        QVERIFY(waitFor([&] { return status.text().contains("stopping"); }));
        QVERIFY(m_window->isVisible());
        m_engine->stallsAtSave = false;
        QVERIFY(waitFor([&] { return !m_window->isVisible(); }));
        QCOMPARE(RunFolder(listRuns().front()).summary().status, RunStatus::Stopped);
    }

    void dropsOpenRunFilesDataAndRuns()
    {
        const ScratchFolder scratch;
        QVERIFY(drop(scratch.write("bad.json", "{\"batch_sise\": 4}")));
        QVERIFY(waitFor([&] { return child<Banner>(*m_window, "windowBanner").detail().contains("batch_size"); }));
        saveScreenshot(*m_window, "open-failed");

        QVERIFY(drop(scratch.write("run.json", "{\"data\": \"demo\", \"output_dir\": \"out\"}")));
        QVERIFY(clickWhenUsable(*m_window, "start"));
        QVERIFY(clickWhenUsable(*m_window, "stop"));

        QVERIFY(drop(demoFolder({})));
        QVERIFY(waitFor([&] { return isUsable(*m_window, "clipGrid"); }));
        QVERIFY(drop(scratch / "out"));
        QVERIFY(waitFor([&] { return isUsable(*m_window, "runPlot"); }));
    }

    void theKeyboardAloneStartsARun()
    {
        QVERIFY(tabTo("openDemo"));
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Space);
        QTest::keyClick(m_window.get(), Qt::Key_2, Qt::ControlModifier);
        QVERIFY(waitFor([&] { return isUsable(*m_window, "start"); }));
        QVERIFY(tabTo("preset-balanced"));
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Left);
        QVERIFY(tabTo("start"));
        saveScreenshot(*m_window, "configure-small");
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Space);
        QVERIFY(waitFor([&] { return isUsable(*m_window, "stop"); }));
        QCOMPARE(RunFolder(listRuns().front()).options().text("preset"), "quick");
    }

    void everyPageFitsASmallScreenAndNamesItsControls()
    {
        QVERIFY(configureDemo());
        QVERIFY(click(*m_window, "start"));
        QVERIFY(waitFor([&] { return isUsable(*m_window, "runPlot"); }));
        for (const char* page : {"page-data", "page-configure", "page-monitor", "page-results", "page-runs"}) {
            QVERIFY(click(*m_window, page));
            QCoreApplication::processEvents();
            QCOMPARE(m_window->minimumSizeHint().expandedTo({1280, 720}), QSize(1280, 720));
            QCOMPARE(namelessControls(), QStringList());
            saveScreenshot(*m_window, QString("small-") + page);
        }
    }

    void theThemeAndTheSizeAreRemembered()
    {
        QVERIFY(click(*m_window, "theme"));
        auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
        QVERIFY(menu != nullptr);
        saveScreenshot(*menu, "theme-menu");
        QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(menu->actions().back()).center());
        QVERIFY(!theme::isDark());
        QVERIFY(m_window->close());

        theme::apply(ThemeMode::Dark);
        m_window = std::make_unique<MainWindow>(*m_engine);
        QVERIFY(!theme::isDark());
        QCOMPARE(m_window->height(), 720);
    }

private:
    Banner& banner() const { return child<Banner>(*m_window, "configureBanner"); }

    bool configureDemo() const
    {
        m_window->open("demo");
        return clickWhenUsable(*m_window, "configureRun") && waitFor([&] { return isUsable(*m_window, "start"); });
    }

    QString copiedCommand() const { return click(*m_window, "copyCommand") ? QApplication::clipboard()->text() : ""; }

    bool drop(const std::filesystem::path& path) const
    {
        QMimeData dragged;
        dragged.setUrls({QUrl::fromLocalFile(QString::fromStdString(path))});
        QDragEnterEvent entering({300, 300}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
        QDropEvent dropping({300, 300}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
        QApplication::sendEvent(m_window.get(), &entering);
        return entering.isAccepted() && QApplication::sendEvent(m_window.get(), &dropping);
    }

    bool tabTo(const QString& name) const
    {
        for (int presses = 0; presses < 60; ++presses) {
            QTest::keyClick(m_window->windowHandle(), Qt::Key_Tab);
            if (m_window->focusWidget()->objectName() == name) {
                return true;
            }
        }
        return false;
    }

    QStringList namelessControls() const
    {
        QStringList nameless;
        for (QWidget* widget : m_window->findChildren<QWidget*>()) {
            const bool reachable = widget->isVisible() && (widget->focusPolicy() & Qt::TabFocus) != 0;
            if (reachable && widget->focusProxy() == nullptr &&
                QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name).isEmpty()) {
                nameless << widget->metaObject()->className() + (' ' + widget->objectName());
            }
        }
        return nameless;
    }

    std::unique_ptr<ScriptedEngine> m_engine;
    std::unique_ptr<MainWindow> m_window;
};

HEADROOM_TEST(MainWindowTest)

} // namespace headroom::test

#include "MainWindowTest.moc"
