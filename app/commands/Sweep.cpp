#include "app/Command.h"
#include "app/RunOptions.h"
#include "app/WorkQueue.h"
#include "core/Units.h"
#include "runs/SweepPlan.h"
#include "runs/SweepReport.h"

#include <algorithm>
#include <thread>
#include <utility>

namespace headroom {
namespace {

using Kind = CommandParameter::Kind;

constexpr CommandParameter GridParameter{.name = "--grid",
                                         .kind = Kind::Several,
                                         .value = "NAME=A,B",
                                         .help = "An option to vary, and its values. Repeat it for more options."};
constexpr CommandParameter QueueParameter{
    .name = "--queue", .kind = Kind::Switch, .help = "Only add the runs to the queue."};

/// Works the sweep's own entries, taking turns with any other program, and returns those that are left.
std::vector<QueueEntry> workSweep(const RunQueue& queue, const std::string& id, const Context& context)
{
    const auto isOurs = [&id](const QueueEntry& entry) { return entry.sweep && entry.sweep->id == id; };
    for (bool told = false;; std::this_thread::sleep_for(std::chrono::milliseconds(250))) {
        if (std::optional<QueueWorker> worker = QueueWorker::tryStart(queue)) {
            workQueue(*worker, isOurs, context);
        }
        QueueContent left = queue.read();
        std::erase_if(left.entries, std::not_fn(isOurs));
        if (left.count(QueueEntry::State::Failed) == std::ssize(left.entries) || context.job.stop.stop_requested()) {
            return left.entries;
        }
        if (!std::exchange(told, true)) {
            context.console.tell("Another program is working the queue, so these runs wait their turn.");
        }
    }
}

int runSweep(const Arguments& arguments, const Context& context, bool crossValidates)
{
    std::vector<GridAxis> grid;
    if (arguments.has("--grid")) {
        std::ranges::transform(arguments.parameters.at("--grid"), std::back_inserter(grid),
                               [](const std::string& typed) { return readGridAxis(typed); });
    } else if (!crossValidates) {
        throw badInput("Name an option to vary, and its values: --grid learning_rate=1e-3,3e-3.");
    }
    const RunQueue queue(context.job);
    const std::vector<QueueEntry> entries =
        queue.add(planSweep(runOptions(arguments, context.job), grid, crossValidates, context.job));
    SweepReport report{.place = entries.front().sweep.value_or(SweepPlace{})};
    context.console.tell(fmt::format("Queued {}: {}.", countOf(std::ssize(entries), "run"), report.place.title));
    if (arguments.has("--queue")) {
        printEntries(entries, arguments, context.console);
        return 0;
    }

    const std::vector<QueueEntry> left = workSweep(queue, report.place.id, context);
    for (const SweepReport& sweep : sweepsAmong(RunCatalog().list())) {
        if (sweep.place.id == report.place.id) {
            report = sweep;
        }
    }
    if (arguments.wantsJson()) {
        Json json = toJson(report);
        json["entries"] = entriesAsJson(left);
        context.console.print(toText(json, 2));
    } else if (!report.settings.empty()) {
        context.console.print(describeSweep(report));
    }
    return concludeQueue(left, context);
}

} // namespace

Command sweepCommand()
{
    return {
        .name = "sweep",
        .summary = "Trains a run for each setting of a grid, and tabulates them.",
        .parameters = {runFileParameter(), GridParameter, QueueParameter},
        .listsOption = isRunOption,
        .run = [](const Arguments& arguments, const Context& context) { return runSweep(arguments, context, false); }};
}

Command crossValidateCommand()
{
    return {
        .name = "crossvalidate",
        .summary = "Trains a run for each fold, and gives the scores' mean and deviation.",
        .parameters = {runFileParameter(), GridParameter, QueueParameter},
        .listsOption = isRunOption,
        .run = [](const Arguments& arguments, const Context& context) { return runSweep(arguments, context, true); }};
}

} // namespace headroom
