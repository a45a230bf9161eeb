#include "engine/model/Generation.h"

#include "core/Error.h"
#include "engine/forecast/DryRun.h"
#include "engine/nn/Embedding.h"
#include "engine/nn/Products.h"
#include "text/Ctc.h"

#include <ATen/ATen.h>
#include <ATen/core/grad_mode.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace headroom {
namespace {

using Ids = std::vector<std::int64_t>;

/// The likeliest next tokens of each row. Both are [rows, choices].
struct Choices {
    Choices onHost() const { return {.logProbabilities = logProbabilities.cpu(), .tokens = tokens.cpu()}; }

    at::Tensor logProbabilities;
    at::Tensor tokens;
};

Choices likeliest(const at::Tensor& states, const at::Tensor& projection, const Ids& banned, std::int64_t count)
{
    constexpr std::int64_t MostLogits = 1 << 24; // at a time
    const at::Tensor bannedColumns = indexTensor(banned, states.device());
    std::vector<at::Tensor> values;
    std::vector<at::Tensor> tokens;
    for (const at::Tensor& rows : states.split(std::max<std::int64_t>(MostLogits / projection.size(0), 1))) {
        // Banned after the softmax, so that the others' scores stay as the model gave them.
        const at::Tensor scores = project(rows, projection).log_softmax(1, at::kFloat);
        scores.index_fill_(1, bannedColumns, -std::numeric_limits<float>::infinity());
        const auto [best, columns] = scores.topk(std::min(count, projection.size(0)), 1);
        values.push_back(best);
        tokens.push_back(columns);
    }
    return {.logProbabilities = at::cat(values), .tokens = at::cat(tokens)};
}

/// The beam search for one source. With one beam it is greedy.
class BeamSearch {
public:
    BeamSearch(const GenerationSettings& settings, std::int64_t limit, std::int64_t endToken)
        : m_settings(&settings)
        , m_limit(limit)
        , m_endToken(endToken)
        , m_open{{.ids = settings.forced}}
    {
    }

    struct Beam {
        Ids ids;
        float score = 0;      ///< the log probability; once it has ended, over the length's penalty
        std::int64_t row = 0; ///< the one that it continues
    };

    /// None once it is done.
    const std::vector<Beam>& open() const { return m_open; }

    /// The open beams are the rows from `firstRow` on.
    void advance(const Choices& choices, std::int64_t firstRow)
    {
        const std::int64_t beams = m_settings->beams;
        const std::int64_t length = std::ssize(m_open.front().ids) + 1;
        const auto penalty = static_cast<float>(std::pow(length, m_settings->lengthPenalty));
        std::vector<Beam> open;
        std::int64_t rank = 0;
        for (const Candidate& candidate : ranked(choices, firstRow)) {
            Beam beam{.ids = m_open[candidate.row - firstRow].ids, .score = candidate.score, .row = candidate.row};
            beam.ids.push_back(candidate.token);
            const bool ends = candidate.token == m_endToken || length == m_limit;
            if (ends && rank < beams) {
                beam.score /= penalty;
                m_ended.push_back(std::move(beam));
            } else if (!ends && std::ssize(open) < beams) {
                open.push_back(std::move(beam));
            }
            ++rank;
        }
        std::ranges::stable_sort(m_ended, std::greater{}, &Beam::score);
        if (std::ssize(m_ended) >= beams) {
            m_ended.resize(beams);
            if (m_settings->stopEarly || open.empty() || open.front().score / penalty <= m_ended.back().score) {
                open.clear();
            }
        }
        m_open = std::move(open);
    }

    Generated best() const
    {
        if (m_ended.empty()) {
            throw failure("The model could write nothing: every token is suppressed, or its scores are not finite.");
        }
        return {.ids = m_ended.front().ids, .hitLimit = m_ended.front().ids.back() != m_endToken};
    }

private:
    struct Candidate {
        float score;
        std::int64_t row;
        std::int64_t token;
    };

    /// The best first. Twice the beams leave enough to go on with, even if each beam would rather end.
    std::vector<Candidate> ranked(const Choices& choices, std::int64_t firstRow) const
    {
        const auto values = choices.logProbabilities.accessor<float, 2>();
        const auto tokens = choices.tokens.accessor<std::int64_t, 2>();
        std::vector<Candidate> candidates;
        for (std::int64_t row = firstRow; row < firstRow + std::ssize(m_open); ++row) {
            for (std::int64_t choice = 0; choice < values.size(1); ++choice) {
                if (const float score = m_open[row - firstRow].score + values[row][choice]; std::isfinite(score)) {
                    candidates.push_back({.score = score, .row = row, .token = tokens[row][choice]});
                }
            }
        }
        std::ranges::stable_sort(candidates, std::greater{}, &Candidate::score);
        candidates.resize(std::min(std::ssize(candidates), 2 * m_settings->beams));
        return candidates;
    }

    const GenerationSettings* m_settings;
    std::int64_t m_limit;
    std::int64_t m_endToken;
    std::vector<Beam> m_open;
    std::vector<Beam> m_ended; ///< the best first
};

Ids joined(Ids first, const Ids& second)
{
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

std::int64_t lengthLimit(const GenerationSettings& settings, const EncoderDecoder::Output& output)
{
    const std::int64_t limit = std::min(settings.maxTokens, output.maxTokens - 1 - settings.openingTokens());
    if (limit <= std::ssize(settings.forced)) {
        throw badInput("An output may have {} tokens, which leaves none to choose after the {} that are forced.",
                       std::max<std::int64_t>(limit, 0), settings.forced.size());
    }
    return limit;
}

/// What the decoder is given first, for each source.
PackedTokens openingsOf(const EncoderDecoder& model, const PackedStates& encoded, const GenerationSettings& settings)
{
    PackedTokens openings;
    for (const Ids& language : detectLanguages(model, encoded, settings.languages)) {
        openings.add(joined(joined(joined({model.output().startToken}, language), settings.prompt), settings.forced));
    }
    return openings;
}

/// One token for each of so many rows.
PackedTokens repeated(std::int64_t token, std::size_t rows)
{
    return {.ids = Ids(rows, token), .lengths = Ids(rows, 1)};
}

} // namespace

std::vector<Ids> detectLanguages(const EncoderDecoder& model, const PackedStates& encoded, const Ids& languages)
{
    std::vector<Ids> detected(encoded.lengths.size());
    if (languages.empty()) {
        return detected;
    }
    const at::NoGradGuard withoutGradients;
    const EncoderDecoder::Output output = model.output();
    checkRows(*output.projection, languages);
    const at::Tensor states = model.decode(repeated(output.startToken, detected.size()), encoded, {}, nullptr).rows;
    const at::Tensor scores =
        at::linear(states, output.projection->value.index_select(0, indexTensor(languages, states.device())));
    const at::Tensor best = scores.is_meta() ? at::zeros(scores.size(0), at::kLong) : scores.argmax(1).cpu();
    for (std::int64_t source = 0; source < best.size(0); ++source) {
        detected[source] = {languages[best.accessor<std::int64_t, 1>()[source]]};
    }
    return detected;
}

void rehearseGeneration(const EncoderDecoder& model, const PackedStates& encoded, const GenerationSettings& settings,
                        std::int64_t usualTokens)
{
    const at::NoGradGuard withoutGradients;
    const EncoderDecoder::Output output = model.output();
    DecoderCache cache(encoded.lengths);
    const auto step = [&](const PackedTokens& inputs) {
        likeliest(model.decode(inputs, encoded, {}, &cache).lasts(), output.projection->value, {}, 2 * settings.beams);
    };
    step(openingsOf(model, encoded, settings));

    Ids rows;
    for (std::int64_t source = 0; source < std::ssize(encoded.lengths); ++source) {
        rows.insert(rows.end(), settings.beams, source);
    }
    cache.keep(rows);
    std::iota(rows.begin(), rows.end(), 0);
    // Two steps stand for them all: a usual one, and the last.
    const std::int64_t steps = lengthLimit(settings, output) - std::ssize(settings.forced) - 1;
    const std::int64_t usualSteps = std::min(usualTokens - settings.openingTokens(), steps);
    const auto stepAfter = [&](std::int64_t skipped) {
        cache.advance(skipped);
        step(repeated(output.startToken, rows.size()));
    };
    const std::int64_t halfway = std::max<std::int64_t>((usualSteps / 2) - 1, 0);
    DryRun::current()->countAs(0, [&] { stepAfter(halfway); }); // this one makes room in the cache
    if (steps >= halfway + 3) {
        DryRun::current()->countAs(static_cast<double>(usualSteps), [&] { stepAfter(0); });
        DryRun::current()->countAs(0, [&] {
            stepAfter(steps - halfway - 3);
            // Dropping a source copies what is kept of the others.
            cache.keep(std::span(rows).subspan(encoded.lengths.size() > 1 ? settings.beams : 0));
        });
    }
}

std::vector<Generated> generate(const EncoderDecoder& model, const PackedStates& encoded,
                                const GenerationSettings& settings, at::ScalarType precision,
                                const std::function<void(std::int64_t rows)>& between)
{
    if (settings.beams < 1) {
        throw badInput("Generation needs at least one beam, but was given {}.", settings.beams);
    }
    const at::NoGradGuard withoutGradients;
    const Pass pass{.precision = precision};
    const EncoderDecoder::Output output = model.output();
    const Ids bannedFirst = joined(settings.suppressed, settings.suppressedFirst);
    checkRows(*output.projection, bannedFirst);
    const at::Tensor projection = pass.lower(output.projection->value);

    std::vector searches(encoded.lengths.size(), BeamSearch(settings, lengthLimit(settings, output), output.endToken));
    DecoderCache cache(encoded.lengths);
    PackedTokens inputs = openingsOf(model, encoded, settings);
    while (!inputs.ids.empty()) {
        if (between) {
            between(std::ssize(inputs.lengths));
        }
        const Ids& banned = cache.position() == 0 ? bannedFirst : settings.suppressed;
        const at::Tensor states = pass.lower(model.decode(inputs, encoded, pass, &cache).lasts());
        const Choices choices = likeliest(states, projection, banned, 2 * settings.beams).onHost();

        inputs = {};
        Ids kept;
        std::int64_t firstRow = 0;
        for (BeamSearch& search : searches) {
            if (const std::int64_t rows = std::ssize(search.open()); rows > 0) {
                search.advance(choices, std::exchange(firstRow, firstRow + rows));
            }
            for (const BeamSearch::Beam& beam : search.open()) {
                kept.push_back(beam.row);
                inputs.add(std::span(beam.ids).last(1));
            }
        }
        if (!kept.empty()) {
            cache.keep(kept);
        }
    }
    std::vector<Generated> outputs;
    std::ranges::transform(searches, std::back_inserter(outputs), &BeamSearch::best);
    return outputs;
}

std::vector<Ids> readCtc(const PackedStates& logits, std::int64_t blank)
{
    std::vector<Ids> transcripts;
    for (const at::Tensor& clip : logits.rows.argmax(1).to(at::kCPU, at::kInt).split_with_sizes(logits.lengths)) {
        const std::vector<TokenId> ids =
            collapseCtcFrames(std::span(clip.data_ptr<TokenId>(), clip.numel()), static_cast<TokenId>(blank));
        transcripts.emplace_back(ids.begin(), ids.end());
    }
    return transcripts;
}

} // namespace headroom
