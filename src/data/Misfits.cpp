#include "data/Misfits.h"

#include "core/Units.h"
#include "data/TextInputs.h"

namespace headroom {

std::optional<Problem> misfitOf(const SpokenSizes& sizes, const AudioRecipe& audio, const TextRecipe& text)
{
    const double seconds = static_cast<double>(sizes.samples.value_or(0)) / audio.sampleRate;
    if (sizes.samples > audio.maxSamples) {
        return Problem{.kind = "clip_too_long",
                       .message = fmt::format("lasts {:.4g} s, and the model hears {:.4g} s{}", seconds,
                                              audio.maxSeconds(), usesCtc(text) ? " (max_seconds)" : "")};
    }
    if (sizes.tokens > text.maxTargetTokens) {
        return Problem{.kind = "transcript_too_long",
                       .message = fmt::format("has a transcript of {}, and the most is {}",
                                              countOf(sizes.tokens, "token"), formatCount(text.maxTargetTokens))};
    }
    if (sizes.samples && usesCtc(text) && ctcFramesOf(text, *sizes.samples) < sizes.ctcFrames) {
        return Problem{.kind = "clip_too_short",
                       .message =
                           fmt::format("lasts {:.2g} s, which gives {} of the {} that its transcript needs", seconds,
                                       ctcFramesOf(text, *sizes.samples), countOf(sizes.ctcFrames, "frame"))};
    }
    return std::nullopt;
}

} // namespace headroom
