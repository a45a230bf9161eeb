#pragma once

#include <filesystem>

namespace headroom {

/// An empty file in the temporary folder, for code that takes a path. Like File::temporary()'s, it has no name there,
/// and vanishes even in a crash.
class ScratchFile {
public:
    ScratchFile();
    ~ScratchFile();
    ScratchFile(const ScratchFile&) = delete;
    ScratchFile& operator=(const ScratchFile&) = delete;

    /// For this process alone.
    std::filesystem::path path() const;

private:
    int m_descriptor = -1;
};

} // namespace headroom
