// index.jsonl: a header line, then a line for each entry. Runs store it, so a change needs a new version.
// The texts that the run uses lie beside it, in index.texts.

#include "core/DataSources.h"
#include "core/Json.h"
#include "core/WholeNumbers.h"
#include "data/EntryReader.h"
#include "data/Location.h"
#include "data/MovedData.h"
#include "data/Names.h"
#include "data/OpenDataset.h"
#include "data/images/FrozenImages.h"
#include "data/images/PictureReader.h"
#include "data/parquet/Rows.h"
#include "data/parquet/ShardFingerprint.h"
#include "data/texts/FrozenTexts.h"
#include "formats/AtomicWrite.h"
#include "image/ImageFile.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <map>
#include <set>

namespace fs = std::filesystem;

namespace headroom {
namespace {

constexpr int FormatVersion = 1;
/// Adds the task, and its texts or images. An index that has neither keeps the first, which earlier releases read.
constexpr int TaskFormatVersion = 2;

/// In the order of Split's values.
constexpr std::array<std::string_view, 3> Uses{"train", "validation", "unused"};
/// Likewise, of Portion's.
constexpr std::array<std::string_view, 4> Portions{"file", "window", "row", "line"};

/// A name that is not UTF-8 cannot be a JSON string, and is kept as a list of bytes.
Json pathToJson(const std::string& path)
{
    return isUtf8(path) ? Json(path) : Json(std::vector<std::uint8_t>(path.begin(), path.end()));
}

std::string pathFromJson(const Json& json)
{
    if (!json.is_array()) {
        return json.get<std::string>();
    }
    const auto bytes = wholeNumbers<std::uint8_t>(json);
    return {bytes.begin(), bytes.end()};
}

/// By the ids of local shards. A row is known only by its place, so a shard that was written again would give its
/// sounds the labels of others.
using Fingerprints = std::map<std::string, std::string>;

/// Empty for a shard that cannot be read, whose rows are skipped when they come up.
std::string fingerprintOf(const Dataset& dataset, std::string_view shard)
{
    try {
        return shardFingerprint(locationOf(dataset.root, shard));
    } catch (const Error&) {
        return {};
    }
}

Json shardsOf(const Dataset& dataset)
{
    std::set<std::string_view> files;
    for (const Entry& entry : dataset.entries) {
        if (entry.portion == Portion::Row && entry.split != Split::Unused) {
            files.insert(entry.file());
        }
    }
    Json shards = Json::array();
    for (const std::string_view file : files) {
        if (!isRemote(locationOf(dataset.root, file))) {
            shards.push_back({{"id", pathToJson(std::string(file))}, {"fingerprint", fingerprintOf(dataset, file)}});
        }
    }
    return shards;
}

void requireSameShards(const Dataset& dataset, const Fingerprints& frozen)
{
    for (const auto& [shard, then] : frozen) {
        if (const std::string now = fingerprintOf(dataset, shard); !now.empty() && now != then) {
            throw badInput("{} has changed since the run began, so its rows may no longer go with the run's labels. "
                           "Put the old file back, or start a new run.",
                           fs::path(locationOf(dataset.root, shard)).lexically_normal().string());
        }
    }
}

Json headerOf(const Dataset& dataset)
{
    return {{"format_version", dataset.texts || dataset.images ? TaskFormatVersion : FormatVersion},
            {"title", dataset.title},
            {"source", pathToJson(dataset.source.string())},
            {"root", pathToJson(dataset.root.string())},
            {"layout", dataset.layout},
            {"split_method", dataset.splitMethod},
            {"synthetic", dataset.synthetic},
            {"input_column", dataset.roles.input},
            {"label_column", dataset.roles.label},
            {"group_column", dataset.roles.group},
            {"fold_column", dataset.roles.fold},
            {"name_pattern", dataset.roles.namePattern},
            {"eval_fold", dataset.roles.evalFolds},
            {"classes", dataset.classes},
            {"multi_label", dataset.multiLabel},
            {"background_label", dataset.backgroundLabel},
            {"sources", dataset.sourceTitles},
            {"shards", shardsOf(dataset)},
            {"entries", dataset.entries.size()}};
}

Dataset datasetFrom(const Json& header)
{
    const auto text = [&](const char* key) { return header.at(key).get<std::string>(); };
    const auto texts = [&](const char* key) { return header.at(key).get<std::vector<std::string>>(); };
    Dataset dataset;
    dataset.title = text("title");
    dataset.source = pathFromJson(header.at("source"));
    dataset.root = pathFromJson(header.at("root"));
    dataset.layout = text("layout");
    dataset.splitMethod = text("split_method");
    dataset.synthetic = header.at("synthetic").get<bool>();
    dataset.roles = {.input = text("input_column"),
                     .label = text("label_column"),
                     .group = text("group_column"),
                     .fold = text("fold_column"),
                     .namePattern = text("name_pattern"),
                     .evalFolds = texts("eval_fold")};
    dataset.classes = texts("classes");
    dataset.multiLabel = memberOr(header, "multi_label", false);
    dataset.backgroundLabel = memberOr(header, "background_label", std::string());
    dataset.sourceTitles = memberOr(header, "sources", std::vector{dataset.title});
    return dataset;
}

Json lineOf(const Entry& entry, std::int64_t textPlace)
{
    Json line{{"id", pathToJson(entry.id)}, {"block", entry.block},
              {"label", entry.label},       {"use", Uses.at(static_cast<std::size_t>(entry.split))},
              {"split", entry.splitName},   {"group", entry.group},
              {"fold", entry.fold}};
    if (entry.image.pixels() > 0) {
        line.update({{"width", entry.image.width}, {"height", entry.image.height}, {"mask", pathToJson(entry.mask)}});
    } else {
        line.update({{"sample_rate", entry.audio.sampleRate},
                     {"channels", entry.audio.channels},
                     {"frames", entry.audio.frames}});
    }
    if (entry.portion != Portion::File) {
        line["portion"] = Portions.at(static_cast<std::size_t>(entry.portion));
        line["start"] = entry.start;
    }
    if (entry.estimated) {
        line["estimated"] = true;
    }
    if (entry.source > 0) {
        line["source"] = entry.source;
    }
    if (!entry.otherLabels.empty()) {
        line["other_labels"] = entry.otherLabels;
    }
    if (textPlace >= 0) {
        line["text"] = textPlace;
        line["text_bytes"] = entry.textBytes;
    }
    return line;
}

Entry entryFrom(const Json& line, const Dataset& dataset, const std::string& origin)
{
    const auto* use = std::ranges::find(Uses, line.at("use").get<std::string>());
    const auto* portion = std::ranges::find(Portions, memberOr(line, "portion", std::string(Portions.front())));
    Entry entry{.id = pathFromJson(line.at("id")),
                .block = wholeNumber(line.at("block")),
                .label = wholeNumber<int>(line.at("label")),
                .split = static_cast<Split>(use - Uses.begin()),
                .splitName = line.at("split").get<std::string>(),
                .group = line.at("group").get<std::string>(),
                .fold = line.at("fold").get<std::string>(),
                .portion = static_cast<Portion>(portion - Portions.begin()),
                .estimated = memberOr(line, "estimated", false),
                .source = wholeOr<int>(line, "source", 0),
                .start = wholeOr(line, "start", 0),
                .otherLabels = wholeNumbers<int>(memberOr(line, "other_labels", Json())),
                .textPlace = wholeOr(line, "text", -1),
                .textBytes = wholeOr(line, "text_bytes", 0)};
    const bool segments = infoOf(dataset.task).segments;
    if (segments) {
        entry.image = {.width = wholeNumber<int>(line.at("width")), .height = wholeNumber<int>(line.at("height"))};
        entry.mask = pathFromJson(line.at("mask"));
    } else {
        entry.audio = {.sampleRate = wholeNumber<int>(line.at("sample_rate")),
                       .channels = wholeNumber<int>(line.at("channels")),
                       .frames = wholeNumber(line.at("frames"))};
    }
    const auto isClass = [&](int label) { return label >= 0 && label < std::ssize(dataset.classes); };
    const bool labelsFit = (isClass(entry.label) || (entry.label == -1 && (segments || dataset.classes.empty()))) &&
                           std::ranges::all_of(entry.otherLabels, isClass);
    // eval_data comes after the sources that have titles.
    const bool placeFits = portion != Portions.end() && entry.start >= 0 && entry.source >= 0 &&
                           entry.source <= std::ssize(dataset.sourceTitles);
    const bool textFits = (entry.textPlace >= 0) == (dataset.texts && entry.split != Split::Unused);
    const bool soundFits = (entry.audio.sampleRate > 0) == infoOf(dataset.task).hears && entry.audio.frames >= 0;
    const bool sizeFits =
        (std::min(entry.image.width, entry.image.height) > 0) == segments && entry.image.pixels() <= MostImagePixels;
    if (use == Uses.end() || !labelsFit || !placeFits || !textFits || !soundFits || !sizeFits) {
        throw badInput("{} is damaged: its use, label, place or {} is out of range.", origin,
                       segments ? "size" : "sample rate");
    }
    return entry;
}

/// It has no readers yet.
Dataset readIndex(const fs::path& file, Fingerprints& shards)
{
    std::ifstream input(file, std::ios::binary);
    std::string line;
    if (!std::getline(input, line)) {
        throw badInput("{} is missing or empty. Expected the index of the run's examples.", file.string());
    }
    std::string origin = file.string();
    try {
        const Json header = parseJson(line, origin);
        const auto version = wholeNumber<int>(header.at("format_version"));
        if (version != FormatVersion && version != TaskFormatVersion) {
            throw badInput("{} has format {}, and this version of Headroom reads formats {} and {}.", origin, version,
                           FormatVersion, TaskFormatVersion);
        }
        Dataset dataset = datasetFrom(header);
        if (version == TaskFormatVersion) {
            (header.contains("images") ? thawImages : thawTexts)(dataset, file, header);
        }
        for (const Json& shard : memberOr(header, "shards", Json::array())) {
            shards[pathFromJson(shard.at("id"))] = shard.at("fingerprint").get<std::string>();
        }
        const auto expected = wholeNumber<std::size_t>(header.at("entries"));
        while (std::getline(input, line)) {
            origin = fmt::format("Entry {} of {}", dataset.entries.size() + 1, file.string());
            dataset.entries.push_back(entryFrom(parseJson(line, origin), dataset, origin));
        }
        if (dataset.entries.size() != expected) {
            throw badInput("{} is damaged: expected {} entries, found {}.", file.string(), expected,
                           dataset.entries.size());
        }
        return dataset;
    } catch (const Json::exception& error) {
        throw badInput("{} is damaged: {}.", origin, error.what());
    }
}

} // namespace

void freezeIndex(const Dataset& dataset, const fs::path& file)
{
    Json header = headerOf(dataset);
    if (dataset.images) {
        freezeImages(dataset, header);
    }
    const std::vector<std::int64_t> textPlaces = freezeTexts(dataset, file, header);
    std::string text = toText(header) + '\n';
    for (std::size_t row = 0; row < dataset.entries.size(); ++row) {
        text += toText(lineOf(dataset.entries[row], textPlaces[row]));
        text += '\n';
    }
    writeFileAtomically(file, text);
}

Dataset thawIndex(const fs::path& file, const Options& options)
{
    Fingerprints shards;
    Dataset dataset = readIndex(file, shards);
    if (infoOf(dataset.task).reads()) {
        return dataset;
    }
    // A remote root names its commit, so it never moves.
    const std::vector<std::string> paths = sourcePaths(options);
    followData(dataset,
               paths.empty() || isRemote(paths.front()) || isRemote(dataset.root.native()) ? "" : paths.front());
    requireSameShards(dataset, shards);
    if (dataset.images) {
        ImageData images = *dataset.images;
        images.reader = std::make_shared<PictureReader>(dataset.root);
        dataset.images = std::make_shared<const ImageData>(std::move(images));
    } else {
        dataset.reader = entryReader(dataset.root);
    }
    if (std::ranges::find(dataset.entries, Portion::Row, &Entry::portion) != dataset.entries.end()) {
        loadRowLibraries();
    }
    return dataset;
}

} // namespace headroom
