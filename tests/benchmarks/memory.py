#!/usr/bin/env python3
"""Holds the forecast and the budget to the system's own figures: `memory.py DATA [GROUP...] [--device D]`.

DATA holds the sets that the cases name. Each case is planned, then run on random weights, and gives a row of
docs/forecast-runs.md. The groups are `jobs`, `text-jobs` and `image-jobs`, the reference jobs; `tuned`, `text` and
`image`, on which the forecast was developed; and `unseen`, `text-unseen` and `image-unseen`, on which it was not. `gpu`
has mixed precision and batches to fill a card, and `gpu-jobs` runs that are long enough to time on one; on a GPU a row
gives VRAM and then RAM. It exits with 1 if a run fails or passes its budget.
"""

import argparse
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import wave
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from pictures import write_pairs

HEADROOM = os.environ.get("HEADROOM", Path(__file__).parents[2] / "build/release/bin/headroom")
MIB = 2**20


def ast(width: int, layers: int) -> dict:
    sizes = {"hidden_size": width, "intermediate_size": 4 * width, "num_attention_heads": width // 64}
    return {"model_type": "audio-spectrogram-transformer", "num_hidden_layers": layers, **sizes}


def wav2vec2(width: int, layers: int, **more: object) -> dict:
    return {**ast(width, layers), "model_type": "wav2vec2", **more}


def resnet(kind: str, widths: list[int], depths: list[int]) -> dict:
    return {"model_type": "resnet", "layer_type": kind, "hidden_sizes": widths, "depths": depths}


def segformer(depths: list[int], decoder: int = 768) -> dict:
    sizes = {"hidden_sizes": [64, 128, 320, 512], "decoder_hidden_size": decoder}
    return {"model_type": "segformer", "depths": depths, **sizes}


MODELS = {
    "AST": ast(768, 12),
    "AST-small": ast(384, 12),
    "AST-tiny": ast(192, 12),
    "wav2vec2-base": wav2vec2(768, 12),
    "wav2vec2-large": wav2vec2(1024, 24, do_stable_layer_norm=True, feat_extract_norm="layer", conv_bias=True),
    "wav2vec2-small": wav2vec2(512, 6),
    "ResNet-18": resnet("basic", [64, 128, 256, 512], [2, 2, 2, 2]),
    "ResNet-34": resnet("basic", [64, 128, 256, 512], [3, 4, 6, 3]),
    "ResNet-50": resnet("bottleneck", [256, 512, 1024, 2048], [3, 4, 6, 3]),
    "ResNet-101": resnet("bottleneck", [256, 512, 1024, 2048], [3, 4, 23, 3]),
    "b0": {"model_type": "segformer"},
    "b1": segformer([2, 2, 2, 2], 256),
    "b2": segformer([3, 4, 6, 3]),
    "b3": segformer([3, 4, 18, 3]),
    "b4": segformer([3, 8, 27, 3]),
    "b5": segformer([3, 6, 40, 3]),
}
PUBLISHED = {
    "BERT": "google-bert/bert-base-uncased",
    "DistilGPT2": "distilbert/distilgpt2",
    "BioGPT": "microsoft/biogpt",
    "t5-small": "google-t5/t5-small",
    "NLLB-600M": "facebook/nllb-200-distilled-600M",
    "Whisper-tiny": "openai/whisper-tiny",
    "wav2vec2-CTC": "facebook/wav2vec2-base-960h",
}
# Written when first needed: the size, and the classes.
PICTURES = {
    "1024x100": ((1024, 1024), 100),
    "photos": ((4000, 3000), 21),
    "streets": ((2048, 1024), 19),
    "cells": ((256, 256), 2),
    "scenes": ((683, 512), 150),
}
DATA_OPTIONS = {
    "esc10": {"name_pattern": r"^(?<fold>\d)-(?<group>\d+)", "eval_fold": 5},
    "fsdd": {"name_pattern": r"^(?<label>\d)_[a-z]+_(?<fold>\d+)", "eval_fold": "0,1,2,3,4"},
    "pubmedqa": {"input_column": "QUESTION,CONTEXTS", "label_column": "final_decision", "classes": "yes,no"},
}

# Model, data, budget and options. A budget of `least` is the minimum that the plan names.
GROUPS = {
    "jobs": [
        ("AST", "esc10", "2GiB", "preset sound"),
        ("AST", "esc10", "1.25GiB", "preset sound"),
        ("wav2vec2-base", "long", "2.5GiB", "batch_size 16"),
    ],
    "tuned": [
        ("AST", "esc10", "auto", "batch_size 2"),
        ("AST", "esc10", "least", "batch_size 2 max_seconds 3"),
        ("AST", "esc10", "auto", "batch_size 2 method lora"),
        ("AST", "esc10", "auto", "batch_size 4 method head"),
        ("AST-tiny", "esc10", "auto", "batch_size 8"),
        ("wav2vec2-base", "esc10", "auto", "batch_size 2"),
        ("wav2vec2-base", "fsdd", "auto", "batch_size 16"),
        ("wav2vec2-base", "long", "least", "batch_size 1 method lora"),
        ("small-cnn", "esc10", "auto", "batch_size 32 max_steps 60"),
        ("small-cnn", "fsdd", "auto", "batch_size 32 max_steps 200"),
        ("ResNet-18", "esc10", "least", "batch_size 32 max_steps 4"),
        ("ResNet-50", "esc10", "auto", "batch_size 16 max_steps 4"),
    ],
    "unseen": [
        ("AST", "long", "2GiB", "batch_size 1"),
        ("AST", "fsdd", "1GiB", "batch_size 12 method lora lora_rank 32"),
        ("AST-small", "long", "auto", "batch_size 3 max_seconds 7"),
        ("AST-small", "esc10", "least", "batch_size 6 max_seconds 4"),
        ("wav2vec2-large", "esc10", "3GiB", "batch_size 2 max_seconds 2"),
        ("wav2vec2-large", "fsdd", "auto", "batch_size 12 method head"),
        ("wav2vec2-base", "long", "2GiB", "batch_size 2 max_seconds 6 freeze_feature_encoder false"),
        ("wav2vec2-small", "esc10", "auto", "batch_size 6 max_seconds 3 method lora"),
        ("small-cnn", "long", "least", "batch_size 48 max_steps 15"),
        ("ResNet-34", "long", "auto", "batch_size 12 max_seconds 8 max_steps 4"),
        ("ResNet-50", "fsdd", "auto", "batch_size 64 method head max_steps 6"),
        ("ResNet-101", "esc10", "1.5GiB", "batch_size 24 max_seconds 4"),
    ],
    "text-jobs": [
        (
            "BioGPT",
            "pubmedqa",
            "6.5GiB",
            "preset biomedical max_length 256 max_eval_samples 16 optimizer_offload false",
        ),
        ("BioGPT", "pubmedqa", "4GiB", "preset biomedical max_length 256 max_eval_samples 16"),
        ("NLLB-600M", "paragraphs", "7GiB", "preset translation max_length 64 max_eval_samples 32"),
    ],
    "text": [
        ("BERT", "sms-spam", "auto", "batch_size 32 max_eval_samples 64"),
        ("BERT", "pubmedqa", "least", "batch_size 2 method lora"),
        ("DistilGPT2", "pubmedqa", "auto", "batch_size 4 max_length 256"),
        ("DistilGPT2", "sms-spam", "auto", "batch_size 64 method head max_eval_samples 64"),
        ("BioGPT", "pubmedqa", "2GiB", "batch_size 2 max_length 128 method lora"),
        ("t5-small", "multi30k", "auto", "batch_size 32 max_eval_samples 64"),
        ("t5-small", "paragraphs", "1GiB", "batch_size 8 max_length 64 num_beams 4 max_eval_samples 16"),
        ("NLLB-600M", "paragraphs", "3.5GiB", "batch_size 4 max_length 32 method lora"),
        ("Whisper-tiny", "an4", "auto", "batch_size 2"),
        ("Whisper-tiny", "an4", "least", "batch_size 2 method lora num_beams 3"),
        ("wav2vec2-CTC", "an4", "auto", "batch_size 4"),
        ("wav2vec2-CTC", "an4", "least", "batch_size 4 method lora"),
    ],
    "text-unseen": [
        ("BERT", "pubmedqa", "2GiB", "batch_size 3 max_length 384"),
        ("BERT", "pubmedqa", "auto", "batch_size 8 max_length 96 method head"),
        ("DistilGPT2", "pubmedqa", "least", "batch_size 2 max_length 512"),
        ("DistilGPT2", "sms-spam", "auto", "batch_size 24 method lora lora_rank 32"),
        ("BioGPT", "sms-spam", "auto", "batch_size 4 max_length 48 method head"),
        ("t5-small", "paragraphs", "auto", "batch_size 4 max_length 96"),
        ("t5-small", "multi30k", "least", "batch_size 12 method lora num_beams 5 max_eval_samples 32"),
        ("t5-small", "paragraphs", "auto", "batch_size 1 max_length 48 method lora num_beams 2 max_eval_samples 64"),
        ("NLLB-600M", "multi30k", "least", "batch_size 2 max_length 24 method lora num_beams 2"),
        ("Whisper-tiny", "fleurs", "900MiB", "batch_size 3"),
        ("wav2vec2-CTC", "fleurs", "auto", "batch_size 1 method head"),
        ("wav2vec2-CTC", "an4", "1.5GiB", "batch_size 3 freeze_feature_encoder false"),
    ],
    "image-jobs": [
        ("b0", "1024x100", "4GiB", "preset segmentation"),
        ("b0", "1024x100", "least", "preset segmentation"),
    ],
    "image": [
        ("b0", "camvid", "auto", "batch_size 4 max_steps 4"),
        ("b0", "camvid", "least", "batch_size 8"),
        ("b0", "camvid", "auto", "batch_size 16 image_size 128 max_steps 8"),
        ("b0", "camvid", "auto", "batch_size 4 method head max_steps 4"),
        ("b0", "camvid", "auto", "batch_size 2 method lora max_steps 4"),
        ("b0", "1024x100", "auto", "batch_size 1 image_size 768"),
        ("b0", "photos", "auto", "batch_size 2 image_size 256"),
        ("b0", "photos", "least", "batch_size 4 image_size 384"),
        ("b1", "camvid", "auto", "batch_size 2"),
        ("b2", "camvid", "least", "batch_size 2"),
        ("b2", "1024x100", "auto", "batch_size 2 image_size 256 label_smoothing_factor 0.1"),
        ("b5", "camvid", "auto", "batch_size 1 image_size 256"),
    ],
    "image-unseen": [
        ("b0", "streets", "auto", "batch_size 3"),
        ("b0", "cells", "auto", "batch_size 8 max_steps 5"),
        ("b0", "scenes", "least", "batch_size 3 class_weights balanced"),
        ("b0", "scenes", "1GiB", "batch_size 6 micro_batch_size 2 image_size 416"),
        ("b1", "streets", "1GiB", "batch_size 2 method lora lora_rank 32"),
        ("b1", "cells", "least", "batch_size 6 augment false max_steps 3"),
        ("b1", "photos", "auto", "batch_size 2 image_size 320 method head"),
        ("b2", "scenes", "auto", "batch_size 1"),
        ("b3", "cells", "auto", "batch_size 3"),
        ("b3", "streets", "least", "batch_size 1 image_size 352"),
        ("b4", "cells", "1.5GiB", "batch_size 2 method lora"),
        ("b5", "scenes", "least", "batch_size 2 image_size 192"),
    ],
    "gpu": [
        ("AST", "long", "auto", "batch_size 16 bf16 true"),
        ("AST", "long", "least", "batch_size 4 fp16 true"),
        ("wav2vec2-base", "long", "auto", "batch_size 16 fp16 true freeze_feature_encoder false"),
        ("wav2vec2-base", "fsdd", "auto", "batch_size 32 bf16 true"),
        ("ResNet-50", "long", "auto", "batch_size 64 bf16 true"),
        ("BERT", "pubmedqa", "auto", "batch_size 32 fp16 true"),
        ("DistilGPT2", "pubmedqa", "2GiB", "batch_size 16 bf16 true method lora"),
        ("t5-small", "paragraphs", "auto", "batch_size 32 bf16 true"),
        ("Whisper-tiny", "an4", "auto", "batch_size 16 fp16 true"),
        ("wav2vec2-CTC", "an4", "least", "batch_size 8 bf16 true"),
        ("b0", "1024x100", "auto", "batch_size 4 fp16 true"),
        ("b2", "camvid", "least", "batch_size 8 bf16 true"),
    ],
    "gpu-jobs": [
        ("AST", "long", "auto", "batch_size 16 max_steps 12"),
        ("AST", "long", "auto", "batch_size 16 max_steps 60 bf16 true"),
        ("BERT", "sms-spam", "auto", "batch_size 32 max_steps 50 fp16 true"),
        ("t5-small", "multi30k", "auto", "batch_size 32 max_steps 25 max_eval_samples 64"),
        ("ResNet-50", "long", "auto", "batch_size 32 max_steps 60"),
        ("b2", "camvid", "auto", "batch_size 8 max_steps 25"),
    ],
}


@dataclass
class Outcome:
    json: dict
    code: int
    seconds: float
    peak: int


def headroom(*words: object) -> Outcome:
    start = time.monotonic()
    with subprocess.Popen([HEADROOM, *map(str, words), "--json"], stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    code = os.waitstatus_to_exitcode(status)
    return Outcome(json.loads(output or "{}"), code, time.monotonic() - start, usage.ru_maxrss * 1024)


def write_long_clips(folder: Path) -> None:
    """Noise, of 10 s each."""
    for clip in range(80):
        (folder / str(clip % 4)).mkdir(parents=True, exist_ok=True)
        with wave.open(str(folder / str(clip % 4) / f"{clip}.wav"), "wb") as file:
            file.setparams((1, 2, 16_000, 0, "NONE", ""))
            file.writeframes(random.Random(clip).randbytes(2 * 160_000))


def write_paragraphs(multi30k: Path, folder: Path) -> None:
    """Pairs of eight sentences each, which fill any limit up to 64 tokens."""
    folder.mkdir()
    for file in multi30k.glob("*.??"):
        lines = file.read_text().splitlines()
        (folder / file.name).write_text("".join(" ".join(lines[at : at + 8]) + "\n" for at in range(len(lines) - 8)))


def arguments_of(case: tuple[str, ...], is_job: bool, data: Path, scratch: Path) -> list[object]:
    model, clips, _, text = case
    if model in MODELS:
        (scratch / model).mkdir(exist_ok=True)
        (scratch / model / "config.json").write_text(json.dumps(MODELS[model]))
    if clips in PICTURES and not (scratch / clips).exists():
        write_pairs(scratch / clips, *PICTURES[clips], {"train": 24, "val": 4})
    options = {
        "model": scratch / model if model in MODELS else PUBLISHED.get(model, model),
        "data": scratch / clips if (scratch / clips).exists() else data / clips,
        "from_scratch": "true",
        "learning_rate": "1e-5",
        "max_steps": 2,
        "eval_on_start": "false",
        "eval_strategy": "steps",
        "eval_steps": 10**6,
        "save_strategy": "no",
    }
    if "wav2vec2" in model:
        options["freeze_feature_encoder"] = "true"
    options |= DATA_OPTIONS.get(clips, {})
    if not is_job:
        options["max_eval_samples"] = 4
    words = text.split()
    options |= dict(zip(words[::2], words[1::2], strict=True))
    # So that so short a run meets the longest example, which the forecast is for.
    if not is_job and ("wav2vec2" in model or model in PUBLISHED):
        options["max_train_samples"] = 2 * int(options["batch_size"])
    return [word for name, value in options.items() for word in (f"--{name}", value)]


@dataclass
class Result:
    row: str
    kept: bool
    errors: dict[str, float]  # of each forecast, as a share of what was measured
    details: dict


def measure(case: tuple[str, ...], arguments: list[object], on_gpu: bool) -> Result:
    model, clips, budget, text = case
    option = "--vram_budget" if on_gpu else "--memory_budget"

    def memory_of(plan: Outcome) -> dict:
        return plan.json["vram"] if on_gpu else plan.json

    plan = headroom("plan", *arguments, option, "auto" if budget == "least" else budget)
    # The budgets were chosen for RAM, and CUDA's context leaves too little of some.
    if plan.json and (budget == "least" or (on_gpu and not plan.json["fits"])):
        budget = memory_of(plan)["minimum_budget_bytes"]
        plan = headroom("plan", *arguments, option, budget)
    run = headroom("train", *arguments, option, budget)
    if not plan.json or "memory" not in run.json:
        return Result(f"| {model} | {clips} | `{text}` | FAILED |", False, {}, {"case": case})
    events = [json.loads(line) for line in (Path(run.json["run_dir"]) / "events.jsonl").read_text().splitlines()]
    peak = run.json["memory"]["peak_vram_bytes"] if on_gpu else run.peak
    forecast, limit = (memory_of(plan)[key] for key in ("predicted_peak_bytes", "budget_bytes"))
    seconds = plan.json["estimated_seconds"]

    def compared(predicted: int, measured: int) -> list[str]:
        return [f"{predicted / MIB:,.0f}", f"{measured / MIB:,.0f}", f"{predicted / measured - 1:+.1%}"]

    levers = [f"parts of {plan.json['micro_batch_size']}"]
    levers += ["recomputed"] * plan.json["gradient_checkpointing"] + ["offloaded"] * plan.json["optimizer_offload"]
    levers += ["RECOVERED"] * any("recovery" in event.values() for event in events) + ["FAILED"] * (run.code != 0)
    cells = [model, clips, f"`{text}`", ", ".join(levers), "auto" if budget == "auto" else f"{limit / MIB:,.0f}"]
    cells += compared(forecast, peak)
    errors = {"VRAM" if on_gpu else "RAM": forecast / peak - 1}
    if on_gpu:
        cells += compared(plan.json["predicted_peak_bytes"], run.peak)
        errors["RAM"] = plan.json["predicted_peak_bytes"] / run.peak - 1
    cells += [f"{seconds:.0f} s", f"{run.seconds:.0f} s", f"{plan.seconds:.1f} s"]
    errors["Time"] = seconds / run.seconds - 1
    details = {"case": case, "plan": plan.json, "run": run.json, "seconds": run.seconds, "events": events}
    return Result(f"| {' | '.join(cells)} |", run.code == 0 and peak <= limit, errors, details)


def summary_of(results: list[Result]) -> str:
    text = f"{sum(result.kept for result in results)} of {len(results)} kept their budget."
    for kind in ("VRAM", "RAM", "Time"):
        if errors := [result.errors[kind] for result in results if kind in result.errors]:
            median = statistics.median(map(abs, errors))
            text += f" {kind}: median error {median:.1%}, from {min(errors):+.1%} to {max(errors):+.1%}."
    return text


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("groups", nargs="*", help="by default, all that suit the device")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--only", default="", help="a pattern that a case's model, data or options must hold")
    parser.add_argument("--at-once", type=int, default=1, help="cases side by side, which spoils their times")
    parser.add_argument("--details", type=Path, help="a file for each case's plan and events, as lines of JSON")
    given = parser.parse_args()
    on_gpu = given.device != "cpu"
    groups = given.groups or [group for group in GROUPS if on_gpu or not group.startswith("gpu")]
    cases = [(group, case) for group in groups for case in GROUPS[group] if re.search(given.only, " ".join(case))]

    results = {}
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor(given.at_once) as pool:
        scratch = Path(name)
        os.environ["XDG_CACHE_HOME"] = str(scratch / "cache")
        write_long_clips(scratch / "long")
        write_paragraphs(given.data / "multi30k", scratch / "paragraphs")
        arguments = [arguments_of(case, group.endswith("jobs"), given.data, scratch) for group, case in cases]

        def run(index: int) -> Result:
            folder = scratch / f"run-{index}"
            words = [*arguments[index], "--device", given.device, "--output_dir", folder]
            result = measure(cases[index][1], words, on_gpu)
            shutil.rmtree(folder, ignore_errors=True)
            print(result.row, flush=True)
            if given.details:
                with given.details.open("ab", buffering=0) as file:
                    file.write(json.dumps({"group": cases[index][0], **result.details}).encode() + b"\n")
            return result

        for (group, _), result in zip(cases, pool.map(run, range(len(cases))), strict=True):
            results.setdefault(group, []).append(result)
    results["all"] = [result for group in results.values() for result in group]
    for group, rows in results.items():
        print(f"{group}: {summary_of(rows)}")
    return 0 if all(result.kept for result in results["all"]) else 1


if __name__ == "__main__":
    sys.exit(main())
