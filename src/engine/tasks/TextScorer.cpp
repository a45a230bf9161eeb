#include "engine/tasks/TextScorer.h"

#include "metrics/OutputFile.h"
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
            count(examples[index], written.outputs[index]);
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

private:
    void count(const PreparedExample& example, const Generated& generated)
    {
        const std::string& reference = example.texts.target;
        const std::string output = m_task.textOf(generated);
        if (m_scoring.transcribes) {
            const std::string wanted = m_scoring.normalized ? normalizedTranscript(reference) : reference;
            const std::string given = m_scoring.normalized ? normalizedTranscript(output) : output;
            m_words.add(wanted, given);
            m_characters.add(wanted, given);
        } else {
            m_bleu.add(reference, output);
            m_chrf.add(reference, output);
        }
        m_tokens += std::ssize(generated.ids);
        m_cutOff += generated.hitLimit ? 1 : 0;
        if (m_file) {
            m_file->add({.row = example.row,
                         .id = example.id,
                         .input = example.texts.input,
                         .reference = reference,
                         .output = output,
                         .hitLimit = generated.hitLimit});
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
