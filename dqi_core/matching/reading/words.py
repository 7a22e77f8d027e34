"""The words of a plain text, and what is known of a word without a parser."""

import re
from bisect import bisect_left, bisect_right
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from dqi_core.frames.parse import Span

FUNCTION_WORDS = frozenset(
    """a about after again all also am an and any anyone anything are aren't as at be because been
    before being both but by can can't cannot could couldn't did didn't do does doesn't doing don't
    each else even ever every few for from get gets getting got had has hasn't have haven't having
    he her here him his how i i'd i'll i'm i've if im in into is isn't it it's its ive just let like
    many may me might more most much must my myself no nor not now of off on one only or other our
    out over own please quite really shall she should since so some someone something still such
    than that that's the their them then there there's these they this those though through to too
    up us very was wasn't we we're we've were what what's when where whether which while who whom
    whose why will with won't would yet you you're you've your yours""".split()
)
ARTICLES = frozenset(["a", "an", "the"])
# The dictionary has some words only in their British spelling.
_AMERICAN = [(r"(?<=\w{3})or", "our"), (r"(?<=\w{3}e)l(?=ing|e[dr])", "ll"), ("ters$", "tres")]
WORD = re.compile(r"[^\W_]+(?:'[^\W\d_]+)*")


class Word(NamedTuple):
    """A run of letters and digits, and its place."""

    written: str
    lower: str
    start: int
    end: int

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


class Respelling(NamedTuple):
    """A span of one text that is better written in another way."""

    span: Span
    text: str
    twin: Span | None = None  # where the other text has the same thing, if it does


class Text:
    """A plain text with its words."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.words = [Word(m[0], m[0].lower(), *m.span()) for m in WORD.finditer(text)]
        self.places: dict[str, list[Word]] = {}  # by the word in small letters
        for word in self.words:
            self.places.setdefault(word.lower, []).append(word)
        self._landmarks = [word for word in self.words if word.lower not in ARTICLES]
        self._starts = [word.start for word in self._landmarks]

    def lacking_in(self, other: "Text") -> list[Word]:
        """The words that the other text does not have."""
        return [word for word in self.words if word.lower not in other.places]

    def neighbours(self, span: Span) -> tuple[str, str]:
        """The words before and after a span, other than articles. Either is empty at an end."""
        before = bisect_left(self._starts, span.start) - 1
        after = bisect_right(self._starts, span.end - 1)
        return (
            self._landmarks[before].lower if before >= 0 else "",
            self._landmarks[after].lower if after < len(self._landmarks) else "",
        )

    def shares_neighbour(self, span: Span, other: "Text", other_span: Span) -> bool:
        """Whether two spans follow the same word, or come before the same word."""
        own, others = self.neighbours(span), other.neighbours(other_span)
        return own == others or any(a and a == b for a, b in zip(own, others, strict=True))


@cache
def dictionary() -> dict[str, int]:
    """SymSpell's 82,000 English words, each with its rank. The commonest has rank 0."""
    listed = files("symspellpy") / "frequency_dictionary_en_82_765.txt"
    return {word: rank for rank, word in enumerate(listed.read_text("utf-8-sig").split()[::2])}


@lru_cache(maxsize=20_000)
def is_word(lower: str) -> bool:
    """Whether these small letters are an English word."""
    if lower in FUNCTION_WORDS or lower in dictionary():
        return True
    return any(re.sub(us, uk, lower) in dictionary() for us, uk in _AMERICAN)
