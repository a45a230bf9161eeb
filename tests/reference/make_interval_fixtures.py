"""Writes fixtures/intervals.json: curves and 95% intervals for the cases of the two metric fixtures.

It shares no formula with Headroom. Variances come from nudging each example's weight in scikit-learn's scores,
Wilson's ends from solving the score test, and the bootstrap is SciPy's, of sacreBLEU and jiwer.
"""

import json
import warnings

import numpy as np
from make_metric_fixtures import FOLDER, write
from make_text_metric_fixtures import scores as text_scores
from scipy import optimize, stats
from sklearn import metrics

NUDGE = 1e-5


def wilson(share, trials):
    def excess(value):
        return (value - share) ** 2 - stats.norm.ppf(0.975) ** 2 * value * (1 - value) / trials

    return [optimize.brentq(excess, 0, share), optimize.brentq(excess, share, 1)]


def delta_interval(score, examples):
    nudges = NUDGE * np.eye(examples)
    variance = sum(((score(1 + nudge) - score(1 - nudge)) / (2 * NUDGE)) ** 2 for nudge in nudges)
    value = score(np.ones(examples))
    return wilson(value, value * (1 - value) / variance) if variance > 1e-14 else None


def intervals(truths, predicted, probabilities, several):
    present, mixed = truths.any(axis=0), truths.any(axis=0) & ~truths.all(axis=0)
    if not several and truths.shape[1] == 2:
        mixed[0] = False
    seen = np.flatnonzero(present | predicted.any(axis=0))

    def macro(score):
        return lambda weights: score(
            truths, predicted, labels=seen, average="macro", zero_division=0, sample_weight=weights
        )

    def mean(score, classes):
        return lambda weights: np.mean(
            [score(truths[:, each], probabilities[:, each], sample_weight=weights) for each in np.flatnonzero(classes)]
        )

    scores = {
        "precision": macro(metrics.precision_score),
        "recall": macro(metrics.recall_score),
        "f1": macro(metrics.f1_score),
    }
    if mixed.any():
        scores["roc_auc"] = mean(metrics.roc_auc_score, mixed)
    if several:
        scores["map"] = mean(metrics.average_precision_score, present)
    found = {name: delta_interval(score, len(truths)) for name, score in scores.items()}
    right = int((truths == predicted).all(axis=1).sum())
    found["accuracy"] = stats.binomtest(right, len(truths)).proportion_ci(method="wilson")
    return {name: np.round(interval, 8).tolist() for name, interval in found.items() if interval}


def curve(truth, scores):
    """At every threshold, from the highest down: the positives and the negatives that reach it, and the precision."""
    if not truth.any():
        return None
    with warnings.catch_warnings(action="ignore"):
        alarms, recall, _ = metrics.roc_curve(truth, scores, drop_intermediate=False)
    precision = metrics.precision_recall_curve(truth, scores)[0][::-1]
    return {
        "points": np.round(np.stack([recall, np.nan_to_num(alarms), precision], axis=1), 5).tolist(),
        "roc_auc": None if truth.all() else metrics.roc_auc_score(truth, scores),
        "average_precision": metrics.average_precision_score(truth, scores),
    }


def classes_case(case, with_curves):
    probabilities = np.array(case["probabilities"])
    if several := "truths" in case:
        truths, predicted = np.array(case["truths"], dtype=bool), probabilities >= case["thresholds"]
    else:
        each = np.eye(probabilities.shape[1], dtype=bool)
        truths, predicted = each[case["labels"]], each[probabilities.argmax(axis=1)]
    curves = [curve(*column) for column in zip(truths.T, probabilities.T, strict=True)] if with_curves else []
    return {"intervals": intervals(truths, predicted, probabilities, several), "curves": curves}


def texts_case(case):
    def score(rows):
        return list(text_scores(*([case[side][row] for row in rows] for side in ("references", "outputs"))).values())

    rows = np.arange(len(case["references"]))
    found = stats.bootstrap([rows], score, n_resamples=2000, method="percentile", vectorized=False, rng=0)
    return dict(zip(case["scores"], np.transpose(found.confidence_interval).tolist(), strict=True))


def main():
    cases = {}
    for file in ("metrics.json", "multi-label.json"):
        for name, case in json.loads((FOLDER / file).read_text()).items():
            cases[f"{file}/{name}"] = classes_case(case, name in ("ties", "binary", "a class in none and one in all"))
    cases["texts"] = texts_case(json.loads((FOLDER / "text-metrics.json").read_text())["close"])
    write("intervals.json", cases)


if __name__ == "__main__":
    main()
