#!/usr/bin/env python3
"""Shows that evaluation's memory is flat: `evaluation.py DATA`. DATA holds multi30k, and t5-small is downloaded.

It translates 640 rows, those ten times over, and 640 rows of 64 tokens, each under a budget of 1 GiB, and prints a row
of docs/benchmarks.md for each. It exits with 1 if one fails or passes the budget.
"""

import sys
import tempfile
from pathlib import Path

from memory import MIB, headroom, write_paragraphs

ROWS = 640
BUDGET = 1024 * MIB


def main(data: Path) -> int:
    kept, first = [], None
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        write_paragraphs(data / "multi30k", scratch / "paragraphs")
        for source, times in ((data / "multi30k", 1), (data / "multi30k", 10), (scratch / "paragraphs", 1)):
            folder = scratch / f"{source.name}-{times}"
            folder.mkdir()
            for language in ("en", "de"):
                lines = (source / f"val.{language}").read_text().splitlines(keepends=True)
                (folder / f"val.{language}").write_text("".join(lines[:ROWS]) * times)
            limits = ["--max_length", 64, "--max_new_tokens", 64, "--memory_budget", BUDGET]
            run = headroom("evaluate", "google-t5/t5-small", folder, *limits)
            first = first or run
            scores = run.json["metrics"]
            cells = [source.name, f"{run.json['examples']:,}", f"{scores['gen_len']:.1f}", f"{scores['bleu']:.1f}"]
            cells += [f"{run.peak / MIB:,.0f} MiB", f"{run.seconds:.0f} s", f"{run.seconds / first.seconds:.1f}"]
            print(f"| {' | '.join(cells)} |", flush=True)
            kept.append(run.code == 0 and run.peak <= BUDGET)
    return 0 if all(kept) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
