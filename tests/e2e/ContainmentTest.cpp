#include "tests/e2e/Program.h"
#include "tests/support/ExpectText.h"
#include "tests/support/FakeHub.h"
#include "tests/support/FileContent.h"
#include "tests/support/Sounds.h"
#include "tests/support/Suite.h"
#include "tests/support/TinyJobs.h"

#include <set>

namespace fs = std::filesystem;

namespace headroom {
namespace {

using test::contentOf;
using test::Request;

constexpr const char* Token = "hf_madeUpForThisTest";

/// A tiny model whose config asks Transformers to run the code beside it.
test::FakeHub::Files modelWithCode()
{
    const fs::path tiny = test::fixture("models/resnet-basic");
    Json config = readJsonFile(tiny / "config.json");
    config["auto_map"]["AutoModel"] = "own_code.Model";
    return {{"config.json", toText(config)},
            {"model.safetensors", contentOf(tiny / "model.safetensors")},
            {"own_code.py", "class Model: pass"}};
}

std::string oneStep()
{
    return fmt::format("--data {} --max_steps 1 --threads 1 --device cpu", test::fixture("models/clips").string());
}

/// The names of the files under `folder` that hold `text`.
std::string filesHolding(const fs::path& folder, std::string_view text)
{
    std::string names;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        if (entry.is_regular_file() && contentOf(entry.path()).find(text) != std::string::npos) {
            names += entry.path().string() + '\n';
        }
    }
    return names;
}

std::set<fs::path> pathsIn(const fs::path& folder)
{
    return {fs::recursive_directory_iterator(folder), fs::recursive_directory_iterator()};
}

} // namespace

class ContainmentTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theTokenIsWrittenNowhere()
    {
        test::FakeHub hub("owner/tiny", modelWithCode());
        const test::ScratchFolder& home = hub.home();
        for (const char* name : {"XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"}) {
            hub.environment().set(name, home / name);
        }
        hub.environment().set("HF_TOKEN", Token);
        const std::string train = fmt::format("{} --hub_token {} --model", oneStep(), Token);
        const std::vector<std::pair<std::string, int>> commands{
            {"doctor", 0},
            {"doctor --json", 0},
            {"train " + train + " owner/tiny --output_dir run --json", 0},
            {"train " + train + " owner/absent", 2},
            {"queue add " + train + " owner/tiny", 0},
            {"export run --to model", 0},
        };
        for (const auto& [command, exitCode] : commands) {
            const test::Outcome outcome = test::Program(home.path(), test::wordsOf(command.c_str())).finish();
            EXPECT_EXIT(outcome, exitCode);
            QVERIFY2((outcome.out + outcome.err).find(Token) == std::string::npos, command.c_str());
        }
        QCOMPARE(filesHolding(home.path(), Token), "");
        QVERIFY(!filesHolding(home.path(), "owner/tiny").empty());

        const auto bearsIt = [](const Request& request) { return request.header("authorization").ends_with(Token); };
        const std::vector<Request> elsewhere = hub.storage().takeRequests();
        QVERIFY(std::ranges::any_of(hub.endpoint().takeRequests(), bearsIt));
        QVERIFY(!elsewhere.empty() && std::ranges::none_of(elsewhere, bearsIt));
    }

    void aLinkToTheTokenIsNotFollowed_data()
    {
        QTest::addColumn<QString>("link");
        QTest::addColumn<QString>("refusal");
        QTest::newRow("a tokenizer's file, which is copied unread") << "model/merges.txt" << "Hugging Face token";
        QTest::newRow("texts, which are kept with the predictions") << "animals/dev.de" << "Hugging Face token";
        QTest::newRow("a config, whose error quotes nothing") << "model/generation_config.json" << "not valid JSON";
    }

    void aLinkToTheTokenIsNotFollowed()
    {
        QFETCH(const QString, link);
        QFETCH(const QString, refusal);
        const test::ScratchFolder work;
        const test::ScratchFolder home;
        const test::Circumstances signedIn{.environment = {{"HF_HOME", home.path()}}};
        const auto run = [&](const char* line) {
            return test::Program(signedIn, work.path(), test::wordsOf(line)).finish();
        };
        work.write("job.json", toText(test::tinyJob("t5", work)));
        work.write("animals/dev.en", "A fox sleeps.\n");
        work.write("animals/dev.de", "Ein Fuchs schläft.\n");
        for (const char* line : {"train job.json --max_steps 1 --output_dir first", "export first --to model"}) {
            const test::Outcome outcome = run(line);
            EXPECT_EXIT(outcome, 0);
        }

        fs::remove(work / link.toStdString());
        fs::create_symlink(home.write("token", Token), work / link.toStdString());
        const test::Outcome outcome = run("train --model model --data animals --max_steps 1 --output_dir out/run");
        EXPECT_EXIT(outcome, 2);
        EXPECT_TEXT(outcome.err, refusal.toStdString());
        QVERIFY((outcome.out + outcome.err).find(Token) == std::string::npos);
        QCOMPARE(filesHolding(work.path(), Token), (work / link.toStdString()).string() + '\n');
    }

    void aModelsOwnCodeIsLeftBehind()
    {
        test::FakeHub hub("owner/tiny", modelWithCode());
        const std::string command = "train --model owner/tiny --output_dir run " + oneStep();
        const test::Outcome outcome = test::Program(hub.home().path(), test::wordsOf(command.c_str())).finish();
        EXPECT_EXIT(outcome, 0);
        QCOMPARE(filesHolding(hub.home().path(), "class Model"), "");
        QVERIFY(!filesHolding(hub.home() / "hub", "own_code").empty());
        QCOMPARE(filesHolding(hub.home() / "run", "own_code"), "");
    }

    void namesInTheDataLeadNoWriteElsewhere()
    {
        const test::ScratchFolder top;
        const fs::path work = top / "a/b/work";
        const std::array<std::string, 2> classes{"../../../escaped", top / "absolute"};
        std::string table = "file,label\n";
        for (int clip = 0; clip < 8; ++clip) {
            test::writeSound(top / fmt::format("a/b/beside/{}.wav", clip), {test::noise(clip, 0.5)});
            table += fmt::format("../beside/{}.wav,{}\n", clip, classes.at(clip % 2));
        }
        top.write("a/b/data/table.csv", table);
        fs::create_directories(work);
        const std::set<fs::path> before = pathsIn(top.path());

        for (const char* command :
             {"train --data ../data/table.csv --max_steps 1 --threads 1 --device cpu --output_dir out/run",
              "export out/run --to out/model",
              "predict out/model ../beside --threshold 0 --format raven --to out/tables"}) {
            const test::Outcome outcome = test::Program(work, test::wordsOf(command)).finish();
            EXPECT_EXIT(outcome, 0);
        }
        QVERIFY(contentOf(work / "out/model/config.json").find(classes[0]) != std::string::npos);
        QVERIFY(fs::exists(work / "out/tables/0.selections.txt"));
        for (const char* asked : {"out/run", "out/model", "out/tables"}) {
            fs::remove_all(work / asked);
        }
        fs::remove(work / "out"); // only if it is empty
        QCOMPARE(pathsIn(top.path()), before);
    }
};

HEADROOM_TEST(ContainmentTest)

} // namespace headroom

#include "ContainmentTest.moc"
