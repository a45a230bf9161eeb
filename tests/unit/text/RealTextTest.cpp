#include "formats/Sha256.h"
#include "tests/support/FileContent.h"
#include "tests/support/Suite.h"
#include "tests/unit/metrics/TextScores.h"
#include "tests/unit/text/TokenizerFixtures.h"
#include "text/Moses.h"

#include <set>

namespace fs = std::filesystem;

namespace headroom {
namespace {

using Lines = std::vector<std::string>;

const Json& digests()
{
    static const Json all = readJsonFile(test::fixture("text-digests.json"));
    return all;
}

void appendLines(const fs::path& file, Lines& lines)
{
    if (file.extension() != ".json") {
        std::istringstream text(test::contentOf(file));
        for (std::string line; std::getline(text, line);) {
            lines.push_back(line);
        }
        return;
    }
    for (const Json& entry : readJsonFile(file)) {
        lines.push_back(entry["QUESTION"].get<std::string>());
        std::ranges::copy(entry["CONTEXTS"].get<Lines>(), std::back_inserter(lines));
        lines.push_back(entry["LONG_ANSWER"].get<std::string>());
    }
}

/// As tests/reference/text_sets.py reads them. Empty without the set.
Lines linesOf(const std::string& set)
{
    const std::set<fs::path> extensions{"",     ".ben", ".csv",  ".de",  ".deu", ".en",
                                        ".eng", ".hin", ".json", ".tam", ".txt"};
    Lines lines;
    if (const std::optional<fs::path> folder = test::realData(set)) {
        for (const fs::path& file : std::set<fs::path>(fs::recursive_directory_iterator(*folder), {})) {
            if (fs::is_regular_file(file) && extensions.contains(file.extension()) && file.stem() != "LICENSE") {
                appendLines(file, lines);
            }
        }
    }
    return lines;
}

std::string digestOf(const Lines& lines, const std::function<std::string(const std::string&)>& change)
{
    Sha256 hash;
    for (const std::string& line : lines) {
        const std::string changed = change(line) + "\n";
        hash.add(std::as_bytes(std::span(changed)));
    }
    return hash.finish().substr(0, 16);
}

void verifyTokenizer(const fs::path& folder, const Json& expected)
{
    const auto tokenizer = loadTokenizer(folder);
    const auto idsOf = [&](const std::string& line) {
        return tokenizer->encodeFramed(line, TextSide::Source, std::nullopt).ids;
    };
    for (const auto& [set, wanted] : expected.items()) {
        const Lines lines = linesOf(set);
        if (lines.empty()) {
            QSKIP(("HEADROOM_TEST_DATA does not hold " + set).c_str());
        }
        const Json found{
            {"ids", digestOf(lines, [&](const std::string& line) { return test::spelled(idsOf(line)); })},
            {"decoded", digestOf(lines, [&](const std::string& line) { return tokenizer->decode(idsOf(line)); })},
        };
        QCOMPARE(set + toText(found), set + toText(wanted));
    }
}

} // namespace

/// Holds every line of the real text sets to the digests of tests/reference/make_text_digests.py.
class RealTextTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void wordsAndScoresMatch_data() { test::addRowsOf(digests()["sets"]); }

    void wordsAndScoresMatch()
    {
        QFETCH(const std::string, name);
        const Json& expected = digests()["sets"][name];
        const Lines lines = linesOf(name);
        if (lines.empty()) {
            QSKIP(("HEADROOM_TEST_DATA does not hold " + name).c_str());
        }
        QCOMPARE(digestOf(lines, std::identity{}), expected["text"].get<std::string>());
        QCOMPARE(digestOf(lines, mosesTokenized), expected["moses"].get<std::string>());
        test::TextScores scores;
        for (std::size_t row = 1; row < lines.size(); ++row) {
            scores.add(lines[row], lines[row - 1]);
        }
        scores.compare(expected["scores"]);
    }

    void idsMatch_data() { test::addRowsOf(digests()["tokenizers"]); }

    void idsMatch()
    {
        QFETCH(const std::string, name);
        const fs::path folder = test::tokenizerFolder(name);
        if (folder.empty()) {
            QSKIP(("HEADROOM_TEST_MODELS does not hold " + name).c_str());
        }
        verifyTokenizer(folder, digests()["tokenizers"][name]);

        // The older files alone must give the same.
        if (fs::exists(folder / "tokenizer.json")) {
            const test::ScratchFolder older;
            for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(folder), {})) {
                fs::create_symlink(fs::absolute(file), older / file.filename());
            }
            fs::remove(older / "tokenizer.json");
            verifyTokenizer(older.path(), digests()["tokenizers"][name]);
        }
    }

    void encodesManySentencesQuickly_data() { idsMatch_data(); }

    void encodesManySentencesQuickly()
    {
        if (!qEnvironmentVariableIsSet("HEADROOM_BENCHMARK")) {
            QSKIP("HEADROOM_BENCHMARK is not set");
        }
        QFETCH(const std::string, name);
        const fs::path folder = test::tokenizerFolder(name);
        const Lines lines = linesOf("multi30k");
        if (folder.empty() || lines.empty()) {
            QSKIP(("This needs multi30k in HEADROOM_TEST_DATA, and " + name).c_str());
        }
        const std::clock_t start = std::clock();
        const auto tokenizer = loadTokenizer(folder);
        for (std::size_t row = 0; row < 200'000; ++row) {
            tokenizer->encode(lines[row % lines.size()]);
        }
        const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
        qInfo("%.1f s of processor time", seconds);
        QVERIFY(seconds < 20);
    }
};

HEADROOM_TEST(RealTextTest)

} // namespace headroom

#include "RealTextTest.moc"
