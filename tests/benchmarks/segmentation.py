#!/usr/bin/env python3
"""Shows that segmentation is scored in flat memory: `segmentation.py`.

SegFormer b0, on random weights, scores 50 and then 500 images of 1024x1024 with 100 classes, under a budget of 1 GiB.
It prints a row of docs/benchmarks.md for each, and exits with 1 if one fails or passes the budget, or if the second
takes over 2% and 16 MiB more than the first.
"""

import sys
import tempfile
from pathlib import Path

from memory import MIB, headroom
from pictures import write_pairs

BUDGET = 1024 * MIB


def main() -> int:
    runs = []
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        small = write_pairs(scratch / "small", (64, 64), 100, {"train": 4, "val": 1})
        start = ["--from_scratch", "true", "--max_steps", 1, "--eval_fraction", 0, "--output_dir", scratch / "run"]
        headroom("train", "--data", small, *start)
        for count in (50, 500):
            data = write_pairs(scratch / str(count), (1024, 1024), 100, {"val": count})
            run = headroom("evaluate", scratch / "run", data, "--image_size", 1024, "--memory_budget", BUDGET)
            print(f"| {run.json['examples']} | {run.peak / MIB:,.0f} MiB |", flush=True)
            runs.append(run)
    flat = runs[1].peak - runs[0].peak <= max(runs[0].peak // 50, 16 * MIB)
    return 0 if flat and all(run.code == 0 and run.peak <= BUDGET for run in runs) else 1


if __name__ == "__main__":
    sys.exit(main())
