#include "runs/Suspects.h"

#include "app/Command.h"
#include "core/Units.h"
#include "runs/RunStory.h"

#include <fmt/ranges.h>

#include <charconv>

namespace headroom {
namespace {

constexpr std::int64_t UsualCount = 40;

std::int64_t countWanted(const Arguments& arguments)
{
    if (!arguments.has("--top")) {
        return UsualCount;
    }
    const std::string text = arguments.text("--top");
    std::int64_t count = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
    if (error != std::errc() || end != text.data() + text.size() || count < 1) {
        throw badInput("--top takes a whole number from 1 up, and not \"{}\".", text);
    }
    return count;
}

Json toJson(const Verdict& verdict, const VerdictSource& source)
{
    const auto nameOf = [&](int label) {
        return label == NoClass ? Json() : Json(source.predictions.classes.at(label));
    };
    const KnownExample example = source.examples.at(verdict.row);
    return {{"id", example.entry.id},
            {"labels", example.labels},
            {"label", nameOf(verdict.label)},
            {"probability", verdict.labelProbability},
            {"predicted", nameOf(verdict.predicted)},
            {"confidence", verdict.confidence},
            {"run_dir", source.examples.run().string()}};
}

Json toJson(const Suspects& suspects)
{
    Json json{{"examples", suspects.examples},
              {"folds", suspects.folds},
              {"runs", Json::array()},
              {"suspects", Json::array()}};
    for (const VerdictSource& source : suspects.list.sources) {
        json["runs"].push_back({{"run_dir", source.examples.run().string()},
                                {"step", source.step},
                                {"examples", source.predictions.reader->size()}});
    }
    for (const Verdict& verdict : suspects.list.verdicts) {
        json["suspects"].push_back(toJson(verdict, suspects.list.sources.at(verdict.source)));
    }
    return json;
}

std::string describe(const Verdict& verdict, const VerdictSource& source)
{
    const KnownExample example = source.examples.at(verdict.row);
    return fmt::format("{:7.3f}%  {}: labelled {}; the model says {}", 100 * verdict.labelProbability, example.entry.id,
                       fmt::join(example.labels, " + "), describeOpinion(verdict, source.predictions.classes));
}

int listSuspects(const Arguments& arguments, const Context& context)
{
    const Suspects suspects = findSuspects(arguments.text("RUN_DIR"), countWanted(arguments), context.job);
    const std::vector<VerdictSource>& sources = suspects.list.sources;
    if (std::ssize(sources) < suspects.folds) {
        context.console.tell({.severity = Severity::Warning,
                              .title = fmt::format("Only {} of {} folds have finished", sources.size(), suspects.folds),
                              .detail = "The examples that the others hold out are not among these."});
    }
    if (arguments.wantsJson()) {
        context.console.print(toText(toJson(suspects), 2));
        return 0;
    }
    Fields fields{{"Held out", countOf(suspects.examples, "example")}};
    for (const VerdictSource& source : sources) {
        fields.emplace_back("Lowest loss", fmt::format("{} of {}", checkpointName(source.step),
                                                       source.examples.run().filename().string()));
    }
    context.console.print(formatFields(fields) + "\n\n  Belief  Example");
    for (const Verdict& verdict : suspects.list.verdicts) {
        context.console.print(describe(verdict, sources.at(verdict.source)));
    }
    return 0;
}

} // namespace

Command suspectsCommand()
{
    return {
        .name = "suspects",
        .summary = "Lists the held-out examples whose labels a classifier believes least.",
        .parameters = {{.name = "RUN_DIR", .help = "A run's folder. Any fold of a cross-validation stands for all."},
                       {.name = "--top",
                        .kind = CommandParameter::Kind::Optional,
                        .value = "N",
                        .help = "How many to list. [40]"}},
        .run = listSuspects};
}

} // namespace headroom
