#include "metrics/SegmentationMetrics.h"

#include "core/Random.h"
#include "metrics/PixelScores.h"
#include "tests/support/Paths.h"
#include "tests/support/Suite.h"

#include <cmath>

namespace headroom {
namespace {

using Ious = std::vector<std::optional<double>>;

Mask rowOf(std::vector<PixelLabel> labels)
{
    return {.size = {.width = static_cast<int>(labels.size()), .height = 1}, .labels = std::move(labels)};
}

bool agrees(std::optional<double> score, const Json& expected)
{
    return score ? expected.is_number() && std::abs(*score - expected.get<double>()) < 1e-12 : expected.is_null();
}

/// In runs, as real masks are.
Mask randomMask(Random& random, int lowest, int classes)
{
    std::vector<PixelLabel> labels(20'000);
    PixelLabel label = 0;
    for (PixelLabel& pixel : labels) {
        pixel = label = random.below(2) == 0 ? label : static_cast<PixelLabel>(lowest + random.below(classes - lowest));
    }
    return rowOf(labels);
}

} // namespace

class SegmentationMetricsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void matchesScikitLearn()
    {
        const Json cases = readJsonFile(test::fixture("segmentation.json"));
        QVERIFY(!cases.empty());
        for (const auto& item : cases.items()) {
            const Json& expected = item.value();
            SegmentationMetrics metrics(static_cast<int>(expected.at("ious").size()), {});
            for (int row = 0; row < std::ssize(expected.at("truths")); ++row) {
                metrics.add(row, "", rowOf(expected.at("truths")[row]), rowOf(expected.at("predictions")[row]));
            }
            const Scores scores = metrics.result();
            QCOMPARE(scores.size(), expected.at("scores").size());
            for (const auto& [name, score] : scores) {
                QVERIFY2(agrees(score, expected.at("scores").at(name)), (item.key() + ": " + name).c_str());
            }
            QVERIFY2(std::ranges::equal(metrics.iouByClass(), expected.at("ious").get<std::vector<Json>>(), agrees),
                     item.key().c_str());
        }
    }

    void matchesADirectCount()
    {
        for (const int classes : {1, 2, 100, 256, 257, 3000}) {
            Random random(classes, Stream::Demo);
            SegmentationMetrics metrics(classes, {});
            std::vector<double> both(classes);
            std::vector<double> either(classes);
            for (int row = 0; row < 2; ++row) {
                const Mask truth = randomMask(random, IgnoredPixel, classes);
                Mask predicted = randomMask(random, 0, classes);
                ConfusionMatrix matrix(classes);
                for (std::size_t pixel = 0; pixel < truth.labels.size(); ++pixel) {
                    if (const PixelLabel right = truth.labels[pixel]; right != IgnoredPixel) {
                        const PixelLabel given = predicted.labels[pixel] =
                            pixel < 9000 ? right : predicted.labels[pixel];
                        matrix.add(right, given);
                        ++either[right];
                        ++(given == right ? both : either)[given];
                    }
                }
                QVERIFY(confusionOf(truth, predicted, classes) == matrix);
                metrics.add(row, "", truth, predicted);
            }
            Ious ious(classes);
            std::ranges::transform(both, either, ious.begin(), [](double part, double whole) {
                return whole > 0 ? std::optional(part / whole) : std::nullopt;
            });
            QVERIFY(metrics.iouByClass() == ious);
        }
    }

    void aClassAbsentFromTruthAndPredictionIsLeftOutOfTheMean()
    {
        // Class 1 is nowhere, class 3 is predicted only where nothing counts, and class 4 is only predicted.
        SegmentationMetrics metrics(5, {});
        metrics.add(0, "", rowOf({0, 0, 2, 2, IgnoredPixel}), rowOf({0, 0, 2, 4, 3}));
        QVERIFY(metrics.iouByClass() == (Ious{1, std::nullopt, 0.5, std::nullopt, 0}));
        QVERIFY(metrics.result() == (Scores{{"mean_iou", 0.5}, {"mean_iou_per_image", 0.5}, {"accuracy", 0.75}}));
    }

    void aWhollyIgnoredImageCountsInNoMean()
    {
        SegmentationMetrics metrics(2, {});
        const Scores undefined{{"mean_iou", {}}, {"mean_iou_per_image", {}}, {"accuracy", {}}};
        QVERIFY(SegmentationMetrics(2, {}).result() == undefined);
        metrics.add(0, "", rowOf({IgnoredPixel, IgnoredPixel}), rowOf({0, 1}));
        QVERIFY(metrics.result() == undefined);
        metrics.add(1, "", rowOf({1}), rowOf({1}));
        QVERIFY(metrics.result() == (Scores{{"mean_iou", 1}, {"mean_iou_per_image", 1}, {"accuracy", 1}}));
    }

    void refusesMasksThatDoNotSuitIt()
    {
        SegmentationMetrics metrics(2, {});
        QVERIFY_THROWS_EXCEPTION(std::invalid_argument, metrics.add(0, "", rowOf({0, 1}), rowOf({0})));
        QVERIFY_THROWS_EXCEPTION(std::out_of_range, metrics.add(0, "", rowOf({0, 2}), rowOf({0, 0})));
        QVERIFY_THROWS_EXCEPTION(std::out_of_range, metrics.add(0, "", rowOf({0, 1}), rowOf({0, IgnoredPixel})));
        QVERIFY(!scoreOf(metrics.result(), "accuracy"));
    }
};

HEADROOM_TEST(SegmentationMetricsTest)

} // namespace headroom

#include "SegmentationMetricsTest.moc"
