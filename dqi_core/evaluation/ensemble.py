"""Two models and their blend: what α does, and the pairs that each fixes and breaks."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from dqi_core.pairs.labels import label_names
from dqi_core.pipeline.metrics import wilson
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.scored import ScoredPairs, blend

ALPHAS = np.arange(101) / 100

CELLS = 20  # along each axis of the scatter


def alpha_sweep(scored: ScoredPairs) -> "pd.Series[float]":
    """Accuracy, indexed by α."""
    gbdt, neural, labels = (scored.judged[c].to_numpy() for c in ("p_gbdt", "p_neural", "label"))
    # Only a pair with a threshold between its two scores can change its verdict with α.
    cuts = [scored.thresholds.at(alpha) for alpha in ALPHAS]
    above = np.minimum(gbdt, neural) > max(cuts)
    open_ = ~above & (np.maximum(gbdt, neural) > min(cuts))
    settled = np.count_nonzero(~open_ & (above == labels))
    gbdt, neural, wanted = gbdt[open_], neural[open_], labels[open_] == 1
    right = [
        settled + np.count_nonzero((blend(gbdt, neural, alpha) > cut) == wanted)
        for alpha, cut in zip(ALPHAS, cuts, strict=True)
    ]
    return pd.Series(right, index=ALPHAS, dtype=float) / len(labels)


def best_alpha(sweep: "pd.Series[float]") -> float:
    """Among equals, the one nearest to an even blend."""
    return float(min(sweep[sweep == sweep.max()].index, key=lambda alpha: abs(alpha - 0.5)))


def confusion(scored: ScoredPairs) -> list[list[int]]:
    """Counts, as [label][prediction]."""
    cells = 2 * scored.judged["label"].to_numpy() + scored.judged["prediction"].to_numpy(int)
    counts: list[list[int]] = np.bincount(cells, minlength=4).reshape(2, 2).tolist()
    return counts


def fixed_and_broken(scored: ScoredPairs, alone: str) -> tuple["pd.Series[bool]", ...]:
    """Where the blend is right and the column `alone` is wrong, and the reverse."""
    before, after = scored.right(alone), scored.right("p")
    return after & ~before, before & ~after


def errors(scored: ScoredPairs) -> pd.DataFrame:
    """The blend's mistakes, most confident first. `wrong` is gbdt, neural or both."""
    rows = surest_first(scored.judged["p"].to_numpy(), scored.threshold, ~scored.right("p"))
    gbdt_right, neural_right = (scored.right(c).to_numpy()[rows] for c in ("p_gbdt", "p_neural"))
    codes = np.select([gbdt_right, neural_right], [0, 1], 2)
    wrong = pd.Categorical.from_codes(codes, pd.Index(["neural", "gbdt", "both"]))
    return scored.judged.take(rows).assign(wrong=wrong)


def surest_first(p: NDArray[np.float64], threshold: float, wanted: ArrayLike) -> NDArray[np.intp]:
    """The positions of the wanted pairs, the farthest from the threshold first.

    Sorting positions and then taking the rows copies the pairs' texts only once.
    """
    rows = np.flatnonzero(wanted)
    return rows[np.argsort(-np.abs(p[rows] - threshold), kind="stable")]


def scatter_cells(pairs: pd.DataFrame) -> pd.DataFrame:
    """Each pair's cell and label in words. A chart draws the cells, however many the pairs."""
    x, y = ((pairs[c] * CELLS).astype(int).clip(upper=CELLS - 1) for c in ("p_gbdt", "p_neural"))
    return pd.DataFrame({"x": x, "y": y, "label": label_names(pairs["label"], missing=True)})


def by_slice(scored: ScoredPairs, slices: Mapping[str, NDArray[np.bool_]]) -> pd.DataFrame:
    """For each named mask of the labelled pairs: the errors of each model and of the blend, and
    McNemar's test of the pairs that only one of the two models gets right."""
    gbdt, neural, blend = (scored.right(c).to_numpy() for c in ("p_gbdt", "p_neural", "p"))
    rows = []
    for name, inside in slices.items():
        if n := np.count_nonzero(inside):
            g, r = gbdt & inside, neural & inside
            errors, *only = (int(np.count_nonzero(m)) for m in (inside & ~blend, g & ~r, r & ~g))
            alone = (1 - np.count_nonzero(right) / n for right in (g, r))
            rates = errors / n, *map(float, wilson(errors, n)), *alone
            rows.append((name, n, *rates, *only, mcnemar(*only)))
    columns = "name n error_rate low high gbdt neural only_gbdt only_neural mcnemar"
    return pd.DataFrame(rows, columns=columns.split())


def mcnemar(fixed: int, broken: int) -> float:
    """The exact, two-sided p of one model fixing and breaking that many of the other's pairs."""
    from scipy.stats import binomtest

    return float(binomtest(fixed, fixed + broken).pvalue) if fixed + broken else 1.0


def mean_interval(values: ArrayLike) -> tuple[float, float]:
    """Student's 95% interval."""
    from scipy.stats import t

    sample = np.asarray(values, np.float64)
    spread = sample.std(ddof=1) / np.sqrt(len(sample)) if len(sample) > 1 else 0.0
    reach = t.ppf(0.975, max(1, len(sample) - 1)) * spread
    return float(sample.mean() - reach), float(sample.mean() + reach)


def p_value(p: float) -> str:
    """As it is printed."""
    return "< 0.001" if p < 0.001 else f"{p:.2g}"


def slot_titles(pipeline: Pipeline) -> dict[str, str]:
    """What to call the frame model, the neural model and their blend, by slot."""
    gbdt, neural = pipeline.names
    if pipeline.alone:
        return {"ensemble": gbdt}
    return {
        "gbdt": f"Frame model ({gbdt})",
        "neural": f"Neural model ({neural})",
        "ensemble": "Ensemble",
    }


def subject(pipeline: Pipeline) -> str:
    """Who makes the predictions, to begin a sentence."""
    return pipeline.names[0] if pipeline.alone else "The ensemble"
