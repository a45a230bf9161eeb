#include "runs/MaskReport.h"

#include "image/ImageFile.h"
#include "image/Resize.h"
#include "metrics/SegmentationMetrics.h"
#include "tests/support/ExpectError.h"
#include "tests/support/FileContent.h"
#include "tests/support/Paths.h"
#include "tests/support/Pictures.h"
#include "tests/support/Suite.h"

namespace fs = std::filesystem;

namespace headroom {
namespace {

using Rows = std::vector<std::int64_t>;

Mask squareOf(std::vector<PixelLabel> labels)
{
    return {.size = {.width = 2, .height = 2}, .labels = std::move(labels)};
}

struct Bench {
    test::ScratchFolder scratch;
    Checkpoint checkpoint{.folder = scratch.path()};
    fs::path config = scratch.write("config.json", R"({"id2label": {"0": "road", "1": "<b>x</b>", "3": 7}})");
    fs::path file = scratch.write(fs::path(TrainingStateFolder) / PredictionsFile, "");

    Scores evaluate() const
    {
        SegmentationMetrics metrics(4, file);
        metrics.add(7, "Straße.png", squareOf({0, 0, 1, 1}), squareOf({0, 0, 1, 1}));
        metrics.add(1, "void.png", squareOf(std::vector(4, IgnoredPixel)), squareOf({3, 3, 3, 3}));
        metrics.add(5, "b.png", squareOf({0, 1, 1, IgnoredPixel}), squareOf({2, 0, 0, 1}));
        metrics.add(2, "", squareOf({0, 0, 0, 0}), squareOf({0, 0, 0, 0}));
        return metrics.result();
    }

    MaskReport read() const
    {
        std::optional<MaskReport> report = readMaskReport(checkpoint, {});
        if (!report) {
            throw failure("There is no report.");
        }
        return std::move(*report);
    }

    void readAll() const
    {
        const MaskReport report = read();
        for (const ScoredImage& image : report.images) {
            report.reader.masksOf(image);
        }
    }
};

Rows rowsOf(const MaskReport& report, ImageOrder order, std::string_view search = {})
{
    Rows rows;
    for (const ScoredImage& image : arrangeImages(report, order, search)) {
        rows.push_back(image.row);
    }
    return rows;
}

} // namespace

class MaskReportTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void agreesWithTheEvaluationEvenOnceItIsPruned()
    {
        const Bench bench;
        const Scores scores = bench.evaluate();
        const MaskReport report = bench.read();
        fs::remove(bench.file);
        QVERIFY(!readMaskReport(bench.checkpoint, {}));

        QVERIFY(scores == (Scores{{"mean_iou", report.meanIou},
                                  {"mean_iou_per_image", report.meanIouPerImage},
                                  {"accuracy", report.matrix.accuracy()}}));
        QCOMPARE(report.classes, (std::vector<std::string>{"road", "<b>x</b>", "2", "3"}));
        QVERIFY(report.ious == (std::vector<std::optional<double>>{6.0 / 9, 0.5, 0, std::nullopt}));
        QCOMPARE(report.matrix.scoresOf(0).support, 7);
        QVERIFY(report.mistakes ==
                (std::vector<PixelCell>{{.truth = 1, .pixels = 2}, {.truth = 0, .predicted = 2, .pixels = 1}}));

        QCOMPARE(report.images.size(), 4U);
        QVERIFY(report.images[0].id == "Straße.png" && report.images[0].meanIou == 1 && report.images[0].accuracy == 1);
        QVERIFY(!report.images[1].meanIou && !report.images[1].accuracy);
        const StoredMasks masks = report.reader.masksOf(report.images[2]);
        QVERIFY(masks.truth == squareOf({0, 1, 1, IgnoredPixel}) && masks.predicted == squareOf({2, 0, 0, 1}));
    }

    void arrangesAndSearchesTheImages()
    {
        const Bench bench;
        bench.evaluate();
        const MaskReport report = bench.read();
        QCOMPARE(rowsOf(report, ImageOrder::WorstFirst), (Rows{5, 2, 7, 1}));
        QCOMPARE(rowsOf(report, ImageOrder::BestFirst), (Rows{2, 7, 5, 1}));
        QCOMPARE(rowsOf(report, ImageOrder::AsInData), (Rows{1, 2, 5, 7}));
        QCOMPARE(rowsOf(report, ImageOrder::AsInData, " STRASSE "), Rows{7});
    }

    void storesLargeMasksSmallAndScoresThemWhole()
    {
        for (const int classes : {255, 256, 3000}) {
            const ImageSize size{.width = 1024, .height = 24};
            Mask predicted = test::shapes(0, size).mask;
            std::ranges::replace(predicted.labels, 1, static_cast<PixelLabel>(classes - 1));
            Mask truth = predicted;
            truth.labels[0] = 1; // in a row that the stored copy leaves out
            std::fill_n(truth.labels.rbegin(), size.width, IgnoredPixel);

            const Bench bench;
            SegmentationMetrics metrics(classes, bench.file);
            metrics.add(0, "a", truth, predicted);
            metrics.result();
            const MaskReport report = bench.read();
            QVERIFY(report.images.at(0).size == size);
            QVERIFY(report.images[0].accuracy == (1024.0 * 23 - 1) / (1024 * 23));
            const StoredMasks masks = report.reader.masksOf(report.images[0]);
            const ImageSize stored{.width = 512, .height = 12};
            QVERIFY(masks.truth == resized(truth, stored) && masks.predicted == resized(predicted, stored));
        }
    }

    void realMasksKeepToTheTypicalBound()
    {
        REQUIRE_REAL_DATA(camvid, "camvid");
        const Bench bench;
        for (const fs::directory_entry& entry : fs::directory_iterator(camvid / "annotations/val")) {
            const std::string png = test::contentOf(entry.path());
            const RawMask raw = decodeMask(std::as_bytes(std::span(png)), "a mask");
            const Mask mask{.size = raw.size, .labels = {raw.values.begin(), raw.values.end()}};
            MaskWriter(bench.file, 256).add({.size = mask.size}, mask, mask);
            QCOMPARE_LT(static_cast<std::int64_t>(fs::file_size(bench.file)), TypicalMaskRecordBytes);
        }
    }

    void anEvaluationOfNothingHasNoScores()
    {
        const Bench bench;
        SegmentationMetrics(2, bench.file).result();
        const MaskReport report = bench.read();
        QVERIFY(report.images.empty() && !report.meanIou && !report.meanIouPerImage);
    }

    void refusesAnotherKindOrVersionOfFile()
    {
        const Bench bench;
        bench.evaluate();
        std::string later = test::contentOf(bench.file);
        later[8] = 2;
        bench.scratch.write(bench.file, later);
        EXPECT_ERROR(BadInput, "holds masks in format 2", bench.read());
        bench.scratch.write(bench.file, "HRPREDS\n" + later.substr(8));
        EXPECT_ERROR(BadInput, "is not a file of Headroom's masks", bench.read());
    }

    void damageGivesAClearError()
    {
        const Bench bench;
        bench.evaluate();
        const std::string whole = test::contentOf(bench.file);
        for (std::size_t length = 16; length < whole.size(); length += 7) {
            bench.scratch.write(bench.file, whole.substr(0, length));
            EXPECT_ERROR(BadInput, "incomplete or damaged", bench.read());
        }
        // Not every byte can be checked, but none may cause anything worse.
        std::size_t refused = 0;
        std::size_t tried = 0;
        for (std::size_t place = 0; place < whole.size(); place += place < 80 || place + 120 > whole.size() ? 1 : 41) {
            std::string content = whole;
            content[place] = static_cast<char>(~content[place]);
            bench.scratch.write(bench.file, content);
            ++tried;
            try {
                bench.readAll();
            } catch (const Error& error) {
                QVERIFY2(error.kind() == ErrorKind::BadInput &&
                             std::string_view(error.what()).find(bench.file.string()) != std::string_view::npos,
                         error.what());
                ++refused;
            }
        }
        QCOMPARE_GT(refused, tried / 2);
    }

    void stopsWhenAsked()
    {
        const Bench bench;
        bench.evaluate();
        const std::stop_source stop;
        stop.request_stop();
        EXPECT_ERROR(Stopped, "Stopped", readMaskReport(bench.checkpoint, {.stop = stop.get_token()}));
    }
};

HEADROOM_TEST(MaskReportTest)

} // namespace headroom

#include "MaskReportTest.moc"
