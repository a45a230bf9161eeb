#include "core/Json.h"
#include "core/RunEvent.h"
#include "core/RunSummary.h"
#include "core/Units.h"
#include "core/WholeNumbers.h"
#include "tests/support/ExpectError.h"
#include "tests/support/Paths.h"
#include "tests/support/Suite.h"

namespace headroom {

/// How values are written down, for people and for programs.
class NotationTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void bytes()
    {
        QCOMPARE(formatBytes(0), "0 B");
        QCOMPARE(formatBytes(1536), "1.5 KiB");
        QCOMPARE(formatBytes(329LL << 20), "329 MiB");
        QCOMPARE(formatBytes(1023LL << 20), "1.0 GiB");
        QCOMPARE(formatBytes(15'872LL << 20), "15.5 GiB");
        QCOMPARE(formatBytes(std::numeric_limits<std::int64_t>::max()), "8.0 EiB");
    }

    void sizesAreReadAsPeopleWriteThem()
    {
        QCOMPARE(parseBytes("2GiB"), 2LL << 30);
        QCOMPARE(parseBytes("1.5 GB"), 1'500'000'000);
        QCOMPARE(parseBytes("800m"), 800LL << 20);
        QCOMPARE(parseBytes("4096"), 4096);
        for (const char* wrong : {"", "GiB", "-1G", "2 gigs", "1e30", "nan"}) {
            QVERIFY2(!parseBytes(wrong), wrong);
        }
        for (const std::int64_t size : {1LL, 1280LL << 20, 1101LL << 20, 1'500'000'000LL, 1'234'567'891LL}) {
            QCOMPARE(parseBytes(bytesAsText(size)), size);
        }
        QCOMPARE(bytesAsText(1280LL << 20), "1.25GiB");
    }

    void estimatesAreRound()
    {
        QCOMPARE(formatEstimate(0.2), "1 s");
        QCOMPARE(formatEstimate(43), "45 s");
        QCOMPARE(formatEstimate(286), "5 min");
        QCOMPARE(formatEstimate(9000), "2.5 h");
    }

    void durationsRoundIntoTheNextUnit()
    {
        QCOMPARE(formatDuration(0.42), "0.4 s");
        QCOMPARE(formatDuration(41.2), "41 s");
        QCOMPARE(formatDuration(59.7), "1 min");
        QCOMPARE(formatDuration(286), "4 min 46 s");
        QCOMPARE(formatDuration(1990), "33 min");
        QCOMPARE(formatDuration(3599), "1 h");
        QCOMPARE(formatDuration(7500), "2 h 5 min");
        QCOMPARE(formatDuration(std::nan("")), "unknown");
    }

    void counts()
    {
        QCOMPARE(formatCount(-1'234'567), "-1,234,567");
        QCOMPARE(countOf(1, "clip"), "1 clip");
        QCOMPARE(countOf(3000, "clip"), "3,000 clips");
        QCOMPARE(countOf(0, "class", "classes"), "0 classes");
    }

    void readsJsonAsPythonWritesIt()
    {
        const Json json = parseJson("\xEF\xBB\xBF[NaN, -Infinity, Infinity, \"a \\\" NaN\"]", "test");
        QCOMPARE(json, Json::array({nullptr, nullptr, nullptr, "a \" NaN"}));
    }

    void refusesBrokenJson()
    {
        EXPECT_ERROR(BadInput, "run.json is not valid JSON: line 2, column 8",
                     parseJson("{\n  \"a\": ,\n}", "run.json"));
        EXPECT_ERROR(BadInput, "not valid JSON", parseJson("\"open\\", "run.json"));
        EXPECT_ERROR(BadInput, "not valid JSON", parseJson("1e999", "run.json"));
        EXPECT_ERROR(BadInput, "deep", parseJson(std::string(100'000, '['), "run.json"));
    }

    void aFileIsReadNoFurtherThanAZeroByte()
    {
        const test::ScratchFolder folder;
        const std::string refusedIfRead(1'000, '[');
        QCOMPARE(readJsonFile(folder.write("config.json", std::string("[1]\0", 4) + refusedIfRead)), Json::array({1}));
    }

    void aWholeNumberNeverWrapsAround()
    {
        QCOMPARE(wholeNumber<int>(-2'147'483'648), std::numeric_limits<int>::min());
        QCOMPARE(wholeNumber(3.0), 3);
        QCOMPARE(wholeNumber(WholeNumberLimit - 1), WholeNumberLimit - 1);
        QVERIFY_THROWS_EXCEPTION(Json::out_of_range, wholeNumber<int>(2'147'483'648));
        QVERIFY_THROWS_EXCEPTION(Json::out_of_range, wholeNumber<std::size_t>(-1));
        QVERIFY_THROWS_EXCEPTION(Json::out_of_range, wholeNumber(-WholeNumberLimit));
        QVERIFY_THROWS_EXCEPTION(Json::out_of_range, wholeNumbers<std::uint8_t>(Json::array({1, 256})));
        QVERIFY_THROWS_EXCEPTION(Json::type_error, wholeNumber("3"));
        EXPECT_ERROR(BadInput, "1e+300 is out of range", runSummaryFromJson({{"status", "failed"}, {"steps", 1e300}}));
    }

    void writesNamesThatAreNotUtf8() { QCOMPARE(toText("caf\xE9!"), "\"caf\xEF\xBF\xBD!\""); }

    void everyEventComesBackAsItWas()
    {
        const std::vector<std::pair<std::string, RunEvent::Body>> bodies{
            {"start", StartEvent{.totalSteps = 1,
                                 .stepsPerEpoch = 2,
                                 .trainExamples = 3,
                                 .evalExamples = 4,
                                 .batchSize = 5,
                                 .microBatchSize = 6,
                                 .modelTitle = "m",
                                 .dataTitle = "d",
                                 .device = "cpu",
                                 .bestMetric = "f1"}},
            {"resume", StartEvent{.resumed = true}},
            {"phase", PhaseEvent{.phase = Phase::Evaluate, .done = 1, .total = 2}},
            {"step", StepEvent{.epoch = 1,
                               .loss = 2,
                               .learningRate = 3,
                               .gradientNorm = 4,
                               .examplesPerSecond = 5,
                               .secondsLeft = 6}},
            {"step", StepEvent{}},
            {"eval", EvalEvent{.metrics = {{"f1", 0.5}, {"roc_auc", std::nullopt}}, .seconds = 2, .best = true}},
            {"checkpoint", CheckpointEvent{.bytes = 1LL << 40}},
            {"memory", MemoryEvent{.ramBytes = 1,
                                   .ramAvailableBytes = 2,
                                   .ramTotalBytes = 3,
                                   .vramBytes = 4,
                                   .vramAvailableBytes = 5,
                                   .vramTotalBytes = 6,
                                   .ramOwners = ownerBytesFromJson({{"weights", 1}}),
                                   .vramOwners = ownerBytesFromJson({{"gradients", 3}, {"cached", 1}}),
                                   .largestOther = MemoryHolder{.name = "python3", .pid = 7, .bytes = 8}}},
            {"recovery", RecoveryEvent{.phase = Phase::Evaluate, .cause = "a", .change = "b"}},
            {"notice", Notice{.severity = Severity::Warning, .title = "a", .detail = "b\nc"}},
            {"end", EndEvent{.status = RunStatus::Stopped, .message = "why"}}};
        for (const auto& [type, body] : bodies) {
            const Json json = toJson(RunEvent{.time = 1.5, .step = 9, .body = body});
            QCOMPARE(json.at("type"), Json(type));
            QCOMPARE(toJson(runEventFromJson(Json::parse(toText(json))).value_or(RunEvent{})).dump(), json.dump());
        }
    }

    void passesOverWhatIsNoEvent()
    {
        QVERIFY(!runEventFromJson({{"type", "later"}, {"step", 1}}));
        QVERIFY(!runEventFromJson({{"type", "eval"}, {"step", 1}}));
        QVERIFY(!runEventFromJson({{"type", "step"}, {"step", "one"}, {"learning_rate", 1}}));
        QVERIFY(!runEventFromJson(3));
    }

    void aSummaryHasItsPublicKeys()
    {
        const Json json = toJson(RunSummary{.folder = "/runs/a",
                                            .status = RunStatus::Finished,
                                            .steps = 12,
                                            .best = ScoredStep{.step = 6, .metrics = {{"accuracy", 0.75}}},
                                            .peakBytes = 1LL << 33});
        QCOMPARE(json.at("status"), Json("finished"));
        QCOMPARE(json.at("steps"), Json(12));
        QCOMPARE(json.at("best"), Json({{"step", 6}, {"metrics", {{"accuracy", 0.75}}}}));
        QVERIFY(json.at("last").is_null());
        QVERIFY(json.at("memory").at("budget_bytes").is_null());
        QVERIFY(json.at("memory").at("predicted_peak_bytes").is_null());
        QCOMPARE(json.at("memory").at("peak_bytes"), Json(1LL << 33));
        QCOMPARE(toJson(runSummaryFromJson(json)), json);
        EXPECT_ERROR(BadInput, "asleep", runSummaryFromJson({{"status", "asleep"}}));
    }
};

HEADROOM_TEST(NotationTest)

} // namespace headroom

#include "NotationTest.moc"
