#include "data/Source.h"

#include "data/Demo.h"
#include "data/Names.h"
#include "data/parquet/ShardSources.h"
#include "data/tables/TableText.h"

#include <algorithm>
#include <array>

namespace fs = std::filesystem;

namespace headroom {
namespace {

constexpr std::string_view Expected = "a folder of sound files, texts or images, a table, or Parquet files";

/// A table in a folder such as meta/ describes the sound beside that folder. Any other folder's parent is left alone:
/// it might be the user's whole home.
fs::path rootOfTable(const fs::path& table)
{
    constexpr std::array<std::string_view, 8> Homes{"meta",   "metadata", "annotations", "labels",
                                                    "splits", "csv",      "tables",      "lists"};
    const fs::path folder = table.parent_path();
    const bool apart = std::ranges::find(Homes, caseless(folder.filename().string())) != Homes.end();
    return apart ? folder.parent_path() : folder;
}

Source tableSource(const fs::path& given, const Job& job)
{
    const bool isNamedSo = hasTableExtension(given) || caseless(given.extension().string()) == ".txt";
    if (!isNamedSo && (hasAudioExtension(given) || !fs::is_regular_file(given) || !looksLikeText(given))) {
        throw badInput("{} is {}. Expected {}.", given.string(),
                       hasAudioExtension(given) ? "a single sound file" : "not a kind of file that Headroom can read",
                       Expected);
    }
    // The table itself may be a link, as in the Hugging Face cache; its sound lies beside the link.
    const fs::path table = fs::canonical(fs::absolute(given).parent_path()) / given.filename();
    Source source{.path = table, .isTable = true, .tree = scanFolder(rootOfTable(table), job)};
    source.title = composed(source.tree.root.filename().string());
    source.tree.tables = {table.lexically_relative(source.tree.root).generic_string()};
    return source;
}

Source folderSource(const fs::path& given, const Job& job, std::size_t mostSounds = AllSounds)
{
    const fs::path folder = fs::canonical(given);
    Source source{
        .path = folder, .title = composed(folder.filename().string()), .tree = scanFolder(folder, job, mostSounds)};
    if (!source.tree.parquetFiles.empty()) {
        source.card = cardIn(folder);
    }
    return source;
}

} // namespace

Source findSource(const std::string& name, const Job& job, std::size_t mostSounds)
{
    if (name.empty()) {
        throw badInput("No data was named. Set data to {}, or to {}.", Expected, DemoSource);
    }
    if (name == DemoSource) {
        Source source = folderSource(demoFolder(job), job);
        source.title = "Demo (synthetic sounds)";
        source.synthetic = true;
        return source;
    }
    if (isRemote(name)) {
        return hubDatasetSource(name, job);
    }
    if (name.find("://") != std::string::npos) {
        throw badInput(
            "{} is not on this machine. Give a data set on the Hugging Face Hub as hf://datasets/OWNER/NAME, "
            "and download any other first.",
            name);
    }

    std::error_code error;
    const fs::file_status status = fs::status(name, error);
    if (status.type() == fs::file_type::not_found) {
        throw badInput("{} does not exist. Expected {}.", name, Expected);
    }
    if (error) {
        throw badInput("{} cannot be opened: {}.", name, error.message());
    }
    if (fs::is_directory(status)) {
        return folderSource(name, job, mostSounds);
    }
    return hasParquetExtension(name) ? shardSource(name) : tableSource(name, job);
}

bool isGenericFolderName(std::string_view name)
{
    constexpr std::array<std::string_view, 12> Names{"audio", "audios", "clips",      "data",    "files",  "flac",
                                                     "mp3",   "wav",    "recordings", "samples", "sounds", "wavs"};
    return std::ranges::find(Names, caseless(name)) != Names.end();
}

} // namespace headroom
