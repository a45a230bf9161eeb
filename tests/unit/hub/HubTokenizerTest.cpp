#include "tests/support/ExpectError.h"
#include "tests/support/FileContent.h"
#include "tests/support/Suite.h"
#include "tests/unit/hub/HubFixture.h"
#include "tests/unit/text/TokenizerFixtures.h"

#include <set>

namespace fs = std::filesystem;

namespace headroom {
namespace {

using test::HubFixture;

std::string namesIn(const fs::path& folder)
{
    std::set<std::string> names;
    for (const fs::path& file : fs::directory_iterator(folder)) {
        names.insert(file.filename());
    }
    return fmt::to_string(fmt::join(names, " "));
}

/// Makes the fixture's model one of text, with its vocabulary in both formats.
void pushTextModel(HubFixture& f, std::string_view type = "gpt2")
{
    f.files = {{"config.json", toText({{"model_type", type}})},
               {"generation_config.json", "{ }"},
               {"tokenizer_config.json", "{}"},
               {"tokenizer.json", "whole"},
               {"vocab.json", "tokens"},
               {"merges.txt", "merges"},
               {"model.safetensors", f.weights}};
    f.hub.push(f.files);
}

} // namespace

class HubTokenizerTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void fetchesOnlyTheVocabularyThatIsRead()
    {
        HubFixture f;
        pushTextModel(f);
        QCOMPARE(namesIn(f.fetch(ModelFiles::Tokenizer)),
                 "config.json generation_config.json tokenizer.json tokenizer_config.json");
        pushTextModel(f, "biogpt");
        QCOMPARE(namesIn(f.fetch(ModelFiles::Tokenizer)),
                 "config.json generation_config.json merges.txt tokenizer_config.json vocab.json");
    }

    void everyKindLoadsFromItsDownload()
    {
        for (const Json& reference : test::tokenizerReferences()["cases"]) {
            const fs::path original = test::tinyTokenizer(reference["folder"].get<std::string>());
            HubFixture f;
            for (const fs::path& file : fs::directory_iterator(original)) {
                f.files[file.filename()] = test::contentOf(file);
            }
            f.hub.push(f.files);
            const fs::path snapshot = f.fetch(ModelFiles::Tokenizer);
            QCOMPARE(cachedModel(HubFixture::Model, ModelFiles::Tokenizer), snapshot);
            QCOMPARE(loadTokenizer(snapshot)->encode("Two small words."),
                     loadTokenizer(original)->encode("Two small words."));
        }
    }

    void theWeightsBringATokenizerOnlyWhereOneWasWanted()
    {
        HubFixture f;
        pushTextModel(f);
        QCOMPARE(namesIn(f.fetch()), "config.json model.safetensors");
        QVERIFY(!cachedModel(HubFixture::Model, ModelFiles::Tokenizer));

        pushTextModel(f);
        const fs::path first = f.fetch(ModelFiles::Tokenizer);
        pushTextModel(f);
        const fs::path second = f.fetch();
        QVERIFY(second != first);
        QCOMPARE(namesIn(second),
                 "config.json generation_config.json model.safetensors tokenizer.json tokenizer_config.json");
        QCOMPARE(cachedModel(HubFixture::Model, ModelFiles::Tokenizer), second);
    }

    void offlineFindsWhatWasFetched()
    {
        HubFixture f;
        pushTextModel(f);
        f.fetch(ModelFiles::Config);
        f.hub.environment().set("HF_HUB_OFFLINE", "1");
        EXPECT_ERROR(BadInput, "HF_HUB_OFFLINE", f.fetch(ModelFiles::Tokenizer));

        f.hub.environment().set("HF_HUB_OFFLINE", "");
        const fs::path snapshot = f.fetch(ModelFiles::Tokenizer);
        pushTextModel(f);
        f.fetch(ModelFiles::Config);
        fs::remove_all(f.folder() / ".no_exist"); // as a snapshot of Python's may be
        f.hub.environment().set("HF_HUB_OFFLINE", "1");
        QCOMPARE(f.fetch(ModelFiles::Tokenizer), snapshot);
        QVERIFY(f.notices.empty());
    }

    void halfAVocabularyIsNoTokenizer()
    {
        HubFixture f;
        pushTextModel(f, "biogpt");
        fs::remove(f.fetch(ModelFiles::Tokenizer) / "merges.txt");
        QVERIFY(!cachedModel(HubFixture::Model, ModelFiles::Tokenizer));
    }

    void aModelMayHaveNone()
    {
        HubFixture f;
        const fs::path snapshot = f.fetch(ModelFiles::Tokenizer);
        QCOMPARE(cachedModel(HubFixture::Model, ModelFiles::Tokenizer), snapshot);
        EXPECT_ERROR(BadInput, "holds no tokenizer", loadTokenizer(snapshot));
    }
};

HEADROOM_TEST(HubTokenizerTest)

} // namespace headroom

#include "HubTokenizerTest.moc"
