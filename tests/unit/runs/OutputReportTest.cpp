#include "runs/OutputReport.h"

#include "tests/support/ExpectError.h"
#include "tests/support/Paths.h"
#include "tests/support/Suite.h"

namespace fs = std::filesystem;

namespace headroom {
namespace {

using Rows = std::vector<std::int64_t>;

struct Bench {
    test::ScratchFolder scratch;
    Checkpoint checkpoint{.folder = scratch.path()};
    fs::path file = scratch / TrainingStateFolder / PredictionsFile;

    void write(const std::vector<WrittenOutput>& outputs, bool normalized = false) const
    {
        fs::create_directories(file.parent_path());
        OutputWriter writer(file, normalized);
        for (const WrittenOutput& output : outputs) {
            writer.add(output);
        }
        writer.finish();
    }

    OutputReport read(TaskKind task) const
    {
        std::optional<OutputReport> report = readOutputReport(checkpoint, task, {});
        if (!report) {
            throw failure("There is no report.");
        }
        return std::move(*report);
    }
};

Rows rowsOf(const OutputReport& report, OutputOrder order, std::string_view search = {})
{
    Rows rows;
    for (const ScoredOutput& output : arrangeOutputs(report, order, search, {})) {
        rows.push_back(output.row);
    }
    return rows;
}

} // namespace

class OutputReportTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void readsBackWhatWasWrittenEvenOnceItIsPruned()
    {
        const Bench bench;
        const std::vector<WrittenOutput> outputs{
            {.row = 9, .id = "a", .input = "two\nlines", .reference = "\"नदी\"", .hitLimit = true},
            {.row = 2, .input = std::string(700'000, 'x')}, // longer than a block
            {.row = 5, .output = "<b>x</b>"}};
        bench.write(outputs);
        const OutputReport report = bench.read(TaskKind::TextToText);
        fs::remove(bench.file);
        QCOMPARE(report.outputs.size(), outputs.size());
        for (std::size_t index = 0; index < outputs.size(); ++index) {
            QVERIFY(report.reader.at(report.outputs[index].place) == outputs[index]);
        }
        QVERIFY(!readOutputReport(bench.checkpoint, TaskKind::TextToText, {}));
    }

    void theWorstComeFirstByEitherScore()
    {
        const Bench bench;
        const std::vector<WrittenOutput> outputs{
            {.row = 3, .id = "Öl.wav", .reference = "YES", .output = "Yes."},
            {.row = 1, .reference = "a b c d", .output = "a b c", .hitLimit = true},
            {.row = 2, .reference = "", .output = "thank you"},
            {.row = 0, .reference = "no", .output = "no"}};
        bench.write(outputs, true);
        const OutputReport speech = bench.read(TaskKind::SpeechRecognition);
        QCOMPARE(speech.outputs.at(1).score, 0.25F);
        QCOMPARE(speech.outputs.at(2).score, 2.0F);
        QCOMPARE(speech.exact, 2);
        QCOMPARE(speech.cutOff, 1);
        QCOMPARE(rowsOf(speech, OutputOrder::WorstFirst), Rows({2, 1, 0, 3}));
        QCOMPARE(rowsOf(speech, OutputOrder::BestFirst), Rows({0, 3, 1, 2}));
        QCOMPARE(rowsOf(speech, OutputOrder::CutOffFirst), Rows({1, 2, 0, 3}));
        QCOMPARE(rowsOf(speech, OutputOrder::AsInData, " öL"), Rows({3}));

        bench.write(outputs, false);
        QCOMPARE(bench.read(TaskKind::SpeechRecognition).exact, 1);
        const OutputReport pairs = bench.read(TaskKind::TextToText);
        QCOMPARE(pairs.exact, 1);
        QCOMPARE(rowsOf(pairs, OutputOrder::WorstFirst), Rows({2, 3, 1, 0}));
    }

    void aFileThatCannotBeReadIsExplained()
    {
        const Bench bench;
        const auto read = [&](const std::string& content) {
            bench.scratch.write(bench.file, content);
            bench.read(TaskKind::TextToText);
        };
        const std::string header = "{\"outputs\": 1, \"normalized\": false}\n";
        EXPECT_ERROR(BadInput, "should hold a model's outputs", read(""));
        EXPECT_ERROR(BadInput, "should hold a model's outputs", read("HRPREDS\n"));
        EXPECT_ERROR(BadInput, "should hold a model's outputs", read("[1]\n"));
        EXPECT_ERROR(BadInput, "are of version 2", read("{\"outputs\": 2}\n"));
        EXPECT_ERROR(BadInput, "byte 36 does not end", read(header + "{\"row\": 1"));
        EXPECT_ERROR(BadInput, "is not JSON", read(header + "{\"row\n"));
        EXPECT_ERROR(BadInput, "is not an output", read(header + "{\"row\": \"x\"}\n"));
        EXPECT_ERROR(BadInput, "is not an output", read(header + "7\n"));
    }
};

HEADROOM_TEST(OutputReportTest)

} // namespace headroom

#include "OutputReportTest.moc"
