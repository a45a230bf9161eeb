#include "system/File.h"

#include "core/Error.h"
#include "system/Secrets.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <utility>

namespace fs = std::filesystem;

namespace headroom {
namespace {

Error systemError(std::string_view action, const fs::path& path, ErrorKind kind = ErrorKind::Failed)
{
    const std::string reason = std::generic_category().message(errno);
    return {kind, fmt::format("Cannot {} {}: {}.", action, path.string(), reason)};
}

/// Repeats a system call that a signal interrupted.
template <typename Call>
auto uninterrupted(const Call& call)
{
    auto result = call();
    while (result < 0 && errno == EINTR) {
        result = call();
    }
    return result;
}

int openDescriptor(const fs::path& path, int flags)
{
    return uninterrupted([&] { return ::open(path.c_str(), flags | O_CLOEXEC, 0666); });
}

int openIn(File::Mode mode, const fs::path& path)
{
    if (mode == File::Mode::Read) {
        // Without O_NONBLOCK, opening a named pipe would wait for a writer.
        const int descriptor = openDescriptor(path, O_RDONLY | O_NONBLOCK);
        if (descriptor < 0) {
            throw systemError("open", path, ErrorKind::BadInput);
        }
        return descriptor;
    }
    const int descriptor =
        openDescriptor(path, O_RDWR | O_CREAT | O_APPEND | (mode == File::Mode::Replace ? O_TRUNC : 0));
    if (descriptor < 0) {
        throw systemError("write", path);
    }
    return descriptor;
}

struct stat statusOf(int descriptor, const fs::path& path)
{
    struct stat status{};
    if (::fstat(descriptor, &status) != 0) {
        throw systemError("examine", path);
    }
    return status;
}

/// A stranger's model or data set may link to the token's file, a shell's profile or Git's credentials, to have it
/// copied into a run that is then shared. Those are small texts, so no other file pays for the search.
void refuseToken(int descriptor, off_t size, const fs::path& path)
{
    constexpr off_t MostBytes = off_t{64} * 1024;
    if (size > MostBytes) {
        return;
    }
    std::string text(static_cast<std::size_t>(size), '\0');
    const ssize_t count = uninterrupted([&] { return ::pread(descriptor, text.data(), text.size(), 0); });
    text.resize(static_cast<std::size_t>(std::max<ssize_t>(count, 0))); // a failure is for the reader to meet
    if (!text.empty() && text.find('\0') == std::string::npos && holdsToken(text)) {
        throw badInput("Will not read {}: it holds your Hugging Face token. If it is a link, do not trust the model or "
                       "data set that it came with.",
                       path.string());
    }
}

struct flock wholeFileLock()
{
    struct flock lock{};
    lock.l_type = F_WRLCK;
    lock.l_whence = SEEK_SET;
    return lock;
}

/// Some network file systems have no locks. Working there unguarded is better than not working.
bool locksAreUnsupported(int error)
{
    return error == ENOLCK || error == ENOSYS || error == EOPNOTSUPP;
}

} // namespace

File::File(fs::path path, int descriptor)
    : m_path(std::move(path))
    , m_descriptor(descriptor)
{
}

File::File(const fs::path& path, Mode mode)
    : File(path, openIn(mode, path))
{
    if (mode != Mode::Read) {
        return;
    }
    const struct stat status = statusOf(m_descriptor, path);
    if (!S_ISREG(status.st_mode)) {
        throw badInput("Cannot open {}: expected a file, found {}.", path.string(),
                       S_ISDIR(status.st_mode) ? "a folder" : "a pipe or a device");
    }
    refuseToken(m_descriptor, status.st_size, path);
}

File File::temporary(const fs::path& folder)
{
    // Unlinked at once, because not every file system has O_TMPFILE.
    std::string name = (folder / ".temporary-XXXXXX").string();
    const int descriptor = ::mkostemp(name.data(), O_CLOEXEC);
    if (descriptor < 0) {
        throw systemError("make a temporary file in", folder);
    }
    ::unlink(name.c_str());
    return {name, descriptor};
}

File::~File()
{
    if (m_descriptor >= 0) {
        ::close(m_descriptor);
    }
}

File::File(File&& other) noexcept
    : m_path(std::move(other.m_path))
    , m_descriptor(std::exchange(other.m_descriptor, -1))
{
}

File& File::operator=(File&& other) noexcept
{
    File taken(std::move(other));
    m_path.swap(taken.m_path);
    std::swap(m_descriptor, taken.m_descriptor);
    return *this;
}

fs::path File::alias() const
{
    return fmt::format("/proc/self/fd/{}", m_descriptor);
}

std::int64_t File::size() const
{
    return statusOf(m_descriptor, m_path).st_size;
}

void File::readAt(std::int64_t offset, std::span<std::byte> into) const
{
    for (std::int64_t done = 0; done < std::ssize(into);) {
        const auto rest = into.subspan(static_cast<std::size_t>(done));
        const ssize_t count =
            uninterrupted([&] { return ::pread(m_descriptor, rest.data(), rest.size(), offset + done); });
        if (count < 0) {
            throw systemError("read", m_path);
        }
        if (count == 0) {
            throw failure("Cannot read {}: expected {} bytes at offset {}, found {}.", m_path.string(), into.size(),
                          offset, done);
        }
        done += count;
    }
}

void File::append(std::span<const std::byte> bytes)
{
    while (!bytes.empty()) {
        const ssize_t count = uninterrupted([&] { return ::write(m_descriptor, bytes.data(), bytes.size()); });
        if (count < 0) {
            throw systemError("write", m_path);
        }
        bytes = bytes.subspan(static_cast<std::size_t>(count));
    }
}

void File::writeAt(std::int64_t offset, std::span<const std::byte> bytes)
{
    if (::lseek(m_descriptor, offset, SEEK_SET) < 0) {
        throw systemError("write", m_path);
    }
    append(bytes);
}

void File::truncate(std::int64_t size)
{
    if (uninterrupted([&] { return ::ftruncate(m_descriptor, size); }) != 0) {
        throw systemError("resize", m_path);
    }
}

void File::sync()
{
    // EINVAL: the file system has nothing to flush, as some say of folders.
    if (uninterrupted([&] { return ::fsync(m_descriptor); }) != 0 && errno != EINVAL) {
        throw systemError("flush", m_path);
    }
}

// These locks belong to the open file. POSIX's own belong to the process, which loses them by closing any reader.
bool File::tryLock()
{
    struct flock lock = wholeFileLock();
    if (::fcntl(m_descriptor, F_OFD_SETLK, &lock) == 0 || locksAreUnsupported(errno)) {
        return true;
    }
    if (errno == EAGAIN || errno == EACCES) {
        return false;
    }
    throw systemError("lock", m_path);
}

bool File::isLocked() const
{
    struct flock lock = wholeFileLock();
    if (::fcntl(m_descriptor, F_OFD_GETLK, &lock) == 0) {
        return lock.l_type != F_UNLCK;
    }
    if (locksAreUnsupported(errno)) {
        return false;
    }
    throw systemError("check the lock of", m_path);
}

bool File::tryFlock()
{
    if (::flock(m_descriptor, LOCK_EX | LOCK_NB) == 0 || locksAreUnsupported(errno)) {
        return true;
    }
    if (errno == EWOULDBLOCK) {
        return false;
    }
    throw systemError("lock", m_path);
}

void syncFolder(const fs::path& folder)
{
    const int descriptor = openDescriptor(folder.empty() ? "." : folder, O_RDONLY | O_DIRECTORY);
    if (descriptor < 0) {
        throw systemError("flush", folder);
    }
    File(folder, descriptor).sync();
}

} // namespace headroom
