"""The ways that people write labels and splits, and the words that we show for them."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

import pandas as pd

from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import option
from dqi_core.pairs.numbers import is_number, unwrapped

Undecided = Literal["unsure", "skip"]

_POSITIVE = (
    "yes y true t duplicate duplicates dup isduplicate same paraphrase equivalent similar match "
    "positive label1 perfectmatch relevant"
)
_NEGATIVE = (
    "no n false f nonduplicate nonduplicates notduplicate notduplicates notaduplicate nondup "
    "notdup noduplicate different notsame nonparaphrase notparaphrase notequivalent dissimilar "
    "notsimilar nomatch nonmatch negative label0 irrelevant"
)
_ABSENT = "na nan null none unlabelled unlabeled"
_LABELS: dict[str | float, int | None] = {
    **dict.fromkeys([1, *_POSITIVE.split()], 1),
    **dict.fromkeys([0, *_NEGATIVE.split()], 0),
    **dict.fromkeys([-1, "", "?", *_ABSENT.split()], None),
}
_SPLITS = {
    "": "",
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["dev", "devel", "development", "val", "valid", "validation"], "dev"),
    **dict.fromkeys(["test", "testing"], "test"),
}

LABEL_NAMES = {1: "duplicate", 0: "not duplicate"}
LABEL_OF = {name: label for label, name in LABEL_NAMES.items()}
UNLABELLED = "no label"
_UNDECIDED: dict[str | float, Undecided] = {
    **dict.fromkeys("unsure notsure unclear uncertain can'ttell cannottell".split(), "unsure"),
    **dict.fromkeys(["skip", "skipped"], "skip"),
}
_MOST_CLASSES = 6


class WhichClass(DqiError):
    """The question of which class means duplicate. A page offers `classes` as the answers."""

    def __init__(self, cause: str, classes: Sequence[str]) -> None:
        self.classes = list(classes[:20])
        super().__init__(cause, f"Name one with {option('positive')}: {', '.join(self.classes)}.")


def is_label(text: str) -> bool:
    """Whether `text` spells 1, 0 or "no label"."""
    return _label_key(text) in _LABELS


def label_of(text: str) -> int | None:
    """1 for a duplicate, 0 for none, and None for any other text."""
    return _LABELS.get(_label_key(text))


def undecided(text: str) -> Undecided | None:
    """What `text` spells if a person gave it in place of a label, and otherwise None."""
    return _UNDECIDED.get(_label_key(text.replace("’", "'")))


def positive_class(names: Sequence[str], chosen: str | None) -> int:
    """Which of a model's classes means duplicate: the `chosen` name or number, if any."""
    if chosen is not None:
        found = [n for n, name in enumerate(names) if chosen.casefold() == name.casefold()]
        found = found or [n for n in range(len(names)) if chosen == str(n)]
    elif len(names) == 2:
        labels = list(map(label_of, names))
        found = [n for n in (0, 1) if labels[n] == 1 or labels[1 - n] == 0]
    else:
        found = [0] if len(names) == 1 else []
    if len(found) != 1:
        raise WhichClass("It is not clear which of the model's classes means duplicate.", names)
    return found[0]


def in_usual_words(
    cells: "pd.Series[str]", positive: str | None
) -> tuple["pd.Series[str]", list[str], list[str]]:
    """People's choices as labels, where they are in words of their own such as "Asks the same".

    `positive` is the choice that means duplicate, and is asked for if it is needed. Returns the
    cells, the choices, and a note. Cells in the usual words come back as they are, with neither."""
    cells = cells.str.strip()
    choices = [
        text
        for text in sorted(cells.unique())
        if label_of(text) is not None or not (is_label(text) or undecided(text))
    ]
    unknown = [text for text in choices if label_of(text) is None]
    if positive is None:
        known = {label_of(text) for text in choices} - {None}
        is_slip = known == {0, 1} or (known and cells.isin(unknown).sum() == 1)
        if not unknown or is_slip or len(choices) > _MOST_CLASSES or all(map(is_number, choices)):
            return cells, [], []
        raise WhichClass("It is not clear which of the choices means duplicate.", choices)
    meant = [text for text in choices if _label_key(text) == _label_key(positive)]
    if not meant:
        raise WhichClass(f"No label is {positive!r}, so it cannot mean duplicate.", choices)
    others = " or ".join(f"“{text}”" for text in choices if text not in meant) or "any other"
    words = {text: LABEL_NAMES[int(text in meant)] for text in choices}
    return (
        cells.replace(words),
        choices,
        [f"“{meant[0]}” is read as duplicate, and {others} as not."],
    )


def split_named(text: str) -> str | None:
    """One of train, dev and test; "" for an empty cell; None for anything else."""
    return _SPLITS.get(text.strip().casefold())


@lru_cache(maxsize=256)
def _label_key(text: str) -> str | float:
    plain = unwrapped(unicodedata.normalize("NFKC", text)).casefold().replace("−", "-")
    try:
        number = float(plain.replace(",", "."))
    except ValueError:
        return re.sub(r"[\s_/-]", "", plain)
    return number if number == number else "nan"


def label_names(labels: "pd.Series[int]", *, missing: bool = False) -> "pd.Series[str]":
    """As categories, which cost nothing for each row. `missing` names the unlabelled too."""
    codes = (1 - labels).to_numpy("int8", na_value=2 if missing else -1)
    names = pd.Index([*LABEL_NAMES.values(), UNLABELLED])
    return pd.Series(pd.Categorical.from_codes(codes, names), labels.index, name=labels.name)
