#include "tests/support/ExpectError.h"
#include "tests/support/ExpectText.h"
#include "tests/support/Suite.h"
#include "tests/unit/data/Album.h"
#include "tests/unit/data/TextExamples.h"

namespace headroom {

using namespace test;

namespace {

/// As pairsOf() spells them.
void addPairs(Album& album, const QString& pairs)
{
    for (const QString& pair : pairs.split(' ')) {
        album.addImage(pair.section('>', 0, 0).toStdString());
        album.addMask(pair.section('>', 1).toStdString());
    }
}

} // namespace

class ImageLayoutsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void pairsByName_data()
    {
        QTest::addColumn<QString>("pairs");
        QTest::addColumn<QString>("roles");
        QTest::addColumn<QString>("heldOut");
        QTest::newRow("splits inside")
            << "images/training/1.jpg>annotations/training/1.png images/validation/1.jpg>annotations/validation/1.png"
            << "images>annotations" << "images/validation/1.jpg";
        QTest::newRow("splits outside") << "train/img/1.png>train/masks/1.png val/img/1.png>val/masks/1.png"
                                        << "img>masks" << "val/img/1.png";
        QTest::newRow("SegNet") << "test/1.png>testannot/1.png train/1.png>trainannot/1.png" << "image>annot"
                                << "test/1.png";
        QTest::newRow("CamVid") << "train/a_1.png>train_labels/a_1_L.png val/a_2.png>val_labels/a_2_L.png"
                                << "image>labels/L" << "val/a_2.png";
        QTest::newRow("Cityscapes")
            << "leftImg8bit/train/ulm/ulm_1_leftImg8bit.png>gtFine/train/ulm/ulm_1_gtFine_labelIds.png "
               "leftImg8bit/val/jena/jena_1_leftImg8bit.png>gtFine/val/jena/jena_1_gtFine_labelIds.png"
            << "leftImg8bit>gtFine/gtFine_labelIds" << "leftImg8bit/val/jena/jena_1_leftImg8bit.png";
        QTest::newRow("one folder") << "train/1_sat.jpg>train/1_mask.png valid/2_sat.jpg>valid/2_mask.png"
                                    << "image>mask" << "valid/2_sat.jpg";
        QTest::newRow("prefixes") << "train/img_1.png>train/gt_1.png val/img_1.png>val/gt_1.png" << "image>gt"
                                  << "val/img_1.png";
        QTest::newRow("PNG beside JPEG") << "train/1.jpg>train/1.png val/1.JPEG>val/1.png" << "image>png"
                                         << "val/1.JPEG";
        QTest::newRow("camel case") << "TrainImages/A.jpg>TrainMasks/a.png ValImages/A.jpg>ValMasks/a.png"
                                    << "Images>Masks" << "ValImages/A.jpg";
        QTest::newRow("Keras")
            << "train_images/img/1.png>train_masks/img/1.png val_images/img/1.png>val_masks/img/1.png"
            << "images>masks" << "val_images/img/1.png";
        QTest::newRow("wrapped") << "segmentation/train/1.png>segmentation/trainannot/1.png "
                                    "segmentation/val/1.png>segmentation/valannot/1.png"
                                 << "image>annot" << "segmentation/val/1.png";
        QTest::newRow("left eyes") << "images/train/a_L.jpg>masks/train/a_L.png images/val/a_R.jpg>masks/val/a_R.png"
                                   << "images>masks" << "images/val/a_R.jpg";
    }

    void pairsByName()
    {
        QFETCH(QString, pairs);
        QFETCH(QString, roles);
        QFETCH(QString, heldOut);
        Album album;
        addPairs(album, pairs);
        const Dataset dataset = album.open();
        QCOMPARE(pairsOf(dataset), pairs);
        QCOMPARE(partsOf(dataset), "image-segmentation " + roles);
        QCOMPARE(idsOf(dataset, Split::Validation), heldOut);
        QCOMPARE(problemsOf(dataset), "");
        QCOMPARE(pairsOf(album.open({{"input_column", dataset.roles.input}, {"label_column", dataset.roles.label}})),
                 pairs);
    }

    void reportsWhatHasNoPartner()
    {
        Album album;
        addPairs(album, "images/one/1.jpg>masks/one/1.png images/two/2.jpg>masks/two/2.png");
        album.addImage("images/one/3.jpg");
        album.addMask("masks/two/3.png");
        album.addImage("preview.png");
        addPairs(album, "images/one/4.jpg>masks/one/4.png");
        album.addImage("images/one/4.png");
        const Dataset dataset = album.openWhole();
        QCOMPARE(pairsOf(dataset), "images/one/1.jpg>masks/one/1.png images/two/2.jpg>masks/two/2.png");
        QCOMPARE(itemsOf(dataset, "unpaired_image"), "images/one/3.jpg");
        QCOMPARE(itemsOf(dataset, "unpaired_mask"), "masks/two/3.png");
        QCOMPARE(itemsOf(dataset, "ambiguous_file"), "masks/one/4.png");
    }

    void optionsNameTheFolders()
    {
        Album album;
        addPairs(album, "before/1.png>drawn/1.png");
        album.addImage("depth/1.png");
        EXPECT_ERROR(BadInput, "give those as input_column and label_column", album.open());
        EXPECT_ERROR(BadInput, "with input_column", album.open({{"label_column", "drawn"}}));
        QCOMPARE(pairsOf(album.open({{"input_column", "before"}, {"label_column", "drawn"}})),
                 "before/1.png>drawn/1.png");
    }

    void choosesAmongSeveralKindsOfMask()
    {
        Album album;
        addPairs(album, "img/a.png>gtFine/a_gtFine_labelIds.png");
        for (const char* kind : {"color", "instanceIds", "labelTrainIds"}) {
            album.addMask(fmt::format("gtFine/a_gtFine_{}.png", kind));
        }
        const Dataset dataset = album.openWhole();
        QCOMPARE(dataset.entries.front().mask, "gtFine/a_gtFine_labelIds.png");
        EXPECT_TEXT(problemsOf(dataset).toStdString(), "also gtFine/gtFine_labelTrainIds.");
        QCOMPARE(pairsOf(album.open({{"label_column", "labelTrainIds"}})),
                 "img/a.png>gtFine/a_gtFine_labelTrainIds.png");
        EXPECT_ERROR(BadInput, "here img for the images", album.open({{"label_column", "typo"}}));
    }

    void readsPascalVoc()
    {
        Album album;
        for (const std::string name : {"a", "b", "c", "d"}) {
            album.addImage("VOC2012/JPEGImages/" + name + ".jpg");
            album.addMask("VOC2012/SegmentationClass/" + name + ".png", {0, 15, 255}, MaskPng::Grey);
            album.addMask("VOC2012/SegmentationObject/" + name + ".png");
        }
        album.addImage("VOC2012/JPEGImages/detection only.jpg");
        album.write("VOC2012/ImageSets/Segmentation/train.txt", "a\r\nb\r\n");
        album.write("VOC2012/ImageSets/Segmentation/val.txt", "c\n");
        album.write("VOC2012/ImageSets/Segmentation/trainval.txt", "a\nb\nc\n");
        album.write("VOC2012/ImageSets/Main/val.txt", "a\n");
        const Dataset dataset = album.open();
        QCOMPARE(dataset.layout, "Pascal VOC");
        QCOMPARE(splitsOf(dataset), "train=2 unlisted=1 validation=1");
        QCOMPARE(idsOf(dataset, Split::Validation), "VOC2012/JPEGImages/c.jpg");
        QCOMPARE(dataset.classes.size(), 21U);
        QCOMPARE(dataset.classes[15], "person");
        QCOMPARE(stripesOf(dataset), "0 15 -1");
        QCOMPARE(kindsOf(dataset), "empty_class unused_split");
    }

    void readsTables_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("text");
        QTest::newRow("CSV") << "pairs.csv"
                             << "Pairs\n\nmask;image;split\nb\\2.png;a\\1.jpg;train\nb/1.png;a/2.jpg;val\n";
        QTest::newRow("JSON Lines") << "labels.jsonl"
                                    << R"({"file_name": "1.jpg", "label": "2.png", "split": "train"})"
                                       "\n"
                                       R"({"file_name": "2.jpg", "label": "1.png", "split": "val"})";
        QTest::newRow("folds") << "labels.csv" << "x,y,fold\na/1.jpg,b/2.png,1\na/2.jpg,b/1.png,2\n";
    }

    void readsTables()
    {
        QFETCH(QString, name);
        QFETCH(QString, text);
        Album album;
        addPairs(album, "a/1.jpg>b/1.png a/2.jpg>b/2.png");
        const std::filesystem::path table = album.write(name.toStdString(), text.toStdString());
        album.write("class_dict.csv", "id,name\n0,sky\n1,sea\n");
        for (const Dataset& dataset : {album.open(), album.open({{"data", table.string()}})}) {
            QCOMPARE(pairsOf(dataset), "a/1.jpg>b/2.png a/2.jpg>b/1.png");
            QCOMPARE(idsOf(dataset, Split::Validation), "a/2.jpg");
            QCOMPARE(joined(dataset.classes), "sky sea");
            QCOMPARE(problemsOf(dataset), "");
        }
    }

    void aTableSaysWhichRowsItLoses()
    {
        Album album;
        addPairs(album, "images/1.png>masks/1.png images/2.png>masks/2.png");
        album.write("train.csv", "image,mask\n1.png,1.png\n2.png,\n3.png,3.png\n1.png,2.png\n");
        const Dataset dataset = album.openWhole();
        QCOMPARE(pairsOf(dataset), "images/1.png>masks/1.png");
        QCOMPARE(itemsOf(dataset, "missing_file"), "2.png 3.png");
        QCOMPARE(itemsOf(dataset, "repeated_file"), "images/1.png");
        const std::string lost = album.write("lost.csv", "image,mask\nx.png,y.png\n").string();
        EXPECT_ERROR(BadInput, "Line 2 of lost.csv names x.png", album.open({{"data", lost}}));
    }

    void saysWhatOtherImageDataLacks()
    {
        Album album;
        album.addImage("cat/1.jpg");
        album.addImage("dog/1.jpg");
        EXPECT_ERROR(BadInput, "holds 2 images, but no masks", album.open());
        album.write("labels.csv", "image,label\ncat/1.jpg,cat\ndog/1.jpg,dog\n");
        EXPECT_ERROR(BadInput, "labels.csv lists images, but no masks", album.open());
        const std::filesystem::path coco = album.write(
            "_annotations.json", R"({"images": [{"file_name": "cat/1.jpg", "width": 24}], "annotations": []})");
        EXPECT_ERROR(BadInput, "holds COCO annotations", album.open());
        EXPECT_ERROR(BadInput, "holds COCO annotations", album.open({{"data", coco.string()}}));
        EXPECT_ERROR(BadInput, "gives no images with masks", Corpus{"a.wav"}.open({{"task", "image-segmentation"}}));
    }

    void strayPicturesChangeNothing()
    {
        Album sounds;
        sounds.addMany("cat", 2);
        sounds.addMany("dog", 2);
        addPairs(sounds, "images/a.jpg>labels/a.png cat/0.jpg>cat/0.png");
        QCOMPARE(sounds.open().task, TaskKind::AudioClassification);
        QCOMPARE(sounds.open({{"task", "image-segmentation"}}).entries.size(), 1U);

        Album texts;
        texts.write("reviews.csv",
                    "text,label,photo\nwhat a good film,pos,logo.png\nthis is a bad film,neg,logo.jpg\n");
        addPairs(texts, "logo.jpg>logo.png");
        QCOMPARE(partsOf(texts.open()), "text-classification text>label");
    }

    void sourcesEditsAndGroupsApply()
    {
        Album first;
        Album second;
        for (const char* name : {"ann_1", "ann_2", "bob_1", "bob_2", "cy_1"}) {
            first.addPair(name);
        }
        second.addImage("skipped.jpg");
        addPairs(second, "img/z.png>gt/z.png");
        second.addMask("gt/z.png", {0, 2});
        const Dataset grouped = first.open({{"name_pattern", "(?<group>[a-z]+)_"}, {"exclude", "images/cy_1.jpg"}});
        QCOMPARE(splitsOf(grouped), "train=2 validation=2");
        QCOMPARE(grouped.entries[0].split, grouped.entries[1].split);
        QCOMPARE(first.open({{"take", 3}}).entries.size(), 3U);
        QCOMPARE(splitsOf(first.open({{"max_train_samples", 2}})), "train=2 unused=2 validation=1");

        const Dataset held = first.open({{"eval_data", second.path().string()}});
        QCOMPARE(splitsOf(held), "train=5 validation=1");
        QCOMPARE(stripesOf(held, 5), "0 2");
        QCOMPARE(itemsOf(held, "class_in_one_split"), "1 2");

        const Options both{{"data", Json::array({first.path().string(), second.path().string()})}};
        QCOMPARE(first.open(both).entries.size(), 6U);
        first.write("classes.txt", "a\nb\nc\n");
        second.write("classes.txt", "a\nc\nb\n");
        EXPECT_ERROR(BadInput, "has c as class 1", requireTrainable(first.open(both)));
    }

    void holdsOutItsShareHoweverRareTheClasses()
    {
        Album album;
        for (std::uint32_t image = 1; image <= 10; ++image) {
            album.addPair(std::to_string(image), {0, image});
        }
        QCOMPARE(splitsOf(album.open()), "train=8 validation=2");
    }

    void readsCamVid()
    {
        REQUIRE_REAL_DATA(folder, "camvid");
        for (const Options& options : {Options(), Options{{"ignore_index", 11}}}) {
            const Dataset dataset =
                openDataset(options.overriddenBy({{"data", folder.string()}}), DataUse::Training, {});
            QCOMPARE(splitsOf(dataset), "train=184 validation=51");
            QCOMPARE(dataset.classes.size(), 11U);
            QCOMPARE(dataset.classes.back(), "Bicyclist");
            QCOMPARE(dataset.images->labelOfValue.at(11), IgnoredPixel);
            QCOMPARE(problemsOf(dataset), "");
        }
    }
};

HEADROOM_TEST(ImageLayoutsTest)

} // namespace headroom

#include "ImageLayoutsTest.moc"
