#pragma once

#include "core/Job.h"

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace headroom {

/// The sizes and hashes that some files were written with, by their paths from a folder.
class Checksums {
public:
    /// Writes to `file` those of `names`, which are in `folder`.
    static void write(const std::filesystem::path& file, const std::filesystem::path& folder,
                      const std::vector<std::string>& names);

    /// Reads `file`. If it is absent nothing can mismatch, and if it is garbled, that is the mismatch.
    explicit Checksums(const std::filesystem::path& file);

    bool exist() const { return m_garbled || !m_sums.empty(); }

    using Filter = std::function<bool(const std::filesystem::path& name)>;

    /// A sentence on the first file in `folder` that is not as it was written, of those that `isChecked` takes, or all.
    /// A file that may not be read is no mismatch, and throws.
    std::optional<std::string> findMismatch(const std::filesystem::path& folder, const Job& job,
                                            const Filter& isChecked = {}) const;

private:
    struct Sum {
        std::filesystem::path name;
        std::int64_t bytes = 0;
        std::string hash;
    };

    std::vector<Sum> m_sums;
    std::optional<std::string> m_garbled;
};

} // namespace headroom
