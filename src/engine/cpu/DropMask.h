#pragma once

#include "core/Random.h"
#include "engine/cpu/Lanes.h"
#include "engine/cpu/Matrix.h"

namespace headroom::cpu {

/// Which values dropout keeps, as a hash of each one's place. So any thread can make any part of it, and the backward
/// pass makes it again instead of keeping it.
struct DropMask {
    template <typename L>
    class Row {
    public:
        HEADROOM_INLINE Row(const DropMask& mask, std::int64_t row)
            : m_key(Random(mask.key, Stream::Dropout, {row}).next())
            , m_threshold(static_cast<std::uint32_t>(std::min(mask.probability * 0x1p32, 0x1p32 - 1)))
            , m_scale(mask.probability < 1 ? static_cast<float>(1 / (1 - mask.probability)) : 0)
        {
        }

        /// What the values from `column` on are multiplied by.
        HEADROOM_INLINE L::Floats factors(std::int64_t column) const
        {
            constexpr std::uint32_t Golden = 0x9E37'79B9;
            typename L::Bits bits = (L::indices() * Golden) + static_cast<std::uint32_t>((column * Golden) + m_key);
            bits = (bits ^ (bits >> 16U)) * 0x85EB'CA6BU; // MurmurHash3's multipliers
            bits ^= static_cast<std::uint32_t>(m_key >> 32U);
            bits = (bits ^ (bits >> 13U)) * 0xC2B2'AE35U;
            return bits >= m_threshold ? L::all(m_scale) : L::all(0);
        }

    private:
        std::uint64_t m_key;
        std::uint32_t m_threshold;
        float m_scale;
    };

    /// On libtorch's threads.
    void apply(const Matrix& input, const OutputMatrix& output) const;

    std::uint64_t key = 0;
    double probability = 0;
};

} // namespace headroom::cpu
