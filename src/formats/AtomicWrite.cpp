#include "formats/AtomicWrite.h"

#include "core/Error.h"
#include "formats/StagedNames.h"
#include "system/File.h"

#include <optional>
#include <string>
#include <vector>

namespace fs = std::filesystem;

namespace headroom {
namespace {

/// Absolute and with no closing slash, so that it has both a parent and a name.
fs::path anchored(const fs::path& path)
{
    const fs::path whole = fs::absolute(path);
    const fs::path trimmed = whole.has_filename() ? whole : whole.parent_path();
    return trimmed.filename() == "." || trimmed.filename() == ".." ? fs::canonical(trimmed) : trimmed;
}

bool isTaken(const fs::path& path)
{
    std::error_code error;
    return fs::exists(fs::symlink_status(path, error));
}

void discard(const fs::path& path) noexcept
{
    std::error_code ignored; // what stays is hidden, and removeLeftovers() tries again
    fs::remove_all(path, ignored);
}

} // namespace

void createFolder(const fs::path& folder)
{
    std::error_code error;
    fs::create_directories(folder, error);
    if (error) {
        throw failure("Cannot create the folder {}: {}.", folder.string(), error.message());
    }
}

void moveIntoPlace(const fs::path& from, const fs::path& to)
{
    std::error_code error;
    fs::rename(from, to, error);
    if (error) {
        throw failure("Cannot move {} to {}: {}.", from.string(), to.string(), error.message());
    }
}

void writeFileAtomically(const fs::path& file, std::string_view content)
{
    const fs::path target = anchored(file);
    const fs::path staging = hiddenBeside(target, PartialSuffix);
    createFolder(target.parent_path());
    try {
        File output(staging, File::Mode::Replace);
        output.append(std::as_bytes(std::span(content)));
        output.sync();
        moveIntoPlace(staging, target);
    } catch (const Error& error) {
        discard(staging);
        throw Error(error.kind(), withTargetNames(error.what()));
    } catch (...) {
        discard(staging);
        throw;
    }
    syncFolder(target.parent_path());
}

StagedFolder::StagedFolder(fs::path target)
    : m_target(std::move(target))
{
    m_target = anchored(m_target);
    m_staging = hiddenBeside(m_target, PartialSuffix);
    createFolder(m_staging);
}

StagedFolder::~StagedFolder()
{
    discard(m_staging);
}

void StagedFolder::commit()
{
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(m_staging)) {
        if (entry.is_directory()) {
            syncFolder(entry.path());
        } else if (entry.is_regular_file()) {
            File(entry.path(), File::Mode::Read).sync();
        }
    }
    syncFolder(m_staging);

    const fs::path displaced = hiddenBeside(m_target, ReplacedSuffix);
    if (isTaken(m_target)) {
        moveIntoPlace(m_target, displaced);
    }
    try {
        moveIntoPlace(m_staging, m_target);
    } catch (const Error&) {
        std::error_code ignored;
        fs::rename(displaced, m_target, ignored);
        throw;
    }
    syncFolder(m_target.parent_path());
    removeFolderAtomically(displaced);
}

void StagedFolder::removeLeftovers(const fs::path& parent)
{
    std::error_code absent;
    const std::vector<fs::path> entries(fs::directory_iterator(parent, absent), fs::directory_iterator());
    for (const fs::path& entry : entries) {
        const std::optional<fs::path> displacedFrom = targetOf(entry, ReplacedSuffix);
        if (displacedFrom && !isTaken(*displacedFrom)) {
            moveIntoPlace(entry, *displacedFrom); // the crash came between commit()'s two moves
        } else if (displacedFrom || targetOf(entry, PartialSuffix)) {
            discard(entry);
        }
    }
}

void removeFolderAtomically(const fs::path& folder)
{
    if (!isTaken(folder)) {
        return;
    }
    const fs::path target = anchored(folder);
    const fs::path hidden = hiddenBeside(target, PartialSuffix);
    moveIntoPlace(target, hidden);
    syncFolder(target.parent_path());
    discard(hidden);
}

} // namespace headroom
