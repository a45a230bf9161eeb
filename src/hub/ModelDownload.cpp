#include "hub/ModelDownload.h"

#include "core/Units.h"
#include "formats/AtomicWrite.h"
#include "formats/ModelWeights.h"
#include "system/Folders.h"
#include "text/Tokenizer.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

namespace fs = std::filesystem;

namespace headroom {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds ReportInterval(100);
constexpr int NotFound = 404;

/// The server names the sizes, so their sum may be beyond any number.
std::int64_t saturatingSum(std::int64_t a, std::int64_t b)
{
    return a + std::min(b, std::numeric_limits<std::int64_t>::max() - a);
}

} // namespace

ModelDownload::ModelDownload(const HubSettings& settings, std::string_view model, const Job& job)
    : m_model(model)
    , m_job(job)
    , m_client(settings, {.name = m_model}, job)
    , m_cache(settings.cacheFolder, model)
{
}

fs::path ModelDownload::run(ModelFiles files)
{
    m_job.report({.activity = "Looking up " + m_model});

    // Every other file is asked for by this commit, so that a push in the meantime cannot mix two versions.
    const RemoteFile config = lookUpRequired("main", std::string(ModelConfigFile));
    m_commit = config.commit;
    if (!m_cache.holds(m_commit, config.name)) {
        fetch({&config, 1});
    }
    fetchOptional(std::string(PreprocessorConfigFile));
    // Whoever asked for the tokenizer and then for the weights finds them together, even after a push between the two.
    if (files == ModelFiles::Tokenizer ||
        (files == ModelFiles::Weights && !m_cache.holdsTokenizer(m_commit) && m_cache.holdsAnyTokenizer())) {
        fetchTokenizer();
    }
    if (files == ModelFiles::Weights) {
        fetchWeights();
    }
    // Offline, only refs/main is found, so it never leaves a snapshot with weights or a tokenizer for one without.
    const bool losesWeights = files != ModelFiles::Weights && m_cache.commitWith(ModelFiles::Weights);
    const bool losesTokenizer = files == ModelFiles::Config && m_cache.commitWith(ModelFiles::Tokenizer);
    if (!losesWeights && !losesTokenizer) {
        m_cache.setMain(m_commit);
    }
    return m_cache.snapshot(m_commit);
}

void ModelDownload::fetchTokenizer()
{
    const auto fetchNamed = [this](std::string_view name) { return fetchOptional(std::string(name)); };
    // The vocabulary comes last, since a snapshot that holds it counts as whole.
    fetchNamed(GenerationConfigFile);
    std::ranges::for_each(tokenizerConfigNames(), fetchNamed);
    for (const FileNames source : vocabularySources(m_cache.snapshot(m_commit))) {
        if (std::ranges::all_of(source, fetchNamed)) {
            return;
        }
    }
}

void ModelDownload::fetchWeights()
{
    if (findWholeWeights(m_cache.snapshot(m_commit))) {
        return;
    }
    m_refusal.reset();
    for (const std::string_view candidate : WeightFileNames) {
        if (const std::string name(candidate); fetchOptional(name)) {
            if (isShardIndex(name)) {
                fetchShards(name);
            }
            return;
        }
    }
    throw badInput("{} has no weights that Headroom reads. Looked for {}.{}", m_model, fmt::join(WeightFileNames, ", "),
                   m_refusal ? fmt::format(" {}", m_refusal->what()) : "");
}

void ModelDownload::fetchShards(const std::string& index)
{
    std::vector<RemoteFile> shards;
    for (const auto& [name, tensors] : readShardIndex(m_cache.snapshot(m_commit) / index)) {
        if (!m_cache.holds(m_commit, name)) {
            shards.push_back(lookUpRequired(m_commit, name));
        }
    }
    fetch(shards);
}

bool ModelDownload::fetchOptional(const std::string& name)
{
    if (m_cache.holds(m_commit, name)) {
        return true;
    }
    if (m_cache.isKnownAbsent(m_commit, name)) {
        return false;
    }
    const FileLookup answer = m_client.lookUp(m_commit, name);
    if (answer.file) {
        fetch({&*answer.file, 1});
        return true;
    }
    // A mirror may say 403 or 404 of a file that it merely lacks. Only the Hub's own word is kept, since Python's
    // libraries would believe the mark for good.
    if (answer.errorCode == "EntryNotFound") {
        m_cache.markAbsent(m_commit, name);
    } else if (answer.status != NotFound && !m_refusal) {
        m_refusal = m_client.refusal(answer.status, answer.errorCode, name);
    }
    return false;
}

RemoteFile ModelDownload::lookUpRequired(const std::string& revision, const std::string& name)
{
    FileLookup answer = m_client.lookUp(revision, name);
    if (!answer.file) {
        throw m_client.refusal(answer.status, answer.errorCode, name);
    }
    return std::move(*answer.file);
}

void ModelDownload::fetch(std::span<const RemoteFile> files)
{
    std::int64_t total = 0;
    std::int64_t missing = 0;
    for (const RemoteFile& file : files) {
        total = saturatingSum(total, file.size);
        missing = saturatingSum(missing, m_cache.missingBytes(file));
    }
    if (const std::int64_t free = freeDiskBytes(m_cache.folder()); missing > free) {
        throw failure("Downloading {} needs {}, and the disk that holds {} has {} free. Make room, or set HF_HOME to a "
                      "folder on another disk.",
                      m_model, formatBytes(missing), m_cache.folder().parent_path().string(), formatBytes(free));
    }

    std::int64_t before = 0;
    for (const RemoteFile& file : files) {
        const File lock = m_cache.lock(file, m_job);
        Clock::time_point due;
        const auto report = [&](std::int64_t held) {
            if (Clock::now() >= due || held == file.size) {
                due = Clock::now() + ReportInterval;
                m_job.report(
                    {.activity = "Downloading " + file.name, .done = before + held, .total = total, .inBytes = true});
            }
        };
        if (!m_cache.holdsBlob(file)) {
            fetchBlob(file, report);
        }
        m_cache.link(file);
        before += file.size;
    }
}

void ModelDownload::fetchBlob(const RemoteFile& file, const HubClient::OnBytes& onBytes)
{
    createFolder(m_cache.blob(file).parent_path());
    File partial(m_cache.partialBlob(file), File::Mode::Append);

    // The first try may build on bytes that a crash spoiled. The second starts from nothing.
    for (int attempt = 0; attempt < 2; ++attempt) {
        m_client.download(file, partial, onBytes);
        if (file.matches(partial, m_job)) {
            partial.sync();
            moveIntoPlace(partial.path(), m_cache.blob(file));
            return;
        }
        partial.truncate(0);
    }
    std::error_code ignored;
    fs::remove(partial.path(), ignored);
    throw failure("{} of {} arrived damaged twice: its SHA-256 is not the {} that the server announced.", file.name,
                  m_model, file.etag);
}

} // namespace headroom
