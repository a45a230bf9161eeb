#pragma once

#include "system/File.h"

#include <cstdint>
#include <filesystem>
#include <string>

// What a model wrote in an evaluation, as JSON Lines:
//   header   {"outputs": VERSION, "normalized": BOOL}
//   records  {"row", "id", "input", "reference", "output", "hit_limit"}

namespace headroom {

inline constexpr int OutputFileVersion = 1;

struct WrittenOutput {
    std::int64_t row = 0; ///< the example's place in the data set's index
    std::string id;
    std::string input; ///< empty for a clip
    std::string reference;
    std::string output;
    bool hitLimit = false; ///< it was cut off at `max_new_tokens`

    bool operator==(const WrittenOutput&) const = default;
};

class OutputWriter {
public:
    /// `normalized` says that the scores compare the texts' normalizedTranscript(). The file holds them as they are.
    OutputWriter(const std::filesystem::path& file, bool normalized);

    void add(const WrittenOutput& output);
    /// Returns once all is on the disk.
    void finish();

private:
    File m_file;
};

} // namespace headroom
