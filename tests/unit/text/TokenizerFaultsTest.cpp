#include "tests/support/ExpectError.h"
#include "tests/support/FileContent.h"
#include "tests/support/Suite.h"
#include "tests/unit/text/TokenizerFixtures.h"

namespace fs = std::filesystem;

namespace headroom {
namespace {

/// A tiny tokenizer, to be spoiled.
class SpoiledTokenizer : public test::ScratchFolder {
public:
    explicit SpoiledTokenizer(std::string_view name) { fs::copy(test::tinyTokenizer(name), path()); }

    void set(const std::string& file, const std::string& pointer, const Json& value) const
    {
        Json content = readJsonFile(path() / file);
        content[Json::json_pointer(pointer)] = value;
        write(file, toText(content));
    }
};

void expectRefusal(std::string_view name, const std::string& file, const std::string& pointer, const Json& value,
                   std::string_view fragment)
{
    const SpoiledTokenizer folder(name);
    folder.set(file, pointer, value);
    EXPECT_ERROR(BadInput, fragment, loadTokenizer(folder.path()));
}

void expectFault(std::string_view name, const std::string& file, std::string_view content, std::string_view fragment)
{
    const SpoiledTokenizer folder(name);
    folder.write(file, content);
    EXPECT_ERROR(BadInput, fragment, loadTokenizer(folder.path()));
}

} // namespace

class TokenizerFaultsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void refusesOtherTokenizersByName()
    {
        expectRefusal("t5", "tokenizer_config.json", "/tokenizer_class", "MarianTokenizer",
                      "tokenizer MarianTokenizer");
        expectRefusal("gpt2", "config.json", "/model_type", "llama", "model type llama");
        expectRefusal("ctc-upper", "tokenizer_config.json", "/target_lang", "fra", "target_lang");
        expectRefusal("m2m100", "tokenizer_config.json", "/language_codes", "wmt99", "wmt99");
    }

    void refusesOtherStepsByName()
    {
        const std::string file = "tokenizer.json";
        const Json nested{{"type", "Sequence"}, {"normalizers", Json::array({{{"type", "Nmt"}}})}};
        for (const std::string_view name : {"gpt2-json", "gpt2-described"}) {
            expectRefusal(name, file, "/normalizer", nested, "normalizer Nmt is not supported");
            expectRefusal(name, file, "/pre_tokenizer/type", "Digits", "pre-tokenizer Digits is not supported");
            expectRefusal(name, file, "/post_processor/type", "Other", "post-processor Other is not supported");
            expectRefusal(name, file, "/model/type", "WordLevel", "WordLevel");
            expectRefusal(name, file, "/model/byte_fallback", true, "byte_fallback is not supported");
        }
        expectRefusal("gpt2-described", file, "/decoder/type", "Fuse", "decoder Fuse is not supported");
        expectRefusal("gpt2-described", file, "/model/dropout", 0.1, "dropout is not supported");
        expectRefusal("t5-described", file, "/decoder/prepend_scheme", "first", "prepend_scheme first");
    }

    void aTargetNeedsItsLanguage()
    {
        const SpoiledTokenizer folder("nllb");
        folder.set("tokenizer_config.json", "/tgt_lang", nullptr);
        const auto tokenizer = loadTokenizer(folder.path());
        QCOMPARE(tokenizer->frame(TextSide::Source).before, tokenizer->encode("eng_Latn"));
        EXPECT_ERROR(BadInput, "needs a target language", tokenizer->encodeFramed("a", TextSide::Target, 8));
    }

    void namesWhatIsMissing()
    {
        const test::ScratchFolder empty;
        EXPECT_ERROR(BadInput, "holds no tokenizer", loadTokenizer(empty.path()));
        EXPECT_ERROR(BadInput, "is not a folder", loadTokenizer(empty / "absent"));
        for (const auto& [name, file] : {std::pair("bert", "vocab.txt"), std::pair("gpt2", "merges.txt"),
                                         std::pair("t5", "spiece.model"), std::pair("m2m100", "vocab.json")}) {
            const SpoiledTokenizer folder(name);
            fs::remove(folder / file);
            EXPECT_ERROR(BadInput, fmt::format("needs {}, which is missing", file), loadTokenizer(folder.path()));
        }
    }

    void namesADamagedFile()
    {
        expectFault("bert", "vocab.txt", "", "vocab.txt holds no vocabulary");
        expectFault("bert", "vocab.txt", "[UNK]\ncaf\xe9\n", "vocab.txt is not UTF-8");
        expectFault("bert", "vocab.txt", "one\ntwo\n", "lacks its unk_token");
        expectFault("gpt2", "merges.txt", "alone\n", "merges.txt holds the merge \"alone\"");
        expectFault("gpt2", "merges.txt", "q q\n", "vocabulary lacks qq");
        expectFault("gpt2", "vocab.json", "{\"a\": 0, ", "vocab.json is not valid JSON");
        expectFault("gpt2", "vocab.json", "[\"a\"]", "vocab.json holds \"a\"");
        expectFault("t5", "spiece.model", "<html>", "spiece.model is not a SentencePiece model");
        expectFault("t5", "spiece.model", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull");
        expectFault("t5", "tokenizer_config.json", "[]", "tokenizer_config.json holds a JSON array");
        expectFault("t5-json", "tokenizer.json", std::string(100'000, '['), "nests lists and objects");
    }

    void namesADamagedEntry()
    {
        for (const Json& id : {Json(-1), Json(1.5), Json("7"), Json(1LL << 40), Json::object()}) {
            expectRefusal("gpt2", "vocab.json", "/a", id, "vocab.json gives the token a no usable id");
        }
        expectRefusal("whisper", "added_tokens.json", "/x", -1, "added_tokens.json gives the token x no usable id");
        expectRefusal("t5", "tokenizer_config.json", "/extra_ids", -1, "extra_ids is -1");
        expectRefusal("t5", "tokenizer_config.json", "/eos_token", nullptr, "names no eos_token");
        expectRefusal("bert-cased", "tokenizer_config.json", "/do_lower_case", "yes", "must be boolean");
        expectRefusal("t5-json", "tokenizer.json", "/model/vocab/5", Json::array({"x"}), "Expected a pair");
        expectRefusal("t5-json", "tokenizer.json", "/normalizer/precompiled_charsmap", "AAAB", "charsmap is damaged");
        expectRefusal("bert-described", "tokenizer.json", "/normalizer/normalizers/3/pattern/Regex", "(", "pattern (");
    }

    void refusesANumberThatWouldWrapAround()
    {
        for (const Json& number : {Json(1LL << 32), Json(1e300)}) {
            expectRefusal("t5", "tokenizer_config.json", "/extra_ids", number, "is out of range");
            expectRefusal("t5-described", "tokenizer.json", "/model/unk_id", number, "is out of range");
        }
    }

    void refusesStepsThatBlowATextUp()
    {
        const auto encodeWith = [](const std::string& part, const char* list, const Json& step) {
            const SpoiledTokenizer folder("gpt2-described");
            folder.set("tokenizer.json", part, {{"type", "Sequence"}, {list, Json(16, step)}});
            loadTokenizer(folder.path())->encode("\u00e9a");
        };
        const auto replacing = [](const std::string& content) {
            return Json{{"type", "Replace"}, {"pattern", {{"String", "a"}}}, {"content", content}};
        };
        EXPECT_ERROR(BadInput, "normalizer makes a text", encodeWith("/normalizer", "normalizers", replacing("aa")));
        EXPECT_ERROR(BadInput, "a text of 300 bytes",
                     encodeWith("/normalizer", "normalizers", replacing(std::string(300, 'b'))));
        EXPECT_ERROR(BadInput, "pre-tokenizer makes a text",
                     encodeWith("/pre_tokenizer", "pretokenizers", {{"type", "ByteLevel"}}));
    }

    void refusesASentencePieceModelThatItCannotVouchFor()
    {
        const std::string model = test::contentOf(test::tinyTokenizer("t5") / "spiece.model");
        const std::string halfACharacter = "\x0a\x05\x0a\x01\xc3\x18\x04"; // a piece of the user's own
        const std::string emptyGroup{0x7b, 0x7c};
        expectFault("t5", "spiece.model", model + halfACharacter, "or is damaged");
        expectFault("t5", "spiece.model", model + emptyGroup, "or is damaged");
    }

    void whatLoadsCanBeSaved()
    {
        const SpoiledTokenizer folder("nllb-json");
        folder.set("tokenizer_config.json", "/additional_special_tokens/0/content", 5); // outranked by another list
        loadTokenizer(folder.path())->save(folder / "saved");
        QCOMPARE(loadTokenizer(folder / "saved")->size(), loadTokenizer(folder.path())->size());
    }

    void anyDamageIsRefusedOrHarmless_data() { test::addRowsOf(test::tokenizerReferences()["cases"]); }

    void anyDamageIsRefusedOrHarmless()
    {
        QFETCH(const std::string, name);
        const Json& references = test::tokenizerReferences();
        const auto original = references["cases"][name]["folder"].get<std::string>();
        const SpoiledTokenizer folder(original);
        QRandomGenerator random(2);
        for (const auto& entry : fs::directory_iterator(test::tinyTokenizer(original))) {
            const std::string whole = test::contentOf(entry.path());
            for (int round = 0; round < 12; ++round) {
                std::string content = whole;
                const int at = random.bounded(static_cast<int>(whole.size()));
                content[at] = static_cast<char>(random.bounded(128));
                folder.write(entry.path().filename(), round % 4 == 0 ? content.substr(0, at) : content);
                try {
                    const auto tokenizer = loadTokenizer(folder.path());
                    tokenizer->decode(tokenizer->encode(toText(references["texts"])));
                } catch (const Error& error) {
                    QVERIFY2(error.kind() == ErrorKind::BadInput, error.what());
                }
            }
            folder.write(entry.path().filename(), whole);
        }
    }
};

HEADROOM_TEST(TokenizerFaultsTest)

} // namespace headroom

#include "TokenizerFaultsTest.moc"
