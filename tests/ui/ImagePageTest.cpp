#include "tests/support/FileContent.h"
#include "tests/support/Paths.h"
#include "tests/support/Pictures.h"
#include "tests/support/Suite.h"
#include "tests/ui/DataDesk.h"
#include "tests/ui/ScriptedEngine.h"
#include "ui/images/ClassLegend.h"
#include "ui/images/PictureView.h"
#include "ui/itemmodels/ClassCountModel.h"
#include "ui/itemmodels/ClipTableModel.h"
#include "ui/state/Strings.h"
#include "ui/widgets/PageHeader.h"

#include <QFileDialog>
#include <QLineEdit>
#include <QScrollBar>
#include <QSlider>

namespace fs = std::filesystem;

namespace headroom::test {

/// The Data page on images and their masks.
class ImagePageTest : public QObject, DataDesk {
    Q_OBJECT

private Q_SLOTS:
    void init()
    {
        m_scratch = std::make_unique<ScratchFolder>();
        showPage(m_engine);
    }

    void cleanup() { closePage(); }

    void showsClassesThumbnailsAndTheChosenImage()
    {
        open(writeFields());
        QVERIFY(
            child<PageHeader>(*m_page, "dataHeader").subtitle().startsWith("10 images · 3 classes · 40×20 to 80×40"));
        QCOMPARE(choice("task").currentText(), "Image segmentation");
        QCOMPARE(classes(), "soil 50%, crop 46%, <b>weed</b> 3.8%");
        const QModelIndex weed = view("classList").model()->index(3, 0);
        QVERIFY(weed.data(Qt::ToolTipRole).toString().contains("&lt;b&gt;weed"));
        QCOMPARE(text("imageName"), "north_0.png");
        QVERIFY(text("imageFacts").endsWith("40×20 · 2 classes"));
        QCOMPARE(titlesIn(view("imageLegend")), (QStringList{"soil", "crop"}));
        for (const char* name : {"relabelClips", "play", "showCharts", "inputTokens", "severalLabels"}) {
            QVERIFY2(!isUsable(*m_page, name), name);
        }

        auto& opacity = child<QSlider>(*m_page, "maskOpacity");
        QTest::keyClick(&opacity, Qt::Key_Home);
        QCOMPARE(colourAt(0.75), QColor(0, 140, 200));
        QTest::keyClick(&opacity, Qt::Key_End);
        QCOMPARE(colourAt(0.75), weed.siblingAtRow(2).data(Qt::DecorationRole).value<QColor>());
        clickRow(view("imageLegend"), 0);
        QCOMPARE(picture().overlay().highlighted, 0);

        QVERIFY(click(*m_page, "zoomImageIn"));
        QCOMPARE(picture().viewpoint().zoom(), 2.0);
        QVERIFY(!isUsable(*m_page, "previousImage") && click(*m_page, "nextImage"));
        QTRY_COMPARE(text("imageName"), "north_1.png");
        QTRY_VERIFY(!picture().picture().isNull());
        QCOMPARE(picture().viewpoint().zoom(), 1.0);
        const QStringList landmarks{"classList",           "clipGrid", "imageView", "imageLegend", "maskOpacity",
                                    "layout-ignore_index", "openData"};
        QCOMPARE(tabOrder(landmarks), landmarks);
    }

    void whatTheModelSeesFollowsTheImageSize()
    {
        open(writeFields());
        QVERIFY(clickWhenUsable(*m_page, "showModelInput"));
        QTRY_COMPARE(text("imageNote"), "The model takes it at its own size.");
        m_draft->setOption("image_size", 32);
        QTRY_COMPARE(picture().picture().size(), QSize(32, 32));
        QCOMPARE(picture().labels().size.height, 32);
        QVERIFY(text("imageNote").startsWith("Resized to 32×32."));
        QVERIFY(click(*m_page, "showOriginal"));
        QTRY_COMPARE(picture().picture().size(), QSize(40, 20));
    }

    void filtersSearchesSortsAndExcludes()
    {
        open(writeFields());
        clickRow(view("classList"), 3);
        QTRY_COMPARE(rows(), (QStringList{"north_3.png", "south_8.png"}));
        QCOMPARE(rows(ClipTableModel::ClassColumn).first(), "3 classes");
        QVERIFY(view("clipGrid").model()->index(0, 0).data(Qt::ToolTipRole).toString().contains("crop, &lt;b&gt;weed"));
        clickRow(view("classList"), 0);
        QVERIFY(enter(*m_page, "clipSearch", "south weed"));
        QTRY_COMPARE(rows(), QStringList{"south_8.png"});
        QVERIFY(enter(*m_page, "clipSearch", ""));
        pick(choice("clipSort"), "Sort: Classes");
        QTRY_COMPARE(rows().mid(8), (QStringList{"north_3.png", "south_8.png"}));
        pick(choice("clipSort"), "Sort: Size");
        QTRY_COMPARE(rows(ClipTableModel::LengthColumn).mid(8), (QStringList{"40×20", "80×40"}));

        clickRow(view("clipGrid"), 9);
        QVERIFY(click(*m_page, "excludeClips"));
        QVERIFY(waitFor([&] { return isSettled(); }));
        QCOMPARE(m_draft->options().list("exclude"), std::vector<std::string>{"images/north_2.png"});
        QCOMPARE(classes(), "soil 50%, crop 44%, <b>weed</b> 5.6%");
    }

    void theMasksValuesAreCorrectedByClicks()
    {
        open(writeFields());
        QCOMPARE(choice("layout-ignore_index").currentText(), "Auto: none");
        pick(choice("layout-ignore_index"), "1 · crop");
        QTRY_COMPARE(classes(), "soil 93%, crop 0%, <b>weed</b> 7.1%");
        QTRY_COMPARE(titlesIn(view("imageLegend")), (QStringList{"soil", "Ignored"}));
        pick(choice("layout-ignore_index"), "Auto");
        QTRY_COMPARE(classes(), "soil 50%, crop 46%, <b>weed</b> 3.8%");

        QTest::keyClick(&child(*m_page, "layout-reduce_labels"), Qt::Key_Space);
        QTRY_COMPARE(choice("layout-ignore_index").currentText(), "Auto: 0");
        pick(choice("layout-class_names"), "From a file…");
        auto* dialog = m_page->findChild<QFileDialog*>();
        QVERIFY(dialog != nullptr);
        const fs::path names = m_scratch->write("mine.txt", "maize\nthistle\n");
        child<QLineEdit>(*dialog, "fileNameEdit").setText(toQString(names.string()));
        static_cast<QDialog*>(dialog)->accept();
        QTRY_COMPARE(classNames(), "maize thistle");
        QCOMPARE(choice("layout-class_names").currentText(), "mine.txt");

        open(writeShapes(*m_scratch / "shapes", {.width = 32, .height = 32}, 3, 2));
        QCOMPARE(classNames(), "ground disc box");
    }

    void theMasksAndTheGroupsAreChosenByClicks()
    {
        const fs::path fields = writeFields();
        for (const fs::path& image : fs::directory_iterator(fields / "images")) {
            const ImageSize size = image.stem() == "north_2" ? Large : Small;
            writeMask(fields / "segmentations" / image.filename(), stripedMask(size, {0, 2}));
        }
        open(fields);
        QStringList offered = titlesIn(*choice("labelColumn").view());
        offered.sort();
        QCOMPARE(offered, (QStringList{"images", "masks", "segmentations"}));
        pick(choice("labelColumn"), "masks");
        QTRY_COMPARE(titlesIn(view("imageLegend")), (QStringList{"soil", "crop"}));
        pick(choice("labelColumn"), "segmentations");
        QTRY_COMPARE(titlesIn(view("imageLegend")), (QStringList{"soil", "<b>weed</b>"}));

        pick(choice("foldColumn"), "Part 1");
        QTRY_COMPARE(choice("heldOut").currentText(), "Fold south");
        QCOMPARE(m_draft->summary().clips, (SplitCounts{5, 5, 0}));
    }

    void foldersThatNoNameExplainsArePairedByClicks()
    {
        const fs::path fields = writeFields();
        fs::rename(fields / "images", fields / "zeiss");
        fs::rename(fields / "masks", fields / "by ana");
        m_draft->openData(toQString(fields.string()));
        QVERIFY(waitFor([&] { return isUsable(*m_page, "pairFolders"); }));
        saveScreenshot(*m_page, "data-images-unpaired");
        QVERIFY(m_page->minimumSizeHint().height() <= SmallestPage.height());
        pick(choice("imageFolder"), "zeiss");
        QVERIFY(!isUsable(*m_page, "pairFolders"));
        pick(choice("maskFolder"), "by ana");
        QVERIFY(click(*m_page, "pairFolders"));
        QTRY_COMPARE(classNames(), "soil crop <b>weed</b>");
        QVERIFY(!isUsable(*m_page, "pairFolders"));
    }

    void problemsHaveTheirWords()
    {
        const fs::path fields = writeFields();
        fs::remove(fields / "masks/north_0.png");
        fs::remove(fields / "images/north_1.png");
        writeMask(fields / "masks/north_4.png", stripedMask({.width = 30, .height = 30}, {0, 1}));
        writeMask(fields / "masks/south_5.png", stripedMask(Small, {255}));
        std::string damaged = contentOf(fields / "images/south_6.png");
        m_scratch->write("fields/images/south_6.png", damaged.replace(damaged.find("IDAT") + 4, 4, "????"));
        open(fields);
        chooseProblem("1 file cannot be read"); // which only decoding it shows
        QTRY_COMPARE(rows(), QStringList{"south_6.png"});
        chooseProblem("1 image has no mask");
        chooseProblem("1 mask has no image");
        chooseProblem("1 mask does not fit");
        chooseProblem("1 mask is all ignored");
        saveScreenshot(*m_page, "data-images-problems");
    }

    void anImageThatHasGoneSaysSo()
    {
        const fs::path fields = writeFields();
        open(fields);
        fs::remove(fields / "images/north_1.png");
        QVERIFY(click(*m_page, "nextImage"));
        QTRY_VERIFY(isUsable(*m_page, "imageMessage"));
        QCOMPARE(text("imageName"), "north_1.png");
        QVERIFY(click(*m_page, "nextImage"));
        QTRY_VERIFY(isUsable(*m_page, "imageView"));
    }

    void camvid()
    {
        REQUIRE_REAL_DATA(streets, "camvid");
        open(streets);
        QCOMPARE(m_draft->summary().clips, (SplitCounts{184, 51, 0}));
        QCOMPARE(classNames(), "Sky Building Pole Road Pavement Tree SignSymbol Fence Car Pedestrian Bicyclist");
        QCOMPARE(choice("layout-ignore_index").currentText(), "Auto: 11");
        QCOMPARE(titlesIn(view("imageLegend")).last(), "Ignored");
        QTRY_COMPARE(view("imageLegend").verticalScrollBar()->maximum(), 0); // once it has been laid out
        QCOMPARE(m_page->size(), SmallestPage);
        saveScreenshot(*m_page, "data-camvid-small");
        m_page->resize(1368, 872);
        clickRow(view("clipGrid"), 4);
        saveScreenshot(*m_page, "data-camvid");
        QVERIFY(click(*m_page, "showList") && clickWhenUsable(*m_page, "showModelInput"));
        clickRow(view("imageLegend"), 2);
        QTest::mouseMove(&picture());
        saveScreenshot(*m_page, "data-camvid-list");
    }

private:
    static constexpr ImageSize Small{.width = 40, .height = 20};
    static constexpr ImageSize Large{.width = 80, .height = 40};

    /// Ten plain images, half soil and half crop. In two a quarter is weed, and north_2 is large.
    fs::path writeFields() const
    {
        const fs::path folder = m_scratch->write("fields/classes.txt", "soil\ncrop\n<b>weed</b>\n").parent_path();
        for (int row = 0; row < 10; ++row) {
            const std::string name = fmt::format("{}_{}.png", row < 5 ? "north" : "south", row);
            const ImageSize size = row == 2 ? Large : Small;
            writeImage(folder / "images" / name, plainImage(size, {static_cast<std::uint8_t>(20 * row), 140, 200}));
            writeMask(folder / "masks" / name, stripedMask(size, {0, 0, 1, row % 5 == 3 ? 2U : 1U}));
        }
        return folder;
    }

    PictureView& picture() const { return child<PictureView>(*m_page, "imageView"); }

    /// This far across the picture.
    QColor colourAt(double share) const
    {
        const QRectF whole = picture().pictureRect();
        return picture().grab().toImage().pixelColor(qRound(whole.left() + (share * whole.width())),
                                                     qRound(whole.center().y()));
    }

    QString classNames() const { return titlesIn(view("classList")).mid(1).join(' '); }

    QString classes() const
    {
        QStringList listed;
        const QAbstractItemModel& model = *view("classList").model();
        for (int row = 1; row < model.rowCount(); ++row) {
            const QModelIndex index = model.index(row, 0);
            listed << index.data().toString() + ' ' +
                          formatShare(index.data(ClassCountModel::PixelShareRole).toDouble());
        }
        return listed.join(", ");
    }

    ScriptedEngine m_engine;
    std::unique_ptr<ScratchFolder> m_scratch;
};

HEADROOM_TEST(ImagePageTest)

} // namespace headroom::test

#include "ImagePageTest.moc"
