#pragma once

#include "metrics/OutputFile.h"

#include <functional>
#include <string_view>

namespace headroom {

/// Reads what an OutputWriter wrote, holding a block at a time. Threads may share one, and it outlives the file's name.
/// All of it throws BadInput for a file that is damaged, of another kind or of a later version.
class OutputReader {
public:
    /// Of one output's line in the file.
    struct Place {
        std::int64_t offset = 0;
        std::int64_t bytes = 0;
    };

    explicit OutputReader(const std::filesystem::path& file);

    /// As OutputWriter was told.
    bool isNormalized() const { return m_normalized; }
    std::int64_t bytes() const { return m_bytes; }

    /// In the order written.
    void forEach(const std::function<void(const WrittenOutput&, Place)>& visit) const;
    WrittenOutput at(Place place) const;

private:
    /// Fewer bytes where the file ends.
    std::string read(Place place) const;
    WrittenOutput parse(std::string_view line, std::int64_t offset) const;

    File m_file;
    std::int64_t m_bytes = 0;
    std::int64_t m_headerBytes = 0;
    bool m_normalized = false;
};

} // namespace headroom
