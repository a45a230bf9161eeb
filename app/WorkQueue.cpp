#include "app/WorkQueue.h"

#include "app/FollowRun.h"
#include "core/Units.h"
#include "runs/SweepReport.h"

#include <algorithm>

namespace headroom {

std::vector<QueueOutcome> workQueue(QueueWorker& worker, const QueueWorker::Filter& wanted, const Context& context)
{
    std::vector<QueueOutcome> outcomes;
    while (!context.job.stop.stop_requested()) {
        const std::optional<QueueEntry> next = worker.takeNext(wanted);
        if (!next) {
            break;
        }
        const QueueEntry& entry = *next;
        context.console.tell(fmt::format("Entry {}: {}", entry.id, describeEntry(entry)));
        narrateRun(
            [&](RunControl& control) { outcomes.push_back(worker.run(entry, context.engine, control, context.job)); },
            entry.run, context.console);
        if (const QueueEntry& ended = outcomes.back().entry; ended.state == QueueEntry::State::Failed) {
            context.console.tell(fmt::format("Error: Entry {} failed. {}", ended.id, ended.message));
        }
    }
    return outcomes;
}

int concludeQueue(const std::vector<QueueEntry>& entries, const Context& context)
{
    constexpr auto Failed = QueueEntry::State::Failed;
    if (context.job.stop.stop_requested()) {
        context.console.tell("The rest stays queued. To carry on: headroom queue run");
        return static_cast<int>(ErrorKind::Stopped);
    }
    const auto first = std::ranges::find(entries, Failed, &QueueEntry::state);
    if (first == entries.end()) {
        return 0;
    }
    context.console.tell(fmt::format("Error: {} failed. See `headroom queue list`.",
                                     countOf(std::ranges::count(entries, Failed, &QueueEntry::state), "run")));
    return static_cast<int>(first->failure);
}

std::string describeEntry(const QueueEntry& entry)
{
    return entry.title() + (entry.sweep ? fmt::format(" ({})", describePlace(*entry.sweep)) : "");
}

Json entriesAsJson(const std::vector<QueueEntry>& entries)
{
    Json list = Json::array();
    for (const QueueEntry& entry : entries) {
        list.push_back({{"id", entry.id},
                        {"state", nameOf(entry.state)},
                        {"title", entry.title()},
                        {"arguments", entry.options.toArguments()},
                        {"sweep", entry.sweep ? toJson(*entry.sweep) : Json()},
                        {"run_dir", entry.run.empty() ? Json() : Json(entry.run.string())},
                        {"message", entry.message}});
    }
    return list;
}

void printEntries(const std::vector<QueueEntry>& entries, const Arguments& arguments, Console& console)
{
    if (arguments.wantsJson()) {
        console.print(toText({{"entries", entriesAsJson(entries)}}, 2));
        return;
    }
    std::vector<std::vector<std::string>> rows;
    rows.reserve(entries.size());
    for (const QueueEntry& entry : entries) {
        rows.push_back({std::to_string(entry.id), std::string(nameOf(entry.state)), describeEntry(entry),
                        entry.message.empty() ? entry.run.string() : entry.message});
    }
    console.print(rows.empty() ? "The queue is empty." : formatColumns({"Id", "State", "Run", ""}, rows));
}

} // namespace headroom
