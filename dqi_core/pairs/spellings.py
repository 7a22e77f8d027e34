"""The ways that people write labels and splits."""

import re
import unicodedata

_POSITIVE = "yes y true t duplicate duplicates dup same paraphrase perfectmatch relevant"
_NEGATIVE = (
    "no n false f nonduplicate nonduplicates notduplicate notduplicates notaduplicate nondup "
    "notdup different nonparaphrase notparaphrase irrelevant"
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


def is_label(text: str) -> bool:
    """Whether `text` spells 1, 0 or "no label"."""
    return _label_key(text) in _LABELS


def label_of(text: str) -> int | None:
    return _LABELS.get(_label_key(text))


def split_named(text: str) -> str | None:
    """One of train, dev and test; "" for an empty cell; None for anything else."""
    return _SPLITS.get(text.strip().casefold())


def _label_key(text: str) -> str | float:
    plain = unicodedata.normalize("NFKC", text).casefold().replace("−", "-")
    try:
        number = float(plain.replace(",", "."))
    except ValueError:
        return re.sub(r"[\s_/-]", "", plain)
    return number if number == number else "nan"
