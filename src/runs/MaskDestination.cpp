#include "runs/MaskDestination.h"

#include "image/ImageFile.h"
#include "runs/Destination.h"
#include "system/Folders.h"

#include <algorithm>
#include <map>
#include <set>

namespace fs = std::filesystem;

namespace headroom {
namespace {

/// Making a folder is atomic, so of several programs, each gets one of its own.
fs::path claimNewFolder()
{
    const fs::path parent = dataFolder() / "masks";
    makeFolders(parent);
    for (int number = 1;; ++number) {
        if (fs::path folder = parent / std::to_string(number); fs::create_directory(folder)) {
            return folder;
        }
    }
}

/// Links are not followed, so that a mask is named as its image was.
std::vector<fs::path> namesOf(std::span<const fs::path> images)
{
    std::vector<fs::path> names;
    std::ranges::transform(images, std::back_inserter(names),
                           [](const fs::path& image) { return fs::absolute(image).lexically_normal(); });
    fs::path common = names.front().parent_path();
    std::map<fs::path, std::set<fs::path>> namesakes;
    for (const fs::path& name : names) {
        while (std::ranges::mismatch(common, name).in1 != common.end()) {
            common = common.parent_path();
        }
        namesakes[fs::path(name).replace_extension()].insert(name);
    }
    for (fs::path& name : names) {
        const fs::path stem = fs::path(name).replace_extension();
        name = (namesakes[stem].size() > 1 ? name : stem).lexically_relative(common) += ".png";
    }
    return names;
}

/// So that `b.jpg`, `b.png` and `b.jpg.png` do not lose one of their masks.
void requireDistinct(std::span<const fs::path> masks, std::span<const fs::path> images)
{
    std::map<fs::path, fs::path> owners;
    for (std::size_t index = 0; index < masks.size(); ++index) {
        const fs::path& first = owners.try_emplace(masks[index], images[index]).first->second;
        if (first != images[index] && resolved(first) != resolved(images[index])) {
            throw badInput("{} and {} would both have the mask {}. Rename one.", first.string(), images[index].string(),
                           masks[index].filename().string());
        }
    }
}

void checkTargets(std::span<const fs::path> masks, const PredictionInputs& inputs, bool isOneFile)
{
    std::set<fs::path> given;
    std::ranges::transform(inputs.paths, std::inserter(given, given.end()), resolved);
    std::set<fs::path> besideImages;
    for (const fs::path& input : inputs.paths) {
        if (!isOneFile && !fs::is_directory(input)) {
            besideImages.insert(resolved(fs::absolute(input).parent_path()));
        }
    }
    for (const fs::path& mask : masks) {
        const fs::path real = resolved(mask);
        if (given.contains(real)) {
            throw badInput("A mask would replace the image {}. Choose another folder.", mask.string());
        }
        bool isAmongImages = besideImages.contains(real.parent_path());
        for (fs::path above = real; above.has_relative_path(); above = above.parent_path()) {
            isAmongImages = isAmongImages || given.contains(above);
        }
        if (isAmongImages) {
            throw badInput("{} lies inside a folder of the images, and Headroom never writes there. Choose another.",
                           mask.string());
        }
        if (std::error_code absent; !inputs.overwritesMasks && fs::exists(fs::symlink_status(mask, absent))) {
            throw badInput("{} exists. Choose another folder, or add --overwrite.", mask.string());
        }
    }
}

} // namespace

std::vector<fs::path> maskPaths(std::span<const fs::path> images, const PredictionInputs& inputs)
{
    if (images.empty()) {
        return {};
    }
    const fs::path target = inputs.maskFolder.empty() ? claimNewFolder() : resolved(inputs.maskFolder);
    std::vector<fs::path> masks = namesOf(images);
    const bool isOneFile = hasImageSuffix(inputs.maskFolder.filename().string()) && !fs::is_directory(target);
    if (isOneFile) {
        if (target.extension() != ".png" && target.extension() != ".PNG") {
            throw badInput("A mask is a PNG, so {} cannot be its name.", target.filename().string());
        }
        if (images.size() > 1) {
            throw badInput("{} names one file, and there are {} images. Name a folder.", target.string(),
                           images.size());
        }
        masks = {target};
    } else {
        std::ranges::for_each(masks, [&](fs::path& mask) { mask = target / mask; });
    }
    requireDistinct(masks, images);
    if (!inputs.maskFolder.empty()) {
        checkTargets(masks, inputs, isOneFile);
    }
    makeFolders(masks.front().parent_path());
    return masks;
}

} // namespace headroom
