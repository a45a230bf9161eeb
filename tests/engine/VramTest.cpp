#include "engine/memory/Vram.h"

#include "engine/Devices.h"
#include "tests/engine/Meddling.h"
#include "tests/engine/Tiny.h"
#include "tests/support/Paths.h"
#include "tests/support/Suite.h"

#include <ATen/ATen.h>

namespace headroom::test {
namespace {

constexpr std::int64_t MiB = 1 << 20;

c10::Device gpu()
{
    return {at::kCUDA, 0};
}

at::Tensor take(std::int64_t bytes)
{
    return at::empty({bytes}, at::TensorOptions(gpu()).dtype(at::kByte));
}

bool fits(std::int64_t bytes)
{
    try {
        take(bytes);
        return true;
    } catch (const std::exception& exception) {
        if (lackingMemory(exception) != c10::kCUDA) {
            throw;
        }
        return false;
    }
}

} // namespace

/// What the forecast and the guard rely on in CUDA's allocator.
class VramTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void init()
    {
        if (engine().info().cudaDevices == 0) {
            QSKIP("There is no CUDA device");
        }
        releaseCachedMemory();
    }

    void aLimitIsKeptAndCanBeRaisedWhenNothingFits()
    {
        limitVram(gpu(), vramUsage(gpu()).reservedBytes + (200 * MiB));
        QVERIFY(fits(150 * MiB));
        QVERIFY(!fits(300 * MiB));
        trimVram();
        limitVram(gpu(), 0);
        QVERIFY(!fits(30 * MiB));
        limitVram(gpu(), 1000 * MiB);
        QVERIFY(fits(300 * MiB));
        unlimitVram(gpu());
    }

    void aRunsLimitEndsWithIt()
    {
        const ScratchFolder scratch;
        Options options = tinyRun(tinyFolder("ast"), scratch / "run", {{"device", "cuda"}});
        const std::int64_t least = forecastOf(options).main().minimumBudgetBytes;
        options.set("vram_budget", least);
        QCOMPARE(train(options).status, RunStatus::Finished);
        QVERIFY(fits(least));
    }

    /// Without expandable segments, each larger tensor would leave the last one's block cached and useless.
    void freedBlocksServeLargerTensors()
    {
        const std::int64_t before = vramUsage(gpu()).reservedBytes;
        for (const std::int64_t size : {100, 200, 300, 400}) {
            take(size * MiB);
        }
        QCOMPARE_LE(vramUsage(gpu()).reservedBytes - before, 440 * MiB);
    }
};

HEADROOM_TEST(VramTest)

} // namespace headroom::test

#include "VramTest.moc"
