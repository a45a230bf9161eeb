#include "system/Module.h"

#include "core/Error.h"

#include <dlfcn.h>

#include <filesystem>

namespace fs = std::filesystem;

namespace headroom {

const void* moduleInterface(std::string_view name)
{
    std::error_code ignored;
    const fs::path prefix = fs::read_symlink("/proc/self/exe", ignored).parent_path().parent_path();
    const fs::path file = prefix / "lib" / "headroom" / fmt::format("{}.so", name);
    if (!fs::exists(file, ignored)) {
        throw failure("Headroom's {} module cannot be loaded: {} is missing. A build leaves it out if it does not find "
                      "that library. Build or install Headroom again.",
                      name, file.string());
    }
    void* module = ::dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
    void* entry = module == nullptr ? nullptr : ::dlsym(module, "headroomModule");
    if (entry == nullptr) {
        // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the message for each thread
        const char* reason = ::dlerror();
        throw failure("Headroom's {} module cannot be loaded: {}. Install the library that it needs, or build Headroom "
                      "again. See docs/install.md.",
                      name, reason);
    }
    return reinterpret_cast<const void* (*)()>(entry)();
}

} // namespace headroom
