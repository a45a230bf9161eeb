#include "system/ScratchFile.h"

#include "core/Error.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

namespace headroom {

ScratchFile::ScratchFile()
{
    const std::filesystem::path folder = std::filesystem::temp_directory_path();
    std::string name = (folder / "headroom-XXXXXX").string();
    m_descriptor = ::mkostemp(name.data(), O_CLOEXEC);
    if (m_descriptor < 0) {
        throw failure("Cannot make a temporary file in {}: {}.", folder.string(),
                      std::generic_category().message(errno));
    }
    ::unlink(name.c_str());
}

ScratchFile::~ScratchFile()
{
    ::close(m_descriptor);
}

std::filesystem::path ScratchFile::path() const
{
    return fmt::format("/proc/self/fd/{}", m_descriptor);
}

} // namespace headroom
