"""Fitting an adapted model's head to labelled pairs, and scoring each by cross-validation."""

import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dqi_core.base.errors import DqiError
from dqi_core.evaluation.figures import Labels, by_commoner_question, by_linked_questions
from dqi_core.evaluation.thresholds import steady_threshold
from dqi_core.models.adapted import BASE, CHANGE, Head, KeptVerdicts, Regression
from dqi_core.models.interfaces import Probabilities
from dqi_core.pipeline.metrics import mcnemar

FOLDS = 5
_LARGEST_GROUP = 0.5  # of the pairs
# To overrule the base on a kind of change, the regression must fix this many pairs for each that
# it breaks, with a two-sided p under this. The fewest labels that can do so are five.
_FIXED_FOR_ONE_BROKEN, _BEYOND_CHANCE = 2, 0.1

_TANGLED = (
    "Most of the pairs are linked to one another through shared questions, so the folds keep "
    "together only the pairs of each commoner question. The figure after adapting may be too high."
)


def fit_head(
    evidence: pd.DataFrame, labels: Labels, folds: NDArray[np.intp], kept: KeptVerdicts | None
) -> tuple[Head, Probabilities]:
    """Return the head, and each pair's probability from a head that was fitted on other folds.

    kept: The base's verdicts that are to stand, until the labels overrule some of them.
    """
    plain = np.zeros(len(labels))
    for inside in (folds == fold for fold in set(folds)):
        regression = Regression.fit(evidence[~inside], labels[~inside])
        plain[inside] = regression.probabilities(evidence[inside])
    threshold = steady_threshold(labels, plain)
    head = Head(Regression.fit(evidence, labels), None, threshold)
    if kept is None:
        return head, plain
    called, held_out = plain > threshold, plain.copy()
    for inside in (folds == fold for fold in set(folds)):
        by_others = _overruled(kept, evidence[~inside], labels[~inside], called[~inside])
        held_out[inside] = by_others.applied_to(plain[inside], evidence[inside], threshold)
    return replace(head, kept=_overruled(kept, evidence, labels, called)), held_out


def _overruled(
    kept: KeptVerdicts, evidence: pd.DataFrame, labels: Labels, called: Labels
) -> KeptVerdicts:
    """Give up the base's verdict on each kind of change where the regression's is clearly better.

    called: The regression's verdicts, from cross-validation.
    """
    by_base = (evidence[BASE] > kept.base_threshold).to_numpy()
    changes, overruled = evidence[CHANGE].to_numpy(), []
    for kind in sorted(set(changes) - {""}):
        for verdict in (False, True):
            disputed = labels[(changes == kind) & (by_base == verdict) & (called != verdict)]
            fixed, broken = int((disputed != verdict).sum()), int((disputed == verdict).sum())
            if fixed >= _FIXED_FOR_ONE_BROKEN * broken and mcnemar(fixed, broken) < _BEYOND_CHANCE:
                overruled.append((str(kind), verdict))
    return kept.model_copy(update={"overruled": overruled})


def folds_of(pairs: pd.DataFrame) -> tuple[NDArray[np.intp], list[str]]:
    """Each pair's fold, and a note if some question had to be in more than one."""
    from sklearn.model_selection import StratifiedGroupKFold

    labels, groups, notes = pairs["label"].to_numpy(int), by_linked_questions(pairs), []
    if np.bincount(groups).max() > _LARGEST_GROUP * len(pairs):
        groups, notes = by_commoner_question(pairs), [_TANGLED]
    folds = np.zeros(len(pairs), np.intp)
    if groups.any():
        splitter = StratifiedGroupKFold(min(FOLDS, groups.max() + 1), shuffle=True, random_state=0)
        with warnings.catch_warnings(action="ignore"):  # of rare labels, which are checked below
            for number, (_, inside) in enumerate(splitter.split(labels, labels, groups)):
                folds[inside] = number
    if any(len(set(labels[folds != fold])) < 2 for fold in set(folds)):
        raise DqiError(
            "All the pairs with one of the labels share a question, so a model could not be tested "
            "on questions that it has not seen. Label pairs of more questions."
        )
    return folds, notes
