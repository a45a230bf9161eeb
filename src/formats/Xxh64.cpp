#include "formats/Xxh64.h"

#include <xxhash.h>

#include <algorithm>
#include <memory>
#include <new>
#include <vector>

namespace headroom {

std::string xxh64Of(const File& file, const Job& job)
{
    constexpr std::int64_t BlockBytes = 65'536; // so that it stays in the processor's cache until it is hashed
    const std::unique_ptr<XXH64_state_t, decltype(&XXH64_freeState)> state(XXH64_createState(), XXH64_freeState);
    if (!state) {
        throw std::bad_alloc();
    }
    XXH64_reset(state.get(), 0);
    std::vector<std::byte> block;
    for (std::int64_t offset = 0, size = file.size(); offset < size; offset += BlockBytes) {
        job.throwIfStopped();
        block.resize(static_cast<std::size_t>(std::min(BlockBytes, size - offset)));
        file.readAt(offset, block);
        XXH64_update(state.get(), block.data(), block.size());
    }
    return fmt::format("{:016x}", XXH64_digest(state.get()));
}

} // namespace headroom
