"""Choosing candidate pairs from the nearest neighbours, and scoring them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit

from dqi_core.base.errors import DqiError
from dqi_core.base.progress import Progress
from dqi_core.duplicates.questions import QuestionList
from dqi_core.duplicates.vectors import Vectors
from dqi_core.pairs.columns import QUESTIONS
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
# of F1 on medical questions, and gained five on banking intents.
_USUALLY_SCORED = 2
_WIDEST_GAP = 0.1  # between a candidate's cosine and that of the nearest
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

    def ruled_out(self, alpha: float, strictness: float) -> NDArray[np.bool_]:
        """Which pairs would fail on the neural model's score, whatever the frame model said."""
        p_neural = self.pairs["p_neural"].to_numpy()
        return blend(np.ones(len(p_neural)), p_neural, alpha) <= strictness

    def waiting(self, alpha: float, strictness: float) -> NDArray[np.bool_]:
        """Which pairs lack a score that the groups depend on."""
        return self.pairs["p_gbdt"].isna().to_numpy() & ~self.ruled_out(alpha, strictness)

    def is_enough(self, alpha: float, strictness: float) -> bool:
        """Whether the groups at this α and strictness are final."""
        return self.finished and not self.waiting(alpha, strictness).any()

    def links(self, alpha: float, strictness: float) -> tuple[pd.DataFrame, CosineEstimator]:
        """Return the pairs with their blended `p`, and the estimator for pairs without a score.

        A pair that is `estimated` is still waiting, and its `p` comes from its cosine. One that is
        `ruled_out` counts with the neural model's score, and is never shown.
        """
        p_gbdt, p_neural = (self.pairs[score].to_numpy() for score in SCORES)
        ruled_out = self.ruled_out(alpha, strictness)
        p = np.where(ruled_out, p_neural, blend(p_gbdt, p_neural, alpha))
        cosine, waiting = self.pairs["cosine"].to_numpy(), np.isnan(p)
        estimate = CosineEstimator(cosine[~waiting], p[~waiting])
        links = self.pairs[["first", "second", "cosine"]].assign(
            p=np.where(waiting, estimate(cosine), p), estimated=waiting, ruled_out=ruled_out
        )
        return links, estimate


def check_scores_new_pairs(pipeline: Pipeline) -> None:
    """Refuse stored predictions, which cannot cover the pairs that a search comes up with."""
    for model in pipeline.models():
        is_table = isinstance(model, StoredModel) and not is_live(model.name)
        if is_table or isinstance(model, OwnColumn):
            raise DqiError(
                f"{model.name} is a table of predictions, so it cannot score new pairs. Choose "
                "another model, or add your own with `dqi register`."
            )


def worth_scoring(
    cosine: ArrayLike, rank: ArrayLike, nearest: ArrayLike, lowest: float, pipeline: Pipeline
) -> NDArray[np.bool_]:
    """Which neighbours the models see: the nearest, the next if it is as near, and look-alikes.

    rank, nearest: A neighbour's place from 0, and the cosine of the one in that first place.
    lowest: The cosine below which none is scored. A user's function may mean something else by a
        duplicate, so it is shown them all.
    """
    cosine = np.asarray(cosine)
    if any(isinstance(model, OwnFunction) for model in (pipeline.gbdt, pipeline.neural)):
        return np.ones(len(cosine), bool)
    near_enough = cosine >= np.maximum(lowest, np.asarray(nearest) - _WIDEST_GAP)
    usual = near_enough & (np.asarray(rank) < _USUALLY_SCORED)
    return np.asarray(usual | (cosine >= _CLOSE_COSINE))


def score_texts(
    pipeline: Pipeline, pairs: Sequence[tuple[str, str]], progress: Progress
) -> pd.DataFrame:
    """Return p_gbdt, p_neural and p for each pair, through the caches."""
    table = pd.DataFrame(pairs, columns=list(QUESTIONS), dtype="str")
    table = table.assign(label=pd.Series(dtype="Int8"), problem="")
    return pipeline.score_table(with_ids(table), progress=progress).blended[[*SCORES, "p"]]
