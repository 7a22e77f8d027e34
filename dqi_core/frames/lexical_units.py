"""Lexical units that a user adds to FrameNet's, or stops, and where they occur in a text."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import Protocol, Self, TypeVar

from pydantic import BaseModel, model_validator

from dqi_core.base.errors import DqiError
from dqi_core.frames.lexicon import Lexicon, bundled_lexicon
from dqi_core.frames.parse import Frame, Origin, Parse, Reading
from dqi_core.frames.tokens import WholeWords, fold, folded_words, tokenize, words_in

_NAME = re.compile(r"(\w.{0,60})\.([a-z]+)")
_NOTE = re.compile(r"[\s_]*(\(.*?\)|\[.*?\])")
_MINOR = ("art", "c", "idio", "intj", "num", "pron", "scon")  # FrameNet's other parts of speech
_INFLECTED_AS = {"v": "VERB", "n": "NOUN", "a": "ADJ", "adv": "ADV", "prep": ""}
_SUFFIX_OF_TAG = {"VB": "v", "MD": "v", "NN": "n", "JJ": "a", "RB": "adv", "IN": "prep"}
WIDEST_SPLIT = 6  # words from a verb to its particle

Forms = tuple[tuple[str, ...], ...]  # for each word of a unit, the ways to write it


class LexicalUnit(BaseModel, frozen=True):
    """A word or phrase that evokes a frame or, if it is `stopped`, never evokes that frame."""

    name: str  # as FrameNet writes it, such as antibiotic.n
    frame: str
    forms: Forms
    stopped: bool = False

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        if not (self.forms and all(forms and all(map(str.strip, forms)) for forms in self.forms)):
            raise ValueError("a lexical unit needs words")
        if self.frame not in bundled_lexicon().frames:
            raise ValueError(f"{self.frame!r} is no frame of FrameNet 1.7")
        return self

    @classmethod
    def of(cls, name: str, frame: str, *, stopped: bool = False) -> Self:
        """From a name such as antibiotic.n or "throw away.v". It finds the inflected forms."""
        name = normal_name(name, any_part_of_speech=stopped)
        if frame not in bundled_lexicon().frames:
            raise DqiError(f"{frame!r} is no frame of FrameNet 1.7. Choose one from the list.")
        return cls(name=name, frame=frame, forms=forms_of(name), stopped=stopped)

    def in_words(self) -> str:
        """What it says, as in "sell.v never evokes Commerce_sell"."""
        return f"{self.name} {'never evokes' if self.stopped else 'evokes'} {self.frame}"

    @property
    def longest_word(self) -> tuple[str, ...]:
        """The forms of its longest word. A text that has none of them cannot have the unit."""
        return max(self.forms, key=lambda forms: len(forms[0]))

    def occurrences(self, reading: Reading) -> Iterator[tuple[int, ...]]:
        """The words of each use of this unit."""
        return occurrences(self.name, self.forms, reading)

    def stops(self, frame: Frame, parse: Parse) -> bool:
        """Whether that frame of the parse is a use that this unit forbids."""
        suffix = (frame.lexical_unit or self.name).rpartition(".")[2]
        if not self.stopped or frame.frame != self.frame or not self.name.endswith(f".{suffix}"):
            return False
        words = words_in(frame.target, parse.tokens)
        written = [fold(parse.tokens[word].of(parse.text)) for word in words]
        return _is_written(written, self.forms)


def normal_name(name: str, *, any_part_of_speech: bool = False) -> str:
    """A lexical unit's name as it is stored. FrameNet's "purchase [act].n" is purchase.n."""
    found = _NAME.fullmatch(normal := " ".join(_NOTE.sub("", fold(name)).replace("_", " ").split()))
    if not found or not (found[2] in _INFLECTED_AS or (any_part_of_speech and found[2] in _MINOR)):
        raise DqiError(
            f"“{name.strip()}” is not the name of a lexical unit. Give the word's dictionary form, "
            "a full stop and its part of speech (n, v, a, adv or prep), as in antibiotic.n."
        )
    return normal


def forms_of(name: str) -> Forms:
    """For each word of the lexical unit with that `normal_name`, the ways to write it."""
    lemma, _, suffix = name.rpartition(".")
    words = folded_words(lemma)
    head = 0 if suffix == "v" else len(words) - 1
    return tuple(inflections(w, suffix) if n == head else (w,) for n, w in enumerate(words))


def occurrences(name: str, forms: Forms, reading: Reading) -> Iterator[tuple[int, ...]]:
    """The words of each use. A verb may stand apart from its particle: "throw it away"."""
    suffix = name.rpartition(".")[2]
    for start, word in enumerate(reading.words):
        if word not in forms[0]:
            continue
        ways = [tuple(range(start, min(start + len(forms), len(reading))))]
        if suffix == "v" and len(forms) == 2:
            ways += [(start, p) for p in reading.children(start, "prt", "advmod") if p > start]
        for words in dict.fromkeys(ways):
            has_tag = suffix in (suffix_of(reading.tags[w]) for w in words)
            if has_tag and _is_written([reading.words[w] for w in words], forms):
                yield words


def _is_written(words: Sequence[str], forms: Forms) -> bool:
    return len(words) == len(forms) and all(w in ways for w, ways in zip(words, forms, strict=True))


class _Findable(Protocol):
    """A lexical unit, or anything else that is known by the forms of its words."""

    @property
    def longest_word(self) -> tuple[str, ...]: ...


_Unit = TypeVar("_Unit", bound=_Findable)


def units_in(text: str, units: Iterable[_Unit]) -> tuple[_Unit, ...]:
    """Those of the units that may occur in the text."""
    return tuple(unit for unit in units if _finder(unit.longest_word).spans(text))


def unit_name(reading: Reading, words: Collection[int], suffix: str = "") -> str:
    """The name that a lexical unit of those words would have, such as antibiotic.n."""
    words = sorted(words)
    suffix = suffix or suffix_of(reading.tags[min(words, key=lambda w: len(reading.ancestry(w)))])
    head, written = words[0 if suffix == "v" else -1], {w: reading.words[w] for w in words}
    if written[head] in inflections(reading.lemmas[head], suffix):
        written[head] = reading.lemmas[head]
    return f"{' '.join(written.values())}.{suffix or 'n'}"


@cache
def words_of(unit: str) -> tuple[str, ...]:
    """The words of a lexical unit: (give, up) for "give up.v". Notes in brackets are left out."""
    lemma = unit.rpartition(".")[0]
    if lemma.isalpha():
        return (lemma.lower(),)
    lemma = re.sub(r"\(.*?\)|\[.*?\]", "", lemma).replace("_", " ").strip()
    return tuple(fold(token.of(lemma)) for token in tokenize(lemma))


def as_listed(unit: str, frame: str, lexicon: Lexicon) -> str | None:
    """FrameNet's name for a unit of the frame, such as "purchase [act].n". None if it has none."""
    suffix = unit.rpartition(".")[2]
    for listed in lexicon.frames[frame].lexical_units if frame in lexicon.frames else ():
        if listed.endswith(f".{suffix}") and words_of(listed) == words_of(unit):
            return listed
    return None


def origin_of(unit: str, frame: str, lexicon: Lexicon) -> Origin:
    """Whether FrameNet lists the unit for that frame, or it was added in the workbench."""
    return "framenet" if as_listed(unit, frame, lexicon) else "workbench"


def suffix_of(tag: str) -> str:
    """How a lexical unit's name ends for a word with that Penn tag. Empty for the minor classes."""
    return _SUFFIX_OF_TAG.get(tag[:2], "")


def unit_of(frame: Frame, parse: Parse) -> str:
    """The frame's lexical unit. One that a person marked has none, so it is named for its words."""
    if frame.lexical_unit:
        return frame.lexical_unit
    words = words_in(frame.target, parse.tokens)
    if not (parse.reading and words):
        return f"{' '.join(frame.target_text(parse.text).lower().split())}.n"
    lemma = " ".join(parse.reading.lemmas[word] for word in words)
    return f"{lemma}.{suffix_of(parse.reading.tags[words[0]]) or 'n'}"


@lru_cache(maxsize=5_000)
def _finder(forms: tuple[str, ...]) -> WholeWords:
    return WholeWords(forms)


@lru_cache(maxsize=1_000)
def inflections(lemma: str, suffix: str) -> tuple[str, ...]:
    """The lemma and its inflected forms. `suffix` is a lexical unit's part of speech."""
    from lemminflect import getAllInflections, getAllInflectionsOOV

    if not (kind := _INFLECTED_AS.get(suffix)):
        return (lemma,)
    found = getAllInflections(lemma, kind) or getAllInflectionsOOV(lemma, kind)
    return tuple(dict.fromkeys([lemma, *(form for forms in found.values() for form in forms)]))
