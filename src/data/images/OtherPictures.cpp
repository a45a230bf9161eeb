#include "data/images/OtherPictures.h"

#include "data/Names.h"
#include "data/images/ClassNameFiles.h"
#include "data/tables/ColumnNames.h"
#include "data/tables/TableText.h"
#include "data/texts/ColumnKinds.h"
#include "image/ImageFile.h"

#include <algorithm>
#include <array>
#include <unordered_set>

namespace fs = std::filesystem;

namespace headroom {
namespace {

bool hasOtherFormat(const std::string& file)
{
    constexpr auto Extensions = std::to_array<std::string_view>({".tif", ".tiff", ".gif", ".bmp", ".webp"});
    return std::ranges::count(Extensions, caseless(fs::path(file).extension().string())) > 0;
}

Error otherFormat(const Source& source, const std::string& file)
{
    return badInput("{} has pictures in a format that Headroom does not read, such as {}. Convert them to PNG.",
                    source.path.string(), file);
}

/// The lines of a list have several words too: "a.jpg a.png", or "a 1 0".
bool holdsSentences(const Column& column)
{
    const auto isListed = [](const std::string& cell) {
        return hasImageSuffix(cell) || numberIn(std::string_view(cell).substr(cell.find_last_of(" \t") + 1));
    };
    return looksLikeProse(column) && std::ranges::count_if(column.values, isListed) * 2 < std::ssize(column.values);
}

/// A class's number, and at least two points.
bool startsAsYolo(const fs::path& file)
{
    constexpr std::ptrdiff_t LeastSpaces = 4;
    const std::string start = startOf(file);
    const std::string line = start.substr(0, start.find_first_of("\r\n"));
    return std::ranges::count(line, ' ') >= LeastSpaces && line.find('.') != std::string::npos &&
           line.find_first_not_of("0123456789.e- ") == std::string::npos;
}

} // namespace

bool areTextsOfTheirOwn(const Listing& texts)
{
    if (texts.files.empty()) {
        return false;
    }
    if (texts.columns.size() > 1 && !columnNamed(texts.columnNames(), InputColumnNames).empty()) {
        return true;
    }
    // In labels.csv, the classes' names may be long, but each comes once.
    const std::string& id = texts.files.front();
    const bool mayNameClasses =
        isNamedForClasses(id.substr(0, id.rfind('#'))) && std::ranges::none_of(texts.columns, [](const Column& column) {
            return isLabelColumnName(column.name) && distinctNames(column.values).size() * 2 <= column.values.size();
        });
    return !mayNameClasses && std::ranges::any_of(texts.columns, holdsSentences);
}

void refuseYolo(const Source& source, const Options& options)
{
    constexpr std::size_t MostRead = 100; // an image with no object has an empty file
    const FileTree& tree = source.tree;
    if (!chosenTask(options) && (source.isTable || !tree.sounds.empty())) {
        return;
    }
    std::unordered_set<std::string> stems;
    for (const fs::path picture : picturesOf(tree)) {
        stems.insert(picture.stem().string());
    }
    std::vector<std::string> labels = tree.texts;
    std::erase_if(labels, [&](const std::string& file) { return !stems.contains(fs::path(file).stem().string()); });
    if (labels.size() * 2 <= tree.texts.size()) {
        return;
    }
    labels.resize(std::min(labels.size(), MostRead));
    const auto found =
        std::ranges::find_if(labels, [&](const std::string& file) { return startsAsYolo(tree.root / file); });
    if (found != labels.end()) {
        throw badInput("{} holds YOLO labels, such as {}, which Headroom does not read. Export or draw them as PNG "
                       "masks, one for each image and under its name: images/a.jpg with masks/a.png.",
                       source.path.string(), *found);
    }
}

void refuseOtherFormats(const Source& source)
{
    const std::vector<std::string>& files = source.tree.others;
    if (std::ranges::count_if(files, hasOtherFormat) * 2 > std::ranges::count_if(files, hasImageSuffix)) {
        throw otherFormat(source, *std::ranges::find_if(files, hasOtherFormat));
    }
}

void refuseListOfPictures(const Source& source, const std::vector<std::string>& files)
{
    if (std::ranges::all_of(files, hasOtherFormat)) {
        throw otherFormat(source, files.front());
    }
    if (std::ranges::all_of(files, hasImageSuffix)) {
        throw badInput("{} lists images, but no masks for them. Headroom segments images and does not classify them, "
                       "so add a column that names each one's mask: a PNG of its pixels' classes.",
                       source.path.string());
    }
}

} // namespace headroom
