#include "app/Command.h"
#include "app/FollowRun.h"
#include "app/RunOptions.h"

namespace headroom {
namespace {

int train(const Arguments& arguments, const Context& context)
{
    const Options options = runOptions(arguments, context.job);
    return followRun([&](RunControl& control) { return context.engine.train(options, control, context.job); }, {},
                     arguments, context);
}

} // namespace

Command trainCommand()
{
    return {.name = "train",
            .summary = "Trains a model, in a new run folder.",
            .parameters = {runFileParameter()},
            .listsOption = isRunOption,
            .run = train,
            .isShared = true};
}

} // namespace headroom
