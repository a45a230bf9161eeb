#pragma once

#include "core/Pixels.h"

#include <array>
#include <cstdint>
#include <memory>
#include <string>

namespace headroom {

class Tokenizer;

/// How a clip becomes a model's input. A family states it and audio/ carries it out, so the window can show what the
/// model sees without libtorch.
struct AudioRecipe {
    enum class Kind : std::uint8_t {
        /// [samples, 1]: the clip at its own length, scaled to zero mean and unit variance if `normalize`, then padded
        /// with zeros to `minSamples`. As Wav2Vec2FeatureExtractor.
        Waveform,
        /// [frames, melBins]: Kaldi's log filter banks with a Hann window, padded with zeros to `frames`, then
        /// (x - mean) / (2 * deviation) if `normalize`. As ASTFeatureExtractor.
        KaldiFilterBank,
        /// [frames, melBins]: the clip padded with silence to `maxSamples`, through torchaudio's MelSpectrogram with
        /// n_fft = win_length = `windowSamples` and its other defaults, then (log(x + 1e-6) - mean) / deviation.
        /// `frames` is 1 + maxSamples / hopSamples.
        LogMel,
        /// [frames, melBins]: the clip padded with silence to `maxSamples`, as WhisperFeatureExtractor makes it.
        /// `frames` is maxSamples / hopSamples.
        WhisperLogMel,
    };

    Kind kind = Kind::Waveform;
    int sampleRate = 16'000;     ///< Hz
    std::int64_t maxSamples = 0; ///< a longer clip is cropped at random in training, and scored window by window
    std::int64_t minSamples = 0;
    std::int64_t frames = 0;
    int melBins = 0;
    int windowSamples = 0;
    int hopSamples = 0;
    double minFrequency = 0; ///< Hz
    double maxFrequency = 0; ///< Hz
    bool normalize = true;
    double mean = 0;
    double deviation = 1;

    double maxSeconds() const { return static_cast<double>(maxSamples) / sampleRate; }

    bool operator==(const AudioRecipe&) const = default;
};

/// How texts become a model's tokens. data/TextInputs.h carries it out.
struct TextRecipe {
    std::shared_ptr<const Tokenizer> tokenizer; ///< null for a task that has no text
    std::string prefix;
    std::int64_t maxInputTokens = 0;
    std::int64_t maxTargetTokens = 0;
    /// The decoder's own first token, which a target leaves out even if the tokenizer frames it so; else negative.
    std::int64_t startToken = -1;
    /// Under CTC, a clip gives a frame for its first `frameSamples`, and another for each `hopSamples`. Else both are
    /// 0.
    std::int64_t frameSamples = 0;
    std::int64_t hopSamples = 0;
    bool isStandIn = false; ///< the model's own tokenizer could not be had, so each byte is a token
};

/// How an image becomes a model's input: image/Resize.h stretches it to `size`, and each channel, from 0 to 1, becomes
/// (x - mean) / deviation. As SegformerImageProcessor.
struct ImageRecipe {
    ImageSize size;
    std::array<double, 3> mean{0, 0, 0};
    std::array<double, 3> deviation{1, 1, 1};

    bool operator==(const ImageRecipe&) const = default;
};

} // namespace headroom
