"""How well an index answers queries whose right answers are known, beside plain cosine."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dqi_core.base.wording import commonest
from dqi_core.drawing.palette import NEUTRAL, SLOT_COLOURS
from dqi_core.duplicates.index import QuestionIndex
from dqi_core.duplicates.matches import Match

if TYPE_CHECKING:
    import plotly.graph_objects as go

Names = NDArray[np.object_]

RECALL_AT = 5
NO_ANSWER = "(none)"
UNGROUPED = "(no known group)"
_CUTS = np.arange(101) / 100
_MOST_CONFUSED = 10


@dataclass(frozen=True, eq=False)
class Ranking:
    """What one method made of each query."""

    groups: Names  # (queries, RECALL_AT): the known groups of its matches, the best first
    best: NDArray[np.intp]  # the number of its best match
    confidence: NDArray[np.float64]  # in that match

    @classmethod
    def of(cls, matches: Sequence[Sequence[Match]], names: Names) -> Self:
        """`names` has the known group of each question in the index."""
        groups = np.full((len(matches), RECALL_AT), "", object)
        for row, found in enumerate(matches):
            own = [names[match.number] or UNGROUPED for match in found[:RECALL_AT]]
            groups[row, : len(own)] = own
        best = np.array([found[0].number for found in matches], np.intp)
        return cls(groups, best, np.array([found[0].confidence for found in matches]))

    def answers(self, cut: float) -> Names:
        """The group that each query is given, which is "none" unless it passes the cut."""
        return np.where(self.confidence > cut, self.groups[:, 0], NO_ANSWER)


@dataclass(frozen=True, eq=False)
class LookupScores:
    """Top-1 and recall at 5 are over the queries that have an answer, and accuracy is over all."""

    queries: list[str]
    right: Names  # each query's group, or NO_ANSWER
    index: QuestionIndex
    ours: Ranking
    cosine: Ranking
    notes: list[str]

    @classmethod
    def of(
        cls, queries: list[str], names: Names, index: QuestionIndex, ours: Ranking, cosine: Ranking
    ) -> Self:
        """A query whose group in `names` is empty, or is not in the index, has no answer."""
        assert index.known is not None
        is_known = pd.Index(names).isin(index.known.names) & (names != "")
        notes = []
        if unknown := [name for name in names[~is_known] if name]:
            notes.append(
                "The right answer is taken to be “none” for the groups that the other list lacks: "
                f"{commonest(unknown)}."
            )
        if repeats := int((index.questions.numbers_of(queries) >= 0).sum()):
            notes.append(
                f"{repeats:,} of the queries are in the other list word for word, which flatters "
                "these figures."
            )
        return cls(queries, np.where(is_known, names, NO_ANSWER), index, ours, cosine, notes)

    def accuracy_by_cut(self) -> pd.DataFrame:
        """The accuracy of `ours` and of `cosine`, under each cut from 0 to 1."""
        methods = {"ours": self.ours, "cosine": self.cosine}
        curves = {
            name: [self._accuracy(one, cut) for cut in _CUTS] for name, one in methods.items()
        }
        return pd.DataFrame(curves, _CUTS)

    def figures(self, cut: float) -> dict[str, Any]:
        """Our figures at that cut, and under `cosine` the baseline's at its best in hindsight."""
        cosine_cut = float(self.accuracy_by_cut().idxmax()["cosine"])
        sure = self.ours.confidence > max(cut, self.index.settings.sure)
        right_when_sure = self.ours.groups[sure, 0] == self.right[sure]
        return self._figures(self.ours, cut) | {
            "best_cut": self._best_cut(cut),
            "queries": len(self.right),
            "answerable": int((self.right != NO_ANSWER).sum()),
            "yes": int(sure.sum()),
            "yes_right": int(right_when_sure.sum()),
            "cosine": self._figures(self.cosine, cosine_cut),
        }

    def cells(self, cut: float) -> pd.DataFrame:
        """The figures as a table to print."""
        ours = self.figures(cut)
        rows = []
        for title, own in (("This index", ours), ("Plain cosine, best cut", ours["cosine"])):
            shares = (own[name] for name in ("top1", "recall_at_5", "accuracy"))
            cells = ("" if share is None else f"{share:.1%}" for share in shares)
            rows.append((title, *cells, f"{own['cut']:.2f}"))
        titles = ["Method", "Top-1", "Recall at 5", "Accuracy with “none”", "Cut"]
        return pd.DataFrame(rows, columns=titles)

    def summary(self, cut: float) -> str:
        """How many queries have an answer, and how far "yes" can be trusted."""
        found = self.figures(cut)
        return (
            f"{found['answerable']:,} of the {found['queries']:,} queries have an answer in the "
            f"list. The index says “yes” to {found['yes']:,}, and is right on "
            f"{found['yes_right']:,} of those."
        )

    def about_the_best_cut(self) -> str:
        """The strictness that these queries would have chosen, in a sentence."""
        cut = self.index.settings.cut
        if (best := self._best_cut(cut)) == cut:
            return "On these queries no other strictness is more accurate."
        return (
            f"On these queries the best accuracy is {self._accuracy(self.ours, best):.1%}, at a "
            f"strictness of {best:.2f}."
        )

    def mistakes(self, cut: float) -> pd.DataFrame:
        """Each query that is answered wrongly: `query`, `right`, `given`, `match`, `confidence`."""
        texts = self.index.questions.texts
        table = pd.DataFrame(
            {
                "query": self.queries,
                "right": self.right,
                "given": self.ours.answers(cut),
                "match": [texts[number] for number in self.ours.best],
                "confidence": self.ours.confidence,
            }
        )
        return table[table["right"] != table["given"]]

    def confused(self, cut: float) -> pd.DataFrame:
        """The number of `queries` for each `right` and `given` answer, the most first."""
        counts = self.mistakes(cut).value_counts(["right", "given"], sort=False).sort_index()
        return counts.sort_values(ascending=False, kind="stable").reset_index(name="queries")

    def to_dict(self) -> dict[str, Any]:
        """The `lookup` of `dqi find --against --json`."""
        cut = self.index.settings.cut
        confused = self.confused(cut).head(_MOST_CONFUSED)
        return self.figures(cut) | {"confused": confused.to_dict("records")}

    def _best_cut(self, cut: float) -> float:
        """Of the most accurate cuts, the nearest to the present one."""
        cuts = [cut, *_CUTS.tolist()]
        return float(max(cuts, key=lambda one: (self._accuracy(self.ours, one), -abs(one - cut))))

    def _figures(self, ranking: Ranking, cut: float) -> dict[str, Any]:
        answerable = self.right != NO_ANSWER
        hits = ranking.groups[answerable] == self.right[answerable, None]
        return {
            "top1": float(hits[:, 0].mean()) if len(hits) else None,
            "recall_at_5": float(hits.any(axis=1).mean()) if len(hits) else None,
            "accuracy": self._accuracy(ranking, cut),
            "cut": cut,
        }

    def _accuracy(self, ranking: Ranking, cut: float) -> float:
        return float((ranking.answers(cut) == self.right).mean())


def cut_chart(scores: LookupScores, cut: float) -> "go.Figure":
    """The accuracy at each cut, for the index and for plain cosine, with the present cut marked."""
    import plotly.graph_objects as go

    accuracy, hover = scores.accuracy_by_cut(), "At %{x:.2f}: %{y:.1%}<extra></extra>"
    figure = go.Figure(
        layout={
            "height": 260,
            "margin": {"l": 0, "r": 10, "t": 30, "b": 0},
            "xaxis": {"title": "Strictness, or the cut of the cosine", "fixedrange": True},
            "yaxis": {"title": "Accuracy with “none”", "tickformat": ".0%", "fixedrange": True},
            "legend": {"orientation": "h", "y": 1.02, "yanchor": "bottom", "x": 0},
        }
    )
    figure.add_scatter(
        x=accuracy.index,
        y=accuracy["ours"],
        name="This index",
        mode="lines+markers",  # only a marker can be clicked
        marker={"size": 3},
        line={"color": SLOT_COLOURS["ensemble"], "width": 3},
        hovertemplate=hover,
    )
    dotted = {"color": NEUTRAL, "dash": "dot", "width": 1.5}
    figure.add_scatter(
        x=accuracy.index, y=accuracy["cosine"], name="Plain cosine", line=dotted, hoverinfo="skip"
    )
    return figure.add_vline(cut, line={"color": NEUTRAL, "dash": "dash", "width": 1})
