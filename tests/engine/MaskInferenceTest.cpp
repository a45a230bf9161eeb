#include "formats/AtomicWrite.h"
#include "tests/engine/TinyImages.h"
#include "tests/support/Paths.h"
#include "tests/support/Pictures.h"
#include "tests/support/Suite.h"

#include <ATen/ATen.h>

#include <QTest>

#include <thread>

namespace fs = std::filesystem;

namespace headroom::test {
namespace {

std::vector<Prediction> predictTo(const fs::path& model, const PredictionInputs& inputs)
{
    std::vector<Prediction> predictions;
    engine().predict(forModel(model), inputs, [&](const Prediction& each) { predictions.push_back(each); }, {});
    return predictions;
}

fs::path checkpointOn(const fs::path& data, const Options& changes = {})
{
    const Options options = Options{{"data", data.string()}}.overriddenBy(changes);
    return RunFolder(train(tinyImageRun(data.string() + "-run", options)).folder).checkpoint().folder;
}

/// Writes two pairs whose masks hold these values, and gives the checkpoint of a run on them.
fs::path trainedOn(const fs::path& data, const std::vector<std::uint32_t>& values, const Options& changes = {})
{
    writePair(data, "a.png", values);
    writePair(data, "b.png", values);
    return checkpointOn(data, changes);
}

/// A copy, as Transformers would have saved it.
fs::path foreign(const fs::path& model, const fs::path& to)
{
    fs::remove_all(model / TrainingStateFolder);
    return editedCopy(model, to, {{"mask_values", nullptr}, {"class_colors", nullptr}});
}

} // namespace

/// How a trained model meets other masks, and where its own go.
class MaskInferenceTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aMaskOf0And255IsTwoClassesOnlyIfItWasInTraining()
    {
        const ScratchFolder scratch;
        const fs::path binary = trainedOn(scratch / "binary", {0, 255});
        const fs::path holed = trainedOn(scratch / "holed", {0, 1, 255});
        writePair(scratch / "blank", "a.png", {255});
        writePair(scratch / "other", "a.png", {0, 1, 2});

        QCOMPARE(evaluate(binary, scratch / "binary").iouByClass.size(), 2U);
        QVERIFY(evaluate(binary, scratch / "blank").iouByClass.at(1).second.has_value());
        EXPECT_ERROR(BadInput, "Every pixel of the validation masks is ignored", evaluate(holed, scratch / "blank"));
        QCOMPARE(evaluate(holed, scratch / "binary").examples, 2);
        EXPECT_ERROR(BadInput, "the class `2`, which the model does not know", evaluate(holed, scratch / "other"));
        EXPECT_ERROR(BadInput, "which the model does not know", evaluate(binary, scratch / "holed"));
    }

    void classesAreMatchedByNameOrElseByNumber()
    {
        const ScratchFolder scratch;
        const fs::path model = segFormerFixture("model");
        writePair(scratch / "numbered", "a.png", {0, 1, 2});
        writePair(scratch / "named", "a.png", {2, 0, 1});
        scratch.write("named/classes.txt", "road\nroof\nfield\n");
        QCOMPARE(evaluate(model, scratch / "named").metrics, evaluate(model, scratch / "numbered").metrics);
        scratch.write("named/classes.txt", "road\nroof\nlava\n");
        EXPECT_ERROR(BadInput, "the class `lava`", evaluate(model, scratch / "named"));
    }

    void valuesFarApartAreStillNumbers()
    {
        const ScratchFolder scratch;
        std::string names;
        for (int label = 0; label < 21; ++label) {
            names += fmt::format("kind {}\n", label);
        }
        scratch.write("named/classes.txt", names);
        const fs::path model = trainedOn(scratch / "named", {0, 20});
        const Scores wanted = evaluate(model, scratch / "named").metrics;
        fs::remove(scratch / "named/classes.txt");
        QCOMPARE(evaluate(model, scratch / "named", {{"ignore_index", 255}}).metrics, wanted);
        QCOMPARE(evaluate(foreign(model, scratch / "foreign"), scratch / "named").metrics, wanted);
    }

    void aClassThatTrainingIgnoredStaysIgnored_data()
    {
        QTest::addColumn<bool>("named");
        QTest::newRow("named") << true;
        QTest::newRow("unnamed") << false;
    }

    void aClassThatTrainingIgnoredStaysIgnored()
    {
        QFETCH(const bool, named);
        const ScratchFolder scratch;
        if (named) {
            scratch.write("data/classes.txt", "other\nroad\nroof\n");
        }
        const fs::path model = trainedOn(scratch / "data", {0, 1, 2}, {{"ignore_index", 0}});
        const Scores wanted = evaluate(model, scratch / "data", {{"ignore_index", 0}}).metrics;
        QCOMPARE(evaluate(model, scratch / "data").metrics, wanted);
        QCOMPARE(evaluate(model, scratch / "data", {{"reduce_labels", false}}).metrics, wanted);
        QCOMPARE_NE(evaluate(model, scratch / "data", {{"ignore_index", -1}}).metrics, wanted);
    }

    void coloursAreThoseOfTraining()
    {
        const ScratchFolder scratch;
        const auto paint = [&](const char* folder, const std::vector<std::uint32_t>& colours) {
            for (const char* name : {"a.png", "b.png"}) {
                writePair(scratch / folder, name, {0});
                writeMask(scratch / folder / "annotations" / name, stripedMask(Small, colours), MaskPng::Colour);
            }
        };
        paint("all", {0x0000FF, 0x00FF00, 0xFF0000});
        paint("some", {0x00FF00, 0xFF0000});
        writePair(scratch / "numbered", "a.png", {1, 2});
        writePair(scratch / "numbered", "b.png", {1, 2});
        const fs::path model = checkpointOn(scratch / "all");
        const Scores scores = evaluate(model, scratch / "some").metrics;
        const Json names = {{"id2label", {{"0", "sea"}, {"1", "grass"}, {"2", "roof"}}}};
        const fs::path other = editedCopy(foreign(model, scratch / "foreign"), scratch / "named", names);
        QCOMPARE(evaluate(other, scratch / "numbered").metrics, scores);
        EXPECT_ERROR(BadInput, "which the model does not know", evaluate(other, scratch / "all"));
    }

    void reducedLabelsAreKeptWithTheModel()
    {
        const ScratchFolder scratch;
        scratch.write("data/classes.txt", "sea\ngrass\nroof\n");
        const fs::path model = trainedOn(scratch / "data", {0, 1, 2, 3}, {{"reduce_labels", true}});
        QCOMPARE(readJsonFile(model / "config.json").at("id2label").size(), 3U);
        const Scores wanted = evaluate(model, scratch / "data", {{"reduce_labels", true}}).metrics;
        fs::remove(scratch / "data/classes.txt");
        const fs::path other = foreign(model, scratch / "foreign");
        QCOMPARE(evaluate(other, scratch / "data").metrics, wanted);

        Json old = readJsonFile(other / "preprocessor_config.json");
        old.erase("do_reduce_labels");
        old["reduce_labels"] = true;
        old["size"] = Json::array({Small.height, Small.width});
        writeFileAtomically(other / "preprocessor_config.json", toText(old));
        QCOMPARE(evaluate(other, scratch / "data").metrics, wanted);

        const RunSummary further = train(tinyImageRun(scratch / "further", {{"model", other.string()}}));
        QVERIFY(std::ranges::any_of(eventsOf<Notice>(further.folder), [](const auto& each) {
            return each.second.title == "The model was trained on reduced labels";
        }));
    }

    void aCallThatWaitsForAnotherCanBeStopped()
    {
        const ScratchFolder scratch;
        const Options options = forModel(segFormerFixture("model"));
        const PredictionInputs inputs{.paths = {segFormerFixture("data/images/val/val0.png")},
                                      .maskFolder = scratch / "out"};
        bool wasStopped = false;
        const auto whileBusy = [&](const Prediction& /*first*/) {
            const std::jthread other([&](const std::stop_token& stop) {
                try {
                    engine().predict(options, inputs, [](const Prediction&) {}, {.stop = stop});
                } catch (const Error& error) {
                    wasStopped = error.kind() == ErrorKind::Stopped;
                }
            }); // stopped and joined here, while the first call still has the worker
        };
        engine().predict(options, inputs, whileBusy, {});
        QVERIFY(wasStopped);
    }

    void masksReplaceNothingUnasked()
    {
        const ScratchFolder scratch;
        const fs::path model = segFormerFixture("model");
        for (const char* name : {"in/a.png", "in/a.jpg", "in/deep/a.png"}) {
            writeImage(scratch / name, plainImage(Small));
        }
        scratch.write("in/broken.png", "no picture");
        const PredictionInputs inputs{.paths = {scratch / "in"}, .maskFolder = scratch / "out"};
        QCOMPARE(std::ranges::count(predictTo(model, inputs), "", &Prediction::error), 3);
        for (const char* name : {"out/a.png.png", "out/a.jpg.png", "out/deep/a.png"}) {
            QCOMPARE(labelsIn(scratch / name).sizes().vec(), (Shape{Small.height, Small.width}));
        }
        EXPECT_ERROR(BadInput, "add --overwrite", predictTo(model, inputs));
        EXPECT_ERROR(BadInput, "lies inside",
                     predictTo(model, {.paths = inputs.paths, .maskFolder = scratch / "in/masks"}));
        EXPECT_ERROR(
            BadInput, "would replace the image",
            predictTo(model, {.paths = {scratch / "in/a.png"}, .maskFolder = scratch / "in", .overwritesMasks = true}));

        const auto named = [&](std::vector<fs::path> paths, const char* target) {
            predictTo(model, {.paths = std::move(paths), .maskFolder = scratch / target, .overwritesMasks = true});
        };
        writeImage(scratch / "in/broken.jpg", plainImage(Small));
        writeImage(scratch / "in/a.jpg.png", plainImage(Small));
        writeImage(scratch / "in/deep/deep/q.jpg", plainImage(Small));
        writeImage(scratch / "in/deep/r.jpg", plainImage(Small));
        EXPECT_ERROR(BadInput, "would replace the image",
                     named({scratch / "in/broken.jpg", scratch / "in/broken.png"}, "in"));
        EXPECT_ERROR(BadInput, "lies inside", named({scratch / "in/deep/r.jpg"}, "in/deep"));
        EXPECT_ERROR(BadInput, "lies inside", named({scratch / "in/deep"}, "in"));
        EXPECT_ERROR(BadInput, "would both have the mask", named({scratch / "in"}, "out"));
        EXPECT_ERROR(BadInput, "A mask is a PNG", named({scratch / "in/a.png"}, "one.jpg"));

        const PredictionInputs one{.paths = {scratch / "in/a.png"}};
        QCOMPARE_NE(predictTo(model, one).at(0).mask, predictTo(model, one).at(0).mask);
        QCOMPARE(predictTo(model, {.paths = one.paths, .maskFolder = scratch / "one.png"}).at(0).mask.filename(),
                 "one.png");
    }
};

HEADROOM_TEST(MaskInferenceTest)

} // namespace headroom::test

#include "MaskInferenceTest.moc"
