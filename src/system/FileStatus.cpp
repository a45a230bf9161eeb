#include "system/FileStatus.h"

#include "core/Error.h"
#include "system/Folders.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace fs = std::filesystem;

namespace headroom {

void requireWritable(const fs::path& folder, std::string_view advice)
{
    const fs::path nearest = nearestFolder(folder);
    if (::faccessat(AT_FDCWD, nearest.c_str(), W_OK | X_OK, AT_EACCESS) == 0) {
        return;
    }
    // Any other answer may only mean that the question was not understood, and the write itself will tell.
    if (const int reason = errno; reason == EACCES || reason == EROFS) {
        throw badInput("Cannot write in {}: {}. {}", nearest.string(), std::generic_category().message(reason), advice);
    }
}

std::optional<std::uint64_t> inodeOf(const fs::path& file)
{
    struct stat status{};
    return ::stat(file.c_str(), &status) == 0 ? std::optional<std::uint64_t>(status.st_ino) : std::nullopt;
}

} // namespace headroom
