#pragma once

#include "app/Command.h"
#include "core/RunControl.h"
#include "core/RunSummary.h"

#include <filesystem>
#include <functional>

namespace headroom {

/// Calls `train` on another thread, and shows the run's events as they come. `resumed` is empty for a new run.
void narrateRun(const std::function<void(RunControl&)>& train, const std::filesystem::path& resumed, Console& console);

/// The same, and then prints the run's summary and returns the exit code.
int followRun(const std::function<RunSummary(RunControl&)>& train, const std::filesystem::path& resumed,
              const Arguments& arguments, const Context& context);

} // namespace headroom
