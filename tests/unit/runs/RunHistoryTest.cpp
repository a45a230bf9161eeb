#include "runs/RunHistory.h"

#include "runs/RunStory.h"
#include "tests/support/Suite.h"

#include <algorithm>
#include <cmath>

namespace headroom {
namespace {

/// Logs with a second between events.
class Log {
public:
    explicit Log(const std::string& metric = "accuracy")
        : m_start{.totalSteps = 30, .stepsPerEpoch = 10, .trainExamples = 320, .evalExamples = 80, .bestMetric = metric}
    {
        add(0, m_start);
    }

    void add(std::int64_t step, RunEvent::Body body)
    {
        m_history.add({.time = m_history.time() + 1, .step = step, .body = std::move(body)});
    }

    void train(std::int64_t first, std::int64_t last, double loss)
    {
        for (std::int64_t step = first; step <= last; ++step) {
            add(step, StepEvent{.loss = loss, .learningRate = 0.001});
            add(step, MemoryEvent{.ramBytes = 1000 * step});
        }
    }

    void score(std::int64_t step, double accuracy, bool best)
    {
        add(step, EvalEvent{.metrics = {{"accuracy", accuracy}, {"loss", 0.22}, {"roc_auc", {}}}, .best = best});
    }

    void resume(std::int64_t step)
    {
        m_start.resumed = true;
        add(step, m_start);
    }

    const RunHistory& history() const { return m_history; }

    QStringList story() const
    {
        QStringList lines;
        for (const StoryEntry& entry : storyOf(m_history)) {
            lines.append(QString::fromStdString(entry.notice.title + " | " + entry.notice.detail));
        }
        return lines;
    }

private:
    StartEvent m_start;
    RunHistory m_history;
};

Curve flatCurve(int points)
{
    Curve curve;
    for (int step = 0; step < points; ++step) {
        curve.push_back({.time = step / 2.0, .step = step, .value = 1});
    }
    return curve;
}

} // namespace

class RunHistoryTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aResumeSupersedesLaterSteps()
    {
        Log log;
        log.train(1, 10, 2);
        log.score(10, 0.5, true);
        log.train(11, 20, 9);
        log.score(20, 0.75, true);
        log.resume(10);

        const RunHistory& history = log.history();
        QCOMPARE(history.step(), 10);
        QCOMPARE(history.bestEvaluation().value_or(EvalRecord{}).step, 10);
        QCOMPARE(history.score("accuracy").size(), 1U);
        QCOMPARE(history.ram().total().back().step, 10);
        QCOMPARE(history.peakRamBytes(), 20'000);
        QVERIFY(!history.lastStep());

        log.train(11, 12, 2);
        QCOMPARE(history.loss().size(), 12U);
        QCOMPARE(history.smoothedLoss().back().value, 2.0);
    }

    void scoringAStepAgainKeepsOnePointAndTheBest()
    {
        Log log;
        log.score(10, 0.5, true);
        log.resume(10);
        log.score(10, 0.5, false);
        QCOMPARE(log.history().score("accuracy").size(), 1U);
        QCOMPARE(log.history().bestEvaluation().value_or(EvalRecord{}).step, 10);
    }

    void aSkippedStepIsMarkedAndSpoilsNoCurve()
    {
        Log log;
        log.train(1, 2, 1);
        log.add(3, StepEvent{});
        log.add(4, StepEvent{.loss = std::nan("")});
        log.train(5, 5, 1);

        const RunHistory& history = log.history();
        QCOMPARE(history.skippedSteps().size(), 2U);
        QCOMPARE(history.skippedSteps().front().step, 3);
        QCOMPARE(history.loss().size(), 3U);
        QCOMPARE(history.learningRate().size(), 5U);
        QCOMPARE(history.smoothedLoss().back().value, 1.0);
    }

    void smoothingDampsNoise()
    {
        Log log;
        for (int step = 1; step <= 100; ++step) {
            log.add(step, StepEvent{.loss = step % 2 == 0 ? 3 : 1});
        }
        QCOMPARE_LT(std::abs(log.history().smoothedLoss().back().value - 2), 0.2);
    }

    void aLateMemorySampleKeepsTheCurveInOrder()
    {
        Log log;
        log.train(1, 5, 1);
        log.add(4, MemoryEvent{.ramBytes = 1});
        QVERIFY(std::ranges::is_sorted(log.history().ram().total(), {}, &CurvePoint::step));
        QVERIFY(!log.history().usesGpu());
    }

    void thinningKeepsPeaksAndEnds()
    {
        Curve curve = flatCurve(100'000);
        curve.at(31'415).value = 50;
        curve.at(31'416).value = -50;
        for (const RunAxis axis : {RunAxis::Time, RunAxis::Step}) {
            const Curve thin = thinned(curve, axis, 0, curve.back().position(axis), 100);
            QCOMPARE_LE(thin.size(), 204U);
            QVERIFY(std::ranges::is_sorted(thin, {}, &CurvePoint::step));
            QCOMPARE(std::ranges::max(thin, {}, &CurvePoint::value).step, 31'415);
            QCOMPARE(std::ranges::min(thin, {}, &CurvePoint::value).step, 31'416);
            QVERIFY(thin.front() == curve.front() && thin.back() == curve.back());
        }
    }

    void aNarrowRangeKeepsEveryPointAndItsNeighbours()
    {
        const Curve thin = thinned(flatCurve(1000), RunAxis::Step, 500, 510, 100);
        QCOMPARE(thin.size(), 13U);
        QCOMPARE(thin.front().step, 499);
        QVERIFY(thinned({}, RunAxis::Step, 0, 1, 100).empty());
    }

    void theCursorReadsTheLastPointBeforeIt()
    {
        const Curve curve = flatCurve(10);
        QCOMPARE(pointAt(curve, RunAxis::Time, 2.4).value_or(CurvePoint{}).step, 4);
        QCOMPARE(pointAt(curve, RunAxis::Step, 3).value_or(CurvePoint{}).step, 3);
        QVERIFY(!pointAt(curve, RunAxis::Step, -1));
    }

    void csvHoldsEveryDefinedPoint()
    {
        Log log;
        log.train(1, 1, 0.5);
        log.score(1, 0.75, true);
        QCOMPARE(curvesAsCsv(log.history()), "curve,step,seconds,value\n"
                                             "loss,1,2.000,0.5\n"
                                             "smoothed_loss,1,2.000,0.5\n"
                                             "learning_rate,1,2.000,0.001\n"
                                             "eval_loss,1,4.000,0.22\n"
                                             "eval_accuracy,1,4.000,0.75\n"
                                             "ram_bytes,1,3.000,1000\n");
    }

    void theStoryIsInPlainWords()
    {
        Log log;
        log.score(0, 0.1, true);
        log.score(10, 0.9, true);
        log.add(10, CheckpointEvent{});
        log.score(15, 0.8, false);
        log.add(17, CheckpointEvent{.bytes = 329 << 20});
        log.add(17, EndEvent{.status = RunStatus::Stopped});
        QCOMPARE(log.story(), QStringList({
                                  "Started | 30 steps over 320 clips, on the CPU.",
                                  "Before training: 10.0% | The score to beat.",
                                  "New best: 90.0% | Epoch 1, 72 of 80 right.\nSaved as step-10.",
                                  "No gain: 80.0% | Step 15, 64 of 80 right. The best is still 90.0%.",
                                  "Saved step-17 | A checkpoint of 329 MiB.",
                                  "Stopped | After 17 steps, in 7 s.",
                              }));
        QCOMPARE(storyOf(log.history()).back().notice.severity, Severity::Info);
    }

    void theStoryKeepsAFailureButNotWhatItLost()
    {
        Log log;
        log.score(20, 0.9, true);
        log.add(21, EndEvent{.status = RunStatus::Failed, .message = "The disk is full."});
        log.resume(10);
        QCOMPARE(log.story().mid(1), QStringList({"Failed | The disk is full.", "Resumed | From step 10 of 30."}));
    }

    void theStoryNamesOtherMetrics_data()
    {
        QTest::addColumn<QString>("metric");
        QTest::addColumn<QString>("line");
        QTest::newRow("loss") << "loss" << "New best: loss 0.220 | Epoch 1, 72 of 80 right.";
        QTest::newRow("undefined") << "roc_auc" << "No score | Epoch 1, 72 of 80 right. ROC AUC is undefined here.";
        QTest::newRow("of a later version") << "perplexity" << "New best: loss 0.220 | Epoch 1, 72 of 80 right.";
    }

    void theStoryNamesOtherMetrics()
    {
        QFETCH(const QString, metric);
        QFETCH(const QString, line);
        Log log(metric.toStdString());
        log.score(10, 0.9, true);
        QCOMPARE(log.story().back(), line);
    }

    void theStoryOfImagesCountsPixels()
    {
        Log log;
        log.add(0, StartEvent{.evalExamples = 80, .bestMetric = "mean_iou", .task = TaskKind::ImageSegmentation});
        log.add(10, EvalEvent{.metrics = {{"accuracy", 0.9}, {"mean_iou", 0.6}}, .best = true});
        QCOMPARE(log.story().back(), "New best: mean IoU 60.0% | Step 10, 90.0% of pixels right.");
    }

    void theClockCarriesIntoHours()
    {
        QCOMPARE(formatClock(59.6), "1:00");
        QCOMPARE(formatClock(3723), "1:02:03");
    }
};

HEADROOM_TEST(RunHistoryTest)

} // namespace headroom

#include "RunHistoryTest.moc"
