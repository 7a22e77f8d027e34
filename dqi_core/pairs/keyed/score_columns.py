"""Which of a table's columns hold a model's output."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from dqi_core.pairs.columns import LABEL_HEADERS, holds_labels, is_id_name, name_key
from dqi_core.pairs.keyed.file import KeyedFile
from dqi_core.pairs.labels import label_of
from dqi_core.pairs.numbers import numbers_in
from dqi_core.pairs.tools.records import items_in, value_at
from dqi_core.pairs.tools.workbench import WORKBENCH

_SCORE_WORD = re.compile(
    r"p|prob(a|s|as|ability|abilities)?|scores?|logits?|sim|similarity|cos|cosine|conf(idence)?"
    r"|softmax|yprob|yscore"
)
_PREDICTION_WORD = re.compile(r"y?pred(s|icted|ictions?)?|yhat|output")
# prob_0, logits.2, p_not_duplicate, LABEL_1 or just duplicate: a stem, and then a class.
_CLASS_SUFFIX = re.compile(
    r"(.*?)[\W_]*((?:(?:not?|non)[\W_]*)?(?:dup\w*|paraphrase|equivalent)|\d+)\W*"
)


class Likelihood(IntEnum):
    """How surely a column is meant. Only the surest are considered."""

    LABELS = 0  # classes under another name, which may well be the true labels
    POSSIBLE = 1  # predicted classes, or numbers under an unknown name
    NAMED = 2  # numbers under a name for scores


@dataclass(frozen=True)
class Output:
    """One column of a model's output, or a column for each of its classes."""

    name: str
    columns: Sequence[str]
    likelihood: Likelihood


def outputs_in(file: KeyedFile) -> list[Output]:
    """Every column, or group of columns, that could hold a model's scores or classes."""
    free = [name for name in file.free_columns if not is_id_name(name)]
    graded = [name for name in free if _is_graded(name, file.sample(name))]
    groups = _class_groups(file, graded)
    singles = [name for name in graded if not any(name in group for group in groups.values())]
    found = [
        Output(name, columns, _likelihood(file, columns))
        for name, columns in (groups | {name: [name] for name in singles}).items()
    ]
    for name in free:
        if name not in graded and holds_labels(name, file.sample(name)):
            # Whatever is added to one of our own tables is a rival to its scores.
            is_added = file.grid.tool == WORKBENCH and name_key(name) not in LABEL_HEADERS
            predicted = is_added or is_prediction_name(name) or _has_word(name, _SCORE_WORD)
            found.append(
                Output(name, [name], Likelihood.POSSIBLE if predicted else Likelihood.LABELS)
            )
    return found


def is_prediction_name(name: str) -> bool:
    """Whether a column's name suggests that it holds predictions."""
    return _has_word(name, _PREDICTION_WORD)


def class_named(column: str) -> str:
    """The class at the end of a column's name, such as "1" for prob_1."""
    found = _CLASS_SUFFIX.fullmatch(column.lower())
    return found[2] if found else column


def class_scores(cell: str) -> dict[str, float]:
    """What a transformers pipeline returns, such as [{"label": "LABEL_1", "score": 0.9}]."""
    if "score" not in cell or not cell.startswith(("[", "{")):
        return {}
    items = items_in(cell if cell.startswith("[") else f"[{cell}]")
    scores = {value_at(item, "label"): numbers_in(str(value_at(item, "score"))) for item in items}
    return {str(name): score[0] for name, score in scores.items() if name is not None and score}


def _is_graded(name: str, cells: Sequence[str]) -> bool:
    """Whether the column holds numbers that are more than classes, counts or ids."""
    values = [numbers_in(cell) or tuple(class_scores(cell).values()) for cell in cells]
    if 2 * sum(map(bool, values)) <= len(cells):
        return False
    numbers = {number for found in values for number in found}
    is_wide = any(len(found) > 1 for found in values)
    if numbers <= {0, 1, -1} and not is_wide:
        return False
    return is_wide or _has_word(name, _SCORE_WORD) or not all(n.is_integer() for n in numbers)


def _class_groups(file: KeyedFile, graded: Sequence[str]) -> dict[str, list[str]]:
    """The columns that hold one score for each class of the same model."""
    by_stem: dict[str, list[str]] = {}
    for name in sorted(graded, key=_class_number):
        found = _CLASS_SUFFIX.fullmatch(name.lower())
        by_stem.setdefault(found[1] if found else f"\0{name}", []).append(name)
    groups = [group for group in by_stem.values() if len(group) > 1 and _are_classes(file, group)]
    if not groups and len(graded) == 2 and _sum_to_one(file, graded):
        groups = [list(graded)]
    return {" and ".join(group): group for group in groups}


def _class_number(column: str) -> int:
    name = class_named(column)
    return int(name) if name.isdecimal() else 0


def _are_classes(file: KeyedFile, columns: Sequence[str]) -> bool:
    """Otherwise they are several models' scores, such as score_1 and score_2."""
    names = [class_named(column) for column in columns]
    in_words = not names[0].isdecimal() and set(map(label_of, names)) == {0, 1}
    numbers = (n for column in columns for cell in file.sample(column) for n in numbers_in(cell))
    unbounded = any(not 0 <= number <= 1 for number in numbers)
    from_a_list = all(re.search(r"\.\d$|^column \d+$|^\d+$", column) for column in columns)
    counted = from_a_list or names[0] == "0"
    return in_words or _sum_to_one(file, columns) or (counted and unbounded)


def _sum_to_one(file: KeyedFile, columns: Sequence[str]) -> bool:
    rows = file.cells[list(columns)][:200].to_numpy()
    sums = [sum(n for cell in row for n in numbers_in(cell)) for row in rows]
    return sum(abs(total - 1) < 0.02 for total in sums) > 0.8 * len(sums)


def _likelihood(file: KeyedFile, columns: Sequence[str]) -> Likelihood:
    if file.grid.tool == WORKBENCH:
        return Likelihood.POSSIBLE
    named = _has_word(columns[0], _SCORE_WORD) or is_prediction_name(columns[0])
    return Likelihood.NAMED if named or len(columns) > 1 else Likelihood.POSSIBLE


def _has_word(name: str, words: re.Pattern[str]) -> bool:
    parts = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    return any(words.fullmatch(part) for part in (*parts, name_key(name)))
