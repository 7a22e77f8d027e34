"""What a threshold does: precision and recall, ROC, calibration, and rare duplicates."""

from itertools import count
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit, logit

from dqi_core.pipeline.metrics import wilson

CALIBRATION_BINS = 10

_BLUR = 0.5  # in log-odds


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
            "lowest_called": lowest,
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
    return _shortest_threshold(cuts, int(cuts["accuracy"].argmax()))


def steady_threshold(labels: NDArray[np.bool_], p: NDArray[np.float64]) -> float:
    """The threshold with the best mean of accuracy and balanced accuracy. It needs both labels.

    Either figure alone gives an extreme threshold when one label is rare. Each verdict is blurred,
    so that the choice does not hang on the one or two pairs that lie nearest to it.
    """
    weights = np.where(labels, 1 + 0.5 / labels.mean(), -1 - 0.5 / (1 - labels.mean()))
    candidates = np.arange(2, 99) / 100
    called = expit((logit(p) - logit(candidates)[:, None]) / _BLUR)
    return float(candidates[(called * weights).sum(axis=1).argmax()])


def _shortest_threshold(cuts: pd.DataFrame, row: int) -> float:
    """The threshold with the fewest decimals that gives a row of a `curve` its verdicts.

    It can then be quoted exactly, where a rounded one might not have the row's precision.
    """
    middle, lowest_called = (float(cuts[name].iloc[row]) for name in ("threshold", "lowest_called"))
    if middle <= 0:
        return 0.0
    reach = lowest_called - middle
    rounded = (round(middle, decimals) for decimals in count(2))
    return next(cut for cut in rounded if cut == middle or abs(cut - middle) < reach)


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
    figures = _shortest_threshold(cuts, row), float(found[row] / called[row]), float(recall[row])
    return OperatingPoint(*figures, int(cuts["false_positives"].iloc[row]))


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
