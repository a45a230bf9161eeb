#include "data/images/ImageSummary.h"

#include "data/images/ImageData.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace headroom {
namespace {

double countedPixels(const ImageData& data)
{
    return static_cast<double>(std::reduce(data.trainPixels.begin(), data.trainPixels.end()) +
                               std::reduce(data.validationPixels.begin(), data.validationPixels.end()));
}

} // namespace

std::vector<double> pixelShares(const Dataset& dataset)
{
    if (!dataset.images) {
        return {};
    }
    const ImageData& data = *dataset.images;
    const double all = std::max(countedPixels(data), 1.0);
    std::vector<double> shares(data.trainPixels.size());
    std::ranges::transform(
        data.trainPixels, data.validationPixels, shares.begin(),
        [all](std::int64_t train, std::int64_t held) { return static_cast<double>(train + held) / all; });
    return shares;
}

double ignoredShare(const Dataset& dataset)
{
    std::int64_t all = 0;
    for (const Entry& entry : dataset.entries) {
        all += entry.split == Split::Unused ? 0 : entry.image.pixels();
    }
    return dataset.images && all > 0 ? 1 - (countedPixels(*dataset.images) / static_cast<double>(all)) : 0;
}

std::vector<std::pair<ImageSize, std::int64_t>> imageSizeCounts(const Dataset& dataset)
{
    std::map<ImageSize, std::int64_t> counts;
    for (const Entry& entry : dataset.entries) {
        if (entry.image.pixels() > 0) {
            ++counts[entry.image];
        }
    }
    std::vector<std::pair<ImageSize, std::int64_t>> sizes(counts.begin(), counts.end());
    std::ranges::stable_sort(sizes, std::ranges::greater{}, [](const auto& size) { return size.second; });
    return sizes;
}

} // namespace headroom
