#include "engine/Devices.h"

#include "core/Presets.h"
#include "engine/cpu/Scratch.h"
#include "engine/forecast/DryRun.h"
#include "engine/memory/HostAllocator.h"
#include "engine/memory/Vram.h"
#include "system/Memory.h"
#include "system/Processor.h"

#include <ATen/ATen.h>
#include <ATen/core/grad_mode.h>
#include <torch/headeronly/version.h>

#include <charconv>

namespace headroom {

EngineInfo startLibtorch()
{
    installHostAllocator();
    installDryRuns();
    // cuDNN would otherwise round the inputs of fp32 convolutions to 10 bits.
    at::globalContext().setAllowTF32CuDNN(false);
    const auto& cuda = at::detail::getCUDAHooks();
    return {.libtorchVersion = TORCH_VERSION,
            .cudaBuild = cuda.hasCUDART(),
            .cudaDevices = cuda.hasCUDA() ? cuda.deviceCount() : 0,
            .threads = usableCores(),
            .cpuHasBf16 = processorHasBf16(),
            .cpuHasFp16 = processorHasFp16()};
}

c10::Device chooseDevice(const Options& options, const EngineInfo& info, const Seat& seat)
{
    const std::string name = options.text("device");
    if (name == "cpu" || ((name.empty() || name == "auto") && info.cudaDevices == 0)) {
        return at::kCPU;
    }
    int index = seat.placeOnMachine % std::max(info.cudaDevices, 1); // a launcher may show each rank only its own
    constexpr std::string_view Numbered = "cuda:";
    if (name.starts_with(Numbered)) {
        const char* end = name.data() + name.size();
        const auto parsed = std::from_chars(name.data() + Numbered.size(), end, index);
        index = parsed.ec == std::errc() && parsed.ptr == end ? index : -1;
    } else if (!name.empty() && name != "auto" && name != "cuda") {
        index = -1;
    }
    if (index < 0) {
        throw badInput("device should be auto, cpu, cuda or cuda:N, but is `{}`.", name);
    }
    if (!info.cudaBuild) {
        throw badInput("device is {}, but this Headroom was built for the CPU alone. Choose cpu, or build it with "
                       "HEADROOM_VARIANT=cuda ./run.",
                       name);
    }
    if (index >= info.cudaDevices) {
        throw badInput("device is {}, but the number of GPUs that CUDA finds is {}. `headroom doctor` lists them.",
                       name, info.cudaDevices);
    }
    return {at::kCUDA, static_cast<c10::DeviceIndex>(index)};
}

bool isFastIn(c10::ScalarType precision, c10::Device device, const EngineInfo& info)
{
    const bool isBf16 = precision == at::kBFloat16;
    if (device.is_cpu()) {
        return isBf16 ? info.cpuHasBf16 : info.cpuHasFp16;
    }
    // Tensor cores came with Volta, and learned bf16 with Ampere. A card that will not say is taken to be recent.
    const int generation = gpuOf(device).generation;
    return generation == 0 || generation >= (isBf16 ? 8 : 7);
}

c10::ScalarType choosePrecision(const Options& options, c10::Device device, const EngineInfo& info)
{
    if (options.flag("fp16") && options.flag("bf16")) {
        throw badInput("fp16 and bf16 are both set. Choose one.");
    }
    const c10::ScalarType half = options.flag("bf16") ? at::kBFloat16 : at::kHalf;
    const bool wanted = (options.flag("fp16") || options.flag("bf16")) && !reusesBackbone(options);
    return wanted && isFastIn(half, device, info) ? half : at::kFloat;
}

std::string_view precisionName(c10::ScalarType precision)
{
    if (precision == at::kFloat) {
        return "fp32";
    }
    return precision == at::kHalf ? "fp16" : "bf16";
}

void releaseCachedMemory()
{
    // A backward pass that throws leaves its other tasks queued, with their tensors, until the next one clears them.
    const at::AutoGradMode withGradients(true);
    at::empty({0}).requires_grad_().backward(at::empty({0}));
    cpu::releaseScratch();
    trimVram();
    tensorPool().trim();
    releaseFreeMemory();
}

std::optional<c10::DeviceType> lackingMemory(const std::exception& exception)
{
    const auto* fromTorch = dynamic_cast<const c10::Error*>(&exception);
    const auto says = [message = std::string_view(fromTorch != nullptr ? fromTorch->what_without_backtrace() : "")](
                          std::string_view words) { return message.find(words) != std::string_view::npos; };
    if (says("CUDA out of memory") || says("CUDA error: out of memory") || says("_STATUS_ALLOC_FAILED")) {
        return c10::kCUDA;
    }
    const bool inRam = dynamic_cast<const c10::OutOfMemoryError*>(&exception) != nullptr ||
                       dynamic_cast<const std::bad_alloc*>(&exception) != nullptr || says("can't allocate memory");
    return inRam ? std::optional(c10::kCPU) : std::nullopt;
}

Error explain(const std::exception& exception)
{
    if (const auto* error = dynamic_cast<const Error*>(&exception)) {
        return *error;
    }
    const auto* fromTorch = dynamic_cast<const c10::Error*>(&exception);
    const std::string_view message = fromTorch != nullptr ? fromTorch->what_without_backtrace() : exception.what();
    if (const auto lacking = lackingMemory(exception)) {
        return {ErrorKind::OverBudget, fmt::format("Memory ran out. Free some, or raise {}. ({})",
                                                   lacking == c10::kCUDA ? "vram_budget" : "memory_budget", message)};
    }
    return failure("{}", message);
}

} // namespace headroom
