#include "tests/e2e/Program.h"
#include "tests/support/Paths.h"
#include "tests/support/Suite.h"

#include <QTest>

namespace fs = std::filesystem;

namespace headroom {

using test::Outcome;

/// The commands on images, around a short run of the tiny SegFormer.
class SegmentationCommandsTest : public QObject {
    Q_OBJECT

    Outcome run(const QString& line) const { return test::Program(m_scratch.path(), test::wordsOf(line)).finish(); }

    test::ScratchFolder m_scratch;
    Json m_summary;

private Q_SLOTS:
    void initTestCase()
    {
        fs::copy(test::fixture("segformer"), m_scratch.path(), fs::copy_options::recursive);
        const Outcome trained =
            run("train --data data --model model --max_steps 3 --threads 1 --output_dir run --json");
        EXPECT_EXIT(trained, 0);
        m_summary = trained.json();
    }

    void anExportScoresAsItsRunDid()
    {
        const Outcome exported = run("export run --to export --checkpoint last");
        EXPECT_EXIT(exported, 0);
        const Outcome outcome = run("evaluate export data --json");
        EXPECT_EXIT(outcome, 0);
        const Json result = outcome.json();
        QCOMPARE(result.at("examples"), Json(4));
        for (const char* metric : {"mean_iou", "mean_iou_per_image", "accuracy", "loss"}) {
            const auto inRun = m_summary.at("last").at("metrics").at(metric).get<double>();
            QVERIFY2(std::abs(result.at("metrics").at(metric).get<double>() - inRun) < 1e-3, metric);
        }
        QCOMPARE(result.at("iou_by_class").size(), 5U);
        QVERIFY(result.at("iou_by_class").at("road").is_number());
    }

    void predictWritesAMaskForEachImage()
    {
        const Outcome outcome = run("predict run data/images/val --to masks --json");
        EXPECT_EXIT(outcome, 0);
        QCOMPARE(outcome.jsonLines().size(), 4U);
        const Json last = outcome.jsonLines().back();
        QCOMPARE(last.at("input"), Json("data/images/val/val3.png"));
        QVERIFY(fs::equivalent(last.at("mask").get<std::string>(), m_scratch / "masks/val3.png"));

        QCOMPARE(run("predict run data/images/val --to masks").exitCode, 2);
        QCOMPARE(run("predict run data/images/val --to masks --overwrite").exitCode, 0);
        QVERIFY(fs::exists(run("predict run data/images/val/val0.png --json").json().at("mask").get<std::string>()));
    }

    void whatItCannotDoIsRefused_data()
    {
        QTest::addColumn<QString>("words");
        QTest::newRow("predict run --text hello") << "takes images";
        QTest::newRow("predict run data/images/val --format csv --to out.csv") << "only audio classifiers";
        QTest::newRow("predict run data/images/val --hop_seconds 1") << "is for audio classification";
        QTest::newRow("predict run nothing.png") << "1 input could not be read";
        QTest::newRow("predict run data/classes.txt") << "1 input could not be read";
        QTest::newRow("evaluate encoder data") << "is not a segmentation model";
        QTest::newRow("train --data data --model small-cnn") << "Choose another model (SegFormer)";
        QTest::newRow("train --data demo --model model") << "does image-segmentation";
        QTest::newRow("train --data data --metric_for_best_model f1") << "mean_iou";
    }

    void whatItCannotDoIsRefused()
    {
        QFETCH(const QString, words);
        const Outcome outcome = run(QTest::currentDataTag());
        EXPECT_EXIT(outcome, 2);
        QVERIFY2(QString::fromStdString(outcome.err).contains(words), outcome.err.c_str());
    }
};

HEADROOM_TEST(SegmentationCommandsTest)

} // namespace headroom

#include "SegmentationCommandsTest.moc"
