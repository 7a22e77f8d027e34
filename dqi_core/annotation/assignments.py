"""Dividing a queue of pairs or questions among named people, and following their progress."""

from collections.abc import Sequence
from itertools import combinations
from typing import Literal

import pandas as pd
from pydantic import BaseModel

from dqi_core.base.errors import DqiError
from dqi_core.workspace import corrections, journal, judgements
from dqi_core.workspace.datasets import dataset_id, unchanged
from dqi_core.workspace.journal import Key
from dqi_core.workspace.names import checked_title

Work = Literal["pairs", "parses"]
ASSIGNED = "Assigned to me"  # the queue of a person's shares
_KIND = "assignment"


class Assignment(BaseModel, frozen=True):
    """Each person's share of a queue: the ids of pairs to label, or the questions to parse."""

    name: str
    work: Work
    shares: dict[str, list[str]]
    by: str


def divide(items: Sequence[str], people: Sequence[str], overlap: float) -> dict[str, list[str]]:
    """Each person's items, in the queue's order. `overlap` is the share that two people get.

    The shared items are spread through the queue, so that agreement can be measured early, and
    over every two people. No share is more than one item longer than another.
    """
    if not people:
        raise DqiError("Name the people who will share the work.")
    if not 0 <= overlap <= 1:
        raise DqiError(f"The overlap is {overlap}, but it is a share: give 0 to 1.")
    if overlap and len(people) < 2:
        raise DqiError("An overlap takes two people. Name another, or set the overlap to 0.")
    shares: dict[str, list[str]] = {who: [] for who in people}
    together = dict.fromkeys(combinations(people, 2), 0)
    shared = round(overlap * len(items))
    for place, item in enumerate(items):
        takers: Sequence[str]
        if place * shared % len(items) < shared:
            two = min(together, key=lambda two: (sum(len(shares[w]) for w in two), together[two]))
            together[two] += 1
            takers = two
        else:
            takers = [min(people, key=lambda who: len(shares[who]))]
        for who in takers:
            shares[who].append(item)
    return shares


def assign(
    data: str,
    name: str,
    work: Work,
    items: Sequence[str],
    people: Sequence[str],
    *,
    overlap: float,
    by: str,
) -> Assignment:
    """Divide the items among those people, and store their shares under `name`."""
    if not items:
        raise DqiError("This queue is empty, so there is nothing to divide. Choose another.")
    name = checked_title("assignment", name)
    names = {who.casefold(): who for who in map(judgements.known_spelling, people)}
    shares = divide(items, list(names.values()), overlap)
    assignment = Assignment(name=name, work=work, shares=shares, by=judgements.annotator_name(by))
    with unchanged(data) as id_:
        if any(other.name == name for other in assignments(data)):
            raise DqiError(f"There is already an assignment named {name!r}. Choose another name.")
        journal.write(Key(_KIND, id_, name), assignment.model_dump())
    return assignment


def withdraw(data: str, name: str) -> None:
    """End an assignment. The labels and parses that were made for it stay."""
    with unchanged(data) as id_:
        journal.write(Key(_KIND, id_, name), {})


def restore(data: str, assignment: Assignment) -> None:
    """Undo `withdraw`."""
    with unchanged(data) as id_:
        journal.write(Key(_KIND, id_, assignment.name), assignment.model_dump())


def assignments(data: str) -> list[Assignment]:
    """The data set's assignments, the oldest first."""
    entries = journal.current(_KIND, dataset_id(data))
    return [Assignment.model_validate(entry.body) for entry in entries if entry.body]


def assigned_to(who: str, data: str, work: Work) -> list[str]:
    """All of one person's shares of that kind of work. Their name may be in any letter case."""
    shares = (each.shares.items() for each in assignments(data) if each.work == work)
    own = (items for share in shares for name, items in share if name.casefold() == who.casefold())
    return list(dict.fromkeys(item for items in own for item in items))


def progress(data: str, assignment: Assignment) -> pd.DataFrame:
    """A row for each person, with how much of their share is `done`, and how much is `assigned`."""
    rows = []
    for name, items in assignment.shares.items():
        who = judgements.known_spelling(name)
        if assignment.work == "parses":
            done = set(corrections.parses_by(who))
        else:
            done = set(judgements.judgements(data, who=who).query("verdict != ''")["pair_id"])
        rows.append((who, len(done.intersection(items)), len(items)))
    return pd.DataFrame(sorted(rows), columns=["annotator", "done", "assigned"])
