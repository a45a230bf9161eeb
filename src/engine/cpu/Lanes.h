#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <numbers>

// A kernel is written once, on the compiler's own vector types, and withLanes() compiles it for each instruction set.
// That works by inlining, so whatever handles a vector must be HEADROOM_INLINE. No call passes one, and the warning
// that such a call would depend on the instruction set does not apply.
#pragma GCC diagnostic ignored "-Wpsabi"
#define HEADROOM_INLINE __attribute__((always_inline))

namespace headroom::cpu {

/// `TileVectors` across six rows is as much of a product as the registers hold.
struct Sse {
    using Floats = float __attribute__((vector_size(16)));
    using Bits = std::uint32_t __attribute__((vector_size(16)));
    static constexpr int TileVectors = 2;
};

struct Avx2 {
    using Floats = float __attribute__((vector_size(32)));
    using Bits = std::uint32_t __attribute__((vector_size(32)));
    static constexpr int TileVectors = 2;
};

struct Avx512 {
    using Floats = float __attribute__((vector_size(64)));
    using Bits = std::uint32_t __attribute__((vector_size(64)));
    static constexpr int TileVectors = 4;
};

/// What a kernel computes with.
template <typename Set>
struct Lanes : Set {
    using Floats = Set::Floats;
    using Bits = Set::Bits;
    static constexpr std::int64_t Count = sizeof(Floats) / sizeof(float);

    HEADROOM_INLINE static Floats all(float value) { return value - Floats{}; }

    HEADROOM_INLINE static Bits indices()
    {
        Bits places{};
        for (int lane = 0; lane < Count; ++lane) {
            places[lane] = static_cast<std::uint32_t>(lane);
        }
        return places;
    }

    /// Lanes beyond `available` are zero.
    HEADROOM_INLINE static Floats load(const float* from, std::int64_t available = Count)
    {
        Floats values;
        if (available >= Count) [[likely]] {
            std::memcpy(&values, from, sizeof values);
            return values;
        }
        Floats some{};
        std::memcpy(&some, from, available * sizeof(float));
        return some;
    }

    HEADROOM_INLINE static void store(Floats values, float* to, std::int64_t available = Count)
    {
        if (available >= Count) [[likely]] {
            std::memcpy(to, &values, sizeof values);
            return;
        }
        const Floats some = values; // so that only this path needs them in memory
        std::memcpy(to, &some, available * sizeof(float));
    }

    HEADROOM_INLINE static float sum(Floats values)
    {
        if constexpr (Count == 4) {
            return (values[0] + values[2]) + (values[1] + values[3]);
        } else if constexpr (Count == 8) {
            return Lanes<Sse>::sum(__builtin_shufflevector(values, values, 0, 1, 2, 3) +
                                   __builtin_shufflevector(values, values, 4, 5, 6, 7));
        } else {
            return Lanes<Avx2>::sum(__builtin_shufflevector(values, values, 0, 1, 2, 3, 4, 5, 6, 7) +
                                    __builtin_shufflevector(values, values, 8, 9, 10, 11, 12, 13, 14, 15));
        }
    }

    HEADROOM_INLINE static float greatest(Floats values)
    {
        float most = values[0];
        for (int lane = 1; lane < Count; ++lane) {
            most = std::max<float>(most, values[lane]);
        }
        return most;
    }

    /// For powers of at most 88, within 3e-7. Below -60 it is zero, which keeps slow subnormal numbers out of the
    /// products that follow. NaN stays so.
    HEADROOM_INLINE static Floats exp(Floats power)
    {
        constexpr float Rounder = 12'583'039;   // 1.5 * 2^23 leaves an integer in the lowest bits, and 127 biases it
        constexpr float Ln2High = 355.0F / 512; // short, so that its multiples are exact
        constexpr auto Ln2Low = static_cast<float>(std::numbers::ln2 - Ln2High);
        const Floats rounded = (std::numbers::log2e_v<float> * power) + Rounder;
        const Floats twos = rounded - Rounder;
        const Floats rest = (power - (twos * Ln2High)) - (twos * Ln2Low);
        Floats series = all(1.0F / 720);
#pragma GCC unroll 6
        for (const float term : {1.0F / 120, 1.0F / 24, 1.0F / 6, 0.5F, 1.0F, 1.0F}) {
            series = (series * rest) + term;
        }
        const auto scale = __builtin_bit_cast(Floats, __builtin_bit_cast(Bits, rounded) << 23U);
        return power < -60 ? Floats{} : series * scale;
    }
};

enum class InstructionSet : std::uint8_t { Sse, Avx2, Avx512 };

/// The one that libtorch uses, which ATEN_CPU_CAPABILITY can lower.
InstructionSet instructionSet();

template <typename Kernel>
[[gnu::target("avx2,fma")]] auto withAvx2(const Kernel& kernel)
{
    return kernel(Lanes<Avx2>{});
}

template <typename Kernel>
[[gnu::target("avx512f,avx512vl,avx512dq,avx2,fma")]] auto withAvx512(const Kernel& kernel)
{
    return kernel(Lanes<Avx512>{});
}

/// Calls a HEADROOM_INLINE lambda with this processor's Lanes.
template <typename Kernel>
auto withLanes(const Kernel& kernel)
{
    switch (instructionSet()) {
    case InstructionSet::Avx512:
        return withAvx512(kernel);
    case InstructionSet::Avx2:
        return withAvx2(kernel);
    case InstructionSet::Sse:
        break;
    }
    return kernel(Lanes<Sse>{});
}

} // namespace headroom::cpu
