"""Two models and their blend: what α does, and the pairs that each fixes and breaks."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from dqi_core.base.wording import p_value
from dqi_core.pairs.labels import label_names
from dqi_core.pipeline.metrics import mcnemar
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


def better_model(scored: ScoredPairs, pipeline: Pipeline) -> str:
    """Say which of the pipeline's two models is the better on the labelled pairs, if either is."""
    gbdt, neural = pipeline.names
    gbdt_right, neural_right = scored.right("p_gbdt"), scored.right("p_neural")
    fixed, broken = int((neural_right & ~gbdt_right).sum()), int((gbdt_right & ~neural_right).sum())
    p = mcnemar(fixed, broken)
    better = neural if fixed > broken else gbdt
    finding = f"{better} is the better" if p < 0.05 else "that could be chance"
    return (
        f"Against {gbdt}, {neural} fixes {fixed:,} pairs and breaks "
        f"{broken:,}: {finding} (McNemar's p {'' if p < 0.001 else '= '}{p_value(p)})."
    )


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
