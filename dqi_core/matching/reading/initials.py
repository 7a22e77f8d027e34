"""Initialisms and codes, and the words that initials stand for."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from text_to_num import alpha2digit

from dqi_core.frames.parse import Span
from dqi_core.matching.reading.words import (
    ARTICLES,
    FUNCTION_WORDS,
    Respelling,
    Text,
    Word,
    dictionary,
    is_word,
)
from dqi_core.matching.wordnet import related_words

_SHORT = re.compile(r"(?<![\w.'])(?:(?:[A-Za-z]\.){2,6}|[A-Z]&[A-Z]s?\b|[A-Za-z0-9]{2,12}\b)")
_CAPITALS = re.compile(r"[A-Z0-9]*[A-Z][a-z]?[A-Z0-9]+s?|[0-9]+[A-Z]+|[A-Za-z]+[0-9]\w*")
_LEFT_OUT = frozenset("of and the for in on to a".split())
_COMBINING = ("o", "tele")  # the ends of forms such as "cardio", which are not words alone
_MOST_PLACES = 100  # at which one initialism is tried
_BETWEEN_WORDS = (" ", "-", ", ", " & ", "/")
_MAY_OPEN = FUNCTION_WORDS - ARTICLES  # an expansion, though both texts have them: "in vitro"
_RARE, _OBSCURE = 6_000, 30_000  # ranks in the dictionary
_SHORT_TEXT = 20  # words: a longer one has two words with any two initials
_LONGEST = 6  # letters


class Initialism(NamedTuple):
    """Something like "VPN", "U.S." or "2FA", or a code like "E404"."""

    span: Span
    letters: str  # small, and without stops or a plural ending
    in_capitals: bool


def initialisms(text: Text, other: Text) -> list[Initialism]:
    """Those of `text` that the other text does not have, in any spelling."""
    theirs = {_letters(short) for short in _SHORT.findall(other.text) if not short.islower()}
    theirs |= other.places.keys()
    found = []
    for short in _SHORT.finditer(text.text):
        if short[0] in theirs or short[0] in FUNCTION_WORDS:
            continue
        letters = _letters(short[0])
        # "Who" is not the WHO.
        is_own = letters in FUNCTION_WORDS and short[0].isupper() and short[0] not in other.text
        if not is_own and (letters in theirs or letters + "s" in theirs or letters.isdigit()):
            continue
        in_capitals = bool(_CAPITALS.fullmatch(short[0]) or not short[0].isalnum())
        if in_capitals and len(letters) > _LONGEST and is_word(letters):
            continue  # it is only stressed
        if in_capitals or _may_be_small_initials(letters):
            found.append(Initialism(Span(*short.span()), letters, in_capitals))
    return found


def expansions(shorts: Sequence[Initialism], text: Text, other: Text) -> Iterator[Respelling]:
    """Each initialism of `text` that the other text spells out, with the words for it."""
    starts: dict[str, list[int]] = {}
    for at, word in enumerate(other.words if shorts else ()):
        if word.lower in _MAY_OPEN or word.lower not in text.places:
            for letter in {initials[0] for initials in _initials(word.written)}:
                starts.setdefault(letter, []).append(at)
    for short in shorts:
        if len(short.letters) > _LONGEST:
            continue
        for at in starts.get(short.letters[0], [])[:_MOST_PLACES]:
            words = _spelled(short.letters, other, at)
            if words and _is_convincing(short, words, text, other):
                span = Span(words[0].start, words[-1].end)
                yield Respelling(short.span, span.of(other.text), span)
                break


def other_names(shorts: Sequence[Initialism], text: Text, other: Text) -> Iterator[Respelling]:
    """Each initialism in whose place the other text has one of WordNet's names for it."""
    for short in shorts:
        for name in sorted(related_words(short.letters, "synonyms"), key=lambda n: (-len(n), n)):
            if len(name) <= _LONGEST or name in text.text.lower():
                continue
            found = re.search(rf"\b{re.escape(name)}s?\b", other.text, re.IGNORECASE)
            if found and text.shares_neighbour(short.span, other, Span(*found.span())):
                yield Respelling(short.span, found[0], Span(*found.span()))
                break


def _may_be_small_initials(letters: str) -> bool:
    """The dictionary has some, such as "mpg" and "atm", but not among its common words."""
    if not is_word(letters):
        return len(letters) <= _LONGEST
    is_rare = dictionary().get(letters, 0) > _RARE or set("aeiouy").isdisjoint(letters)
    return len(letters) == 3 and is_rare


def _letters(written: str) -> str:
    singular = written[:-1] if written.endswith("s") and written[:-1].isupper() else written
    return singular.replace(".", "").replace("&", "").lower()


def _spelled(letters: str, text: Text, at: int) -> list[Word] | None:
    """The words from this one on that have these initials, if they do."""
    word = text.words[at]
    rests = [letters[len(own) :] for own in _initials(word.written) if letters.startswith(own)]
    if "" in rests:
        return [word]
    following = text.words[at + 1 : at + 2]
    if not following or text.text[word.end : following[0].start] not in _BETWEEN_WORDS:
        return None
    if word.lower in _LEFT_OUT and text.words[at - 1].lower not in _LEFT_OUT:
        rests.append(letters)
    for rest in rests:
        if others := _spelled(rest, text, at + 1):
            return [word, *others]
    return None


@lru_cache(maxsize=20_000)
def _initials(written: str) -> tuple[str, ...]:
    """What a word may give: "JavaScript" gives j or js, "database" d or db, and "two" t or 2."""
    lower = written.lower()
    if written.isupper() or not written[0].isalpha():
        return (lower,)
    found = [lower[0], lower[0] + re.sub("[^A-Z0-9]", "", written[1:]).lower()]
    found += _compound_initials(lower) if len(lower) <= 24 else []
    if (digits := alpha2digit(lower, "en", 0)).isdigit():
        found.append(digits)
    if lower.startswith("ex") or lower == "cross":
        found.append("x")
    if lower == "to":
        found.append("2")
    return tuple(dict.fromkeys(found))


def _compound_initials(word: str) -> Iterator[str]:
    for cut in range(3, len(word) - 3):
        head, rest = word[:cut], word[cut:]
        if dictionary().get(head, _OBSCURE) < _OBSCURE or head.endswith(_COMBINING):
            if rest in dictionary():
                yield word[0] + rest[0]
            yield from (word[0] + initials for initials in _compound_initials(rest))


def _is_convincing(short: Initialism, words: list[Word], text: Text, other: Text) -> bool:
    """A few letters fit some words by chance, so fewer letters need more evidence."""
    content = [word for word in words if word.lower not in FUNCTION_WORDS - {"one"}]
    span = Span(words[0].start, words[-1].end)
    in_its_place = text.neighbours(short.span) == other.neighbours(span)
    if in_its_place and content and len(words) >= 3:
        return True
    if not short.in_capitals and is_word(short.letters):
        return False
    if len(short.letters) >= 4 and len(words) >= 4:
        return len(content) >= 1 and words[0].lower not in ("a", "the")
    if words[0] not in content or len(content) < min(len(words), 2):
        return False
    if 2 * sum(word.lower in text.places for word in content) > len(content):
        return False
    if words[-1] not in content and words[-1].lower not in ("on", "off", "in", "out", "up"):
        return False
    is_name = len(words) > 1 and all(word.written[0].isupper() for word in content)
    if is_name or (len(short.letters) >= 3 and len(words) >= 3):
        return True
    if len(words) > len(short.letters) and "&" not in short.span.of(text.text):
        return False
    sure = short.in_capitals and (len(words) > 1 or not words[0].written[1:].islower())
    return (sure and len(other.words) <= _SHORT_TEXT) or text.shares_neighbour(
        short.span, other, span
    )
