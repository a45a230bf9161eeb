#!/usr/bin/env python3
"""Trains and scores a detector by the commands alone: `detector.py DATA [--fold N] [OPTION...]`. DATA holds esc10.

ESC-10's dog and rooster clips are laid over its rain, into two long recordings with Raven tables for each fold. A
recording holds sound of one fold only. small-cnn trains on the folds before N, by default 5, and `predict` searches
those of fold N. Any other words go to `train`. It needs the Python of packaging/reference.yml.

An event is a stretch in which a clip sounds with no pause of half a second. A detection matches an event of its label
if it covers at least half of it, and reaches at most 2 s past either end. Each matches at most once, so an event that
is found in pieces costs precision. It exits with 1 unless precision and recall are both 0.8 or more.
"""

import argparse
import csv
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
import soxr
from memory import HEADROOM, MIB, headroom

RATE = 16_000
CLASSES = {"dog": "001 - Dog bark", "rooster": "009 - Rooster"}
RAIN = "002 - Rain"
RECORDINGS = 2  # of each fold. Each holds every call of the fold once, in an order and at levels of its own.
FRAME = RATE // 50
FLOOR_DB = -20  # below a clip's loudest frame, it does not sound
PAUSE_FRAMES = 25
FEWEST_FRAMES = 5  # less is a click, and no call
GAP_SECONDS = (5, 12)
ABOVE_RAIN_DB = (0, 15)  # an event's level while it sounds
RAIN_LEVEL = 0.02
MOST_BEYOND_SECONDS = 2
TARGET = 0.8
# Mixup was chosen with --fold 3 and --fold 4. One thread gives the same model whatever the number of cores.
TRAINING = ["--model", "small-cnn", "--max_seconds", 1, "--max_steps", 1500, "--mixup_alpha", 0.4, "--threads", 1]
HOP_SECONDS = 0.5


@dataclass(frozen=True)
class Event:
    recording: str
    start: float
    end: float
    label: str


def bouts_of(clip: np.ndarray) -> list[np.ndarray]:
    """The stretches between its pauses, each at a level of 1 while it sounds."""
    power = np.square(clip[: len(clip) // FRAME * FRAME]).reshape(-1, FRAME).mean(1)
    sounding = np.flatnonzero(power >= power.max() * 10 ** (FLOOR_DB / 10))
    bouts = np.split(sounding, np.flatnonzero(np.diff(sounding) > PAUSE_FRAMES) + 1)
    return [
        clip[frames[0] * FRAME : (frames[-1] + 1) * FRAME] / np.sqrt(power[frames].mean())
        for frames in bouts
        if len(frames) >= FEWEST_FRAMES
    ]


def sounds_of(folder: Path, fold: int) -> list[np.ndarray]:
    clips = (soundfile.read(file, always_2d=True) for file in sorted(folder.glob(f"{fold}-*.ogg")))
    return [bout for samples, rate in clips for bout in bouts_of(soxr.resample(samples.mean(1), rate, RATE))]


def rain_of(clips: list[np.ndarray], length: int, random: np.random.Generator) -> np.ndarray:
    """Each clip fades into the next, since a cut would be an event of its own."""
    fade = np.sqrt(np.linspace(0, 1, RATE // 4))
    rain = np.zeros(len(fade))
    while len(rain) < length:
        clip = RAIN_LEVEL * clips[random.integers(len(clips))]
        rain[-len(fade) :] = rain[-len(fade) :] * fade[::-1] + clip[: len(fade)] * fade
        rain = np.concatenate([rain, clip[len(fade) :]])
    return rain[:length]


def write_fold(esc10: Path, fold: int, folder: Path) -> list[Event]:
    folder.mkdir(parents=True, exist_ok=True)
    calls = [(label, call) for label, name in CLASSES.items() for call in sounds_of(esc10 / name, fold)]
    rains = [rain for rain in sounds_of(esc10 / RAIN, fold) if len(rain) >= RATE]
    events = []
    for number in range(RECORDINGS):
        name, random = f"{fold}-{number}", np.random.default_rng([fold, number])
        parts, rows = [], ["Selection\tBegin Time (s)\tEnd Time (s)\tAnnotation"]
        for index in random.permutation(len(calls)):
            label, call = calls[index]
            parts.append(np.zeros(int(random.uniform(*GAP_SECONDS) * RATE)))
            start = sum(map(len, parts)) / RATE
            parts.append(call * RAIN_LEVEL * 10 ** (random.uniform(*ABOVE_RAIN_DB) / 20))
            events.append(Event(name, start, start + len(call) / RATE, label))
            rows.append(f"{len(rows)}\t{start:.3f}\t{events[-1].end:.3f}\t{label}")
        sound = np.concatenate([*parts, np.zeros(GAP_SECONDS[0] * RATE)])
        soundfile.write(folder / f"{name}.wav", sound + rain_of(rains, len(sound), random), RATE, "FLOAT")
        (folder / f"{name}.selections.txt").write_text("\n".join(rows) + "\n")
    return events


def read_tables(folder: Path) -> list[Event]:
    return [
        Event(table.name.split(".")[0], float(row["Begin Time (s)"]), float(row["End Time (s)"]), row["Annotation"])
        for table in sorted(folder.glob("*.selections.txt"))
        for row in csv.DictReader(table.read_text().splitlines(), delimiter="\t")
    ]


def search(scratch: Path) -> list[Event]:
    tables = scratch / "found"
    options = ["--hop_seconds", HOP_SECONDS, "--format", "raven", "--to", tables]
    subprocess.run([HEADROOM, *map(str, ["predict", scratch / "run", scratch / "unseen", *options])], check=True)
    return read_tables(tables)


def fits(detection: Event, event: Event) -> bool:
    shared = min(detection.end, event.end) - max(detection.start, event.start)
    return (
        (detection.recording, detection.label) == (event.recording, event.label)
        and shared >= (event.end - event.start) / 2
        and max(event.start - detection.start, detection.end - event.end) <= MOST_BEYOND_SECONDS
    )


def matches(events: list[Event], detections: list[Event]) -> int:
    """Events lie too far apart for one detection to fit two."""
    return sum(any(fits(detection, event) for detection in detections) for event in events)


def report(name: str, events: list[Event], detections: list[Event]) -> bool:
    """Prints a row of docs/benchmarks.md, and says whether it reaches the target."""
    hits = matches(events, detections)
    precision, recall = hits / max(len(detections), 1), hits / len(events)
    print(f"| {name} | {len(events)} | {len(detections)} | {hits} | {precision:.2f} | {recall:.2f} |")
    return min(precision, recall) >= TARGET


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("data", type=Path)
    parser.add_argument("--fold", type=int, default=5, choices=range(2, 6), help="the one to search")
    parser.add_argument("--keep", type=Path, help="a new folder that keeps the recordings, the run and the tables")
    arguments, changes = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = arguments.keep or Path(name)
        for fold in range(1, arguments.fold):
            write_fold(arguments.data / "esc10", fold, scratch / "survey")
        events = write_fold(arguments.data / "esc10", arguments.fold, scratch / "unseen")

        places = ["--data", scratch / "survey", "--output_dir", scratch / "run"]
        run = headroom("train", *places, "--eval_fraction", 0, *TRAINING, *changes)
        if run.code != 0:
            return 1
        detections = search(scratch)

    print(f"Trained for {run.json['steps']} steps in {run.seconds:.0f} s and {run.peak / MIB:.0f} MiB.\n")
    print("| | events | detections | matched | precision | recall |\n| --- | --- | --- | --- | --- | --- |")
    passed = report("both", events, detections)
    for label in CLASSES:
        report(label, *([each for each in side if each.label == label] for side in (events, detections)))
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
