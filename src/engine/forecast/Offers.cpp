#include "engine/forecast/Offers.h"

#include "core/Units.h"
#include "engine/Devices.h"
#include "engine/model/ImageProcessor.h"

#include <algorithm>
#include <cmath>

namespace headroom {
namespace {

/// Each with its name, title and changes.
using Ideas = std::vector<Offer>;

void addPrecision(Ideas& ideas, const RunSetup& setup, const EngineInfo& engine)
{
    if (setup.precision != at::kFloat || setup.options.text("method") == "head") {
        return;
    }
    for (const auto& [half, other] : {std::pair(at::kBFloat16, "fp16"), std::pair(at::kHalf, "bf16")}) {
        if (isFastIn(half, setup.device, engine) && (half != at::kHalf || !setup.source.family->overflowsInFp16)) {
            ideas.push_back({.name = "precision",
                             .title = fmt::format("Mixed precision ({})", precisionName(half)),
                             .changes = {{precisionName(half), true}}});
            if (setup.options.flag(other)) {
                ideas.back().changes.set(other, false);
            }
            return;
        }
    }
}

/// Both freeze the backbone, which is of no use unless it has learned something.
void addMethods(Ideas& ideas, const RunSetup& setup)
{
    if (setup.startsFromScratch()) {
        return;
    }
    const std::string method = setup.options.text("method");
    if (method == "full" && std::ranges::any_of(setup.model->parameters(), &Parameter::takesAdapter)) {
        ideas.push_back({.name = "lora", .title = "LoRA", .changes = {{"method", "lora"}}});
    }
    if (method != "head" && !setup.text.generates()) {
        ideas.push_back({.name = "head", .title = "Training the head only", .changes = {{"method", "head"}}});
    }
}

/// Each takes the first halving that fits.
void addHalvings(Ideas& ideas, const RunSetup& setup, const Forecast& forecast, const OfferPricer& price)
{
    const bool hasBatchNorm = setup.model->parameters().learnsStatistics();
    const std::int64_t least = infoOf(setup.data.task).segments ? 1 : 2; // one image has pixels enough
    for (std::int64_t size = forecast.sizes.microBatch / 2; hasBatchNorm && size >= least; size /= 2) {
        if (const Options changes{{"micro_batch_size", size}}; price(changes).fits) {
            ideas.push_back(
                {.name = "split_batch",
                 .title = fmt::format("Batch norm over {} at a time", countOf(size, infoOf(setup.data.task).noun)),
                 .changes = changes});
            break;
        }
    }
    const std::int64_t mostTokens = std::max(setup.inputs.inputs.longest, setup.inputs.targets.longest);
    for (std::int64_t tokens = mostTokens / 2; infoOf(setup.data.task).reads() && tokens >= 32; tokens /= 2) {
        if (const Options changes{{"max_length", tokens}}; price(changes).fits) {
            ideas.push_back(
                {.name = "shorter", .title = fmt::format("Texts of {} tokens", tokens), .changes = changes});
            break;
        }
    }
}

void addSmallerImages(Ideas& ideas, const RunSetup& setup, const OfferPricer& price)
{
    const auto side = std::llround(std::sqrt(static_cast<double>(setup.model->imageRecipe().size.pixels())));
    for (std::int64_t steps = side * 3 / 4 / ImageStep; steps >= 2; steps = steps * 3 / 4) {
        if (const Options changes{{"image_size", steps * ImageStep}}; price(changes).fits) {
            ideas.push_back(
                {.name = "shorter", .title = fmt::format("Images of {0}x{0}", steps * ImageStep), .changes = changes});
            break;
        }
    }
}

void addShorterClips(Ideas& ideas, const RunSetup& setup, const OfferPricer& price)
{
    if (setup.data.task != TaskKind::AudioClassification) {
        return; // a clip cannot be cut under its transcript
    }
    const std::vector<double>& clips = setup.data.clipSeconds;
    const double longest =
        std::min(setup.model->recipe().maxSeconds(), clips.empty() ? setup.data.longClipSeconds : clips.back());
    for (std::int64_t tenths = std::llround(longest * 10) / 2; tenths >= 5; tenths /= 2) {
        const double seconds = static_cast<double>(tenths) / 10;
        if (const Options changes{{"max_seconds", seconds}}; price(changes).fits) {
            ideas.push_back({.name = "shorter", .title = fmt::format("Clips of {} s", seconds), .changes = changes});
            break;
        }
    }
}

} // namespace

std::vector<Offer> offersFor(const RunSetup& setup, const Forecast& forecast, const EngineInfo& engine,
                             const OfferPricer& price)
{
    Ideas ideas;
    addPrecision(ideas, setup, engine);
    addMethods(ideas, setup);
    if (!forecast.fits()) {
        addHalvings(ideas, setup, forecast, price);
        addSmallerImages(ideas, setup, price);
        addShorterClips(ideas, setup, price);
    }
    std::vector<Offer> offers;
    for (Offer& idea : ideas) {
        const Offer priced = price(idea.changes);
        idea.peakBytes = priced.peakBytes;
        idea.seconds = priced.seconds;
        idea.fits = priced.fits;
        if ((idea.fits && !forecast.fits()) || idea.peakBytes < forecast.main().peakBytes() ||
            idea.seconds < forecast.seconds) {
            offers.push_back(std::move(idea));
        }
    }
    return offers;
}

} // namespace headroom
