#include "text/ByteTokenizer.h"

#include "tests/support/ExpectError.h"
#include "tests/support/Suite.h"
#include "tests/unit/text/TokenizerFixtures.h"

namespace headroom {

class ByteTokenizerTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void putsTheBytesAroundTheModelsOwnIds()
    {
        const auto tokenizer = byteTokenizer({.padding = 0, .end = 66, .vocabulary = 258});
        for (const TextSide side : {TextSide::Source, TextSide::Target}) {
            QCOMPARE(test::spelled(tokenizer->encodeFramed("@Aé", side, std::nullopt).ids), "65 67 197 171 66");
        }
        QCOMPARE(tokenizer->idOf(TokenRole::Padding), 0);
        QCOMPARE(tokenizer->idOf(TokenRole::End), 66);
        QCOMPARE(tokenizer->size(), 258);
    }

    void mayPadWithAHighEndToken()
    {
        const auto tokenizer = byteTokenizer({.padding = 50'257, .end = 50'257, .vocabulary = 51'865});
        const std::string text = " Straße ,  हिंदी\n";
        std::vector<TokenId> ids = tokenizer->encodeFramed(text, TextSide::Target, std::nullopt).ids;
        QCOMPARE(ids.size(), text.size() + 1);
        QCOMPARE(ids.back(), 50'257);
        QCOMPARE(tokenizer->idOf(TokenRole::Padding), 50'257);
        ids.insert(ids.begin(), {300, 51'864}); // an untrained model writes any id
        QCOMPARE(tokenizer->decode(ids), text);
    }

    void spellsItsTokens()
    {
        const auto tokenizer = byteTokenizer({.padding = 300, .end = 400, .vocabulary = 500});
        QCOMPARE(tokenizer->tokenOf(' '), "Ġ");
        QCOMPARE(tokenizer->tokenOf(300), "<pad>");
        for (const TokenId none : {-1, 299, 401}) {
            QCOMPARE(tokenizer->tokenOf(none), "");
        }
    }

    void needsRoomForEveryId()
    {
        QCOMPARE(byteTokenizer({.padding = 2, .end = 2, .vocabulary = 257})->size(), 257);
        EXPECT_ERROR(BadInput, "258 or more", byteTokenizer({.padding = 1, .end = 2, .vocabulary = 257}));
        EXPECT_ERROR(BadInput, "from 0 to 299", byteTokenizer({.padding = 1, .end = 300, .vocabulary = 300}));
        EXPECT_ERROR(BadInput, "from 0 to 299", byteTokenizer({.padding = -1, .end = 2, .vocabulary = 300}));
    }
};

HEADROOM_TEST(ByteTokenizerTest)

} // namespace headroom

#include "ByteTokenizerTest.moc"
