#include "data/Pauses.h"

#include <limits>
#include <numeric>

namespace headroom {

std::size_t lastPause(std::span<const float> samples, int sampleRate)
{
    const auto moment = static_cast<std::size_t>(sampleRate / 5); // longer than the silence within a plosive
    std::size_t cut = samples.size();
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t start = samples.size() * 2 / 3; start + moment <= samples.size(); start += moment / 4) {
        const std::span<const float> part = samples.subspan(start, moment);
        if (const double energy = std::inner_product(part.begin(), part.end(), part.begin(), 0.0); energy <= least) {
            least = energy;
            cut = start + (moment / 2);
        }
    }
    return cut;
}

} // namespace headroom
