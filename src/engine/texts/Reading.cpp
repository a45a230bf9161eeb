#include "engine/texts/Reading.h"

#include "data/TextInputs.h"
#include "text/ByteTokenizer.h"

#include <mutex>

namespace fs = std::filesystem;

namespace headroom {
namespace {

void takeStandIn(Reading& reading, const ModelConfig& config)
{
    // Transformers finds a text's last token by the padding's id, so that must not be the end's.
    const auto end = static_cast<TokenId>(config.size("eos_token_id", 1, 0));
    auto padding = static_cast<TokenId>(config.size("pad_token_id", 0, 0));
    if (padding == end) {
        padding = end == 0 ? 1 : 0;
    }
    const auto vocabulary = static_cast<TokenId>(config.size("vocab_size", std::numeric_limits<TokenId>::max()));
    reading.tokenizer = byteTokenizer({.padding = padding, .end = end, .vocabulary = vocabulary});
    reading.isStandIn = true;
    reading.configChanges = {{"eos_token_id", end}, {"pad_token_id", padding}};
}

void takeAlphabet(Reading& reading, NewAlphabet alphabet)
{
    reading.tokenizer = alphabet.tokenizer;
    reading.alphabet = std::move(alphabet);
    reading.configChanges = {{"vocab_size", reading.tokenizer->size()},
                             {"bos_token_id", valueOrNull(reading.tokenizer->idOf(TokenRole::Start))},
                             {"eos_token_id", valueOrNull(reading.tokenizer->idOf(TokenRole::End))}};
}

Reading read(const ModelSource& source, const Reading::Request& request, const Job& job)
{
    Reading reading;
    if (!source.tokenizerFolder.empty()) {
        reading.tokenizer = loadTokenizer(source.tokenizerFolder, request.languages);
    }
    if (usesCtc(request.recipe)) {
        if (auto alphabet = request.mayChangeAlphabet
                                ? alphabetFor(*request.texts, reading.tokenizer.get(), request.normalized, job)
                                : std::nullopt) {
            takeAlphabet(reading, std::move(*alphabet));
        }
        if (!reading.tokenizer) {
            throw badInput("{} has no vocabulary, so it cannot transcribe. Fine-tune it first.", source.name);
        }
        if (const std::optional<TokenId> blank = reading.tokenizer->idOf(TokenRole::Padding)) {
            reading.configChanges["pad_token_id"] = *blank; // as Transformers decodes by the tokenizer's
        }
    } else if (!reading.tokenizer) {
        if (!request.mayStandIn) {
            throw badInput("{} has no tokenizer. Put its files, such as tokenizer.json, beside its config.json.",
                           source.name);
        }
        takeStandIn(reading, source.config);
    }
    TextRecipe recipe = request.recipe;
    recipe.tokenizer = reading.tokenizer;
    reading.counts = countTokens(*request.texts, recipe, job);
    return reading;
}

std::string keyOf(const ModelSource& source, const Reading::Request& request)
{
    const auto& [from, to, speechTask] = request.languages;
    Json key = {source.tokenizerFolder.string(),
                infoOf(source.task).name,
                from,
                to,
                request.recipe.prefix,
                request.recipe.startToken,
                usesCtc(request.recipe),
                request.mayChangeAlphabet,
                request.mayStandIn && source.tokenizerFolder.empty(),
                request.normalized};
    for (const char* id : {"vocab_size", "eos_token_id", "pad_token_id"}) { // which only a stand-in depends on
        key.push_back(source.tokenizerFolder.empty() ? memberOr(source.config.json(), id, Json()) : Json());
    }
    for (const std::string_view name : tokenizerFileNames()) {
        std::error_code absent;
        key.push_back(fs::last_write_time(source.tokenizerFolder / name, absent).time_since_epoch().count());
    }
    return toText(key);
}

} // namespace

std::shared_ptr<const Reading> Reading::of(const ModelSource& source, const Request& request, const Job& job)
{
    static std::mutex mutex;
    static std::string lastKey;
    static std::weak_ptr<const TextProfile> lastTexts;
    static std::weak_ptr<const Reading> last;

    const std::string key = keyOf(source, request);
    {
        const std::scoped_lock lock(mutex);
        if (auto kept = last.lock(); kept && key == lastKey && lastTexts.lock() == request.texts) {
            return kept;
        }
    }
    auto fresh = std::make_shared<const Reading>(read(source, request, job));
    const std::scoped_lock lock(mutex);
    std::tie(lastKey, lastTexts, last) = std::tie(key, request.texts, fresh);
    return fresh;
}

} // namespace headroom
