#include "ui/images/PictureView.h"

#include "data/images/ImageData.h"
#include "tests/support/Pictures.h"
#include "tests/support/Suite.h"
#include "tests/ui/DataDesk.h"
#include "ui/images/ClassLegend.h"
#include "ui/pages/data/ClipGrid.h"

#include <QScrollBar>

#include <atomic>

namespace headroom::test {
namespace {

const PixelClasses Classes{.names = {"sky", "<b>road</b>"}, .colours = {{0, 0, 200}, {200, 0, 0}}};
/// Half road, then a quarter of sky and an ignored quarter.
const Mask Quarters{.size = {.width = 4, .height = 2}, .labels = {1, 1, 0, IgnoredPixel, 1, 1, 0, IgnoredPixel}};

/// A grey picture that fills 200×100 of it.
void showQuarters(PictureView& view)
{
    view.setPicture(toQImage(plainImage({.width = 40, .height = 20}, {100, 100, 100})));
    view.setLabels(Quarters, Classes);
    view.resize(200, 160);
    view.show();
}

QString colourAt(PictureView& view, int x)
{
    return view.grab().toImage().pixelColor(x, 50).name();
}

void moveTo(QWidget& widget, QPoint point, Qt::MouseButtons held = {})
{
    QMouseEvent event(QEvent::MouseMove, point, widget.mapToGlobal(point), Qt::NoButton, held, {});
    QApplication::sendEvent(&widget, &event);
}

class CountingReader : public ImageReader {
public:
    mutable std::atomic<int> reads = 0;
    mutable std::atomic<bool> readOnMainThread = false;

    Image image(const Entry& entry) const override
    {
        ++reads;
        readOnMainThread = readOnMainThread || QThread::isMainThread();
        return plainImage(entry.image, {100, 100, 100});
    }

    RawMask mask(const Entry& entry) const override { return stripedMask(entry.image, {0, 1}); }
};

std::shared_ptr<Dataset> madeUpImages(int count, const ImageData& images)
{
    auto dataset = std::make_shared<Dataset>(Dataset{.classes = {"sky", "road"},
                                                     .task = TaskKind::ImageSegmentation,
                                                     .images = std::make_shared<ImageData>(images)});
    for (int row = 0; row < count; ++row) {
        dataset->entries.push_back(
            {.id = fmt::format("{}.png", row), .otherLabels = {1}, .image = {.width = 320, .height = 240}});
    }
    return dataset;
}

} // namespace

class PictureViewTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theMaskTintsThePictureAndIgnoredPixelsStayClear()
    {
        PictureView view;
        showQuarters(view);
        QCOMPARE(view.pictureRect(), QRectF(0, 30, 200, 100));
        view.setOpacity(1);
        QCOMPARE(colourAt(view, 50) + colourAt(view, 125) + colourAt(view, 175), "#c80000#0000c8#646464");
        view.setOpacity(0.5);
        QCOMPARE(colourAt(view, 50), "#963232");
        view.setOpacity(0);
        view.setHighlighted(0);
        QCOMPARE(colourAt(view, 50) + colourAt(view, 125) + colourAt(view, 175), "#212121#646464#212121");
    }

    void viewsThatShareAViewpointZoomPanAndPointAsOne()
    {
        PictureView view;
        PictureView twin;
        twin.shareViewpoint(view);
        showQuarters(view);
        showQuarters(twin);
        twin.setLabels({.size = {.width = 1, .height = 1}, .labels = {1}}, Classes);
        moveTo(view, {125, 80});
        QCOMPARE(view.pointedLabel(), 0);
        QCOMPARE(twin.pointedLabel(), 1);
        moveTo(view, {125, 10});
        QVERIFY(!twin.pointedLabel());

        QWheelEvent wheel({150, 80}, {}, {}, {0, 480}, {}, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(&view, &wheel);
        const QRectF zoomed = twin.pictureRect();
        QVERIFY(zoomed.width() > 400);
        QCOMPARE(zoomed.left() + (0.75 * zoomed.width()), 150.0); // what was under the pointer

        QTest::mousePress(&twin, Qt::LeftButton, {}, {100, 80});
        moveTo(twin, {130, 80}, Qt::LeftButton);
        QCOMPARE(view.pictureRect().left(), zoomed.left() + 30);
        moveTo(twin, {5000, 80}, Qt::LeftButton);
        QTest::mouseRelease(&twin, Qt::LeftButton);
        QVERIFY(std::abs(view.pictureRect().left()) < 1e-6);
        QTest::keyClick(&view, Qt::Key_0);
        QCOMPARE(twin.pictureRect(), QRectF(0, 30, 200, 100));
    }

    void aFinePatternIsAveragedWhenShrunk()
    {
        QImage stripes(1800, 900, QImage::Format_RGB32);
        stripes.fill(Qt::black);
        for (int x = 0; x < stripes.width(); x += 3) {
            QPainter(&stripes).fillRect(x, 0, 1, stripes.height(), Qt::white);
        }
        PictureView view;
        view.setPicture(stripes);
        view.resize(200, 100);
        QVERIFY(std::abs(QColor(colourAt(view, 77)).red() - 85) <= 2);
    }

    void theLegendWrapsAndHighlights()
    {
        ClassLegend legend;
        legend.setClasses(Classes, classSharesOf(Quarters));
        legend.resize(600, 30);
        legend.show();
        QCOMPARE(titlesIn(legend), (QStringList{"<b>road</b>", "sky", "Ignored"}));
        QCOMPARE(legend.item(0)->data(Qt::AccessibleDescriptionRole).toString(), "50%");
        QCOMPARE(legend.heightForWidth(100), 3 * legend.heightForWidth(600));

        moveTo(*legend.viewport(), legend.visualItemRect(legend.item(2)).center());
        QCOMPARE(legend.highlighted(), IgnoredPixel);
        clickRow(legend, 1);
        moveTo(*legend.viewport(), {590, 10});
        QCOMPARE(legend.highlighted(), 0);
        legend.setClasses(Classes, std::vector<ClassShare>{{.label = 0, .share = 1}});
        QCOMPARE(legend.highlighted(), 0);
        QTest::keyClick(&legend, Qt::Key_Escape);
        QVERIFY(!legend.highlighted());
    }

    void aGridOf20000ImagesReadsOnlyWhatItShows()
    {
        constexpr qsizetype Limit = 4 << 20;
        const auto reader = std::make_shared<CountingReader>();
        ImageData images{.reader = reader, .labelOfValue = {{0, 0}, {1, 1}}, .colours = Classes.colours};
        const auto dataset = madeUpImages(20'000, images);
        ClipTableModel model;
        Thumbnails thumbnails(nullptr, Limit);
        model.setDataset(dataset);
        QVERIFY(waitFor([&] { return !model.isBusy(); }));
        thumbnails.setSource(dataset, {});
        ClipGrid grid(&model, &thumbnails);
        grid.setTask(TaskKind::ImageSegmentation);
        grid.resize(450, 400);
        grid.show();
        QScrollBar& bar = *grid.verticalScrollBar();
        for (int part = 0; part <= 4; ++part) {
            const int before = reader->reads;
            bar.setValue(bar.maximum() / 4 * part);
            QVERIFY(waitFor([&] { return reader->reads >= before + 6; }));
            QVERIFY(thumbnails.cachedBytes() <= Limit);
        }
        QVERIFY(reader->reads <= 5 * 12);
        QVERIFY(!reader->readOnMainThread);
        grid.hide();

        const auto first = [&] { return thumbnails.picture(0, {80, 60}).pixmap.toImage(); };
        QVERIFY(waitFor([&] { return !first().isNull(); }));
        QCOMPARE(first().pixelColor(70, 30).name(), "#8c3c3c");
        thumbnails.setSource(madeUpImages(5, images), {}); // as after an exclusion
        QVERIFY(!first().isNull());
        images.labelOfValue[1] = IgnoredPixel;
        thumbnails.setSource(madeUpImages(5, images), {});
        QVERIFY(waitFor([&] { return !first().isNull(); }));
        QCOMPARE(first().pixelColor(70, 30).name(), "#646464");
    }
};

HEADROOM_TEST(PictureViewTest)

} // namespace headroom::test

#include "PictureViewTest.moc"
