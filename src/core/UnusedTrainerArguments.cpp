#include "core/TrainerArguments.h"

#include <algorithm>
#include <array>
#include <ranges>

namespace headroom {
namespace {

struct Family {
    std::string_view reason;
    std::string_view names; ///< from Transformers 4 and 5, parted by spaces; a final * stands for any ending
};

constexpr auto Families = std::to_array<Family>({
    {.reason = "Headroom logs to the run folder and the terminal, and nowhere else.",
     .names = "report_to run_name project trackio_* logging_dir logging_strategy logging_first_step "
              "logging_nan_inf_filter log_level log_level_replica log_on_each_node disable_tqdm debug "
              "skip_memory_metrics include_num_input_tokens_seen include_tokens_per_second"},
    {.reason = "Headroom uploads nothing; export the model and upload that folder.", .names = "push_to_hub* hub_*"},
    {.reason = "Headroom trains in one process, on one device.",
     .names = "ddp_* fsdp* deepspeed local_rank accelerator_config parallelism_config average_tokens_across_devices "
              "save_on_each_node tpu_* tp_size mp_parameters sharded_ddp xpu_backend dispatch_batches split_batches "
              "use_mps_device ray_scope _n_gpu"},
    {.reason = "Headroom loads and orders the data itself, and uses every example.",
     .names = "dataloader_* remove_unused_columns label_names group_by_length train_sampling_strategy "
              "length_column_name ignore_data_skip sortish_sampler preprocessing_num_workers overwrite_cache"},
    {.reason = "Headroom streams its evaluation, on the schedule that eval_strategy sets.",
     .names = "eval_accumulation_steps eval_delay eval_do_concat_batches eval_use_gather_object batch_eval_metrics "
              "include_for_metrics include_inputs_for_metrics prediction_loss_only use_legacy_prediction_loop "
              "past_index"},
    {.reason = "Headroom runs libtorch's own kernels, at the precision that fp16 and bf16 choose.",
     .names = "torch_compile* torchdynamo jit_mode_eval use_ipex use_liger_kernel liger_kernel_config tf32 "
              "fp16_opt_level fp16_backend fp16_full_eval bf16_full_eval half_precision_backend full_determinism"},
    {.reason = "Headroom plans its memory itself, within memory_budget and vram_budget.",
     .names = "gradient_checkpointing_kwargs auto_find_batch_size torch_empty_cache_steps"},
    {.reason = "Headroom trains with AdamW, on schedules that take no settings but the warm-up.",
     .names = "optim optim_args optim_target_modules adafactor lr_scheduler_kwargs"},
    {.reason = "Every checkpoint is a safetensors model that `headroom resume` can carry on from.",
     .names = "resume_from_checkpoint save_only_model save_safetensors enable_jit_checkpoint "
              "restore_callback_states_from_checkpoint"},
    {.reason = "Headroom never overwrites a run.", .names = "overwrite_output_dir"},
    {.reason = "The command says what to do, and eval_strategy whether a run evaluates.",
     .names = "do_train do_eval do_predict"},
    {.reason = "Every evaluation generates, with a cache, as num_beams, max_new_tokens and target_lang say.",
     .names = "predict_with_generate generation_config use_cache forced_bos_token"},
    {.reason =
         "Headroom uses the model's own tokenizer, pads nothing, and cuts inputs and targets alike to max_length.",
     .names = "use_fast_tokenizer pad_to_max_length ignore_pad_token_for_loss max_target_length"},
    {.reason = "Headroom matches a transcript's case to the vocabulary, and normalize_text says how it is scored.",
     .names = "do_lower_case chars_to_ignore"},
    {.reason = "Headroom adds no noise to embeddings.", .names = "neftune_noise_alpha"},
    {.reason = "One seed, the option seed, fixes the data's order too.", .names = "data_seed"},
    {.reason = "batch_size is the whole step already; micro_batch_size splits it.",
     .names = "per_device_train_batch_size gradient_accumulation_steps"},
});

bool matches(std::string_view pattern, std::string_view name)
{
    return pattern.ends_with('*') ? name.starts_with(pattern.substr(0, pattern.size() - 1)) : name == pattern;
}

} // namespace

std::string_view whyUnused(std::string_view name)
{
    const auto* family = std::ranges::find_if(Families, [name](const Family& candidate) {
        return std::ranges::any_of(std::views::split(candidate.names, ' '),
                                   [name](auto pattern) { return matches({pattern.begin(), pattern.end()}, name); });
    });
    return family == Families.end() ? std::string_view() : family->reason;
}

} // namespace headroom
