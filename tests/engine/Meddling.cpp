#include "tests/engine/Meddling.h"

#include "core/Presets.h"
#include "data/OpenDataset.h"
#include "engine/Devices.h"
#include "system/Folders.h"
#include "tests/engine/Tiny.h"

#include <ATen/ATen.h>

namespace fs = std::filesystem;

namespace headroom::test {
namespace {

class MeddledTask final : public Task {
public:
    MeddledTask(std::unique_ptr<Task> task, Meddler meddler)
        : m_task(std::move(task))
        , m_meddler(std::move(meddler))
    {
    }

    at::Tensor lossSum(Examples examples, const Pass& pass) const override
    {
        const double factor = pass.training ? m_meddler(pass) : 1;
        return m_task->lossSum(examples, pass) * factor;
    }
    double lossCount(Examples examples) const override { return m_task->lossCount(examples); }
    void rehearseScoring(Examples examples) const override { m_task->rehearseScoring(examples); }
    std::unique_ptr<Scorer> scorer(const fs::path& predictions) const override { return m_task->scorer(predictions); }

private:
    std::unique_ptr<Task> m_task;
    Meddler m_meddler;
};

Forecaster& forecaster()
{
    static Forecaster instance;
    return instance;
}

} // namespace

Meddler stopAtStep(std::int64_t taken, std::stop_source& stop)
{
    return [taken, &stop](const Pass& pass) {
        if (pass.step == taken) {
            stop.request_stop();
        }
        return 1;
    };
}

Site thisSite()
{
    static const Site site{.engine = engine().info(), .cpuPace = measureCpuPace()};
    releaseCachedMemory();
    return site;
}

RunSummary trainMeddled(const Options& options, const Meddler& meddler, const std::stop_token& stop, const Site& site)
{
    RunControl control;
    const auto wrap = [&](std::unique_ptr<Task> task) {
        return std::make_unique<MeddledTask>(std::move(task), meddler);
    };
    return startRun(options, {.site = site,
                              .forecaster = forecaster(),
                              .control = control,
                              .job = {.stop = stop},
                              .freeDiskBytes = freeDiskBytes,
                              .wrapTask = wrap});
}

RunSummary trainOnDisk(const Options& options, const DiskProbe& freeBytes)
{
    RunControl control;
    return startRun(
        options,
        {.site = thisSite(), .forecaster = forecaster(), .control = control, .job = {}, .freeDiskBytes = freeBytes});
}

RunSummary resumeAt(const fs::path& run, const Site& site)
{
    RunControl control;
    return resumeRun(
        run, {},
        {.site = site, .forecaster = forecaster(), .control = control, .job = {}, .freeDiskBytes = freeDiskBytes});
}

Forecast forecastOf(const Options& options, const Site& site)
{
    const DataProfile data = openDataset(options, DataUse::Training, {}).profile();
    const RunSetup setup(options, data,
                         findModel(modelOf(withTask(options, data.task)), ModelFiles::Config, {}, data.task),
                         site.engine);
    return forecaster().forRun(setup, site, Offers::Always, {});
}

} // namespace headroom::test
