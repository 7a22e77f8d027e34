"""Two models and their blend: what α does, and the pairs that each fixes and breaks."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from dqi_core.pairs.labels import label_names
from dqi_core.pipeline.metrics import mcnemar, wilson
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.scored import ScoredPairs, blend

ALPHAS = np.arange(101) / 100

CELLS = 20  # along each axis of the scatter


def alpha_sweep(scored: ScoredPairs) -> "pd.Series[float]":
    """Return the blend's accuracy on the labelled pairs at each of `ALPHAS`, indexed by α."""
    gbdt, neural, labels = (scored.labelled[c].to_numpy() for c in ("p_gbdt", "p_neural", "label"))
    # Only a pair with a threshold between its two scores can change its verdict with α.
    cuts = [scored.thresholds.at(alpha) for alpha in ALPHAS]
    above = np.minimum(gbdt, neural) > max(cuts)
    undecided = ~above & (np.maximum(gbdt, neural) > min(cuts))
    settled = np.count_nonzero(~undecided & (above == labels))
    gbdt, neural, wanted = gbdt[undecided], neural[undecided], labels[undecided] == 1
    right = [
        settled + np.count_nonzero((blend(gbdt, neural, alpha) > cut) == wanted)
        for alpha, cut in zip(ALPHAS, cuts, strict=True)
    ]
    return pd.Series(right, index=ALPHAS, dtype=float) / len(labels)


def best_alpha(sweep: "pd.Series[float]") -> float:
    """Return the most accurate α of an `alpha_sweep`. A tie goes to the one nearest 0.5."""
    return float(min(sweep[sweep == sweep.max()].index, key=lambda alpha: abs(alpha - 0.5)))


def confusion(scored: ScoredPairs) -> list[list[int]]:
    """Return the blend's confusion matrix, as counts indexed by [label][prediction]."""
    cells = 2 * scored.labelled["label"].to_numpy() + scored.labelled["prediction"].to_numpy(int)
    counts: list[list[int]] = np.bincount(cells, minlength=4).reshape(2, 2).tolist()
    return counts


def fixed_and_broken(scored: ScoredPairs, alone: str) -> tuple["pd.Series[bool]", ...]:
    """Return two masks of the labelled pairs: those that the blend fixes, and those that it breaks.

    alone: The column of the model that the blend is compared with, p_gbdt or p_neural.
    """
    before, after = scored.right(alone), scored.right("p")
    return after & ~before, before & ~after


def errors(scored: ScoredPairs) -> pd.DataFrame:
    """Return the labelled pairs that the blend gets wrong, the most confident first.

    The added column `wrong` says which model was wrong: gbdt, neural or both.
    """
    rows = surest_first(scored.labelled["p"].to_numpy(), scored.threshold, ~scored.right("p"))
    gbdt_right, neural_right = (scored.right(c).to_numpy()[rows] for c in ("p_gbdt", "p_neural"))
    codes = np.select([gbdt_right, neural_right], [0, 1], 2)
    wrong = pd.Categorical.from_codes(codes, pd.Index(["neural", "gbdt", "both"]))
    return scored.labelled.take(rows).assign(wrong=wrong)


def surest_first(p: NDArray[np.float64], threshold: float, wanted: ArrayLike) -> NDArray[np.intp]:
    """The positions of the wanted pairs, the farthest from the threshold first.

    Sorting positions and then taking the rows copies the pairs' texts only once.
    """
    rows = np.flatnonzero(wanted)
    return rows[np.argsort(-np.abs(p[rows] - threshold), kind="stable")]


def scatter_cells(pairs: pd.DataFrame) -> pd.DataFrame:
    """Return each scored pair's cell of the scatter plot, as x and y, and its label in words.

    The chart draws cells and not pairs, so that it stays small however many pairs there are.
    """
    x, y = ((pairs[c] * CELLS).astype(int).clip(upper=CELLS - 1) for c in ("p_gbdt", "p_neural"))
    return pd.DataFrame({"x": x, "y": y, "label": label_names(pairs["label"], missing=True)})


def by_slice(scored: ScoredPairs, slices: Mapping[str, NDArray[np.bool_]]) -> pd.DataFrame:
    """Return a row of error rates for each slice that has pairs.

    slices: A mask of the labelled pairs, by the slice's name.

    A row has the blend's error rate with its interval, each model's error rate, the pairs that only
    one model gets right, and McNemar's p for those.
    """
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
    """Return what a sentence calls the pipeline: its one model's name, or “The ensemble”."""
    return pipeline.names[0] if pipeline.alone else "The ensemble"
