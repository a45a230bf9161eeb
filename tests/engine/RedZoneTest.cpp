#include "engine/cpu/Scratch.h"
#include "tests/engine/Tiny.h"
#include "tests/support/Suite.h"

#include <ATen/ATen.h>
#include <dlfcn.h>

namespace headroom::test {

/// AddressSanitizer sees the bounds of what the CPU's kernels work on, though it does not come from malloc.
class RedZoneTest : public QObject {
    Q_OBJECT

    using Query = int(const void*);

    bool isPoisoned(const float* value) const { return m_query(value) != 0; }

    Query* m_query = reinterpret_cast<Query*>(::dlsym(RTLD_DEFAULT, "__asan_address_is_poisoned"));

private Q_SLOTS:
    void initTestCase()
    {
        if (m_query == nullptr) {
            QSKIP("This build has no AddressSanitizer");
        }
        engine().info(); // which installs the allocator
    }

    void aTensorIsBoundedUntilItIsFreed_data()
    {
        QTest::addColumn<std::int64_t>("count");
        QTest::newRow("on the heap") << std::int64_t{100};
        QTest::newRow("part of a page") << std::int64_t{10'001};
        QTest::newRow("whole pages") << std::int64_t{8192};
    }

    void aTensorIsBoundedUntilItIsFreed()
    {
        QFETCH(const std::int64_t, count);
        std::vector neighbours{at::empty({count}), at::empty({count}), at::empty({count})};
        const auto* values = static_cast<const float*>(neighbours[1].const_data_ptr());
        QVERIFY(!isPoisoned(values) && !isPoisoned(values + count - 1));
        QVERIFY(isPoisoned(values - 1));
        QVERIFY(isPoisoned(values + count));
        neighbours.clear();
        QVERIFY(isPoisoned(values));
    }

    void scratchSpaceIsBoundedByItsLatestUse()
    {
        cpu::Scratch scratch;
        for (const std::int64_t count : {1000, 33, 500}) {
            const float* values = scratch.values(count);
            QVERIFY(!isPoisoned(values) && !isPoisoned(values + count - 1));
            QVERIFY(isPoisoned(values - 1));
            QVERIFY(isPoisoned(values + count));
        }
    }
};

HEADROOM_TEST(RedZoneTest)

} // namespace headroom::test

#include "RedZoneTest.moc"
