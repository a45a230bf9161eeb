#pragma once

#include "core/RunEvent.h"

#include <optional>
#include <string_view>

namespace headroom {

/// One line of events.jsonl, without its line break; nothing if it is damaged or of an unknown type.
std::optional<RunEvent> readEventLine(std::string_view line);

/// The fast path of that: a step or a memory sample, laid out exactly as this release writes it. False for any other
/// line, however valid. A long run is nearly all of these two, and a JSON parser takes twenty times as long on them.
bool scanUsualEvent(std::string_view line, RunEvent& event);

} // namespace headroom
