"""Whether two questions are a minimal pair, and if so what kind of change divides them.

It reads only the words, so that it works beside any model, with or without frames.
"""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from dqi_core.frames.tokens import fold, tokenize
from dqi_core.matching.wordnet import related_words
from dqi_core.matching.words import NEGATIONS

NEGATION, OPPOSITE, ORDER, NUMBER, NAME, ADDITION, WORD, PHRASE, REWORDING = KINDS = (
    "a negation",
    "an opposite",
    "the order of the words",
    "a number",
    "a name",
    "added words",
    "one word",
    "two words",
    "several words",
)
# The share of their words that the two questions have in common: the least for any small change,
# for one of a particular kind, and for one that may have any number of words replaced.
_ALIKE, _CLOSE, _NEARLY_THE_SAME = 0.4, 0.55, 0.7
_MOST_CHANGED = 2  # content words, in either question


class _Word(NamedTuple):
    lemma: str
    is_content: bool
    is_number: bool
    is_name: bool


def small_change(first: str, second: str) -> str:
    """Return one of `KINDS`, or "" if the two questions are worded too differently.

    A pair with several changes gets the kind that comes first in `KINDS`.

    >>> small_change("Is 5 mg safe?", "Is 50 mg safe?"), small_change("Is it safe?", "Who sang?")
    ('a number', '')
    """
    a, b = _words(first), _words(second)
    only_a, only_b = _unshared(a, b), _unshared(b, a)
    shared = 1 - (len(only_a) + len(only_b)) / max(len(a) + len(b), 1)
    fewest, most = sorted(len(_content(only)) for only in (only_a, only_b))
    if fewest and most > _MOST_CHANGED:
        return REWORDING if shared >= _NEARLY_THE_SAME else ""
    if shared < _CLOSE:
        return REWORDING if shared >= _ALIKE and most <= _MOST_CHANGED else ""
    if sum(word.lemma in NEGATIONS for word in only_a + only_b) % 2:
        return NEGATION
    if any(y.lemma in related_words(x.lemma, "antonyms") for x in only_a for y in only_b):
        return OPPOSITE
    turns_passive = not most and any(word.lemma == "by" for word in only_a + only_b)
    if turns_passive or (most <= 1 and _is_reordered(a, b)):
        return ORDER
    if any(word.is_number for word in only_a + only_b):
        return NUMBER
    if all(any(word.is_name for word in only) for only in (only_a, only_b)):
        return NAME
    if bool(only_a) != bool(only_b) or (most and not fewest):
        return ADDITION
    return WORD if most <= 1 else PHRASE


def _words(text: str) -> list[_Word]:
    """The words and numbers of a text, without its punctuation and articles."""
    from spacy.lang.en.lex_attrs import like_num
    from spacy.lang.en.stop_words import STOP_WORDS

    tokens = (span.of(text) for span in tokenize(text))
    return [
        _Word(
            _lemma(fold(token)),
            is_content=fold(token) not in STOP_WORDS,
            is_number=like_num(token) or token[0].isdigit(),
            is_name=place > 0 and token[0].isupper() and token != "I",
        )
        for place, token in enumerate(tokens)
        if any(map(str.isalnum, token)) and token.lower() not in ("a", "an", "the")
    ]


@lru_cache(maxsize=20_000)
def _lemma(word: str) -> str:
    from lemminflect import getAllLemmas

    lemmas = getAllLemmas(word)
    return str((lemmas.get("VERB") or lemmas.get("NOUN") or [word])[0])


def _unshared(words: list[_Word], others: list[_Word]) -> list[_Word]:
    """The words that have no partner among the others. A repeated word needs one each time."""
    partners, found = Counter(word.lemma for word in others), []
    for word in words:
        partners[word.lemma] -= 1
        if partners[word.lemma] < 0:
            found.append(word)
    return found


def _content(words: Iterable[_Word]) -> list[str]:
    return [word.lemma for word in words if word.is_content]


def _is_reordered(a: list[_Word], b: list[_Word]) -> bool:
    """Whether the same words, or the content words that both have, come in another order."""
    first, second = ([word.lemma for word in side] for side in (a, b))
    if sorted(first) == sorted(second):
        return first != second
    common = {lemma for lemma in _content(a + b) if first.count(lemma) == second.count(lemma)}
    return [x for x in first if x in common] != [x for x in second if x in common]
