#include "app/Command.h"
#include "app/RunOptions.h"
#include "app/WorkQueue.h"
#include "core/OptionValue.h"
#include "runs/RunCatalog.h"
#include "runs/SweepReport.h"

#include <algorithm>
#include <cmath>

namespace headroom {
namespace {

using Kind = CommandParameter::Kind;

std::int64_t countingNumber(const std::string& word, std::string_view what)
{
    const double number = readNumber(word).value_or(0);
    if (number < 1 || number > 1e15 || number != std::floor(number)) {
        throw badInput("{} must be a whole number from 1, not {}. See `headroom queue list`.", what, word);
    }
    return static_cast<std::int64_t>(number);
}

std::vector<std::int64_t> idsIn(const Arguments& arguments)
{
    std::vector<std::int64_t> ids;
    if (arguments.has("ID")) {
        std::ranges::transform(arguments.parameters.at("ID"), std::back_inserter(ids),
                               [](const std::string& word) { return countingNumber(word, "ID"); });
    }
    return ids;
}

int add(const Arguments& arguments, const Context& context)
{
    const QueueEntry entry{.options = runOptions(arguments, context.job)};
    printEntries(RunQueue(context.job).add({entry}), arguments, context.console);
    context.console.tell("To work the queue: headroom queue run");
    return 0;
}

int list(const Arguments& arguments, const Context& context)
{
    printEntries(RunQueue(context.job).read().entries, arguments, context.console);
    return 0;
}

int remove(const Arguments& arguments, const Context& context)
{
    if (arguments.has("ID") == arguments.has("--all")) {
        throw badInput("Give either the ids of some entries, or --all.");
    }
    const RunQueue queue(context.job);
    std::vector<std::int64_t> ids = idsIn(arguments);
    for (const QueueEntry& entry : arguments.has("--all") ? queue.read().entries : std::vector<QueueEntry>()) {
        if (entry.state != QueueEntry::State::Running) {
            ids.push_back(entry.id);
        }
    }
    queue.remove(ids);
    return list(arguments, context);
}

int move(const Arguments& arguments, const Context& context)
{
    RunQueue(context.job)
        .move(countingNumber(arguments.text("ID"), "ID"), countingNumber(arguments.text("PLACE"), "PLACE") - 1);
    return list(arguments, context);
}

int retry(const Arguments& arguments, const Context& context)
{
    if (!arguments.has("ID")) {
        throw badInput("Give the ids of the entries to try again. See `headroom queue list`.");
    }
    RunQueue(context.job).retry(idsIn(arguments));
    return list(arguments, context);
}

/// The sweeps that had a run among `outcomes`, with their earlier runs too.
std::vector<SweepReport> sweepsOf(const std::vector<QueueOutcome>& outcomes)
{
    std::vector<SweepReport> sweeps = sweepsAmong(RunCatalog().list());
    std::erase_if(sweeps, [&](const SweepReport& sweep) {
        return std::ranges::none_of(outcomes, [&](const QueueOutcome& outcome) {
            return outcome.entry.sweep && outcome.entry.sweep->id == sweep.place.id;
        });
    });
    return sweeps;
}

void printOutcomes(const std::vector<QueueOutcome>& outcomes, const Arguments& arguments, const Context& context)
{
    Json json = {{"runs", Json::array()}, {"sweeps", Json::array()}};
    std::vector<std::vector<std::string>> rows;
    for (const auto& [entry, summary] : outcomes) {
        const std::string_view unstarted = entry.state == QueueEntry::State::Failed ? "refused" : "stopped";
        const std::string status(summary ? nameOf(summary->status) : unstarted);
        rows.push_back({std::to_string(entry.id), status, describeEntry(entry),
                        entry.message.empty() ? entry.run.string() : entry.message});
        Json run = summary ? toJson(*summary) : Json{{"status", status}, {"message", entry.message}};
        run["id"] = entry.id;
        json["runs"].push_back(run);
    }
    std::string text =
        rows.empty() ? "Nothing in the queue can be run." : formatColumns({"Id", "State", "Run", ""}, rows);
    for (const SweepReport& sweep : sweepsOf(outcomes)) {
        json["sweeps"].push_back(toJson(sweep));
        text += "\n\n" + describeSweep(sweep);
    }
    json["entries"] = entriesAsJson(RunQueue(context.job).read().entries);
    context.console.print(arguments.wantsJson() ? toText(json, 2) : text);
}

int run(const Arguments& arguments, const Context& context)
{
    std::optional<QueueWorker> worker = QueueWorker::tryStart(RunQueue(context.job));
    if (!worker) {
        throw badInput("Another program is working the queue. See `headroom queue list`.");
    }
    const std::vector<QueueOutcome> outcomes = workQueue(*worker, {}, context);
    printOutcomes(outcomes, arguments, context);
    std::vector<QueueEntry> entries;
    std::ranges::transform(outcomes, std::back_inserter(entries), &QueueOutcome::entry);
    return concludeQueue(entries, context);
}

} // namespace

Command queueCommand()
{
    const CommandParameter ids{.name = "ID", .kind = Kind::Several, .help = "As `headroom queue list` gives them."};
    return {
        .name = "queue",
        .summary = "Keeps runs to be trained one after another; the window shares them.",
        .actions = {
            {.name = "queue add",
             .summary = "Adds a run, with the options of train.",
             .parameters = {runFileParameter()},
             .listsOption = isRunOption,
             .run = add},
            {.name = "queue list", .summary = "Lists the runs that wait, are running or have failed.", .run = list},
            {.name = "queue run", .summary = "Trains those that wait, resuming any that had begun.", .run = run},
            {.name = "queue remove",
             .summary = "Takes entries out. Their run folders stay.",
             .parameters = {ids, {.name = "--all", .kind = Kind::Switch, .help = "All but the one that is running."}},
             .run = remove},
            {.name = "queue move",
             .summary = "Gives an entry another place.",
             .parameters = {{.name = "ID", .help = "As `headroom queue list` gives it."},
                            {.name = "PLACE", .help = "1 is the front."}},
             .run = move},
            {.name = "queue retry", .summary = "Has failed entries wait again.", .parameters = {ids}, .run = retry},
        }};
}

} // namespace headroom
