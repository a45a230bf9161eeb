#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace headroom {

inline constexpr std::string_view NotesFile = "notes.json";

/// What the user has written about a run. Its folder keeps its own name, by which the queue and commands know it.
struct RunNotes {
    std::string name; ///< empty for the folder's
    std::string note;

    bool operator==(const RunNotes&) const = default;
};

/// Blank if there are none, or they are damaged.
RunNotes readRunNotes(const std::filesystem::path& run);
/// A live run may be given them too. Throws BadInput if it is no longer a run folder.
void writeRunNotes(const std::filesystem::path& run, const RunNotes& notes);

/// The name that the user gave it, else the folder's.
std::string nameOfRun(const std::filesystem::path& run, const RunNotes& notes);

} // namespace headroom
