#include "runs/RunQueue.h"

#include "core/WholeNumbers.h"
#include "formats/AtomicWrite.h"
#include "runs/RunCatalog.h"
#include "system/File.h"
#include "system/Folders.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <thread>

namespace fs = std::filesystem;
using namespace std::chrono_literals;

namespace headroom {
namespace {

using enum QueueEntry::State;

constexpr int QueueFormatVersion = 1;
/// In the order of the enumeration.
constexpr auto StateNames = std::to_array<std::string_view>({"waiting", "running", "failed"});

/// As flags would give them, which keeps an explicit `auto` apart from an option left to its preset.
Json toFlags(const Options& options)
{
    const std::vector<std::string> words = options.toArguments();
    Json flags = Json::object();
    for (std::size_t at = 0; at < words.size(); at += 2) {
        flags[words[at].substr(2)] = words[at + 1];
    }
    return flags;
}

Json toJson(const QueueEntry& entry)
{
    return {{"id", entry.id},
            {"state", nameOf(entry.state)},
            {"options", toFlags(entry.options)},
            {"sweep", entry.sweep ? toJson(*entry.sweep) : Json()},
            {"run_dir", entry.run.string()},
            {"message", entry.message},
            {"exit_code", fmt::underlying(entry.failure)},
            {"saved_step", entry.savedStep},
            {"deaths", entry.deaths}};
}

QueueEntry entryFromJson(const Json& json)
{
    const auto state = std::ranges::find(StateNames, json.at("state").get<std::string>()) - StateNames.begin();
    if (state == std::ssize(StateNames)) {
        throw badInput("An entry has the unknown state {}.", toText(json.at("state")));
    }
    QueueEntry entry{.id = wholeNumber(json.at("id")),
                     .state = static_cast<QueueEntry::State>(state),
                     .run = json.at("run_dir").get<std::string>(),
                     .message = json.at("message").get<std::string>(),
                     .failure = ErrorKind{wholeNumber<std::uint8_t>(json.at("exit_code"))},
                     .savedStep = wholeNumber(json.at("saved_step")),
                     .deaths = wholeNumber(json.at("deaths"))};
    for (const auto& [name, value] : json.at("options").items()) {
        entry.options.set(name, value);
    }
    if (!json.at("sweep").is_null()) {
        entry.sweep = sweepPlaceFromJson(json.at("sweep"));
    }
    return entry;
}

/// Nothing if the file is damaged. One that cannot be read at all may be whole, so that throws.
std::optional<QueueContent> load()
{
    if (std::error_code unreadable; !fs::exists(RunQueue::file(), unreadable)) {
        return QueueContent{};
    }
    const File file(RunQueue::file(), File::Mode::Read);
    std::string text(static_cast<std::size_t>(file.size()), '\0');
    file.readAt(0, std::as_writable_bytes(std::span(text)));

    int version = 0;
    try {
        const Json json = parseJson(text, file.path().string());
        version = wholeNumber<int>(json.at("format_version"));
        if (version == QueueFormatVersion) {
            QueueContent content{.nextId = wholeNumber(json.at("next_id")),
                                 .carriesOn = json.at("carries_on").get<bool>()};
            std::ranges::transform(json.at("entries"), std::back_inserter(content.entries), entryFromJson);
            return content;
        }
    } catch (const Error&) {
        return std::nullopt;
    } catch (const Json::exception&) {
        return std::nullopt;
    }
    throw badInput("The queue {} has format_version {}, and this release of Headroom reads {}.", file.path().string(),
                   version, QueueFormatVersion);
}

void store(const QueueContent& content)
{
    Json entries = Json::array();
    for (const QueueEntry& entry : content.entries) {
        entries.push_back(toJson(entry));
    }
    const Json json = {{"format_version", QueueFormatVersion},
                       {"next_id", content.nextId},
                       {"carries_on", content.carriesOn && content.count(Waiting) + content.count(Running) > 0},
                       {"entries", entries}};
    writeFileAtomically(RunQueue::file(), toText(json, 2) + '\n');
}

/// Others hold it only for as long as one write takes.
File lockQueue()
{
    createFolder(dataFolder());
    File lock(dataFolder() / "queue.lock", File::Mode::Append);
    const auto deadline = std::chrono::steady_clock::now() + 1min;
    while (!lock.tryLock()) {
        if (std::chrono::steady_clock::now() > deadline) {
            throw failure("Another program has held {} for a minute. If it is suspended, let it go on.",
                          lock.path().string());
        }
        std::this_thread::sleep_for(2ms);
    }
    return lock;
}

bool hasWorker()
{
    std::error_code absent;
    return fs::exists(RunQueue::workerLockFile(), absent) &&
           File(RunQueue::workerLockFile(), File::Mode::Read).isLocked();
}

QueueEntry& entryWith(QueueContent& content, std::int64_t id)
{
    QueueEntry* entry = content.find(id);
    if (entry == nullptr) {
        throw badInput("The queue has no entry {}.", id);
    }
    return *entry;
}

void checkNew(const QueueEntry& entry, const QueueContent& content)
{
    const Json options = entry.options.toJson();
    if (Json::parse(toText(options)) != options) {
        throw badInput("The queue cannot keep a path or a name that is not UTF-8. Rename it, or use `headroom train`.");
    }
    const std::string folder = entry.options.text("output_dir");
    const auto takesFolder = [&](const QueueEntry& other) {
        return other.state != QueueEntry::State::Failed && other.options.text("output_dir") == folder;
    };
    if (!folder.empty() && std::ranges::any_of(content.entries, takesFolder)) {
        throw badInput("A queued run has the output_dir {} already. Choose another.", folder);
    }
}

} // namespace

std::string QueueEntry::title() const
{
    return fmt::format("{} on {}", modelTitleOf(options), dataTitleOf(options));
}

std::string_view nameOf(QueueEntry::State state)
{
    return StateNames.at(static_cast<std::size_t>(state));
}

std::int64_t QueueContent::count(QueueEntry::State state) const
{
    return std::ranges::count(entries, state, &QueueEntry::state);
}

QueueEntry* QueueContent::find(std::int64_t id)
{
    const auto found = std::ranges::find(entries, id, &QueueEntry::id);
    return found == entries.end() ? nullptr : &*found;
}

RunQueue::RunQueue(Job job)
    : m_job(std::move(job))
{
}

fs::path RunQueue::file()
{
    return dataFolder() / "queue.json";
}

fs::path RunQueue::workerLockFile()
{
    return dataFolder() / "queue-worker.lock";
}

QueueContent RunQueue::read() const
{
    // Asked before and after the reading, so that a worker that starts or ends meanwhile is not taken for dead.
    const bool hadWorker = hasWorker();
    std::optional<QueueContent> content = load();
    if (!content) {
        const File lock = lockQueue();
        content = loadOrSetAside();
    }
    content->hasWorker = hadWorker || hasWorker();
    for (QueueEntry& entry : content->entries) {
        if (entry.state == Running && !content->hasWorker) {
            entry.state = Waiting;
        }
    }
    return std::move(*content);
}

void RunQueue::change(const std::function<void(QueueContent&)>& edit) const
{
    const File lock = lockQueue();
    QueueContent content = loadOrSetAside();
    content.hasWorker = hasWorker();
    const QueueContent before = content;
    edit(content);
    if (content != before) {
        store(content);
    }
}

QueueContent RunQueue::loadOrSetAside() const
{
    if (std::optional<QueueContent> content = load()) {
        return std::move(*content);
    }
    fs::path aside;
    for (int number = 1; aside.empty() || fs::exists(aside); ++number) {
        aside = dataFolder() / fmt::format("queue-damaged-{}.json", number);
    }
    moveIntoPlace(file(), aside);
    m_job.notify(
        {.severity = Severity::Warning,
         .title = "The queue's file was damaged",
         .detail = fmt::format("It is kept as {}, and the queue starts empty. No run was touched.", aside.string())});
    return {};
}

std::vector<QueueEntry> RunQueue::add(std::vector<QueueEntry> entries) const
{
    change([&](QueueContent& content) {
        for (QueueEntry& entry : entries) {
            checkNew(entry, content);
            entry.id = content.nextId++;
            content.entries.push_back(entry);
        }
    });
    return entries;
}

void RunQueue::remove(const std::vector<std::int64_t>& ids) const
{
    change([&](QueueContent& content) {
        for (const std::int64_t id : ids) {
            if (entryWith(content, id).state == Running && content.hasWorker) {
                throw badInput("Entry {} is running. Stop it first.", id);
            }
        }
        std::erase_if(content.entries, [&](const QueueEntry& entry) { return std::ranges::count(ids, entry.id) > 0; });
    });
}

void RunQueue::move(std::int64_t id, std::int64_t place) const
{
    change([&](QueueContent& content) {
        std::vector<QueueEntry>& entries = content.entries;
        const QueueEntry moved = entryWith(content, id);
        std::erase(entries, moved);
        entries.insert(entries.begin() + std::clamp<std::int64_t>(place, 0, std::ssize(entries)), moved);
    });
}

void RunQueue::retry(const std::vector<std::int64_t>& ids) const
{
    change([&](QueueContent& content) {
        for (const std::int64_t id : ids) {
            if (QueueEntry& entry = entryWith(content, id); entry.state == Failed) {
                entry.state = Waiting;
                entry.message.clear();
                entry.deaths = 0;
            }
        }
    });
}

} // namespace headroom
