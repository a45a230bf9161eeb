#include "data/images/PictureTables.h"

#include "data/Names.h"
#include "data/tables/Grid.h"
#include "data/tables/TableText.h"

#include <algorithm>
#include <array>

namespace headroom {

bool namesPictures(const std::filesystem::path& table)
{
    const std::string start = caseless(plainText(startOf(table)));
    return std::ranges::any_of(std::array{".png", ".jpg", ".jpeg"},
                               [&](const char* suffix) { return start.find(suffix) != std::string::npos; });
}

bool isCoco(const std::filesystem::path& table)
{
    const std::string start = isJsonTable(table) ? startOf(table) : "";
    const auto has = [&](std::string_view key) { return start.find(fmt::format("\"{}\":", key)) != std::string::npos; };
    return (has("images") && has("file_name") && has("width")) ||
           (has("annotations") && (has("segmentation") || (has("images") && has("categories"))));
}

void refuseCoco(const Source& source, const Options& options)
{
    const FileTree& tree = source.tree;
    if (!chosenTask(options) && !source.isTable && picturesOf(tree).size() <= tree.sounds.size()) {
        return;
    }
    const auto found =
        std::ranges::find_if(tree.tables, [&](const std::string& table) { return isCoco(tree.root / table); });
    if (found != tree.tables.end()) {
        throw badInput("{} holds COCO annotations, which Headroom does not read. Export or draw them as PNG masks, one "
                       "for each image and under its name: images/a.jpg with masks/a.png.",
                       (tree.root / *found).string());
    }
}

} // namespace headroom
