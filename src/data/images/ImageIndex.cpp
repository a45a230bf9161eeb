#include "data/images/ImageIndex.h"

#include "core/DataSources.h"
#include "core/Units.h"
#include "data/Location.h"
#include "data/Names.h"
#include "data/images/MaskClasses.h"
#include "data/images/PairChecks.h"
#include "data/images/PictureFolders.h"
#include "data/layouts/Layout.h"
#include "data/parquet/Rows.h"

#include <algorithm>
#include <regex>
#include <set>

namespace headroom {

struct MaskContents {
    ImageData data; ///< with no pixels counted
    std::vector<std::string> classes;
    std::vector<std::vector<ValueCount>> counts; ///< an entry each, by the keys of `data.labelOfValue`
};

namespace {

/// Those of the first source that has any. The others must not contradict them.
ClassNames namesOf(std::span<const SourceClips> sources, std::vector<Problem>& problems)
{
    const auto first =
        std::ranges::find_if(sources, [](const SourceClips& each) { return !each.names.classes.empty(); });
    if (first == sources.end()) {
        return {};
    }
    for (const SourceClips& source : std::span(first + 1, sources.end())) {
        const auto areAlike = [](const NamedClass& one, const NamedClass& other) {
            return one.number == other.number && looseName(one.name) == looseName(other.name);
        };
        const auto [ours, theirs] = std::ranges::mismatch(first->names.classes, source.names.classes, areAlike);
        if (ours != first->names.classes.end() && theirs != source.names.classes.end()) {
            problems.push_back({.kind = "class_names_differ",
                                .item = source.title,
                                .message = fmt::format("{} has {} as class {}, where {} has {} as class {}. If their "
                                                       "masks do agree, choose one file of names with class_names.",
                                                       source.title, theirs->name, theirs->number, first->title,
                                                       ours->name, ours->number),
                                .severity = Severity::Error});
        }
    }
    return first->names;
}

/// Rows of one group are read together, unless all of them fit the cache.
void assignBlocks(std::span<ListedClip> clips, const PictureReader& reader)
{
    std::map<const SoundGroup*, std::int64_t> blocks;
    std::int64_t bytes = 0;
    for (ListedClip& clip : clips) {
        if (clip.entry.portion == Portion::Row) {
            const SoundGroup& group = reader.groupOf(clip.entry, PictureKind::Image);
            const auto [block, isNew] = blocks.try_emplace(&group, std::ssize(blocks));
            bytes += isNew ? group.bytes + reader.groupOf(clip.entry, PictureKind::Mask).bytes : 0;
            clip.entry.block = block->second;
        }
    }
    for (ListedClip& clip : clips) {
        clip.entry.block = bytes <= RowLimits().atHandBytes ? -1 : clip.entry.block;
    }
}

/// The ids of the images whose masks have a value that passes the test.
template <typename Test>
std::vector<std::string> idsWhere(std::span<const ListedClip> clips, const MaskContents& masks, const Test& test)
{
    std::vector<std::string> ids;
    for (std::size_t row = 0; row < clips.size(); ++row) {
        if (std::ranges::any_of(masks.counts[row], test)) {
            ids.push_back(clips[row].entry.id);
        }
    }
    return ids;
}

HeldValues heldValuesOf(const MaskContents& masks, MaskStyle style)
{
    if (style == MaskStyle::BlackAndWhite) {
        return {{0, 0}, {255, 0xFFFFFF}};
    }
    HeldValues held;
    for (const std::vector<ValueCount>& counts : masks.counts) {
        for (const ValueCount& count : counts) {
            held.try_emplace(count.value, count.colour);
        }
    }
    return held;
}

/// Other data sets borrow its layout, but seldom these names.
bool isNamedAsPascalVoc(const Dataset& dataset, const Entry& entry)
{
    static const std::regex names(R"(voc[-_ ]?20\d\d|vocdevkit|/20(0[7-9]|1[0-2])_\d{6}\.\w+$)", std::regex::icase);
    return dataset.layout == PascalVocLayout && std::regex_search(locationOf(dataset.root, entry.id), names);
}

/// Where custom classes have its folders' names too, higher values or a white foreground give them away.
bool mayBePascalVoc(const HeldValues& held, const ClassNames& names)
{
    const auto fits = [&](const auto& value) { return value.first < names.classes.size() || value.first == 255; };
    return std::ranges::all_of(held, fits) && held.upper_bound(0) != held.lower_bound(255);
}

/// Their pixels are ignored, which is a small loss unless they are most of all.
void checkColours(std::span<const ListedClip> clips, const MaskContents& masks, const ClassNames& names,
                  std::vector<Problem>& problems)
{
    std::set<std::uint32_t> known;
    for (const NamedClass& named : names.classes) {
        known.insert(packedColour(named.colour.value_or(Rgb())));
    }
    const auto isUnknown = [&](const ValueCount& count) { return !known.contains(count.value); };
    std::map<std::uint32_t, double> unknown;
    double lost = 0;
    double all = 0;
    for (const std::vector<ValueCount>& counts : masks.counts) {
        for (const ValueCount& count : counts) {
            all += count.pixels;
            if (isUnknown(count)) {
                lost += count.pixels;
                unknown[count.value] += count.pixels;
            }
        }
    }
    if (unknown.empty()) {
        return;
    }
    const std::uint32_t commonest =
        std::ranges::max_element(unknown, {}, [](const auto& each) { return each.second; })->first;
    const std::string others = unknown.size() > 1 ? " and " + countOf(std::ssize(unknown) - 1, "other") : "";
    reportTogether(
        problems,
        {.kind = "unknown_colour",
         .message = fmt::format("{} lacks the colour {}{}, so {:.2g}% of all pixels are ignored. Add any that "
                                "is a class, and name it void if it is none.",
                                names.file, colourName(commonest), others, 100 * lost / all),
         .severity = lost * 2 > all ? Severity::Error : Severity::Warning},
        idsWhere(clips, masks, isUnknown));
}

/// Signs that one value means different things in different masks.
void checkAgreement(std::span<const ListedClip> clips, const MaskContents& masks, const HeldValues& held,
                    std::vector<Problem>& problems)
{
    const auto holding = [&](std::uint32_t value) {
        return idsWhere(clips, masks, [value](const ValueCount& count) { return count.value == value; });
    };
    if (held.size() == 3 && held.contains(0) && held.contains(1) && held.contains(255) &&
        std::ranges::none_of(masks.counts, [](const auto& counts) {
            return counts.size() > 1 && counts.back().value == 255 && counts[counts.size() - 2].value == 1;
        })) {
        reportTogether(problems,
                       {.kind = "mixed_masks",
                        .message = "The mask holds 255 where others hold 1, and none holds both. Unless ignore_index "
                                   "says otherwise, 255 is ignored: if it is the foreground, save them all one way."},
                       holding(255));
    }
}

/// In masks/cat and masks/dog, beside one folder of images, the same foreground stands for different classes.
void checkMaskFolders(std::span<const ListedClip> clips, std::vector<Problem>& problems)
{
    std::map<std::string_view, std::vector<std::string>> byImageFolder;
    for (const ListedClip& clip : clips) {
        std::string folder;
        for (const std::filesystem::path& part : std::filesystem::path(clip.entry.mask).parent_path()) {
            const std::string name = withoutPlaces(part.string());
            folder += folder.empty() || name.empty() ? name : '/' + name;
        }
        byImageFolder[folderOfFile(clip.entry.id)].push_back(std::move(folder));
    }
    for (const auto& [images, ofMasks] : byImageFolder) {
        // A folder for each image is no class.
        if (const std::vector<std::string> folders = distinctNames(ofMasks);
            folders.size() > 1 && folders.size() < ofMasks.size()) {
            problems.push_back(
                {.kind = "mask_folders_merged",
                 .item = folders.front(),
                 .message = fmt::format("The masks in {} have one foreground, so all are read as the same class. If "
                                        "each folder is a class, save its masks with a value of their own.",
                                        listOfNames(folders))});
            return;
        }
    }
}

void checkEmptyClasses(const MaskClasses& classes, std::vector<Problem>& problems)
{
    std::vector<bool> isHeld(classes.names.size());
    for (const auto& [value, label] : classes.labelOfValue) {
        if (label != IgnoredPixel) {
            isHeld[label] = true;
        }
    }
    std::vector<std::string> empty;
    for (std::size_t label = 0; label < isHeld.size(); ++label) {
        if (!isHeld[label] && std::ranges::count(classes.ignored, classes.names[label]) == 0) {
            empty.push_back(classes.names[label]);
        }
    }
    if (!empty.empty()) {
        problems.push_back({.kind = "empty_class",
                            .item = empty.front(),
                            .message = fmt::format("No mask holds {}, which the model has but cannot learn: {}.",
                                                   countOf(std::ssize(empty), "class", "classes"), listOfNames(empty)),
                            .severity = Severity::Info,
                            .classes = empty});
    }
}

void settleClasses(Dataset& dataset, std::span<const ListedClip> clips, MaskContents& masks, MaskStyle style,
                   ClassNames names, const Options& options)
{
    const HeldValues held = heldValuesOf(masks, style);
    if (names.classes.empty() && style == MaskStyle::Values && isNamedAsPascalVoc(dataset, clips.front().entry) &&
        mayBePascalVoc(held, pascalVocNames())) {
        names = pascalVocNames();
    }
    MaskClasses classes = numberClasses(held, style == MaskStyle::Colours, names, options);
    std::ranges::move(classes.problems, std::back_inserter(dataset.problems));
    checkEmptyClasses(classes, dataset.problems);
    if (held.size() == 2) {
        checkMaskFolders(clips, dataset.problems);
    }
    if (style == MaskStyle::BlackAndWhite) {
        for (std::uint32_t level = 1; level < 255; ++level) {
            classes.labelOfValue[level] = classes.labelOfValue.at(level < 128 ? 0 : 255);
        }
    } else if (style == MaskStyle::Values) {
        checkAgreement(clips, masks, held, dataset.problems);
    } else if (names.hasColours()) {
        checkColours(clips, masks, names, dataset.problems);
    }
    masks.classes = std::move(classes.names);
    masks.data.labelOfValue = std::move(classes.labelOfValue);
    masks.data.namesClasses = classes.areNamed;
    masks.data.colours = std::move(classes.colours);
    masks.data.readsColours = style == MaskStyle::Colours;
}

} // namespace

std::shared_ptr<const MaskContents> scanImages(Dataset& dataset, std::vector<ListedClip>& clips,
                                               std::span<const SourceClips> sources, const Options& options,
                                               const Job& job)
{
    for (ListedClip& clip : clips) {
        clip.entry.estimated = isRemote(locationOf(dataset.root, clip.entry.id));
    }
    const auto reader = std::make_shared<PictureReader>(dataset.root);
    ClassNames names = namesOf(sources, dataset.problems);
    std::vector<PairFacts> facts = scanPairs(clips, *reader, job);
    const MaskStyle style = siftPairs(clips, facts, names, dataset.problems);
    if (clips.empty()) {
        return nullptr;
    }
    assignBlocks(clips, *reader);

    const auto masks = std::make_shared<MaskContents>();
    masks->data.reader = reader;
    for (std::size_t row = 0; row < clips.size(); ++row) {
        clips[row].entry.image = facts[row].image.size;
        clips[row].entry.digest = facts[row].digest;
        for (ValueCount& count : masks->counts.emplace_back(std::move(facts[row].census.values))) {
            count.value = style == MaskStyle::Colours ? count.colour : count.value;
        }
    }
    settleClasses(dataset, clips, *masks, style, std::move(names), options);
    return masks;
}

void labelImages(Dataset& dataset, const MaskContents& masks)
{
    ImageData data = masks.data;
    data.trainPixels.resize(masks.classes.size());
    data.validationPixels.resize(masks.classes.size());
    std::vector<std::string> blank;
    for (std::size_t row = 0; row < dataset.entries.size(); ++row) {
        Entry& entry = dataset.entries[row];
        std::vector<std::int64_t>& pixels = entry.split == Split::Train ? data.trainPixels : data.validationPixels;
        std::set<int> labels;
        for (const ValueCount& count : masks.counts[row]) {
            if (const PixelLabel label = data.labelOfValue.at(count.value); label != IgnoredPixel) {
                labels.insert(label);
                pixels[label] += entry.split == Split::Unused ? 0 : count.pixels;
            }
        }
        setLabels(entry, labels);
        if (labels.empty()) {
            blank.push_back(entry.id);
        }
    }
    reportTogether(
        dataset.problems,
        {.kind = "ignored_mask",
         .message = "Every pixel of the mask is ignored, so the image adds nothing to training or to a score.",
         .severity = Severity::Info},
        std::move(blank));
    dataset.classes = dataset.originalClasses = masks.classes;
    dataset.images = std::make_shared<const ImageData>(std::move(data));
}

} // namespace headroom
