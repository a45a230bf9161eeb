#include "tests/shards/ShardWriter.h"
#include "tests/shards/TextShardWriter.h"
#include "tests/support/ExpectError.h"
#include "tests/support/FakeDatasetHub.h"
#include "tests/support/Suite.h"
#include "tests/unit/data/TextExamples.h"

namespace headroom {

using namespace test;

namespace {

std::vector<PairRow> pairRows(int count, std::size_t padding = 0)
{
    std::vector<PairRow> rows;
    rows.reserve(count);
    for (int row = 0; row < count; ++row) {
        rows.push_back({.en = fmt::format("dog {}", row), .de = fmt::format("Hund {:.<{}}", row, padding + 1)});
    }
    return rows;
}

} // namespace

class TextShardsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void readsAStructOfLanguages()
    {
        std::vector<PairRow> rows = pairRows(3);
        rows[0].notes = {"a; b", "c"};
        rows[2].en = "caf\xE9";
        const Corpus corpus;
        corpus.write("data/train-00000-of-00001.parquet", pairShardBytes(rows, 2));
        corpus.write("data/validation-00000-of-00002.parquet", pairShardBytes(pairRows(1)));
        corpus.write("data/validation-00001-of-00002.parquet", "cut short");
        const Dataset dataset = corpus.open();
        QCOMPARE(partsOf(dataset), "text2text translation.en>translation.de");
        QCOMPARE(examplesOf(dataset), "dog 0>Hund 0|dog 1>Hund 1|caf\u00e9>Hund 2|dog 0>Hund 0");
        QCOMPARE(splitsOf(dataset), "train=3 validation=1");
        QCOMPARE(itemsOf(dataset, "not_utf8"), "data/train-00000-of-00001.parquet#2");
        QCOMPARE(itemsOf(dataset, "unreadable"), "data/validation-00001-of-00002.parquet");
        QCOMPARE(corpus.open({{"input_column", "de,notes"}, {"label_column", "en"}}).textsOf(0),
                 (Texts{.input = "Hund 0 a; b c", .target = "dog 0"}));
    }

    void aFewRowsCoverClassesThatAreSorted()
    {
        std::vector<ShardRow> rows;
        rows.reserve(900);
        for (int row = 0; row < 900; ++row) {
            rows.push_back({.labels = {row / 300}, .note = fmt::format("the text of row {}", row)});
        }
        const Corpus corpus;
        corpus.write("a.parquet", shardBytes(rows, {.shape = ShardStyle::Shape::NoSound,
                                                    .classNames = {"x", "y", "z"},
                                                    .labelColumns = {"kind"}}));
        QCOMPARE(partsOf(corpus.open()), "text-classification note>kind");
        const Dataset taken = corpus.open({{"take", 30}, {"eval_fraction", 0}});
        QCOMPARE(taken.classCounts(Split::Train), (std::vector<std::int64_t>{10, 10, 10}));
        const Entry& last = taken.entries.back();
        QCOMPARE(taken.textsOf(29).input, rows.at(last.start).note);
        QCOMPARE(taken.classes.at(last.label), "z");

        const Dataset limited = corpus.open({{"max_train_samples", 240}});
        QCOMPARE(limited.classCounts(Split::Train), (std::vector<std::int64_t>{80, 80, 80}));
        QVERIFY(limited.entries.size() < 400);
        QCOMPARE(corpus.open({{"max_train_samples", 240}}, DataUse::Evaluation).entries.size(), 900U);
    }

    void fetchesOnlyWhatTheRunCanUse_data()
    {
        QTest::addColumn<QString>("option");
        QTest::newRow("take") << "take";
        QTest::newRow("max_train_samples") << "max_train_samples";
    }

    void fetchesOnlyWhatTheRunCanUse()
    {
        QFETCH(const QString, option);
        const std::string shard = pairShardBytes(pairRows(10'000, 800));
        FakeDatasetHub hub;
        hub.push("me/pairs", {{"data/train-00000-of-00002.parquet", shard},
                              {"data/train-00001-of-00002.parquet", shard},
                              {"data/test-00000-of-00001.parquet", pairShardBytes(pairRows(5))}});
        Options options{{"data", "hf://datasets/me/pairs"}};
        options.set(option.toStdString(), 150);
        const Dataset dataset = openDataset(options, DataUse::Training, {});
        QCOMPARE(dataset.rowsOf(Split::Train).size(), 150U);
        QCOMPARE(dataset.rowsOf(Split::Validation).size(), 5U);
        auto sent = hub.takeBytesSent();
        QVERIFY(sent.at("me/pairs/data/train-00000-of-00002.parquet") < std::ssize(shard) / 4);
        QVERIFY(!sent.contains("me/pairs/data/train-00001-of-00002.parquet"));

        hub.environment().set("HF_HUB_OFFLINE", "1");
        QCOMPARE(examplesOf(openDataset(options, DataUse::Training, {})), examplesOf(dataset));
    }
};

HEADROOM_TEST(TextShardsTest)

} // namespace headroom

#include "TextShardsTest.moc"
