#include "tests/support/Corpus.h"
#include "tests/support/ExpectError.h"
#include "tests/support/Suite.h"

#include <ranges>

namespace fs = std::filesystem;

namespace headroom {

using namespace test;

namespace {

QString describe(const Dataset& dataset)
{
    std::vector<std::string> lines{dataset.title, dataset.layout, dataset.splitMethod, dataset.roles.fold};
    for (const Entry& entry : dataset.entries) {
        lines.push_back(fmt::format("{} {} {} {} {} {} {} {} {} {}", entry.id, entry.block,
                                    dataset.classes.at(entry.label), static_cast<int>(entry.split), entry.splitName,
                                    entry.group, entry.fold, entry.audio.sampleRate, entry.audio.channels,
                                    entry.audio.frames));
    }
    return joined(lines);
}

bool readsAll(const Dataset& dataset)
{
    return std::ranges::all_of(std::views::iota(std::int64_t{0}, std::ssize(dataset.entries)), [&](std::int64_t row) {
        return std::holds_alternative<Waveform>(dataset.read(row, {}).input);
    });
}

/// Format 1, as stored runs hold it.
QString storedIndex(const fs::path& root)
{
    return QString("{'format_version':1,'title':'t','source':'%1','root':'%1','layout':'class folders',"
                   "'split_method':'by fold','synthetic':false,'input_column':'','label_column':'folder',"
                   "'group_column':'','fold_column':'part1','name_pattern':'','eval_fold':['5'],"
                   "'classes':['cat','dog'],'entries':1}\n"
                   "{'id':'dog/5.wav','block':0,'label':1,'use':'validation','split':'test','group':'g','fold':'5',"
                   "'sample_rate':16000,'channels':1,'frames':160}\n")
        .replace('\'', '"')
        .arg(root.c_str());
}

} // namespace

class FrozenIndexTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void thawsTheSameEntriesWhateverWasAddedSince()
    {
        Corpus corpus{"cat/1-7-A.wav", "cat/1-7-B.wav", "cat/2-8-A.wav", "dog/1-5-A.wav", "dog/2-6-A.wav"};
        const Options options{{"data", corpus.path().string()}, {"max_train_samples", 2}};
        const Dataset dataset = corpus.open(options);
        const ScratchFolder run;
        freezeIndex(dataset, run / "index.jsonl");
        corpus.add("ant/1-1-A.wav");

        const Dataset thawed = thawIndex(run / "index.jsonl", options);
        QCOMPARE(describe(thawed), describe(dataset));
        QCOMPARE(splitsOf(thawed), "train=2 unused=1 validation=2");
        QVERIFY(readsAll(thawed));
    }

    void keepsNamesThatAreNotUtf8()
    {
        const Corpus corpus{"cat/caf\xE9.wav", "dog/line\nbreak.wav"};
        const ScratchFolder run;
        freezeIndex(corpus.open(), run / "index.jsonl");
        const Dataset thawed = thawIndex(run / "index.jsonl", {});
        QCOMPARE(thawed.entries.size(), 2U);
        QVERIFY(readsAll(thawed));
    }

    void followsDataThatMovedAndNamesDataThatVanished_data()
    {
        QTest::addColumn<QString>("data");
        QTest::newRow("folder") << "";
        QTest::newRow("table") << "meta/t.csv";
    }

    void followsDataThatMovedAndNamesDataThatVanished()
    {
        QFETCH(const QString, data);
        const Corpus corpus{"old/audio/a.wav", "old/audio/b.wav"};
        corpus.write("old/meta/t.csv", "file,label\na.wav,cat\nb.wav,dog\n");
        const auto in = [&](const char* folder) {
            return Options{{"data", (corpus / folder / data.toStdString()).string()}};
        };
        const fs::path index = corpus / "index.jsonl";
        freezeIndex(corpus.open(in("old")), index);

        fs::rename(corpus / "old", corpus / "new");
        QVERIFY(readsAll(thawIndex(index, in("new"))));
        EXPECT_ERROR(BadInput, "has gone: " + (corpus / "old/audio/a.wav").string(), thawIndex(index, in("old")));
    }

    void readsFormatOne()
    {
        const Corpus corpus{"dog/5.wav"};
        const Dataset dataset = thawIndex(corpus.write("index.jsonl", storedIndex(corpus.path()).toStdString()), {});
        QCOMPARE(describe(dataset), "t class folders by fold part1 dog/5.wav 0 dog 1 test g 5 16000 1 160");
    }

    void refusesADamagedIndex()
    {
        const Corpus corpus{"dog/5.wav"};
        const auto thawWith = [&](const char* before, const char* after) {
            const std::string text = storedIndex(corpus.path()).replace(before, after).toStdString();
            thawIndex(corpus.write("index.jsonl", text), {});
        };
        EXPECT_ERROR(BadInput, "has format 3", thawWith("version\":1", "version\":3"));
        EXPECT_ERROR(BadInput, "expected 2 entries, found 1", thawWith("entries\":1", "entries\":2"));
        EXPECT_ERROR(BadInput, "out of range", thawWith("label\":1", "label\":2"));
        EXPECT_ERROR(BadInput, "out of range", thawWith("label\":1", "label\":4294967297"));
        EXPECT_ERROR(BadInput, "out of range", thawWith("160}", "-160}"));
        EXPECT_ERROR(BadInput, "it has texts", thawWith("version\":1", "version\":2,\"task\":\"image-segmentation\""));
        EXPECT_ERROR(BadInput, "Entry 1", thawWith("frames", "other"));
        EXPECT_ERROR(BadInput, "Entry 1", thawWith("160}", ""));
        EXPECT_ERROR(BadInput, "absent.jsonl", thawIndex(corpus / "absent.jsonl", {}));
    }
};

HEADROOM_TEST(FrozenIndexTest)

} // namespace headroom

#include "FrozenIndexTest.moc"
