#pragma once

#include "core/InputRecipe.h"

#include <span>
#include <vector>

namespace headroom {

/// A recipe's triangular filters, evenly spaced on HTK's mel scale, each with a peak of 1. Kaldi's sides are straight
/// in mels and torchaudio's in Hz. Whisper's lie on Slaney's scale instead, and each has an area of 1.
/// Only the weights above zero are kept.
class MelFilters {
public:
    /// `bins` of a power spectrum span 0 Hz to half the sample rate, which a `maxFrequency` of 0 stands for.
    MelFilters(const AudioRecipe& recipe, int bins);

    /// From [bins] to [melBins].
    void operator()(std::span<const float> power, std::span<float> energies) const;

    /// Where each filter peaks, in Hz.
    const std::vector<double>& centres() const { return m_centres; }

private:
    struct Filter {
        int firstBin = 0;
        std::vector<float> weights; ///< none, if it is so narrow that it falls between two bins
    };

    std::vector<Filter> m_filters;
    std::vector<double> m_centres;
};

} // namespace headroom
