#include "metrics/ClassificationMetrics.h"
#include "metrics/LabelRules.h"
#include "metrics/Metric.h"
#include "metrics/MultiLabelMetrics.h"
#include "metrics/PredictionFile.h"
#include "tests/support/ExpectError.h"
#include "tests/support/FileContent.h"
#include "tests/support/Paths.h"
#include "tests/support/Suite.h"

#include <array>
#include <cmath>

namespace headroom {
namespace {

Json references()
{
    return readJsonFile(test::fixture("metrics.json"));
}

int classesOf(const Json& reference)
{
    return static_cast<int>(reference["confusion"].size());
}

/// Every `stride`th example, from `first`.
void feed(ClassificationMetrics& metrics, const Json& reference, int first = 0, int stride = 1)
{
    for (int row = first; row < std::ssize(reference["labels"]); row += stride) {
        metrics.add(row, reference["labels"][row].get<int>(),
                    reference["probabilities"][row].get<std::vector<float>>());
    }
}

void compareScores(const Scores& scores, const Json& expected)
{
    QCOMPARE(scores.size(), expected.size());
    for (const auto& [name, value] : scores) {
        QCOMPARE(value.has_value(), !expected.at(name).is_null());
        if (value) {
            QCOMPARE(*value, expected.at(name).get<double>());
        }
    }
}

} // namespace

class MetricsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void matchesScikitLearn_data()
    {
        QTest::addColumn<QByteArray>("name");
        const Json all = references();
        for (const auto& item : all.items()) {
            QTest::newRow(item.key().c_str()) << QByteArray::fromStdString(item.key());
        }
    }

    void matchesScikitLearn()
    {
        QFETCH(const QByteArray, name);
        const Json reference = references().at(name.toStdString());
        const test::ScratchFolder scratch;
        ClassificationMetrics metrics(classesOf(reference), scratch / "predictions.bin");
        feed(metrics, reference);
        compareScores(metrics.result(), reference["scores"]);

        const ConfusionMatrix matrix = readConfusion(scratch / "predictions.bin");
        QCOMPARE(matrix.classes(), classesOf(reference));
        for (int label = 0; label < matrix.classes(); ++label) {
            const ClassScores scores = matrix.scoresOf(label);
            QCOMPARE(scores.precision, reference["classes"]["precision"][label].get<double>());
            QCOMPARE(scores.recall, reference["classes"]["recall"][label].get<double>());
            QCOMPARE(scores.f1, reference["classes"]["f1"][label].get<double>());
            QCOMPARE(scores.support, reference["classes"]["support"][label].get<std::int64_t>());
            for (int predicted = 0; predicted < matrix.classes(); ++predicted) {
                QCOMPARE(matrix.count(label, predicted), reference["confusion"][label][predicted].get<std::int64_t>());
            }
        }
    }

    void severalLabelsMatchScikitLearn()
    {
        const Json cases = readJsonFile(test::fixture("multi-label.json"));
        QCOMPARE(cases.size(), 3U);
        for (const Json& reference : cases) {
            const auto thresholds = reference["thresholds"].get<std::vector<float>>();
            const test::ScratchFolder scratch;
            PredictionWriter writer(static_cast<int>(thresholds.size()), scratch / "labels.bin", /*multiLabel=*/true);
            for (int row = 0; row < std::ssize(reference["truths"]); ++row) {
                writer.add({.row = row,
                            .probabilities = reference["probabilities"][row].get<std::vector<float>>(),
                            .truths = reference["truths"][row].get<std::vector<std::uint8_t>>()});
            }
            const PredictionReader reader = writer.finish();
            QVERIFY(reader.isMultiLabel());

            const MultiLabelReport tuned = scoreLabels(reader, {});
            QCOMPARE(tuned.thresholds, thresholds);
            compareScores(tuned.scores(), reference["tuned"]);
            compareScores(scoreLabels(reader, std::vector(thresholds.size(), 0.5F)).scores(), reference["at_half"]);
        }
    }

    void aThresholdPartsNeighbouringFloats()
    {
        PredictionWriter writer(1, {}, /*multiLabel=*/true);
        for (const float probability : {0.5F, std::nextafter(0.5F, 1.0F)}) {
            writer.add({.probabilities = std::array{probability},
                        .truths = std::array{static_cast<std::uint8_t>(probability > 0.5F)}});
        }
        QCOMPARE(scoreLabels(writer.finish(), {}).scores().at("f1"), 1.0);
    }

    void labelRulesSurviveAConfigExactly()
    {
        const std::vector<std::string> classes{"owl", "quiet"};
        const LabelRules rules{
            .multiLabel = true, .thresholds = {0.1F, 1 / 3.0F}, .tuned = true, .background = "quiet"};
        Json config = Json::object();
        writeLabelRules(config, rules, classes);
        const LabelRules read = readLabelRules(parseJson(toText(config), ""), classes, "");
        QVERIFY(read.multiLabel && read.tuned && read.thresholds == rules.thresholds && read.background == "quiet");

        config["thresholds"]["owl"] = 1.5;
        EXPECT_ERROR(BadInput, "In the file, thresholds should", readLabelRules(config, classes, "the file"));
        config["thresholds"] = "high";
        EXPECT_ERROR(BadInput, "wrong type", readLabelRules(config, classes, "the file"));
        writeLabelRules(config, {}, classes);
        QCOMPARE(toText(config), R"({"problem_type":"single_label_classification"})");
    }

    void mergedPartsScoreAsTheWhole()
    {
        const Json reference = references().at("ties");
        ClassificationMetrics even(classesOf(reference), {});
        ClassificationMetrics odd(classesOf(reference), {});
        feed(even, reference, 0, 2);
        feed(odd, reference, 1, 2);
        even.merge(odd.finish());
        compareScores(even.result(), reference["scores"]);
    }

    void isUndefinedWithoutExamples()
    {
        const Scores scores = ClassificationMetrics(3, {}).result();
        QCOMPARE(scores.size(), 5U);
        QVERIFY(std::ranges::none_of(scores, [](const auto& score) { return score.second.has_value(); }));
    }

    void aDivergedModelHasNoRocAuc()
    {
        ClassificationMetrics metrics(2, {});
        metrics.add(0, 0, std::array{0.9F, 0.1F});
        metrics.add(1, 1, std::array{NAN, NAN});
        QVERIFY(!metrics.result().at("roc_auc").has_value());
        QCOMPARE(metrics.result().at("accuracy"), 0.5);
    }

    void refusesExamplesThatDoNotFit()
    {
        ClassificationMetrics metrics(2, {});
        QVERIFY_THROWS_EXCEPTION(std::invalid_argument, metrics.add(0, 2, std::array{0.5F, 0.5F}));
        QVERIFY_THROWS_EXCEPTION(std::invalid_argument, metrics.add(0, 0, std::array{1.0F}));
        metrics.result();
        QVERIFY_THROWS_EXCEPTION(std::logic_error, metrics.add(0, 0, std::array{0.5F, 0.5F}));
    }

    void predictionsStreamThroughTheFile()
    {
        constexpr int Classes = 500;
        constexpr int Examples = 1000;
        constexpr std::int64_t FirstRow = 5'000'000'000;
        const test::ScratchFolder scratch;
        PredictionWriter writer(Classes, scratch / "predictions.bin");
        for (int index = 0; index < Examples; ++index) {
            std::vector<float> probabilities(Classes);
            probabilities[index * 7 % Classes] = 1;
            writer.add({.row = FirstRow + index, .label = index % Classes, .probabilities = probabilities});
        }
        // Most of it has left memory before the end.
        QCOMPARE_GT(file_size(scratch / "predictions.bin"), sizeof(float) * Classes * Examples * 3 / 4);
        writer.finish();

        const PredictionReader reader(scratch / "predictions.bin");
        QCOMPARE(reader.size(), Examples);
        int index = 0;
        reader.forEach([&](const ScoredExample& prediction) {
            QCOMPARE(prediction.row, FirstRow + index);
            QCOMPARE(prediction.label, index % Classes);
            QCOMPARE(prediction.predicted(), index * 7 % Classes);
            ++index;
        });
        QCOMPARE(index, Examples);
    }

    void refusesDamagedPredictions()
    {
        const test::ScratchFolder scratch;
        PredictionWriter writer(2, scratch / "whole");
        writer.add({.probabilities = std::array{0.5F, 0.5F}});
        writer.finish();
        const std::string whole = test::contentOf(scratch / "whole");
        const auto readWith = [&](std::size_t place, char byte) {
            readConfusion(scratch.write("changed", std::string(whole).replace(place, 1, 1, byte)));
        };

        EXPECT_ERROR(BadInput, "not a file of Headroom's predictions", readWith(0, 'X'));
        EXPECT_ERROR(BadInput, "in format 2", readWith(8, 2));
        EXPECT_ERROR(BadInput, "incomplete or damaged", readWith(15, 0x7f));
        EXPECT_ERROR(BadInput, "of class 9", readWith(24, 9));
        for (std::size_t size = 0; size < whole.size(); ++size) {
            EXPECT_ERROR(BadInput, "predictions", readConfusion(scratch.write("cut", whole.substr(0, size))));
        }
    }

    void describesEachMetric()
    {
        QVERIFY(!metricInfo("eval_loss").greaterIsBetter);
        for (const auto& [name, value] : ClassificationMetrics(2, {}).result()) {
            QVERIFY(metricInfo(name).greaterIsBetter);
        }
        EXPECT_ERROR(BadInput, "loss, accuracy, precision, recall, f1, roc_auc", metricInfo("auc"));
        QCOMPARE(formatScore("accuracy", 0.9376), "93.8%");
        QCOMPARE(formatScore("loss", 0.22), "0.220");
        QCOMPARE(formatScore("from_a_later_version", 0.22), "0.220");
        QCOMPARE(formatScore("roc_auc", std::nullopt), "undefined");
        QCOMPARE(formatScore("loss", NAN), "undefined");
    }
};

HEADROOM_TEST(MetricsTest)

} // namespace headroom

#include "MetricsTest.moc"
