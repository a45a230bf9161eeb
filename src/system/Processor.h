#pragma once

#include <vector>

namespace headroom {

/// The logical processors in this process's affinity mask.
std::vector<int> allowedProcessors();
/// From now on, usableCores() is one of that many even parts, and at least 1.
void divideCoresAmong(int processes);

/// Cores that this process can really use: physical ones, within its affinity mask and its container's quota.
int usableCores();

/// How long the calling thread has run, leaving out its waits for a core.
double threadSeconds();

/// Whether the processor multiplies matrices of that type in hardware, and so faster than those of fp32.
bool processorHasBf16();
bool processorHasFp16();

} // namespace headroom
