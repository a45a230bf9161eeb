#!/usr/bin/env python3
"""Times the reference jobs in Headroom and in the Hugging Face Trainer, in turn: `speed.py DATA [JOB...]`.

Run it with the Python of packaging/reference.yml, after `tools/build.sh headroom benchmark_parts`. It prints the tables
of docs/speed.md, which has the method. It exits with 1 if a run fails or passes its budget, or if the two sides' scores
differ; a missed target is only marked.
"""

import argparse
import json
import math
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import soundfile
from memory import HEADROOM, MIB
from speed_arithmetic import ast_flops, biogpt_flops, wav2vec2_flops

HERE = Path(__file__).parent
PARTS = Path(HEADROOM).parent / "benchmark_parts"
BUDGET_SHARE = 0.8  # of the tuned Trainer's peak
LAUNCH_TARGET = 4


@dataclass
class Job:
    title: str
    targets: tuple[float | None, float | None]  # against the default Trainer, and the tuned
    batches: tuple[int, int]  # examples at once in each
    options: dict[str, object] = field(default_factory=dict)
    evaluates: bool = False
    same: str = ""  # the figure in which Headroom must agree with the tuned Trainer; under dropout there is none


TRANSLATION = {"prefix": "translate English to German: ", "num_beams": 1, "max_new_tokens": 64}
JOBS = {
    "ast": Job("AST training, 5 s clips", (3, 1.25), (8, 1), {"max_seconds": 5}, same="loss"),
    "wav2vec2": Job(
        "wav2vec2-base training, clips of up to 10 s",
        (1.8, 1.3),
        (8, 1),
        {"max_seconds": 10, "freeze_feature_encoder": "false", "use_weighted_layer_sum": "false"},
    ),
    "biogpt": Job("BioGPT classifier training", (1.3, 1.15), (2, 1), {"max_length": 1024}),
    "t5": Job("t5-small evaluation, 16 sentences", (2.5, 1.5), (8, 16), TRANSLATION, evaluates=True, same="bleu"),
    "t5-long": Job(
        "t5-small evaluation, 128 sentences", (2.5, 1.5), (32, 64), TRANSLATION, evaluates=True, same="bleu"
    ),
    "segformer": Job(
        "SegFormer-b0 evaluation, 8 images", (2.5, 2.5), (4, 1), {"image_size": 1024}, evaluates=True, same="loss"
    ),
    "features": Job("decode, resample and filter banks, ESC-10", (2, None), (8, 8), same="clips"),
}
TRAINING = {
    "batch_size": 8,
    "max_steps": 3,
    "learning_rate": 1e-5,
    "warmup_ratio": 0,
    "eval_fraction": 0,
    "save_strategy": "no",
}


def run(words: list[object], is_ready: Callable[[], bool] | None = None) -> dict:
    """The JSON that ends its output, with its peak RSS and the time of its launch, and of its being ready."""
    figures = {"launched": time.time()}
    with subprocess.Popen(list(map(str, words)), stdout=subprocess.PIPE, text=True) as process:
        while is_ready and not os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            if is_ready():
                figures["began"] = time.time()
                break
            time.sleep(0.005)
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"This failed: {' '.join(map(str, words))}")
    last = output if output.startswith("{\n") else output.splitlines()[-1]
    return {**json.loads(last), **figures, "peak": usage.ru_maxrss * 1024}


class Bench:
    def __init__(self, given: argparse.Namespace, folder: Path) -> None:
        self.folder = folder
        self.machine = ["--threads", given.threads, "--device", given.device]
        self.on_cpu = given.device == "cpu"
        self.figures: dict[tuple[str, str], list[dict]] = defaultdict(list)  # by job and side, one a round
        self.faults: list[str] = []

    def note(self, name: str, side: str, figures: dict) -> dict:
        self.figures[name, side].append(figures)
        shown = {key: figures[key] for key in ("seconds", "peak", "vram", "loss", "bleu") if figures.get(key)}
        print(f"{name}, {side}: {shown}", file=sys.stderr)
        return figures

    def trainer(self, name: str, tuned: bool) -> dict:
        words = [sys.executable, HERE / "speed_trainer.py", name.partition("-")[0], self.folder / name, *self.machine]
        return run([*words, "--batch", JOBS[name].batches[tuned], *["--tuned"] * tuned])

    def words(self, name: str, command: str, budget: object) -> list[object]:
        job, model, data = JOBS[name], self.folder / name / "model", self.folder / name / "data"
        options = {**job.options, "memory_budget": budget}
        if not job.evaluates:
            options |= {"model": model, "data": data, "output_dir": self.folder / "run", **TRAINING}
        flags = [word for option, value in options.items() for word in (f"--{option}", value)]
        return [HEADROOM, command, *[model, data] * job.evaluates, *flags, *self.machine, "--json"]

    def headroom(self, name: str, budget: object = "auto") -> dict:
        if name == "features":
            return run([PARTS, "features", self.folder / name / "data"])
        if JOBS[name].evaluates:
            figures = run(self.words(name, "evaluate", budget))
            return {**figures, **figures["metrics"]}
        log = self.folder / "run/events.jsonl"
        shutil.rmtree(log.parent, ignore_errors=True)
        figures = run(self.words(name, "train", budget), lambda: log.exists() and '"phase":"train"' in log.read_text())
        steps = [event for event in map(json.loads, log.read_text().splitlines()) if event["type"] == "step"]
        shutil.rmtree(log.parent)
        os.sync()  # or writing the checkpoint would go on into the next timing
        seconds = (steps[-1]["time"] - steps[0]["time"]) / (len(steps) - 1)
        # A step that was skipped has no loss, and fails here.
        return {**figures, "seconds": seconds, "loss": statistics.mean(step["loss"] for step in steps)}

    def plan(self, name: str, budget: object) -> list[object]:
        plan = run(self.words(name, "plan", budget))
        return [plan["micro_batch_size"], *(lever["name"] for lever in plan["levers"])]

    def round(self, name: str) -> None:
        job = JOBS[name]
        self.note(name, "default", self.trainer(name, tuned=False))
        tuned = self.note(name, "tuned", self.trainer(name, tuned=True))
        runs = [self.note(name, "headroom", self.headroom(name))] if name == "features" or not self.on_cpu else []
        if not runs:
            budget = int(BUDGET_SHARE * tuned["peak"])
            held = self.note(name, "budgeted", {**self.headroom(name, budget), "budget": budget})
            if held["peak"] > budget:
                self.faults.append(f"{name} passed its budget.")
            # A budget that leaves the plan as it is would only repeat the run.
            repeats = not job.evaluates and self.plan(name, budget) == self.plan(name, "auto")
            runs = [held, self.note(name, "headroom", held if repeats else self.headroom(name))]
        for figures in runs if job.same else []:
            if not math.isclose(figures[job.same], tuned[job.same], rel_tol=1e-4):
                self.faults.append(
                    f"{name}: Headroom's {job.same} is {figures[job.same]}, and the Trainer's {tuned[job.same]}."
                )

    def median(self, name: str, side: str, figure: str = "seconds") -> float:
        rounds = self.figures[name, side]
        return statistics.median(
            each["began"] - each["launched"] if figure == "launch" else each[figure] for each in rounds
        )

    def cost(self, name: str, side: str) -> str:
        return f"{self.median(name, side):.3g} s, {self.median(name, side, 'peak') / MIB:,.0f} MiB"

    def speed(self, name: str, side: str, against: str, target: float | None, figure: str = "seconds") -> str:
        ratio = self.median(name, against, figure) / self.median(name, side, figure)
        if target is None:
            return f"{ratio:.2f}x"
        return f"**{ratio:.2f}x** ({target:g}x{'' if ratio >= target else ', missed'})"

    def flops(self, name: str) -> float:
        if name == "biogpt":
            return sum(map(biogpt_flops, self.figures[name, "tuned"][0]["tokens"]))
        seconds = [soundfile.info(file).duration for file in (self.folder / name).glob("data/*/*.flac")]
        return sum(map(ast_flops if name == "ast" else wav2vec2_flops, seconds))


def print_table(heads: str, rows: list[list[str]]) -> None:
    for cells in [heads.split("|"), ["---"] * len(heads.split("|")), *rows] if rows else []:
        print(f"| {' | '.join(cells)} |")
    print()


def report(bench: Bench, names: list[str], peak_flops: float) -> None:
    rows = []
    for name in names:
        against = zip(("default", "tuned"), JOBS[name].targets, strict=True)
        speeds = [bench.speed(name, "headroom", side, target) for side, target in against]
        costs = [bench.cost(name, side) for side in ("default", "tuned", "headroom")]
        rows.append([JOBS[name].title, *costs, *speeds])
    if "ast" in names:
        times = [f"{bench.median('ast', side, 'launch'):.3g} s" for side in ("default", "tuned", "headroom")]
        speed = bench.speed("ast", "headroom", "default", LAUNCH_TARGET, "launch")
        rows.append(["launch to the first step, AST", *times, speed, ""])
    print_table("work|default Trainer|tuned Trainer|Headroom|against default (target)|against tuned (target)", rows)

    rows = []
    for name in (name for name in names if (name, "budgeted") in bench.figures):
        budget = f"{bench.median(name, 'budgeted', 'budget') / MIB:,.0f} MiB"
        rows.append([JOBS[name].title, budget, bench.cost(name, "budgeted"), bench.speed(name, "budgeted", "tuned", 1)])
    print_table("work|budget|Headroom|against tuned (target)", rows)

    rows = []
    for name in (name for name in names if bench.on_cpu and name in ("ast", "wav2vec2", "biogpt")):
        rate = bench.flops(name) / bench.median(name, "headroom")
        rows.append(
            [JOBS[name].title, f"{bench.flops(name) / 1e9:,.0f}", f"{rate / 1e9:.0f}", f"{rate / peak_flops:.0%}"]
        )
    print_table(f"work|GFLOP a step|GFLOP/s|of the peak, {peak_flops / 1e9:.0f}", rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("jobs", nargs="*", default=list(JOBS), help=", ".join(JOBS))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--device", default="cpu")
    given = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        # In a process of its own, since a child's peak RSS starts at its parent's.
        subprocess.run([sys.executable, HERE / "speed_inputs.py", given.data, name, *given.jobs], check=True)
        os.sync()
        bench, peaks = Bench(given, Path(name)), []
        for _ in range(given.rounds):
            peaks.append(run([PARTS, "products", given.threads]))
            print(
                f"products: {peaks[-1]['own'] / 1e9:.0f} and {peaks[-1]['libtorch'] / 1e9:.0f} GFLOP/s", file=sys.stderr
            )
            for job in given.jobs:
                bench.round(job)
        report(bench, given.jobs, statistics.median(max(peak["own"], peak["libtorch"]) for peak in peaks))
    sys.exit("\n".join(bench.faults) or None)


if __name__ == "__main__":
    main()
