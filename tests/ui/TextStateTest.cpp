#include "tests/support/Suite.h"
#include "tests/unit/text/TokenizerFixtures.h"
#include "ui/itemmodels/ClipTableModel.h"
#include "ui/pages/data/LayoutRules.h"
#include "ui/pages/data/TokenChart.h"
#include "ui/state/ShownText.h"

#include <atomic>

namespace headroom::test {
namespace {

/// "LETTER0", "LETTER1", ... If it is damaged, the one at 3 cannot be read.
class WatchedStore : public TextStore {
public:
    explicit WatchedStore(char letter, bool damaged = false)
        : m_letter(letter)
        , m_damaged(damaged)
    {
    }

    Texts at(std::int64_t place) const override
    {
        ++(QThread::isMainThread() ? readsInWindow : readsElsewhere);
        if (m_damaged && place == 3) {
            throw failure("The disk has gone.");
        }
        return {.input = fmt::format("{}{}", m_letter, place), .target = "x"};
    }

    mutable std::atomic<int> readsInWindow = 0;
    mutable std::atomic<int> readsElsewhere = 0;

private:
    char m_letter;
    bool m_damaged;
};

std::shared_ptr<const Dataset> pairsIn(std::shared_ptr<const TextStore> store, int count)
{
    Dataset dataset{.task = TaskKind::TextToText, .texts = std::move(store)};
    for (int place = 0; place < count; ++place) {
        dataset.entries.push_back(
            {.id = fmt::format("pairs#{}", place), .label = -1, .portion = Portion::Line, .textPlace = place});
    }
    return std::make_shared<const Dataset>(std::move(dataset));
}

QString inputAt(const ClipTableModel& model, int row)
{
    return model.index(row, ClipTableModel::FileColumn).data().toString();
}

} // namespace

/// What lies behind the Data page's texts.
class TextStateTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void onlyRowsThatAreAskedForAreReadAndNeverInTheWindow()
    {
        const auto store = std::make_shared<WatchedStore>('a');
        ClipTableModel model;
        model.setDataset(pairsIn(store, 5000));
        QTRY_COMPARE(inputAt(model, 4000), "a4000");
        QCOMPARE(store->readsElsewhere, 1);

        model.sort(ClipTableModel::LengthColumn, Qt::DescendingOrder);
        model.setSearch("a49");
        QTRY_COMPARE(model.rowCount(), 111);
        QTRY_COMPARE(inputAt(model, 110), "a49");
        QCOMPARE(store->readsInWindow, 0);
    }

    void aRowKeepsItsTextUntilTheNewOneIsRead()
    {
        ClipTableModel model;
        model.setDataset(pairsIn(std::make_shared<WatchedStore>('a'), 5));
        QTRY_COMPARE(inputAt(model, 2), "a2");
        model.setDataset(pairsIn(std::make_shared<WatchedStore>('b', true), 5));
        QTRY_VERIFY(!model.isBusy());
        QCOMPARE(inputAt(model, 2), "a2");
        QTRY_COMPARE(inputAt(model, 3), "Unreadable");
        QCOMPARE(inputAt(model, 2), "b2");
    }

    void anExcerptEndsBetweenCharacters()
    {
        const Excerpt excerpt = excerptOf({.input = ("a\n" + QString(1000, u'க')).toStdString(), .target = "é"});
        QCOMPARE(excerpt.input, "a " + QString(199, u'க') + "…");
        QCOMPARE(excerpt.characters, 1003);
    }

    void tokensAreToldApart()
    {
        using enum ShownToken::Part;
        const TextRecipe recipe{.tokenizer = loadTokenizer(tinyTokenizer("bert")), .prefix = "a ", .maxInputTokens = 5};
        const ShownText shown = shownText("the ☃ river ☃", TextSide::Source, recipe);
        const std::vector<ShownToken> expected{
            {.spelling = "[CLS]", .part = Added}, {.spelling = "a", .part = Added},
            {.spelling = "the", .part = Text},    {.spelling = "[UNK]", .part = Unknown},
            {.spelling = "river", .part = Cut},   {.spelling = "[UNK]", .part = Cut},
            {.spelling = "[SEP]", .part = Added}};
        QVERIFY(shown.tokens == expected);
        QCOMPARE(shown.unknown, 1);
    }

    void aHugeTextIsCountedInFullAndShownInPart()
    {
        const TextRecipe recipe{.tokenizer = loadTokenizer(tinyTokenizer("bert")), .maxInputTokens = 12};
        const ShownText shown = shownText(QString("the ").repeated(20'000).toStdString(), TextSide::Source, recipe);
        QCOMPARE(shown.tokenCount, 20'002);
        QCOMPARE(shown.cut, 19'990);
        QCOMPARE(shown.tokens.size(), 2000U);
        QVERIFY(shown.text.size() < 51'000 && shown.text.endsWith("too long to show."));
    }

    void binsSuitTheLimitAndTheLongest()
    {
        const TokenBins near = tokenBins({.ranks = {1, 2, 3, 30}, .limit = 48});
        QCOMPARE(near.end(), 48);
        QCOMPARE(near.shares.front(), 0.5);
        QCOMPARE(near.shares.at(14), 0.25);
        QCOMPARE(tokenBins({.ranks = {5, 20}, .limit = 512}).end(), 20);

        std::vector<std::int64_t> ranks(100, 10);
        ranks.push_back(100'000);
        const TokenBins tailed = tokenBins({.ranks = ranks, .limit = 60});
        QCOMPARE(tailed.end(), 120);
        QCOMPARE(tailed.shares.back(), 1.0 / 101);
    }

    void noColumnIsBothInputAndLabel()
    {
        const ColumnRoles joined{.input = "title,body", .label = "topic"};
        QVERIFY(withColumn({}, joined, ColumnJobs[0], "title") ==
                (Options{{"input_column", "body"}, {"label_column", "title"}}));
        QVERIFY(withInputs({{"label_column", "topic"}}, joined, {"topic"}) == (Options{{"input_column", "topic"}}));
        QVERIFY(withInputs({{"target_lang", "deu_Latn"}}, {.input = "en", .label = "de"}, {"de"}) ==
                (Options{{"input_column", "de"}, {"label_column", "en"}, {"source_lang", "deu_Latn"}}));
    }
};

HEADROOM_TEST(TextStateTest)

} // namespace headroom::test

#include "TextStateTest.moc"
