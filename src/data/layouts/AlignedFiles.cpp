// train.en and train.de: a file for each side, and a line of each for an example.

#include "core/Units.h"
#include "data/Names.h"
#include "data/layouts/Layout.h"
#include "data/tables/ColumnNames.h"
#include "data/tables/TableText.h"
#include "data/tables/TextTableChoice.h"
#include "data/texts/Direction.h"
#include "text/Languages.h"

#include <algorithm>
#include <map>

namespace fs = std::filesystem;

namespace headroom {
namespace {

/// The files of one stem, by their suffixes.
using Sides = std::map<std::string, std::string>;
using Corpora = std::map<std::string, Sides, NaturalOrder>;

/// train.de and train.de.txt both give train and de. de.txt gives its folder and de.
std::pair<std::string, std::string> stemAndSuffixOf(std::string_view file)
{
    if (caseless(file).ends_with(".txt")) {
        file.remove_suffix(4);
    }
    const std::size_t start = file.find_last_of("./") + 1;
    return {std::string(file.substr(0, start)), std::string(file.substr(start))};
}

/// Any suffix makes a side if an option names it or one of its fellows.
Corpora corporaOf(const Source& source, const Options& options)
{
    Corpora corpora;
    for (const std::vector<std::string>* files : {&source.tree.texts, &source.tree.others}) {
        for (const std::string& file : *files) {
            const auto [stem, suffix] = stemAndSuffixOf(file);
            // An empty suffix would pass for the one that an unset option names.
            if (!suffix.empty() && (!source.isTable || stem == stemAndSuffixOf(source.tree.tables.front()).first)) {
                corpora[stem].emplace(suffix, file);
            }
        }
    }
    const auto isNamed = [&](const Sides::value_type& side) {
        return std::ranges::any_of(std::array{"input_column", "label_column"}, [&](const char* option) {
            return !numberIn(side.first) && caseless(lastKeyOf(options.text(option))) == caseless(side.first);
        });
    };
    for (auto& [stem, sides] : corpora) {
        const auto isKnown = [](const Sides::value_type& side) { return isSideName(side.first); };
        const bool takesAll =
            stem.ends_with('.') && std::ranges::any_of(sides, isNamed) && std::ranges::count_if(sides, isKnown) < 2;
        // Among many texts, it.txt and no.txt are not Italian and Norwegian.
        const bool isByChance = !stem.ends_with('.') && std::ranges::count_if(sides, isKnown) * 2 < std::ssize(sides);
        std::erase_if(sides,
                      [&](const auto& side) { return !takesAll && !isNamed(side) && (isByChance || !isKnown(side)); });
    }
    std::erase_if(corpora, [&](const auto& corpus) {
        const auto isChosen = [&](const auto& side) { return side.second == source.tree.tables.front(); };
        return corpus.second.size() < 2 || (source.isTable && std::ranges::none_of(corpus.second, isChosen));
    });
    return corpora;
}

std::vector<std::string> suffixesOf(const Corpora& corpora)
{
    std::vector<std::string> suffixes;
    for (const auto& [stem, sides] : corpora) {
        for (const auto& [suffix, file] : sides) {
            suffixes.push_back(suffix);
        }
    }
    return distinctNames(suffixes);
}

void keepSubset(Corpora& corpora, const std::string& subset, const Source& source)
{
    std::vector<std::string> stems;
    for (const auto& [stem, sides] : corpora) {
        stems.push_back(stem.substr(0, stem.size() - 1));
    }
    std::erase_if(corpora, [&](const auto& corpus) {
        const auto isItsLanguage = [&](const auto& side) { return sameLanguage(side.first, subset); };
        return !isOfSubset(corpus.first, subset) && std::ranges::none_of(corpus.second, isItsLanguage);
    });
    if (corpora.empty()) {
        throw badInput("subset is \"{}\", but {} has only {}.", subset, source.path.string(), listOfNames(stems));
    }
}

void keepThoseWith(const Direction& direction, Corpora& corpora, const Source& source)
{
    const auto lacks = [](const Sides& sides, const std::string& side) {
        return !side.empty() && !sides.contains(side);
    };
    std::erase_if(corpora, [&](const auto& corpus) {
        return lacks(corpus.second, direction.input) || lacks(corpus.second, direction.target);
    });
    if (corpora.empty()) {
        throw badInput("No files of {} pair {} with {}. Choose two suffixes that files of one name have.",
                       source.path.string(), direction.input, direction.target);
    }
}

/// Returns how many lines it has.
std::int64_t appendSide(Listing& listing, const fs::path& root, const std::string& suffix, const std::string& file)
{
    const std::string text = readWrittenText(root, file, listing.problems);
    const std::vector<std::string_view> lines = linesOf(text);
    std::vector<std::string>& values = listing.column(suffix).values;
    values.insert(values.end(), lines.begin(), lines.end());
    return std::ssize(lines);
}

/// The same in both directions, so that a pair keeps its id, and with that its edits, when the sides are swapped.
std::string namingSideOf(const Direction& direction)
{
    return completeDirection({}, distinctNames(std::array{direction.input, direction.target})).input;
}

void appendCorpus(Listing& listing, const fs::path& root, const Sides& sides, const Direction& direction,
                  const Options& options)
{
    const std::string& inputs = sides.at(direction.input);
    const std::string& targets = sides.at(direction.target);
    const std::int64_t inputLines = appendSide(listing, root, direction.input, inputs);
    const std::int64_t targetLines = appendSide(listing, root, direction.target, targets);
    if (inputLines != targetLines) {
        throw badInput("{} has {} and {} has {}. Expected the same number, as each line goes with that of the other.",
                       (root / inputs).string(), countOf(inputLines, "line"), targets, formatCount(targetLines));
    }
    const std::string& named = sides.at(namingSideOf(direction));
    const std::string split = splitOfTextFile(stemAndSuffixOf(named).first + "txt", options);
    for (std::int64_t line = 1; line <= inputLines; ++line) {
        listing.addLine(named, line, split);
    }
}

bool probe(const Source& source, const Options& options)
{
    return !corporaOf(source, options).empty();
}

Listing list(const Source& source, const Options& options, const Job& job)
{
    Corpora corpora = corporaOf(source, options);
    if (const std::string subset = options.text("subset"); !subset.empty()) {
        keepSubset(corpora, subset, source);
    }
    // The sides that are not read are still columns, so that they can be chosen.
    Listing listing{.isAligned = true};
    const std::vector<std::string> suffixes = suffixesOf(corpora);
    for (const std::string& suffix : suffixes) {
        listing.column(suffix);
    }
    Direction direction = namedDirection(suffixes, options);
    keepThoseWith(direction, corpora, source);
    const Direction guess = completeDirection(direction, suffixesOf(corpora));
    if (guess.problem && guess.problem->severity == Severity::Error) {
        listing.problems.push_back(*guess.problem);
        // Until the user chooses, any pair that exists will do.
        direction = completeDirection(direction, suffixesOf({*corpora.begin()}));
    } else {
        direction = guess;
    }
    keepThoseWith(direction, corpora, source);

    for (const auto& [stem, sides] : corpora) {
        job.throwIfStopped();
        job.report({.activity = "Reading " + sides.at(direction.input)});
        appendCorpus(listing, source.tree.root, sides, direction, options);
    }
    listing.fillColumns();
    if (listing.files.empty()) {
        throw badInput("The files of {} have no lines.", source.path.string());
    }
    return listing;
}

} // namespace

Layout alignedFilesLayout()
{
    return {.name = "aligned files", .probe = probe, .list = list};
}

} // namespace headroom
