"""People's corrections of a list's groups, which are ordinary labels of the list's data set."""

from collections.abc import Sequence

import pandas as pd

from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import advice, option
from dqi_core.duplicates.candidates import Candidates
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
from dqi_core.workspace.judgements import Judgement


def labels_of(name: str, questions: QuestionList) -> list[Label]:
    """The latest label of each of the list's pairs, the oldest first. A settlement comes last."""
    data = data_set_of(name)
    tables = (judgements.judgements(data), judgements.settlements(data))
    said = pd.concat(table.sort_values("time") for table in tables)
    said = said[said["verdict"].isin(list(LABEL_OF))].drop_duplicates("pair_id", keep="last")
    first, second = (questions.numbers_of(said[side].tolist()).tolist() for side in QUESTIONS)
    labels = map(Label, first, second, (said["verdict"] == "duplicate").tolist())
    return [label for label in labels if NONE != label.first != label.second != NONE]


def split(groups: Groups, member: int) -> list[Label]:
    """The label that takes a question out of its group: it is no duplicate of the central one."""
    return [Label(member, int(groups.members["central"].iloc[member]), same=False)]


def join(name: str, groups: Groups, one: int, other: int) -> list[Label]:
    """The labels that make two groups one: their central questions are duplicates.

    If earlier labels keep the groups apart, those pairs are labelled again instead.
    """
    group_of = groups.members["group"].to_numpy()
    reversals = [
        label._replace(same=True)
        for label in labels_of(name, groups.questions)
        if not label.same and {group_of[label.first], group_of[label.second]} == {one, other}
    ]
    first, second = (int(groups.members_of(number).index[0]) for number in (other, one))
    return reversals or [Label(first, second, same=True)]


def save(name: str, who: str, questions: QuestionList, labels: Sequence[Label]) -> None:
    """Write the labels as that person's. The list's data set gains any pair that it lacks."""
    data, said = data_set_of(name), [_judgement(questions, label) for label in labels]
    new = pd.DataFrame([(one.question1, one.question2) for one in said], columns=list(QUESTIONS))
    with locks.exclusively():
        there = pairs_of(data) if data in dataset_names() else with_ids(new[:0])
        if not with_ids(new)["pair_id"].isin(there["pair_id"]).all():
            _store(name, pd.concat([there, new]), replace=False)
        for judgement in said:
            judgements.judge(data, who, judgement)


def take_back(name: str, who: str, questions: QuestionList, labels: Sequence[Label]) -> None:
    """Undo `save`."""
    for label in labels:
        judgements.undo(data_set_of(name), who, subject=_judgement(questions, label).pair_id)


def keep_pairs(
    name: str, candidates: Candidates, *, replace: bool, preset: str | None = None
) -> DatasetInfo:
    """Store the scored and the labelled pairs as the list's data set.

    The list's earlier data set is brought up to date. Any other of that name needs `replace`.
    """
    texts = pd.Series(candidates.questions.texts, dtype="str")
    ends = (texts[candidates.pairs[end]].tolist() for end in ("first", "second"))
    scored = pd.DataFrame(dict(zip(QUESTIONS, ends, strict=True)), dtype="str")
    return _store(name, scored, replace=replace, preset=preset)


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
    table = pd.concat([pairs, labelled])[list(QUESTIONS)].astype("str")
    table = table[~with_ids(table)["pair_id"].duplicated().to_numpy()].reset_index(drop=True)
    if table.empty:
        raise DqiError("No two questions are close enough to be candidates, so nothing is kept.")
    table = table.assign(label=pd.Series(dtype="Int8"), problem="")
    file = PairFile(table, dict.fromkeys(QUESTIONS, "question"), [])
    source, lists = FROM_LIST + name, lists or [id_]
    return import_pairs(file, data, source=source, replace=True, preset=preset, lists=lists)


def _judgement(questions: QuestionList, label: Label) -> Judgement:
    return Judgement(
        question1=questions.texts[label.first],
        question2=questions.texts[label.second],
        verdict="duplicate" if label.same else "not duplicate",
        saw="predictions",
    )
