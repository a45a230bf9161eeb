#include "tests/ui/CountingEngine.h"

#include "data/TokenCounts.h"
#include "tests/unit/text/TokenizerFixtures.h"

#include <thread>

namespace headroom::test {

RunOutline CountingEngine::outline(const Options& options, const DataProfile& data, const Job& job, Offers offers) const
{
    while (stalls) {
        job.throwIfStopped();
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    RunOutline outline = ScriptedEngine::outline(options, data, job, offers);
    outline.task = data.task;
    if (!data.texts) {
        return outline;
    }
    const TaskInfo& task = infoOf(data.task);
    const std::filesystem::path published = usesPublished ? tokenizerFolder(std::string(task.model)) : "";
    const std::string_view writer = task.hears ? "whisper" : "t5";
    const std::string_view tiny = task.classifies ? "bert" : writer;
    const Json& chosenLimit = options.value("max_length");
    const std::int64_t limit = chosenLimit.is_number() ? chosenLimit.get<std::int64_t>() : 256;
    outline.modelTitle = published.empty() ? tiny : task.model.substr(task.model.find('/') + 1);
    outline.recipe = {.kind = AudioRecipe::Kind::WhisperLogMel,
                      .maxSamples = 480'000,
                      .frames = 3000,
                      .melBins = 80,
                      .windowSamples = 400,
                      .hopSamples = 160,
                      .maxFrequency = 8000};
    outline.text = {.tokenizer = loadTokenizer(published.empty() ? tinyTokenizer(tiny) : published),
                    .prefix = std::string(data.task == TaskKind::TextToText ? Prefix : ""),
                    .maxInputTokens = task.hears ? 0 : limit,
                    .maxTargetTokens = task.classifies ? 0 : limit,
                    .isStandIn = standsIn};
    const TokenCounts counts = countTokens(*data.texts, outline.text, job);
    outline.inputTokens = lengthsOf(counts, &TokenCount::input, outline.text.maxInputTokens);
    outline.targetTokens = lengthsOf(counts, &TokenCount::target, outline.text.maxTargetTokens);
    return outline;
}

} // namespace headroom::test
