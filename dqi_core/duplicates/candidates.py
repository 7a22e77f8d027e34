"""Choosing candidate pairs from the nearest neighbours, and scoring them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit

from dqi_core.base.errors import DqiError
from dqi_core.base.progress import Progress
from dqi_core.duplicates.neighbours import Vectors
from dqi_core.duplicates.questions import QuestionList
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.scored import blend
from dqi_core.pipeline.scorers import OwnColumn, OwnFunction, StoredModel
from dqi_core.workspace.catalogue import is_live
from dqi_core.workspace.datasets import with_ids

_COSINES = np.linspace(0, 1, 21)
# Before any pair is scored, a cosine of 0.8 is taken for an even chance.
_PRIOR = expit((_COSINES - 0.8) / 0.06)
_PRIOR_WEIGHT = 2  # scored pairs

# Chosen on the tuning lists of benchmarks/find. Scoring all five neighbours there cost two points
# of F1 on medical questions, and gained five on banking intents. The five held a true duplicate for
# 99% of the medical questions with a lowest cosine of 0.4, 97% with 0.5 and 89% with 0.6.
SCORED_NEIGHBOURS = 5  # at most
_ALWAYS_SCORED = 2
_LOWEST_COSINE = 0.45
_CLOSE_COSINE = 0.8  # among such look-alikes, the nearest is often not the duplicate

SCORES = ["p_gbdt", "p_neural"]


class CosineEstimator:
    """Estimates a pair's probability as the mean of this list's scored pairs with that cosine."""

    def __init__(self, cosine: NDArray[np.float32], p: NDArray[np.float64]) -> None:
        bins = np.rint(cosine.clip(0, 1) * (len(_COSINES) - 1)).astype(int)
        total, count = (np.bincount(bins, weights, len(_COSINES)) for weights in (p, None))
        self._means = (total + _PRIOR_WEIGHT * _PRIOR) / (count + _PRIOR_WEIGHT)

    def __call__(self, cosine: ArrayLike) -> NDArray[np.float64]:
        return np.asarray(np.interp(np.asarray(cosine, float), _COSINES, self._means))


@dataclass(frozen=True, eq=False)
class Candidates:
    """A list's candidate pairs with their scores, so that grouping it again runs no model."""

    questions: QuestionList
    vectors: Vectors
    pairs: pd.DataFrame  # first < second, cosine, and p_gbdt and p_neural (NaN until scored)
    finished: bool = False

    def links(self, alpha: float) -> tuple[pd.DataFrame, CosineEstimator]:
        """Return the pairs with their blended `p`, and the estimator for pairs without a score.

        A pair that is not scored yet has `estimated` set, and its `p` comes from its cosine.
        """
        p = blend(self.pairs["p_gbdt"].to_numpy(), self.pairs["p_neural"].to_numpy(), alpha)
        cosine, waiting = self.pairs["cosine"].to_numpy(), np.isnan(p)
        estimate = CosineEstimator(cosine[~waiting], p[~waiting])
        links = self.pairs[["first", "second", "cosine"]]
        return links.assign(p=np.where(waiting, estimate(cosine), p), estimated=waiting), estimate


def strictness_for(pipeline: Pipeline, chosen: float | None = None) -> float:
    """Return the probability above which two questions may share a group.

    It is the `chosen` one, or else the pipeline's threshold.
    """
    if chosen is None:
        return pipeline.threshold
    if not 0 <= chosen <= 1:
        raise DqiError(f"The strictness is {chosen}, but it is a probability: give 0 to 1.")
    return chosen


def check_scores_new_pairs(pipeline: Pipeline) -> None:
    """Refuse stored predictions, which cannot cover the pairs that a search comes up with."""
    for model in pipeline.models():
        is_table = isinstance(model, StoredModel) and not is_live(model.name)
        if is_table or isinstance(model, OwnColumn):
            raise DqiError(
                f"{model.name} is a table of predictions, so it cannot score new pairs. Choose "
                "another model, or add your own with `dqi register`."
            )


def worth_scoring(neighbours: pd.DataFrame, by: str, pipeline: Pipeline) -> pd.DataFrame:
    """Return the candidates: for each value of `by`, the two nearest, and the next few if close.

    `neighbours` has the closest pairs first, and far ones are always left out. A user's function
    may mean something else by a duplicate, so it is shown the next few whatever their cosine.
    """
    nearest = neighbours.groupby(by).head(SCORED_NEIGHBOURS)
    if any(isinstance(model, OwnFunction) for model in pipeline.models()):
        return nearest
    first_few = nearest.groupby(by).cumcount() < _ALWAYS_SCORED
    return nearest[nearest["cosine"] >= np.where(first_few, _LOWEST_COSINE, _CLOSE_COSINE)]


def score_candidates(
    pipeline: Pipeline,
    pairs: pd.DataFrame,
    texts: tuple[Sequence[str], Sequence[str]],
    progress: Progress,
) -> pd.DataFrame:
    """Return p_gbdt, p_neural and p for each pair.

    pairs: Has `cosine`, and `first` and `second`, which are places in the two lists of `texts`.
    """
    table = pd.DataFrame(
        {
            "question1": [texts[0][number] for number in pairs["first"]],
            "question2": [texts[1][number] for number in pairs["second"]],
        },
        dtype="str",
    ).assign(label=pd.Series(dtype="Int8"), problem="")
    cosines = pairs["cosine"].set_axis(table.index)
    scored = pipeline.score_table(with_ids(table), cosines=cosines, progress=progress)
    return scored.blended[[*SCORES, "p"]].set_axis(pairs.index)
