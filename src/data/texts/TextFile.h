#pragma once

#include "core/Texts.h"
#include "system/File.h"

#include <filesystem>
#include <memory>
#include <string>

// A TextStore on the disk. A record is the sizes of both texts, in four bytes each with the lowest first, and then the
// texts; its place is its offset. Runs store such files, so a change needs a new version of the frozen index.

namespace headroom {

class TextFileWriter {
public:
    /// Into a nameless file under the cache folder, which lasts as long as the store.
    TextFileWriter();
    explicit TextFileWriter(File file);

    /// Returns their place.
    std::int64_t add(const Texts& texts);
    std::int64_t bytes() const { return m_written + std::ssize(m_pending); }

    /// For a nameless file.
    std::shared_ptr<const TextStore> intoStore() &&;
    /// Returns once all is on the disk.
    void sync();

private:
    void flush();

    File m_file;
    std::string m_pending;
    std::int64_t m_written = 0;
};

/// Throws BadInput unless the file is there and has so many bytes.
std::shared_ptr<const TextStore> openTextFile(const std::filesystem::path& file, std::int64_t bytes);

} // namespace headroom
