#include "tests/e2e/Program.h"
#include "tests/support/ExpectText.h"
#include "tests/support/Paths.h"
#include "tests/support/Pictures.h"
#include "tests/support/Sounds.h"
#include "tests/support/Suite.h"

namespace headroom {

using test::Outcome;

class InspectTest : public QObject {
    Q_OBJECT

    Outcome run(const test::Words& arguments) const { return test::Program(m_scratch.path(), arguments).finish(); }

    test::ScratchFolder m_scratch;

private Q_SLOTS:
    void initTestCase()
    {
        test::writeSound(m_scratch / "set/low/a.wav", {test::tone(100, 0.1)});
        test::writeSound(m_scratch / "set/low/quiet.wav", {test::tone(0, 0.1)});
        test::writeSound(m_scratch / "set/high/a.wav", {test::tone(900, 10, 8'000)});
        std::filesystem::copy_file(test::fixture("sounds/adts.aac"), m_scratch / "set/high/memo.aac");
    }

    void showsHistogramsAndWhatItHears()
    {
        const Outcome outcome = run({"inspect", "set"});
        EXPECT_EXIT(outcome, 0);
        EXPECT_TEXT(outcome.out, "  0.1 to 0.2 s         2  " + std::string(40, '#') + '\n');
        EXPECT_TEXT(outcome.out, "  8,000 Hz          1  " + std::string(14, '#') + '\n');
        EXPECT_TEXT(outcome.out, "low/quiet.wav is silent");
        QCOMPARE(outcome.err.find("aac"), std::string::npos);
    }

    void showsThePixelsAndSizesOfImages()
    {
        const ImageSize size{.width = 10, .height = 4};
        test::writeImage(m_scratch / "scenes/a.jpg", test::plainImage(size));
        test::writeMask(m_scratch / "scenes/a_mask.png", test::stripedMask(size, {0, 0, 0, 1, 9}));
        m_scratch.write("scenes/classes.txt", "sky\nsea\n");
        const Outcome outcome = run({"inspect", "scenes", "--ignore_index", "9"});
        EXPECT_TEXT(outcome.out, "20% of the pixels");
        EXPECT_TEXT(outcome.out, "75.00%");
        EXPECT_TEXT(outcome.out, "10x4");
        const Json json = run({"inspect", "scenes", "--ignore_index", "9", "--json"}).json();
        QCOMPARE(toText(json.at("classes")), R"({"sky":1,"sea":1})");
        QCOMPARE(toText(json.at("pixel_shares")), R"({"sky":0.75,"sea":0.25})");
        QCOMPARE(toText(json.at("image_sizes")), R"([{"width":10,"height":4,"images":1}])");
        QCOMPARE(json.at("audio_seconds"), Json(0));
    }

    void showsWhichColumnNamesTheFiles()
    {
        test::writeSound(m_scratch / "listed/1.wav", {test::tone(100, 0.1)});
        test::writeSound(m_scratch / "listed/2.wav", {test::tone(900, 0.1)});
        m_scratch.write("listed/labels.csv", ",ID,Class\n1,2,high\n2,1,low\n");
        EXPECT_TEXT(run({"inspect", "listed"}).out, "File column   ID\n");
        QCOMPARE(run({"inspect", "listed", "--json"}).json().at("input_column"), Json("ID"));
    }

    void showsTextsWithNoWordOfSound()
    {
        m_scratch.write("pairs/train.en", "one\ntwo\n");
        m_scratch.write("pairs/train.de", "eins\nzwei\n");
        const std::string text = run({"inspect", "pairs"}).out;
        EXPECT_TEXT(text, "Examples       2 pairs\n");
        EXPECT_TEXT(text, "Output column  de\n");

        const Json json = run({"inspect", "pairs", "--target_lang", "eng_Latn", "--json"}).json();
        QCOMPARE(json.at("task"), Json("text2text"));
        QCOMPARE(json.at("input_column"), Json("de"));
        QCOMPARE(json.at("classes"), Json::object());
        QCOMPARE(json.at("audio_seconds"), Json(0));
    }

    void takesAListOfSources()
    {
        const Json sources{{{"path", "set/low"}, {"label", "x"}}, {{"path", "set/high"}, {"label", "y"}}};
        const Outcome outcome = run({"inspect", toText(sources), "--json"});
        EXPECT_EXIT(outcome, 0);
        const Json json = outcome.json();
        QCOMPARE(toText(json.at("sources")), "[\"low\",\"high\"]");
        QCOMPARE(toText(json.at("classes")), "{\"x\":2,\"y\":2}");
        QCOMPARE(toText(json.at("sample_rates")), "{\"8000\":1,\"16000\":3}");
        QCOMPARE(toText(json.at("durations").at(0)), "{\"from\":0.1,\"to\":0.2,\"clips\":2}");
        QCOMPARE(json.at("problems").at(0).at("kind"), Json("silent"));
        QCOMPARE(toText(json.at("problems").at(0).at("clips")), "[\"quiet.wav\"]");
    }
};

HEADROOM_TEST(InspectTest)

} // namespace headroom

#include "InspectTest.moc"
