#include "system/Folders.h"

#include "core/Error.h"

#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <set>
#include <utility>
#include <vector>

namespace fs = std::filesystem;

namespace headroom {
namespace {

/// The XDG specification has a relative path ignored.
fs::path xdgFolder(const char* variable, const char* underHome)
{
    const fs::path chosen = environmentVariable(variable).value_or("");
    return (chosen.is_absolute() ? chosen : homeFolder() / underHome) / "headroom";
}

} // namespace

std::optional<std::string> environmentVariable(const char* name)
{
    const char* value = std::getenv(name);
    if (value == nullptr || *value == '\0') {
        return std::nullopt;
    }
    return value;
}

std::optional<std::string> firstVariableOf(std::initializer_list<const char*> names)
{
    for (const char* const name : names) {
        if (std::optional<std::string> value = environmentVariable(name)) {
            return value;
        }
    }
    return std::nullopt;
}

fs::path pathFromEnvironment(std::initializer_list<const char*> names, const fs::path& otherwise)
{
    const std::optional<std::string> value = firstVariableOf(names);
    if (!value) {
        return otherwise;
    }
    return value->starts_with("~/") ? homeFolder() / value->substr(2) : fs::absolute(*value);
}

fs::path homeFolder()
{
    if (const auto home = environmentVariable("HOME")) {
        return *home;
    }
    passwd account{};
    passwd* found = nullptr;
    std::vector<char> strings(16384);
    ::getpwuid_r(::getuid(), &account, strings.data(), strings.size(), &found);
    if (found == nullptr) {
        throw badInput("Cannot find a home folder: HOME is not set, and user {} has no account.", ::getuid());
    }
    return account.pw_dir;
}

fs::path dataFolder()
{
    return xdgFolder("XDG_DATA_HOME", ".local/share");
}

fs::path cacheFolder()
{
    return xdgFolder("XDG_CACHE_HOME", ".cache");
}

fs::path nearestFolder(fs::path path)
{
    std::error_code absent;
    for (path = fs::absolute(path.empty() ? "." : path); !fs::is_directory(path, absent) && path.has_relative_path();) {
        path = path.parent_path();
    }
    return path;
}

std::int64_t freeDiskBytes(const fs::path& path)
{
    std::error_code error;
    const fs::space_info space = fs::space(nearestFolder(path), error);
    if (error) {
        throw failure("Cannot measure the free space at {}: {}.", path.string(), error.message());
    }
    return static_cast<std::int64_t>(space.available);
}

std::int64_t folderBytes(const fs::path& folder)
{
    // A file counts once however many links lead to it, as several do in the Hugging Face cache.
    std::set<std::pair<dev_t, ino_t>> seen;
    std::int64_t total = 0;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error);
         entry != fs::end(entry); entry.increment(error)) {
        struct stat status{};
        if (::stat(entry->path().c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
            seen.emplace(status.st_dev, status.st_ino).second) {
            total += status.st_size;
        }
    }
    return total;
}

} // namespace headroom
