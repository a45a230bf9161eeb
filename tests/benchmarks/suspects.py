#!/usr/bin/env python3
"""Shows that wrong labels are found: `suspects.py DATA [--seed N] [OPTIONS...]`. DATA holds esc10.

It gives 20 clips another class at random, cross-validates `small-cnn` on the five folds, and counts how many of the 20
are among the 40 suspects. OPTIONS go to `headroom crossvalidate`. It exits with 1 if fewer than 15 are.
"""

import argparse
import json
import os
import random
import sys
import tempfile
from pathlib import Path

from memory import DATA_OPTIONS, headroom

SWAPPED, LISTED, WANTED = 20, 40, 15


def swap_labels(esc10: Path, seed: int) -> dict[str, str]:
    rng = random.Random(seed)
    clips = sorted(esc10.glob("*/*.ogg"))
    classes = {clip.parent.name for clip in clips}
    return {
        clip.relative_to(esc10).as_posix(): rng.choice(sorted(classes - {clip.parent.name}))
        for clip in rng.sample(clips, SWAPPED)
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seed", type=int, default=0, help="of the swaps")
    parser.add_argument("--keep", type=Path, help="a new folder for the runs, which are else deleted")
    arguments, options = parser.parse_known_args()
    esc10 = (arguments.data / "esc10").resolve()
    swapped = swap_labels(esc10, arguments.seed)

    with tempfile.TemporaryDirectory() as scratch:
        if arguments.keep:
            options += ["--output_dir", arguments.keep]
        else:
            os.environ["XDG_DATA_HOME"] = scratch  # so that neither the queue nor the list of runs is the user's
        file = Path(scratch) / "swapped.json"
        pattern = DATA_OPTIONS["esc10"]["name_pattern"]
        file.write_text(json.dumps({"data": str(esc10), "name_pattern": pattern, "relabel": swapped}))
        folds = headroom("crossvalidate", file, "--model", "small-cnn", *options)
        if folds.code != 0:
            return 1
        found = headroom("suspects", folds.json["settings"][0]["runs"][0]["run_dir"], "--top", LISTED).json

    ranks = [rank for rank, suspect in enumerate(found["suspects"], 1) if suspect["id"] in swapped]
    steps = ", ".join(str(run["step"]) for run in found["runs"])
    print(f"{len(ranks)} of {SWAPPED} swapped labels are among the {LISTED} suspects of {found['examples']} clips")
    print(f"Their ranks: {ranks}. The folds' steps: {steps}. Training took {folds.seconds / 60:.1f} min.")
    return 0 if len(ranks) >= WANTED else 1


if __name__ == "__main__":
    sys.exit(main())
