#include "runs/Export.h"

#include "runs/RunWriter.h"
#include "system/Folders.h"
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
        const ExportCheck check = exportCheckpoint(bench.first, bench.scratch / "new/model/", false, {});
        QCOMPARE(std::tuple(check.files, check.tensors, check.jsonFiles), std::tuple(3L, 1L, 2L));
        QCOMPARE(check.bytes, folderBytes(bench.scratch / "new/model"));
        QCOMPARE(namesIn(bench.scratch / "new/model"),
                 Names({"config.json", "model.safetensors", "preprocessor_config.json"}));
        QCOMPARE(test::textOfWeights(bench.scratch / "new/model"), "weights 1");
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
        QCOMPARE(namesIn(model), Names({".git", "config.json", "model.safetensors", "preprocessor_config.json"}));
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
        QCOMPARE(test::textOfWeights(bench.scratch / "model"), "weights 1");
        QCOMPARE(test::contentOf(bench.scratch / "model/config.json"), "{}");

        EXPECT_ERROR(BadInput, "step 1 is gone", exportCheckpoint(bench.first, bench.scratch / "late", false, {}));
        QVERIFY(!fs::exists(bench.scratch / "late"));
    }

    void aBadCopyIsCaughtAndReplacesNothing_data()
    {
        QTest::addColumn<QString>("fault");
        for (const char* fault : {"altered", "shortened", "lengthened", "lost"}) {
            QTest::newRow(fault) << fault;
        }
    }

    void aBadCopyIsCaughtAndReplacesNothing()
    {
        QFETCH(const QString, fault);
        const Bench bench;
        const fs::path model = bench.scratch / "exports/model";
        exportCheckpoint(bench.writer->folder().checkpoint("2"), model, false, {});
        const auto spoil = [&](const Progress& progress) {
            if (progress.activity != "Exporting" || progress.done < progress.total) {
                return;
            }
            const fs::path copy = fs::path("exports") / *namesIn(model.parent_path()).begin() / "model.safetensors";
            std::string bytes = test::contentOf(bench.scratch / copy);
            bytes.pop_back();
            bench.scratch.write(copy, bytes + (fault == "altered" ? "7" : "") + (fault == "lengthened" ? "1!" : ""));
            if (fault == "lost") {
                fs::remove(bench.scratch / copy);
            }
        };
        EXPECT_ERROR(Failed, "The copy of model.safetensors differs",
                     exportCheckpoint(bench.first, model, true, {.onProgress = spoil}));
        QCOMPARE(test::textOfWeights(model), "weights 2");
        QCOMPARE(namesIn(model.parent_path()), Names{"model"});
    }

    void aDamagedCheckpointIsCaughtAndReplacesNothing_data()
    {
        QTest::addColumn<QString>("content"); // null to remove the file
        QTest::newRow("model.safetensors") << "version https://git-lfs.github.com/spec/v1\n";
        QTest::newRow("adapter/adapter_model.safetensors") << "torn";
        QTest::newRow("config.json") << "{\"id2label\": ";
        QTest::newRow("generation_config.json") << "[]";
        QTest::newRow("tokenizer.json") << "{\"model\"";
        QTest::newRow("preprocessor_config.json") << QString();
    }

    void aDamagedCheckpointIsCaughtAndReplacesNothing()
    {
        QFETCH(const QString, content);
        const Bench bench;
        const fs::path model = bench.scratch / "model";
        exportCheckpoint(bench.writer->folder().checkpoint("2"), model, false, {});
        const fs::path file = bench.scratch.write(bench.first.folder / QTest::currentDataTag(), content.toStdString());
        if (content.isNull()) {
            fs::remove(file);
        }
        EXPECT_ERROR(BadInput, "step-1 is damaged", exportCheckpoint(bench.first, model, true, {}));
        EXPECT_ERROR(BadInput, QTest::currentDataTag(), exportCheckpoint(bench.first, model, true, {}));
        QCOMPARE(test::textOfWeights(model), "weights 2");
        QCOMPARE(namesIn(bench.scratch.path()), Names({"model", "run"}));
    }

    void weightsThatAreCutShortAreCaught()
    {
        const Bench bench;
        const fs::path weights = bench.first.folder / "model.safetensors";
        fs::resize_file(weights, fs::file_size(weights) - 1);
        EXPECT_ERROR(BadInput, "cut short", exportCheckpoint(bench.first, bench.scratch / "model", false, {}));
        QCOMPARE(namesIn(bench.scratch.path()), Names{"run"});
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
