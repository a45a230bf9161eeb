"""Holds an exported model to Transformers: `check_export.py HEADROOM FOLDER INPUT...`.

The inputs are sound files, or for a model of text, texts. The folder must load with no missing, unused or misshapen
weights. The Python in its model card is then run on each input, and must give the probabilities and labels, or the
text, that `headroom predict` does. So must the card's use of PEFT, if it has one; a base model that is a folder must
then be in the working folder.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

import transformers as hf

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
    code = re.sub(r'"\.", "(clip\.wav|Your text\.)"', lambda _: f"{str(folder)!r}, {given!r}", code)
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
    """Of the probabilities. It is infinite if the labels or the texts differ."""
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


def main(headroom: str, folder: Path, inputs: list[str]) -> int:
    hf.logging.disable_progress_bar()
    if faults := loading_faults(folder):
        print(f"{folder} does not load whole: {faults}")
        return 1
    words = inputs if "clip.wav" in card_code(folder)[0] else [f"--text={text}" for text in inputs]
    lines = subprocess.check_output([headroom, "predict", folder, *words, "--json"], text=True).splitlines()
    worst = 0.0
    for given, ours in zip(inputs, map(json.loads, lines), strict=True):
        for theirs in card_results(folder, given):
            if not (gap := difference(ours, theirs)) <= TOLERANCE:
                print(f"For {given!r}, the card gives {theirs['printed']!r}, and Headroom {ours}.")
                return 1
            worst = max(worst, gap)
    outcome = "the texts are equal" if "text" in ours else f"probabilities differ by at most {worst:.1e}"
    print(f"{folder.name} loads whole. Over {len(inputs)} inputs, {outcome}.")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2]), sys.argv[3:]))
