#pragma once

#include "runs/EventReader.h"
#include "runs/RunFolder.h"

#include <cstdint>
#include <filesystem>
#include <utility>
#include <vector>

namespace headroom::test {

/// A run's events of one type, each with its step.
template <typename Body>
std::vector<std::pair<std::int64_t, Body>> eventsOf(const std::filesystem::path& run)
{
    std::vector<std::pair<std::int64_t, Body>> found;
    for (const RunEvent& event : EventReader(RunFolder(run).eventsFile()).readNew()) {
        if (const auto* body = std::get_if<Body>(&event.body)) {
            found.emplace_back(event.step, *body);
        }
    }
    return found;
}

} // namespace headroom::test
