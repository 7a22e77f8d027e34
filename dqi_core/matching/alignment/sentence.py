"""One question's words as the alignment needs them: which carry meaning, and how they depend."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from dqi_core.frames.parse import Parse, Span
from dqi_core.frames.tokens import straighten, tokenize
from dqi_core.matching.alignment.everyday_words import SWITCHING_VERBS
from dqi_core.matching.alignment.meaning import PARTICLES, Word, is_set_phrase
from dqi_core.matching.alignment.repairs import repaired
from dqi_core.matching.reading import Conflict, PairReading, read_pair
from dqi_core.matching.words import NEGATIONS, matching_words
from dqi_core.parser.reading import read_text

# Any other preposition only marks a role.
_MEANINGFUL_PREPOSITIONS = {"before", "after", "above", "below", "over", "under", "inside"}
_MEANINGFUL_PREPOSITIONS |= {"outside", "against", "until", "since", "except", "near", "unless"}
_MEANINGFUL_PREPOSITIONS |= {"during"}
_MEANINGFUL_DETERMINERS = {"all", "every", "each", "both"}
_EMPTY = {"be", "do", "have", "'s", "please", "exactly", "really", "actually", "just", "so"}
_EMPTY |= {"very", "there", "else", "ever", "also", "hi", "hello", "thank", "thanks", "even"}
_SOLID_VERBS = {  # such as "login"
    verb + particle: f"{verb} {particle}"
    for particle, verbs in SWITCHING_VERBS.items()
    for verb in verbs
}
_PRONOUNS = {
    form: forms[0]
    for forms in map(
        str.split,
        (
            "i me my mine myself",
            "you your yours yourself u",
            "he him his himself",
            "she her hers herself",
            "we us our ours ourselves",
            "they them their theirs themselves",
            "it its itself",
            "who whom whose",
            "what which",
        ),
    )
    for form in forms
}
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_NUMBERS += " fifteen sixteen seventeen eighteen nineteen twenty"
_TENS = "thirty forty fifty sixty seventy eighty ninety hundred"
_ORDINALS = {"first": "1st", "second": "2nd", "third": "3rd", "fourth": "4th", "fifth": "5th"}
_DIGITS = {word: str(value) for value, word in enumerate(_NUMBERS.split())} | {"dozen": "12"}
_DIGITS |= {word: str(10 * value) for value, word in enumerate(_TENS.split(), start=3)}


@lru_cache(maxsize=16)  # the explanation asks after the alignment
def sentences_of(first: Parse, second: Parse) -> tuple["Sentence", "Sentence"]:
    """The two questions as they are read beside each other."""
    reading = read_pair(first.text, second.text)
    return _sentence(first, reading), _sentence(second, reading.swapped())


def _sentence(parse: Parse, reading: PairReading) -> "Sentence":
    if reading.conflicts or not _is_read_as_typed(parse, reading):
        return Sentence(parse, reading)
    return _alone(parse)


@lru_cache(maxsize=512)
def _alone(parse: Parse) -> "Sentence":
    return Sentence(parse)


def _is_read_as_typed(parse: Parse, reading: PairReading) -> bool:
    """A capital more or less does not matter, but the tagger takes shouting for names."""
    read, typed = reading.texts[0].text, straighten(parse.text)
    return read == typed or (read.lower() == typed.lower() and not typed.isupper())


class Sentence:
    """A parse with its syntax. Words are counted from 0.

    Given the reading of a pair of which it is the first, it has only the words that decide, in the
    reading's spelling. `tokens` still has their spans in the stored text, so the three words that
    are read for "UTI" all have its span.
    """

    def __init__(self, parse: Parse, pair: PairReading | None = None) -> None:
        self.parse = parse
        if pair is None or _is_read_as_typed(parse, pair):
            self.text, syntax = parse.text, parse.reading
            self.tokens = places = parse.tokens or tokenize(parse.text)
        else:
            self.text, syntax, places = pair.texts[0].text, None, tokenize(pair.texts[0].text)
            self.tokens = tuple(pair.texts[0].stored(place.start, place.end) for place in places)
        self.capitalised = [self.text[place.start].isupper() for place in places]
        self._starts = [token.start for token in self.tokens]
        self._ends = [token.end for token in self.tokens]
        gaps = pairwise(pair.spans[0] if pair else ())
        self._after_gaps = {bisect_left(self._starts, span.start) for _, span in gaps}
        reading = repaired(syntax or read_text(self.text), parse, self.tokens)
        self.words, self.tags = reading.words, reading.tags
        self.relations, self.heads = reading.relations, reading.heads
        self.lemmas = [self._lemma(word, lemma) for word, lemma in enumerate(reading.lemmas)]
        self._contracted = "n't" in self.words or "nt" in self.words
        self._children: list[list[int]] = [[] for _ in self.words]
        self.particles: dict[int, int] = {}  # a verb → its particle
        for word, head in enumerate(self.heads):
            if word != head:
                self._children[head].append(word)
                if self.relations[word] == "prt" and self.words[word] in PARTICLES | {"into"}:
                    self.particles.setdefault(head, word)
        self.negations = [word for word in range(len(self.words)) if self._negates(word)]
        # The tagger can take the letter in "vitamin A" for an article, and matching does not.
        counted = {word.span.start for word in matching_words(Parse(self.text, (), places))}
        skipped, phrases = {*self.particles.values(), *self.negations}, self._set_phrases()
        self.content = {
            word: self._content_word(word, phrases.get(word, ""))
            for word, place in enumerate(places)
            if place.start in counted and word not in skipped and self._has_content(word)
        }
        for conflict in pair.conflicts if pair else ():
            self._set_apart(conflict)

    def word_at(self, word: int) -> str:
        """The word in small letters, or nothing beyond the text's ends."""
        return self.words[word] if 0 <= word < len(self.words) else ""

    def tag_at(self, word: int) -> str:
        """Its part of speech, or nothing beyond the text's ends."""
        return self.tags[word] if 0 <= word < len(self.tags) else ""

    def children(self, word: int, *relations: str) -> list[int]:
        """The word's dependents, or those in any of the given relations."""
        found = self._children[word]
        return [c for c in found if self.relations[c] in relations] if relations else found

    def whole(self, word: int) -> list[int]:
        """The word, and its particle if it has one."""
        if word not in self.particles:
            return [word]
        hyphen = [word + 1] if self.word_at(word + 1) == "-" else []
        return sorted([word, *hyphen, self.particles[word]])

    def subtree(self, word: int) -> list[int]:
        words = [word]
        for member in words:
            words += self._children[member]
        return sorted(words)

    def depth(self, word: int) -> int:
        """How many steps lead from the word to the root of its sentence."""
        steps = 0
        while self.heads[word] != word:
            word, steps = self.heads[word], steps + 1
        return steps

    def is_in_a_question(self, word: int) -> bool:
        """Whether the word's sentence ends with a question mark, or with no mark at all."""
        marks = (self.words[w] for w in range(word, len(self.words)) if self.tags[w] == ".")
        return "?" in next(marks, "?")

    def within(self, spans: Iterable[Span]) -> list[int]:
        """The words that the spans touch."""
        words: set[int] = set()
        for span in spans:
            words.update(
                range(bisect_right(self._ends, span.start), bisect_left(self._starts, span.end))
            )
        return sorted(words)

    def spans(self, words: Iterable[int]) -> tuple[Span, ...]:
        """One span for each run of words."""
        return tuple(Span(*offsets) for offsets in self._offsets(words))

    def written(self, words: Iterable[int]) -> str:
        """The words as they were typed. Part of a contraction brings the rest: never "ca"."""
        whole = set(words)
        for word in tuple(whole) if self._contracted else ():
            if self.words[word] in ("n't", "nt") and word:
                whole.add(word - 1)
            elif self.words[word + 1 : word + 2] in (["n't"], ["nt"]):
                whole.add(word + 1)
        text = self.parse.text
        return " … ".join(text[start:end] for start, end in self._offsets(whole))

    def typed(self, words: range) -> str:
        """The stretch of the stored text that has the words, with "…" for what was set aside."""
        return " … ".join(span.of(self.parse.text) for span in self.spans(words))

    def _offsets(self, words: Iterable[int]) -> list[tuple[int, int]]:
        offsets: list[tuple[int, int]] = []
        last = -2
        for word in sorted(words):
            start = offsets.pop()[0] if self._follows(word, last, offsets) else self._starts[word]
            offsets.append((start, self._ends[word]))
            last = word
        return offsets

    def _follows(self, word: int, last: int, offsets: list[tuple[int, int]]) -> bool:
        """Whether the word goes on from the last, with no word left out or set aside between."""
        if offsets and self._starts[word] < offsets[-1][1]:
            return True
        return word == last + 1 and word not in self._after_gaps

    def _set_apart(self, conflict: Conflict) -> None:
        """The words of "5 mg" are not those of "5 g", nor the "i" of "i++" that of "++i"."""
        for word in self.within(conflict.spans[:1]):
            self.content[word] = Word(word, self.lemmas[word], conflict=conflict.kind)
        self.content = dict(sorted(self.content.items()))

    def _negates(self, word: int) -> bool:
        """The "not" of "or not" negates nothing, and the "fail" of "fail to" does."""
        if self.lemmas[word] in ("fail", "unable"):
            return self.word_at(word + 1) == "to"
        return self.words[word] in NEGATIONS and (self.word_at(word - 1), self.words[word]) != (
            "or",
            "not",
        )

    def _content_word(self, word: int, phrase: str) -> Word:
        written, lemma = self.words[word], self.lemmas[word]
        if word in self.particles:
            particle = self.words[self.particles[word]].replace("into", "in")
            return Word(word, f"{lemma} {particle}", "", frozenset([lemma + particle]))
        if written in _SOLID_VERBS:
            return Word(word, _SOLID_VERBS[written], "", frozenset([written]))
        spellings = {written, lemma}
        if self.tags[word].startswith("NN") and len(written) > 3:  # a name keeps its plural
            spellings.add(written.removesuffix("s"))
        for step in (-1, 1):
            other = word + 2 * step if self.word_at(word + step) == "-" else word + step
            if self.word_at(other) and self._may_join(word, other):
                first, last = sorted((word, other))
                spellings.add(self.words[first] + self.lemmas[last])
        return Word(word, lemma, phrase, frozenset(spellings))

    def _may_join(self, word: int, other: int) -> bool:
        """Whether two neighbours could also be written as one word."""
        hyphenated = abs(word - other) == 2
        both_numbers = self.tags[word] == self.tags[other] == "CD"
        return not both_numbers and (hyphenated or self.tags[other].startswith(("NN", "CD")))

    def _lemma(self, word: int, lemma: str) -> str:
        written, tag = self.words[word], self.tags[word]
        if tag == "CD" or written == "dozen":
            return _DIGITS.get(written, written.replace(",", ""))
        if tag.startswith(("PRP", "W")):
            return _PRONOUNS.get(written, written)
        return _ORDINALS.get(written) or lemma.replace(".", "") or written

    def _has_content(self, word: int) -> bool:
        lemma, tag = self.lemmas[word], self.tags[word]
        if lemma in _MEANINGFUL_PREPOSITIONS | _MEANINGFUL_DETERMINERS or self.words[word] == "a":
            return True
        if lemma == "able" and self.word_at(word + 1) == "to":  # it only means "can"
            return False
        if lemma in _EMPTY or self.words[word] in NEGATIONS or self.relations[word] == "auxpass":
            return False
        return tag not in ("IN", "TO", "DT", "MD", "POS", "CC", "UH", "EX", "WRB")

    def _set_phrases(self) -> dict[int, str]:
        """The words of each phrase that WordNet knows, the longest phrases first."""
        phrases: dict[int, str] = {}
        for length in (3, 2):
            for start in range(len(self.words) - length + 1):
                words = range(start, start + length)
                for forms in (self.words, self.lemmas):
                    phrase = " ".join(forms[start : words.stop])
                    if is_set_phrase(phrase) and phrases.keys().isdisjoint(words):
                        phrases |= dict.fromkeys(words, phrase)
        return phrases
