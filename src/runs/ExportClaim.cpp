#include "runs/ExportClaim.h"

#include "core/Error.h"
#include "formats/AtomicWrite.h"
#include "formats/StagedNames.h"
#include "runs/Destination.h"

#include <vector>

namespace fs = std::filesystem;

namespace headroom {

ExportClaim::ExportClaim(const fs::path& target)
    : m_lock(target.parent_path() / fmt::format(".{}.headroom-lock", target.filename().string()), File::Mode::Append)
{
    if (!m_lock.tryLock()) {
        throw badInput("Another export to {} is in progress. Wait for it, or choose another folder.", target.string());
    }
    // Only this target's: the folder is the user's, and other exports may be at work in it.
    std::error_code ignored;
    for (const fs::path& entry : std::vector<fs::path>(fs::directory_iterator(target.parent_path(), ignored), {})) {
        const bool wasDisplaced = targetOf(entry, ReplacedSuffix) == target;
        if (wasDisplaced && isVacant(target)) {
            moveIntoPlace(entry, target);
        } else if (wasDisplaced || targetOf(entry, PartialSuffix) == target) {
            // Renamed first: where locks do not work, an export still at work then fails instead of committing a part.
            const fs::path taken = hiddenBeside(target, PartialSuffix);
            fs::rename(entry, taken, ignored);
            fs::remove_all(taken, ignored);
        }
    }
}

ExportClaim::~ExportClaim()
{
    std::error_code ignored;
    fs::remove(m_lock.path(), ignored);
}

} // namespace headroom
