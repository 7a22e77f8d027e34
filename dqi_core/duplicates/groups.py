"""A list's groups at one strictness, and the tables that are made of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import coo_array

from dqi_core.duplicates.candidates import Candidates
from dqi_core.duplicates.linkage import Label, link
from dqi_core.duplicates.neighbours import cosines
from dqi_core.duplicates.questions import NONE, Numbers, QuestionList
from dqi_core.duplicates.vectors import Vectors


@dataclass(frozen=True)
class PairwiseScores:
    """Precision is of the pairs that share a found group, and recall of those in a known one."""

    precision: float
    recall: float
    f1: float

    def sentence(self, column: str) -> str:
        """Report precision, recall and F1 against the known groups in `column`."""
        return (
            f"Against the known groups in {column!r}, pairwise precision is {self.precision:.1%}, "
            f"recall {self.recall:.1%} and F1 {self.f1:.1%}."
        )


@dataclass(frozen=True, eq=False)
class Groups:
    """A list's questions in groups.

    `members` has a row for each distinct question, under its number, with these columns:

    group: Numbered from 1, the largest first. A question with no duplicate has its own.
    size: The rows in its group, counting repeats.
    central: The number of the group's most central question.
    match, p: The question that it was compared with, and their probability. That is the central one
        if the two were scored, and otherwise its best link in the group, if it has any.
    estimated, labelled: Whether p comes from the cosine, or is 1 because a person said so.
    """

    candidates: Candidates
    members: pd.DataFrame
    links: pd.DataFrame  # the pairs within groups, both ways: first, second, p, estimated, labelled
    provisional: bool  # the search has more to score

    @property
    def questions(self) -> QuestionList:
        return self.candidates.questions

    @cached_property
    def sizes(self) -> "pd.Series[int]":
        """The size of each group, the largest first."""
        return self.members.groupby("group")["size"].first()

    def members_of(self, group: int) -> pd.DataFrame:
        """The central question first, and then the others, the most probable first."""
        found = self.members[self.members["group"] == group]
        return found.iloc[np.lexsort((-found["p"], found.index != found["central"]))]

    def containing(self, words: str) -> list[int]:
        """The groups in which some question has that text, whatever its letter case."""
        texts = self.questions.table["question"].iloc[self.questions.first_rows]
        found = texts.str.contains(words, case=False, regex=False).to_numpy()
        return sorted(set(self.members["group"][found].tolist()))

    def closest_to(self, group: int, most: int, among: list[int] | None = None) -> list[int]:
        """The other groups, or those `among` some, whose central questions are most like its."""
        central = self.members.groupby("group")["central"].first()
        alike = (self.candidates.vectors @ self.candidates.vectors[central[group]])[central]
        others = pd.Series(alike, central.index).drop(group)
        return (others if among is None else others.filter(among)).nlargest(most).index.tolist()

    def scores_against(self, column: str) -> PairwiseScores:
        """Pairwise precision, recall and F1 against the known groups in that column."""
        found = self.members["group"].reindex(self.questions.number_of_row)
        return pairwise_scores(found.reset_index(drop=True), self.questions.table[column])

    def table(self) -> pd.DataFrame:
        """The columns of `dqi find`, for every row. A row with a problem is in no group."""
        given, numbers = self.questions.table, self.questions.number_of_row
        found = self.members.reindex(numbers).set_axis(given.index)
        repeat = (numbers != NONE) & ~given.index.isin(self.questions.first_rows)
        match = found["match"].mask(repeat, numbers)
        return pd.DataFrame(
            {
                "question": given["question"],
                "group": found["group"].astype("Int64"),
                "size": found["size"].astype("Int64"),
                "central": (found["central"] == numbers) & ~repeat,
                "match": match.map(pd.Series(self.questions.texts)).astype("str").fillna(""),
                "p": found["p"].mask(repeat, 1.0),
            }
        ).join(given.drop(columns="question"))


def group(
    candidates: Candidates, alpha: float, strictness: float, labels: Sequence[Label] = ()
) -> Groups:
    """Group the questions by the scores that are there. It runs no model."""
    links, estimate = candidates.links(alpha, strictness)
    repeats = candidates.questions.repeats
    linked = link(candidates.vectors, links, estimate, strictness, labels)
    in_order = pd.factorize(linked)[0]  # so that groups of one size follow the list's order
    sizes = np.bincount(in_order, repeats).astype(int)
    numbers = np.argsort(np.argsort(-sizes, kind="stable"))[in_order] + 1
    members = pd.DataFrame({"group": numbers, "size": sizes[in_order]})
    members["central"] = _most_central(candidates.vectors, in_order, repeats)[in_order]
    within = _links_within(numbers, links[~links["ruled_out"]], labels)
    members = members.join(_matches(members, within))
    return Groups(candidates, members, within, not candidates.is_enough(alpha, strictness))


def pairwise_scores(found: "pd.Series[Any]", known: "pd.Series[Any]") -> PairwiseScores:
    """Compare each row's found group with its known group, pair by pair.

    A row with no found group is left out. One with no known group has no duplicate.
    """
    known = known.astype("str").str.strip()
    table = pd.DataFrame({"found": found, "known": known.mask(known == "")}).dropna(subset="found")

    def pairs(*columns: str) -> int:
        sizes = table.groupby(list(columns)).size()
        return int((sizes * (sizes - 1) // 2).sum())

    right, claimed, true = pairs("found", "known"), pairs("found"), pairs("known")
    return PairwiseScores(
        precision=right / claimed if claimed else 1.0,
        recall=right / true if true else 1.0,
        f1=2 * right / (claimed + true) if claimed + true else 1.0,
    )


def _most_central(vectors: Vectors, group_of: Numbers, repeats: Numbers) -> Numbers:
    """In each group, the question that is closest to all its rows. A tie goes to the earliest."""
    numbers = np.arange(len(group_of))
    shape = (group_of.max(initial=-1) + 1, len(numbers))
    sums = coo_array((repeats.astype(np.float32), (group_of, numbers)), shape).tocsr() @ vectors
    closeness = cosines(vectors, numbers, sums, group_of)
    closeness -= cosines(vectors, numbers, vectors, numbers) - 1  # a stored length is not quite 1
    return pd.Series(closeness.round(4)).groupby(group_of).idxmax().to_numpy(np.intp)


def _links_within(group_of: Numbers, links: pd.DataFrame, labels: Sequence[Label]) -> pd.DataFrame:
    said = [(label.first, label.second, 1.0, False, True) for label in labels if label.same]
    types = {"first": int, "second": int, "p": float, "estimated": bool, "labelled": bool}
    joined = pd.DataFrame(said, columns=list(types)).astype(types)
    pairs = pd.concat([joined, links.assign(labelled=False)[list(types)]])
    pairs = pairs[group_of[pairs["first"]] == group_of[pairs["second"]]]
    other_way = pairs.rename(columns={"first": "second", "second": "first"})
    both_ways: pd.DataFrame = pd.concat([pairs, other_way], ignore_index=True)
    return both_ways


def _matches(members: pd.DataFrame, links: pd.DataFrame) -> pd.DataFrame:
    central = members["central"].to_numpy()
    pairs = links[links["first"] != central[links["first"]]]
    pairs["to_central"] = pairs["second"] == central[pairs["first"]]
    best = pairs.sort_values(["to_central", "labelled", "p"], ascending=False)
    best = best.drop_duplicates("first").set_index("first").rename(columns={"second": "match"})
    flags: pd.DataFrame = best[["estimated", "labelled"]].reindex(members.index, fill_value=False)
    match = best["match"].reindex(members.index, fill_value=NONE)
    return flags.assign(match=match, p=best["p"])
