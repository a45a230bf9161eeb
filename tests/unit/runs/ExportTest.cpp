#include "runs/Export.h"

#include "runs/RunWriter.h"
#include "tests/support/ExpectError.h"
#include "tests/support/FileContent.h"
#include "tests/support/Paths.h"
#include "tests/support/Suite.h"
#include "tests/unit/runs/SampleCheckpoint.h"

#include <set>

namespace fs = std::filesystem;

namespace headroom {
namespace {

using Names = std::set<std::string>;

Names namesIn(const fs::path& folder)
{
    Names names;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        names.insert(entry.path().filename().string());
    }
    return names;
}

/// A live run with checkpoints at steps 1 and 2.
struct Bench {
    Bench()
    {
        test::addCheckpoint(writer->folder(), 1);
        test::addCheckpoint(writer->folder(), 2);
        first = writer->folder().checkpoint("1");
    }

    test::ScratchFolder scratch;
    std::unique_ptr<RunWriter> writer = RunWriter::create(scratch / "run", {{"data", (scratch / "clips").string()}});
    Checkpoint first;
};

} // namespace

class ExportTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void writesTheModelAlone()
    {
        const Bench bench;
        exportCheckpoint(bench.first, bench.scratch / "new/model/", false, {});
        QCOMPARE(namesIn(bench.scratch / "new/model"), Names({"config.json", "model.safetensors"}));
        QCOMPARE(test::contentOf(bench.scratch / "new/model/model.safetensors"), "weights 1");
    }

    void overwritesOnlyAModelAndOnlyWhenAsked()
    {
        const Bench bench;
        const fs::path model = bench.scratch / "model";
        bench.scratch.write("model/config.json", "old");
        bench.scratch.write("model/pytorch_model.bin", "old");
        bench.scratch.write("model/.git/HEAD", "mine");
        for (const std::string name :
             {"tokenizer.json", "spiece.model", "preprocessor_config.json", "generation_config.json"}) {
            bench.scratch.write("model/" + name, "old");
        }
        EXPECT_ERROR(BadInput, "holds a model already", exportCheckpoint(bench.first, model, false, {}));
        QCOMPARE(test::contentOf(model / "config.json"), "old");

        exportCheckpoint(bench.first, model, true, {});
        QCOMPARE(namesIn(model), Names({".git", "config.json", "model.safetensors"}));
        QCOMPARE(test::contentOf(model / "config.json"), "{}");
        QCOMPARE(test::contentOf(model / ".git/HEAD"), "mine");
    }

    void sparesWhatIsNoExport()
    {
        const Bench bench;
        const auto overwrite = [&](const char* name) { exportCheckpoint(bench.first, bench.scratch / name, true, {}); };
        bench.scratch.write("project/config.json", "{}");
        EXPECT_ERROR(BadInput, "not a model folder", overwrite("project"));
        EXPECT_ERROR(BadInput, "not a model folder", overwrite("project/config.json"));
        EXPECT_ERROR(BadInput, "inside the data", overwrite("clips/model"));
        EXPECT_ERROR(BadInput, "checkpoints", overwrite("run"));
        EXPECT_ERROR(BadInput, "checkpoints", overwrite("run/checkpoints/step-2"));
        EXPECT_ERROR(BadInput, "needs a folder", exportCheckpoint(bench.first, "", true, {}));
    }

    void pruningInMidExportLeavesItWhole()
    {
        const Bench bench;
        const Job job{.onProgress = [&](const Progress&) { bench.writer->pruneCheckpoints(1, std::nullopt); }};
        exportCheckpoint(bench.first, bench.scratch / "model", false, job);
        QVERIFY(!fs::exists(bench.first.folder));
        QCOMPARE(test::contentOf(bench.scratch / "model/model.safetensors"), "weights 1");
        QCOMPARE(test::contentOf(bench.scratch / "model/config.json"), "{}");

        EXPECT_ERROR(BadInput, "step 1 is gone", exportCheckpoint(bench.first, bench.scratch / "late", false, {}));
        QVERIFY(!fs::exists(bench.scratch / "late"));
    }

    void stoppingLeavesNothing()
    {
        const Bench bench;
        std::stop_source stop;
        const Job job{.stop = stop.get_token(), .onProgress = [&stop](const Progress&) { stop.request_stop(); }};
        QVERIFY_THROWS_EXCEPTION(Error, exportCheckpoint(bench.first, bench.scratch / "model", false, job));
        QCOMPARE(namesIn(bench.scratch.path()), Names{"run"});
    }
};

HEADROOM_TEST(ExportTest)

} // namespace headroom

#include "ExportTest.moc"
