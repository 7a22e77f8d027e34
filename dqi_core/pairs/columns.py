"""The names that columns go by, and what a column's cells say about it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import islice

from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import option
from dqi_core.pairs.grid import SAMPLE_ROWS
from dqi_core.pairs.labels import is_label, label_of

QUESTIONS = ("question1", "question2")
SCORE_COLUMNS = ("wor", "p_gbdt", "p_neural", "p", "prediction")
OUTPUT_COLUMNS = (*QUESTIONS, "label", *SCORE_COLUMNS, "problem")  # as `dqi score` writes them
TAG_COLUMN = "what differs"  # not "tags", which forums' files have
RESERVED_COLUMNS = (*OUTPUT_COLUMNS, "pair_id", TAG_COLUMN)  # no file's own column is named so
NO_COLUMN = "none"  # in place of a column's name: read no such column

# Names are compared by `name_key`.
_STEMS = "question q sentence sent s text title query questionstext questions texts"
QUESTION_NAMES = [
    *(
        (stem + first, stem + second)
        for stem in _STEMS.split()
        for first, second in (("1", "2"), ("a", "b"), ("one", "two"))
    ),
    ("firstquestion", "secondquestion"),
    ("1string", "2string"),  # GLUE's MRPC
    ("anchor", "positive"),
    ("text", "textpair"),  # transformers' pipelines
    ("title", "duplicatetitle"),  # Stack Exchange
]
_LABEL_WORDS = (
    "label isduplicate duplicate labels isdup dup isduplicated goldlabel gold isparaphrase "
    "paraphrase noisylabel same issame match target class quality y labeltext"
)
LABEL_HEADERS = _LABEL_WORDS.split()
_ID_NAME = re.compile(r"(?i:(\b|_)(q|pair|row|test|uu)?(id|idx|index)\d?\b)|[a-z]I[dD]$")
_MOST_SPELLINGS = 50  # in a column of labels


@dataclass(frozen=True)
class ColumnChoice:
    """What the user says about a table, wherever the guess should give way.

    A column is given by its name, or by its number counted from 1."""

    question1: str | None = None
    question2: str | None = None
    label: str | None = None
    _: KW_ONLY
    sheet: str | None = None  # of a workbook, or a file in an archive
    header: bool | None = None  # whether the first row names the columns
    decode: bool = False  # whether to undo the questions' HTML entities and Python's b'…'


def name_key(name: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", name.casefold())


def names_both_questions(cells: Iterable[str]) -> bool:
    """Whether a row's cells include known names for both of the question columns."""
    keys = set(map(name_key, cells))
    return any(keys.issuperset(pair) for pair in QUESTION_NAMES)


def is_prose(cell: str) -> bool:
    """Whether `cell` has several words or asks something, as ids, dates and labels do not."""
    return bool(re.search(r"[^\W\d](.*\s\S|.*[?？])", cell[:200])) and not is_label(cell)


def chosen_column(role: str, text: str, names: Sequence[str]) -> int:
    """The index of the column that the user gave as `text` for the option `--role`."""
    if text in names:
        return names.index(text)
    if text.isdecimal() and 1 <= int(text) <= len(names):
        return int(text) - 1
    keys = list(map(name_key, names))
    if name_key(text) in keys:
        return keys.index(name_key(text))
    raise DqiError(f"There is no column {text!r} for {option(role)}. Choose from: {listed(names)}.")


def is_id_name(name: str) -> bool:
    """Whether a column's name suggests that it holds ids."""
    return bool(_ID_NAME.search(name))


def holds_labels(name: str, cells: Sequence[str]) -> bool:
    """Whether most of a column's filled `cells` spell labels, and it is no id or row number."""
    counts = Counter(cells)
    counts_up = len(cells) > 2 and list(cells) == list(map(str, range(len(cells))))
    if is_id_name(name) or counts_up or len(counts) > _MOST_SPELLINGS:
        return False
    has_verdict = any(label_of(cell) is not None for cell in counts)
    return has_verdict and 2 * sum(n for cell, n in counts.items() if is_label(cell)) > len(cells)


def holds_prose(cells: Sequence[str]) -> bool:
    """Whether at least half of a column's filled `cells` are prose."""
    sample = cells[:SAMPLE_ROWS]
    return 2 * sum(map(is_prose, sample)) >= max(len(sample), 1)


def listed(names: Sequence[str]) -> str:
    """The columns with their numbers, for a message."""
    return ", ".join(f"{number} {name[:40]!r}" for number, name in enumerate(names[:30], 1))


def ambiguous(what: str, names: Iterable[str], option: str) -> DqiError:
    """The question that is asked wherever several columns could be the one that is wanted."""
    rivals = " or ".join(repr(name[:40]) for name in islice(names, 10))
    return DqiError(f"The {what} could be in {rivals}, which differ. Choose one with {option}.")
