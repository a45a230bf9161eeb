// A stand-in for the C library's calls that change a disk. Preloaded, it makes a fault happen at an exact one of them,
// whatever the machine's speed. Each is named "CALL PATH", where CALL is create, write, fsync, mkdir, rename or remove.
//
//   FAULT_DISK     the folder whose calls count
//   FAULT_AT       a pattern for their names, as the shell's extglob has them
//   FAULT_PASSES   how many that match go by first
//   FAULT_SIGNAL   what the process then gets; with 0, the disk is full from then on
//   FAULT_JOURNAL  a file to list every call in
//
// The fault comes before the call, or half-way through a write.

#include <dlfcn.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <sys/stat.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdarg>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

namespace fs = std::filesystem;

// Under names of their own, so that they need not repeat each C library's declarations.
extern "C" {
int faultyOpen(const char* path, int flags, ...) __asm__("open");
ssize_t faultyWrite(int descriptor, const void* bytes, size_t count) __asm__("write");
int faultyFsync(int descriptor) __asm__("fsync");
int faultyMkdir(const char* path, mode_t mode) __asm__("mkdir");
int faultyRename(const char* from, const char* to) __asm__("rename");
int faultyRemove(const char* path) __asm__("remove");
int faultyUnlinkat(int folder, const char* name, int flags) __asm__("unlinkat");
}

namespace {

std::atomic<long> matches = 0;
std::atomic<bool> diskIsFull = false;

const char* setting(const char* name)
{
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

long numberSetting(const char* name)
{
    return std::strtol(setting(name), nullptr, 10);
}

template <typename Function>
Function* real(Function& /*standIn*/, const char* name)
{
    return reinterpret_cast<Function*>(::dlsym(RTLD_NEXT, name));
}

fs::path pathOf(int descriptor)
{
    std::error_code closed;
    return fs::read_symlink("/proc/self/fd/" + std::to_string(descriptor), closed);
}

bool isOnDisk(const std::string& path)
{
    return *setting("FAULT_DISK") != '\0' && path.starts_with(setting("FAULT_DISK"));
}

/// Counts the call, and says whether the fault comes at it.
bool isDue(const char* call, const std::string& path)
{
    if (!isOnDisk(path)) {
        return false;
    }
    const std::string name = std::string(call) + ' ' + path;
    if (const char* journal = std::getenv("FAULT_JOURNAL")) {
        std::ofstream(journal, std::ios::app) << name + '\n';
    }
    return ::fnmatch(setting("FAULT_AT"), name.c_str(), FNM_EXTMATCH) == 0 &&
           matches++ == numberSetting("FAULT_PASSES");
}

void strike()
{
    if (const long number = numberSetting("FAULT_SIGNAL"); number != 0) {
        std::raise(static_cast<int>(number));
    } else {
        diskIsFull = true;
    }
}

void before(const char* call, const std::string& path)
{
    if (isDue(call, path)) {
        strike();
    }
}

bool lacksRoom(const std::string& path)
{
    if (!diskIsFull || !isOnDisk(path)) {
        return false;
    }
    errno = ENOSPC;
    return true;
}

} // namespace

int faultyOpen(const char* path, int flags, ...) // NOLINT(modernize-avoid-variadic-functions): as open() is
{
    mode_t mode = 0;
    if ((flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE) {
        va_list rest;
        va_start(rest, flags);
        mode = va_arg(rest, mode_t);
        va_end(rest);
        before("create", path);
    }
    return real(faultyOpen, "open")(path, flags, mode);
}

ssize_t faultyWrite(int descriptor, const void* bytes, size_t count)
{
    static auto* const realWrite = real(faultyWrite, "write");
    // A signal handler writes to a pipe, and must not allocate.
    if (struct stat status{}; ::fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        return realWrite(descriptor, bytes, count);
    }
    const std::string path = pathOf(descriptor);
    if (lacksRoom(path)) {
        return -1;
    }
    const bool due = isDue("write", path);
    const ssize_t written = realWrite(descriptor, bytes, due ? count / 2 : count);
    if (due) {
        strike();
    }
    return written;
}

/// A network's disk may say only now that it is full.
int faultyFsync(int descriptor)
{
    const std::string path = pathOf(descriptor);
    before("fsync", path);
    return lacksRoom(path) ? -1 : real(faultyFsync, "fsync")(descriptor);
}

int faultyMkdir(const char* path, mode_t mode)
{
    before("mkdir", path);
    return lacksRoom(path) ? -1 : real(faultyMkdir, "mkdir")(path, mode);
}

int faultyRename(const char* from, const char* to)
{
    before("rename", from);
    return real(faultyRename, "rename")(from, to);
}

int faultyRemove(const char* path)
{
    before("remove", path);
    return real(faultyRemove, "remove")(path);
}

int faultyUnlinkat(int folder, const char* name, int flags)
{
    before("remove", pathOf(folder) / name);
    return real(faultyUnlinkat, "unlinkat")(folder, name, flags);
}
