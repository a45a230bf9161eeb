"""Holds an exported model to Transformers: `check_export.py HEADROOM FOLDER INPUT...`.

The inputs are sound files, images, or for a model of text, texts. The folder must load with no missing, unused or
misshapen weights. The Python in its model card is then run on each input, and must give the probabilities and labels,
the text or the mask that `headroom predict` does. So must the card's use of PEFT, if it has one; a base model that is a
folder must then be in the working folder.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import transformers as hf
from PIL import Image

TOLERANCE = 1e-3


def card_code(folder: Path) -> list[str]:
    return re.findall(r"```python\n(.*?)```", (folder / "README.md").read_text(), re.DOTALL)


def loading_faults(folder: Path) -> dict:
    auto_class = getattr(hf, re.search(r"AutoModelFor\w+", card_code(folder)[0]).group())
    _, report = auto_class.from_pretrained(folder, output_loading_info=True)
    return {kind: names for kind, names in report.items() if names}


def card_results(folder: Path, given: str) -> list[dict]:
    """The names that the card's code leaves behind; and again with the adapter in the merged model's place."""
    code, *adapter = card_code(folder)
    code = re.sub(r'"\.", "(clip\.wav|image\.png|Your text\.)"', lambda _: f"{str(folder)!r}, {given!r}", code)
    variants = [code] + [
        re.sub(r"^model = .*\n", lambda _, text=text: text, code, flags=re.MULTILINE) for text in adapter
    ]
    results = []
    for variant in variants:
        printed = []
        names = {"print": lambda first, *_, printed=printed: printed.append(first)}
        exec(variant, names)
        results.append(names | {"printed": printed[0]})
    return results


def difference(ours: dict, theirs: dict) -> float:
    """Of the probabilities, or as a share of a mask's pixels. It is infinite if the labels or the texts differ."""
    if "mask" in ours:
        return (np.array(Image.open(ours["mask"])) != theirs["mask"].numpy()).mean()
    if "text" in ours:
        return 0 if ours["text"] == theirs["printed"] else float("inf")
    config = theirs["model"].config
    if "labels" in ours:
        agree = set(theirs["printed"]) - {getattr(config, "background_label", None)} == set(ours["labels"])
    else:
        agree = theirs["printed"] == ours["label"]
    gaps = [
        abs(ours["scores"][config.id2label[index]] - value) for index, value in enumerate(theirs["scores"].tolist())
    ]
    return max(gaps) if agree else float("inf")


def main(headroom: str, folder: Path, inputs: list[str], masks: str = "") -> int:
    hf.logging.disable_progress_bar()
    if faults := loading_faults(folder):
        print(f"{folder} does not load whole: {faults}")
        return 1
    words = [f"--text={text}" for text in inputs] if "Your text." in card_code(folder)[0] else inputs
    if "image.png" in card_code(folder)[0]:
        words = [*words, "--to", masks]
    lines = subprocess.check_output([headroom, "predict", folder, *words, "--json"], text=True).splitlines()
    worst = 0.0
    for given, ours in zip(inputs, map(json.loads, lines), strict=True):
        for theirs in card_results(folder, given):
            if not (gap := difference(ours, theirs)) <= TOLERANCE:
                print(f"For {given!r}, the card gives {theirs['printed']!r}, and Headroom {ours}.")
                return 1
            worst = max(worst, gap)
    differing = "shares of the pixels that differ are" if "mask" in ours else "probabilities differ by"
    outcome = "the texts are equal" if "text" in ours else f"{differing} at most {worst:.1e}"
    print(f"{folder.name} loads whole. Over {len(inputs)} inputs, {outcome}.")
    return 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(sys.argv[1], Path(sys.argv[2]), sys.argv[3:], scratch))
