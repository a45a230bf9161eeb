#include "core/Json.h"
#include "formats/ZipArchive.h"
#include "tests/fuzz/replay/Seeds.h"
#include "tests/shards/ImageShardWriter.h"
#include "tests/shards/ShardWriter.h"
#include "tests/shards/TextShardWriter.h"
#include "tests/support/FileContent.h"
#include "tests/support/Paths.h"
#include "tests/support/Pictures.h"
#include "tests/support/Sounds.h"

#include <QByteArray>

// The seeds that come from tests/reference/fixtures, or from the writers of the other tests.

namespace fs = std::filesystem;

namespace headroom::fuzz {
namespace {

using test::contentOf;
using test::fixture;

Files entriesOf(const fs::path& zip)
{
    const File file(zip, File::Mode::Read);
    const ZipArchive archive(file);
    Files entries;
    const auto add = [&](const std::string& name) {
        const std::optional<ByteRange> bytes = archive.find(zip.stem() / name);
        if (bytes) {
            entries["archive/" + name] = bytes->size == 0 ? "" : ByteCursor(*bytes).text(bytes->size);
        }
        return bytes.has_value();
    };
    add("data.pkl");
    add("byteorder");
    for (int storage = 0; add(fmt::format("data/{}", storage));) {
        ++storage;
    }
    return entries;
}

void addSounds(Seeds& seeds)
{
    for (const fs::path& file : fs::directory_iterator(fixture("sounds"))) {
        seeds[file.filename()] = {{"sound", contentOf(file)}};
    }
    const test::ScratchFolder folder;
    for (const char* name : {"tone.wav", "tone.flac", "tone.ogg"}) {
        test::writeSound(folder / name, {test::tone(440, 0.02), test::tone(220, 0.02)});
        seeds[name] = {{"sound", contentOf(folder / name)}};
    }
    seeds["joined.ogg"] = {{"sound", contentOf(folder / "tone.ogg") + contentOf(folder / "tone.ogg")}};
}

void addShards(Seeds& seeds)
{
    using enum test::ShardStyle::Shape;
    const std::map<std::string, test::ShardStyle> styles{
        {"plain", {.codec = "uncompressed", .dictionary = false, .groupRows = 2, .classNames = {"dog", "cat"}}},
        {"dictionary", {.codec = "uncompressed", .labelLists = true}},
        {"snappy", {.pageRows = 2, .pageBytes = 100}},
        {"zstd", {.shape = Flat, .codec = "zstd", .pagesV2 = true}},
        {"delta", {.codec = "uncompressed", .dictionary = false, .delta = true}},
    };
    for (const auto& [name, style] : styles) {
        seeds[name + ".parquet"] = {{"train.parquet", test::shardBytes(test::soundRows(4, 16), style)}};
    }
    const std::string png = test::pngOf(test::stripedMask({.width = 4, .height = 2}, {0, 1}));
    seeds["images.parquet"] = {{"a.parquet", test::imageShardBytes({"image", "mask"}, {{png, png}, {png, png}})}};
    seeds["card"] = {
        {"en/train-0.parquet", test::pairShardBytes({{.en = "A dog.", .de = "Ein Hund.", .notes = {"a", "b"}},
                                                     {.en = "A cat.", .de = "Eine Katze."}})},
        {"README.md", "---\nconfigs:\n- config_name: en # the usual\n  default: true\n  data_files:\n"
                      "  - split: train\n    path: \"**/train-[0-9]*.parque?\"\n"
                      "- {config_name: 'de', data_dir: de, data_files: {test: [a, b]}}\n---\n# A card\n"}};
}

} // namespace

Files filesIn(const fs::path& folder)
{
    Files files;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        if (entry.is_regular_file()) {
            files[entry.path().lexically_relative(folder)] = contentOf(entry.path());
        }
    }
    return files;
}

Seeds safetensorsSeeds()
{
    const std::string whole = contentOf(fixture("formats/all.safetensors"));
    std::uint64_t length = 0;
    whole.copy(reinterpret_cast<char*>(&length), sizeof length);
    return {
        {"whole", {{"model.safetensors", whole}}},
        {"parts",
         {{"header.json", whole.substr(sizeof length, length)}, {"data", whole.substr(sizeof length + length)}}},
        {"one", {{"header.json", R"({"a":{"dtype":"I16","shape":[1,2],"data_offsets":[0,4]}})"}, {"data", "1234"}}},
        {"sharded", filesIn(fixture("formats/sharded-safetensors"))},
    };
}

Seeds torchSeeds()
{
    Seeds seeds{{"sharded", filesIn(fixture("formats/sharded-bin"))}};
    for (const std::string name : {"zip", "one-zip", "one-no-crc", "protocol4", "legacy", "one-legacy"}) {
        const fs::path file = fixture("formats") / (name + ".bin");
        seeds[name] = {{"pytorch_model.bin", contentOf(file)}};
        if (name.ends_with("zip")) {
            seeds[name + "-entries"] = entriesOf(file);
        }
    }
    return seeds;
}

Seeds tokenizerSeeds()
{
    Seeds seeds;
    for (const fs::directory_entry& entry : fs::directory_iterator(fixture("tokenizers"))) {
        if (entry.is_directory()) {
            Files& files = seeds[entry.path().filename()] = filesIn(entry.path());
            files["text"] = "Dr. Ho's  caf\u00e9 <mask> costs $3.50,\n\"\u4e2d\u6587\" e\u0301\u0302 \ufb01 </s> [SEP]";
        }
    }
    return seeds;
}

Seeds mediaSeeds()
{
    Seeds seeds;
    addSounds(seeds);
    addShards(seeds);
    const Json pictures = readJsonFile(fixture("images.json"));
    for (const auto& [name, picture] : pictures.items()) {
        seeds[name] = {{"picture", QByteArray::fromBase64(QByteArray::fromStdString(picture["file"])).toStdString()}};
    }
    return seeds;
}

} // namespace headroom::fuzz
