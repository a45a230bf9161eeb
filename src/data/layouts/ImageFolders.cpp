// images/a.jpg with masks/a.png, or a.jpg with a_mask.png, and Pascal VOC.

#include "core/Units.h"
#include "data/Names.h"
#include "data/PathColumns.h"
#include "data/images/ClassNameFiles.h"
#include "data/images/Pairing.h"
#include "data/images/PictureWords.h"
#include "data/images/SplitLists.h"
#include "data/layouts/Layout.h"
#include "image/ImageFile.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace fs = std::filesystem;

namespace headroom {
namespace {

constexpr std::size_t Few = 8;

bool isPascalVoc(const MaskSet& set)
{
    return caseless(set.name).starts_with("segmentationclass");
}

/// Whether any file might be data of another kind. Notes are not, nor what labelling tools keep beside each picture.
bool hasOtherData(const FileTree& tree, std::span<const std::string> pictures, std::size_t pairs)
{
    const bool mayHaveNames = pairs > 0 || pictures.size() >= Few; // else labels.csv is likelier to hold texts
    std::unordered_set<std::string> stems;
    for (const fs::path picture : pictures) {
        stems.insert(picture.stem().string());
    }
    const auto isData = [&](const fs::path& file) {
        const bool isSidecar =
            (file.extension() == ".json" || file.extension() == ".xml") && stems.contains(file.stem().string());
        return !hasImageSuffix(file.native()) && !isAboutTheData(file) && !(mayHaveNames && isNamedForClasses(file)) &&
               !isSidecar;
    };
    return !tree.sounds.empty() || !tree.parquetFiles.empty() || std::ranges::any_of(tree.tables, isData) ||
           std::ranges::any_of(tree.texts, isData) || std::ranges::any_of(tree.others, isData);
}

/// Among sounds or texts, figure.jpg beside figure.png is no data set.
bool areStrays(const Pairing& pairing, const FileTree& tree, std::span<const std::string> pictures)
{
    const std::size_t pairs = pairing.sets.empty() ? 0 : pairing.sets.front().pairs.size();
    const bool mayBeCopies = pairs > 0 && pairing.sets.front().name == MasksByExtension;
    return (!tree.sounds.empty() && tree.sounds.size() >= (mayBeCopies ? std::min(pairs, Few) : pairs)) ||
           ((pairs == 0 || (!pairing.byFolder && pairs < Few)) && hasOtherData(tree, pictures, pairs));
}

Error noPairs(const Source& source, std::span<const std::string> pictures, const Pairing& pairing,
              const Options& options)
{
    if (!pairing.problems.empty()) {
        return badInput("No image of {} has a mask of its own. {}", source.path.string(),
                        pairing.problems.front().message);
    }
    if (const Pairing guessed = pairPictures(pictures, {}); !guessed.sets.empty()) {
        std::vector<std::string> names(guessed.sets.size());
        std::ranges::transform(guessed.sets, names.begin(), &MaskSet::name);
        return badInput("With input_column \"{}\" and label_column \"{}\", no image of {} has a mask. They name a "
                        "folder or a suffix: here {} for the images, and {} for the masks.",
                        options.text("input_column"), options.text("label_column"), source.path.string(),
                        guessed.imageName, listOfNames(names));
    }
    return badInput("{} holds {}, but no masks for them. Headroom segments images and does not classify them, so each "
                    "needs a PNG of its pixels' classes, under its own name: images/a.jpg with masks/a.png, or a.jpg "
                    "with a_mask.png. Open the folder that holds both, and if theirs have other names, give those as "
                    "input_column and label_column.",
                    source.path.string(), countOf(std::ssize(pictures), "image"));
}

/// So that the window can offer them.
void addOtherSets(Listing& listing, std::span<const MaskSet> others, const Options& options)
{
    std::vector<std::string> rivals;
    for (const MaskSet& set : others) {
        std::unordered_map<std::string_view, std::string_view> masks;
        for (const PairedFiles& pair : set.pairs) {
            masks.emplace(pair.image, pair.mask);
        }
        std::ranges::transform(listing.files, listing.column(set.name).values.begin(),
                               [&](const std::string& image) { return std::string(masks[image]); });
        if (!isSideProduct(set.name)) {
            rivals.push_back(set.name);
        }
    }
    if (!rivals.empty() && !options.isSet("label_column")) {
        listing.problems.push_back(
            {.kind = "label_guessed",
             .item = listing.guesses.label,
             .message = fmt::format("The masks are a guess: {}. There are also {}. If the guess is wrong, choose "
                                    "another as the label (label_column).",
                                    listing.guesses.label, listOfNames(rivals)),
             .severity = Severity::Info});
    }
}

bool probe(const Source& source, const Options& /*options*/)
{
    return !source.isTable && std::ranges::any_of(source.tree.others, hasImageSuffix);
}

Listing list(const Source& source, const Options& options, const Job& job)
{
    job.report({.activity = "Pairing images and masks"});
    const std::vector<std::string> pictures = picturesOf(source.tree);
    Pairing pairing = pairPictures(pictures, options);
    if (!chosenTask(options) && areStrays(pairing, source.tree, pictures)) {
        const bool isMisnamed =
            pairing.sets.empty() && (options.isSet("label_column") || options.isSet("input_column"));
        if (!isMisnamed || areStrays(pairPictures(pictures, {}), source.tree, pictures)) {
            return {};
        }
    }
    if (pairing.sets.empty()) {
        throw noPairs(source, pictures, pairing, options);
    }

    const MaskSet& chosen = pairing.sets.front();
    Listing listing{.guesses = {.input = pairing.imageName, .label = chosen.name},
                    .problems = std::move(pairing.problems)};
    for (const PairedFiles& pair : chosen.pairs) {
        listing.files.push_back(pair.image);
        listing.masks.push_back(pair.mask);
        listing.splits.push_back(pair.split);
    }
    listing.column(listing.guesses.input).values = listing.files;
    listing.column(listing.guesses.label).values = listing.masks;
    addOtherSets(listing, std::span(pairing.sets).subspan(1), options);
    addPathColumns(listing, options);
    if (distinctNames(listing.splits).empty()) {
        listing.splits = readFolders(listing.masks, options).splits;
    }
    applySplitLists(listing, source.tree);
    if (isPascalVoc(chosen)) {
        listing.layout = PascalVocLayout;
        // Most of its images are for other challenges.
        std::erase_if(listing.problems, [](const Problem& problem) { return problem.kind == UnpairedImage; });
    }
    return listing;
}

} // namespace

Layout imageFoldersLayout()
{
    return {.name = "images and masks", .probe = probe, .list = list};
}

} // namespace headroom
