#include "hub/ModelCache.h"

#include "formats/AtomicWrite.h"
#include "formats/ModelWeights.h"
#include "hub/Sleep.h"
#include "text/Tokenizer.h"

#include <algorithm>
#include <fstream>

namespace fs = std::filesystem;

namespace headroom {
namespace {

std::string folderNameOf(std::string_view model)
{
    std::string name = fmt::format("models--{}", model);
    if (const std::size_t slash = name.find('/'); slash != std::string::npos) {
        name.replace(slash, 1, "--");
    }
    return name;
}

/// -1 where there is no file, or only a link to none.
std::int64_t sizeOf(const fs::path& file)
{
    std::error_code error;
    const std::uintmax_t size = fs::file_size(file, error);
    return error ? -1 : static_cast<std::int64_t>(size);
}

std::vector<std::string> largeFilesOf(const fs::path& snapshot, ModelFiles files)
{
    if (files == ModelFiles::Tokenizer) {
        const auto names = tokenizerFileNames();
        return {names.begin(), names.end()};
    }
    const std::optional<fs::path> weights = files == ModelFiles::Weights ? findWholeWeights(snapshot) : std::nullopt;
    if (!weights) {
        return {};
    }
    std::vector<std::string> names{weights->filename()};
    if (isShardIndex(names.front())) {
        for (const auto& [shard, tensors] : readShardIndex(*weights)) {
            names.push_back(shard);
        }
    }
    return names;
}

} // namespace

ModelCache::ModelCache(const fs::path& cacheFolder, std::string_view model)
    : m_folder(cacheFolder / folderNameOf(model))
{
}

std::optional<std::string> ModelCache::commitWith(ModelFiles files) const
{
    std::optional<std::string> commit = mainCommit();
    if (!commit || !holds(*commit, ModelConfigFile) ||
        (files == ModelFiles::Weights && !findWholeWeights(snapshot(*commit))) ||
        (files == ModelFiles::Tokenizer && !holdsTokenizer(*commit) && !isKnownToLackTokenizer(*commit))) {
        return std::nullopt;
    }
    return commit;
}

void ModelCache::setMain(const std::string& commit) const
{
    if (mainCommit() != commit) { // a cache that is up to date may be read-only
        writeFileAtomically(m_folder / "refs/main", commit);
    }
}

bool ModelCache::holds(const std::string& commit, std::string_view name) const
{
    return sizeOf(snapshot(commit) / name) >= 0;
}

bool ModelCache::holdsTokenizer(const std::string& commit) const
{
    return std::ranges::any_of(vocabularySources(snapshot(commit)), [&](FileNames source) {
        return std::ranges::all_of(source, [&](std::string_view name) { return holds(commit, name); });
    });
}

bool ModelCache::holdsAnyTokenizer() const
{
    std::error_code ignored;
    return std::ranges::any_of(fs::directory_iterator(m_folder / "snapshots", ignored),
                               [this](const fs::path& folder) { return holdsTokenizer(folder.filename()); });
}

bool ModelCache::isKnownToLackTokenizer(const std::string& commit) const
{
    return std::ranges::all_of(vocabularySources(snapshot(commit)), [&](FileNames source) {
        return std::ranges::any_of(source, [&](std::string_view name) { return isKnownAbsent(commit, name); });
    });
}

bool ModelCache::isKnownAbsent(const std::string& commit, std::string_view name) const
{
    return sizeOf(m_folder / ".no_exist" / commit / name) >= 0;
}

void ModelCache::markAbsent(const std::string& commit, std::string_view name) const
{
    // The mark only saves a request, so a cache that cannot take it is no failure.
    const fs::path marks = m_folder / ".no_exist" / commit;
    std::error_code ignored;
    fs::create_directories(marks, ignored);
    const std::ofstream mark(marks / name);
}

std::vector<fs::path> ModelCache::findDamaged(const std::string& commit, ModelFiles files, const Job& job) const
{
    std::vector<fs::path> damaged;
    for (const std::string& name : largeFilesOf(snapshot(commit), files)) {
        const fs::path entry = snapshot(commit) / name;
        std::error_code noLink;
        const RemoteFile file{.name = name, .etag = fs::read_symlink(entry, noLink).filename(), .size = sizeOf(entry)};
        if (!noLink && fs::equivalent(entry, blob(file), noLink) && !file.matches(File(entry, File::Mode::Read), job)) {
            damaged.push_back(entry);
        }
    }
    return damaged;
}

std::int64_t ModelCache::missingBytes(const RemoteFile& file) const
{
    if (holdsBlob(file)) {
        return 0;
    }
    const std::int64_t held = sizeOf(partialBlob(file));
    return held > 0 && held <= file.size ? file.size - held : file.size;
}

bool ModelCache::holdsBlob(const RemoteFile& file) const
{
    return sizeOf(blob(file)) == file.size;
}

File ModelCache::lock(const RemoteFile& file, const Job& job) const
{
    constexpr std::chrono::milliseconds PollInterval(100);

    const fs::path locks = m_folder.parent_path() / ".locks" / m_folder.filename();
    createFolder(locks);
    while (true) {
        // Opened afresh each time, as some versions of Python's filelock delete the file on release.
        File held(locks / (file.etag + ".lock"), File::Mode::Append);
        if (held.tryFlock()) {
            return held;
        }
        job.report({.activity = fmt::format("Waiting for another download of {}", file.name)});
        sleepUnlessStopped(job, PollInterval);
    }
}

void ModelCache::link(const RemoteFile& file) const
{
    if (holds(file.commit, file.name)) {
        return;
    }
    const fs::path entry = snapshot(file.commit) / file.name;
    createFolder(entry.parent_path());
    std::error_code error;
    fs::remove(entry, error); // a link whose blob was deleted
    fs::create_symlink(blob(file).lexically_relative(entry.parent_path()), entry, error);
    if (error == std::errc::operation_not_permitted || error == std::errc::operation_not_supported ||
        error == std::errc::function_not_supported) {
        moveIntoPlace(blob(file), entry); // a disk without links, such as exFAT
    } else if (error) {
        throw failure("Cannot create {}: {}.", entry.string(), error.message());
    }
}

std::optional<std::string> ModelCache::mainCommit() const
{
    std::string commit;
    std::ifstream(m_folder / "refs/main") >> commit;
    return isCommit(commit) ? std::optional(commit) : std::nullopt;
}

} // namespace headroom
