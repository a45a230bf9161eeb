#include "runs/MaskDestination.h"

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

void checkTargets(std::span<const fs::path> masks, std::span<const fs::path> images, const PredictionInputs& inputs)
{
    for (const fs::path& input : inputs.paths) {
        if (fs::is_directory(input) && isWithin(inputs.maskFolder, input)) {
            throw badInput(
                "{} lies inside the images' folder, {}, and Headroom never writes there. Choose one outside it.",
                inputs.maskFolder.string(), input.string());
        }
    }
    std::set<fs::path> originals;
    std::ranges::transform(images, std::inserter(originals, originals.end()), resolved);
    for (const fs::path& mask : masks) {
        if (originals.contains(resolved(mask))) {
            throw badInput("A mask would replace the image {}. Choose another folder.", mask.string());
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
    if (target.extension() == ".png" && !fs::is_directory(target)) {
        if (images.size() > 1) {
            throw badInput("{} names one file, and there are {} images. Name a folder.", target.string(),
                           images.size());
        }
        masks = {target};
    } else {
        std::ranges::for_each(masks, [&](fs::path& mask) { mask = target / mask; });
    }
    if (!inputs.maskFolder.empty()) {
        checkTargets(masks, images, inputs);
    }
    makeFolders(masks.front().parent_path());
    return masks;
}

} // namespace headroom
