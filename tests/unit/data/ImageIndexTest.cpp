#include "data/SoundChecks.h"
#include "data/images/Alignment.h"
#include "data/images/ImageChecks.h"
#include "data/images/ImageSummary.h"
#include "image/ImageFile.h"
#include "tests/shards/ImageShardWriter.h"
#include "tests/support/ExpectError.h"
#include "tests/support/FakeDatasetHub.h"
#include "tests/support/FileContent.h"
#include "tests/support/Suite.h"
#include "tests/unit/data/Album.h"
#include "tests/unit/data/TextExamples.h"

namespace fs = std::filesystem;

namespace headroom {

using namespace test;

namespace {

constexpr ImageSize Stored{.width = 32, .height = 16};

/// Its first quarter is white, so that each orientation looks different.
RawMask cornerMask(ImageSize size)
{
    RawMask mask{.size = size};
    for (int pixel = 0; pixel < size.pixels(); ++pixel) {
        mask.values.push_back(pixel % size.width < size.width / 2 && pixel / size.width < size.height / 2 ? 1 : 0);
    }
    return mask;
}

Image cornerImage()
{
    Image image{.size = Stored};
    for (const std::uint32_t value : cornerMask(Stored).values) {
        image.rgb.insert(image.rgb.end(), 3, value == 0 ? 0 : 255);
    }
    return image;
}

bool linesUp(const Dataset& dataset, std::int64_t row)
{
    const Image image = imageOf(dataset, row);
    const Mask mask = maskOf(dataset, row);
    std::vector<PixelLabel> bright;
    for (std::size_t at = 0; at < image.rgb.size(); at += 3) {
        bright.push_back(image.rgb[at] > 127 ? 1 : 0);
    }
    return image.size == dataset.entries[row].image && mask == Mask{.size = image.size, .labels = bright};
}

std::vector<std::vector<std::string>> shapeRows(int count, std::uint64_t firstSeed = 0, int side = 16)
{
    std::vector<std::vector<std::string>> rows;
    for (int row = 0; row < count; ++row) {
        const ImagePair pair = shapes(firstSeed + row, {.width = side, .height = side});
        rows.push_back(
            {encodeImage(pair.image), pngOf(rawMaskOf(pair.mask)), pngOf(stripedMask(pair.image.size, {0, 5}))});
    }
    return rows;
}

} // namespace

class ImageIndexTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aTurnedPhotoLinesUpWithItsMask()
    {
        Album album;
        for (int orientation = 5; orientation <= 8; ++orientation) {
            writeImage(album / fmt::format("images/{}.jpg", orientation), cornerImage(), orientation);
            writeMask(album / fmt::format("masks/{}.png", orientation),
                      cornerMask(orientation == 7 ? ImageSize{.width = 8, .height = 4} : Stored));
        }
        Image another = cornerImage();
        another.rgb.back() = 90;
        writeImage(album / "images/upright.jpg", another, 5);
        writeMask(album / "masks/upright.png", cornerMask({.width = 16, .height = 32}));
        const Dataset dataset = album.openWhole();
        QCOMPARE(kindsOf(dataset), "mask_turned mask_scaled");
        QCOMPARE(dataset.problems.front().clips.size(), 4U);
        QCOMPARE(dataset.images->trainPixels, (std::vector<std::int64_t>{1920, 640}));
        for (std::int64_t row = 0; row < 5; ++row) {
            QVERIFY2(linesUp(dataset, row), dataset.entries[row].id.c_str());
        }

        writeImage(album / "images/5.jpg", cornerImage(), 3);
        QCOMPARE(itemsOf(album.openWhole(), "orientation_unclear"), "images/5.jpg");
    }

    void aMaskOfAnotherSizeIsScaledOrReported()
    {
        Album album;
        for (const auto& [name, size] : {std::pair("a", ImageSize{.width = 64, .height = 32}),
                                         std::pair("b", ImageSize{.width = 16, .height = 32}),
                                         std::pair("c", ImageSize{.width = 30, .height = 16})}) {
            writeImage(album / fmt::format("images/{}.png", name), cornerImage());
            writeMask(album / fmt::format("masks/{}.png", name), cornerMask(size));
        }
        const Dataset dataset = album.openWhole();
        QCOMPARE(pairsOf(dataset), "images/a.png>masks/a.png");
        QVERIFY(linesUp(dataset, 0));
        QCOMPARE(itemsOf(dataset, "mask_size"), "images/b.png images/c.png");
        QVERIFY(haveSameProportions({.width = 500, .height = 333}, {.width = 250, .height = 167}));
    }

    void damageAndCopiesAreReported()
    {
        Album album;
        writeShapes(album.path(), Stored, 4, 1);
        album.write("images/train/train-000.png", "no picture");
        fs::resize_file(album / "annotations/train/train-001.png", 60);
        album.write("images/train/train-002.png",
                    contentOf(album / "images/train/train-002.png").replace(200, 40, 40, 'x'));
        fs::copy(album / "images/train/train-003.png", album / "images/val/val-000.png",
                 fs::copy_options::overwrite_existing);
        const Dataset dataset = album.open();
        QCOMPARE(itemsOf(dataset, "unreadable"), "images/train/train-000.png annotations/train/train-001.png");
        QCOMPARE(itemsOf(dataset, "duplicate_in_both_splits"), "images/val/val-000.png");
        QCOMPARE(itemsOf({.problems = checkImages(dataset, {})}, "unreadable"), "images/train/train-002.png");
        QVERIFY(checkSounds(dataset, {}).empty());

        writeMask(album / "annotations/val/val-000.png", stripedMask(Stored, {7}));
        EXPECT_ERROR(BadInput, "val-000.png has changed since the data was opened", maskOf(dataset, 2));
        album.addImage("images/val/val-000.png");
        EXPECT_ERROR(BadInput, "val-000.png has changed since the data was opened", imageOf(dataset, 2));
    }

    void countsPixelsAndSizes()
    {
        Album album;
        album.addPairWith("train/a", stripedMask({.width = 8, .height = 2}, {0, 1}));
        album.addPairWith("train/b", stripedMask({.width = 4, .height = 6}, {0, 1}));
        album.addPairWith("train/c", stripedMask({.width = 4, .height = 6}, {0, 255}));
        album.addPairWith("val/d", stripedMask({.width = 4, .height = 9}, {1}));
        album.addPairWith("test/e", stripedMask({.width = 40, .height = 40}, {1}));
        const Dataset dataset = album.open();
        QCOMPARE(dataset.images->trainPixels, (std::vector<std::int64_t>{32, 20}));
        QCOMPARE(dataset.images->validationPixels, (std::vector<std::int64_t>{0, 36}));
        QCOMPARE(pixelShares(dataset).front(), 32.0 / 88);
        QCOMPARE(ignoredShare(dataset), 0.12);
        QCOMPARE(imageSizeCounts(dataset).front().second, 2);
        const ImageProfile sizes = dataset.profile().images;
        QVERIFY(sizes.usual == (ImageSize{.width = 4, .height = 6}));
        QVERIFY(sizes.largest == (ImageSize{.width = 8, .height = 6}));
        QVERIFY(sizes.largestEvaluated == (ImageSize{.width = 4, .height = 9}));
    }

    void aMaskIsReadAgainOnlyOnceItChanges()
    {
        Album album;
        album.addPair("a");
        const fs::path mask = album / "masks/a.png";
        const auto then = fs::file_time_type::clock::now() - std::chrono::hours(1);
        fs::last_write_time(album / "images/a.jpg", then);
        fs::last_write_time(mask, then);
        const Dataset first = album.openWhole();
        album.write("masks/a.png", std::string(fs::file_size(mask), 'x'));
        fs::last_write_time(mask, then);
        QCOMPARE(album.openWhole().images->trainPixels, first.images->trainPixels);
        fs::last_write_time(mask, then + std::chrono::seconds(1));
        EXPECT_ERROR(BadInput, "masks/a.png", album.openWhole());
    }

    void aScanCanBeStopped()
    {
        Album album;
        album.addPair("a");
        std::stop_source stop;
        const Job job{.stop = stop.get_token(), .onProgress = [&](const Progress& progress) {
                          if (progress.activity == "Reading masks") {
                              stop.request_stop();
                          }
                      }};
        EXPECT_ERROR(Stopped, "", openDataset({{"data", album.path().string()}}, DataUse::Training, job));
    }

    void aFrozenIndexNeedsNoScanAndFollowsItsData()
    {
        Album album;
        album.addPair("train/a", {0xFF0000, 0x808080, 0}, MaskPng::Colour);
        album.addPair("train/b", {0}, MaskPng::Colour);
        album.addPair("val/c", {0x808080, 0}, MaskPng::Colour);
        album.write("labelmap.txt", "car:255,0,0::\nsky:128,128,128::\nvoid:0,0,0::\n");
        const Dataset dataset = album.open();
        const ScratchFolder run;
        freezeIndex(dataset, run / "index.jsonl");
        fs::remove(album / "labelmap.txt");
        fs::rename(album.path(), run / "moved");

        const Options options{{"data", (run / "moved").string()}};
        const Dataset thawed = thawIndex(run / "index.jsonl", options);
        QCOMPARE(thawed.task, TaskKind::ImageSegmentation);
        QCOMPARE(pairsOf(thawed), pairsOf(dataset));
        QCOMPARE(labelsOf(thawed), "images/train/a.jpg=car images/train/b.jpg= images/val/c.jpg=sky");
        QCOMPARE(stripesOf(thawed, 2), "1 -1");
        QVERIFY(imageOf(thawed, 0).size == Album::Size);
        QVERIFY(thawed.images->namesClasses && thawed.images->colours == dataset.images->colours);
        QCOMPARE(thawed.images->trainPixels, (std::vector<std::int64_t>{64, 64}));

        const QString text = QString::fromStdString(contentOf(run / "index.jsonl"));
        for (const auto& [from, to] :
             {std::pair("[16711680,0]", "[16711680,2]"), std::pair("\"width\":24", "\"width\":0")}) {
            run.write("index.jsonl", QString(text).replace(from, to).toStdString());
            EXPECT_ERROR(BadInput, "is damaged", thawIndex(run / "index.jsonl", options));
        }
    }

    void opensImagesToPredictFor()
    {
        Album album;
        writeImage(album / "a/turned.jpg", cornerImage(), 6);
        album.write("a/broken.png", "no");
        album.write("b/notes.txt", "");
        const Dataset inputs = openImageInputs(std::vector{album / "a", album / "b"}, {});
        QCOMPARE(idsOf(inputs, Split::Validation), (album / "a/turned.jpg").c_str());
        QVERIFY(imageOf(inputs, 0).size == (ImageSize{.width = 16, .height = 32}));
        QCOMPARE(inputs.problemCount("unreadable"), 2);
    }

    void readsParquet()
    {
        const std::vector<std::string> columns{"pixel_values", "label", "drawing"};
        auto rows = shapeRows(5);
        rows[3][1] = "no mask";
        const Album album;
        album.write("data/train-00000-of-00001.parquet", imageShardBytes(columns, rows, 2));
        album.write("data/validation-00000-of-00001.parquet", imageShardBytes(columns, shapeRows(1, 9)));
        album.write("id2label.json", R"({"0": "ground", "1": "disc", "2": "box"})");
        const Dataset dataset = album.open();
        QCOMPARE(partsOf(dataset), "image-segmentation pixel_values>label");
        QCOMPARE(splitsOf(dataset), "train=4 validation=1");
        QCOMPARE(joined(dataset.classes), "ground disc box");
        QCOMPARE(itemsOf(dataset, "unreadable"), "data/train-00000-of-00001.parquet#3");
        const ImagePair last = shapes(4, {.width = 16, .height = 16});
        QVERIFY(imageOf(dataset, 3) == last.image && maskOf(dataset, 3) == last.mask);

        const Options other{{"label_column", "drawing"}, {"take", 2}, {"data", album.path().string()}};
        freezeIndex(album.open(other), album / "index.run");
        const Dataset thawed = thawIndex(album / "index.run", other);
        QCOMPARE(splitsOf(thawed), "train=2 validation=1");
        QCOMPARE(stripesOf(thawed, 1), "0 5");
        QCOMPARE(album.open({{"name_pattern", R"(-(?<fold>\d))"}}).entries[2].fold, "2");
        EXPECT_ERROR(BadInput, "no such column of pictures", album.open({{"label_column", "typo"}}));
    }

    void onTheHubOnlyMasksAreFetchedAtFirst()
    {
        auto rows = shapeRows(24, 0, 128);
        rows[1][0] = encodeImage(plainImage({.width = 64, .height = 64}));
        rows[2][0] = encodeImage(plainImage({.width = 64, .height = 32}));
        const std::string shard = imageShardBytes({"image", "annotation"}, rows);
        FakeDatasetHub hub;
        hub.push("me/shapes", {{"data/train-00000-of-00001.parquet", shard}, {"id2label.json", R"(["a", "b", "c"])"}});
        const Options options{{"data", "hf://datasets/me/shapes"}};
        const Dataset dataset = openDataset(options, DataUse::Training, {});
        QCOMPARE(joined(dataset.classes), "a b c");
        QCOMPARE_LT(hub.takeBytesSent().at("me/shapes/data/train-00000-of-00001.parquet"), std::ssize(shard) / 2);
        QVERIFY(imageOf(dataset, 23) == shapes(23, {.width = 128, .height = 128}).image);
        QVERIFY(imageOf(dataset, 1).size == dataset.entries[1].image);
        EXPECT_ERROR(BadInput, "do not line up", imageOf(dataset, 2));

        hub.environment().set("HF_HUB_OFFLINE", "1");
        QCOMPARE(openDataset(options, DataUse::Training, {}).images->trainPixels, dataset.images->trainPixels);
    }
};

HEADROOM_TEST(ImageIndexTest)

} // namespace headroom

#include "ImageIndexTest.moc"
