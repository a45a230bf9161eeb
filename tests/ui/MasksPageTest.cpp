#include "data/OpenDataset.h"
#include "metrics/Metric.h"
#include "tests/support/Pictures.h"
#include "tests/support/Suite.h"
#include "tests/support/WrittenRun.h"
#include "tests/ui/ResultsDesk.h"
#include "ui/images/ClassLegend.h"
#include "ui/images/PictureView.h"
#include "ui/state/Strings.h"
#include "ui/widgets/KeyFigure.h"

#include <QAbstractItemModelTester>

#include <algorithm>

namespace fs = std::filesystem;

namespace headroom::test {
namespace {

constexpr ImageSize Size{.width = 40, .height = 24};

/// Validation image N has two stripes, of the classes N and N + 1, and is N bright.
struct Desk : ResultsDesk {
    fs::path data = scratch / "streets";

    /// At step 20, the first N % 5 rows of image N are given the first class. At step 10, the top half is.
    void write(int classes, int images) const
    {
        std::string names = "<b>x</b>\n=1+1\n";
        for (int label = 2; label < classes; ++label) {
            names += fmt::format("thing {}\n", label);
        }
        scratch.write("streets/classes.txt", names);
        for (int image = -1; image < images; ++image) {
            const std::string name = image < 0 ? "train/a.png" : fmt::format("val/{:03}.png", image);
            const auto label = static_cast<std::uint32_t>(image + classes);
            writeImage(data / "images" / name, plainImage(Size, {static_cast<std::uint8_t>(image), 140, 200}));
            writeMask(data / "annotations" / name, stripedMask(Size, {label % classes, (label + 1) % classes}));
        }
        const Options options{{"data", data.string()}};
        const Dataset dataset = openDataset(options, DataUse::Training, {});
        const auto spoiled = [](Mask mask, int rows) {
            std::fill_n(mask.labels.begin(), rows * Size.width, PixelLabel{0});
            return mask;
        };
        WrittenRun(run, dataset, options)
            .segment(10, [&](const Entry&, const Mask& truth) { return spoiled(truth, Size.height / 2); })
            .segment(20, [&](const Entry& entry,
                             const Mask& truth) { return spoiled(truth, std::stoi(fs::path(entry.id).stem()) % 5); })
            .end();
    }

    const PictureView& pane(const QString& name) const { return child<PictureView>(page, name + "Pane"); }
    /// The number of the image that is in view; -1 for none.
    int shown() const { return pane("image").picture().isNull() ? -1 : pane("image").picture().pixelColor(0, 0).red(); }
    std::int64_t pixels(const QString& name, PixelLabel label) const
    {
        return std::ranges::count(pane(name).labels().labels, label);
    }
};

} // namespace

/// The Results page, for models that segment.
class MasksPageTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void showsTheWorstImageFirst()
    {
        Desk desk;
        const QAbstractItemModelTester tester(desk.table("images").model());
        desk.write(3, 5);
        QVERIFY(desk.open("images"));
        // Its two classes keep 20 of their 24 rows, and a third is all wrong.
        QCOMPARE(desk.row("images", 0), "004.png|55.6%");
        QTRY_COMPARE(desk.shown(), 4);
        QCOMPARE(desk.pixels("truth", 0), 0);
        QCOMPARE(desk.pixels("prediction", 0), 160);
        QCOMPARE(desk.pixels("error", 1), 160);
        QCOMPARE(desk.text("errorFacts"), "in red: 17% of the pixels");
        auto& legend = child<ClassLegend>(desk.page, "maskLegend");
        QCOMPARE(titlesIn(legend), (QStringList{"=1+1", "thing 2", "<b>x</b>"}));
        QCOMPARE(desk.markup(), QStringList());
        QCOMPARE(desk.page.size(), SmallestPage);
        desk.saveScreenshots("results-masks");

        clickRow(legend, 2);
        QCOMPARE(desk.pane("prediction").overlay().highlighted, 0);
        desk.pane("truth").viewpoint().zoomBy(2);
        QCOMPARE(desk.pane("error").viewpoint().zoom(), 2);

        // Another checkpoint is seen on the same image, and the same part of it.
        desk.clickCell("checkpoints", 1);
        QTRY_COMPARE(desk.pixels("error", 1), 480);
        QTRY_COMPARE(desk.shown(), 4);
        QCOMPARE(desk.pane("error").viewpoint().zoom(), 2);
    }

    void sortsAndSearches()
    {
        Desk desk;
        desk.write(3, 5);
        QVERIFY(desk.open("images"));
        pick(child<QComboBox>(desk.page, "imageOrder"), "Best first");
        QCOMPARE(desk.row("images", 0), "000.png|100.0%");
        QTRY_COMPARE(desk.shown(), 0);
        QVERIFY(enter(desk.page, "imageSearch", "VAL/002"));
        QCOMPARE(titlesIn(desk.table("images")), QStringList{"002.png"});
        QTRY_COMPARE(desk.shown(), 2);
        QVERIFY(enter(desk.page, "imageSearch", "nowhere"));
        QVERIFY(desk.says("Nothing matches"));
    }

    void givesTheScoresOfTheMasks()
    {
        Desk desk;
        desk.write(3, 5);
        QVERIFY(desk.open("images"));
        const Scores scores = RunFolder(desk.run).checkpoint("last").metrics;
        const auto text = [&](const char* metric) { return toQString(formatScore(metric, scoreOf(scores, metric))); };
        // 15 half rows of 240 are wrong.
        QCOMPARE(desk.row("checkpoints", 0),
                 "step-20 best, last|" + text("mean_iou") + '|' + text("mean_iou_per_image") + "|93.8%");
        QVERIFY(desk.says("Pixel accuracy"));
        QTRY_VERIFY(child<KeyFigure>(desk.page, "mean_iou_per_image").note().contains(u'–'));
        QCOMPARE(child(desk.page, "validationPlot").findChild<QCPGraph*>("third")->data()->at(1)->value, 0.9375);

        QVERIFY(click(desk.page, "showClasses"));
        QCOMPARE(desk.row("classIous", 0), "<b>x</b>|1,440|82.8%|100.0%|82.8%");
        QVERIFY(desk.row("classIous", 3).startsWith("Mean|4,800|") &&
                desk.row("classIous", 3).endsWith(text("mean_iou")));
        desk.clickHeading("classIous", 4);
        desk.clickHeading("classIous", 4);
        QVERIFY(desk.row("classIous", 2).startsWith("<b>x</b>|"));
        desk.saveScreenshots("results-masks-classes");

        QVERIFY(click(desk.page, "showConfusion"));
        QCOMPARE(desk.row("confusionMatrix", 1), "8|92|");
        QCOMPARE(desk.row("mistakes", 0), "=1+1|<b>x</b>|160");
        QCOMPARE(desk.markup(), QStringList());
        desk.saveScreenshots("results-masks-confusion");
    }

    void theMasksShowWithoutTheirImages()
    {
        Desk desk;
        desk.write(3, 5);
        fs::rename(desk.data, desk.scratch / "elsewhere");
        QVERIFY(desk.open("imageAbsence"));
        QTRY_VERIFY(desk.says("The image cannot be shown. The run's data has gone"));
        QCOMPARE(desk.pixels("error", 1), 160);
        QCOMPARE(desk.pane("truth").overlay().opacity, 1);
        desk.saveScreenshots("results-masks-moved");

        fs::rename(desk.scratch / "elsewhere", desk.data);
        desk.clickCell("images", 1);
        QTRY_VERIFY(desk.shown() >= 0 && !isUsable(desk.page, "imageAbsence"));
    }

    void servesAHundredClassesAndFiveHundredImages()
    {
        Desk desk;
        desk.write(100, 500);
        QVERIFY(desk.open("images"));
        pick(child<QComboBox>(desk.page, "imageOrder"), "As in the data");
        QTest::keyClick(&desk.table("images"), Qt::Key_End, Qt::ControlModifier);
        QTRY_COMPARE(desk.shown(), 499 % 256);
        QCOMPARE(desk.pixels("truth", 99), 480);
        QVERIFY(click(desk.page, "showClasses"));
        QCOMPARE(desk.table("classIous").model()->rowCount(), 101);
        QVERIFY(click(desk.page, "showConfusion"));
        QTableView& matrix = desk.table("confusionMatrix");
        QTest::keyClick(&matrix, Qt::Key_End, Qt::ControlModifier);
        QVERIFY(matrix.viewport()->rect().contains(matrix.visualRect(matrix.model()->index(99, 99))));
        QCOMPARE(desk.page.size(), SmallestPage);
        desk.saveScreenshots("results-masks-100");
    }
};

HEADROOM_TEST(MasksPageTest)

} // namespace headroom::test

#include "MasksPageTest.moc"
