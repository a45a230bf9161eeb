// Preloaded, it copies the kernel's account of the process to the file LAST_STATUS as the process exits. Whoever polls
// from outside may miss the peak of its memory, since a process that has ended has none.

#include <cstdlib>
#include <fstream>

namespace {

[[gnu::destructor]] void keepStatus()
{
    if (const char* file = std::getenv("LAST_STATUS")) {
        std::ofstream(file) << std::ifstream("/proc/self/status").rdbuf();
    }
}

} // namespace
