#include "system/Processor.h"

#include "system/Limits.h"

#include <cpuid.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <ctime>

namespace headroom {
namespace {

/// A bit of EAX in CPUID's leaf 7, sub-leaf 1.
bool hasFeature(unsigned bit)
{
    std::array<unsigned, 4> registers{};
    auto& [eax, ebx, ecx, edx] = registers;
    return __get_cpuid_count(7, 1, &eax, &ebx, &ecx, &edx) != 0 && ((eax >> bit) & 1U) != 0;
}

std::atomic<int>& coreSharers()
{
    static std::atomic<int> processes = 1;
    return processes;
}

} // namespace

std::vector<int> allowedProcessors()
{
    // The process's mask, not this thread's, which OpenMP may have pinned to one core.
    cpu_set_t mask{};
    const bool masked = ::sched_getaffinity(::getpid(), sizeof mask, &mask) == 0;
    const long candidates = masked ? CPU_SETSIZE : ::sysconf(_SC_NPROCESSORS_ONLN);
    std::vector<int> processors;
    for (int processor = 0; processor < candidates; ++processor) {
        if (!masked || CPU_ISSET(processor, &mask)) {
            processors.push_back(processor);
        }
    }
    return processors;
}

void divideCoresAmong(int processes)
{
    coreSharers() = processes;
}

int usableCores()
{
    return std::max(coreLimit("/", allowedProcessors()) / coreSharers(), 1);
}

double threadSeconds()
{
    timespec time{};
    ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + (1e-9 * static_cast<double>(time.tv_nsec));
}

bool processorHasBf16()
{
    constexpr unsigned Avx512Bf16 = 5;
    return hasFeature(Avx512Bf16);
}

bool processorHasFp16()
{
    constexpr unsigned AmxFp16 = 21;
    return hasFeature(AmxFp16);
}

} // namespace headroom
