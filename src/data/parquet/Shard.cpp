#include "data/parquet/Shard.h"

#include "core/DataSources.h"
#include "data/Parallel.h"
#include "data/parquet/HubFile.h"
#include "data/parquet/Rows.h"
#include "formats/GitLfs.h"
#include "system/Module.h"

#include <atomic>
#include <thread>

namespace fs = std::filesystem;

namespace headroom {
namespace {

const ParquetModule& parquetModule()
{
    static const auto& module = loadModule<ParquetModule>("parquet");
    return module;
}

/// Says more than Arrow would, and without loading it.
void requireParquetEnding(const ByteRange& bytes, const std::string& location)
{
    constexpr std::int64_t LeastBytes = 12;
    std::string ending(4, '\0');
    if (bytes.size >= LeastBytes) {
        bytes.readAt(bytes.size - std::ssize(ending), std::as_writable_bytes(std::span(ending)));
    }
    if (ending == "PARE") {
        throw badInput("{} is an encrypted Parquet file. Write it again without encryption.", location);
    }
    if (ending != "PAR1") {
        throw badInput("{} does not end as a Parquet file does: it is cut short, or another kind of file. Copy or "
                       "download it again.",
                       location);
    }
}

} // namespace

Shard::Shard(std::string location, Job job)
    : m_location(std::move(location))
    , m_job(std::move(job))
{
    const ByteRange bytes = isRemote(m_location) ? openOnHub() : openFile();
    m_size = bytes.size;
    requireParquetEnding(bytes, m_location);
    const auto readAt = [read = bytes.readAt, stoppable = m_job](std::int64_t offset, std::span<std::byte> into) {
        stoppable.throwIfStopped();
        read(offset, into);
    };
    explained([&] { m_reader = parquetModule().open({.size = m_size, .readAt = readAt}); });
}

std::vector<std::string> Shard::cells(int group, int column, std::int64_t rows, std::int64_t mostBytes, char separator)
{
    std::vector<std::string> result;
    explained([&] { result = m_reader->cells(group, column, rows, separator, mostBytes); });
    return result;
}

void Shard::unpack(int group, int column, std::int64_t rows, const ByteSink& sink, std::vector<ValueExtent>& extents)
{
    explained([&] { m_reader->unpack(group, column, rows, sink, extents); });
}

ByteRange Shard::openFile()
{
    if (isGitLfsPointer(m_location)) {
        throw badInput("{} is a Git LFS pointer, and not the Parquet file that it stands for. Run `git lfs pull` in "
                       "its repository.",
                       m_location);
    }
    const auto file = std::make_shared<File>(m_location, File::Mode::Read);
    std::error_code ignored;
    m_version = fmt::format("{}\n{}\n{}", fs::weakly_canonical(m_location, ignored).string(), file->size(),
                            fs::last_write_time(m_location, ignored).time_since_epoch().count());
    return {.size = file->size(),
            .readAt = [file](std::int64_t offset, std::span<std::byte> into) { file->readAt(offset, into); }};
}

ByteRange Shard::openOnHub()
{
    const auto file = std::make_shared<HubFile>(m_location, m_job);
    m_version = m_location; // it names a commit
    return {.size = file->openShard(),
            .readAt = [file](std::int64_t offset, std::span<std::byte> into) { file->read(offset, into); }};
}

void Shard::explained(const std::function<void()>& work) const
{
    try {
        work();
    } catch (const Error& error) {
        if (!isFaultOfData(error)) {
            throw;
        }
        throw badInput("The Parquet file {} cannot be read: {}.", m_location, error.what());
    }
}

bool isFaultOfData(const Error& error)
{
    return error.kind() == ErrorKind::BadInput && dynamic_cast<const HubRefusal*>(&error) == nullptr;
}

void forEachWithJob(std::size_t count, const std::string& activity, const Job& job,
                    const std::function<void(std::size_t, const Job&)>& work)
{
    const Job silent{.stop = job.stop};
    const std::thread::id caller = std::this_thread::get_id();
    std::atomic<std::int64_t> done = 0;
    forEachInParallel(count, activity, silent, [&](std::size_t index) {
        const Job& own = std::this_thread::get_id() == caller ? job : silent;
        own.report({.activity = activity, .done = done, .total = static_cast<std::int64_t>(count)});
        work(index, own);
        ++done;
    });
}

void loadRowLibraries()
{
    parquetModule();
}

} // namespace headroom
