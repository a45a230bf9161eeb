#include "data/tables/TextTableChoice.h"

#include "data/Names.h"
#include "data/SplitNames.h"
#include "data/tables/SoundTable.h"
#include "data/tables/TableChoice.h"
#include "data/tables/TableText.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <tuple>

namespace fs = std::filesystem;

namespace headroom {
namespace {

struct Candidate {
    std::string name;
    std::string split;
    std::uintmax_t bytes = 0;

    /// A table's extension is a better sign than size, but a stray stats.json is none.
    auto rank() const { return std::tuple(split == TrainName, hasTableExtension(name) && bytes >= 4096, bytes); }
};

/// The same for part-01.csv and part-02.csv.
std::string unnumbered(const fs::path& table)
{
    std::string name = table.filename().string();
    std::erase_if(name, [](char letter) { return letter >= '0' && letter <= '9'; });
    return name;
}

bool areOneWhole(const Candidate& first, const Candidate& other)
{
    const bool areSplits = !first.split.empty() && !other.split.empty() &&
                           fs::path(first.name).extension() == fs::path(other.name).extension();
    return areSplits || unnumbered(first.name) == unnumbered(other.name);
}

/// Going by its start alone.
bool mentionsSounds(const fs::path& table)
{
    const std::string start = startOf(table);
    const std::string_view text = start;
    std::int64_t sounds = 0;
    for (std::size_t from = 0, to = 0; from < text.size(); from = to + 1) {
        to = std::min(text.find_first_of("\",;|\t\r\n", from), text.size());
        sounds += hasAudioExtension(text.substr(from, to - from)) ? 1 : 0;
    }
    return sounds > 0 && sounds * 4 >= std::ranges::count(text, '\n');
}

std::vector<Candidate> candidatesOf(const Source& source, const Options& options)
{
    const FileTree& tree = source.tree;
    std::vector<std::string> names = tree.tables;
    names.insert(names.end(), tree.texts.begin(), tree.texts.end());
    std::ranges::copy_if(tree.others, std::back_inserter(names), [&](const fs::path& file) {
        return (!file.has_extension() || file.extension() == ".tab") && looksLikeText(tree.root / file);
    });
    std::vector<Candidate> candidates;
    for (const std::string& name : distinctNames(names)) {
        std::error_code error;
        if (const std::uintmax_t bytes = fs::file_size(tree.root / name, error); !error && !isAboutTheData(name)) {
            candidates.push_back({.name = name, .split = splitOfTextFile(name, options), .bytes = bytes});
        }
    }
    std::ranges::stable_sort(candidates, std::ranges::greater{}, &Candidate::rank);
    return candidates;
}

} // namespace

std::vector<std::string> chooseTextTables(const Source& source, const Options& options, std::vector<Problem>& problems)
{
    if (source.isTable) {
        return source.tree.tables;
    }
    std::vector<Candidate> candidates = candidatesOf(source, options);
    if (const std::string subset = options.text("subset"); !subset.empty() && !candidates.empty()) {
        std::erase_if(candidates, [&](const Candidate& each) { return !isOfSubset(each.name, subset); });
        if (candidates.empty()) {
            throw badInput("subset is \"{}\", but no table of {} has that in its path.", subset, source.path.string());
        }
    }

    std::vector<std::string> chosen;
    std::vector<Problem> others;
    for (const Candidate& candidate : candidates) {
        if (areOneWhole(candidates.front(), candidate)) {
            chosen.push_back(candidate.name);
        } else if (!chosenTask(options) && mentionsSounds(source.tree.root / candidate.name)) {
            return {};
        } else {
            others.push_back(passedOverFor(chosen.front(), candidate.name));
        }
    }
    std::ranges::move(others, std::back_inserter(problems));
    return chosen;
}

std::string splitOfTextFile(const std::string& file, const Options& options)
{
    const fs::path path = file;
    const std::string stem = path.stem().string();
    for (const char* option : {"train_split", "eval_split"}) {
        const std::string named = options.text(option);
        if (!named.empty() && !isSplitName(named) && isOfSubset((path.parent_path() / stem).string(), named)) {
            return splitNameOf(named);
        }
    }
    if (std::string split = placeOfTable(path).split; !split.empty()) {
        return split;
    }
    // As WMT's are named.
    const std::string word = splitWordIn(caseless(stem).starts_with("news") ? stem.substr(4) : stem);
    return std::ranges::count_if(nameParts(stem), isSplitName) > 1 ? "" : word;
}

bool isOfSubset(std::string_view path, std::string_view subset)
{
    const auto spaced = [](std::string_view text) {
        std::string words = caseless(text);
        std::ranges::replace(words, '/', ' ');
        return fmt::format(" {} ", fmt::join(nameParts(words), " "));
    };
    return spaced(path).find(spaced(subset)) != std::string::npos;
}

} // namespace headroom
