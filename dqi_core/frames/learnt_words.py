"""What a data set's parser has learnt from people's parses: the senses of some words.

It holds texts and no vectors, so it stays usable when the parser or its runtime changes.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Self

from pydantic import BaseModel, model_validator

from dqi_core.base.ids import digest
from dqi_core.frames.lexical_units import WIDEST_SPLIT, Forms
from dqi_core.frames.lexicon import bundled_lexicon
from dqi_core.frames.parse import Reading

NO_TARGET = "-"  # in place of the frame of words that evoke none

Use = tuple[str, tuple[int, ...]]  # a text, and the positions of a target's words in it


class Sense(BaseModel, frozen=True):
    """One frame that people gave to a word."""

    frame: str
    unit: str  # such as "pick up.v"
    uses: tuple[Use, ...]
    parsed_as: tuple[str, ...]  # the frames that the parser gave to those uses
    roles: dict[str, str] = {}  # the rules of `parser.role_rules`

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        if not self.uses or self.frame not in (NO_TARGET, *bundled_lexicon().frames):
            raise ValueError("a sense needs uses, and a frame of FrameNet 1.7")
        return self

    @property
    def was_corrected(self) -> bool:
        """Whether the parser missed this frame in any of the uses."""
        return self.parsed_as != (self.frame,)


class LearntWord(BaseModel, frozen=True):
    """A word or phrase on which people corrected the parser."""

    lemma: str
    forms: Forms
    senses: tuple[Sense, ...]

    @cached_property
    def key(self) -> str:
        """Changes with all that it holds."""
        return digest(self.model_dump_json())

    @property
    def longest_word(self) -> tuple[str, ...]:
        """The forms of its longest word. A text that has none of them cannot have it."""
        return max(self.forms, key=lambda forms: len(forms[0]))


def uses_of(forms: Forms, reading: Reading) -> Iterator[tuple[int, ...]]:
    """The words of each use, whatever part of speech spaCy gave them, since it often errs there."""
    words = reading.words
    for start in (number for number, word in enumerate(words) if word in forms[0]):
        ways = [tuple(range(start, start + len(forms)))]
        if len(forms) == 2:  # a verb may stand apart from its particle
            later = range(start + 2, min(start + WIDEST_SPLIT + 1, len(words)))
            ways += [(start, end) for end in later if not reading.children(end, "pobj", "pcomp")]
        for way in (way for way in ways if way[-1] < len(words)):
            if all(words[word] in written for word, written in zip(way, forms, strict=True)):
                yield way
                break
