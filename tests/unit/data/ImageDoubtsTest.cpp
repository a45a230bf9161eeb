// Data that looks like something else: figures among texts, noise among classes, and names that mislead.

#include "tests/support/ExpectError.h"
#include "tests/support/ExpectText.h"
#include "tests/support/Suite.h"
#include "tests/unit/data/Album.h"
#include "tests/unit/data/TextExamples.h"

namespace headroom {

using namespace test;

namespace {

/// Two halves, with one pixel of each stray where the second begins.
RawMask maskWithStrays(std::uint32_t left, std::uint32_t right, const MaskValues& strays)
{
    RawMask mask = stripedMask(Album::Size, {left, right});
    for (std::size_t row = 0; row < strays.size(); ++row) {
        mask.values[(row * Album::Size.width) + (Album::Size.width / 2)] = strays[row];
    }
    return mask;
}

void addPalettePair(Album& album, const std::string& name, const MaskValues& values, std::vector<Rgb> palette)
{
    RawMask mask = stripedMask(Album::Size, values);
    mask.palette = std::move(palette);
    album.addPairWith(name, mask, MaskPng::Palette);
}

std::string sentencesUnder(const std::string& header)
{
    std::string table = header + '\n';
    for (int row = 0; row < 12; ++row) {
        table += fmt::format("this is sentence {} of the set,{}\n", row, row % 2 == 0 ? "a" : "b");
    }
    return table;
}

} // namespace

class ImageDoubtsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void picturesOfSoundsAreNoMasks()
    {
        Album album;
        album.addMany("cat", 2);
        album.addMany("dog", 2);
        std::string table = "file,label,spectrogram,waveform\n";
        const Dataset sounds = album.openWhole();
        for (int row = 0; const Entry& entry : sounds.entries) {
            album.addImage(fmt::format("spec/{}.png", ++row));
            album.addImage(fmt::format("wave/{}.png", row));
            table += fmt::format("{0},{1},spec/{2}.png,wave/{2}.png\n", entry.id, row % 2, row);
        }
        const Options options{{"data", album.write("meta.csv", table).string()}};
        QCOMPARE(album.open(options).task, TaskKind::AudioClassification);
        QCOMPARE(joined(album.open(options.overriddenBy({{"label_column", "folder"}})).classes), "cat dog");
    }

    void figuresLeaveTextsAsTheyAre()
    {
        for (const char* name : {"train.csv", "labels.csv"}) {
            for (const char* header : {"text,label", "headline,label"}) {
                Album album;
                album.write(name, sentencesUnder(header));
                for (const char* extension : {"png", "jpg"}) {
                    for (int figure = 0; figure < 8; ++figure) {
                        album.addImage(fmt::format("figs/{}.{}", figure, extension));
                    }
                    QCOMPARE(album.open().task, TaskKind::TextClassification);
                }
            }
        }
    }

    void listsAndNamesAreNoTexts()
    {
        Album album;
        std::string list;
        for (int image = 0; image < 8; ++image) {
            album.addImage(fmt::format("{}.jpg", image));
            album.addMask(fmt::format("{}.png", image));
            list += fmt::format("{0}.jpg {0}.png\n", image);
        }
        album.write("labels.txt", "open sky\ntall tree\n");
        QCOMPARE(joined(album.openWhole().classes), "open sky tall tree");
        album.write("train.txt", list);
        QCOMPARE(album.openWhole().entries.size(), 8U);
    }

    void strayLevels_data()
    {
        QTest::addColumn<MaskValues>("strays");
        QTest::addColumn<QString>("classes");
        QTest::addColumn<QString>("problems");
        QTest::newRow("once a JPEG") << MaskValues{1, 3, 254} << "0 255" << "mask_thresholded";
        QTest::newRow("halved") << MaskValues{64, 128, 191} << "0 255" << "mask_thresholded";
        QTest::newRow("doubled") << MaskValues{64, 191} << "0 255" << "mask_thresholded";
        QTest::newRow("an outline") << MaskValues{128} << "0 128 255" << "";
        QTest::newRow("thin classes and void") << MaskValues{1, 2} << "0 1 2" << "";
    }

    void strayLevels()
    {
        QFETCH(MaskValues, strays);
        Album album;
        album.addPairWith("a", maskWithStrays(0, 255, strays));
        const Dataset dataset = album.openWhole();
        QTEST(joined(dataset.classes), "classes");
        QTEST(kindsOf(dataset), "problems");
    }

    void classNumbersAreNeverThresholded()
    {
        Album areas;
        areas.addPair("a", {0, 1, 254, 255});
        QCOMPARE(stripesOf(areas.openWhole()), "0 1 254 -1");

        Album rare;
        rare.addPairWith("a", maskWithStrays(0, 200, {70, 130}));
        rare.addPair("b", {0, 1, 70, 130});
        const Dataset dataset = rare.openWhole();
        QCOMPARE(stripesOf(dataset), "0 70 200");
        QCOMPARE(itemsOf(dataset, "blurred_mask"), "images/a.jpg");
    }

    void mixedColoursAreNoClasses()
    {
        Album album;
        album.addPairWith("a", maskWithStrays(0, 0xFF0000, {0x400000, 0xBF0000}), MaskPng::Colour);
        EXPECT_ERROR(BadInput, "without anti-aliasing", album.open());
        album.addPairWith("a", maskWithStrays(0, 0xFF0000, {0x400000, 0xBF8000}), MaskPng::Colour);
        QCOMPARE(problemsOf(album.openWhole()), "");
    }

    void findsTheColumnOfNumbers()
    {
        const auto classesBy = [](const char* file, const char* text) {
            Album album;
            album.addPair("a");
            return joined(album.openWhole({{"class_names", album.write(file, text).string()}}).classes);
        };
        QCOMPARE(classesBy("a.csv", "name,label\ndog,1\ncat,0\n"), "cat dog");
        QCOMPARE(classesBy("a.csv", ",code,name,r,g,b\n0,1,dog,9,8,7\n1,0,cat,1,2,3\n"), "cat dog");
        QCOMPARE(classesBy("a.csv", "name,pixel_count\ncat,900\ndog,70\n"), "cat dog");
        QCOMPARE(classesBy("a.json", R"([{"name": "dog", "category_id": 1}, {"name": "cat", "category_id": 0}])"),
                 "cat dog");
        EXPECT_ERROR(BadInput, "each of old and new", classesBy("a.csv", "name,old,new\ndog,1,0\ncat,0,1\n"));
    }

    void palettesOfTheirOwn()
    {
        Album album;
        addPalettePair(album, "a", {0, 1}, {{0, 0, 0}, {255, 0, 0}});
        addPalettePair(album, "b", {0, 1}, {{0, 0, 0}, {0, 255, 0}});
        album.write("class_dict.csv", "name,r,g,b\nground,0,0,0\ncat,255,0,0\ndog,0,255,0\n");
        const Dataset dataset = album.openWhole();
        QCOMPARE(joined(dataset.classes), "ground cat dog");
        QCOMPARE(stripesOf(dataset, 0), "0 1");
        QCOMPARE(stripesOf(dataset, 1), "0 2");

        Album binary;
        addPalettePair(binary, "a", {0, 1}, {{0, 0, 0}, {255, 255, 255}});
        addPalettePair(binary, "ramp", {0, 1}, {{0, 0, 0}, {1, 1, 1}});
        QCOMPARE(problemsOf(binary.openWhole()), "");
        addPalettePair(binary, "white", {0}, {{255, 255, 255}});
        QCOMPARE(itemsOf(binary.openWhole(), "palettes_differ"), "images/white.jpg");
    }

    void saysWhatZeroIsNamed()
    {
        Album album;
        album.addPair("a", {0, 1, 2});
        album.write("classes.txt", "cat\ndog\n");
        EXPECT_TEXT(problemsOf(album.openWhole()).toStdString(),
                    "0 is read as cat. If 0 is the background, add it as the first line; if it is unlabelled, turn on");
    }

    void saysWhereWhiteIsInDoubt()
    {
        Album album;
        album.addPair("a", {0, 20, 99, 255});
        QCOMPARE(stripesOf(album.openWhole()), "0 1 2 -1");
        QCOMPARE(kindsOf(album.openWhole()), "unclear_void");
        QCOMPARE(stripesOf(album.openWhole({{"ignore_index", -1}})), "0 1 2 3");
        album.addPair("a", {0, 50, 100, 150, 200, 255});
        QCOMPARE(stripesOf(album.openWhole()), "0 1 2 3 4 5");
        album.addPair("a", {0, 1, 2, 255});
        QCOMPARE(itemsOf(album.openWhole({{"ignore_index", 0}}), "unclear_void"), "255");
        QCOMPARE(problemsOf(album.openWhole({{"ignore_index", 255}})), "");
    }

    void aFolderForEachClassIsReported()
    {
        const auto problemsWith = [](const std::string& one, const std::string& other) {
            Album album;
            for (int image = 0; image < 4; ++image) {
                album.addImage(fmt::format("images/{}.jpg", image));
                album.addMask(fmt::format("masks/{}/{}.png", image < 2 ? one : other, image), {0, 255});
            }
            return kindsOf(album.open());
        };
        QCOMPARE(problemsWith("cat", "dog"), "mask_folders_merged");
        QCOMPARE(problemsWith("train", "val"), "");
    }

    void onlyPascalVocGetsItsNames()
    {
        const auto secondClassOf = [](const std::string& stem) {
            Album album;
            album.addImage("JPEGImages/" + stem + ".jpg");
            album.addMask("SegmentationClass/" + stem + ".png");
            return album.openWhole().classes.at(1);
        };
        QCOMPARE(secondClassOf("2007_000032"), "aeroplane");
        QCOMPARE(secondClassOf("crack"), "1");
    }

    void saysWhatOtherFormsNeed()
    {
        Album yolo;
        for (const std::string split : {"train", "valid"}) {
            yolo.addImage(split + "/images/a.jpg");
            yolo.write(split + "/labels/a.txt", "0 0.1 0.2 0.3 0.4 0.5 0.5\n");
        }
        EXPECT_ERROR(BadInput, "holds YOLO labels", yolo.open());

        Album formats;
        formats.write("masks/a.TIF", std::string("II*\0\0\0", 6));
        EXPECT_ERROR(BadInput, "masks/a.TIF. Convert them to PNG", formats.open());
        formats.addImage("images/a.jpg");
        EXPECT_ERROR(BadInput, "Convert them to PNG", formats.open());
        EXPECT_ERROR(BadInput, "Convert them to PNG", formats.open({{"task", "image-segmentation"}}));

        Album listed;
        listed.addImage("1.jpg");
        listed.addImage("2.jpg");
        listed.write("metadata.csv", "file_name,label\n1.jpg,cat\n2.jpg,dog\n");
        EXPECT_ERROR(BadInput, "lists images, but no masks", listed.open());
    }

    void colourMapsComeLast()
    {
        Album album;
        album.addImage("images/a.jpg");
        album.addMask("labels/colormaps/a.png");
        album.addMask("labels/masks/a.png");
        QCOMPARE(pairsOf(album.openWhole()), "images/a.jpg>labels/masks/a.png");
    }

    void aLeftImageIsNoMask()
    {
        Album album;
        for (const std::string name : {"p_L", "p_R"}) {
            album.addImage(name + ".png");
            album.addMask(name + "_mask.png");
        }
        QCOMPARE(pairsOf(album.openWhole()), "p_L.png>p_L_mask.png p_R.png>p_R_mask.png");
    }
};

HEADROOM_TEST(ImageDoubtsTest)

} // namespace headroom

#include "ImageDoubtsTest.moc"
