#include "tests/e2e/Terminal.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <system_error>

namespace headroom::test {

Terminal::Terminal()
    : m_descriptor(::posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC))
{
    if (m_descriptor < 0 || ::unlockpt(m_descriptor) != 0) {
        throw std::system_error(errno, std::generic_category(), "Cannot open a pseudo-terminal");
    }
}

Terminal::~Terminal()
{
    ::close(m_descriptor);
}

std::filesystem::path Terminal::device() const
{
    std::array<char, 64> name{};
    ::ptsname_r(m_descriptor, name.data(), name.size());
    return name.data();
}

const std::string& Terminal::read()
{
    std::array<char, 4096> buffer{};
    for (ssize_t size = 0; (size = ::read(m_descriptor, buffer.data(), buffer.size())) > 0;) {
        m_written.append(buffer.data(), size);
    }
    return m_written;
}

} // namespace headroom::test
