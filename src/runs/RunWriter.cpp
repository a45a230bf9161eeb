#include "runs/RunWriter.h"

#include "core/RunFile.h"
#include "core/Units.h"
#include "formats/AtomicWrite.h"
#include "formats/StagedNames.h"
#include "runs/Destination.h"
#include "runs/EventReader.h"
#include "runs/RunList.h"
#include "system/File.h"
#include "system/FileStatus.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <chrono>
#include <mutex>

namespace fs = std::filesystem;

namespace headroom {
namespace {

constexpr auto StartFiles =
    std::to_array<std::string_view>({".lock", "summary.json", "index.jsonl", "index.texts", "index.texts.new"});

/// "esc10-small-cnn" for "ESC10, Small CNN". Letters beyond ASCII stay.
std::string slugOf(std::string_view title)
{
    constexpr std::size_t MaxLength = 80;
    std::string slug;
    for (const char character : title) {
        const auto byte = static_cast<unsigned char>(character);
        const bool continuesLetter = (byte & 0xC0U) == 0x80U;
        if (slug.size() >= MaxLength && !continuesLetter) {
            break;
        }
        if (byte >= 0x80U) {
            slug += character;
        } else if (std::isalnum(byte) != 0) {
            slug += static_cast<char>(std::tolower(byte));
        } else if (!slug.empty() && slug.back() != '-') {
            slug += '-';
        }
    }
    if (slug.ends_with('-')) {
        slug.pop_back();
    }
    return slug.empty() ? "run" : slug;
}

fs::path unusedRunPath(std::string_view slug)
{
    for (int number = 1;; ++number) {
        fs::path path = runsFolder() / fmt::format("{}-{}", slug, number);
        if (std::error_code absent; !fs::exists(fs::symlink_status(path, absent))) {
            return path;
        }
    }
}

/// Making a folder is atomic, so of several runs that start together, each gets one of its own.
fs::path claimDefaultFolder(fs::path path)
{
    const std::string name = path.filename().string();
    makeFolders(runsFolder());
    std::error_code error;
    while (!fs::create_directory(path, error) && !error) {
        path = unusedRunPath(std::string_view(name).substr(0, name.rfind('-')));
    }
    return path;
}

bool isInProgress(const fs::path& path)
{
    std::error_code absent;
    return fs::exists(path / ".lock", absent) && File(path / ".lock", File::Mode::Read).isLocked();
}

/// Whether it holds no more than create() writes before run.json: all that a start which was cut short leaves.
bool holdsOnlyAStart(const fs::path& path)
{
    std::error_code absent;
    const auto isOfStart = [&absent](const fs::path& entry) {
        const std::string name = entry.filename().string();
        if (name == "events.jsonl" || name == "checkpoints") {
            return fs::is_empty(entry, absent);
        }
        return std::ranges::count(StartFiles, name) > 0 || targetOf(entry, PartialSuffix).has_value();
    };
    return fs::exists(path / ".lock", absent) &&
           std::ranges::all_of(fs::directory_iterator(path, absent), isOfStart, &fs::directory_entry::path);
}

/// Leaves the two files that a writer holds open.
void clearStart(const RunFolder& folder)
{
    std::error_code ignored;
    for (const fs::path& entry : std::vector<fs::path>(fs::directory_iterator(folder.path(), ignored), {})) {
        if (entry != folder.lockFile() && entry != folder.eventsFile()) {
            fs::remove(entry, ignored);
        }
    }
}

void requireVacant(const fs::path& path)
{
    if (RunFolder::isRunFolder(path)) {
        throw badInput("{} holds a run already{}", path.string(),
                       isInProgress(path) ? ", which is in progress. Choose another output_dir."
                                          : ". Resume that run, or choose another output_dir.");
    }
    if (!isVacant(path) && !holdsOnlyAStart(path)) {
        throw badInput("output_dir must be a new or empty folder, but {} is neither.", path.string());
    }
}

File lockRun(const RunFolder& folder)
{
    File lock(folder.lockFile(), File::Mode::Append);
    if (!lock.tryLock()) {
        throw badInput("The run {} is in progress. Wait for it to end, or stop it first.", folder.path().string());
    }
    return lock;
}

/// Cuts off what follows the last line break, so that the next event starts a line of its own.
void dropTornLine(File& file)
{
    std::int64_t end = file.size();
    std::string block;
    while (end > 0) {
        block.resize(static_cast<std::size_t>(std::min<std::int64_t>(end, 4096)));
        end -= std::ssize(block);
        file.readAt(end, std::as_writable_bytes(std::span(block)));
        if (const std::size_t lineBreak = block.rfind('\n'); lineBreak != std::string::npos) {
            end += static_cast<std::int64_t>(lineBreak) + 1;
            break;
        }
    }
    file.truncate(end);
}

} // namespace

fs::path newRunPath(const Options& options, std::string_view title)
{
    if (!options.isSet("output_dir")) {
        return unusedRunPath(slugOf(title));
    }
    fs::path path = resolved(options.text("output_dir"));
    requireOutsideData(path, options);
    requireVacant(path);
    return path;
}

struct RunWriter::State {
    explicit State(RunFolder run)
        : folder(std::move(run))
        , lock(lockRun(folder))
        , lockInode(inodeOf(folder.lockFile()))
        , events(folder.eventsFile(), File::Mode::Append)
        , eventsInode(inodeOf(folder.eventsFile()))
    {
    }

    void append(const RunEvent& event)
    {
        const std::string line = toText(toJson(event)) + '\n';
        events.append(std::as_bytes(std::span(line)));
    }

    RunFolder folder;
    File lock;
    std::optional<std::uint64_t> lockInode;
    std::chrono::steady_clock::time_point opened = std::chrono::steady_clock::now();
    double earlierSeconds = 0; ///< of the stretches before this one

    std::mutex mutex; ///< guards what follows
    File events;
    const std::optional<std::uint64_t> eventsInode;
    std::int64_t lostEvents = 0;
};

RunWriter::RunWriter(std::unique_ptr<State> state)
    : m_state(std::move(state))
{
}

RunWriter::~RunWriter() = default;

std::unique_ptr<RunWriter> RunWriter::create(const fs::path& path, const Options& options,
                                             const std::function<void(const fs::path&)>& writeIndex)
{
    const bool isDefault = !options.isSet("output_dir") && path.parent_path() == runsFolder();
    RunFolder folder;
    folder.m_path = resolved(isDefault ? claimDefaultFolder(path) : path);
    requireVacant(folder.path());
    makeFolders(folder.path());

    std::unique_ptr<RunWriter> writer(new RunWriter(std::make_unique<State>(folder)));
    requireVacant(folder.path()); // again, now that no one else can fill it
    clearStart(folder);

    std::optional<Notice> unlisted;
    try {
        rememberRun(folder.path());
    } catch (const Error& error) {
        unlisted = Notice{.severity = Severity::Warning,
                          .title = "This run will not be listed among your runs",
                          .detail = error.what()};
    }
    try {
        createFolder(folder.checkpointsFolder());
        if (writeIndex) {
            writeIndex(folder.indexFile());
        }
        writer->writeSummary({});
        writer->writeOptions(options); // last, since this makes it a run folder
    } catch (const Error&) {
        clearStart(folder);
        throw;
    }
    if (unlisted) {
        writer->log(0, *unlisted);
    }
    return writer;
}

std::unique_ptr<RunWriter> RunWriter::reopen(const RunFolder& folder)
{
    for (const fs::path& written : {folder.path(), folder.checkpointsFolder()}) {
        requireWritable(written, "Make the run writable, or resume a copy of it.");
    }
    auto state = std::make_unique<State>(folder);
    dropTornLine(state->events);
    makeFolders(folder.checkpointsFolder());
    StagedFolder::removeLeftovers(folder.checkpointsFolder());
    StagedFolder::removeLeftovers(folder.path());
    EventReader(folder.eventsFile()).readNew([&state](const RunEvent& event) { state->earlierSeconds = event.time; });
    return std::unique_ptr<RunWriter>(new RunWriter(std::move(state)));
}

const RunFolder& RunWriter::folder() const
{
    return m_state->folder;
}

void RunWriter::requireInPlace() const
{
    // Either will do, since clean-ups of a scratch disk take single files.
    if (inodeOf(folder().lockFile()) != m_state->lockInode && inodeOf(folder().eventsFile()) != m_state->eventsInode) {
        throw failure("The folder {} was moved or deleted in mid-run. If the run is still somewhere, "
                      "resume it there.",
                      folder().path().string());
    }
}

double RunWriter::elapsed() const
{
    const std::chrono::duration<double> open = std::chrono::steady_clock::now() - m_state->opened;
    return m_state->earlierSeconds + open.count();
}

void RunWriter::log(std::int64_t step, RunEvent::Body body)
{
    const std::scoped_lock guard(m_state->mutex);
    const double time = elapsed();
    const bool isMilestone = std::holds_alternative<CheckpointEvent>(body) || std::holds_alternative<EndEvent>(body);
    try {
        if (m_state->lostEvents > 0) {
            dropTornLine(m_state->events);
            const Notice gap{.severity = Severity::Warning,
                             .title = "The log has a gap",
                             .detail = countOf(m_state->lostEvents, "event") + " could not be written to the disk."};
            m_state->append({.time = time, .step = step, .body = gap});
            m_state->lostEvents = 0;
        }
        m_state->append({.time = time, .step = step, .body = std::move(body)});
        if (isMilestone) {
            m_state->events.sync();
        }
    } catch (const Error&) {
        ++m_state->lostEvents;
    }
}

void RunWriter::writeOptions(const Options& options)
{
    Options frozen = withAbsolutePaths(options, fs::current_path());
    frozen.set("output_dir", folder().path().string());
    Json json = {{"format_version", RunFormatVersion}};
    json.update(frozen.toJson());
    writeFileAtomically(folder().optionsFile(), toText(json, 2) + '\n');
}

void RunWriter::writeSummary(const RunSummary& summary)
{
    requireInPlace();
    RunSummary placed = summary;
    placed.folder = folder().path();
    writeFileAtomically(folder().summaryFile(), toText(toJson(placed), 2) + '\n');
}

void RunWriter::pruneCheckpoints(std::int64_t limit, std::optional<std::int64_t> bestStep)
{
    const std::vector<Checkpoint> checkpoints = folder().checkpoints();
    std::int64_t excess = limit > 0 ? std::ssize(checkpoints) - limit : 0;
    for (const Checkpoint& checkpoint : checkpoints) {
        if (excess > 0 && checkpoint.step != bestStep && checkpoint.step != checkpoints.back().step) {
            removeFolderAtomically(checkpoint.folder);
            --excess;
        }
    }
}

} // namespace headroom
