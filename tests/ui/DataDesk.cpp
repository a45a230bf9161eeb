#include "tests/ui/DataDesk.h"

#include "ui/images/PictureView.h"
#include "ui/itemmodels/ClipTableModel.h"
#include "ui/state/Strings.h"

#include <QTest>

namespace headroom::test {

void clickRow(QAbstractItemView& view, int row, Qt::KeyboardModifiers keys)
{
    const QModelIndex index = view.model()->index(row, 0);
    view.scrollTo(index);
    QTRY_VERIFY(!view.visualRect(index).isEmpty());
    QTest::mouseClick(view.viewport(), Qt::LeftButton, keys, view.visualRect(index).center());
}

void pick(QComboBox& choice, const QString& text)
{
    QVERIFY2(choice.findText(text) >= 0, qPrintable(text));
    choice.showPopup();
    choice.view()->setCurrentIndex(choice.model()->index(choice.findText(text), 0));
    QTest::keyClick(choice.view(), Qt::Key_Return);
}

bool dropOn(QWidget& window, const QList<QUrl>& urls)
{
    QMimeData dragged;
    dragged.setUrls(urls);
    QDragEnterEvent entering({300, 300}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
    QDropEvent dropping({300, 300}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
    QApplication::sendEvent(&window, &entering);
    return entering.isAccepted() && QApplication::sendEvent(&window, &dropping);
}

void pickFromMenu(int item)
{
    auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
    QVERIFY(menu != nullptr);
    QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(menu->actions().at(item)).center());
}

double strongestIn(const ClipPlot& plot, int map)
{
    QCPColorMapData* cells = plot.findChildren<QCPColorMap*>().at(map)->data();
    int best = 0;
    for (int row = 0; row < cells->valueSize(); ++row) {
        best = cells->cell(cells->keySize() / 2, row) > cells->cell(cells->keySize() / 2, best) ? row : best;
    }
    double value = -1;
    if (!cells->isEmpty()) {
        cells->cellToCoord(0, best, nullptr, &value);
    }
    return value;
}

QStringList titlesIn(const QAbstractItemView& view, int column)
{
    QStringList titles;
    for (int row = 0; row < view.model()->rowCount(); ++row) {
        titles << view.model()->index(row, column).data().toString();
    }
    return titles;
}

void DataDesk::showPage(const Engine& engine)
{
    m_draft = std::make_unique<Draft>(engine);
    m_page = std::make_unique<DataPage>(*m_draft);
    m_page->resize(SmallestPage);
    m_page->show();
    QVERIFY(QTest::qWaitForWindowActive(m_page.get()));
}

void DataDesk::closePage()
{
    m_page.reset();
    m_draft.reset();
}

void DataDesk::open(const std::filesystem::path& source)
{
    m_draft->openData(toQString(source.string()));
    QVERIFY(waitFor([&] { return m_draft->dataState() != Draft::DataState::Loading; }));
    QVERIFY2(isReady(), qPrintable(m_draft->dataError()));
    QTRY_VERIFY(!rows().isEmpty());
    if (infoOf(m_draft->task()).segments) {
        // An image that is slow to come has its facts shown first.
        QTRY_VERIFY(text("imageFacts").contains("class") &&
                    !child<PictureView>(*m_page, "imageView").picture().isNull());
    } else {
        QTRY_VERIFY(text("clipFacts").contains("peak"));
    }
}

void DataDesk::chooseProblem(const QString& title)
{
    QTRY_VERIFY2(problems().contains(title), qPrintable(problems().join("; ")));
    clickRow(view("problemList"), static_cast<int>(problems().indexOf(title)));
}

void DataDesk::press(const QString& name, Qt::Key key, Qt::KeyboardModifiers keys)
{
    m_page->activateWindow();
    view(name).setFocus();
    QTRY_VERIFY(view(name).hasFocus());
    QTest::keyClick(&view(name), key, keys);
}

QStringList DataDesk::tabOrder(const QStringList& landmarks) const
{
    child(*m_page, "openData").setFocus();
    QStringList visited;
    for (int presses = 0; presses < 60 && !visited.contains("openData"); ++presses) {
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Tab);
        QWidget* control = QApplication::focusWidget();
        if (QAccessible::queryAccessibleInterface(control)->text(QAccessible::Name).isEmpty()) {
            visited.append(QString("a nameless ") + control->metaObject()->className());
        } else if (landmarks.contains(control->objectName())) {
            visited.append(control->objectName());
        }
    }
    return visited;
}

bool DataDesk::isSettled() const
{
    const auto& clips = dynamic_cast<const ClipTableModel&>(*view("clipGrid").model());
    return isReady() && !clips.isBusy() && clips.dataset() == m_draft->dataset();
}

} // namespace headroom::test
