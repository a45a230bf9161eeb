#include "metrics/ClassCurve.h"
#include "metrics/ClassIntervals.h"
#include "metrics/OutputFile.h"
#include "runs/CheckpointReport.h"
#include "runs/ScoreIntervals.h"
#include "tests/support/Paths.h"
#include "tests/support/Suite.h"

#include <algorithm>
#include <cmath>

namespace headroom {
namespace {

Json references()
{
    return readJsonFile(test::fixture("intervals.json"));
}

/// For "metrics.json/ties".
Json caseNamed(const QByteArray& name)
{
    const QByteArrayList parts = name.split('/');
    return readJsonFile(test::fixture(parts.front().toStdString())).at(parts.back().toStdString());
}

PredictionReader predictionsIn(const Json& given)
{
    const bool several = given.contains("truths");
    const auto probabilities = given["probabilities"].get<std::vector<std::vector<float>>>();
    PredictionWriter writer(static_cast<int>(probabilities.front().size()), {}, several);
    for (int row = 0; row < std::ssize(probabilities); ++row) {
        writer.add(
            {.row = row,
             .label = several ? 0 : given["labels"][row].get<int>(),
             .probabilities = probabilities[row],
             .truths = several ? given["truths"][row].get<std::vector<std::uint8_t>>() : std::vector<std::uint8_t>()});
    }
    return writer.finish();
}

/// Of three classes, each of whose probabilities leans towards the truth.
PredictionReader drawPredictions(std::int64_t seed, int examples)
{
    Random random(seed, Stream::Demo);
    PredictionWriter writer(3, {}, /*multiLabel=*/true);
    for (int row = 0; row < examples; ++row) {
        std::vector<std::uint8_t> truths;
        std::vector<float> probabilities;
        for (const double share : {0.5, 0.3, 0.2}) {
            truths.push_back(random.uniform() < share ? 1 : 0);
            probabilities.push_back(static_cast<float>(1 / (1 + std::exp(1 - random.normal() - (2 * truths.back())))));
        }
        writer.add({.row = row, .probabilities = probabilities, .truths = truths});
    }
    return writer.finish();
}

double areaUnder(const std::vector<OperatingPoint>& points)
{
    double area = 0;
    for (std::size_t index = 1; index < points.size(); ++index) {
        area += (points[index].falseAlarms - points[index - 1].falseAlarms) *
                (points[index].recall + points[index - 1].recall) / 2;
    }
    return area;
}

bool isNear(Interval interval, const Json& expected, double slack)
{
    return std::abs(interval.low - expected[0].get<double>()) < slack &&
           std::abs(interval.high - expected[1].get<double>()) < slack;
}

void addCases(bool withCurves)
{
    QTest::addColumn<QByteArray>("name");
    const Json all = references();
    for (const auto& [name, reference] : all.items()) {
        if (reference.contains("curves") && (!withCurves || !reference["curves"].empty())) {
            QTest::newRow(name.c_str()) << QByteArray::fromStdString(name);
        }
    }
}

} // namespace

class IntervalsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void curvesMatchScikitLearn_data() { addCases(true); }

    void curvesMatchScikitLearn()
    {
        QFETCH(const QByteArray, name);
        const Json expected = references().at(name.toStdString())["curves"];
        const std::vector<ClassCurve> curves = traceClasses(predictionsIn(caseNamed(name)), {});
        QCOMPARE(curves.size(), expected.size());
        for (std::size_t label = 0; label < curves.size(); ++label) {
            const ClassCurve& curve = curves[label];
            QCOMPARE(curve.points.empty(), expected[label].is_null());
            if (curve.points.empty()) {
                continue;
            }
            QCOMPARE(curve.areas.averagePrecision.value_or(-1), expected[label]["average_precision"].get<double>());
            const auto isIn = [&](const OperatingPoint& point) {
                return std::ranges::any_of(expected[label]["points"], [&](const Json& known) {
                    return std::max({std::abs(point.recall - known[0].get<float>()),
                                     std::abs(point.falseAlarms - known[1].get<float>()),
                                     std::abs(point.precision - known[2].get<float>())}) < 1e-4;
                });
            };
            QVERIFY(std::ranges::all_of(curve.points, isIn));
            if (const Json& area = expected[label]["roc_auc"]; !area.is_null()) {
                QCOMPARE(curve.areas.rocAuc.value_or(-1), area.get<double>());
                QCOMPARE_LT(std::abs(areaUnder(curve.points) - area.get<double>()), 1e-6); // so no corner is missing
            }
        }
    }

    void aLongCurveIsThinnedAndKeepsItsArea()
    {
        for (const ClassCurve& curve : traceClasses(drawPredictions(0, 20'000), {})) {
            QCOMPARE_LE(std::ssize(curve.points), MostCurvePoints);
            QCOMPARE(curve.points.front().recall + curve.points.front().falseAlarms, 0);
            QCOMPARE(curve.points.back().recall + curve.points.back().falseAlarms, 2);
            QCOMPARE_LT(std::abs(areaUnder(curve.points) - curve.areas.rocAuc.value_or(0)), 2e-4);
        }
    }

    void intervalsMatchTheReference_data() { addCases(false); }

    void intervalsMatchTheReference()
    {
        QFETCH(const QByteArray, name);
        const Json given = caseNamed(name);
        const Json expected = references().at(name.toStdString())["intervals"];
        const Intervals intervals =
            classIntervals(predictionsIn(given), memberOr(given, "thresholds", std::vector<float>()), {});
        QCOMPARE(intervals.size(), expected.size());
        for (const auto& [metric, interval] : intervals) {
            QVERIFY2(isNear(interval, expected.at(metric), 1e-6), metric.c_str());
        }
    }

    void intervalsOfEightyExamplesHoldTheTrueScore()
    {
        constexpr int Trials = 2000;
        const std::vector thresholds(3, 0.5F);
        const Scores truth = scoreLabels(drawPredictions(0, 100'000), thresholds).scores();
        std::map<std::string, int> held;
        for (int trial = 1; trial <= Trials; ++trial) {
            for (const auto& [metric, interval] : classIntervals(drawPredictions(trial, 80), thresholds, {})) {
                held[metric] += interval.low <= truth.at(metric) && truth.at(metric) <= interval.high ? 1 : 0;
            }
        }
        QCOMPARE(held.size(), 6U);
        for (const auto& [metric, times] : held) {
            qInfo("%s: %d of %d", metric.c_str(), times, Trials);
            QVERIFY2(times >= 0.92 * Trials && times <= 0.98 * Trials, metric.c_str());
        }
    }

    void theBootstrapMatchesSciPy()
    {
        const Json corpus = caseNamed("text-metrics.json/close");
        const test::ScratchFolder scratch;
        const Checkpoint checkpoint{.folder = scratch.path()};
        std::filesystem::create_directory(scratch / TrainingStateFolder);
        OutputWriter writer(predictionsOf(checkpoint), /*normalized=*/false);
        for (std::size_t row = 0; row < corpus["outputs"].size(); ++row) {
            writer.add({.reference = corpus["references"][row], .output = corpus["outputs"][row]});
        }
        Intervals intervals = readScoreIntervals(checkpoint, TaskKind::TextToText, {});
        intervals.merge(readScoreIntervals(checkpoint, TaskKind::SpeechRecognition, {}));
        QCOMPARE(intervals.size(), 4U);
        for (const auto& [metric, interval] : intervals) {
            // The two draw other resamples.
            QVERIFY2(isNear(interval, references()["texts"][metric], 0.07 * (interval.high - interval.low)),
                     metric.c_str());
        }
    }

    void pooledExamplesGiveTheIntervalOfTheirMean()
    {
        Bootstrap alike(RatioTally{});
        Bootstrap sorted(RatioTally{});
        for (int example = 0; example < 40'000; ++example) {
            alike.next().merge({.part = 0.3, .whole = 1});
            sorted.next().merge({.part = example < 20'000 ? 0.0 : 1.0, .whole = 1});
        }
        QVERIFY(!alike.interval({}));
        // 1.96 deviations of 0.5 / 200.
        QVERIFY(isNear(sorted.interval({}).value_or(Interval()), {0.4951, 0.5049}, 0.0005));
    }
};

HEADROOM_TEST(IntervalsTest)

} // namespace headroom

#include "IntervalsTest.moc"
