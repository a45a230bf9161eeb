#include "app/Command.h"
#include "app/RunOptions.h"
#include "core/Units.h"
#include "data/OpenDataset.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace headroom {
namespace {

/// An owner a row, and a phase a column.
std::string tableOf(const MemoryForecast& memory, std::string_view kind)
{
    std::string text = fmt::format("{:<14}", fmt::format("{}, MiB", kind));
    for (const PhasePeak& phase : memory.phases) {
        text += fmt::format("{:>10}", nameOf(phase.phase));
    }
    const auto addRow = [&](std::string_view title, const auto& bytesOf) {
        text += fmt::format("\n  {:<12}", title);
        for (const PhasePeak& phase : memory.phases) {
            text += fmt::format("{:>10}", formatMebibytes(bytesOf(phase.owners)));
        }
    };
    for (const Owner owner : AllOwners) {
        if (std::ranges::any_of(memory.phases, [owner](const PhasePeak& phase) { return phase.owners[owner] > 0; })) {
            addRow(nameOf(owner), [owner](const OwnerBytes& owners) { return owners[owner]; });
        }
    }
    addRow("total", std::mem_fn(&OwnerBytes::total));
    return text;
}

std::string describePeak(const MemoryForecast& memory)
{
    return fmt::format("{}, of a budget of {}; the least budget that would do is {}", formatBytes(memory.peakBytes()),
                       formatBytes(memory.budgetBytes), bytesAsText(memory.minimumBudgetBytes));
}

std::string describePlan(const RunOutline& outline, const Dataset& dataset)
{
    const Forecast& forecast = outline.forecast;
    Fields fields{{"Run", fmt::format("{} on {}: {} of {}, in {}", outline.modelTitle, dataset.title,
                                      countOf(outline.totalSteps, "step"), outline.options.integer("batch_size"),
                                      forecast.precision)},
                  {"Fits", forecast.fits() ? "yes" : "no"}};
    if (forecast.vram) {
        fields.emplace_back("Peak VRAM", describePeak(*forecast.vram));
    }
    fields.emplace_back("Peak RAM", describePeak(forecast.ram));
    fields.emplace_back("Time", "about " + formatEstimate(forecast.seconds));
    fields.emplace_back("Disk", formatBytes(forecast.diskBytes));

    std::vector<std::string> parts{formatFields(fields)};
    if (forecast.vram) {
        parts.push_back(tableOf(*forecast.vram, "VRAM"));
    }
    parts.push_back(tableOf(forecast.ram, "RAM"));
    const auto addList = [&](std::string_view title, const auto& items, const auto& fieldOf) {
        Fields rows;
        std::ranges::transform(items, std::back_inserter(rows), fieldOf);
        if (!rows.empty()) {
            parts.push_back(fmt::format("{}\n{}", title, formatFields(rows, 2)));
        }
    };
    addList("Chosen, as it keeps the result:", forecast.levers, [](const Lever& lever) {
        return std::pair(lever.title, fmt::format("saves {}, {}", formatBytes(lever.savedBytes), describeCost(lever)));
    });
    addList("Also possible, but it changes the result:", forecast.offers, [](const Offer& offer) {
        return std::pair(fmt::format("{} ({})", describeOffer(offer), formatEstimate(offer.seconds)),
                         fmt::to_string(fmt::join(offer.changes.toArguments(), " ")));
    });
    return fmt::to_string(fmt::join(parts, "\n\n"));
}

int plan(const Arguments& arguments, const Context& context)
{
    const Options options = runOptions(arguments, context.job);
    const Dataset dataset = openDataset(options, DataUse::Training, context.job);
    requireTrainable(dataset);
    const RunOutline outline = context.engine.outline(options, dataset.profile(), context.job, Offers::Always);
    std::ranges::for_each(outline.notices, context.job.onNotice);

    Json json = toJson(outline.forecast);
    json["task"] = infoOf(outline.task).name;
    json["total_steps"] = outline.totalSteps;
    json["parameters"] = outline.parameters;
    json["trainable_parameters"] = outline.trainableParameters;
    context.console.print(arguments.wantsJson() ? toText(json, 2) : describePlan(outline, dataset));
    if (!outline.forecast.fits()) {
        throw Error(ErrorKind::OverBudget, explainRefusal(outline.forecast));
    }
    return 0;
}

} // namespace

Command planCommand()
{
    return {.name = "plan",
            .summary = "Forecasts a run's memory, time and disk, without training.",
            .parameters = {runFileParameter()},
            .listsOption = isRunOption,
            .run = plan,
            .isShared = true};
}

} // namespace headroom
