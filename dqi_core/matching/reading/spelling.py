"""Typing slips and text speak. Only what is not a word can be a slip: "cat" is never "car"."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from string import ascii_lowercase

from rapidfuzz.distance import OSA

from dqi_core.frames.parse import Span
from dqi_core.matching.reading.words import (
    FUNCTION_WORDS,
    Respelling,
    Text,
    Word,
    dictionary,
    is_word,
)


def _table(entries: str) -> dict[str, str]:
    return dict(entry.strip().split("=") for entry in entries.split(","))


_TEXT_SPEAK = _table(
    """u=you, ur=your, pls=please, plz=please, thx=thanks, wat=what, wht=what, wut=what, hw=how,
    wot=what, gud=good, frm=from, wid=with, bcz=because,
    abt=about, b4=before, cuz=because, coz=because, bcoz=because, ppl=people, shud=should,
    cud=could, wud=would, tmrw=tomorrow, 2day=today, 2moro=tomorrow, wanna=want to, im=I'm,
    gonna=going to, ive=I've, dont=don't, cant=can't, wont=won't, isnt=isn't, didnt=didn't,
    doesnt=doesn't, hasnt=hasn't, havent=haven't, wasnt=wasn't, arent=aren't, whats=what's,
    wheres=where's, couldnt=couldn't, shouldnt=shouldn't, wouldnt=wouldn't, thats=that's"""
)
# These mean themselves too, so the other text must have the word in the same place.
_PERHAPS_TEXT_SPEAK = _table(
    """y=why, r=are, b=be, c=see, n=and, w=with, d=the, da=the, 2=to, 4=for, wen=when, wit=with,
    bc=because, yr=your, ya=you, dis=this, dat=that, luv=love, nite=night, thru=through"""
)
_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEYS = {
    key: (row, at + row / 2) for row, keys in enumerate(_KEYBOARD) for at, key in enumerate(keys)
}
_VOWELS = "aeiouy"
# Names and commands are often a letter away from some word, but seldom from a common one.
_COMMON, _VERY_COMMON = 8_000, 1_200  # ranks in the dictionary
_MOST = 100  # unknown words in one text: with more it is not English prose
_IN_CODE = re.compile(r"[_/\\@=<>`$#+*^%~|-]|\.\w|\w\.|\(")


def respellings(text: Text, other: Text) -> Iterator[Respelling]:
    """The words of `text` that are slips or text speak, each with what was meant."""
    yield from _spacings(text, other)
    candidates = {word.lower: word for word in reversed(other.lacking_in(text))}
    suspects = [word for word in text.lacking_in(other) if _is_suspect(word, text)]
    for word in suspects[:_MOST]:
        if twin := _twin(word, text, other, candidates):
            yield Respelling(word.span, twin.written, twin.span)
        elif meant := _mended(word, text):
            capital = word.written[0].isupper()
            yield Respelling(word.span, meant[0].upper() + meant[1:] if capital else meant)


def _is_suspect(word: Word, text: Text) -> bool:
    is_text_speak = word.lower in _TEXT_SPEAK or word.lower in _PERHAPS_TEXT_SPEAK
    is_unknown = word.lower.isascii() and word.lower.isalpha() and not is_word(word.lower)
    ordinary = word.written[1:] == word.lower[1:]  # and not an initialism or an identifier
    return (is_text_speak or (is_unknown and ordinary)) and not _is_in_code(word, text)


def _spacings(text: Text, other: Text) -> Iterator[Respelling]:
    """ "E-mail" and "pass word" are written as one word, and "howdo" as two."""
    for split, solid in ((text, other), (other, text)):
        for first, second in pairwise(split.words):
            joined = first.lower + second.lower
            if joined not in solid.places or joined in split.places or not joined.isalpha():
                continue
            gap, span = split.text[first.end : second.start], Span(first.start, second.end)
            if gap != "-" and (gap != " " or (first.lower in FUNCTION_WORDS and is_word(joined))):
                continue
            word = solid.places[joined][0]
            if split is text and is_word(joined):
                yield Respelling(span, word.written, word.span)
            elif solid is text and not is_word(joined):
                yield Respelling(word.span, span.of(split.text), span)


def _is_in_code(word: Word, text: Text) -> bool:
    """Whether it is part of an address, an identifier or a formula."""
    before = text.text[max(word.start - 2, 0) : word.start]
    after = text.text[word.end : word.end + 2]
    return bool(
        (before[-1:].strip(' ("') and _IN_CODE.search(before))
        or (after[:1].strip() and _IN_CODE.match(after))
    )


def _twin(word: Word, text: Text, other: Text, candidates: dict[str, Word]) -> Word | None:
    """The word of the other text that this one was meant to be."""
    if meant := _TEXT_SPEAK.get(word.lower):
        return candidates.get(meant.lower()) if _may_be_text_speak(word, text) else None
    if meant := _PERHAPS_TEXT_SPEAK.get(word.written if word.start else word.lower):
        for twin in other.places.get(meant, [])[:_MOST]:
            in_place = text.neighbours(word.span) == other.neighbours(twin.span)
            if in_place or word.start == twin.start == 0:
                return twin
            if word.lower == "r" and {"u", "y"} & set(text.neighbours(word.span)):
                return twin
            if word.lower.isalpha() and text.shares_neighbour(word.span, other, twin.span):
                return twin
        return None
    if word.lower in _PERHAPS_TEXT_SPEAK:  # but in capitals
        return None
    named = _is_name(word, text)
    for twin in candidates.values():
        if _is_slip_for(word.lower, twin.lower):
            if not named or (twin.written[0].isupper() and _is_slip_in_a_name(word, twin)):
                return twin
            continue
        shortened = not named and _is_shortened(word.lower, twin.lower)
        if shortened and (
            len(word.lower) > 3 or text.shares_neighbour(word.span, other, twin.span)
        ):
            return twin
    return None


def _mended(word: Word, text: Text) -> str | None:
    """What a word was meant to be, judged without the other text."""
    if word.lower in _TEXT_SPEAK:
        return _TEXT_SPEAK[word.lower] if _may_be_text_speak(word, text) else None
    if word.lower in _PERHAPS_TEXT_SPEAK or len(word.lower) < 3 or _is_name(word, text):
        return None
    meant = _likeliest(word.lower)
    if not meant or dictionary()[meant] > (_COMMON if len(word.lower) >= 6 else _VERY_COMMON):
        return None
    if (
        sum(dictionary()[other] < 2 * dictionary()[meant] for other in _likely_words(word.lower))
        > 1
    ):
        return None  # "achive" may be "achieve" or "archive"
    if len(word.lower) < 5 and sorted(meant) != sorted(word.lower) and meant not in FUNCTION_WORDS:
        return None
    if len(word.lower) == 3 and (meant not in FUNCTION_WORDS or len(meant) != 3):
        return None
    return meant


def _may_be_text_speak(word: Word, text: Text) -> bool:
    if word.lower == "u" and re.search(r"[=+^]|\b(?:letter|vector|variable)", text.text):
        return False
    return word.written == word.lower or (word.start == 0 and word.written.istitle())


def _is_name(word: Word, text: Text) -> bool:
    opens_sentence = text.text[max(word.start - 3, 0) : word.start].rstrip()[-1:] in ".?!"
    return word.written[0].isupper() and not opens_sentence


def _is_slip_in_a_name(word: Word, twin: Word) -> bool:
    """Names that differ in a letter or at the end, as Jansen and Janson do, are two names."""
    swapped = sorted(word.lower) == sorted(twin.lower)
    dropped = len(word.lower) != len(twin.lower) and word.lower[-1] == twin.lower[-1]
    return (
        len(word.lower) >= 6 and (swapped or dropped) and OSA.distance(word.lower, twin.lower) == 1
    )


def _is_slip_for(typed: str, meant: str) -> bool:
    if abs(len(typed) - len(meant)) > 2 or (typed[0] != meant[0] and typed[1::-1] != meant[:2]):
        return False
    distance = OSA.distance(typed, meant, score_cutoff=2)
    if distance > 2 or typed == meant + "s":
        return False
    if typed == meant.replace("'", ""):
        return True
    if not is_word(meant):
        # Nothing says which of two unknown words is right, so the first in the alphabet stands.
        return (
            distance == 1 and len(typed) >= 7 and sorted(typed) == sorted(meant) and meant < typed
        )
    if meant in _likely_words(typed):
        return len(typed) >= 3
    # A likelier slip of another word is that word: "austrlia" is not Austria.
    likeliest = _likeliest(typed)
    if likeliest and dictionary()[likeliest] < min(dictionary().get(meant, 0), _COMMON):
        return False
    if distance == 2:
        same_end = typed[-1] == meant[-1] or typed[-1] not in _VOWELS
        return len(typed) >= 6 and same_end and _consonants(typed) == _consonants(meant)
    return len(typed) >= 7 or (len(typed) >= 4 and _is_near_miss(typed, meant))


def _is_near_miss(typed: str, meant: str) -> bool:
    """Whether the one wrong or extra letter is beside the right key, or sounds like it."""
    pairs = enumerate(zip(typed, meant, strict=False))
    at = next((at for at, (a, b) in pairs if a != b), len(meant))
    beside = meant[at] if len(typed) == len(meant) else meant[max(at - 1, 0) : at + 1]
    if len(typed) < len(meant):
        return True
    if len(typed) >= 5 and any({typed[at], *beside} <= set(alike) for alike in (_VOWELS, "cksz")):
        return True
    row, column = _KEYS[typed[at]]
    keys = (_KEYS[key] for key in beside if key in _KEYS)
    return any(abs(row - r) <= 1 and abs(column - c) <= 1 for r, c in keys)


def _is_shortened(typed: str, meant: str) -> bool:
    """As "msg" and "acct" are: the first letter, some consonants, and the last consonant."""
    if len(typed) < 3 or typed[0] != meant[0] or set(typed[1:]) & set("aeiou"):
        return False
    letters = iter(meant)
    in_order = all(letter in letters for letter in typed)
    return in_order and typed[-1] == meant.rstrip("e")[-1:] and is_word(meant)


def _consonants(word: str) -> str:
    """The first letter and the consonants after it, with double letters made single."""
    return word[0] + re.sub(f"[{_VOWELS}]", "", re.sub(r"(.)\1+", r"\1", word)[1:])


def _likeliest(typed: str) -> str | None:
    return min(_likely_words(typed), key=dictionary().__getitem__, default=None)


@lru_cache(maxsize=20_000)
def _likely_words(typed: str) -> frozenset[str]:
    """The words that give this by the commonest slips: letters swapped, left out or doubled."""
    if len(typed) > 20:
        return frozenset()
    edits: set[str] = set()
    for at in range(1, len(typed) + 1):
        before, after = typed[:at], typed[at:]
        edits.update(before + letter + after for letter in ascii_lowercase)
        edits.add(before[:-1] + after[:1] + before[-1] + after[1:])
        if after[:1] == before[-1]:
            edits.add(before + after[1:])
        if len(typed) >= 8 and after[1:] and after[0] in "aei":  # as in "seperate"
            edits.update(before + vowel + after[1:] for vowel in "aei")
    return frozenset(edits & dictionary().keys())
