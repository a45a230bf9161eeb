#include "tests/fuzz/replay/Seeds.h"

#include "tests/fuzz/targets/Mutation.h"
#include "tests/fuzz/targets/Targets.h"
#include "tests/support/Paths.h"
#include "tests/support/Suite.h"

#include <fstream>

namespace fs = std::filesystem;

namespace headroom::fuzz {
namespace {

const Seeds& seedsOf(const Target& target)
{
    static const std::map<std::string_view, Seeds> all{
        {"safetensors", safetensorsSeeds()},
        {"torch", torchSeeds()},
        {"tables", tableSeeds()},
        {"annotations", annotationSeeds()},
        {"tokenizers", tokenizerSeeds()},
        {"runs", runSeeds()},
        {"media", mediaSeeds()},
    };
    return all.at(target.name);
}

std::vector<std::string> refusalsOf(const Target& target, std::string_view bundle)
{
    const test::ScratchFolder scratch;
    Reading input(unbundled(bundle), scratch / "input");
    target.read(input);
    return input.refusals();
}

void addRowForEachSeed()
{
    QTest::addColumn<const Target*>("target");
    QTest::addColumn<std::string>("seed");
    for (const Target& target : targets()) {
        for (const auto& [name, files] : seedsOf(target)) {
            QTest::newRow(fmt::format("{} {}", target.name, name).c_str()) << &target << bundled(files);
        }
    }
}

} // namespace

class SeedsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    /// For tools/fuzz.sh.
    void initTestCase()
    {
        const fs::path folder = qEnvironmentVariable("HEADROOM_TEST_SEEDS").toStdString();
        for (const Target& target : targets().first(folder.empty() ? 0 : targets().size())) {
            fs::create_directories(folder / target.name);
            for (const auto& [name, files] : seedsOf(target)) {
                std::ofstream(folder / target.name / name, std::ios::binary) << bundled(files);
            }
        }
    }

    void aBundleHoldsOnlyFilesInsideItsFolder()
    {
        const Files inside{{"a/b.csv", "x\n"}, {"empty", ""}, {"z", std::string("\0<==", 4)}};
        Files all = inside;
        all.insert({{"../above", "x"}, {"/absolute", "x"}, {"a/../../above", "x"}});
        QCOMPARE(unbundled(bundled(all)), inside);
    }

    void isAccepted_data() { addRowForEachSeed(); }

    /// One that is refused at the door would lead the fuzzer nowhere.
    void isAccepted()
    {
        QFETCH(const Target*, target);
        QFETCH(const std::string, seed);
        const std::vector<std::string> refusals = refusalsOf(*target, seed);
        QVERIFY2(refusals.empty(), refusals.empty() ? "" : refusals.front().c_str());
    }

    void withOtherValuesThrowsOnlyErrors_data() { addRowForEachSeed(); }

    void withOtherValuesThrowsOnlyErrors()
    {
        QFETCH(const Target*, target);
        QFETCH(const std::string, seed);
        for (std::uint64_t round = 0; round < 10; ++round) {
            Random random(round, Stream::Demo);
            QVERIFY_THROWS_NO_EXCEPTION(refusalsOf(*target, withAnotherValue(seed, random)));
        }
    }
};

HEADROOM_TEST(SeedsTest)

} // namespace headroom::fuzz

#include "SeedsTest.moc"
