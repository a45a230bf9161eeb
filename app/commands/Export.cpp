#include "runs/Export.h"

#include "app/Command.h"
#include "runs/CheckpointDamage.h"
#include "runs/Destination.h"

namespace headroom {
namespace {

int exportModel(const Arguments& arguments, const Context& context)
{
    const RunFolder run(arguments.text("RUN_DIR"));
    warnOfUnlistedCheckpoints(run, context.job);
    const Checkpoint checkpoint = run.checkpoint(arguments.text("--checkpoint"));
    const std::string folder = resolved(arguments.text("--to")).string();
    const ExportCheck check =
        exportCheckpoint(checkpoint, arguments.text("--to"), arguments.has("--overwrite"), context.job);
    if (arguments.wantsJson()) {
        const Json checked = {{"files", check.files},
                              {"bytes", check.bytes},
                              {"tensors", check.tensors},
                              {"json_files", check.jsonFiles}};
        context.console.print(toText({{"path", folder},
                                      {"step", checkpoint.step},
                                      {"metrics", toJson(checkpoint.metrics)},
                                      {"checked", checked}},
                                     2));
        return 0;
    }
    Fields fields{{"Exported", folder}, {"Step", std::to_string(checkpoint.step)}};
    if (!checkpoint.metrics.empty()) {
        fields.emplace_back("Scores", formatScores(checkpoint.metrics));
    }
    fields.emplace_back("Checked", describe(check));
    context.console.print(formatFields(fields));
    return 0;
}

} // namespace

Command exportCommand()
{
    using enum CommandParameter::Kind;
    return {.name = "export",
            .summary = "Writes a run's model as a Hugging Face model folder.",
            .parameters = {{.name = "RUN_DIR", .help = "The run's folder."},
                           {.name = "--to", .value = "DIR", .help = "A new or empty folder."},
                           {.name = "--checkpoint",
                            .kind = Optional,
                            .value = "WHICH",
                            .help = "best, last or a step. Without it, as the run's load_best_model_at_end says."},
                           {.name = "--overwrite", .kind = Switch, .help = "Replace the model that DIR holds."}},
            .run = exportModel};
}

} // namespace headroom
