"""The parts of a long question that its vector is made from.

A vector of the whole text would be mostly about its greeting, signature or template. So courtesies
are left out, with the words that a list's questions have in common, and the sentences that ask get
half the weight.
"""

import re
from collections import Counter
from collections.abc import Sequence

from dqi_core.matching.reading.sentences import Purpose, sentences

Run = tuple[str, ...]  # consecutive words
Boilerplate = frozenset[Run]

_RUN_WORDS = 6
_SHARED_BY = 3  # questions; two with the same words may simply be duplicates
_FEWEST_SHARED_WORDS = 12  # a shorter stock phrase leaves the vector enough to go on
_LONG_OPENING, _LONG_COURTESY = 20, 8  # words
_SHORTEST_LONG_TEXT = 80  # characters
_SAMPLE = 2_000  # long texts

_NOT_A_LETTER = re.compile(r"\W")
_DIGITS = re.compile(r"\d+")


def boilerplate_of(texts: Sequence[str]) -> Boilerplate:
    """The runs of words that several of these distinct texts share, judged on a sample."""
    long = [text for text in texts if len(text) >= _SHORTEST_LONG_TEXT]
    # A step that is a power of two keeps most of the sample when the list grows.
    sample = long[:: 2 ** (len(long) // _SAMPLE).bit_length()]
    texts_with = Counter(run for text in sample for run in set(_runs(text.split())))
    return frozenset(run for run, count in texts_with.items() if count >= _SHARED_BY)


def passages(text: str, boilerplate: Boilerplate) -> tuple[str, ...]:
    """One or two texts, the mean of whose vectors stands for this one.

    >>> passages("Where is my parcel?", frozenset())
    ('Where is my parcel?',)
    """
    if len(text) < _SHORTEST_LONG_TEXT:
        return (text,)
    parts = sentences(text)
    words = [(word, part) for part in parts for word in part.text.split()]
    shared = _shared_places([word for word, _ in words], boilerplate)
    message = [part.text for part in parts if part.matters] or [text]
    asking = [part.text for part in parts if part.purpose is Purpose.ASKS]

    if len(shared) < _FEWEST_SHARED_WORDS:
        body, focus = " ".join(message), " ".join(asking or message[-1:])
        if len(words) - len(body.split()) < _LONG_COURTESY:
            body = text
        has_long_opening = len(body.split()) - len(focus.split()) >= _LONG_OPENING
        return (body, focus) if has_long_opening else (body,)

    unshared = (pair for place, pair in enumerate(words) if place not in shared)
    own = [(word, part.text) for word, part in unshared if part.matters]
    with_own_words = {sentence for _, sentence in own}
    own_asking = [sentence for sentence in asking if sentence in with_own_words]
    # What is shared may be the question itself, above different signatures, so it keeps a part.
    focus = " ".join(own_asking or asking or message)
    return (" ".join(word for word, _ in own), focus) if own else (focus,)


def _shared_places(words: list[str], boilerplate: Boilerplate) -> set[int]:
    if not boilerplate:
        return set()
    starts = (start for start, run in enumerate(_runs(words)) if run in boilerplate)
    return {place for start in starts for place in range(start, start + _RUN_WORDS)}


def _runs(words: list[str]) -> list[Run]:
    """Letter case and punctuation are ignored, and so are the numbers that fill a template."""
    plain = [_DIGITS.sub("0", _NOT_A_LETTER.sub("", word.lower())) for word in words]
    return list(zip(*(plain[start:] for start in range(_RUN_WORDS)), strict=False))
