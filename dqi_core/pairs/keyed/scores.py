"""Which of a table's columns hold a model's output."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np
import pandas as pd
from scipy.special import softmax

from dqi_core.base.errors import DqiError, unknown
from dqi_core.base.front_end import option
from dqi_core.pairs.columns import ambiguous, holds_labels, is_id_name, is_label_name, name_key
from dqi_core.pairs.grid import items_in, value_at
from dqi_core.pairs.keyed.match import KeyedFile, with_examples
from dqi_core.pairs.labels import is_label, label_of, positive_class
from dqi_core.pairs.layouts import WORKBENCH
from dqi_core.pairs.numbers import CONFIDENCE, SCALES, as_probabilities, numbers_in
from dqi_core.pairs.table import Texts

_SCORE_WORD = re.compile(
    r"p|prob(a|s|as|ability|abilities)?|scores?|logits?|sim|similarity|cos|cosine|conf(idence)?"
    r"|softmax|yprob|yscore"
)
_PREDICTION_WORD = re.compile(r"y?pred(s|icted|ictions?)?|yhat|output")
# prob_0, logits.2, p_not_duplicate, LABEL_1 or just duplicate: a stem, and then a class.
_CLASS_SUFFIX = re.compile(
    r"(.*?)[\W_]*((?:(?:not?|non)[\W_]*)?(?:dup\w*|paraphrase|equivalent)|\d+)\W*"
)

_MOST_OUT_OF_RANGE = 0.02  # past this share the scale is wrong, and leaving them out would bias

_CLASS_COLUMNS = ("label", "labels", "class")
_MOST_CLASSES = 5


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


def _outputs_in(file: KeyedFile) -> list[Output]:
    """Every column, or group of columns, that could hold a model's scores or classes."""
    free = [name for name in file.free_columns if not is_id_name(name)]
    graded = [name for name in free if _is_graded(name, file.sample(name))]
    # Of scores that each stand beside their own label, the first says all, whatever its class.
    ranked = [name for name in graded if _own_label(file, name)]
    graded = [name for name in graded if name not in ranked[1:] or not _sum_to_one(file, ranked)]
    groups = _class_groups(file, graded)
    singles = [name for name in graded if not any(name in group for group in groups.values())]
    found = [
        Output(name, columns, _likelihood(file, columns))
        for name, columns in (groups | {name: [name] for name in singles}).items()
    ]
    for name in free:
        if name not in graded and holds_labels(name, file.sample(name)):
            # Whatever is added to one of our own tables is a rival to its scores.
            is_added = file.grid.tool == WORKBENCH and not is_label_name(name)
            predicted = is_added or is_prediction_name(name) or _has_word(name, _SCORE_WORD)
            found.append(
                Output(name, [name], Likelihood.POSSIBLE if predicted else Likelihood.LABELS)
            )
    return found


def is_prediction_name(name: str) -> bool:
    """Whether a column's name suggests that it holds predictions."""
    return _has_word(name, _PREDICTION_WORD)


def _class_named(column: str) -> str:
    """The class at the end of a column's name, such as "1" for prob_1."""
    found = _CLASS_SUFFIX.fullmatch(column.lower())
    return found[2] if found else column


def _class_scores(cell: str) -> dict[str, float]:
    """What a transformers pipeline returns, such as [{"label": "LABEL_1", "score": 0.9}]."""
    if "score" not in cell or not cell.startswith(("[", "{")):
        return {}
    items = items_in(cell if cell.startswith("[") else f"[{cell}]")
    scores = {value_at(item, "label"): numbers_in(str(value_at(item, "score"))) for item in items}
    return {str(name): score[0] for name, score in scores.items() if name is not None and score}


def _is_graded(name: str, cells: Sequence[str]) -> bool:
    """Whether the column holds numbers that are more than classes, counts or ids."""
    values = [numbers_in(cell) or tuple(_class_scores(cell).values()) for cell in cells]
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


def _own_label(file: KeyedFile, scores: str) -> str | None:
    """The column that is named as `scores` is, with label for score: label_1 for score_1."""
    name = scores.replace("score", "label")
    return name if name != scores and name in file.free_columns else None


def _class_number(column: str) -> int:
    name = _class_named(column)
    return int(name) if name.isdecimal() else 0


def _are_classes(file: KeyedFile, columns: Sequence[str]) -> bool:
    """Otherwise they are several models' scores, such as score_1 and score_2."""
    names = [_class_named(column) for column in columns]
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


@dataclass(frozen=True)
class ScoreChoice:
    """What the user says about a table of scores, wherever the guess should give way."""

    column: str | None = None
    scale: str | None = None
    positive: str | None = None  # the class that means duplicate


@dataclass(frozen=True)
class Scores:
    """What a table says of each row's pair, and how that was read."""

    probabilities: "pd.Series[float]"  # by place, and missing where the cell is of no use
    output: Output
    scale: str
    meaning: str  # what the cells were taken for
    classes: Sequence[str] = ("0", "1")  # by the names that the user can choose among

    @property
    def account(self) -> str:
        """A sentence that says which columns were read, and as what."""
        columns = " and ".join(f"“{column}”" for column in self.output.columns)
        return f"Read the scores from {columns}, as {self.meaning}."


def scores_in(file: KeyedFile, choice: ScoreChoice, labels: "pd.Series[float]") -> Scores:
    """The scores in the chosen column, or in the only one that could hold them.

    `labels` are the data set's for each row. They tell a file's true labels from predicted ones."""
    if choice.scale not in (None, *SCALES):
        raise unknown("scale", str(choice.scale), SCALES)
    outputs = _outputs_in(file)
    if choice.column:
        return _read(file, _chosen(file, outputs, choice.column), choice, labels)
    if not outputs:
        raise DqiError(
            "No column seems to hold a model's scores. Head them probability, or choose them with "
            f"{option('column')} from: {file.columns}."
        )
    surest = max(output.likelihood for output in outputs)
    rivals = [output for output in outputs if output.likelihood == surest]
    rivals = [o for o in rivals if choice.scale and choice.scale in name_key(o.name)] or rivals
    if len(rivals) == 1:
        return _read(file, rivals[0], choice, labels)
    try:
        first, *others = (_read(file, output, choice, labels) for output in rivals)
        if all(np.allclose(first.probabilities, o.probabilities, 0, 1e-3, True) for o in others):
            return first
    except DqiError:
        pass  # whichever the user chooses will show its own fault
    raise ambiguous("scores", (output.columns[-1] for output in rivals), option("column"))


def notes_on(scores: Scores, file: KeyedFile) -> list[str]:
    """The cells that were of no use, and any other numbers that could have been meant."""
    cells = file.cells[scores.output.columns[-1]][scores.probabilities.isna()]
    faults = [f"{place}: {text!r}" for place, text in cells.items()]
    unread = (o for o in _outputs_in(file) if f"“{o.columns[0]}”" not in scores.account)
    others = [output for output in unread if output.likelihood > Likelihood.LABELS]
    names = ", ".join(repr(other.name) for other in others[:10])
    passed = f"Not read: {names}. Choose one with {option('column')}."
    notes = with_examples("Values out of range or not numbers, left out", faults)
    return [*notes, passed] if others else notes


def _chosen(file: KeyedFile, outputs: list[Output], text: str) -> Output:
    """One class's column brings the others along, since a logit says nothing without them."""
    for output in outputs:
        if all(re.fullmatch(rf"{re.escape(text)}\.\d", column) for column in output.columns):
            return output
    column = file.column(text, "column")
    alone = Output(column, [column], Likelihood.NAMED)
    return next((output for output in outputs if column in output.columns), alone)


def _read(
    file: KeyedFile, output: Output, choice: ScoreChoice, labels: "pd.Series[float]"
) -> Scores:
    cells = file.cells[list(output.columns)]
    first, sample = cells.iloc[:, 0], file.sample(output.columns[0])
    if any(map(_class_scores, sample)):
        p = _from_pipeline(first, choice.positive)
        classes = sorted({name for cell in sample for name in _class_scores(cell)})
        meaning = "a pipeline's classes with their probabilities"
        return Scores(p, output, "probability", meaning, classes)
    numbers = pd.DataFrame([sum(map(numbers_in, row), ()) for row in cells.to_numpy()], cells.index)
    width = int(numbers.count(axis=1).mode()[0])
    if width > 1:
        numbers = numbers.iloc[:, :width].where(numbers.count(axis=1) == width)
        return _from_all_classes(numbers, output, choice)
    values = numbers[0].astype(float) if width else None
    if values is None or (choice.scale is None and values.dropna().isin([-1, 0, 1]).all()):
        p = _as_labels(first, choice.positive)
        meaning = "predicted classes: 1 for a duplicate, 0 for none"
        return Scores(p, output, "probability", meaning, _classes_in(first))
    return _from_one_number(file, values, output, choice, labels)


def _from_all_classes(numbers: pd.DataFrame, output: Output, choice: ScoreChoice) -> Scores:
    by_column = len(output.columns) == numbers.shape[1]
    names = [_class_named(column) for column in output.columns] if by_column else []
    if not names or all(name.isdecimal() for name in names):
        names = list(map(str, range(numbers.shape[1])))
    positive = positive_class(names, choice.positive)
    sums = numbers.dropna().sum(axis=1)
    shares = (numbers.dropna() >= 0).all(axis=None) and (sums - 1).abs().median() < 0.02
    scale = "probability" if shares else "logit"
    p = numbers.to_numpy(float) if shares else softmax(numbers.to_numpy(float), axis=1)
    what = "probabilities" if shares else "logits, through a softmax"
    meaning = f"the classes' {what}, where class {names[positive]} means duplicate"
    found = pd.Series(p[:, positive], numbers.index)
    return Scores(found.where(found.between(0, 1)), output, scale, meaning, names)


def _from_one_number(
    file: KeyedFile,
    values: "pd.Series[float]",
    output: Output,
    choice: ScoreChoice,
    labels: "pd.Series[float]",
) -> Scores:
    scale = choice.scale or _scale_named(output.name)
    if choice.scale == CONFIDENCE or (choice.scale is None and scale == "probability"):
        insisted = choice.scale == CONFIDENCE
        if column := _predicted_beside(file, values, output.name, labels, insisted=insisted):
            is_duplicate = _as_labels(file.cells[column], choice.positive)
            p = (is_duplicate * values + (1 - is_duplicate) * (1 - values)).where(
                values.between(0, 1)
            )
            meaning = f"the probability of the class in “{column}”"
            return Scores(p, output, CONFIDENCE, meaning, _classes_in(file.cells[column]))
    low, high, meaning = SCALES[scale]
    slack = 1e-6 if high <= 1 else 0.1 * high  # float32 can overshoot 1, and a regression its scale
    usable = values.between(low - slack, high + slack)
    outside = values[~usable].dropna()
    if len(outside) > max(1, _MOST_OUT_OF_RANGE * len(values)) or not usable.any():
        raise DqiError(
            f"The numbers in {output.name!r} run from {values.min():.3g} to {values.max():.3g}, so "
            f"they are not {meaning}. Say what they are with {option('scale')} "
            f"({', '.join(SCALES)}), or choose the scores with {option('column')}."
        )
    scores = Scores(
        pd.Series(as_probabilities(values, scale), values.index).where(usable),
        output,
        scale,
        meaning,
    )
    if choice.positive and positive_class(["0", "1"], choice.positive) == 0:
        reversed_ = f"{meaning}, reversed since class 0 means duplicate"
        return replace(scores, probabilities=1 - scores.probabilities, meaning=reversed_)
    return scores


def _scale_named(column: str) -> str:
    key = name_key(column)
    if "logit" in key:
        return "logit"
    return "similarity" if key.startswith(("sim", "cos")) or "similarity" in key else "probability"


def _classes_in(cells: Texts) -> list[str]:
    return sorted(set(cells.str.strip()) - {""})


def _as_labels(cells: Texts, positive: str | None) -> "pd.Series[float]":
    """1 where the class means duplicate, 0 for another class, and missing where there is none."""
    cells = cells.str.strip()
    names = _classes_in(cells)
    if positive is None and set(map(numbers_in, names)) == {(-1,), (1,)}:
        positive = names[-1]  # as a support vector machine has it
    if positive is None and holds_labels("", cells[cells != ""].tolist()):
        return cells.map({name: label_of(name) for name in names}).astype(float)
    if len(names) > _MOST_CLASSES or not names:
        raise DqiError(
            f"The column {cells.name!r} holds neither numbers nor classes. Choose the scores with "
            f"{option('column')}."
        )
    return (cells == names[positive_class(names, positive)]).astype(float).where(cells != "")


def _from_pipeline(cells: Texts, positive: str | None) -> "pd.Series[float]":
    """From cells that name the likeliest class, or every class, with its probability."""
    scores = pd.DataFrame(map(_class_scores, cells), cells.index)
    names = sorted(scores.columns)
    if (
        len(names) == 1
        and label_of(names[0]) == 0
        and scores[names[0]].min() >= 0.5
        and not positive
    ):
        return 1 - scores[names[0]]  # no pair was called a duplicate
    own = scores[names[positive_class(names, positive)]]
    return own.fillna(1 - scores.max(axis=1)) if len(names) == 2 else own


def _predicted_beside(
    file: KeyedFile,
    scores: "pd.Series[float]",
    name: str,
    labels: "pd.Series[float]",
    *,
    insisted: bool,
) -> str | None:
    """The column of predicted classes, if `scores` are the probabilities of those classes.

    Of two classes, the predicted one never has less than a half. But nor may a similarity, beside
    the true labels. If the numbers allow both readings, the user is asked."""
    column = _class_column(file, name)
    if insisted and column is None:
        raise DqiError(
            f"No column holds the predicted classes, which {option('scale', 'confidence')} needs."
        )
    if insisted or column is None:
        return column
    # A row of totals, or one wild number, must not change how all the others are read.
    is_pair = file.pair_ids.notna()
    in_range = scores.between(0, 1 + 1e-6)
    if (scores[is_pair].notna() & ~in_range).sum() <= max(1, _MOST_OUT_OF_RANGE * len(scores)):
        scores = scores.where(in_range)
    scores, classes = scores.where(is_pair), file.cells[column].map(label_of).astype(float)
    kinds = set(_classes_in(file.cells[column][is_pair]))
    if len(kinds) > 2 and not all(map(is_label, kinds)) and scores.min() >= 1 / len(kinds):
        raise DqiError(
            f"{column!r} has {len(kinds)} classes, and {name!r} seems to be the probability of "
            "each row's own class. Write the probability of a duplicate instead (a pipeline gives "
            "it with top_k=None). If it is that already, say so with "
            f"{option('scale', 'probability')}."
        )
    if scores.min() < 0.5 or scores.max() > 1 + 1e-6 or (classes == 1).all():
        return None
    if "conf" in name_key(name) or file.cells[column].str.startswith("LABEL_").any():
        return column
    could_be_true = not is_prediction_name(column) and not ((classes - labels).abs() == 1).any()
    # The probability of a duplicate would be higher for the duplicates.
    if not auc(classes, scores) <= (0.5 if could_be_true else 0.99):
        raise DqiError(
            f"No number in {name!r} is under 0.5. If each is the probability of the class in "
            f"{column!r}, say so with {option('scale', 'confidence')}; otherwise with "
            f"{option('scale', 'probability')} or {option('scale', 'similarity')}."
        )
    return column


def auc(labels: "pd.Series[float]", scores: "pd.Series[float]") -> float:
    """How often a duplicate outscores a non-duplicate. Not a number without both."""
    from sklearn.metrics import roc_auc_score

    known = labels.notna() & scores.notna()
    has_both = labels[known].nunique() == 2
    return float(roc_auc_score(labels[known], scores[known])) if has_both else np.nan


def _class_column(file: KeyedFile, scores: str) -> str | None:
    names = [name for name in file.free_columns if name != scores]
    named = [name for name in names if is_prediction_name(name)]
    named += filter(None, [_own_label(file, scores)])
    named += [name for name in names if name_key(name).endswith(_CLASS_COLUMNS)]
    return next((name for name in named if 0 < len(set(file.sample(name))) <= _MOST_CLASSES), None)
