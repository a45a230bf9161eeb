#include "audio/MelFilters.h"

#include "core/Error.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace headroom {
namespace {

double toMel(double hertz)
{
    return 1127 * std::log1p(hertz / 700);
}

double toHertz(double mel)
{
    return 700 * std::expm1(mel / 1127);
}

// Slaney's scale is straight up to its knee, and logarithmic above.
constexpr double KneeHertz = 1000;
constexpr double KneeMel = 15;

double slaneyLogStep()
{
    return std::log(6.4) / 27;
}

double toSlaneyMel(double hertz)
{
    return hertz < KneeHertz ? hertz * KneeMel / KneeHertz : KneeMel + (std::log(hertz / KneeHertz) / slaneyLogStep());
}

double fromSlaneyMel(double mel)
{
    return mel < KneeMel ? mel * KneeHertz / KneeMel : KneeHertz * std::exp((mel - KneeMel) * slaneyLogStep());
}

} // namespace

MelFilters::MelFilters(const AudioRecipe& recipe, int bins)
{
    const double nyquist = recipe.sampleRate / 2.0;
    const double highest = recipe.maxFrequency > 0 ? recipe.maxFrequency : nyquist;
    if (recipe.minFrequency < 0 || recipe.minFrequency >= highest || highest > nyquist) {
        throw badInput("Mel bands from {:g} to {:g} Hz do not suit a sample rate of {} Hz: expected a rising range "
                       "within 0 to {:g} Hz.",
                       recipe.minFrequency, highest, recipe.sampleRate, nyquist);
    }

    const bool straightInMels = recipe.kind == AudioRecipe::Kind::KaldiFilterBank;
    const auto onAxis = [&](double hertz) { return straightInMels ? toMel(hertz) : hertz; };
    const bool isSlaneys = recipe.kind == AudioRecipe::Kind::WhisperLogMel;
    const auto corner = [&](int index) {
        const double share = index / (recipe.melBins + 1.0);
        return isSlaneys ? fromSlaneyMel(std::lerp(toSlaneyMel(recipe.minFrequency), toSlaneyMel(highest), share))
                         : toHertz(std::lerp(toMel(recipe.minFrequency), toMel(highest), share));
    };
    std::vector<double> positions(bins);
    for (int bin = 0; bin < bins; ++bin) {
        positions[bin] = onAxis(nyquist * bin / (bins - 1));
    }

    for (int band = 0; band < recipe.melBins; ++band) {
        const double left = onAxis(corner(band));
        const double centre = onAxis(corner(band + 1));
        const double right = onAxis(corner(band + 2));
        const double peak = isSlaneys ? 2 / (right - left) : 1;
        Filter filter{.firstBin = static_cast<int>(std::ranges::upper_bound(positions, left) - positions.begin())};
        for (int bin = filter.firstBin; bin < bins && positions[bin] < right; ++bin) {
            const double rising = (positions[bin] - left) / (centre - left);
            const double falling = (right - positions[bin]) / (right - centre);
            filter.weights.push_back(static_cast<float>(peak * std::min(rising, falling)));
        }
        m_filters.push_back(std::move(filter));
        m_centres.push_back(corner(band + 1));
    }
}

void MelFilters::operator()(std::span<const float> power, std::span<float> energies) const
{
    std::ranges::transform(m_filters, energies.begin(), [power](const Filter& filter) {
        return std::inner_product(filter.weights.begin(), filter.weights.end(), power.begin() + filter.firstBin, 0.0F);
    });
}

} // namespace headroom
