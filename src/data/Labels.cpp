#include "data/Labels.h"

#include "data/Names.h"

#include <algorithm>
#include <map>
#include <ranges>

namespace headroom {
namespace {

void addTrimmed(std::vector<std::string>& parts, std::string_view part)
{
    part.remove_prefix(std::min(part.find_first_not_of(' '), part.size()));
    if (!part.empty()) {
        parts.emplace_back(part.substr(0, part.find_last_not_of(' ') + 1));
    }
}

std::vector<std::string> partedAt(std::string_view text, char separator)
{
    std::vector<std::string> parts;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find(separator), text.size());
        addTrimmed(parts, text.substr(0, end));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return parts;
}

/// As pandas saves a list.
bool isBracketed(std::string_view cell)
{
    return cell.starts_with('[') && cell.ends_with(']');
}

/// Of what is between the brackets. NumPy puts no commas between quoted items.
std::vector<std::string> itemsIn(std::string_view text)
{
    std::vector<std::string> items;
    for (std::size_t place = 0; (place = text.find_first_not_of(", \n", place)) != std::string_view::npos; ++place) {
        const bool quoted = text[place] == '\'' || text[place] == '"';
        const char end = quoted ? text[place++] : ',';
        std::string item;
        for (; place < text.size() && text[place] != end; ++place) {
            place += quoted && text[place] == '\\' && place + 1 < text.size() ? 1 : 0;
            item.push_back(text[place]);
        }
        addTrimmed(items, item);
    }
    return items;
}

std::vector<std::string> labelsIn(std::string_view cell, char separator)
{
    return isBracketed(cell) ? itemsIn(cell.substr(1, cell.size() - 2)) : partedAt(cell, separator);
}

/// The comma comes last, since labels such as "Chicken, rooster" hold one.
template <typename Cells>
char separatorAmong(Cells cells)
{
    const auto uses = [&](char mark) {
        return std::ranges::count_if(cells, [mark](std::string_view cell) {
            return !isBracketed(cell) && cell.find(mark) != std::string_view::npos;
        });
    };
    const char mark = std::ranges::max({';', '|'}, {}, uses);
    return uses(mark) > 0 ? mark : ',';
}

std::string_view cellOf(const ListedClip& clip)
{
    return clip.labels.empty() ? std::string_view() : clip.labels.front();
}

} // namespace

std::vector<std::string> splitLabels(std::string_view cell)
{
    return labelsIn(cell, separatorAmong(std::views::single(cell)));
}

void gatherLabels(std::vector<ListedClip>& clips, bool typedAsList)
{
    const char separator = separatorAmong(clips | std::views::transform(cellOf));
    ListedClip* first = nullptr;
    for (ListedClip& clip : clips) {
        clip.labels = typedAsList ? partedAt(cellOf(clip), ListSeparator) : labelsIn(cellOf(clip), separator);
        if (first != nullptr && first->entry.id == clip.entry.id) {
            first->labels.insert(first->labels.end(), clip.labels.begin(), clip.labels.end());
        } else {
            first = &clip;
        }
    }
    const auto repeats =
        std::ranges::unique(clips, {}, [](const ListedClip& clip) { return std::string_view(clip.entry.id); });
    clips.erase(repeats.begin(), repeats.end());
}

void checkForLabelLists(std::span<const std::string> classes, std::vector<Problem>& problems)
{
    const char separator = separatorAmong(classes);
    std::map<std::string, int> uses;
    for (const std::string& name : classes) {
        for (const std::string& part : labelsIn(name, separator)) {
            ++uses[part];
        }
    }
    const auto isShared = [&](const std::string& part) { return uses.at(part) > 1; };
    const auto list = std::ranges::find_if(classes, [&](const std::string& name) {
        const std::vector<std::string> labels = labelsIn(name, separator);
        return labels.size() > 1 && std::ranges::all_of(labels, isShared);
    });
    if (list != classes.end()) {
        problems.push_back(
            {.kind = "label_lists",
             .item = *list,
             .message = fmt::format("\"{}\" counts as one class, but looks like a list. If an example can have "
                                    "several labels, turn on multi_label.",
                                    *list),
             .classes = {*list}});
    }
}

void editLabels(std::vector<ListedClip>& clips, const Options& options, bool multiLabel)
{
    std::map<std::string, std::string> renamed;
    for (const auto& [from, to] : options.map("rename_classes")) {
        renamed.emplace(composed(from), composed(to));
    }
    const std::map<std::string, std::string> relabelled = options.map("relabel");
    for (ListedClip& clip : clips) {
        for (std::string& label : clip.labels) {
            if (const auto found = renamed.find(label); found != renamed.end()) {
                label = found->second;
            }
        }
        if (const auto found = relabelled.find(clip.entry.id); found != relabelled.end()) {
            const std::string cell = composed(found->second);
            clip.labels = multiLabel ? splitLabels(cell) : std::vector{cell};
        }
    }
}

std::set<std::string> classesNamed(const std::vector<std::string>& names, const std::vector<std::string>& present)
{
    std::set<std::string> kept;
    if (present.empty()) {
        return kept;
    }
    for (const std::string& name : names) {
        auto found = std::ranges::find(present, composed(name));
        if (found == present.end()) {
            found = std::ranges::find(present, looseName(name), looseName);
        }
        if (found == present.end()) {
            throw badInput("classes names \"{}\", but nothing has that label. The classes are {}.", name,
                           listOfNames(present));
        }
        kept.insert(*found);
    }
    return kept;
}

void keepClasses(std::vector<ListedClip>& clips, const std::set<std::string>& kept)
{
    if (kept.empty()) {
        return;
    }
    for (ListedClip& clip : clips) {
        std::erase_if(clip.labels, [&](const std::string& label) { return !kept.contains(label); });
    }
    std::erase_if(clips, [](const ListedClip& clip) { return clip.labels.empty(); });
}

} // namespace headroom
