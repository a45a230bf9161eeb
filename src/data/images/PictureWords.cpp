#include "data/images/PictureWords.h"

#include "data/Names.h"
#include "data/tables/ColumnNames.h"

#include <algorithm>
#include <array>
#include <span>

namespace headroom {
namespace {

constexpr auto MaskWords = std::to_array<std::string_view>(
    {"mask",         "label",  "annotation", "annot",   "anno",     "ann",    "gt",       "groundtruth",
     "truth",        "seg",    "segmap",     "segmask", "semantic", "trimap", "labelmap", "pixelmap",
     "segmentation", "target", "lbl",        "lab",     "manual",   "gtfine", "labelid"});
constexpr auto ImageWords = std::to_array<std::string_view>(
    {"image", "img", "photo", "picture", "frame", "rgb", "input", "original", "raw", "sat", "pixel", "jpegimage"});
constexpr auto SideProductWords =
    std::to_array<std::string_view>({"object", "instance", "inst", "panoptic", "color", "colour", "colormap",
                                     "colourmap", "vis", "viz", "visualization", "overlay", "preview"});

/// In the singular or the plural.
bool isOneOf(std::string_view word, std::span<const std::string_view> words)
{
    return isAmong(word, words) || (caseless(word).ends_with('s') && isAmong(word.substr(0, word.size() - 1), words));
}

bool hasWordOf(std::string_view name, std::span<const std::string_view> words)
{
    return std::ranges::any_of(wordsOfName(name), [&](const std::string& word) { return isOneOf(word, words); });
}

bool startsWord(std::string_view text, std::size_t at)
{
    const auto isIn = [&](std::size_t place, char first, char last) {
        return place < text.size() && text[place] >= first && text[place] <= last;
    };
    const bool endsCapitals = isIn(at - 1, 'A', 'Z') && isIn(at + 1, 'a', 'z');
    return isIn(at, '0', '9') != isIn(at - 1, '0', '9') ||
           (isIn(at, 'A', 'Z') && (isIn(at - 1, 'a', 'z') || endsCapitals));
}

void addWord(std::vector<std::string>& words, std::string_view word)
{
    for (const std::string_view split : {"train", "val", "test"}) {
        const std::string_view rest = word.substr(std::min(split.size(), word.size()));
        if (word.starts_with(split) && (isOneOf(rest, MaskWords) || isOneOf(rest, ImageWords))) {
            words.emplace_back(split);
            words.emplace_back(rest);
            return;
        }
    }
    words.emplace_back(word);
}

} // namespace

std::vector<std::string> wordsOfName(std::string_view name)
{
    std::vector<std::string> words;
    for (const std::string& part : nameParts(name)) {
        for (std::size_t start = 0, end = 1; end <= part.size(); ++end) {
            if (end == part.size() || startsWord(part, end)) {
                addWord(words, std::string_view(part).substr(start, end - start));
                start = end;
            }
        }
    }
    return words;
}

PictureKind kindOfName(std::string_view name)
{
    if (hasWordOf(name, MaskWords)) {
        return PictureKind::Mask;
    }
    return hasWordOf(name, ImageWords) ? PictureKind::Image : PictureKind::Unknown;
}

PictureKind kindOfPath(std::string_view path)
{
    const std::size_t slash = path.find_last_of("/\\");
    const PictureKind own = kindOfName(path.substr(slash + 1));
    if (own == PictureKind::Mask || slash == std::string_view::npos) {
        return own;
    }
    // masks/image1.png is a mask.
    const PictureKind above = kindOfPath(path.substr(0, slash));
    const bool isFile = path.find('.', slash) != std::string_view::npos;
    return own == PictureKind::Unknown || (isFile && above == PictureKind::Mask) ? above : own;
}

bool isSideProduct(std::string_view name)
{
    return hasWordOf(name, SideProductWords);
}

std::vector<StemCut> cutsOf(std::string_view stem)
{
    constexpr std::string_view Separators = "-_. ";
    std::vector<StemCut> cuts;
    for (std::size_t end = stem.size(); cuts.size() < 3;) {
        const std::size_t gap = stem.substr(0, end).find_last_of(Separators);
        if (gap == std::string_view::npos || gap == 0 || numberIn(stem.substr(gap + 1, end - gap - 1))) {
            break;
        }
        cuts.push_back({.rest = std::string(stem.substr(0, gap)), .affix = std::string(stem.substr(gap + 1))});
        end = gap;
    }
    const std::size_t letters = stem.find_first_of("-_. 0123456789");
    if (const std::size_t start = stem.find_first_not_of(Separators, letters);
        letters > 0 && start != std::string_view::npos) {
        cuts.push_back({.rest = std::string(stem.substr(start)), .affix = std::string(stem.substr(0, letters))});
    }
    return cuts;
}

} // namespace headroom
