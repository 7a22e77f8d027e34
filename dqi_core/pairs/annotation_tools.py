"""The exports of Label Studio, Argilla, Prodigy and doccano, as a row for each person's answer.

Each reader is one of `layouts`: it returns None unless it knows the grid's layout.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from dqi_core.pairs.columns import NOTE_NAMES, holds_choices, name_key
from dqi_core.pairs.grid import Grid, Record, cell_text, items_in, value_at
from dqi_core.pairs.labels import LABEL_NAMES, label_of
from dqi_core.pairs.numbers import is_number

_LABEL_STUDIO_OWN = frozenset(
    "id annotation_id annotator lead_time created_at updated_at agreement".split()
)
_ARGILLA_RESPONSES = re.compile(r"[^.]+\.responses|responses\.[^.]+")


def label_studio(grid: Grid) -> Grid | None:
    """JSON-MIN and CSV, where a person's choice lies among the fields that came with the task."""
    grid = _with_names(grid, (*_LABEL_STUDIO_OWN, "choice"))
    names = grid.columns
    if not {"annotation_id", "annotator"} <= set(names):
        return None
    # JSON-MIN puts the answers between these two. Its templates call the first answer "choice".
    between = names[names.index("id") : names.index("annotator")] if "id" in names else []
    answers = ["choice"] if "choice" in names else between[1:] or names
    note = "The file is an export from Label Studio, with a row for each annotation."
    plain = replace(grid, notes=[*grid.notes, note])
    return _exported_from("Label Studio", plain, answers, _LABEL_STUDIO_OWN)


def label_studio_tasks(grid: Grid) -> Grid | None:
    """The full JSON, with a list of annotations for each task. Its predictions are left out."""
    if "annotations" not in grid.columns or not any(n.startswith("data.") for n in grid.columns):
        return None
    controls: dict[str, None] = {}

    def annotations(task: Record) -> Iterator[Record]:
        data = {k.removeprefix("data."): v for k, v in task.items() if k.startswith("data.")}
        done = [a for a in items_in(task["annotations"]) if not value_at(a, "was_cancelled")]
        for annotation in done or [None]:
            person = value_at(annotation, "completed_by")
            record = data | {"annotator": cell_text(value_at(person, "email") or person)}
            for result in items_in(_text_at(annotation, "result")):
                control = _text_at(result, "from_name")
                if control in data:
                    control += " (annotated)"
                if choices := items_in(_text_at(result, "value", "choices")):
                    controls[control] = None
                    record[control] = ", ".join(map(str, choices))
                elif texts := items_in(_text_at(result, "value", "text")):
                    record[control] = " ".join(map(str, texts))
            yield record

    note = "The file is an export from Label Studio. Each annotation is read as a row."
    plain = grid.rewritten(annotations, note)
    return _exported_from("Label Studio", plain, list(controls), {"annotator"})


def argilla(grid: Grid) -> Grid | None:
    """Flat (`label.responses`) or nested (`responses.label`). A suggestion is never the label."""
    questions = list(filter(_ARGILLA_RESPONSES.fullmatch, grid.columns))
    if not questions:
        return None
    # The nested export gives a status only for the whole record, which is completed once enough
    # responses are submitted. Where a record has more than it needs, the others may be drafts.
    completed = (record for record in grid.records() if record.get("status") == "completed")
    enough = min(filter(None, (_respondents(r, questions) for r in completed)), default=0)
    in_doubt = 0

    def responses(record: Record) -> Iterator[Record]:
        nonlocal in_doubt
        state = record.get("status")
        is_sure = state != "pending" and (
            state != "completed" or _respondents(record, questions) <= enough
        )
        answers: dict[str, Record] = {}
        for question in questions:
            for who, value, status in _argilla_responses(record, question):
                if status == "submitted" or (not status and is_sure):
                    answers.setdefault(who, {})[question] = value
                elif not status:
                    in_doubt += 1
        fields = {
            name.removeprefix("fields."): cell
            for name, cell in record.items()
            if "responses" not in name.split(".")
        }
        for who, given in (answers or {"": {}}).items():
            yield fields | dict.fromkeys(questions, "") | given | {"annotator": who}

    note = "The file is an export from Argilla. Each submitted response is read as a row."
    plain = grid.rewritten(responses, note)
    if in_doubt:
        plain.notes.append(
            f"Responses that may be drafts or discarded, left out: {in_doubt:,}. Their records are "
            "pending, or have more responses than completion takes, and this export does not say "
            "which were submitted. One made with flatten=True does."
        )
    own = {name for name in plain.columns if "suggestion" in name} | {"annotator", "_server_id"}
    return _exported_from("Argilla", plain, questions, own)


def _argilla_responses(record: Record, question: str) -> Iterator[tuple[str, str, str]]:
    """The user, the value and the status, or "", of each response to one question."""
    lists = (items_in(record.get(question + part, "")) for part in ("", ".users", ".status"))
    for number, (value, who, status) in enumerate(zip_longest(*lists), 1):
        if isinstance(value, dict):
            value, who, status = map(value.get, ("value", "user_id", "status"))
        yield cell_text(who) or str(number), cell_text(value), cell_text(status)


def _respondents(record: Record, questions: list[str]) -> int:
    return len({who for q in questions for who, _, _ in _argilla_responses(record, q)})


def prodigy(grid: Grid) -> Grid | None:
    """`label` is the question that was put, and `answer` becomes the label that it implies."""
    grid = _with_names(grid, ("answer", "label", "accept", "options"))
    answers = {cell.strip().lower() for cell in grid.sample_of("answer")}
    if not answers or not answers <= {"accept", "reject", "ignore"}:
        return None
    asked = set(grid.sample_of("label"))
    if "accept" in grid.columns:
        meaning = "The label is the text of the option that was chosen and accepted."
    elif any(label_of(label) is not None for label in asked) or len(asked) > 1:
        meaning = "An accepted task gets its 'label', and a rejected one the opposite."
    else:
        meaning = "An accepted task is read as a duplicate, and a rejected one as none."

    def answered(task: Record) -> Iterator[Record]:
        yield task | {"answer": _prodigy_verdict(task, one_question=len(asked) <= 1)}

    plain = grid.rewritten(answered, f"The file is an export from Prodigy. {meaning}")
    who = [name for name in ("_annotator_id", "_session_id") if name in grid.columns]
    roles = {"label": "answer"} | ({"annotator": who[0]} if who else {})
    own = {name for name in grid.columns if name.startswith("_")} | {"options", "accept"}
    return replace(plain, tool="Prodigy", roles=roles, bookkeeping=frozenset(own))


def _prodigy_verdict(task: Record, *, one_question: bool) -> str:
    answer = task["answer"].strip().lower()
    if answer not in ("accept", "reject"):
        return "skip" if answer else ""
    if "accept" in task:
        options = items_in(task.get("options", ""))
        texts = {_text_at(option, "id"): _text_at(option, "text") for option in options}
        chosen = [_option_words(i, texts.get(i, "")) for i in map(str, items_in(task["accept"]))]
        return ", ".join(chosen) if answer == "accept" else "skip"
    asked = label_of(task.get("label", ""))
    if asked is None and not one_question:
        return f"{answer} {task['label']}"  # which is reported as no label
    return LABEL_NAMES[int((answer == "accept") == (asked != 0))]


def _option_words(option_id: str, text: str) -> str:
    """What an option says. An id that is a number only counts the options, and is no label."""
    if is_number(option_id):
        return text or f"option {option_id}"
    id_says_more = label_of(text) is None and label_of(option_id) is not None
    return option_id if id_says_more or not text else text


def doccano(grid: Grid) -> Grid | None:
    """Its `id` counts from 1 across all of a server's projects, so it is not the data set's."""
    grid = _with_names(grid, ("id", "text", "label", "Comments"))
    own, names = {"id", "text", "label"}, set(grid.columns)
    if not (names == own or names >= own | {"Comments"}):
        return None

    def joined(record: Record) -> Iterator[Record]:
        lists = {name: items_in(record[name]) for name in ("label", "Comments") if name in record}
        yield record | {
            name: "; ".join(cell_text(value_at(item, "comment") or item) for item in items)
            for name, items in lists.items()
        }

    plain = grid.rewritten(joined)
    return replace(plain, tool="doccano", answers=("label",), bookkeeping=frozenset({"id"}))


def _exported_from(tool: str, grid: Grid, answers: list[str], own: Iterable[str]) -> Grid:
    """The grid, marked with the tool's `own` columns and those that may hold people's choices."""
    bookkeeping = frozenset(own)
    free = [n for n in answers if n not in bookkeeping and name_key(n) not in NOTE_NAMES]
    choices = free if len(free) == 1 else [n for n in free if holds_choices(grid.sample_of(n))]
    roles = {"annotator": "annotator"} | ({"label": choices[0]} if len(choices) == 1 else {})
    return replace(grid, tool=tool, roles=roles, answers=tuple(choices), bookkeeping=bookkeeping)


def _with_names(grid: Grid, own: Iterable[str]) -> Grid:
    """The grid with a tool's `own` names restored, where someone changed their case or spacing."""
    spelt = {name_key(name): name for name in own if name not in grid.columns}
    return replace(grid, names=tuple(spelt.pop(name_key(name), name) for name in grid.columns))


def _text_at(record: Any, *keys: str) -> str:
    return cell_text(value_at(record, *keys))
