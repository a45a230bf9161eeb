#include "engine/TorchEngine.h"

#include "core/Presets.h"
#include "data/ThreadStop.h"
#include "engine/Devices.h"
#include "engine/Inference.h"
#include "engine/Worker.h"
#include "engine/forecast/Forecaster.h"
#include "engine/train/Launch.h"
#include "system/Folders.h"
#include "system/Gpu.h"
#include "system/Memory.h"

namespace headroom {
namespace {

class TorchEngine final : public Engine {
public:
    explicit TorchEngine(std::shared_ptr<Team> team)
        : m_team(std::move(team))
        , m_info(m_worker.post(startLibtorch))
    {
    }

    EngineInfo info() const override { return m_info.get(); }

    RunOutline outline(const Options& options, const DataProfile& data, const Job& job, Offers offers) const override
    {
        const RunSetup setup(options, data,
                             findModel(modelOf(withTask(options, data.task)), ModelFiles::Config, job, data.task),
                             info(), job, RunSetup::Stage::New, m_team->seat());
        try {
            return setup.outline(m_forecaster.forRun(setup, runSite(), offers, job));
        } catch (const std::exception& exception) {
            throw explain(exception);
        }
    }

    RunSummary train(const Options& options, RunControl& control, const Job& job) override
    {
        const Launch launch = this->launch(control, job);
        return onWorker(job, [&] { return startRun(options, launch); });
    }

    RunSummary resume(const std::filesystem::path& run, const Options& changes, RunControl& control,
                      const Job& job) override
    {
        const Launch launch = this->launch(control, job);
        return onWorker(job, [&] { return resumeRun(run, changes, launch); });
    }

    Evaluation evaluate(const Options& options, const Job& job) override
    {
        return onWorker(job,
                        [&] { return evaluateModel(options, m_forecaster, {.engine = info(), .team = m_team}, job); });
    }

    void predict(const Options& options, const PredictionInputs& inputs,
                 const std::function<void(const Prediction&)>& onPrediction, const Job& job) override
    {
        onWorker(job, [&] { predictWithModel(options, inputs, onPrediction, m_forecaster, {.engine = info()}, job); });
    }

private:
    /// Not on the worker thread, which times the CPU for the first run or outline, and so before any run has it.
    Site runSite() const
    {
        std::call_once(m_timed, [this] {
            m_cpuPace = m_worker.post(measureCpuPace).get();
            m_worker.post(releaseCachedMemory).wait();
        });
        return {.engine = info(), .cpuPace = m_cpuPace, .team = m_team};
    }

    Launch launch(RunControl& control, const Job& job) const
    {
        return {.site = runSite(),
                .forecaster = m_forecaster,
                .control = control,
                .job = job,
                .freeDiskBytes = freeDiskBytes};
    }

    /// However the work ends, its memory has gone back to the system by the time this returns.
    template <typename Work>
    std::invoke_result_t<Work> onWorker(const Job& job, const Work& work)
    {
        auto result = m_worker.postUnlessStopped(
            [&] {
                const ThreadStop stoppable(job.stop);
                return work();
            },
            job.stop);
        if (!result) {
            throw Error(ErrorKind::Stopped, "Stopped.");
        }
        m_worker.post(releaseCachedMemory).wait();
        try {
            return result->get();
        } catch (const std::exception& exception) {
            throw explain(exception);
        }
    }

    std::shared_ptr<Team> m_team;
    mutable Forecaster m_forecaster;
    mutable Worker m_worker;
    std::shared_future<EngineInfo> m_info;
    mutable std::once_flag m_timed;
    mutable Pace m_cpuPace;
};

} // namespace

std::unique_ptr<Engine> makeTorchEngine()
{
    return makeTorchEngine(std::make_shared<Team>());
}

std::unique_ptr<Engine> makeTorchEngine(std::shared_ptr<Team> team)
{
    boundHiddenCaches();
    numberGpusByBus();
    return std::make_unique<TorchEngine>(std::move(team));
}

} // namespace headroom
