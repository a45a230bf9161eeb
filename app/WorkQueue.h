#pragma once

#include "app/Command.h"
#include "runs/QueueWorker.h"

#include <vector>

namespace headroom {

/// Takes one `wanted` entry after another, showing each run as it goes, until none is left or Ctrl-C is pressed.
std::vector<QueueOutcome> workQueue(QueueWorker& worker, const QueueWorker::Filter& wanted, const Context& context);

/// The exit code once `entries` were worked on: 130 if that was stopped, else that of the first failure, else 0.
int concludeQueue(const std::vector<QueueEntry>& entries, const Context& context);

/// "Small CNN on esc10 (fold 3)".
std::string describeEntry(const QueueEntry& entry);
Json entriesAsJson(const std::vector<QueueEntry>& entries);
/// A table, or JSON if the arguments ask for it.
void printEntries(const std::vector<QueueEntry>& entries, const Arguments& arguments, Console& console);

} // namespace headroom
