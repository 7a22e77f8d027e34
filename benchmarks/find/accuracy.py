"""Pairwise F1 on lists with known groups."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.find import recipes
from benchmarks.find.lists import labelled_lists
from benchmarks.setting import Figures
from dqi_core.duplicates.candidates import Candidates
from dqi_core.duplicates.find import FoundGroups, find
from dqi_core.duplicates.groups import PairwiseScores, pairwise_scores
from dqi_core.duplicates.index import QuestionIndex, Settings
from dqi_core.duplicates.reading import list_of

_CUT_OFFS = np.arange(50, 96, 2.5) / 100


def figures(folder: Path, size: int, *, tuning: bool) -> Figures:
    """A recipe is given its best cut-off in hindsight, and Find has its default strictness."""
    lists = labelled_lists(folder, size, tuning=tuning)
    known = [table["known"] for table in lists.values()]
    texts = [table["question"].tolist() for table in lists.values()]
    yield "", " | ".join([*(f"{name}, {len(table)}" for name, table in lists.items()), "Mean"])

    found = [find(QuestionIndex.of(list_of(questions), Settings())) for questions in texts]
    yield "Find", _cells(map(pairwise_scores, (one.table["group"] for one in found), known))

    vectors = list(map(recipes.encode, texts))
    for name, recipe in recipes.RECIPES.items():
        by_cut = {
            cut: [
                pairwise_scores(pd.Series(recipe(rows, cut)), truth)
                for rows, truth in zip(vectors, known, strict=True)
            ]
            for cut in _CUT_OFFS.tolist()
        }
        best = max(by_cut, key=lambda cut: sum(scores.f1 for scores in by_cut[cut]))
        yield f"{name} at its best single cut-off, {best:g}", _cells(by_cut[best])
        each = (
            max(one, key=lambda scores: scores.f1) for one in zip(*by_cut.values(), strict=True)
        )
        yield f"{name} at each list's own best cut-off", _cells(each)

    yield "Rightly dropped by `--keep-one`", " | ".join(map(_rightly_dropped, found, known))
    candidates = [one.groups.candidates for one in found]
    shares = map(_share_with_a_true_candidate, candidates, known)
    yield "A true duplicate is among Find's candidates", " | ".join(f"{s:.1%}" for s in shares)
    rates = (len(one.pairs) / len(one.vectors) for one in candidates)
    yield "Pairs scored for each question", " | ".join(f"{rate:.1f}" for rate in rates)


def _cells(of_lists: Iterable[PairwiseScores]) -> str:
    scores = list(of_lists)
    cells = [f"{100 * s.f1:.1f} ({100 * s.precision:.0f}, {100 * s.recall:.0f})" for s in scores]
    return " | ".join([*cells, f"{100 * np.mean([s.f1 for s in scores]):.1f}"])


def _rightly_dropped(found: FoundGroups, known: "pd.Series[int]") -> str:
    questions, dropped = found.index.questions, found.dropped
    kept_rows = questions.first_rows[questions.numbers_of(dropped["kept"].tolist())]
    right = known[dropped.index].to_numpy() == known[kept_rows].to_numpy()
    return f"{right.sum()} of {len(right)}"


def _share_with_a_true_candidate(found: Candidates, known: "pd.Series[int]") -> float:
    """Of the distinct questions that have a duplicate."""
    truth = known.iloc[found.questions.first_rows]
    ends = found.pairs[["first", "second"]].to_numpy()
    first, second = truth.to_numpy()[ends.T]
    return len(np.unique(ends[first == second])) / int(truth.duplicated(keep=False).sum())
