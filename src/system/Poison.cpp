#include "system/Poison.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

namespace headroom {

#ifdef __SANITIZE_ADDRESS__

std::int64_t redZoneBytes()
{
    return 4096;
}

void poison(const void* start, std::int64_t bytes)
{
    __asan_poison_memory_region(start, bytes);
}

void unpoison(const void* start, std::int64_t bytes)
{
    __asan_unpoison_memory_region(start, bytes);
}

#else

std::int64_t redZoneBytes()
{
    return 0;
}

void poison(const void* /*start*/, std::int64_t /*bytes*/) {}

void unpoison(const void* /*start*/, std::int64_t /*bytes*/) {}

#endif

} // namespace headroom
