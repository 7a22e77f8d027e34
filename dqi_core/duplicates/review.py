"""People's corrections of a list's groups, which are ordinary labels of the list's data set."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import advice, option
from dqi_core.duplicates.find import FoundGroups
from dqi_core.duplicates.groups import Groups
from dqi_core.duplicates.linkage import Label
from dqi_core.duplicates.lists import data_set_of, list_id, open_list
from dqi_core.duplicates.questions import NONE, QuestionList
from dqi_core.pairs.columns import QUESTIONS
from dqi_core.pairs.labels import LABEL_OF
from dqi_core.pairs.reading import PairFile
from dqi_core.workspace import judgements, locks
from dqi_core.workspace.datasets import (
    FROM_LIST,
    DatasetInfo,
    dataset_info,
    dataset_names,
    import_pairs,
    pairs_of,
    with_ids,
)
from dqi_core.workspace.judgements import JUDGEMENT, SETTLEMENT, Judgement, Snapshot

_QUEUE = "find"  # marks the labels that are splits and joins


def labels_of(name: str, questions: QuestionList) -> list[Label]:
    """The labels of the list's pairs that still stand, the oldest first."""
    data = data_set_of(name)
    said = _standing(data, judgements.snapshot(data))
    firsts = questions.numbers_of([one.question1 for one in said]).tolist()
    seconds = questions.numbers_of([one.question2 for one in said]).tolist()
    return [
        Label(first, second, one.verdict == "duplicate", one.queue == _QUEUE)
        for first, second, one in zip(firsts, seconds, said, strict=True)
        if first != second and NONE not in (first, second)
    ]


def split(groups: Groups, member: int) -> list[Label]:
    """The label that takes a question out of its group: it is no duplicate of the central one.

    If it is the central one itself, the label is about the next member.
    """
    members = groups.members_of(int(groups.members["group"].iloc[member])).index.drop([member])
    return [Label(member, int(other), same=False, step=True) for other in members[:1]]


def join(groups: Groups, earlier: Sequence[Label], one: int, other: int) -> list[Label]:
    """The labels that make two groups one: their central questions are duplicates.

    If `earlier` labels keep the groups apart, those pairs are labelled again instead.
    """
    if one == other:
        return []
    group_of = groups.members["group"].to_numpy()
    latest = {frozenset(label[:2]): label for label in earlier}
    reversals = [
        label._replace(same=True, step=True)
        for label in latest.values()
        if not label.same and {group_of[label.first], group_of[label.second]} == {one, other}
    ]
    first, second = (int(groups.members_of(number).index[0]) for number in (other, one))
    return reversals or [Label(first, second, same=True, step=True)]


def save(name: str, who: str, questions: QuestionList, labels: Sequence[Label]) -> None:
    """Write the labels as that person's. The list's data set gains any pair that it lacks.

    If they are the last that were saved, as after a double click, nothing is written.
    """
    data, said = data_set_of(name), [_judgement(questions, label) for label in labels]
    new = pd.DataFrame([(one.question1, one.question2) for one in said], columns=list(QUESTIONS))
    with locks.exclusively():
        if labels_of(name, questions)[-len(labels) :] == list(labels):
            return
        there = pairs_of(data) if data in dataset_names() else with_ids(new[:0])
        if not with_ids(new)["pair_id"].isin(there["pair_id"]).all():
            _store(name, pd.concat([there, new]), replace=False)
        for judgement in said:
            judgements.judge(data, who, judgement)


def take_back(name: str, who: str, questions: QuestionList, labels: Sequence[Label]) -> None:
    """Undo `save`. Doing so twice takes back nothing more."""
    with locks.exclusively():
        latest = {frozenset(label[:2]): label for label in labels_of(name, questions)}
        for label in labels:
            if latest.get(frozenset(label[:2])) == label:
                pair = _judgement(questions, label).pair_id
                judgements.undo(data_set_of(name), who, subject=pair)


def keep_pairs(
    name: str, found: FoundGroups, *, replace: bool, preset: str | None = None
) -> DatasetInfo:
    """Store the scored and the labelled pairs as the list's data set.

    Two questions that both have a known group are labelled by it. The list's earlier data set is
    brought up to date, and any other of that name needs `replace`.
    """
    ends = found.groups.candidates.pairs[["first", "second"]].to_numpy()
    texts = np.array(found.index.questions.texts, object)
    scored = pd.DataFrame(texts[ends], columns=list(QUESTIONS))
    if known := found.index.known:
        first, second = known.names[ends].T
        scored["label"] = pd.Series(first == second, dtype="Int8").mask(
            (first == "") | (second == "")
        )
    return _store(name, scored, replace=replace, preset=preset)


@lru_cache(maxsize=4)
def _standing(data: str, state: Snapshot) -> list[Judgement]:
    """Every split and join that was not taken back, and the latest other label of each pair.

    A later label replaces the steps on its pair that it contradicts, and a settlement comes last.
    `state` is only the cache's key.
    """
    entries = judgements.history(JUDGEMENT, data)
    undone = {(entry.key.subject, entry.body.get("undoes")) for entry in entries}
    settled = {entry.key.subject: entry for entry in judgements.history(SETTLEMENT, data)}
    by_pair: dict[str, list[tuple[int, str, Judgement]]] = {}
    for turn, entry in enumerate([*entries, *settled.values()]):
        said, pair, who = Judgement(**entry.body), entry.key.subject, entry.key.who
        if said.undoes or said.note_only or (pair, entry.at) in undone:
            continue
        earlier = by_pair.get(pair, [])
        if said.verdict not in LABEL_OF:  # this person has withdrawn, or is unsure
            by_pair[pair] = [one for one in earlier if one[1] != who]
        else:
            by_pair[pair] = [*earlier, (turn, who, said)]

    standing = []
    for history in by_pair.values():
        plain = [one for one in history if one[2].queue != _QUEUE]
        last_turn, _, last = plain[-1] if plain else (-1, "", None)
        standing += plain[-1:]
        for turn, who, said in history:
            is_overruled = last is not None and turn < last_turn and said.verdict != last.verdict
            if said.queue == _QUEUE and not is_overruled:
                standing.append((turn, who, said))
    return [said for _, _, said in sorted(standing, key=lambda one: one[0])]


def _store(
    name: str, pairs: pd.DataFrame, *, replace: bool, preset: str | None = None
) -> DatasetInfo:
    """Make the list's data set of these pairs, and of every pair that has a label."""
    data, id_ = data_set_of(name), list_id(name)
    labelled, exists = judgements.judgements(data), data in dataset_names()
    lists = dataset_info(data).lists if exists else []
    if not exists:  # these are a removed data set's labels, which may be another list's
        first, second = (open_list(name).numbers_of(labelled[side].tolist()) for side in QUESTIONS)
        labelled = labelled[(first != NONE) & (second != NONE)]
    elif not replace and id_ not in lists:
        raise DqiError(
            f"There is already a data set named {data!r}, which did not come from this list.",
            advice(
                command=f"Rename it, or add {option('replace')}.",
                page="Rename it on the Data page.",
            ),
        )
    table = pd.concat([pairs, labelled[list(QUESTIONS)]]).reindex(columns=[*QUESTIONS, "label"])
    table = table.astype(dict.fromkeys(QUESTIONS, "str") | {"label": "Int8"})
    table = table[~with_ids(table)["pair_id"].duplicated().to_numpy()].reset_index(drop=True)
    if table.empty:
        raise DqiError("No two questions are close enough to be candidates, so nothing is kept.")
    file = PairFile(table.assign(problem=""), dict.fromkeys(QUESTIONS, "question"), [])
    source, lists = FROM_LIST + name, lists or [id_]
    return import_pairs(file, data, source=source, replace=True, preset=preset, lists=lists)


def _judgement(questions: QuestionList, label: Label) -> Judgement:
    return Judgement(
        question1=questions.texts[label.first],
        question2=questions.texts[label.second],
        verdict="duplicate" if label.same else "not duplicate",
        saw="predictions",
        queue=_QUEUE if label.step else "",
    )
