#include "hub/Hub.h"

#include "hub/ModelCache.h"
#include "hub/ModelDownload.h"

#include <algorithm>

namespace fs = std::filesystem;

namespace headroom {
namespace {

bool isNamePart(std::string_view part)
{
    constexpr std::size_t MaxLength = 96;
    const auto isWord = [](char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
    };
    return !part.empty() && part.size() <= MaxLength && isWord(part.front()) && isWord(part.back()) &&
           std::ranges::all_of(part, [&](char c) { return isWord(c) || c == '-' || c == '.'; }) &&
           part.find("--") == std::string_view::npos && part.find("..") == std::string_view::npos;
}

/// Python's libraries download only the files that are asked for, so a snapshot of theirs may lack this one.
/// They fetch it along with a speech model's tokenizer, so a tokenizer without it is that of a model of text.
fs::path snapshotAsItIs(const ModelCache& cache, const std::string& commit, std::string_view name, const Job& job)
{
    if (!cache.holds(commit, PreprocessorConfigFile) && !cache.isKnownAbsent(commit, PreprocessorConfigFile) &&
        !cache.holdsTokenizer(commit)) {
        job.notify({.severity = Severity::Warning,
                    .title = "The downloaded model may lack a file",
                    .detail = fmt::format("The copy of {} has no {}, and the Hub cannot be asked whether there is one.",
                                          name, PreprocessorConfigFile)});
    }
    return cache.snapshot(commit);
}

/// The commit that holds these files, once any that were damaged since they arrived have made way for another download.
std::optional<std::string> wholeCommit(const ModelCache& cache, ModelFiles files, const HubSettings& settings,
                                       const Job& job)
{
    const std::optional<std::string> commit = cache.commitWith(files);
    if (!commit) {
        return std::nullopt;
    }
    for (const fs::path& file : cache.findDamaged(*commit, files, job)) {
        const std::string damage = fmt::format("{} no longer has the SHA-256 that it arrived with.", file.string());
        // Set aside, not deleted: other programs share the cache, and the Hub may no longer have the model.
        std::error_code error;
        const fs::path blob = fs::canonical(file, error);
        const fs::path aside = fs::path(blob) += ".damaged";
        if (!error && !settings.offline) {
            fs::rename(blob, aside, error);
        }
        if (error == std::errc::no_such_file_or_directory) {
            continue; // another program has just done so
        }
        if (settings.offline || error) {
            throw badInput("A downloaded file is damaged: {} {}", damage,
                           settings.offline ? "Unset HF_HUB_OFFLINE, and it is downloaded again."
                                            : "The cache is read-only, so set HF_HOME to another folder.");
        }
        job.notify({.severity = Severity::Warning,
                    .title = "A downloaded file is damaged",
                    .detail = fmt::format("{} It is kept as {}, and downloaded again.", damage, aside.string())});
    }
    return cache.commitWith(files);
}

} // namespace

bool isHubName(std::string_view name)
{
    const std::size_t slash = name.find('/');
    if (name.ends_with(".git")) {
        return false;
    }
    return slash == std::string_view::npos ? isNamePart(name)
                                           : isNamePart(name.substr(0, slash)) && isNamePart(name.substr(slash + 1));
}

std::optional<fs::path> cachedModel(std::string_view name, ModelFiles files)
{
    if (!isHubName(name)) {
        return std::nullopt;
    }
    const ModelCache cache(hubCacheFolder(), name);
    const std::optional<std::string> commit = cache.commitWith(files);
    return commit ? std::optional(cache.snapshot(*commit)) : std::nullopt;
}

fs::path fetchModel(std::string_view name, ModelFiles files, const Job& job, const HubSettings& settings)
{
    if (!isHubName(name)) {
        throw badInput("{:?} is not a model's name on the Hub. Expected OWNER/NAME, of letters, digits and . _ -",
                       name);
    }
    const ModelCache cache(settings.cacheFolder, name);
    const std::optional<std::string> cached = wholeCommit(cache, files, settings, job);
    if (settings.offline) {
        if (!cached) {
            throw badInput("{} is not in the cache at {}, and HF_HUB_OFFLINE forbids downloading it.", name,
                           settings.cacheFolder.string());
        }
        return snapshotAsItIs(cache, *cached, name, job);
    }
    if (!cached) {
        return ModelDownload(settings, name, job).run(files);
    }

    HubSettings impatient = settings;
    impatient.retries = 0;
    try {
        return ModelDownload(impatient, name, job).run(files);
    } catch (const Error& error) {
        if (error.kind() == ErrorKind::Stopped) {
            throw;
        }
        job.notify({.severity = Severity::Info,
                    .title = "Using the downloaded copy",
                    .detail = fmt::format("{} could not be brought up to date. {}", name, error.what())});
        return snapshotAsItIs(cache, *cached, name, job);
    }
}

} // namespace headroom
