#include "app/Command.h"
#include "app/FollowRun.h"
#include "core/RunFile.h"
#include "runs/RunFolder.h"

namespace headroom {
namespace {

int resume(const Arguments& arguments, const Context& context)
{
    const Options changes = readFlags(arguments.flags, context.job);
    const RunFolder run(arguments.text("RUN_DIR"));
    return followRun(
        [&](RunControl& control) { return context.engine.resume(run.path(), changes, control, context.job); },
        run.path(), arguments, context);
}

} // namespace

Command resumeCommand()
{
    return {.name = "resume",
            .summary = "Carries a run on from its last whole checkpoint.",
            .parameters = {{.name = "RUN_DIR", .help = "The run's folder."}},
            .listsOption =
                [](const OptionSpec& spec) {
                    return (spec.group == OptionGroup::Memory && spec.inForm) || spec.name == "num_train_epochs" ||
                           spec.name == "max_steps" || spec.name == "learning_rate" || spec.name == "data";
                },
            .run = resume,
            .isShared = true};
}

} // namespace headroom
