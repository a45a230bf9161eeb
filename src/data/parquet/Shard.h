#pragma once

#include "core/Job.h"
#include "data/Listing.h"
#include "data/parquet/ParquetModule.h"

#include <functional>
#include <limits>
#include <memory>
#include <string>

namespace headroom {

/// A Parquet file, on a disk or on the Hub, with its footer read. For one thread at a time.
/// Throws BadInput that names it if it is at fault, and otherwise as HubFile does.
class Shard {
public:
    static constexpr std::int64_t AnyBytes = std::numeric_limits<std::int64_t>::max();

    Shard(std::string location, Job job);

    const std::string& location() const { return m_location; }
    /// Changes whenever its bytes may have.
    const std::string& version() const { return m_version; }
    std::int64_t size() const { return m_size; }
    const ShardFooter& footer() const { return m_reader->footer(); }

    /// As ShardReader's.
    std::vector<std::string> cells(int group, int column, std::int64_t rows, std::int64_t mostBytes = AnyBytes,
                                   char separator = ListSeparator);
    void unpack(int group, int column, std::int64_t rows, const ByteSink& sink, std::vector<ValueExtent>& extents);

private:
    ByteRange openFile();
    ByteRange openOnHub();
    /// Makes a sentence of what the module says against the file.
    void explained(const std::function<void()>& work) const;

    std::string m_location;
    Job m_job;
    std::string m_version;
    std::int64_t m_size = 0;
    std::unique_ptr<ShardReader> m_reader;
};

/// Whether `error` is the fault of the data, and not of the way to it.
bool isFaultOfData(const Error& error);

/// Calls `work` with each index below `count`, from a few threads, and with a Job that is fit for its thread.
void forEachWithJob(std::size_t count, const std::string& activity, const Job& job,
                    const std::function<void(std::size_t, const Job&)>& work);

} // namespace headroom
