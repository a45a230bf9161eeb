#include "engine/train/RankReport.h"

#include "core/Units.h"
#include "formats/AtomicWrite.h"
#include "runs/RanksFile.h"

#include <fmt/ranges.h>

namespace headroom {
namespace {

Json toJson(const RankReport::Memory& memory)
{
    return {{"budget_bytes", memory.budgetBytes},
            {"predicted_peak_bytes", memory.forecastBytes},
            {"peak_bytes", memory.peakBytes}};
}

RankReport::Memory memoryFromJson(const Json& json)
{
    return {.budgetBytes = json.at("budget_bytes"),
            .forecastBytes = json.at("predicted_peak_bytes"),
            .peakBytes = json.at("peak_bytes")};
}

Json toJson(const RankReport& report)
{
    return {{"host", report.host},          {"device", report.device},
            {"threads", report.threads},    {"micro_batch_size", report.microBatch},
            {"memory", toJson(report.ram)}, {"vram", toJson(report.vram)}};
}

} // namespace

std::vector<RankReport> gatherReports(Team& team, const RankReport& own)
{
    Json told = toJson(own);
    for (const RecoveryEvent& recovery : own.recoveries) {
        told["recoveries"].push_back(
            {{"phase", recovery.phase}, {"cause", recovery.cause}, {"change", recovery.change}});
    }
    std::vector<RankReport> reports;
    for (const Json& json : team.meet("reports", told) | std::views::take(team.leads() ? team.ranks() : 0)) {
        reports.push_back({.host = json.at("host"),
                           .device = json.at("device"),
                           .threads = json.at("threads"),
                           .microBatch = json.at("micro_batch_size"),
                           .ram = memoryFromJson(json.at("memory")),
                           .vram = memoryFromJson(json.at("vram"))});
        for (const Json& each : json.value("recoveries", Json::array())) {
            reports.back().recoveries.push_back(
                {.phase = each.at("phase"), .cause = each.at("cause"), .change = each.at("change")});
        }
    }
    return reports;
}

Notice noticeOf(const std::vector<RankReport>& reports)
{
    std::vector<std::string> lines;
    for (const RankReport& report : reports) {
        const bool onGpu = report.vram.budgetBytes > 0;
        const RankReport::Memory& memory = onGpu ? report.vram : report.ram;
        lines.push_back(fmt::format("Rank {}: {} of {}, {}; {} of {} forecast, within {}.", lines.size(), report.device,
                                    report.host, countOf(report.threads, "thread"), formatBytes(memory.forecastBytes),
                                    onGpu ? "VRAM" : "RAM", formatBytes(memory.budgetBytes)));
    }
    return {.title = fmt::format("Each batch is shared among {} ranks", reports.size()),
            .detail = fmt::to_string(fmt::join(lines, "\n"))};
}

void writeReports(const std::filesystem::path& run, const std::vector<RankReport>& reports)
{
    const std::filesystem::path file = run / RanksFile;
    if (reports.empty()) {
        std::error_code absent;
        std::filesystem::remove(file, absent);
        return;
    }
    Json all = Json::array();
    for (const RankReport& report : reports) {
        all.push_back(toJson(report));
    }
    writeFileAtomically(file, toText(all, 2) + '\n');
}

} // namespace headroom
