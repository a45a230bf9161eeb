#include "ui/shell/Opening.h"

#include "audio/Decoder.h"
#include "core/DataSources.h"
#include "core/HubAddress.h"
#include "core/OptionTable.h"
#include "core/RunFile.h"
#include "core/Spelling.h"
#include "image/ImageFile.h"
#include "runs/RunFolder.h"
#include "ui/state/Strings.h"

#include <QFile>

namespace fs = std::filesystem;

namespace headroom {
namespace {

/// Only a run.json with many edits is longer, and it starts with its format_version.
constexpr qint64 LongestOptionsFile = 1 << 20;

/// `data` is the run's, or it holds a table's rows, as in {"data": [{"wav": "a.wav", "labels": "dog"}]}.
bool holdsRows(const Json& data)
{
    if (!data.is_array() || data.empty() || !data.front().is_object()) {
        return false;
    }
    const Json path = memberOr(data.front(), "path", Json());
    return !path.is_string() || hasAudioExtension(path.get<std::string>()) || hasImageSuffix(path.get<std::string>());
}

/// A table is a list of rows, lines of them, or an object of rows or of columns. Options are single values.
bool isJsonTable(const QString& path)
{
    QFile file(path);
    const QByteArray start = file.open(QIODevice::ReadOnly) ? file.read(LongestOptionsFile) : QByteArray();
    if (start.size() == LongestOptionsFile) {
        return !start.left(100).contains("\"format_version\"");
    }
    Json json;
    try {
        json = parseJson(start.toStdString(), path.toStdString());
    } catch (const Error&) {
        return Json::accept(start.left(start.indexOf('\n')).toStdString());
    }
    if (!json.is_object() || json.contains("data")) {
        return json.is_array() || holdsRows(json.is_object() ? json.at("data") : Json());
    }
    bool hasRows = false;
    for (const auto& [name, value] : json.items()) {
        if (!value.is_structured() && findOption(withUnderscores(name)) != nullptr) {
            return false;
        }
        hasRows = hasRows || value.is_structured();
    }
    return hasRows;
}

Json sourceOf(const QString& path)
{
    const std::string name = path.toStdString();
    std::error_code ignored;
    return fs::exists(name, ignored) ? Json(name) : hubSource(name).value_or(Json(name));
}

} // namespace

Opened examine(const QStringList& paths)
{
    Opened opened;
    const QString only = paths.size() == 1 ? paths.front() : QString();
    const fs::path path = only.toStdString();
    if (!only.isEmpty() && RunFolder::isRunFolder(path)) {
        opened.run = RunFolder(path).summary().status;
    } else if (only.endsWith(".json", Qt::CaseInsensitive) && !isJsonTable(only)) {
        opened.options = readRunFile(path, {.onNotice = [&opened](const Notice& notice) {
                                         opened.warnings << toQString(notice.title + ". " + notice.detail);
                                     }});
    } else {
        Json sources = Json::array();
        for (const QString& one : paths) {
            sources.push_back(sourceOf(one));
        }
        opened.sources = toSources(sources);
    }
    return opened;
}

} // namespace headroom
