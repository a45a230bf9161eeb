#include "engine/memory/Vram.h"
#include "tests/engine/DeviceSuite.h"
#include "tests/engine/Meddling.h"
#include "tests/engine/Tiny.h"
#include "tests/support/Paths.h"
#include "tests/support/Sanitized.h"
#include "tests/support/Suite.h"

#include <ATen/ATen.h>
#include <c10/core/CPUAllocator.h>

#include <atomic>

namespace fs = std::filesystem;

namespace headroom::test {
namespace {

constexpr std::int64_t MiB = 1 << 20;

/// Stands in front of the host's allocator for as long as it lives.
class FaultyAllocator final : public c10::Allocator {
public:
    FaultyAllocator()
        : m_real((engine().info(), c10::GetCPUAllocator()))
    {
        c10::SetCPUAllocator(this);
    }
    ~FaultyAllocator() override { c10::SetCPUAllocator(m_real); }
    FaultyAllocator(const FaultyAllocator&) = delete;
    FaultyAllocator& operator=(const FaultyAllocator&) = delete;

    /// Starts counting afresh, and returns the count so far. The allocation of that number will fail.
    std::int64_t restart(std::int64_t failing)
    {
        m_failing = failing;
        return m_count.exchange(0);
    }

    std::int64_t failures() const { return m_failures; }

    c10::DataPtr allocate(std::size_t bytes) override
    {
        if (m_count++ == m_failing) {
            ++m_failures;
            TORCH_CHECK_WITH(OutOfMemoryError, false, "A fault was injected.");
        }
        return m_real->allocate(bytes);
    }
    c10::DeleterFnPtr raw_deleter() const override { return m_real->raw_deleter(); }
    void copy_data(void* to, const void* from, std::size_t bytes) const override { m_real->copy_data(to, from, bytes); }

private:
    c10::Allocator* m_real;
    std::atomic<std::int64_t> m_count = 0;
    std::atomic<std::int64_t> m_failing = -1;
    std::atomic<std::int64_t> m_failures = 0;
};

/// Calls `action` once for each step, as its first pass begins.
Meddler atEachStep(std::function<void(std::int64_t)> action)
{
    return [action = std::move(action), last = std::int64_t{-1}](const Pass& pass) mutable {
        if (std::exchange(last, pass.step) != pass.step) {
            action(pass.step);
        }
        return 1;
    };
}

std::vector<double> lossesOf(const fs::path& run)
{
    std::vector<double> losses;
    for (const auto& [step, taken] : eventsOf<StepEvent>(run)) {
        losses.push_back(taken.loss.value_or(-1));
    }
    for (const auto& [step, evaluation] : eventsOf<EvalEvent>(run)) {
        losses.push_back(scoreOf(evaluation.metrics, "loss").value_or(-1));
    }
    return losses;
}

QStringList changesIn(const fs::path& run)
{
    QStringList changes;
    for (const auto& [step, recovery] : eventsOf<RecoveryEvent>(run)) {
        changes << QString::fromStdString(recovery.change);
    }
    return changes;
}

[[noreturn]] void runOutOfMemory()
{
    C10_THROW_ERROR(OutOfMemoryError, testDevice().is_cuda() ? "CUDA out of memory." : "A tensor does not fit in RAM.");
}

/// A GPU's sums are not exactly repeatable.
double tolerance()
{
    return testDevice().is_cpu() ? 0 : 1e-3;
}

} // namespace

class GuardTest : public DeviceSuite {
    Q_OBJECT

private Q_SLOTS:
    void everyAllocationMayFail_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<Options>("changes");
        QTest::newRow("AST") << "ast" << Options();
        QTest::newRow("AST, by LoRA, recomputed and offloaded")
            << "ast" << Options{{"method", "lora"}, {"gradient_checkpointing", true}, {"optimizer_offload", true}};
        QTest::newRow("wav2vec2") << "wav2vec2-base" << Options{{"freeze_feature_encoder", false}};
        // Its clips have two windows each, so an evaluation batch is redone between the two of one clip.
        QTest::newRow("ResNet") << "resnet-basic"
                                << Options{{"micro_batch_size", 3}, {"max_seconds", 0.2}, {"eval_batch_size", 3}};
    }

    /// In step N, allocation N fails. The levers are pinned, so that each step makes the same allocations, and so that
    /// the result must be exactly that of a run with no faults. One run takes the steps' own allocations, and one those
    /// of evaluating and saving after each.
    void everyAllocationMayFail()
    {
        QFETCH(const QString, name);
        QFETCH(const Options, changes);
        const ScratchFolder scratch;
        Json config = withDropout(/*layerDrop=*/0);
        config["num_hidden_layers"] = 1;
        const fs::path model = editedModel(name, scratch / "model", config);
        const Options stepping = Options{{"eval_fraction", 0.5},
                                         {"batch_size", 3},
                                         {"micro_batch_size", 2},
                                         {"eval_batch_size", 2},
                                         {"gradient_checkpointing", false},
                                         {"optimizer_offload", false},
                                         {"shuffle", false},
                                         {"augment", false},
                                         {"logging_steps", 1},
                                         {"learning_rate", 1e-5},
                                         {"eval_strategy", "no"},
                                         {"save_strategy", "no"}}
                                     .overriddenBy(changes);
        const Options reviewing = stepping.overriddenBy({{"eval_strategy", "epoch"}, {"save_strategy", "epoch"}});

        FaultyAllocator allocator;
        int runs = 0;
        const auto run = [&](const Options& options, std::int64_t steps, const Meddler& meddler) {
            return trainMeddled(
                tinyRun(model, scratch / std::to_string(++runs), options.overriddenBy({{"max_steps", steps}})),
                meddler);
        };
        std::int64_t first = 0;
        for (const Options& options : {stepping, reviewing}) {
            std::int64_t each = 0;
            run(options, 3, atEachStep([&](std::int64_t) { each = allocator.restart(-1); }));
            QCOMPARE_GT(each, first);
            const std::int64_t steps = each - first + 1;
            const RunSummary clean = run(options, steps, atEachStep([](std::int64_t) {}));

            const std::int64_t before = allocator.failures();
            const RunSummary faulty =
                run(options, steps,
                    atEachStep([&](std::int64_t step) { allocator.restart(first + step < each ? first + step : -1); }));
            QCOMPARE(faulty.message, "");
            QCOMPARE(faulty.status, RunStatus::Finished);
            QCOMPARE(allocator.failures() - before, each - first);
            QVERIFY(!changesIn(faulty.folder).empty()); // one for each, but those that libtorch gets round by itself
            QCOMPARE_LE(largestDifference(at::tensor(lossesOf(faulty.folder)), at::tensor(lossesOf(clean.folder))),
                        tolerance());
            QCOMPARE_LE(largestDifference(lastWeights(faulty.folder), lastWeights(clean.folder)), tolerance());
            QCOMPARE(eventsOf<CheckpointEvent>(faulty.folder).size(), eventsOf<CheckpointEvent>(clean.folder).size());
            qInfo("%lld allocations failed in turn", static_cast<long long>(each - first));
            first = each - 20; // the next step's first few follow the review, and so are counted again
        }
    }

    void theLeversAreUsedInTurnAndThenTheRunIsSaved()
    {
        const ScratchFolder scratch;
        const Options options{{"batch_size", 6}, {"max_steps", 6}, {"max_seconds", TinySeconds}};
        const RunSummary stopped =
            trainMeddled(tinyRun(tinyFolder("ast"), scratch / "run", options), [](const Pass& pass) {
                if (pass.step == 3) {
                    runOutOfMemory();
                }
                return 1;
            });
        QCOMPARE(stopped.status, RunStatus::Stopped);
        QVERIFY(stopped.outOfMemory);
        EXPECT_TEXT(stopped.message, "Nothing that keeps the result is left to tighten");
        QCOMPARE(checkpointSteps(stopped.folder).back(), 3);

        QStringList expected{"Micro-batches now hold 1 clip.", "Activations are now recomputed."};
        expected << (testDevice().is_cuda() ? QStringList{"The optimizer's state is now in RAM."}
                                            : QStringList{"The optimizer's state is now on disk.",
                                                          "Only the next batch is now read ahead."})
                 << "Caches were emptied.";
        QCOMPARE(changesIn(stopped.folder).last(expected.size()), expected);

        QVERIFY(!resume(stopped.folder).outOfMemory);
        const Tensors unbroken = lastWeights(train(tinyRun(tinyFolder("ast"), scratch / "unbroken", options)).folder);
        QCOMPARE_LE(distance(lastWeights(stopped.folder), unbroken),
                    1e-3 * distance(unbroken, readTensors(tinyFolder("ast") / "model.safetensors")));
    }

    void memoryTakenInMidRunTightensThePlan()
    {
        REQUIRE_TRUE_RESIDENT_SET();
        const ScratchFolder scratch;
        const fs::path model =
            editedModel("resnet-basic", scratch / "model", {{"depths", {8, 4}}, {"hidden_sizes", {24, 24}}});
        const Options options{
            {"model", model.string()}, {"from_scratch", true},         {"batch_size", 16},
            {"data", "demo"},          {"device", testDevice().str()}, {"max_steps", 4},
            {"max_seconds", 6},        {"eval_fraction", 0},           {"output_dir", (scratch / "run").string()}};
        const Forecast tight = forecastOf(options.overriddenBy({{"gradient_checkpointing", true}}));
        const std::int64_t left = tight.main().peakBytes() + (12 * MiB);
        QCOMPARE_GT(forecastOf(options).main().peakBytes(), left + (20 * MiB));

        std::atomic<bool> taken = false;
        std::atomic<int> looksSince = 0;
        Site site = thisSite();
        site.ram = [&] {
            HostMemory memory = hostMemory();
            if (taken && ++looksSince > 0 && !tight.vram) {
                memory.availableBytes = left + SystemFloorBytes - residentBytes();
            }
            return memory;
        };
        const auto take = [&](std::int64_t step) {
            taken = step >= 2;
            while (taken && looksSince < 2) {
                QTest::qSleep(10);
            }
            if (taken && tight.vram) {
                limitVram(testDevice(), left - tight.vram->peak().owners[Owner::Runtime]);
            }
        };
        const RunSummary run = trainMeddled(options, atEachStep(take), {}, site);
        QCOMPARE(run.status, RunStatus::Finished);
        QCOMPARE(changesIn(run.folder), QStringList{"Activations are now recomputed."});
        if (!tight.vram) {
            EXPECT_TEXT(eventsOf<RecoveryEvent>(run.folder).front().second.cause, "Other programs left the run");
        }
    }

    void aRunThatIsLeftNoMemoryIsStillSaved()
    {
        const ScratchFolder scratch;
        const fs::path model =
            editedModel("ast", scratch / "model", {{"hidden_size", 128}, {"intermediate_size", 256}});
        std::atomic<bool> taken = false;
        Site site = thisSite();
        site.ram = [&] { return taken ? HostMemory{.totalBytes = hostMemory().totalBytes} : hostMemory(); };
        const auto take = [&](std::int64_t step) {
            taken = step >= 2;
            QTest::qSleep(taken ? 100 : 1);
        };
        const Options options{{"from_scratch", true}, {"method", "lora"}, {"max_steps", 200}, {"save_strategy", "no"}};
        const RunSummary run = trainMeddled(tinyRun(model, scratch / "run", options), atEachStep(take), {}, site);
        QCOMPARE(run.status, RunStatus::Stopped);
        EXPECT_TEXT(run.message, "Other programs left the run");
        QCOMPARE(checkpointSteps(run.folder), std::vector{run.steps});
        QCOMPARE(changesIn(run.folder).last(), "The checkpoint is written all the same.");
    }

    void memoryGoesBackHoweverARunEnds_data()
    {
        QTest::addColumn<RunStatus>("status");
        QTest::addColumn<Options>("changes");
        QTest::newRow("finished") << RunStatus::Finished << Options{{"max_steps", 1}};
        QTest::newRow("stopped") << RunStatus::Stopped << Options{{"max_steps", 100'000}};
        QTest::newRow("failed") << RunStatus::Failed << Options{{"max_steps", 100}, {"learning_rate", 1e30}};
    }

    void memoryGoesBackHoweverARunEnds()
    {
        QFETCH(const RunStatus, status);
        QFETCH(const Options, changes);
        const ScratchFolder scratch;
        const fs::path model =
            editedModel("ast", scratch / "model", {{"hidden_size", 768}, {"intermediate_size", 3072}});
        train(tinyRun(tinyFolder("ast"), scratch / "first")); // on a GPU, the context stays
        const std::int64_t before = residentBytes();

        RunControl control;
        std::stop_source stop;
        control.onStarted = [&](const fs::path&) { status == RunStatus::Stopped&& stop.request_stop(); };
        const Options options =
            Options{{"from_scratch", true}, {"batch_size", 1}, {"save_strategy", "no"}}.overriddenBy(changes);
        const RunSummary run =
            engine().train(tinyRun(model, scratch / "run", options), control, {.stop = stop.get_token()});
        QCOMPARE(run.status, status);
        REQUIRE_TRUE_RESIDENT_SET();
        QCOMPARE_GT(testDevice().is_cuda() ? run.peakVramBytes : run.peakBytes - before, 150 * MiB);
        QCOMPARE_LT(residentBytes() - before, 30 * MiB);
        QCOMPARE_LT(vramUsage(testDevice()).reservedBytes, 100 * MiB);
    }
};

HEADROOM_TEST(GuardTest)

} // namespace headroom::test

#include "GuardTest.moc"
