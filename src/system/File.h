#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>

namespace headroom {

/// An open file, read by position, so threads can share it and nothing is mapped into the resident set.
/// Errors name the file and the system's reason: BadInput if it cannot be opened for reading, else Failed.
class File {
public:
    enum class Mode : std::uint8_t {
        Read,    ///< must be a plain file, with no token of the user's in it (Secrets.h)
        Replace, ///< created, or emptied
        Append,  ///< created if absent
    };

    File(const std::filesystem::path& path, Mode mode);
    /// A nameless file in `folder`, for reading and writing, that vanishes when closed, even by a crash.
    static File temporary(const std::filesystem::path& folder);

    ~File();
    File(File&& other) noexcept;
    File& operator=(File&& other) noexcept;
    File(const File&) = delete;
    File& operator=(const File&) = delete;

    const std::filesystem::path& path() const { return m_path; }
    /// For code that takes a path: leads to this very file, a temporary one too, in this process and while it is open.
    std::filesystem::path alias() const;
    std::int64_t size() const;

    /// Fills `into`, or throws.
    void readAt(std::int64_t offset, std::span<std::byte> into) const;
    void append(std::span<const std::byte> bytes);
    /// Only for a temporary file, and never mixed with append().
    void writeAt(std::int64_t offset, std::span<const std::byte> bytes);
    void truncate(std::int64_t size);
    /// Returns once what was written is on the disk.
    void sync();

    /// Takes an exclusive lock that lasts until this is closed or the process dies. False if anyone else holds it,
    /// another File of this process included. Not for Mode::Read.
    bool tryLock();
    /// Whether someone else holds that lock. Asking never gets in a locker's way.
    bool isLocked() const;
    /// As tryLock(), but takes the other, independent kind of lock, which Python's filelock uses.
    bool tryFlock();

private:
    friend void syncFolder(const std::filesystem::path& folder);

    File(std::filesystem::path path, int descriptor);

    std::filesystem::path m_path;
    int m_descriptor = -1;
};

/// Makes the creations and renames in `folder` durable.
void syncFolder(const std::filesystem::path& folder);

} // namespace headroom
