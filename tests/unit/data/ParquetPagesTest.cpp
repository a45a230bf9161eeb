#include "core/Random.h"
#include "data/parquet/Shard.h"
#include "data/parquet/ShardCache.h"
#include "system/Folders.h"
#include "system/Memory.h"
#include "tests/shards/ShardWriter.h"
#include "tests/support/ExpectError.h"
#include "tests/support/Paths.h"
#include "tests/support/Sanitized.h"
#include "tests/support/ScopedEnvironment.h"
#include "tests/support/Suite.h"

namespace fs = std::filesystem;

namespace headroom {
namespace {

using test::ShardRow;
using test::ShardStyle;

/// The first column's values in a group's first rows; a null is empty.
std::vector<std::string> unpacked(Shard& shard, int group, std::int64_t rows)
{
    std::string bytes;
    std::vector<ValueExtent> extents;
    const auto append = [&](std::span<const std::byte> piece) {
        bytes.append(reinterpret_cast<const char*>(piece.data()), piece.size());
    };
    shard.unpack(group, 0, rows, append, extents);
    std::vector<std::string> values;
    values.reserve(extents.size());
    for (const ValueExtent& extent : extents) {
        values.push_back(bytes.substr(extent.offset, extent.size));
    }
    return values;
}

/// Of all sizes, with nulls, repeats and long runs of one byte among them.
std::vector<ShardRow> variedRows(Random& random, bool hasNulls)
{
    std::vector<ShardRow> rows(1 + random.below(60));
    for (std::size_t row = 0; row < rows.size(); ++row) {
        const std::int64_t kind = random.below(12);
        if (kind == 0 && row > 0) {
            rows[row].bytes = rows[random.below(static_cast<std::int64_t>(row))].bytes;
        } else if (kind == 1) {
            rows[row].bytes = std::string(random.below(400'000), 'a');
        } else if (kind > 3 || !hasNulls) {
            rows[row].bytes = test::wavBytes(random.next(), random.below(kind == 4 ? 150'000 : 3'000));
        }
    }
    return rows;
}

void keep(const std::string& key, std::size_t bytes)
{
    keepCachedText(key, std::string(bytes, 'x'));
}

} // namespace

class ParquetPagesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void unpacksWhatArrowWrote_data()
    {
        QTest::addColumn<QString>("codec");
        for (const char* codec : {"uncompressed", "snappy", "zstd", "gzip", "brotli", "lz4_raw"}) {
            QTest::newRow(codec) << codec;
        }
    }

    void unpacksWhatArrowWrote()
    {
        QFETCH(const QString, codec);
        const test::ScratchFolder folder;
        for (std::uint64_t seed = 0; seed < 16; ++seed) {
            Random random(seed, Stream::Demo);
            const bool isFlat = (seed & 1U) != 0;
            const ShardStyle style{.shape = isFlat ? ShardStyle::Shape::Flat : ShardStyle::Shape::Struct,
                                   .codec = codec.toStdString(),
                                   .dictionary = (seed & 2U) != 0,
                                   .delta = seed % 16 == 8 || seed % 16 == 12,
                                   .pagesV2 = (seed & 4U) != 0,
                                   .groupRows = 1 + random.below(60),
                                   .pageRows = 1 + random.below(30),
                                   .pageBytes = 1 + random.below(100'000)};
            const std::vector<ShardRow> rows = variedRows(random, !isFlat);
            Shard shard(folder.write("a.parquet", test::shardBytes(rows, style)), {});
            QCOMPARE(shard.footer().rows, std::ssize(rows));
            for (int place = 0; const RowGroup& group : shard.footer().groups) {
                for (const std::int64_t count : {group.rows, 1 + random.below(group.rows)}) {
                    std::vector<std::string> expected;
                    for (const ShardRow& row : std::span(rows).subspan(group.firstRow, count)) {
                        expected.push_back(row.bytes.value_or(""));
                    }
                    QVERIFY2(unpacked(shard, place, count) == expected, qPrintable(QString::number(seed)));
                }
                ++place;
            }
        }
    }

    void anyDamageIsSurvivedOrNamed()
    {
        const test::ScratchFolder folder;
        int refused = 0;
        for (const char* codec : {"uncompressed", "snappy", "zstd"}) {
            const std::string whole = test::shardBytes(
                test::soundRows(8, 20), {.codec = codec, .pageRows = 2, .pageBytes = 200, .classNames = {"a", "b"}});
            for (std::uint64_t seed = 0; seed < 400; ++seed) {
                Random random(seed, Stream::Demo);
                std::string bytes = whole;
                for (int change = 0; change < 3; ++change) {
                    bytes[random.below(std::ssize(bytes) / (seed % 2 == 0 ? 1 : 2))] = static_cast<char>(random.next());
                }
                try {
                    Shard shard(folder.write("a.parquet", bytes), {});
                    if (const ShardFooter& footer = shard.footer(); footer.rows == 8 && footer.columns.size() == 4) {
                        QCOMPARE(unpacked(shard, 0, 8).size(), 8U);
                        QCOMPARE(shard.cells(0, 2, 8).size(), 8U);
                    }
                } catch (const Error& error) {
                    QVERIFY2(isFaultOfData(error) && QString(error.what()).contains("a.parquet"), error.what());
                    ++refused;
                }
            }
        }
        QVERIFY(refused > 100);
    }

    void aDictionaryCannotOutnumberItsFile()
    {
        std::string bytes = test::shardBytes(test::soundRows(2, 20), {.codec = "uncompressed"});
        // In the first page's header, the count of 2 becomes 2^20, in the place of the two fields that follow it.
        const std::string_view counted("\x4c\x15\x04\x15\x00\x12\x00", 7);
        bytes.replace(bytes.find(counted), 6, "\x4c\x15\x80\x80\x80\x01");
        const test::ScratchFolder folder;
        Shard shard(folder.write("a.parquet", bytes), {});
        EXPECT_ERROR(BadInput, "more values than the file has bytes", unpacked(shard, 0, 2));
    }

    void aHugePageIsNeverHeld_data()
    {
        QTest::addColumn<QString>("codec");
        QTest::addColumn<bool>("dictionary");
        QTest::newRow("snappy dictionary") << "snappy" << true;
        QTest::newRow("zstd plain") << "zstd" << false;
        QTest::newRow("lz4 is refused") << "lz4_raw" << false;
    }

    void aHugePageIsNeverHeld()
    {
        QFETCH(const QString, codec);
        QFETCH(const bool, dictionary);
        constexpr std::int64_t Rows = 80;
        constexpr std::int64_t RowBytes = 1 << 20;
        const test::ScratchFolder folder;
        {
            std::vector<ShardRow> rows(Rows);
            for (char letter = 0; ShardRow& row : rows) {
                row.bytes = std::string(RowBytes, ++letter);
            }
            folder.write("a.parquet", test::shardBytes(rows, {.codec = codec.toStdString(), .dictionary = dictionary}));
        }
        Shard shard(folder / "a.parquet", {});
        releaseFreeMemory();
        const std::int64_t before = residentBytes();
        std::int64_t most = 0;
        std::int64_t total = 0;
        std::vector<ValueExtent> extents;
        const auto watch = [&](std::span<const std::byte> piece) {
            total += std::ssize(piece);
            most = std::max(most, residentBytes());
        };
        if (codec == "lz4_raw") {
            EXPECT_ERROR(BadInput, "page of over 64 MiB", shard.unpack(0, 0, Rows, watch, extents));
            return;
        }
        shard.unpack(0, 0, Rows, watch, extents);
        QCOMPARE(total, Rows * RowBytes);
        REQUIRE_TRUE_RESIDENT_SET();
        QCOMPARE_LT(most - before, 16 << 20);
    }

    void theCacheDropsWhatWasUsedLongestAgo()
    {
        const test::ScratchFolder folder;
        test::ScopedEnvironment environment;
        environment.set("XDG_CACHE_HOME", folder.path());
        environment.set("HEADROOM_PARQUET_CACHE", "1MiB");
        for (int age = 3; const char* key : {"used", "old", "new"}) {
            keep(key, 300'000);
            fs::last_write_time(cachedPath(key), fs::file_time_type::clock::now() - std::chrono::hours(age--));
        }
        const File open(cachedPath("old"), File::Mode::Read);
        QVERIFY(findCached("used"));
        keep("newest", 300'000);
        QVERIFY(!findCached("old") && findCached("used") && findCached("new") && findCached("newest"));
        QCOMPARE(open.size(), 300'000);

        for (int key = 0; key < 200; ++key) {
            storeCached(std::to_string(key), 20'000, [](File& file) { file.truncate(20'000); });
            QCOMPARE_LE(folderBytes(shardCacheFolder()), 1 << 20);
        }
        EXPECT_ERROR(Stopped, "", storeCached("half", 1, [](File&) { throw Error(ErrorKind::Stopped, ""); }));
        QVERIFY(!findCached("half"));
        EXPECT_ERROR(Failed, "XDG_CACHE_HOME", storeCached("vast", std::int64_t{1} << 60, [](File&) {}));
        environment.set("HEADROOM_PARQUET_CACHE", "plenty");
        EXPECT_ERROR(Failed, "Expected a size", storeCached("any", 1, [](File&) {}));
    }
};

HEADROOM_TEST(ParquetPagesTest)

} // namespace headroom

#include "ParquetPagesTest.moc"
