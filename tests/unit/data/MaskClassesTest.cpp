#include "data/images/MaskClasses.h"

#include "core/RunFile.h"
#include "data/images/ClassNames.h"
#include "data/images/MaskCensus.h"
#include "data/images/TrainedCoding.h"
#include "tests/support/ExpectError.h"
#include "tests/support/ExpectText.h"
#include "tests/support/Suite.h"
#include "tests/unit/data/Album.h"

#include <numeric>

namespace headroom {

using namespace test;

namespace {

/// "0=sky#808080 1=sea"
QString namesIn(const std::string& text, const std::string& file)
{
    std::vector<std::string> names;
    for (const NamedClass& named : parseClassNames(text, file).classes) {
        const std::string colour = named.colour ? colourName(packedColour(*named.colour)) : "";
        names.push_back(fmt::format("{}={}{}", named.number, named.name, colour));
    }
    return joined(names);
}

/// Black on the left and white on the right, with an edge that takes another level in each row.
RawMask smoothedMask(std::uint32_t left = 0)
{
    RawMask mask = stripedMask({.width = 16, .height = 64}, {left, 255});
    for (std::uint32_t row = 0; row < 64; ++row) {
        mask.values[(row * 16) + 8] = 252 - (row * 4);
    }
    return mask;
}

Image imageOfLevels(const RawMask& mask)
{
    Image image{.size = mask.size};
    for (const std::uint32_t value : mask.values) {
        image.rgb.insert(image.rgb.end(), 3, static_cast<std::uint8_t>(value));
    }
    return image;
}

} // namespace

class MaskClassesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void numbersTheClasses_data()
    {
        QTest::addColumn<MaskValues>("values");
        QTest::addColumn<QString>("names");
        QTest::addColumn<QString>("options");
        QTest::addColumn<QString>("classes");
        QTest::addColumn<QString>("labels");
        const auto row = [](const char* name, const MaskValues& values) -> QTestData& {
            return QTest::newRow(name) << values;
        };
        row("0 and 255 are two classes", {0, 255}) << "" << "{}" << "0 255" << "0 1";
        row("0 and 255 take two names", {0, 255}) << "land\nsea" << "{}" << "land sea" << "0 1";
        row("one name is the foreground's", {0, 255}) << "sea" << "{}" << "0 sea" << "0 1";
        row("255 among three names", {0, 255}) << "a\nb\nc" << "{}" << "a b c" << "0 -1";
        row("255 is ignored", {0, 1, 255}) << "" << "{}" << "0 1" << "0 1 -1";
        row("gaps get a class", {0, 3, 4}) << "" << "{}" << "0 1 2 3 4" << "0 3 4";
        row("even levels", {0, 127, 255}) << "" << "{}" << "0 127 255" << "0 1 2";
        row("named levels", {0, 127, 255}) << "a\nb\nc" << "{}" << "a b c" << "0 1 2";
        row("levels by value", {0, 200}) << "200 b\n0 a\n100 c" << "{}" << "a c b" << "0 2";
        row("a dark level and void", {0, 15, 255}) << "" << "{}" << "0 15" << "0 1 -1";
        row("16 bits", {1000, 2000, 65535}) << "" << "{}" << "1000 2000" << "0 1 -1";
        row("more names", {0, 1}) << "a\nb\nc\nd" << "{}" << "a b c d" << "0 1";
        row("void at the end", {0, 1, 2}) << "a\nb\nUnlabelled" << "{}" << "a b" << "0 1 -1";
        row("void elsewhere", {0, 1, 2}) << "void\na\nb" << "{}" << "void a b" << "-1 1 2";
        row("ignore the last", {0, 1, 2}) << "" << R"({"ignore_index": 2})" << "0 1" << "0 1 -1";
        row("ignore the first", {0, 1, 2}) << "a\nb\nvoid" << R"({"ignore_index": 0})" << "a b void" << "-1 1 2";
        row("ignore none", {0, 1, 2}) << "a\nb\nvoid" << R"({"ignore_index": -1})" << "a b void" << "0 1 2";
        row("reduced", {0, 1, 2, 255}) << "a\nb" << R"({"do_reduce_labels": true})" << "a b" << "-1 0 1 -1";
        row("reduced from background", {0, 1, 2})
            << "background\na\nb" << R"({"reduce_labels": true})" << "a b" << "-1 0 1";
        row("reduced from 1", {0, 1, 2}) << "1 a\n2 b" << R"({"reduce_labels": true})" << "a b" << "-1 0 1";
        row("twins", {0, 1, 2}) << "door\n=1+1\ndoor" << R"({"semantic_loss_ignore_index": 255})"
                                << "door =1+1 door (2)" << "0 1 2";
    }

    void numbersTheClasses()
    {
        QFETCH(MaskValues, values);
        QFETCH(QString, names);
        QFETCH(QString, options);
        Album album;
        album.addPair("a", values, values.back() > 255 ? MaskPng::Grey16 : MaskPng::Grey);
        if (!names.isEmpty()) {
            album.write("classes.txt", names.toStdString());
        }
        const Dataset dataset = album.openWhole(readFlags(Json::parse(options.toStdString()), {}));
        QTEST(joined(dataset.classes), "classes");
        QTEST(stripesOf(dataset), "labels");
        QCOMPARE(dataset.images->namesClasses, !names.isEmpty());
        QCOMPARE(dataset.problemCount("unnamed_value"), 0);
    }

    void sixteenBitsHoldOver255Classes()
    {
        MaskValues values(300);
        std::iota(values.begin(), values.end(), 0U);
        Album album;
        album.addPairWith("a", stripedMask({.width = 300, .height = 2}, values), MaskPng::Grey16);
        const Dataset dataset = album.openWhole();
        QCOMPARE(dataset.classes.size(), 300U);
        QVERIFY(std::ranges::equal(std::span<const PixelLabel>(maskOf(dataset, 0).labels).first(300), values,
                                   [](int label, int value) { return label == value; }));
    }

    void aPaletteMaskIsReadAsIndices()
    {
        RawMask mask = stripedMask(Album::Size, {2, 0, 1});
        mask.palette = {{200, 0, 0}, {0, 0, 9}, {0, 90, 0}};
        Album album;
        album.addPairWith("a", mask, MaskPng::Palette);
        const Dataset dataset = album.openWhole();
        QCOMPARE(stripesOf(dataset), "2 0 1");
        QVERIFY(dataset.images->colours == mask.palette);
        QCOMPARE(problemsOf(dataset), "");

        std::swap(mask.palette[0], mask.palette[1]);
        album.addPairWith("b", mask, MaskPng::Palette);
        QCOMPARE(itemsOf(album.openWhole(), "palettes_differ"), "images/b.jpg");
    }

    void coloursRiseOrFollowTheirNames()
    {
        Album album;
        album.addPair("a", {0xFF0000, 0x0000FF, 0x808080, 0}, MaskPng::Colour);
        album.addPair("grey", {0x808080, 0}, MaskPng::Colour);
        const Dataset plain = album.openWhole();
        QCOMPARE(joined(plain.classes), "#000000 #0000ff #808080 #ff0000");
        QCOMPARE(stripesOf(plain, 0), "3 1 2 0");
        QCOMPARE(stripesOf(plain, 1), "2 0");

        Dataset scored = plain;
        adoptMaskClasses(scored, {"#ff0000", "#808080", "#0000ff", "#000000"}, {}, {});
        QCOMPARE(stripesOf(scored, 0), "0 2 1 3");
        QCOMPARE(stripesOf(scored, 1), "1 3");

        album.write("class_dict.csv", "name,r,g,b\nsky, 128, 128, 128\ncar,255,0,0\nVoid,0,0,0\n");
        const Dataset named = album.openWhole();
        QCOMPARE(joined(named.classes), "sky car");
        QCOMPARE(stripesOf(named), "1 -1 0 -1");
        QVERIFY(named.images->colours.back() == (Rgb{255, 0, 0}));
        QCOMPARE(itemsOf(named, "unknown_colour"), "images/a.jpg");
        EXPECT_TEXT(problemsOf(named).toStdString(), "lacks the colour #0000ff, so 12% of all pixels");

        const std::string wrong = album.write("wrong.txt", "1 2 3 a\n4 5 6 b\n").string();
        EXPECT_ERROR(BadInput, "lacks the colour", requireTrainable(album.openWhole({{"class_names", wrong}})));
        EXPECT_ERROR(BadInput, "no such file", album.open({{"class_names", wrong + "x"}}));
    }

    void masksOfTheRarerKindAreLeftOut()
    {
        Album album;
        album.addPair("a");
        album.addPair("b");
        album.addPair("c", {0xFF0000, 0}, MaskPng::Colour);
        QCOMPARE(itemsOf(album.openWhole(), "mixed_masks"), "masks/c.png");
        album.addPair("d", {0xFF0000, 0}, MaskPng::Colour);
        album.addPair("e", {0xFF0000, 0}, MaskPng::Colour);
        QCOMPARE(itemsOf(album.openWhole(), "mixed_masks"), "masks/a.png masks/b.png");

        Album binary;
        binary.addPair("a", {0, 1});
        binary.addPair("b", {0, 255});
        QCOMPARE(itemsOf(binary.openWhole(), "mixed_masks"), "images/b.jpg");
    }

    void softEdgesAreBlackAndWhiteOrLeftOut()
    {
        Album album;
        album.addPairWith("a", smoothedMask());
        album.addImage("images/b.jpg");
        writeImage(album / "masks/b.jpg", imageOfLevels(stripedMask(Album::Size, {0, 255})));
        const Dataset dataset = album.openWhole();
        QCOMPARE(joined(dataset.classes), "0 255");
        QCOMPARE(dataset.images->trainPixels[1], (7 * 64) + 32 + (12 * 8));
        QCOMPARE(stripesOf(dataset, 1), "0 1");
        QCOMPARE(kindsOf(dataset), "mask_thresholded");

        Album grey;
        grey.addPairWith("a", smoothedMask(100));
        EXPECT_ERROR(BadInput, "without anti-aliasing", grey.open());
        grey.addPair("b");
        grey.addImage("images/c.jpg");
        writeImage(grey / "masks/c.jpg", imageOfLevels(stripedMask(Album::Size, {0, 3, 6})));
        QCOMPARE(kindsOf(grey.openWhole()), "lossy_mask blurred_mask");
    }

    void saysWhereTheNamesOrClassesFallShort()
    {
        Album album;
        album.addPair("a", {0, 1, 2});
        album.addPair("b", {255});
        album.write("labels.txt", "a\nb\n");
        const Dataset dataset = album.openWhole();
        QCOMPARE(kindsOf(dataset), "unnamed_value ignored_mask");
        QCOMPARE(dataset.entries[0].labels(), (std::vector{0, 1, 2}));
        QCOMPARE(dataset.entries[1].label, -1);
        QVERIFY(!dataset.multiLabel);
        EXPECT_ERROR(BadInput, "only the class b",
                     requireTrainable(
                         album.openWhole({{"exclude", "images/b.jpg"}, {"ignore_index", 1}, {"reduce_labels", true}})));
        album.write("labels.txt", "0 a\n0 b\n");
        QCOMPARE(itemsOf(album.openWhole(), "class_names_ignored"), "labels.txt");
    }

    void readsNames_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("names");
        const char* plain = "0=sky 1=tall tree";
        const char* coloured = "0=sky#808080 1=tall tree#008000";
        QTest::newRow("lines") << "a.txt" << "\xEF\xBB\xBFsky\r\ntall tree \r\n\r\n" << plain;
        QTest::newRow("one line") << "a.txt" << "sky, tall tree" << plain;
        QTest::newRow("numbers in names") << "a.txt" << "level 2\nlevel 1" << "0=level 2 1=level 1";
        QTest::newRow("commas in names") << "a.txt" << "sky, air\ncar (red)" << "0=sky, air 1=car (red)";
        QTest::newRow("numbers before names")
            << "a.txt" << "bus\n2 wheeler\n4 wheeler" << "0=bus 1=2 wheeler 2=4 wheeler";
        QTest::newRow("no header") << "a.txt" << "title\nfigure" << "0=title 1=figure";
        QTest::newRow("numbered") << "a.txt" << "1: tall tree\n0: sky" << plain;
        QTest::newRow("numbered after") << "a.csv" << "\"tall tree\",1\nsky,0" << plain;
        QTest::newRow("labelme") << "a.txt" << "__ignore__\n_background_\nsky" << "0=_background_ 1=sky";
        QTest::newRow("label_colors") << "a.txt" << "128 128 128\tsky\n0 128 0\t\ttall tree" << coloured;
        QTest::newRow("labelmap") << "a.txt"
                                  << "# label:color_rgb:parts:actions\nsky:128,128,128::\ntall tree:0,128,0::"
                                  << coloured;
        QTest::newRow("class_dict") << "a.csv" << "Classes\nb;g;r;name\n128;128;128;sky\n0;128;0;tall tree" << coloured;
        QTest::newRow("hex") << "a.csv" << "id,class,color\n1,tall tree,#008000\n0,sky,#808080" << coloured;
        QTest::newRow("Roboflow") << "a.csv" << "Pixel Value, Class\n0, sky\n1, tall tree" << plain;
        QTest::newRow("id2label") << "a.json" << R"({"1": "tall tree", "0": "sky"})" << plain;
        QTest::newRow("label2id") << "a.json" << R"({"tall tree": 1, "sky": 0})" << plain;
        QTest::newRow("config") << "a.json" << R"({"depths": [2], "id2label": {"0": "sky", "1": "tall tree"}})"
                                << plain;
        QTest::newRow("list") << "a.json" << R"(["sky", "tall tree"])" << plain;
        QTest::newRow("colours") << "a.json" << R"({"sky": [128, 128, 128], "tall tree": "#008000"})" << coloured;
        QTest::newRow("objects")
            << "a.json"
            << R"({"labels": [{"name": "sky", "color": [128,128,128]}, {"name": "tall tree", "color": [0,128,0]}]})"
            << coloured;
    }

    void readsNames()
    {
        QFETCH(QString, file);
        QFETCH(QString, text);
        QTEST(namesIn(text.toStdString(), file.toStdString()), "names");
    }

    void refusesNamesThatAreUnclear()
    {
        EXPECT_ERROR(BadInput, "not a list of classes", parseClassNames("", "a.txt"));
        EXPECT_ERROR(BadInput, "not a list of classes", parseClassNames(R"({"author": "me"})", "a.json"));
        EXPECT_ERROR(BadInput, "not a list of classes", parseClassNames(R"({"0": null})", "a.json"));
        EXPECT_ERROR(BadInput, "but not \"a:1,,3\"", parseClassNames("a:1,,3\nb:4,5,6\nc:7,8,9", "a.txt"));
        EXPECT_ERROR(BadInput, "but not \"c 1 2\"", parseClassNames("a 1 2 3\nb 4 5 6\nc 1 2", "a.txt"));
    }
};

HEADROOM_TEST(MaskClassesTest)

} // namespace headroom

#include "MaskClassesTest.moc"
