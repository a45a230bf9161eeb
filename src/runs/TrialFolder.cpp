#include "runs/TrialFolder.h"

#include "core/Error.h"
#include "formats/AtomicWrite.h"
#include "system/Folders.h"

#include <random>
#include <vector>

namespace fs = std::filesystem;

namespace headroom {
namespace {

constexpr std::string_view LockSuffix = ".lock";

/// With its folder.
void discard(const fs::path& lock) noexcept
{
    std::error_code ignored;
    fs::remove_all(fs::path(lock).replace_extension(), ignored);
    fs::remove(lock, ignored);
}

void discardAbandoned(const fs::path& parent)
{
    for (const fs::path& entry : std::vector<fs::path>(fs::directory_iterator(parent), fs::directory_iterator())) {
        if (entry.extension() == LockSuffix && File(entry, File::Mode::Append).tryLock()) {
            discard(entry);
        }
    }
}

} // namespace

TrialFolder::~TrialFolder()
{
    if (m_lock) {
        discard(m_lock->path());
    }
}

const fs::path& TrialFolder::make()
{
    if (!m_lock) {
        const fs::path parent = cacheFolder() / "trials";
        createFolder(parent);
        discardAbandoned(parent);
        std::random_device random;
        m_path = parent / fmt::format("{:08x}{:08x}", random(), random());
        m_lock.emplace(fs::path(m_path) += LockSuffix, File::Mode::Append).tryLock();
        createFolder(m_path);
    }
    return m_path;
}

} // namespace headroom
