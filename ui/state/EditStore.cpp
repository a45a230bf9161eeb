#include "ui/state/EditStore.h"

#include "core/DataSources.h"
#include "core/Error.h"
#include "formats/AtomicWrite.h"
#include "formats/Sha256.h"
#include "system/Folders.h"

#include <atomic>

namespace fs = std::filesystem;

namespace headroom {
namespace {

constexpr int FormatVersion = 1;

/// Changes that any store has yet to write. Data and Results each have a store, over the same files.
std::atomic<int>& unwritten()
{
    static std::atomic<int> count = 0;
    return count;
}

/// The same however the source is reached: through a link, or with a slash at its end.
fs::path fileOf(const FirstSource& source)
{
    std::string key = source.path;
    if (!isRemote(key) && key != DemoSource) {
        std::error_code error;
        const fs::path real = fs::canonical(key, error);
        key = error ? key : real.string();
    }
    key += '\n' + source.subset;
    return dataFolder() / "edits" / (Sha256().add(std::as_bytes(std::span(key))).finish().substr(0, 32) + ".json");
}

/// Pairs are lists, since reading an object that keeps its order takes time by the square of its size.
Json listOf(const std::map<std::string, std::string>& pairs)
{
    Json list = Json::array();
    for (const auto& [from, to] : pairs) {
        list.push_back(Json::array({from, to}));
    }
    return list;
}

std::map<std::string, std::string> pairsIn(const Json& list)
{
    std::map<std::string, std::string> pairs;
    for (const Json& pair : list) {
        pairs.emplace(pair.at(0).get<std::string>(), pair.at(1).get<std::string>());
    }
    return pairs;
}

DataEdits readEdits(const fs::path& file)
{
    if (std::error_code ignored; !fs::exists(file, ignored)) {
        return {};
    }
    const Json json = readJsonFile(file);
    try {
        if (json.at("format_version") != FormatVersion) {
            throw badInput("The format_version of {} is {}, and this release of Headroom reads {}.", file.string(),
                           toText(json.at("format_version")), FormatVersion);
        }
        return {.excluded = json.at("exclude").get<std::set<std::string>>(),
                .relabelled = pairsIn(json.at("relabel")),
                .renamed = pairsIn(json.at("rename_classes"))};
    } catch (const Json::exception&) {
        throw badInput("{} is damaged: it does not hold lists of edits.", file.string());
    }
}

void writeChange(const FirstSource& source, const DataEdits& before, const DataEdits& after)
{
    const fs::path file = fileOf(source);
    DataEdits kept = before;
    try {
        kept = readEdits(file);
    } catch (const Error&) {
        moveIntoPlace(file, fs::path(file).replace_extension(".unread.json"));
    }
    kept.follow(before, after);
    const Json json{{"format_version", FormatVersion},
                    {"path", source.path},
                    {"subset", source.subset},
                    {"exclude", kept.excluded},
                    {"relabel", listOf(kept.relabelled)},
                    {"rename_classes", listOf(kept.renamed)}};
    createFolder(file.parent_path());
    writeFileAtomically(file, toText(json) + '\n');
}

} // namespace

FirstSource firstSourceOf(const Options& options)
{
    const Json sources = sourceObjects(options.value("data"));
    if (sources.empty()) {
        return {};
    }
    return {.path = sources.front().at("path").get<std::string>(),
            .subset = memberOr(sources.front(), "subset", options.text("subset"))};
}

EditStore::EditStore()
{
    m_writer.setMaxThreadCount(1);
}

DataEdits EditStore::recall(const FirstSource& source)
{
    for (int count = unwritten(); count > 0; count = unwritten()) {
        unwritten().wait(count);
    }
    return readEdits(fileOf(source));
}

void EditStore::record(const FirstSource& source, DataEdits before, DataEdits after)
{
    ++unwritten();
    m_writer.start([this, source, before = std::move(before), after = std::move(after)] {
        try {
            writeChange(source, before, after);
        } catch (const std::exception& error) {
            Q_EMIT failed(QString::fromUtf8(error.what()));
        }
        --unwritten();
        unwritten().notify_all();
    });
}

} // namespace headroom
