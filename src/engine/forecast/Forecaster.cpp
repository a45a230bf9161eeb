#include "engine/forecast/Forecaster.h"

#include "engine/forecast/Offers.h"

namespace headroom {

Forecast Forecaster::forRun(const RunSetup& setup, const Site& site, Offers offers, const Job& job,
                            const Resumption& from)
{
    const auto make = [&] {
        job.throwIfStopped();
        const std::shared_ptr<Rehearsal> rehearsal = rehearsalOf(setup);
        // First, since the code that rehearsing loads is part of what the process holds.
        rehearsal->costOf({.batch = setup.inputs.usualTrained(1), .training = true, .holdsGradients = true});
        const Capacity machine(setup.options, setup.device, setup.pins.threads, site);
        Forecast forecast = Planner(setup, *rehearsal, machine).forecast(from);
        if (offers == Offers::Always || (offers == Offers::IfRefused && !forecast.fits())) {
            forecast.offers = offersFor(setup, forecast, site.engine, [&](const Options& changes) {
                job.throwIfStopped();
                const RunSetup changed(setup.chosen.overriddenBy(changes), setup.data, setup.source, site.engine, {},
                                       RunSetup::Stage::New, setup.seat);
                const std::shared_ptr<Rehearsal> own = rehearsalOf(changed);
                const Planner planner(changed, *own, machine);
                const WorkSizes sizes = planner.choose();
                const Peaks peaks = planner.costs().peaks(sizes);
                return Offer{.peakBytes = peaks.mainBytes(),
                             .seconds = planner.costs().runSeconds(sizes, 0),
                             .fits = peaks.fit(machine)};
            });
        }
        return forecast;
    };
    return m_thread.post(make).get();
}

Forecast Forecaster::forInference(const Family& family, const ModelRequest& request, const InputSizes& inputs,
                                  c10::Device device, const Site& site)
{
    const auto make = [&] {
        const Capacity machine(request.options, device, threadsOf(request.options), site);
        return planInference(request.options, inputs, *rehearsalOf(family, request, device, at::kFloat), machine);
    };
    return m_thread.post(make).get();
}

std::shared_ptr<Rehearsal> Forecaster::rehearsalOf(const RunSetup& setup)
{
    return rehearsalOf(*setup.source.family, setup.request, setup.device, setup.precision);
}

std::shared_ptr<Rehearsal> Forecaster::rehearsalOf(const Family& family, const ModelRequest& request,
                                                   c10::Device device, at::ScalarType precision)
{
    constexpr std::size_t MostKept = 12;
    const auto fresh = std::make_shared<Rehearsal>(family, request, device.type(), precision);
    const auto kept = std::ranges::find(m_rehearsals, fresh->key(), &Rehearsal::key);
    if (kept != m_rehearsals.end()) {
        m_rehearsals.splice(m_rehearsals.begin(), m_rehearsals, kept);
    } else {
        m_rehearsals.push_front(fresh);
        m_rehearsals.resize(std::min(m_rehearsals.size(), MostKept));
    }
    return m_rehearsals.front();
}

} // namespace headroom
