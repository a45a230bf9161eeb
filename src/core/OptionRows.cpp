#include "core/OptionRows.h"

#include <utility>

namespace headroom {
namespace optionrows {

using enum OptionType;

Rows memory()
{
    return {
        {.name = "device",
         .type = Text,
         .label = "Device",
         .help = "auto, cpu, cuda or cuda:N. auto takes a GPU if there is one.",
         .fallback = "auto"},
        {.name = "memory_budget",
         .type = Size,
         .label = "RAM budget",
         .help = "The most RAM that Headroom may hold, window included. auto is what is free, less a margin.",
         .allowsAuto = true},
        {.name = "vram_budget",
         .type = Size,
         .label = "VRAM budget",
         .help = "The most that Headroom may hold on the GPU. auto is what is free, less a margin.",
         .allowsAuto = true},
        {.name = "micro_batch_size",
         .type = Integer,
         .label = "Micro-batch size",
         .help = "The most examples in memory at once. Gradients are added up over the batch.",
         .minimum = 1,
         .maximum = 1'000'000,
         .allowsAuto = true},
        {.name = "eval_batch_size",
         .type = Integer,
         .label = "Evaluation batch size",
         .help = "Examples evaluated at once.",
         .minimum = 1,
         .maximum = 1'000'000,
         .allowsAuto = true},
        {.name = "gradient_checkpointing",
         .type = Flag,
         .label = "Recompute activations",
         .help = "Compute each block again in the backward pass, instead of keeping its activations.",
         .allowsAuto = true},
        {.name = "optimizer_offload",
         .type = Flag,
         .label = "Offload the optimizer",
         .help = "Keep the optimizer's state in RAM for a GPU run, or on disk for a CPU run.",
         .allowsAuto = true},
        {.name = "threads",
         .type = Integer,
         .label = "Threads",
         .help = "CPU threads for the model. auto takes one for each usable core.",
         .minimum = 1,
         .maximum = 1024,
         .allowsAuto = true},
        {.name = "fp16",
         .type = Flag,
         .label = "Mixed precision, fp16",
         .help = "Compute in 16-bit floats, with loss scaling. fp32 is used where the device would be slower.",
         .fallback = false},
        {.name = "bf16",
         .type = Flag,
         .label = "Mixed precision, bf16",
         .help = "Compute in bfloat16. fp32 is used where the device would be slower.",
         .fallback = false},
    };
}

Rows output()
{
    return {
        {.name = "output_dir",
         .type = Path,
         .label = "Run folder",
         .help = "Where the run is written. Unset, it is a new folder among your runs."},
        {.name = "seed",
         .type = Integer,
         .label = "Seed",
         .help = "Fixes the split, the order, the augmentation and fresh weights.",
         .fallback = 42,
         .minimum = 0},
    };
}

} // namespace optionrows

std::span<const OptionSpec> optionTable()
{
    using namespace optionrows;
    static const Rows table = [] {
        Rows all;
        const auto add = [&all](OptionGroup group, Rows rows) {
            for (OptionSpec& row : rows) {
                row.group = group;
                all.push_back(std::move(row));
            }
        };
        add(OptionGroup::Data, data());
        add(OptionGroup::Audio, audio());
        add(OptionGroup::Text, text());
        add(OptionGroup::Image, image());
        add(OptionGroup::Model, model());
        add(OptionGroup::Training, training());
        add(OptionGroup::Schedule, schedule());
        add(OptionGroup::Evaluation, evaluation());
        add(OptionGroup::Augmentation, augmentation());
        add(OptionGroup::Memory, memory());
        add(OptionGroup::Output, output());
        return all;
    }();
    return table;
}

} // namespace headroom
