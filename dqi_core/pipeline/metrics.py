"""The measures that training and evaluation share, and their intervals and tests."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

THRESHOLD = 0.5  # of a model whose card gives no other


def measures(
    labels: ArrayLike, probabilities: ArrayLike, threshold: float = THRESHOLD
) -> dict[str, float]:
    """Return the accuracy, F1 and log loss of the probabilities, by those names."""
    from sklearn import metrics

    predictions = np.asarray(probabilities) > threshold
    return {
        "accuracy": float(metrics.accuracy_score(labels, predictions)),
        "f1": float(metrics.f1_score(labels, predictions, zero_division=0)),
        "log_loss": float(metrics.log_loss(labels, probabilities, labels=[0, 1])),
    }


def wilson(hits: ArrayLike, trials: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return both ends of Wilson's 95% interval for each share, or NaN without trials."""
    from statsmodels.stats.proportion import proportion_confint

    trials = np.where(np.asarray(trials) > 0, trials, np.nan)
    low, high = proportion_confint(np.asarray(hits), trials, method="wilson")
    return low, high


def mean_interval(values: ArrayLike) -> tuple[float, float]:
    """Return the ends of Student's 95% interval for the mean of the values."""
    from scipy.stats import t

    sample = np.asarray(values, np.float64)
    spread = sample.std(ddof=1) / np.sqrt(len(sample)) if len(sample) > 1 else 0.0
    reach = t.ppf(0.975, max(1, len(sample) - 1)) * spread
    return float(sample.mean() - reach), float(sample.mean() + reach)


def mcnemar(fixed: int, broken: int) -> float:
    """Return McNemar's exact two-sided p, given how many pairs only each model gets right."""
    from scipy.stats import binomtest

    return float(binomtest(fixed, fixed + broken).pvalue) if fixed + broken else 1.0
