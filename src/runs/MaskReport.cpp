#include "runs/MaskReport.h"

#include "core/Json.h"
#include "metrics/PixelScores.h"
#include "text/Unicode.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <tuple>

namespace headroom {
namespace {

/// A class that `id2label` leaves out goes by its number.
std::string nameOfClass(const Json& config, int label)
{
    const std::string number = std::to_string(label);
    const Json::json_pointer name("/id2label/" + number);
    return config.contains(name) && config[name].is_string() ? config[name].get<std::string>() : number;
}

void readClasses(MaskReport& report, const Json& config)
{
    report.matrix = ConfusionMatrix(report.reader.classes());
    for (const PixelCell& cell : report.reader.cells()) {
        report.matrix.add(cell.truth, cell.predicted, cell.pixels);
        if (cell.truth != cell.predicted) {
            report.mistakes.push_back(cell);
        }
    }
    std::ranges::stable_sort(report.mistakes, std::greater(), &PixelCell::pixels);
    for (int label = 0; label < report.matrix.classes(); ++label) {
        report.classes.push_back(nameOfClass(config, label));
        report.ious.push_back(iouOf(report.matrix, label));
    }
    report.meanIou = meanIouOf(report.matrix);
}

void readImages(MaskReport& report, const Job& job)
{
    double sum = 0;
    double scored = 0;
    report.reader.forEach([&](ScoredImage image) {
        job.throwIfStopped();
        job.report({.activity = "Reading scores", .done = std::ssize(report.images), .total = report.reader.size()});
        sum += image.meanIou.value_or(0);
        scored += image.meanIou ? 1 : 0;
        report.images.push_back(std::move(image));
    });
    report.meanIouPerImage = scored == 0 ? std::nullopt : std::optional(sum / scored);
}

} // namespace

std::optional<MaskReport> readMaskReport(const Checkpoint& checkpoint, const Job& job)
{
    const std::filesystem::path file = checkpoint.folder / TrainingStateFolder / PredictionsFile;
    if (checkpoint.metrics.empty() && !std::filesystem::exists(file)) {
        return std::nullopt;
    }
    MaskReport report{.reader = MaskReader(file), .matrix = ConfusionMatrix()};
    readClasses(report, readJsonFile(checkpoint.folder / "config.json"));
    readImages(report, job);
    return report;
}

std::vector<ScoredImage> arrangeImages(const MaskReport& report, ImageOrder order, std::string_view search)
{
    const auto folded = [](std::string_view text) { return unicode::inForm(text, unicode::Form::NfkcCaseFolded); };
    const std::string wanted = folded(unicode::trimmed(search));
    std::vector<ScoredImage> images;
    std::ranges::copy_if(report.images, std::back_inserter(images), [&](const ScoredImage& image) {
        return wanted.empty() || folded(image.id).find(wanted) != std::string::npos;
    });
    std::ranges::sort(images, {}, [order](const ScoredImage& image) {
        const std::optional<double> score = order == ImageOrder::AsInData ? std::nullopt : image.meanIou;
        return std::tuple(!score, score.value_or(0) * (order == ImageOrder::BestFirst ? -1 : 1), image.row);
    });
    return images;
}

} // namespace headroom
