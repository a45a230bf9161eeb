#include "system/PagePool.h"

#include "core/Random.h"
#include "system/Memory.h"
#include "tests/support/Sanitized.h"
#include "tests/support/Suite.h"

#include <algorithm>
#include <array>

namespace headroom {
namespace {

constexpr std::int64_t MiB = 1 << 20;

struct Held {
    std::span<std::byte> bytes;
    std::byte mark{};
};

} // namespace

class PagePoolTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void rangesAgreeWithAFlagForEachAddress()
    {
        std::array<std::byte, 200> space{};
        std::array<bool, space.size()> flags{};
        Ranges ranges;
        Random random(1, Stream::Weights);
        for (int turn = 0; turn < 5000; ++turn) {
            const auto first = random.below(space.size());
            const auto size = 1 + random.below(std::min<std::int64_t>(30, std::ssize(space) - first));
            const std::span covered = std::span(flags).subspan(first, size);
            QCOMPARE(ranges.remove(std::span(space).subspan(first, size)), std::ranges::count(covered, true));
            const bool adds = random.uniform() < 0.5;
            if (adds) {
                ranges.add(std::span(space).subspan(first, size));
            }
            std::ranges::fill(covered, adds);

            QCOMPARE(ranges.bytes(), std::ranges::count(flags, true));
            const std::optional<Ranges::Range> fit = ranges.bestFit(size);
            QCOMPARE(fit.has_value(), !std::ranges::search_n(flags, size, true).empty());
            QVERIFY(!fit ||
                    std::ranges::count(std::span(flags).subspan(fit->data() - space.data(), size), true) == size);
        }
    }

    void theResidentSetStaysCloseToTheMostInUse()
    {
        PagePool pool;
        Random random(2, Stream::Weights);
        std::vector<Held> held;
        const std::int64_t before = residentBytes();
        std::int64_t most = 0;
        std::int64_t uncounted = 0;
        for (int turn = 0; turn < 1500; ++turn) {
            if (held.size() > 40 || (held.size() > 20 && random.uniform() < 0.5)) {
                const auto victim = held.begin() + random.below(std::ssize(held));
                QCOMPARE(victim->bytes.front(), victim->mark);
                QCOMPARE(victim->bytes.back(), victim->mark);
                QVERIFY(pool.release(victim->bytes.data()));
                held.erase(victim);
            } else {
                const std::int64_t size = 1 + random.below(4 * MiB);
                held.push_back({.bytes = {static_cast<std::byte*>(pool.allocate(size)), static_cast<std::size_t>(size)},
                                .mark = static_cast<std::byte>(1 + (turn % 255))});
                held.back().bytes.front() = held.back().bytes.back() = held.back().mark;
            }
            const auto [used, cached] = pool.usage();
            most = std::max(most, used);
            QCOMPARE_LE(used + cached, most + PagePool::slackFor(most));
            uncounted = std::max(uncounted, std::abs(residentBytes() - before - used - cached));
        }
        QCOMPARE(pool.takeSample().peak.usedBytes, most);
        REQUIRE_TRUE_RESIDENT_SET();
        QCOMPARE_LT(uncounted, 2 * MiB);
    }

    void freedPagesAreKeptUntilTrimmed()
    {
        PagePool pool;
        const std::int64_t before = residentBytes();
        void* block = pool.allocate(64 * MiB);
        QVERIFY(pool.release(block));
        const std::int64_t kept = residentBytes() - before;
        QCOMPARE(pool.allocate(32 * MiB), block);
        pool.trim();
        QVERIFY(!pool.release(&pool));
        REQUIRE_TRUE_RESIDENT_SET();
        QCOMPARE_GT(kept, 62 * MiB);
        QCOMPARE_LT(residentBytes() - before, 34 * MiB);
    }

    void theLimitRefusesAndEvicts()
    {
        PagePool pool;
        pool.setLimit(10 * MiB);
        void* block = pool.allocate(8 * MiB);
        QCOMPARE(pool.allocate((2 * MiB) + 1), nullptr);
        QCOMPARE_NE(pool.allocate(2 * MiB), nullptr);
        pool.setLimit(5 * MiB);
        QVERIFY(pool.release(block));
        QCOMPARE(pool.usage().cachedBytes, 3 * MiB);
    }
};

HEADROOM_TEST(PagePoolTest)

} // namespace headroom

#include "PagePoolTest.moc"
