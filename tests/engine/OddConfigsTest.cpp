#include "core/Scores.h"
#include "formats/AtomicWrite.h"
#include "tests/engine/TinyImages.h"
#include "tests/engine/TinyText.h"
#include "tests/support/Suite.h"

#include <random>

namespace fs = std::filesystem;

namespace headroom::test {
namespace {

constexpr std::array Models{"ast", "wav2vec2-base", "resnet-bottleneck", "segformer", "bert", "gpt2", "biogpt",
                            "t5",  "m2m100",        "whisper",           "ctc"};
constexpr std::array ConfigFiles{"config.json", "preprocessor_config.json", "generation_config.json"};
constexpr std::array OddValues{"null",    "true",  "-1",       "0",  "1",   "0.5",
                               "1000000", "1e300", R"("odd")", "[]", "[1]", "{}"};

/// One step and an evaluation of a copy of the model, in the folder `model`. From scratch, so that no value is refused
/// merely because the weights have another shape.
Options shortRun(const QString& name, const ScratchFolder& scratch)
{
    const fs::path model = scratch / "model";
    const Options common{{"model", model.string()}, {"from_scratch", true},    {"max_steps", 1},
                         {"eval_on_start", false},  {"eval_fraction", "auto"}, {"memory_budget", "1GiB"}};
    if (name == "segformer") {
        fs::copy(segFormerFixture("model"), model);
        return tinyImageRun(scratch / "run", common);
    }
    if (fs::exists(tinyFolder(name))) {
        fs::copy(tinyFolder(name), model);
        return tinyRun(model, scratch / "run", common.overriddenBy({{"max_seconds", TinySeconds}}));
    }
    return tinyTextRun(name, scratch, common.overriddenBy({{"max_new_tokens", 4}}));
}

/// JSON pointers to its keys, and to the first element of each list or object.
std::vector<std::string> placesIn(const Json& config)
{
    std::vector<std::string> places;
    for (const auto& [key, value] : config.items()) {
        places.push_back('/' + key);
        if (value.is_structured() && !value.empty()) {
            places.push_back(fmt::format("/{}/{}", key, value.items().begin().key()));
        }
    }
    return places;
}

void expectScoredRun(const Options& options)
{
    const RunSummary summary = train(options);
    QVERIFY2(summary.status == RunStatus::Finished, summary.message.c_str());
    QVERIFY(scoreOf(summary.last.value_or(ScoredStep{}).metrics, "loss").has_value());
}

} // namespace

/// Each row sets one value of a tiny model's config files to something odd. A seeded sample of them runs, or with
/// HEADROOM_TEST_ALL_CONFIGS, all.
class OddConfigsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void itTrainsOrSaysWhatIsWrong_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("place");
        QTest::addColumn<QString>("value");
        const int oneIn = qEnvironmentVariableIsSet("HEADROOM_TEST_ALL_CONFIGS") ? 1 : 30;
        std::mt19937 random(qEnvironmentVariableIntValue("HEADROOM_TEST_SEED"));
        for (const char* name : Models) {
            const ScratchFolder scratch;
            const fs::path model = shortRun(name, scratch).text("model");
            for (const char* file : ConfigFiles) {
                const Json config = fs::exists(model / file) ? readJsonFile(model / file) : Json::object();
                for (const std::string& place : placesIn(config)) {
                    for (const char* value : OddValues) {
                        if (random() % oneIn == 0) {
                            QTest::addRow("%s/%s%s=%s", name, file, place.c_str(), value)
                                << name << file << place.c_str() << value;
                        }
                    }
                }
            }
        }
    }

    void itTrainsOrSaysWhatIsWrong()
    {
        QFETCH(const QString, name);
        QFETCH(const QString, file);
        QFETCH(const QString, place);
        QFETCH(const QString, value);
        const ScratchFolder scratch;
        const Options options = shortRun(name, scratch);
        const fs::path path = scratch / "model" / file.toStdString();
        Json config = readJsonFile(path);
        config.at(Json::json_pointer(place.toStdString())) = Json::parse(value.toStdString());
        writeFileAtomically(path, toText(config));

        try {
            expectScoredRun(options);
        } catch (const Error& error) {
            QVERIFY2(error.kind() == ErrorKind::BadInput || error.kind() == ErrorKind::OverBudget, error.what());
        }
    }

    /// Last, lest the rows above were all refused for a reason that is not theirs, such as memory that they left in
    /// use.
    void anUnchangedModelTrains()
    {
        for (const char* name : Models) {
            const ScratchFolder scratch;
            expectScoredRun(shortRun(name, scratch));
        }
    }
};

HEADROOM_TEST(OddConfigsTest)

} // namespace headroom::test

#include "OddConfigsTest.moc"
