#include "system/PagePool.h"

#include "system/Memory.h"
#include "system/Poison.h"

#include <sys/mman.h>

#include <algorithm>

namespace headroom {
namespace {

constexpr std::int64_t PageBytes = 4096;
/// Address space, not memory. Large, so that freed blocks merge.
constexpr std::size_t MappingBytes = std::size_t{1} << 30;

/// So that the pool's figures are the system's from this moment, and not from each page's first use.
void makeResident(Ranges::Range block)
{
    constexpr int PopulateForWriting = 23; // MADV_POPULATE_WRITE, of Linux 5.14, which older headers lack
    if (::madvise(block.data(), block.size(), PopulateForWriting) != 0) {
        for (std::size_t offset = 0; offset < block.size(); offset += PageBytes) {
            block[offset] = {};
        }
    }
}

} // namespace

PagePool::~PagePool()
{
    for (const Ranges::Range mapping : m_mappings) {
        ::munmap(mapping.data(), mapping.size());
    }
}

std::int64_t PagePool::footprint(std::int64_t bytes)
{
    return (bytes + PageBytes - 1) / PageBytes * PageBytes;
}

std::int64_t PagePool::slackFor(std::int64_t workingBytes)
{
    // With none, a small ResNet's step faults a third of its pages in again; with this, next to none.
    return footprint(std::min(workingBytes / 5, std::int64_t{16} << 20));
}

void* PagePool::allocate(std::int64_t bytes)
{
    const std::int64_t needed = footprint(std::max<std::int64_t>(bytes, 1));
    const auto size = static_cast<std::size_t>(needed);
    const std::scoped_lock lock(m_mutex);
    if (needed > m_limit - m_used) {
        return nullptr;
    }
    std::optional<Ranges::Range> block = m_cached.bestFit(size);
    if (!block && (m_free.bestFit(size) || reserve(size))) {
        block = m_free.bestFit(size);
    }
    if (!block) {
        return nullptr;
    }
    m_blocks.emplace(block->data(), size);
    m_free.remove(*block);
    const bool wasResident = m_cached.remove(*block) == size;
    m_used += needed;
    m_highWater = std::max(m_highWater, m_used);
    unpoison(block->data(), needed);
    if (!wasResident) {
        // Cached pages that lay in the wrong places pay for the new ones.
        shrinkTo(std::min(m_highWater + slackFor(m_highWater - m_usedAtTrim), m_limit));
        makeResident(*block);
    }
    if (m_used > m_peak.usedBytes) {
        m_peak = current();
    }
    return block->data();
}

bool PagePool::release(void* address)
{
    const std::scoped_lock lock(m_mutex);
    const auto found = m_blocks.find(address);
    if (found == m_blocks.end()) {
        return false;
    }
    const Ranges::Range block(static_cast<std::byte*>(address), found->second);
    m_blocks.erase(found);
    poison(block.data(), std::ssize(block));
    m_used -= std::ssize(block);
    m_free.add(block);
    m_cached.add(block);
    shrinkTo(m_limit);
    return true;
}

void PagePool::setLimit(std::int64_t bytes)
{
    const std::scoped_lock lock(m_mutex);
    m_limit = std::max<std::int64_t>(bytes, 0);
    shrinkTo(m_limit);
}

void PagePool::trim()
{
    const std::scoped_lock lock(m_mutex);
    m_highWater = m_usedAtTrim = m_used;
    shrinkTo(m_used);
}

PagePool::Usage PagePool::usage() const
{
    const std::scoped_lock lock(m_mutex);
    return current();
}

std::int64_t PagePool::outsideBytes() const
{
    const std::scoped_lock lock(m_mutex);
    return outside();
}

PagePool::Sample PagePool::takeSample()
{
    const std::scoped_lock lock(m_mutex);
    return {.peak = std::exchange(m_peak, current()), .outsideBytes = outside()};
}

PagePool::Usage PagePool::current() const
{
    return {.usedBytes = m_used, .cachedBytes = static_cast<std::int64_t>(m_cached.bytes())};
}

std::int64_t PagePool::outside() const
{
    return residentBytes() - m_used - current().cachedBytes;
}

bool PagePool::reserve(std::size_t bytes)
{
    for (const std::size_t size : {std::max(bytes, MappingBytes), bytes}) {
        void* start = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (start != MAP_FAILED) {
            ::madvise(start, size, MADV_NOHUGEPAGE); // a huge page would make its neighbours resident too
            m_free.add(m_mappings.emplace_back(static_cast<std::byte*>(start), size));
            return true;
        }
    }
    return false;
}

void PagePool::shrinkTo(std::int64_t bytes)
{
    while (m_cached.bytes() > 0 && m_used + current().cachedBytes > bytes) {
        const Ranges::Range pages = m_cached.top(footprint(m_used + current().cachedBytes - bytes));
        ::madvise(pages.data(), pages.size(), MADV_DONTNEED);
        m_cached.remove(pages);
    }
}

} // namespace headroom
