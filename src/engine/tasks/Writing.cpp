#include "engine/tasks/Writing.h"

#include "data/TextInputs.h"
#include "data/ThreadStop.h"
#include "engine/tasks/TextScorer.h"
#include "text/Unicode.h"

#include <ATen/ATen.h>
#include <ATen/core/grad_mode.h>

#include <algorithm>
#include <cmath>

namespace headroom {
namespace {

/// Teacher forcing to learn, and a search to write.
class Decoding final : public Writing {
public:
    Decoding(const EncoderDecoder& model, const ModelRequest& request)
        : Writing(request)
        , m_model(model)
        , m_settings(request.generation)
        , m_smoothing(request.options.number("label_smoothing_factor"))
    {
    }

    at::Tensor lossSum(Examples examples, const Pass& pass) const override
    {
        return lossOf(examples, encode(examples, pass), m_smoothing, pass);
    }

    double lossCount(Examples examples) const override
    {
        const std::size_t detected = m_settings.languages.empty() ? 0 : examples.size();
        return static_cast<double>(tokensOf(examples, &PreparedExample::targetTokens).ids.size() + detected);
    }

    Written write(Examples examples, bool findsLoss) const override
    {
        const at::NoGradGuard noGradients;
        const PackedStates encoded = encode(examples, {});
        Written written{.lossSum = findsLoss ? lossOf(examples, encoded, 0, {}).item<double>() : 0};
        if (std::isfinite(written.lossSum)) {
            const Job job{.stop = ThreadStop::token()};
            written.outputs = generate(m_model, encoded, m_settings, at::kFloat,
                                       [&](std::int64_t /*rows*/) { job.throwIfStopped(); });
        }
        return written;
    }

    void rehearseScoring(Examples examples) const override
    {
        const at::NoGradGuard noGradients;
        const PackedStates encoded = encode(examples, {});
        lossOf(examples, encoded, 0, {});
        rehearseGeneration(m_model, encoded, m_settings, std::ssize(examples.back().targetTokens));
    }

private:
    PackedStates encode(Examples examples, const Pass& pass) const
    {
        if (const auto* listener = dynamic_cast<const SpeechToText*>(&m_model)) {
            return listener->encode(inputsOf(examples, m_model.device()), pass);
        }
        return dynamic_cast<const TextToText&>(m_model).encode(tokensOf(examples, &PreparedExample::tokens), pass);
    }

    at::Tensor lossOf(Examples examples, const PackedStates& encoded, double smoothing, const Pass& pass) const
    {
        PackedTokens targets;
        const auto openings = detectLanguages(m_model, encoded, m_settings.languages);
        for (std::size_t index = 0; index < examples.size(); ++index) {
            std::vector<std::int64_t> target = openings[index];
            std::ranges::copy(examples[index].targetTokens, std::back_inserter(target));
            targets.add(target);
        }
        const PackedStates states = m_model.statesFor(targets, encoded, pass);
        return VocabularyLoss{.smoothing = smoothing}(states.rows, *m_model.output().projection, targets.ids, pass).sum;
    }

    const EncoderDecoder& m_model;
    GenerationSettings m_settings;
    double m_smoothing;
};

/// A token or a blank for each frame.
class Spelling final : public Writing {
public:
    Spelling(const CtcTranscriber& model, const ModelRequest& request)
        : Writing(request)
        , m_model(model)
    {
    }

    at::Tensor lossSum(Examples examples, const Pass& pass) const override
    {
        return lossOf(examples, logitsOf(examples, pass));
    }

    double lossCount(Examples examples) const override
    {
        std::size_t tokens = 0;
        for (const PreparedExample& example : examples) {
            tokens += std::max<std::size_t>(example.targetTokens.size(), 1); // silence has a loss too
        }
        return static_cast<double>(tokens);
    }

    Written write(Examples examples, bool findsLoss) const override
    {
        const at::NoGradGuard noGradients;
        const PackedStates logits = logitsOf(examples, {});
        Written written{.lossSum = findsLoss ? lossOf(examples, logits).item<double>() : 0};
        if (std::isfinite(written.lossSum)) {
            for (std::vector<std::int64_t>& ids : readCtc(logits, m_model.blank())) {
                written.outputs.push_back({.ids = std::move(ids)});
            }
        }
        return written;
    }

    void rehearseScoring(Examples examples) const override
    {
        const at::NoGradGuard noGradients;
        lossSum(examples, {});
    }

private:
    PackedStates logitsOf(Examples examples, const Pass& pass) const
    {
        return m_model.logits(inputsOf(examples, m_model.device()), pass);
    }

    at::Tensor lossOf(Examples examples, const PackedStates& logits) const
    {
        return ctcLoss(logits, tokensOf(examples, &PreparedExample::targetTokens), m_model.blank()).sum;
    }

    const CtcTranscriber& m_model;
};

} // namespace

Writing::Writing(const ModelRequest& request)
    : m_text(request.text)
    , m_task(request.task)
    , m_normalized(infoOf(request.task).hears && request.options.flag("normalize_text"))
{
}

std::string Writing::textOf(const Generated& output) const
{
    const std::vector<TokenId> ids(output.ids.begin(), output.ids.end());
    return std::string(unicode::trimmed(m_text.tokenizer->decode(ids)));
}

std::unique_ptr<Scorer> Writing::scorer(const std::filesystem::path& predictions) const
{
    return makeTextScorer(
        *this, {.transcribes = infoOf(m_task).hears, .normalized = m_normalized, .generates = !usesCtc(m_text)},
        predictions);
}

std::unique_ptr<Writing> makeWriting(const Model& model, const ModelRequest& request)
{
    if (const auto* speller = dynamic_cast<const CtcTranscriber*>(&model)) {
        return std::make_unique<Spelling>(*speller, request);
    }
    return std::make_unique<Decoding>(dynamic_cast<const EncoderDecoder&>(model), request);
}

} // namespace headroom
