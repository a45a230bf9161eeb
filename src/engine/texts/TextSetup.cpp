#include "engine/texts/TextSetup.h"

#include "core/Units.h"
#include "data/LengthSpread.h"
#include "data/Misfits.h"
#include "data/TextInputs.h"
#include "engine/model/SequenceModels.h"
#include "engine/texts/Framing.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace headroom {
namespace {

/// Beyond this, attention's cost grows fast, and few models were trained.
constexpr std::int64_t LongestUnasked = 512;

/// The most tokens that a model can be given, or under CTC can be asked to spell.
std::int64_t positionsOf(const Model& model)
{
    if (const auto* classifier = dynamic_cast<const TextClassifier*>(&model)) {
        return classifier->maxTokens();
    }
    const auto* writer = dynamic_cast<const EncoderDecoder*>(&model);
    return writer != nullptr ? writer->output().maxTokens : AnyLength;
}

/// With all but its tokenizer and prefix.
TextRecipe recipeFor(const ModelSource& source, const Model& model, const Options& options)
{
    const TaskInfo& task = infoOf(source.task);
    const std::int64_t most = positionsOf(model);
    const std::int64_t unasked = source.savedOptions()
                                     .optionalInteger("max_length")
                                     .value_or(task.hears ? most : std::min(most, LongestUnasked));
    const std::int64_t limit = options.optionalInteger("max_length").value_or(unasked);
    if (limit > most) {
        throw badInput("max_length is {}, but {} takes at most {}.", limit, source.title, countOf(most, "token"));
    }
    TextRecipe recipe{.maxInputTokens = task.hears ? 0 : limit, .maxTargetTokens = task.classifies ? 0 : limit};
    if (const auto* writer = dynamic_cast<const EncoderDecoder*>(&model)) {
        recipe.startToken = writer->output().startToken;
    } else if (const auto* speller = dynamic_cast<const CtcTranscriber*>(&model)) {
        recipe.frameSamples = model.recipe().minSamples;
        recipe.hopSamples = 1;
        while (speller->framesOf(recipe.frameSamples + recipe.hopSamples) < 2) {
            ++recipe.hopSamples;
        }
    }
    return recipe;
}

void checkIds(const TokenCounts& counts, const ModelSource& source, const ModelConfig& config)
{
    const std::int64_t rows = config.size("vocab_size", AnyLength);
    for (const TokenCount& count : counts) {
        if (count.highestId >= rows) {
            throw badInput("The tokenizer of {} gives the id {}, but its config.json has a vocab_size of {}. They do "
                           "not belong together.",
                           source.name, count.highestId, rows);
        }
    }
}

std::int64_t longestOf(const TokenCounts& counts, std::int32_t TokenCount::* side, std::int64_t limit)
{
    return counts.empty() ? 0 : std::min<std::int64_t>(std::ranges::max(counts, {}, side).*side, limit);
}

Notice standInNotice(const ModelSource& source, const Options& options)
{
    return {.severity = Severity::Warning,
            .title = "Each byte is a token",
            .detail = fmt::format("The tokenizer of {} could not be had. {}", source.name,
                                  options.flag("from_scratch")
                                      ? "A model that starts from scratch can learn bytes, but its texts are longer."
                                      : "Its own tokens are fewer, so this forecast errs high.")};
}

} // namespace

TextSetup::TextSetup(const ModelSource& source, const Options& options, const DataProfile& data, Use use,
                     const Job& job)
{
    if (!infoOf(source.task).hasTexts()) {
        return;
    }
    ModelRequest request = source.request(options);
    request.classes = infoOf(source.task).classifies ? 1 : 0;
    const std::unique_ptr<Model> model = buildForTask(*source.family, request);
    const auto texts = data.texts ? data.texts : std::make_shared<const TextProfile>();

    Framing framing(source, options, *texts, use == Use::NewRun);
    settled = std::move(framing.settled);
    notices = std::move(framing.notices);
    recipe = recipeFor(source, *model, options);
    recipe.prefix = framing.prefix;
    m_reading =
        Reading::of(source,
                    {.languages = framing.languages,
                     .recipe = recipe,
                     .texts = texts,
                     .mayChangeAlphabet = use == Use::NewRun,
                     .mayStandIn = use == Use::NewRun && (options.flag("from_scratch") || source.folder.empty()),
                     .normalized = options.flag("normalize_text")},
                    job);
    recipe.tokenizer = {m_reading, m_reading->tokenizer.get()}; // so whoever keeps an outline keeps the reading
    recipe.isStandIn = m_reading->isStandIn;
    counts = m_reading->counts;
    checkIds(counts, source, completed(request).config);
    if (const std::int64_t limit = std::max(recipe.maxInputTokens, recipe.maxTargetTokens); limit < AnyLength) {
        settled.set("max_length", limit);
    }
    if (recipe.isStandIn) {
        notices.push_back(standInNotice(source, options));
    } else if (m_reading->alphabet) {
        notices.push_back(m_reading->alphabet->notice);
    }

    if (generates()) {
        settleOpening(source, use);
    }
    inputLengths = lengthsOf(counts, &TokenCount::input, recipe.maxInputTokens);
    targetLengths = lengthsOf(counts, &TokenCount::target, recipe.maxTargetTokens);
    if (infoOf(source.task).hears) {
        screenClips(model->recipe(), data);
    } else {
        inputTokens(recipe, ""); // throws if max_length leaves no room for text
        warnOfCuts(source.task);
    }
    if (generates()) {
        settleSearch(source, options, *model, use);
    }
}

void TextSetup::settleOpening(const ModelSource& source, Use use)
{
    if (!recipe.isStandIn) {
        m_ownGeneration = withWhispersTables(source, *recipe.tokenizer);
    }
    generation = readGenerationSettings(m_ownGeneration);
    const std::int64_t rows = source.config.size("vocab_size", AnyLength);
    if (std::ranges::any_of(generation.languages, [rows](std::int64_t id) { return id >= rows; })) {
        throw m_ownGeneration.wrongValue("lang_to_id", fmt::format("ids below the vocab_size of {}", rows));
    }
    // An empty target is nothing but its frame.
    std::vector<TokenId> opening = targetTokens(recipe, "").ids;
    opening.resize(std::max<std::size_t>(opening.size(), 1) - 1);
    (infoOf(source.task).hears ? generation.prompt : generation.forced).assign(opening.begin(), opening.end());
    if (opening.size() < 2 || std::ranges::count(generation.languages, opening.front()) > 0) {
        generation.languages.clear(); // it knows only one, or has been told which
    }
    recipe.maxTargetTokens -= generation.languages.empty() ? 0 : 1;
    if (!generation.languages.empty() && use == Use::NewRun) {
        notices.push_back({.title = "Each clip's language is detected",
                           .detail = "If they are all in one, set source_lang, such as en: that is never mistaken."});
    }
}

void TextSetup::settleSearch(const ModelSource& source, const Options& options, const Model& model, Use use)
{
    const ModelConfig& saved = m_ownGeneration;
    const EncoderDecoder::Output output = dynamic_cast<const EncoderDecoder&>(model).output();
    const std::int64_t room = output.maxTokens - 1 - generation.openingTokens();
    const std::int64_t target = longestOf(counts, &TokenCount::target, recipe.maxTargetTokens);
    const std::int64_t input = longestOf(counts, &TokenCount::input, recipe.maxInputTokens);
    std::int64_t unasked = target + (target / 4) + 8;
    if (use == Use::Scoring) { // as the run that made the model did, if that leaves room
        unasked = std::max(unasked, source.savedOptions().optionalInteger("max_new_tokens").value_or(0));
        unasked = std::min(unasked, saved.size("max_new_tokens", AnyLength));
    } else if (use == Use::Predicting) {
        unasked =
            saved.size("max_new_tokens", std::max(saved.size("max_length", 1), input > 0 ? (2 * input) + 32 : room));
    }
    generation.maxTokens = std::min(options.optionalInteger("max_new_tokens").value_or(unasked), room);
    generation.beams = options.optionalInteger("num_beams").value_or(use == Use::NewRun ? 1 : generation.beams);
    settled.set("max_new_tokens", generation.maxTokens);
    settled.set("num_beams", generation.beams);

    // A limit that suits the training data would cut short whatever longer input the model meets later.
    GenerationSettings exported = generation;
    if (!options.isSet("max_new_tokens")) {
        exported.maxTokens = std::clamp(recipe.maxTargetTokens, generation.maxTokens, room);
    }
    exportedGeneration = savedGenerationConfig(saved, exported);
    exportedGeneration.update({{"decoder_start_token_id", output.startToken},
                               {"eos_token_id", output.endToken},
                               {"pad_token_id", recipe.tokenizer->idOf(TokenRole::Padding).value_or(output.endToken)}});

    if (use != Use::Predicting && generation.maxTokens + std::ssize(generation.prompt) < target) {
        notices.push_back({.severity = Severity::Warning,
                           .title = "Outputs will be cut short",
                           .detail = fmt::format("max_new_tokens is {}, and the longest target has {}.",
                                                 generation.maxTokens, countOf(target, "token"))});
    }
    if (const std::vector<std::string> keys = unsupportedSettings(saved); !keys.empty()) {
        notices.push_back({.severity = Severity::Warning,
                           .title = "Some generation settings are left out",
                           .detail = fmt::format("{} asks for {}, which Headroom does not have.", source.name,
                                                 fmt::join(keys, ", "))});
    }
}

void TextSetup::screenClips(const AudioRecipe& audio, const DataProfile& data)
{
    std::erase_if(counts, [&](const TokenCount& count) {
        SpokenSizes sizes{.tokens = count.target, .ctcFrames = count.ctcFrames};
        if (count.item.seconds > 0) {
            sizes.samples = std::llround(count.item.seconds * audio.sampleRate);
        }
        std::optional<Problem> misfit = misfitOf(sizes, audio, recipe);
        if (misfit) {
            m_misfits.emplace_back(count.item.row, *misfit);
        }
        return misfit.has_value();
    });
    const bool scoresNone = std::ranges::none_of(counts, [](const TokenCount& count) { return count.item.validation; });
    if (scoresNone && data.trainExamples > 0 && data.evalExamples > 0) {
        notices.push_back({.severity = Severity::Warning,
                           .title = "The run has no evaluation",
                           .detail = "The model can take none of the validation clips whole."});
    }
    std::map<std::string_view, std::pair<std::int64_t, std::string_view>> kinds;
    for (const auto& [row, misfit] : m_misfits) {
        ++kinds.try_emplace(misfit.kind, 0, misfit.message).first->second.first;
    }
    for (const auto& [count, first] : kinds | std::views::values) {
        notices.push_back({.severity = Severity::Warning,
                           .title = fmt::format("{} {} left out", countOf(count, "clip"), count == 1 ? "is" : "are"),
                           .detail = fmt::format("{} {}. Neither sound nor transcript is ever cut, as the other would "
                                                 "no longer match it.",
                                                 count == 1 ? "It" : "The first", first)});
    }
}

void TextSetup::warnOfCuts(TaskKind task)
{
    const std::string_view input = infoOf(task).classifies ? "texts" : "inputs";
    for (const auto& [lengths, noun] : {std::pair(&inputLengths, input), {&targetLengths, "targets"}}) {
        if (!lengths->ranks.empty() && lengths->ranks.back() > lengths->limit) {
            const double percent = 100 * lengths->shareOver;
            notices.push_back({.severity = percent < 5 ? Severity::Info : Severity::Warning,
                               .title = fmt::format("{} of the {} are cut",
                                                    percent < 1 ? "Under 1%" : fmt::format("{:.0f}%", percent), noun),
                               .detail = fmt::format("max_length is {}, and the longest has {}.", lengths->limit,
                                                     countOf(lengths->ranks.back(), "token"))});
        }
    }
}

ModelRequest TextSetup::completed(ModelRequest request) const
{
    if (m_reading) {
        request.config.update(m_reading->configChanges);
        request.text = recipe;
        request.generation = generation;
    }
    return request;
}

DataProfile TextSetup::kept(DataProfile data) const
{
    if (m_misfits.empty()) {
        return data;
    }
    const bool trains = data.trainExamples > 0;
    std::vector<double> trained;
    data.evalExamples = 0;
    data.longestEvalSeconds = 0;
    for (const TokenCount& count : counts) {
        if (count.item.validation) {
            ++data.evalExamples;
            data.longestEvalSeconds = std::max(data.longestEvalSeconds, count.item.seconds);
        } else {
            trained.push_back(count.item.seconds);
        }
    }
    if (trains ? trained.empty() : counts.empty()) {
        throw badInput("No clip is left to {}. The first {}.", trains ? "train on" : "score",
                       m_misfits.front().second.message);
    }
    data.trainExamples = std::ssize(trained);
    if (!data.lengthsGuessed && trains) {
        std::ranges::sort(trained);
        data.clipSeconds = evenRanks(trained);
    }
    return data;
}

void TextSetup::leaveOutMisfits(Dataset& dataset) const
{
    for (const auto& [row, misfit] : m_misfits) {
        Entry& entry = dataset.entries.at(row);
        entry.split = Split::Unused;
        entry.splitName = "unused";
        dataset.problems.push_back({.kind = misfit.kind,
                                    .item = entry.id,
                                    .message = fmt::format("{} {}, so it is left out.", entry.id, misfit.message)});
    }
}

const NewAlphabet* TextSetup::newAlphabet() const
{
    return m_reading && m_reading->alphabet ? &*m_reading->alphabet : nullptr;
}

} // namespace headroom
