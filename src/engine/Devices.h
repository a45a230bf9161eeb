#pragma once

#include "core/Engine.h"
#include "core/Share.h"

#include <c10/core/Device.h>
#include <c10/core/ScalarType.h>

#include <exception>
#include <optional>
#include <string_view>

namespace headroom {

/// Before any other use of libtorch, on the worker thread. Creates no CUDA context.
EngineInfo startLibtorch();

/// What the `device` option comes to. Unless it gives a number, a machine's ranks take its GPUs in turn. Throws
/// BadInput if this build or machine has no such device. From any thread.
c10::Device chooseDevice(const Options& options, const EngineInfo& info, const Seat& seat = {});

/// Whether the device computes in fp16 or bf16 in hardware. From any thread, as is the next.
bool isFastIn(c10::ScalarType precision, c10::Device device, const EngineInfo& info);
/// What `fp16` and `bf16` come to. Throws BadInput if both are set.
c10::ScalarType choosePrecision(const Options& options, c10::Device device, const EngineInfo& info);
/// "fp32", "fp16" or "bf16".
std::string_view precisionName(c10::ScalarType precision);

/// Gives the memory that tensors have freed back to the system. On the worker thread.
void releaseCachedMemory();

/// Whose memory ran out, if that is what the exception says.
std::optional<c10::DeviceType> lackingMemory(const std::exception& exception);

/// An exception as the user should read it: libtorch's come without their stack trace, and with advice.
Error explain(const std::exception& exception);

} // namespace headroom
