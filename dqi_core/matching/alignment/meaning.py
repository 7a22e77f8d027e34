"""Comparing words and phrases by what they mean, whatever their inflection or order."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from dqi_core.matching.alignment.everyday_words import OPPOSITES, SYNONYMS
from dqi_core.matching.wordnet import has_related_words, related_words

SYNONYM, AKIN = 0.8, 0.6  # likeness, where the same word is 1
PARTICLES = {"on", "off", "in", "out", "up", "down", "back", "away", "over", "around"}
_ANYONE = {"i", "you", "we", "one", "someone", "anyone", "people", "person", "they"}
_OPPOSED_PARTICLES = ({"on", "off"}, {"in", "out"}, {"up", "down"}, {"on", "out"}, {"in", "off"})
_OPPOSED_PREFIXES = [("", "un"), ("up", "down"), ("on", "off"), ("en", "de"), ("over", "under")]
_OPPOSED_PREFIXES += [(second, first) for first, second in _OPPOSED_PREFIXES]


class Word(NamedTuple):
    """A content word. A verb's particle is part of its lemma, as in "turn off"."""

    position: int
    lemma: str
    phrase: str = ""  # a set phrase or an abbreviation that it is part of, such as "heart attack"
    # Its other spellings, in small letters. Those of "e-mail" and "web site" have no gap.
    spellings: frozenset[str] = frozenset()
    # The kind of any conflict that it is in, as the 5 of "5 mg" is with "5 g". It matches nothing.
    conflict: str = ""


@lru_cache(maxsize=100_000)
def likeness(first: str, second: str) -> float:
    """From 0 to 1, for two lemmas."""
    if first == second:
        return 1.0
    first, second = sorted((first, second))
    if are_opposite(first, second) or first[0].isdigit() or second[0].isdigit():
        return 0.0
    if second in _synonyms(first) or are_variants(first, second):
        return SYNONYM
    if {first, second} <= _ANYONE or second in _derived(first):
        return AKIN
    verb, _, particle = second.partition(" ")
    return AKIN if verb == first and particle in PARTICLES else 0.0


def are_opposite(first: str, second: str) -> bool:
    """Whether two lemmas are antonyms."""
    return second in _antonyms(first) or first in _antonyms(second)


def are_derived(first: str, second: str) -> bool:
    """Whether one lemma is made from the other, as "payment" is from "pay"."""
    return first[:3] == second[:3] and (second in _derived(first) or are_variants(first, second))


def are_plain_synonyms(first: str, second: str) -> bool:
    """Whether two lemmas mean the same in their usual senses, and not only in rarer ones."""
    return second in SYNONYMS.get(first, set()) | related_words(first, "interchangeable")


def are_nearly_opposite(first: str, second: str) -> bool:
    """Whether either is an antonym of the other or of its synonym, as "hard" and "easy" are."""
    if first == second or second in _synonyms(first):
        return False
    sides = (first, second), (second, first)
    return any(_antonyms(a) & (_synonyms(b) | {b}) for a, b in sides)


def best_likeness(word: Word, others: Sequence[Word]) -> float:
    """How like the word is to the nearest of the others, alone or as part of its set phrase."""
    return best_match(word, others)[0]


def best_match(word: Word, others: Sequence[Word]) -> tuple[float, Word | None]:
    """As `best_likeness`, with that nearest word if there is one."""
    best, nearest = 0.0, None
    for other in others:
        if word.conflict or other.conflict:
            continue
        if word.lemma == other.lemma or not word.spellings.isdisjoint(other.spellings):
            return 1.0, other
        alike = likeness(word.lemma, other.lemma)
        if alike < SYNONYM and (word.phrase or other.phrase):
            phrases = likeness(word.phrase or word.lemma, other.phrase or other.lemma)
            alike = max(alike, min(phrases, SYNONYM))
        if alike > best:
            best, nearest = alike, other
    return best, nearest


def phrase_likeness(first: Sequence[Word], second: Sequence[Word]) -> float:
    """The mean, over the two phrases, of how well each one's words are found in the other."""
    if not first or not second:
        return 0.0
    if opposed_words(first, second) or _is_relative(first, second) or _is_relative(second, first):
        return 0.0
    sides = ((first, second), (second, first))
    return sum(sum(best_likeness(word, b) for word in a) / len(a) for a, b in sides) / 2


def _is_relative(first: Sequence[Word], second: Sequence[Word]) -> bool:
    """ "My sister" has the lemma of "I" among its words, but is someone else."""
    alone = len(first) == 1 and first[0].lemma in ("i", "you", "we")
    return alone and not _ANYONE.issuperset(word.lemma for word in second)


def opposed_words(first: Sequence[Word], second: Sequence[Word]) -> list[tuple[Word, Word]]:
    """Antonyms, of which each phrase has only its own."""
    lemmas = {word.lemma for word in first}, {word.lemma for word in second}
    only_second = [word for word in second if word.lemma not in lemmas[0]]
    return [
        (a, b)
        for a in first
        if a.lemma not in lemmas[1]
        for b in only_second
        if are_opposite(a.lemma, b.lemma)
    ]


def plain_degree(comparative: str) -> str:
    """ "Louder" → "loud", for a comparative that the tagger took for something else."""
    stems = comparative[:-2], comparative[:-1], comparative[:-3], comparative[:-3] + "y"
    return next((stem for stem in stems if related_words(stem, "synonyms", "a")), comparative)


def is_set_phrase(phrase: str) -> bool:
    """Whether there is another way to say these words."""
    return phrase in SYNONYMS or has_related_words(phrase, "synonyms")


@lru_cache(maxsize=20_000)
def _synonyms(lemma: str) -> set[str]:
    return related_words(lemma, "synonyms") | SYNONYMS.get(lemma, set())


@lru_cache(maxsize=20_000)
def _derived(lemma: str) -> set[str]:
    return related_words(lemma, "derived")


@lru_cache(maxsize=20_000)
def _antonyms(lemma: str) -> set[str]:
    """Those that are listed, and those that another particle or prefix would make."""
    found = related_words(lemma, "antonyms") | OPPOSITES.get(lemma, set())
    for word in (lemma, *SYNONYMS.get(lemma, set())):
        verb, _, particle = word.partition(" ")
        others = {p for pair in _OPPOSED_PARTICLES if particle in pair for p in pair} - {particle}
        found |= {f"{verb} {other}" for other in others}
    for prefix, other in _OPPOSED_PREFIXES:
        if lemma.startswith(prefix) and len(stem := lemma.removeprefix(prefix)) >= 4:
            found.add(other + stem)
    return found - {lemma} - SYNONYMS.get(lemma, set())


def are_variants(first: str, second: str) -> bool:
    """The same but for an ending that the lemmatizer missed, or for -ise and -ize.

    Typing slips are mended before words are compared, so like letters are no sign of one word.
    """
    short, long = sorted((first, second), key=len)
    if len(short) < 4 or " " in first + second:
        return False
    has_ending = long.removeprefix(short) in ("s", "es", "ed", "d", "ing")
    return has_ending or first.replace("iz", "is") == second.replace("iz", "is")
