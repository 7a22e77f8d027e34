"""Prodigy's tasks, where `label` is the question that was put and `answer` the reply."""

from collections.abc import Iterator
from dataclasses import replace

from dqi_core.pairs.grid import Grid
from dqi_core.pairs.labels import LABEL_NAMES, label_of
from dqi_core.pairs.tools.records import (
    Record,
    column_of,
    items_in,
    names_of,
    rewritten,
    with_names,
)

_TOOL = "Prodigy"
_ANSWERS = {"accept", "reject", "ignore"}


def prodigy(grid: Grid) -> Grid | None:
    """`answer` becomes the label that it implies."""
    grid = with_names(grid, ("answer", "label", "accept"))
    names = names_of(grid)
    answers = (
        {cell.strip().lower() for cell in column_of(grid, "answer")} if "answer" in names else ()
    )
    if not answers or not _ANSWERS.issuperset(answers):
        return None
    asked = set(column_of(grid, "label")) if "label" in names else set()
    if "accept" in names:
        meaning = "The label is the option that was chosen and accepted."
    elif any(label_of(label) is not None for label in asked) or len(asked) > 1:
        meaning = "An accepted task gets its 'label', and a rejected one the opposite."
    else:
        meaning = "An accepted task is read as a duplicate, and a rejected one as none."

    def answered(task: Record) -> Iterator[Record]:
        yield task | {"answer": _verdict(task, one_question=len(asked) <= 1)}

    plain = rewritten(grid, answered, f"The file is an export from {_TOOL}. {meaning}")
    who = [name for name in ("_annotator_id", "_session_id") if name in names]
    roles = {"label": "answer"} | ({"annotator": who[0]} if who else {})
    ours = frozenset(name for name in names if name.startswith("_"))
    return replace(plain, tool=_TOOL, roles=roles, bookkeeping=ours)


def _verdict(task: Record, *, one_question: bool) -> str:
    answer = task["answer"].strip().lower()
    if answer not in ("accept", "reject"):
        return answer and "skip"
    if "accept" in task:
        return ", ".join(map(str, items_in(task["accept"]))) if answer == "accept" else "skip"
    asked = label_of(task.get("label", ""))
    if asked is None and not one_question:
        return f"{answer} {task['label']}"  # which is reported as no label
    return LABEL_NAMES[int((answer == "accept") == (asked != 0))]
