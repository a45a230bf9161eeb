#include "app/Command.h"
#include "core/Units.h"
#include "runs/RunCatalog.h"
#include "runs/SweepReport.h"

#include <fmt/chrono.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace headroom {
namespace {

Json runsAsJson(const RunRecords& runs)
{
    Json json = {{"runs", Json::array()}, {"sweeps", Json::array()}};
    for (const auto& run : runs) {
        Json one = {{"name", run->name()},
                    {"note", run->notes.note},
                    {"model", run->readable ? run->options.value("model") : Json()},
                    {"data", run->options.value("data")},
                    {"started", fmt::format("{:%FT%TZ}", std::chrono::floor<std::chrono::seconds>(run->started))},
                    {"disk_bytes", run->bytes},
                    {"sweep", run->sweep ? toJson(*run->sweep) : Json()}};
        one.update(toJson(run->summary));
        json["runs"].push_back(one);
    }
    for (const SweepReport& sweep : sweepsAmong(runs)) {
        json["sweeps"].push_back(toJson(sweep));
    }
    return json;
}

std::string describeRuns(const RunRecords& runs)
{
    std::vector<std::vector<std::string>> rows;
    for (const auto& run : runs) {
        rows.push_back({run->name(), run->readable ? std::string(nameOf(run->summary.status)) : "unreadable",
                        run->readable ? modelTitleOf(run->options) : "", dataTitleOf(run->options), run->describeBest(),
                        describeAge(run->started), formatBytes(run->bytes), run->folder.string()});
    }
    return rows.empty() ? "There are no runs yet."
                        : formatColumns({"Name", "State", "Model", "Data", "Best", "Started", "Disk", "Folder"}, rows);
}

std::string describeSweeps(const RunRecords& runs)
{
    std::vector<std::string> texts;
    std::ranges::transform(sweepsAmong(runs), std::back_inserter(texts), describeSweep);
    return texts.empty() ? "There are no sweeps yet." : fmt::format("{}", fmt::join(texts, "\n\n"));
}

int listAll(const Arguments& arguments, const Context& context)
{
    const RunRecords runs = RunCatalog().list(context.job);
    if (arguments.wantsJson()) {
        context.console.print(toText(runsAsJson(runs), 2));
    } else {
        context.console.print(arguments.has("--sweeps") ? describeSweeps(runs) : describeRuns(runs));
    }
    return 0;
}

} // namespace

Command runsCommand()
{
    return {.name = "runs",
            .summary = "Lists your runs, newest first.",
            .parameters = {{.name = "--sweeps",
                            .kind = CommandParameter::Kind::Switch,
                            .help = "Give the tables of the grids and cross-validations instead."}},
            .run = listAll};
}

} // namespace headroom
