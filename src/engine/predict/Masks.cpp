#include "engine/predict/Predictors.h"
#include "engine/tasks/Segmentation.h"
#include "formats/AtomicWrite.h"
#include "image/ImageFile.h"
#include "image/Palette.h"
#include "runs/MaskDestination.h"

#include <algorithm>

namespace fs = std::filesystem;

namespace headroom {
namespace {

/// Of the classes that it holds, the largest first.
std::vector<std::pair<std::string, double>> sharesOf(const Mask& mask, const std::vector<std::string>& classes)
{
    std::vector<std::int64_t> pixels(classes.size());
    for (const PixelLabel label : mask.labels) {
        ++pixels[label];
    }
    std::vector<std::pair<std::string, double>> shares;
    for (std::size_t label = 0; label < classes.size(); ++label) {
        if (pixels[label] > 0) {
            shares.emplace_back(classes[label],
                                static_cast<double>(pixels[label]) / static_cast<double>(mask.size.pixels()));
        }
    }
    std::ranges::stable_sort(shares, std::greater{}, &std::pair<std::string, double>::second);
    return shares;
}

std::vector<Rgb> coloursOf(const TrainedModel& trained)
{
    const std::vector<Rgb> own = trained.coding().colours;
    return own.empty() ? classColours(static_cast<int>(trained.classes.size())) : own;
}

} // namespace

void predictMasks(const TrainedModel& trained, const Dataset& dataset, const PredictionInputs& inputs,
                  const PredictionReporter& report, const Job& job)
{
    std::vector<fs::path> images;
    std::ranges::transform(dataset.entries, std::back_inserter(images), &Entry::id);
    const std::vector<fs::path> files = maskPaths(images, inputs);
    const std::vector<Rgb> colours = coloursOf(trained);

    const Segmentation task(*trained.model, trained.request, std::vector<std::int64_t>(trained.classes.size(), 1));
    const BatchLoader loader = trained.loaderOf(dataset);
    const auto batches = loader.evaluation(trained.sizes.evalBatch);
    while (const std::optional<Batch> batch = batches->next()) {
        job.throwIfStopped();
        for (const Problem& skipped : batch->skipped) {
            report({.input = skipped.item, .error = skipped.message});
        }
        const Examples examples = batch->examples;
        if (examples.empty()) {
            continue;
        }
        job.report({.activity = "Predicting", .done = examples.front().row, .total = std::ssize(dataset.entries)});
        const Segmentation::Outcome outcome = task.segment(examples);
        const std::vector<Mask>& masks = outcome.masks;
        for (std::size_t index = 0; index < masks.size(); ++index) {
            const fs::path& file = files[examples[index].row];
            createFolder(file.parent_path());
            writeFileAtomically(file, encodeMask(masks[index], colours));
            report({.input = examples[index].id, .scores = sharesOf(masks[index], trained.classes), .mask = file});
        }
    }
}

} // namespace headroom
