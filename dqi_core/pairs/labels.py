"""The ways that people write labels and splits, and the words that we show for them."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import pandas as pd

from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import option
from dqi_core.pairs.numbers import unwrapped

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


def is_label(text: str) -> bool:
    """Whether `text` spells 1, 0 or "no label"."""
    return _label_key(text) in _LABELS


def label_of(text: str) -> int | None:
    """1 for a duplicate, 0 for none, and None for any other text."""
    return _LABELS.get(_label_key(text))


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
        raise DqiError(
            "It is not clear which of the model's classes means duplicate. Name one with "
            f"{option('positive')}: {', '.join(names[:20])}."
        )
    return found[0]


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
