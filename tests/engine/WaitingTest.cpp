#include "engine/train/Step.h"
#include "tests/engine/SequenceCase.h"
#include "tests/engine/Tiny.h"
#include "tests/engine/TinyImages.h"
#include "tests/support/ScopedEnvironment.h"
#include "tests/support/Suite.h"

#include <ATen/ATen.h>

#ifdef HEADROOM_CUDA_HEADERS
#include <c10/cuda/CUDAFunctions.h>
#endif

#include <QTest>

namespace headroom::test {
namespace {

/// Whether libtorch can be told to throw wherever it would wait for the GPU.
bool forbidWaiting([[maybe_unused]] bool forbidden)
{
#ifdef HEADROOM_CUDA_HEADERS
    using c10::cuda::SyncDebugMode;
    c10::cuda::warning_state().set_sync_debug_mode(forbidden ? SyncDebugMode::L_ERROR : SyncDebugMode::L_DISABLED);
    return true;
#else
    return false;
#endif
}

/// What libtorch said at the first wait; empty if there was none.
QString waitIn(const std::function<void()>& work)
{
    QString said;
    forbidWaiting(true);
    try {
        work();
    } catch (const std::exception& exception) {
        said = exception.what();
    }
    forbidWaiting(false);
    return said;
}

QString waitInStep(const Model& model, const Task& task, Examples batch)
{
    return waitIn([&] { Step(model.parameters()).accumulate(task, batch, {.examples = 2}, {.training = true}); });
}

} // namespace

/// A step hands the GPU all its micro-batches without waiting for it.
class WaitingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase()
    {
        if (engine().info().cudaDevices == 0 || !forbidWaiting(false)) {
            QSKIP("There is no CUDA device");
        }
        m_environment.set("HEADROOM_TEST_DEVICE", "cuda");
        QVERIFY(waitIn([] { at::ones({4}).to(testDevice()); }).contains("synchroniz"));
    }

    void sound_data() { addTinyModelRows(); }
    void sound()
    {
        QFETCH(const QString, name);
        const LoadedModel loaded(tinyFolder(name));
        QCOMPARE(waitInStep(*loaded.model, *loaded.task, loaded.clips()), "");
    }

    void text_data() { addSequenceRows(); }
    void text()
    {
        QFETCH(const std::filesystem::path, folder);
        const SequenceCase loaded(folder);
        // libtorch's CTC loss waits, as it copies the lengths to the card.
        const bool spells = loaded.head == HeadKind::CtcTranscriber;
        const Pass pass{.training = true};
        QCOMPARE(waitIn([&] { (spells ? loaded.frameLogits(pass).rows.sum() : loaded.loss(pass).sum).backward(); }),
                 "");
    }

    void images()
    {
        const DeclaredSegFormer tiny(segFormerFixture("model").string(), 5, {{"drop_path_rate", 0.4}});
        initializeWeights(tiny.model->parameters(), testDevice(), 0);
        QCOMPARE(waitInStep(*tiny.model, tiny.task, fixturePairs(tiny.model->imageRecipe().size)), "");
    }

private:
    ScopedEnvironment m_environment;
};

HEADROOM_TEST(WaitingTest)

} // namespace headroom::test

#include "WaitingTest.moc"
