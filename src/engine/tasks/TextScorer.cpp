#include "engine/tasks/TextScorer.h"

#include "metrics/OutputReader.h"
#include "metrics/TextMetrics.h"
#include "text/Transcript.h"

#include <optional>

namespace headroom {
namespace {

class TextScorer final : public Scorer {
public:
    TextScorer(const Writing& task, const TextScoring& scoring, const std::filesystem::path& predictions)
        : m_task(task)
        , m_scoring(scoring)
    {
        if (!predictions.empty()) {
            m_file.emplace(predictions, scoring.normalized);
        }
    }

    void add(Examples examples) override
    {
        const Writing::Written written = m_task.write(examples, /*findsLoss=*/true);
        m_lossSum += written.lossSum;
        m_lossCount += m_task.lossCount(examples);
        m_examples += std::ssize(examples);
        for (std::size_t index = 0; index < written.outputs.size(); ++index) {
            const PreparedExample& example = examples[index];
            const Generated& generated = written.outputs[index];
            count({.row = example.row,
                   .id = example.id,
                   .input = example.texts.input,
                   .reference = example.texts.target,
                   .output = m_task.textOf(generated),
                   .hitLimit = generated.hitLimit});
            m_tokens += std::ssize(generated.ids);
        }
    }

    Evaluation result() override
    {
        if (m_file) {
            m_file->finish();
        }
        Scores scores = m_scoring.transcribes ? Scores{{"wer", m_words.result()}, {"cer", m_characters.result()}}
                                              : Scores{{"bleu", m_bleu.result()}, {"chrf", m_chrf.result()}};
        if (m_scoring.generates) {
            scores["gen_len"] = static_cast<double>(m_tokens) / static_cast<double>(m_examples);
            scores["hit_limit"] = static_cast<double>(m_cutOff);
        }
        return {.examples = m_examples, .metrics = withLoss(std::move(scores), m_lossSum / m_lossCount)};
    }

    Json finishPart() override
    {
        if (m_file) {
            m_file->finish();
        }
        return {{"loss", m_lossSum}, {"loss_count", m_lossCount}, {"examples", m_examples}, {"tokens", m_tokens}};
    }

    void merge(const Json& sums, const std::filesystem::path& predictions) override
    {
        OutputReader(predictions).forEach([this](const WrittenOutput& each, auto /*place*/) { count(each); });
        m_lossSum += sums.at("loss").get<double>();
        m_lossCount += sums.at("loss_count").get<double>();
        m_examples += sums.at("examples").get<std::int64_t>();
        m_tokens += sums.at("tokens").get<std::int64_t>();
    }

private:
    void count(const WrittenOutput& written)
    {
        if (m_scoring.transcribes) {
            const std::string wanted =
                m_scoring.normalized ? normalizedTranscript(written.reference) : written.reference;
            const std::string given = m_scoring.normalized ? normalizedTranscript(written.output) : written.output;
            m_words.add(wanted, given);
            m_characters.add(wanted, given);
        } else {
            m_bleu.add(written.reference, written.output);
            m_chrf.add(written.reference, written.output);
        }
        m_cutOff += written.hitLimit ? 1 : 0;
        if (m_file) {
            m_file->add(written);
        }
    }

    const Writing& m_task;
    TextScoring m_scoring;
    std::optional<OutputWriter> m_file;
    CorpusBleu m_bleu;
    CorpusChrf m_chrf;
    ErrorRate m_words{ErrorRate::Unit::Words};
    ErrorRate m_characters{ErrorRate::Unit::Characters};
    double m_lossSum = 0;
    double m_lossCount = 0;
    std::int64_t m_examples = 0;
    std::int64_t m_tokens = 0;
    std::int64_t m_cutOff = 0;
};

} // namespace

std::unique_ptr<Scorer> makeTextScorer(const Writing& task, const TextScoring& scoring,
                                       const std::filesystem::path& predictions)
{
    return std::make_unique<TextScorer>(task, scoring, predictions);
}

} // namespace headroom
