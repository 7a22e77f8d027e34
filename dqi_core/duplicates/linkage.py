"""From pairs to groups, without chaining.

The accepted pairs are taken in turn, the most probable first. Each joins its two groups only if
the other pairs between those groups agree, so A ≈ B and B ≈ C do not force A ≈ C.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from dqi_core.duplicates.candidates import CosineEstimator
from dqi_core.duplicates.questions import Numbers
from dqi_core.duplicates.vectors import Vectors

# Of the scored pairs between two groups. One mistake of a model must not split a large group.
_MOST_REJECTED = 1 / 4


class Label(NamedTuple):
    """A person's label of two questions. If they are not the same, `first` leaves the group.

    A `step` is a split or a join of the groups as the person saw them, and moves nothing else.
    Any other label is about its pair alone, and the groups are formed around it.
    """

    first: int
    second: int
    same: bool
    step: bool = False


def link(
    vectors: Vectors,
    links: pd.DataFrame,
    estimate: CosineEstimator,
    strictness: float,
    labels: Sequence[Label] = (),
) -> Numbers:
    """Return a group number for each question. Duplicates share one.

    links: The candidate pairs, with first, second, cosine and p.
    labels: The oldest first. They overrule the models, and a later one overrules an earlier one.
    """
    steps = [label for label in labels if label.step]
    labels = [label for label in labels if not label.step]
    accepted = links[links["p"] > strictness]
    leaving = [label.first for label in labels if not label.same]
    # A question that was split off comes last, so that it takes no other member with it.
    last = accepted["first"].isin(leaving) | accepted["second"].isin(leaving)
    accepted = accepted.iloc[np.lexsort((-accepted["cosine"], -accepted["p"], last))]

    by_models = _ModelGroups(vectors, _within_reach(links, accepted, len(vectors)), strictness)
    final = _LabelledGroups(len(vectors), labels)
    for first, second in zip(accepted["first"].tolist(), accepted["second"].tolist(), strict=True):
        if by_models.agree(first, second, estimate) and not final.kept_apart(first, second):
            by_models.join(first, second)
            final.join(first, second)
    return _after_steps(np.array(final.group_of, np.intp), steps)


def _after_steps(group_of: Numbers, steps: Sequence[Label]) -> Numbers:
    """Make each split and join again, in the order in which people made them."""
    for unused_number, step in enumerate(steps, start=len(group_of)):
        one, other = group_of[step.first], group_of[step.second]
        if step.same:
            group_of[group_of == one] = other
        elif one == other:
            group_of[step.first] = unused_number
    return group_of


def _within_reach(links: pd.DataFrame, accepted: pd.DataFrame, count: int) -> pd.DataFrame:
    """A rejected pair matters only if a chain of accepted pairs connects its two questions."""
    graph = coo_array((accepted["p"], (accepted["first"], accepted["second"])), (count, count))
    component = connected_components(graph, directed=False)[1]
    connected: NDArray[np.bool_] = component[links["first"]] == component[links["second"]]
    return links[connected]


class _Partition:
    """Questions in groups. A group is known by the number of one of its members."""

    def __init__(self, count: int) -> None:
        self.group_of = list(range(count))
        self._members: dict[int, list[int]] = {}  # of the groups that have several

    def size(self, group: int) -> int:
        return len(self._members.get(group, [group]))

    def join(self, first: int, second: int) -> None:
        """Put these two questions' groups together."""
        gone, kept = sorted((self.group_of[first], self.group_of[second]), key=self.size)
        if gone != kept:
            moved = self._members.pop(gone, [gone])
            self._members.setdefault(kept, [kept]).extend(moved)
            for member in moved:
                self.group_of[member] = kept
            self._absorb(kept, gone)

    def _absorb(self, kept: int, gone: int) -> None:
        raise NotImplementedError


@dataclass(slots=True)
class _Tally:
    """Sums over the scored pairs between two groups."""

    pairs: int
    rejected: int
    p: float
    cosine: float

    def add(self, other: "_Tally") -> None:
        self.pairs += other.pairs
        self.rejected += other.rejected
        self.p += other.p
        self.cosine += other.cosine


class _ModelGroups(_Partition):
    """The groups that the models' scores support."""

    def __init__(self, vectors: Vectors, links: pd.DataFrame, strictness: float) -> None:
        super().__init__(len(vectors))
        self._vectors, self._strictness = vectors, strictness
        self._sums: dict[int, Vectors] = {}
        self._between: defaultdict[int, dict[int, _Tally]] = defaultdict(dict)
        columns = (links[name].tolist() for name in ("first", "second", "p", "cosine"))
        for first, second, p, cosine in zip(*columns, strict=True):
            tally = _Tally(1, p <= strictness, p, cosine)
            self._between[first][second] = self._between[second][first] = tally

    def agree(self, first: int, second: int, estimate: CosineEstimator) -> bool:
        """Whether these questions' groups are two, and should be one."""
        one, other = self.group_of[first], self.group_of[second]
        if one == other:
            return False
        scored, every = self._between[one][other], self.size(one) * self.size(other)
        if scored.rejected > _MOST_REJECTED * scored.pairs:
            return False
        total = scored.p
        if unscored := every - scored.pairs:
            # The product of two sums of vectors is the sum of all the cosines between them.
            cosines = float(self._sum(one) @ self._sum(other)) - scored.cosine
            total += unscored * float(estimate(cosines / unscored))
        return total / every > self._strictness

    def _sum(self, group: int) -> Vectors:
        return self._sums[group] if group in self._sums else self._vectors[group]

    def _absorb(self, kept: int, gone: int) -> None:
        self._sums[kept] = self._sum(kept) + self._sum(gone)
        self._sums.pop(gone, None)
        for other, tally in self._between.pop(gone).items():
            del self._between[other][gone]
            if other in self._between[kept]:
                self._between[kept][other].add(tally)
            elif other != kept:
                self._between[kept][other] = self._between[other][kept] = tally


class _LabelledGroups(_Partition):
    """The final groups: those of the models, joined and kept apart as people have said."""

    def __init__(self, count: int, labels: Sequence[Label]) -> None:
        super().__init__(count)
        self._apart: defaultdict[int, set[int]] = defaultdict(set)
        for first, second, same, _ in reversed(labels):
            one, other = self.group_of[first], self.group_of[second]
            if same and not self.kept_apart(first, second):
                self.join(first, second)
            elif not same and one != other:
                self._apart[one].add(other)
                self._apart[other].add(one)

    def kept_apart(self, first: int, second: int) -> bool:
        return self.group_of[second] in self._apart.get(self.group_of[first], ())

    def _absorb(self, kept: int, gone: int) -> None:
        for other in self._apart.pop(gone, ()):
            self._apart[other].remove(gone)
            self._apart[other].add(kept)
            self._apart[kept].add(other)
