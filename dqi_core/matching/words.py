"""Which tokens count as words, and the word overlap rate."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from dqi_core.frames.parse import Parse, Span
from dqi_core.frames.tokens import fold, tokenize

NEGATIONS = frozenset(
    "not n't nt no never without cannot none nobody nothing neither nor non".split()
)
_NAMED_BY_LETTER = {"vitamin", "hepatitis", "influenza"}
_NEVER_AFTER_AN_ARTICLE = {"and", "or", "vs", "versus", "is", "are", "was", "in", "of", "on", "to"}
_NEVER_AFTER_AN_ARTICLE |= {"from", "with", "than", "the"}


class Word(NamedTuple):
    """A token that counts in matching, and its place in the question."""

    text: str  # folded
    span: Span


def matching_words(parse: Parse) -> Sequence[Word]:
    """All the tokens but punctuation and articles."""
    return _matching_words(parse.text, parse.tokens)


@lru_cache(maxsize=64)  # each of the three vectors asks in turn
def _matching_words(text: str, spans: tuple[Span, ...]) -> tuple[Word, ...]:
    tokens = [span.of(text) for span in spans]
    return tuple(
        Word(fold(token), span)
        for position, (token, span) in enumerate(zip(tokens, spans, strict=True))
        if not _is_punctuation(token) and not _is_article(tokens, position)
    )


def word_overlap(first: str, second: str) -> float:
    """WOR: shared words, counted with repeats, over the mean length. Articles count."""
    # Not `folded_words`, whose cache is sized for training and would swell a scoring process.
    sides = ((token.of(text) for token in tokenize(text)) for text in (first, second))
    bags = [Counter(w for w in map(fold, side) if not _is_punctuation(w)) for side in sides]
    words = bags[0].total() + bags[1].total()
    return 2 * (bags[0] & bags[1]).total() / words if words else 0.0


@lru_cache(maxsize=20_000)
def _is_punctuation(token: str) -> bool:
    return not token.isalnum() and all(unicodedata.category(c)[0] == "P" for c in token)


def _is_article(tokens: Sequence[str], position: int) -> bool:
    """Decided from the text alone, so that every parser's output has the same words."""
    token = tokens[position]
    if token.lower() != "a":
        return token.lower() in ("an", "the")
    before = tokens[position - 1] if position else "."
    after = tokens[position + 1] if position + 1 < len(tokens) else "."
    compound = "-" in tokens[position + 2 : position + 3]  # "a to-do list"
    ends_phrase = after in ".,?!;:)/-" or (
        after.lower() in _NEVER_AFTER_AN_ARTICLE and not compound
    )
    # "Is plan A better?", but not "Is It A Good Plan?"
    capital_letter = token == "A" and before not in '.?!:"“(' and after.islower()
    return not (ends_phrase or capital_letter or before.lower() in _NAMED_BY_LETTER)


def word_counts(first: str, second: str) -> tuple[int, int]:
    """How many words the two questions have, and how many of those the other lacks."""
    a, b = (Counter(re.findall(r"\w+", text.lower())) for text in (first, second))
    return (a + b).total(), (a - b).total() + (b - a).total()
