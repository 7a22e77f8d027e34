"""What a threshold does: precision and recall, ROC, calibration, and rare duplicates."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from dqi_core.pipeline.metrics import wilson

CALIBRATION_BINS = 10


class OperatingPoint(NamedTuple):
    """A threshold, with the precision and recall that it gives."""

    threshold: float
    precision: float
    recall: float
    false_positives: int  # that the estimate rests on


def curve(labels: ArrayLike, p: ArrayLike) -> pd.DataFrame:
    """Return precision, recall and accuracy at each distinct threshold, the strictest first.

    Each row is one cut of the probabilities `p`: pairs above its `threshold` are called duplicates.
    """
    scores, duplicates = np.sort(p), np.sort(np.asarray(p)[np.asarray(labels) == 1])
    firsts = np.flatnonzero(np.diff(scores, prepend=-np.inf))[::-1]
    lowest, called = scores[firsts], len(scores) - firsts
    hits = len(duplicates) - np.searchsorted(duplicates, lowest)
    below = np.append(lowest[1:], 0.0 if lowest[-1] > 0 else -1e-9)
    wrong = called - hits
    positives, negatives = hits[-1], wrong[-1]
    return pd.DataFrame(
        {
            "threshold": (lowest + below) / 2,
            "precision": hits / called,
            "recall": hits / max(positives, 1),
            "false_positive_rate": wrong / max(negatives, 1),
            "false_positives": wrong,
            "accuracy": (hits + negatives - wrong) / called[-1],
        },
        copy=False,
    )


def areas(cuts: pd.DataFrame) -> tuple[float, float]:
    """Return the average precision and the area under the ROC curve, from a `curve`'s rows.

    Both are meaningful only if the pairs have both labels.
    """
    recall, false_rate = (np.append(0, cuts[name]) for name in ("recall", "false_positive_rate"))
    average_precision = (np.diff(recall) * cuts["precision"]).sum()
    return float(average_precision), float(np.trapezoid(recall, false_rate))


def most_accurate_threshold(labels: ArrayLike, p: ArrayLike) -> float:
    """The threshold at which the probabilities `p` get the most labels right."""
    cuts = curve(labels, p)
    return max(0.0, float(cuts["threshold"].iloc[int(cuts["accuracy"].argmax())]))


def best_recall(
    cuts: pd.DataFrame, *, precision: float, prevalence: float
) -> OperatingPoint | None:
    """Return the row of a `curve` with the best recall at that precision, or None if none has it.

    prevalence: The share of all pairs that are duplicates, which may differ from the sample's.
    """
    recall = cuts["recall"].to_numpy()
    found = prevalence * recall
    called = found + (1 - prevalence) * cuts["false_positive_rate"].to_numpy()
    reached = np.where(found >= (precision - 1e-12) * called, recall, 0)
    if reached[row := int(reached.argmax())] == 0:
        return None
    threshold, false_positives = cuts["threshold"].iloc[row], cuts["false_positives"].iloc[row]
    figures = float(threshold), float(found[row] / called[row]), float(recall[row])
    return OperatingPoint(*figures, int(false_positives))


def calibration_bins(p: ArrayLike) -> NDArray[np.intp]:
    """Return each probability's bin. As in scikit-learn, a bin includes its upper edge."""
    edges = np.linspace(0, 1, CALIBRATION_BINS + 1)[1:-1]
    return np.asarray((np.asarray(p) > edges[:, None]).sum(axis=0, dtype=np.int8), np.intp)


def calibration(labels: "pd.Series[int]", p: "pd.Series[float]") -> pd.DataFrame:
    """Return each bin's mean probability, and its share of duplicates with a 95% interval."""
    bins = calibration_bins(p)
    sums = {"pairs": None, "p": p.to_numpy(), "duplicates": labels.to_numpy(float)}
    found = pd.DataFrame({name: np.bincount(bins, values) for name, values in sums.items()})
    pairs, total, duplicates = (column for _, column in found[found["pairs"] > 0].items())
    low, high = wilson(duplicates, pairs)
    columns = {"p": total / pairs, "share": duplicates / pairs, "pairs": pairs}
    return pd.DataFrame(columns).assign(low=low, high=high)
