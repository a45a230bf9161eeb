#include "runs/OutputReport.h"

#include "metrics/Metric.h"
#include "metrics/TextMetrics.h"
#include "runs/CheckpointReport.h"
#include "text/Alignment.h"
#include "text/Transcript.h"
#include "text/Unicode.h"

#include <algorithm>
#include <array>
#include <tuple>

namespace headroom {
namespace {

constexpr double FullChrf = 100;

/// Against an empty reference, each word that was written counts as a whole error.
double wordErrorRate(const WrittenOutput& written, bool normalized)
{
    const auto wordsOf = [normalized](const std::string& text) {
        return transcriptWords(normalized ? normalizedTranscript(text) : text);
    };
    const std::vector<std::string> reference = wordsOf(written.reference);
    return static_cast<double>(editDistance(reference, wordsOf(written.output))) /
           static_cast<double>(std::max<std::size_t>(reference.size(), 1));
}

double chrfOf(const WrittenOutput& written)
{
    CorpusChrf chrf;
    chrf.add(written.reference, written.output);
    return chrf.result().value_or(unicode::trimmed(written.output).empty() ? FullChrf : 0);
}

std::string folded(std::string_view text)
{
    return unicode::inForm(text, unicode::Form::NfkcCaseFolded);
}

std::vector<ScoredOutput> outputsHolding(const OutputReport& report, const std::string& wanted, const Job& job)
{
    std::vector<ScoredOutput> found;
    std::size_t index = 0;
    report.reader.forEach([&](const WrittenOutput& written, OutputReader::Place) {
        job.throwIfStopped();
        const auto holds = [&](const std::string* text) { return folded(*text).find(wanted) != std::string::npos; };
        if (std::ranges::any_of(std::array{&written.id, &written.input, &written.reference, &written.output}, holds)) {
            found.push_back(report.outputs.at(index));
        }
        ++index;
    });
    return found;
}

} // namespace

std::optional<OutputReport> readOutputReport(const Checkpoint& checkpoint, TaskKind task, const Job& job)
{
    if (!wasEvaluated(checkpoint)) {
        return std::nullopt;
    }
    const bool isSpeech = infoOf(task).hears;
    OutputReport report{
        .reader = OutputReader(predictionsOf(checkpoint)), .task = task, .metric = isSpeech ? "wer" : "chrf"};
    report.reader.forEach([&](const WrittenOutput& written, OutputReader::Place place) {
        job.throwIfStopped();
        job.report({.activity = "Scoring each", .done = place.offset, .total = report.reader.bytes(), .inBytes = true});
        const auto score =
            static_cast<float>(isSpeech ? wordErrorRate(written, report.reader.isNormalized()) : chrfOf(written));
        report.outputs.push_back({.place = place, .row = written.row, .score = score, .hitLimit = written.hitLimit});
        report.exact += score == (isSpeech ? 0 : FullChrf) ? 1 : 0;
        report.cutOff += written.hitLimit ? 1 : 0;
    });
    return report;
}

std::vector<ScoredOutput> arrangeOutputs(const OutputReport& report, OutputOrder order, std::string_view search,
                                         const Job& job)
{
    const std::string wanted = folded(unicode::trimmed(search));
    std::vector<ScoredOutput> outputs = wanted.empty() ? report.outputs : outputsHolding(report, wanted, job);
    const bool rising = metricInfo(report.metric).greaterIsBetter != (order == OutputOrder::BestFirst);
    std::ranges::sort(outputs, {}, [order, rising](const ScoredOutput& output) {
        const float score = rising ? output.score : -output.score;
        return std::tuple(order == OutputOrder::CutOffFirst && !output.hitLimit,
                          order == OutputOrder::AsInData ? 0 : score, output.row);
    });
    return outputs;
}

} // namespace headroom
