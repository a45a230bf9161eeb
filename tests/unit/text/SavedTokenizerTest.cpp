#include "formats/AtomicWrite.h"
#include "tests/support/Suite.h"
#include "tests/unit/text/TokenizerFixtures.h"
#include "text/ByteTokenizer.h"
#include "text/Ctc.h"
#include "text/Unicode.h"

namespace fs = std::filesystem;

namespace headroom {
namespace {

using test::tokenizerReferences;

Json idsOf(const Tokenizer& tokenizer, bool inUpperCase)
{
    Json rows;
    for (const Json& sample : tokenizerReferences()["texts"]) {
        const auto text = inUpperCase ? unicode::upperCase(sample.get<std::string>()) : sample.get<std::string>();
        const auto framed = [&](TextSide side) { return tokenizer.encodeFramed(text, side, std::nullopt).ids; };
        rows.push_back({{"text", text}, {"ids", Json::array({framed(TextSide::Source), framed(TextSide::Target)})}});
    }
    return rows;
}

/// tests/reference/check_saved_tokenizers.py sets HEADROOM_TEST_SAVED, to give Transformers the same folders.
void verifySaved(const Tokenizer& tokenizer, const std::string& name, bool inUpperCase = false,
                 const Json& modelConfig = {})
{
    const test::ScratchFolder scratch;
    const fs::path kept = qEnvironmentVariable("HEADROOM_TEST_SAVED").toStdString();
    const fs::path folder = (kept.empty() ? scratch.path() : kept) / unicode::replaced(name, "/", "--");
    tokenizer.save(folder);
    if (!modelConfig.is_null()) {
        writeFileAtomically(folder / "config.json", toText(modelConfig));
    }
    const Json ids = idsOf(tokenizer, inUpperCase);
    writeFileAtomically(folder / "ids.json", toText(ids));

    const auto loaded = loadTokenizer(folder);
    QVERIFY(idsOf(*loaded, inUpperCase) == ids);
    QCOMPARE(loaded->size(), tokenizer.size());
}

} // namespace

class SavedTokenizerTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void keepsItsIdsAndLanguages_data() { test::addRowsOf(tokenizerReferences()["cases"]); }

    void keepsItsIdsAndLanguages()
    {
        QFETCH(const std::string, name);
        const Json& reference = tokenizerReferences()["cases"][name];
        const fs::path folder = test::tinyTokenizer(reference["folder"].get<std::string>());
        verifySaved(*loadTokenizer(folder, test::settingsOfCase(reference)), name);
    }

    void keepsPublishedIds()
    {
        const Json digests = readJsonFile(test::fixture("text-digests.json"));
        for (const auto& [name, sets] : digests["tokenizers"].items()) {
            const fs::path folder = test::tokenizerFolder(name);
            if (folder.empty()) {
                QSKIP(("HEADROOM_TEST_MODELS does not hold " + name).c_str());
            }
            verifySaved(*loadTokenizer(folder), name, name.find("wav2vec2") != std::string::npos);
        }
    }

    void keepsABuiltAlphabet()
    {
        CtcAlphabet alphabet;
        for (const Json& text : tokenizerReferences()["texts"]) {
            alphabet.add(text.get<std::string>().substr(0, 40));
        }
        verifySaved(*alphabet.tokenizer(), "built alphabet");
    }

    void keepsTheByteStandInBesideAnyModel()
    {
        const std::map<std::string, ByteTokenizerIds> models{
            {"t5", {.padding = 0, .end = 1, .vocabulary = 32'128}},
            {"m2m_100", {.padding = 1, .end = 2, .vocabulary = 256'206}},
            {"biogpt", {.padding = 1, .end = 2, .vocabulary = 42'384}},
            {"bert", {.padding = 0, .end = 102, .vocabulary = 30'522}},
            {"gpt2", {.padding = 50'256, .end = 50'256, .vocabulary = 50'257}},
            {"whisper", {.padding = 50'257, .end = 50'257, .vocabulary = 51'865}},
        };
        for (const auto& [type, ids] : models) {
            verifySaved(*byteTokenizer(ids), "bytes beside " + type, false, {{"model_type", type}});
        }
    }

    /// The layout of NLLB's embedding, which the oldest files give only by the order of a list.
    void putsNllbLanguagesBeforeTheMask()
    {
        const test::ScratchFolder scratch;
        fs::copy(test::tinyTokenizer("nllb") / "sentencepiece.bpe.model", scratch.path());
        scratch.write("tokenizer_config.json", toText({{"tokenizer_class", "NllbTokenizer"}}));
        scratch.write("special_tokens_map.json", toText({{"additional_special_tokens", {"deu_Latn", "eng_Latn"}}}));
        const auto tokenizer = loadTokenizer(scratch.path(), {.targetLanguage = "deu_Latn"});
        QCOMPARE(test::spelled(tokenizer->encode("<s><pad></s><unk>deu_Latneng_Latn<mask>")), "0 1 2 3 481 482 483");
        verifySaved(*tokenizer, "oldest nllb");
    }

    void outlivesItsFolderAndReplacesAnother()
    {
        const test::ScratchFolder scratch;
        fs::copy(test::tinyTokenizer("bert"), scratch / "source");
        const auto bert = loadTokenizer(scratch / "source");
        fs::remove_all(scratch / "source");

        loadTokenizer(test::tinyTokenizer("gpt2-json"))->save(scratch / "export");
        const fs::path weights = scratch.write("export/model.safetensors", "");
        bert->save(scratch / "export");
        QVERIFY(fs::exists(weights));
        QVERIFY(idsOf(*loadTokenizer(scratch / "export"), false) == idsOf(*bert, false));
    }

    void aDownloadNeedsNoOtherFiles()
    {
        for (const auto& entry : fs::recursive_directory_iterator(test::fixture("tokenizers"))) {
            const std::string name = entry.path().filename();
            QVERIFY2(entry.is_directory() || name == "config.json" || name == "expected.json" ||
                         std::ranges::count(tokenizerFileNames(), name) == 1,
                     name.c_str());
        }
    }
};

HEADROOM_TEST(SavedTokenizerTest)

} // namespace headroom

#include "SavedTokenizerTest.moc"
