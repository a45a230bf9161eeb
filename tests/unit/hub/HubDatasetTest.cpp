#include "data/Prefetcher.h"
#include "data/Sampler.h"
#include "data/ThreadStop.h"
#include "data/parquet/RemoteEdits.h"
#include "data/parquet/Rows.h"
#include "hub/HubClient.h"
#include "tests/support/Corpus.h"
#include "tests/support/ExpectError.h"
#include "tests/support/FakeDatasetHub.h"
#include "tests/support/Suite.h"
#include "tests/unit/data/ShardChecks.h"

#include <atomic>

namespace headroom {
namespace {

using test::FakeDatasetHub;
using test::firstWrongRow;
using test::Reply;
using test::Request;
using test::shardBytes;
using test::ShardRow;
using test::soundRows;

constexpr const char* Name = "owner/set";

Dataset open(const Options& options = {}, const std::string& suffix = {}, const Job& job = {})
{
    return openDataset(Options{{"data", "hf://datasets/owner/set" + suffix}}.overriddenBy(options), DataUse::Training,
                       job);
}

/// The data set as a resumed run has it on another machine: its index, and nothing in the cache.
Dataset reopened(const Dataset& dataset, FakeDatasetHub& hub)
{
    const test::ScratchFolder run;
    freezeIndex(dataset, run / "index");
    hub.forgetCache();
    return thawIndex(run / "index", {{"data", "hf://datasets/owner/set"}});
}

bool isRange(const Request& request)
{
    return request.target.starts_with("/content/") && !request.header("range").empty();
}

} // namespace

class HubDatasetTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void readsEveryPageOfTheListing()
    {
        FakeDatasetHub hub;
        const std::vector<ShardRow> rows = soundRows(4);
        FakeDatasetHub::Files files{{"README.md", "---\nconfigs:\n- config_name: a\n  data_files: a b/*\n---\n"},
                                    {"other.parquet", "never read"}};
        for (int shard = 0; shard < 8; ++shard) {
            files[fmt::format("a b/#{}.parquet", shard)] = shardBytes(rows, {.classNames = {"dog", "cat"}});
        }
        const std::string commit = hub.push(Name, files);
        const Dataset dataset = open();
        QCOMPARE(dataset.root.string(), "hf://datasets/owner/set@" + commit);
        QCOMPARE(dataset.title, Name);
        QCOMPARE(dataset.entries.size(), 32U);
        QCOMPARE(dataset.classes, (std::vector<std::string>{"cat", "dog"}));
        QCOMPARE(firstWrongRow(dataset, rows), "");
    }

    void anAddressMayNameARevisionAndAPart()
    {
        FakeDatasetHub hub;
        const auto shard = [](int rows) { return shardBytes(soundRows(rows)); };
        const std::string first = hub.push(Name, {{"a.parquet", shard(2)}});
        hub.push(Name, {{"a.parquet", shard(3)}}, "refs/pr/1");
        hub.push(Name, {{"x/y/a.parquet", shard(4)}, {"x/y/b.parquet", shard(6)}, {"z.parquet", shard(8)}});
        for (const auto& [suffix, rows] : std::map<std::string, std::size_t>{
                 {"", 18}, {"@" + first, 2}, {"@refs/pr/1", 3}, {"/x/y", 10}, {"@main/z.parquet", 8}, {"/x/*/b*", 6}}) {
            QCOMPARE(open({}, suffix).entries.size(), rows);
        }
        EXPECT_ERROR(BadInput, "has no revision v2", open({}, "@v2"));
        EXPECT_ERROR(BadInput, "has no folder w", open({}, "/w"));
        EXPECT_ERROR(BadInput, "has no w.parquet", open({}, "/w.parquet"));
        EXPECT_ERROR(BadInput, "Check the data set's name", open({}, "s"));
    }

    void aDataSetInAnotherFormatIsReadFromTheHubsCopy()
    {
        FakeDatasetHub hub;
        hub.push(Name, {{"README.md", "Sounds."}, {"a.tar", "..."}});
        EXPECT_ERROR(BadInput, "the Hub has made no Parquet copy", open());
        const std::string shard = shardBytes(soundRows(4));
        hub.push(
            Name,
            {{"default/train/0000.parquet", shard}, {"default/test/0000.parquet", shard}, {"b/train/0.parquet", "?"}},
            "refs/convert/parquet");
        QCOMPARE(test::splitsOf(open()), "test=4 train=4");
    }

    void fetchesOnlyWhatIsNeeded()
    {
        FakeDatasetHub hub;
        const std::vector<ShardRow> rows = soundRows(100, 50'000);
        const std::string shard = shardBytes(rows);
        hub.push(Name, {{"test.parquet", shard}, {"train-0.parquet", shard}, {"train-1.parquet", shard}});
        const Options options{{"label", "x"}, {"take", 5}, {"eval_fraction", 0}};
        const Dataset dataset = open(options);
        QCOMPARE(test::splitsOf(dataset), "test=5 train=5");
        std::map<std::string, std::int64_t> sent = hub.takeBytesSent();
        QCOMPARE_LT(sent["owner/set/train-0.parquet"], std::ssize(shard) / 5);
        QCOMPARE_LT(sent["owner/set/test.parquet"], 200'000);
        QVERIFY(!sent.contains("owner/set/train-1.parquet"));
        for (const Entry& entry : dataset.entries) {
            QCOMPARE(entry.estimated, entry.split == Split::Unused);
            QCOMPARE(entry.digest == 0, entry.estimated);
            QCOMPARE(entry.audio.frames, 50'000);
        }

        open(options);
        QVERIFY(hub.takeBytesSent().empty());
        QCOMPARE(firstWrongRow(dataset, rows), "");
    }

    void theTokenStaysWithTheHub()
    {
        FakeDatasetHub hub;
        hub.push(Name, {{"a.parquet", shardBytes(soundRows(4))}});
        hub.gate("made-up");
        EXPECT_ERROR(BadInput,
                     fmt::format("Accept its terms at {}/datasets/owner/set, and set HF_TOKEN", hub.endpoint().url()),
                     open());
        hub.environment().set("HF_TOKEN", "another");
        EXPECT_ERROR(BadInput, "check that the token", open());
        hub.environment().set("HF_TOKEN", "made-up");
        QCOMPARE(open().entries.size(), 4U);
        const std::vector<Request> requests = hub.storage().takeRequests();
        QVERIFY(!requests.empty());
        for (const Request& request : requests) {
            QCOMPARE(request.header("authorization"), "");
        }
    }

    void theTokenDoesNotFollowALinkToTheNextPage()
    {
        FakeDatasetHub hub;
        const std::string shard = shardBytes(soundRows(2));
        hub.push(Name, {{"a.parquet", shard}, {"b.parquet", shard}, {"c.parquet", shard}});
        hub.environment().set("HF_TOKEN", "made-up");
        hub.tamper([&](const Request&, Reply& reply) {
            if (const auto link = reply.headers.find("Link"); link != reply.headers.end()) {
                link->second.replace(1, hub.endpoint().url().size(), hub.storage().url());
            }
        });
        QCOMPARE(open().entries.size(), 6U);
        const std::vector<Request> requests = hub.storage().takeRequests();
        QVERIFY(requests.at(0).target.ends_with("cursor=3"));
        QCOMPARE(requests.at(0).header("authorization"), "");
    }

    void aListingNamesOnlyFilesOfItsDataSet()
    {
        FakeDatasetHub hub;
        const std::string shard = shardBytes(soundRows(2));
        const test::ScratchFolder local;
        const std::string mine = local.write("mine.parquet", shard);
        const std::string other = hub.push("owner/private", {{"a.parquet", shard}});
        hub.push(Name, {{"a.parquet", shard},
                        {mine, ""},
                        {"b\n" + mine, ""},
                        {"../../../private/resolve/" + other + "/a.parquet", ""},
                        {"hf://datasets/owner/private@" + other + "/a.parquet", ""}});
        const Dataset dataset = open();
        QCOMPARE(dataset.entries.size(), 2U);
        QCOMPARE(dataset.entries.back().id, "a.parquet#1");
        QCOMPARE(hub.takeBytesSent().size(), 1U);
    }

    void aResumedRunReadsItsOwnCommit()
    {
        FakeDatasetHub hub;
        hub.push(Name, {{"a.parquet", shardBytes(soundRows(4))}});
        const Dataset first = open();
        hub.push(Name, {{"a.parquet", shardBytes(soundRows(4, 800, 9))}});
        QCOMPARE(firstWrongRow(open(), soundRows(4, 800, 9)), "");
        QCOMPARE(firstWrongRow(reopened(first, hub), soundRows(4)), "");
    }

    void troubleOnTheWayCostsNoRow()
    {
        FakeDatasetHub hub;
        const std::vector<ShardRow> rows = soundRows(8, 50'000);
        hub.push(Name, {{"a.parquet", shardBytes(rows, {.groupRows = 4})}});
        std::atomic<int> ranges = 0;
        std::atomic<int> listings = 0;
        hub.tamper([&](const Request& request, Reply& reply) {
            const int range = isRange(request) ? ++ranges : 0;
            if (range == 1 || (request.target.find("/tree/") != std::string::npos && ++listings == 1)) {
                reply.cutAfter = reply.body.size() / 2;
            } else if (range == 4) {
                reply = {.status = 503};
            } else if (range == 6) {
                reply.headers["Content-Range"] = "bytes 1-2/3";
                std::ranges::fill(reply.body, 'x');
            }
        });
        const Dataset dataset = open();
        QCOMPARE(dataset.entries.size(), 8U);
        QCOMPARE(firstWrongRow(dataset, rows), "");
        QVERIFY(ranges > 6);
    }

    void aServerThatIgnoresRangesSendsTheShardOnce()
    {
        FakeDatasetHub hub;
        const std::vector<ShardRow> rows = soundRows(12, 50'000);
        const std::string shard = shardBytes(rows, {.groupRows = 2});
        hub.push(Name, {{"a.parquet", shard}});
        hub.tamper([&](const Request& request, Reply& reply) {
            if (isRange(request)) {
                reply = {.body = shard};
            }
        });
        QCOMPARE(firstWrongRow(open(), rows), "");
        QCOMPARE(hub.storage().takeRequests().size(), 2U); // the first is broken off
    }

    void aRowThatCannotBeReachedIsAFailureAndNotABadRow_data()
    {
        QTest::addColumn<int>("status");
        for (const int status : {400, 401, 403, 404}) {
            QTest::addRow("%d", status) << status;
        }
    }

    void aRowThatCannotBeReachedIsAFailureAndNotABadRow()
    {
        QFETCH(const int, status);
        FakeDatasetHub hub;
        const std::vector<ShardRow> rows = soundRows(4, 50'000);
        hub.push(Name, {{"a.parquet", shardBytes(rows, {.groupRows = 2})}});
        const Dataset dataset = reopened(open(), hub);
        const auto refuse = [status](const Request&, Reply& reply) { reply = {.status = status}; };
        for (const std::int64_t row : {0, 2}) { // without the footer, and with it
            hub.tamper(refuse);
            EXPECT_ERROR(Failed, "a.parquet", dataset.read(row, {}));
            hub.tamper({});
            QVERIFY(std::holds_alternative<Waveform>(dataset.read(row, {}).input));
        }
        QCOMPARE(firstWrongRow(dataset, rows), "");
    }

    void retriesEndAndHeedTheRateLimit()
    {
        FakeDatasetHub hub;
        const RemoteFile file{.name = "a", .commit = hub.push(Name, {{"a", "12345"}}), .size = 5};
        HubSettings settings = HubSettings::fromEnvironment();
        settings.firstRetryDelay = {};
        const Repository repository{.name = Name, .kind = RepositoryKind::Dataset};
        std::array<std::byte, 2> bytes{};
        hub.tamper([](const Request&, Reply& reply) { reply = {.status = 429}; });
        EXPECT_ERROR(Failed, "HTTP 429", HubClient(settings, repository, {}).readRange(file, 1, bytes));
        QCOMPARE(std::ssize(hub.endpoint().takeRequests()), settings.retries + 1);

        const HubConnection connection(settings, repository, {});
        HttpResponse limited{.status = 429, .headers = {{"ratelimit", R"("resolvers";r=0;t=55)"}}};
        QCOMPARE(connection.statusError(limited, "a").retryAfter().count(), 55);
        limited.headers["retry-after"] = "7";
        QCOMPARE(connection.statusError(limited, "a").retryAfter().count(), 7);
        for (const auto& [asked, seconds] : {std::pair("290", 290), std::pair("3000", 300)}) {
            limited.headers["retry-after"] = asked;
            QVERIFY(connection.waitAfter(connection.statusError(limited, "a"), 1) == std::chrono::seconds(seconds));
        }
    }

    void aRedirectsTargetIsKeptUntilItFails()
    {
        FakeDatasetHub hub;
        hub.gate("made-up");
        hub.environment().set("HF_TOKEN", "made-up");
        const RemoteFile file{.name = "a", .commit = hub.push(Name, {{"a", "12345"}}), .size = 5};
        HubSettings settings = HubSettings::fromEnvironment();
        settings.firstRetryDelay = {};
        HubClient client(settings, {.name = Name, .kind = RepositoryKind::Dataset}, {});
        const auto readTwice = [&] {
            std::string text(4, ' ');
            client.readRange(file, 0, std::as_writable_bytes(std::span(text).first(2)));
            client.readRange(file, 2, std::as_writable_bytes(std::span(text).last(2)));
            return text;
        };
        QCOMPARE(readTwice(), "1234");
        QCOMPARE(hub.endpoint().takeRequests().size(), 1U);
        for (const int status : {200, 403, 410, 503}) {
            hub.tamper([status, ranges = 0](const Request& request, Reply& reply) mutable {
                if (isRange(request) && ++ranges == 1) {
                    reply = {.status = status, .body = "Expired"};
                }
            });
            QCOMPARE(readTwice(), "1234");
            QCOMPARE(hub.endpoint().takeRequests().size(), 1U);
        }
        for (const Request& request : hub.storage().takeRequests()) {
            QCOMPARE(request.header("authorization"), "");
        }
    }

    void damageAtTheStartDoesNotCostTheSource()
    {
        FakeDatasetHub hub;
        std::string shard = shardBytes(soundRows(12), {.groupRows = 4});
        hub.push(Name, {{"a.parquet", shard}});
        std::vector<Entry> entries = open().entries;
        std::vector<Entry*> rows(entries.size());
        std::ranges::transform(entries, rows.begin(), [](Entry& entry) { return &entry; });
        const std::string commit = hub.push(Name, {{"a.parquet", shard.replace(4, 8, 8, '\xFF')}});
        const std::vector<std::string> errors =
            probeRows(rows, "hf://datasets/owner/set@" + commit, {}, {}, {.probedBytes = 0});
        QCOMPARE(std::ranges::count(errors, ""), 8);
        QVERIFY(entries.back().estimated);
    }

    void anEpochOfSeveralSourcesFetchesEachGroupOnce()
    {
        constexpr int Sources = 3;
        FakeDatasetHub hub;
        const std::string shard = shardBytes(soundRows(32, 20'000), {.groupRows = 4});
        const std::string root = "hf://datasets/owner/set@" +
                                 hub.push(Name, {{"0.parquet", shard}, {"1.parquet", shard}, {"2.parquet", shard}});
        Dataset dataset{.reader = rowReader(root)};
        for (int row = 0; row < Sources * 32; ++row) {
            dataset.entries.push_back({.id = fmt::format("{}.parquet#{}", row / 32, row % 32),
                                       .block = row / 4,
                                       .portion = Portion::Row,
                                       .source = row / 32,
                                       .start = row % 32});
        }
        hub.environment().set("HEADROOM_PARQUET_CACHE", "1000");
        for (const std::int64_t row : Sampler(dataset, {.batchSize = std::ssize(dataset.entries)}).rowsAt(0)) {
            dataset.reader->read(dataset.entries[row], {});
        }
        // A cache this small loses the footers too, so a shard is looked up at first and whenever a group is unpacked.
        QCOMPARE_LE(std::ranges::count(hub.endpoint().takeRequests(), "HEAD", &Request::method), Sources * (1 + 8));
    }

    void editsNameTheRowsOfEverySourceByPlace()
    {
        FakeDatasetHub hub;
        const FakeDatasetHub::Files files{{"a.parquet", shardBytes(soundRows(4))}};
        hub.push(Name, files);
        const std::string before = "hf://datasets/owner/other@" + hub.push("owner/other", files);
        const std::string now = "hf://datasets/owner/other@" + hub.push("owner/other", files);
        const Options options{
            {"data",
             Json::array({Json{{"path", "hf://datasets/owner/set"}}, Json{{"path", "hf://datasets/owner/other"}}})},
            {"exclude", Json::array({"a.parquet#0", before + "/a.parquet#0"})},
            {"relabel",
             Json{{before + "/a.parquet#1", "x"}, {before + "/a.parquet#2", "old"}, {now + "/a.parquet#2", "new"}}}};
        const Dataset dataset = open(options);
        QCOMPARE(test::itemsOf(dataset, "stale_edit"), "");
        QCOMPARE(dataset.excluded.size(), 2U);
        QCOMPARE(test::joined(dataset.classes), "0 1 new x");
        QCOMPARE(withEditsAt(options, {before, now}).list("exclude"), options.list("exclude"));
    }

    void aStopEndsTheWaitForARetry()
    {
        FakeDatasetHub hub;
        hub.push(Name, {{"a.parquet", shardBytes(soundRows(4))}});
        const Dataset dataset = reopened(open(), hub);
        std::stop_source stop;
        hub.tamper([&](const Request&, Reply& reply) {
            reply = {.status = 429, .headers = {{"Retry-After", "60"}}};
            stop.request_stop();
        });
        const ThreadStop stoppable(stop.get_token());
        Prefetcher batches(1, {}, [&](std::int64_t row, const std::stop_token&) {
            dataset.read(row, {});
            return Batch();
        });
        EXPECT_ERROR(Stopped, "", batches.next());
    }

    void whatWasFetchedServesWithoutTheHub()
    {
        FakeDatasetHub hub;
        const std::vector<ShardRow> rows = soundRows(4, 50'000);
        hub.push(Name, {{"README.md", "Sounds."}, {"a.parquet", shardBytes(rows, {.groupRows = 2})}});
        open();
        hub.tamper([](const Request&, Reply& reply) { reply = {.status = 500}; });
        std::vector<Notice> notices;
        QCOMPARE(open({}, {}, {.onNotice = [&](const Notice& notice) { notices.push_back(notice); }}).entries.size(),
                 4U);
        QCOMPARE(notices.size(), 1U);

        hub.endpoint().takeRequests();
        hub.environment().set("HF_HUB_OFFLINE", "1");
        const Dataset dataset = open();
        QCOMPARE(firstWrongRow(dataset, rows), "");
        EXPECT_ERROR(Failed, "HF_HUB_OFFLINE", reopened(dataset, hub).read(0, {}));
        EXPECT_ERROR(BadInput, "HF_HUB_OFFLINE", open());
        QVERIFY(hub.endpoint().takeRequests().empty());
    }

    void aRemoteRowsPathNamesOnlyFilesOfItsDataSet()
    {
        FakeDatasetHub hub;
        const test::Corpus local{"mine.wav"};
        const std::vector<ShardRow> whole = soundRows(2);
        const std::vector<ShardRow> rows{{.path = "clips/a.wav", .labels = {0}},
                                         {.path = "hf://datasets/owner/set@main/b.wav", .labels = {1}},
                                         {.path = local / "mine.wav", .labels = {0}},
                                         {.path = "../../../mine.wav", .labels = {1}}};
        hub.push(Name, {{"data/a.parquet", shardBytes(rows)},
                        {"clips/a.wav", whole[0].bytes.value_or("")},
                        {"b.wav", whole[1].bytes.value_or("")}});
        const Dataset dataset = open();
        QCOMPARE(test::itemsOf(dataset, "unreadable"), "data/a.parquet#2 data/a.parquet#3");
        QCOMPARE(firstWrongRow(dataset, whole), "");
    }

    void aDataSetWithoutSoundIsRefusedEarly()
    {
        FakeDatasetHub hub;
        FakeDatasetHub::Files files;
        for (int shard = 0; shard < 20; ++shard) {
            files[fmt::format("{}.parquet", shard)] =
                shardBytes(soundRows(1), {.shape = test::ShardStyle::Shape::NoSound});
        }
        hub.push(Name, files);
        EXPECT_ERROR(BadInput, "no column of sound", open());
        QCOMPARE(hub.takeBytesSent().size(), 8U);

        hub.forgetCache();
        hub.tamper([](const Request&, Reply& reply) { reply = {.body = "<html>Sign in to this network</html>"}; });
        EXPECT_ERROR(Failed, "Check HF_ENDPOINT", open());
    }
};

HEADROOM_TEST(HubDatasetTest)

} // namespace headroom

#include "HubDatasetTest.moc"
