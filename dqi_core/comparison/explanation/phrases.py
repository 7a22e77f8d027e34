"""Dividing a question into whole phrases, so that nothing is quoted as a fragment."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

from dqi_core.comparison.explanation.wording import quoted
from dqi_core.matching.alignment.sentence import Sentence

_MODIFIERS = ("compound", "amod", "nummod", "nmod", "quantmod")
_SEPARATORS = set('.,?!:;"“”‘()[]{}…*') | {"'", "’", "--", "—", "–"}
_ENDS = ("", "?", ".", "!")
_DETERMINERS = ("DT", "PRP$", "PDT")
_PREPOSITIONS = ("prep", "agent", "dative")
_LONGEST = 8  # words
_FARTHEST = 5  # words between two parts of a smallest phrase


class Phrases:
    """A question's smallest whole phrases. Each is a `range` of words.

    One is a noun with the words that describe it ("free iPhone app"), a verb with its particle, or
    any other word. What is written without a space stays together ("Wi-Fi", "can't", "$5").
    """

    def __init__(self, sentence: Sentence) -> None:
        self._sentence = sentence
        count = len(sentence.words)
        joined = {gap for word in range(count) for gap in range(word, self._reach(word))}
        joined.update(gap for name in _names(sentence) for gap in name[:-1])
        starts = [word for word in range(count) if word - 1 not in joined]
        self.all = [range(start, stop) for start, stop in pairwise([*starts, count])]
        self._by_word = [phrase for phrase in self.all for _ in phrase]

    def around(self, word: int) -> range:
        """The smallest whole phrase that has the word."""
        return self._by_word[word]

    def covering(self, words: Iterable[int]) -> range:
        """From the phrase of the first of the words to that of the last."""
        words = sorted(words)
        return range(self.around(words[0]).start, self.around(words[-1]).stop)

    def quote(self, phrase: range) -> str:
        """The words as they were typed, in quotation marks."""
        sentence = self._sentence
        text = sentence.typed(phrase)
        if text.count("(") > text.count(")") and sentence.word_at(phrase.stop) == ")":
            text += ")"
        if len(text) > 1 and text.count(".") == 1:  # the tokenizer takes "id." for an abbreviation
            text = text.removesuffix(".")
        return quoted(text)

    def extended(self, phrase: range, wanted: Callable[[range], bool]) -> range:
        """The phrase with the objects and prepositional phrases that follow and belong to it.

        `wanted` is asked about each of those in turn, with its preposition and determiner.
        """
        while (more := self._complement(phrase)) and more.stop - phrase.start <= _LONGEST:
            if not wanted(more):
                break
            phrase = range(phrase.start, more.stop)
        return phrase

    def is_whole(self, words: range) -> bool:
        """Whether the words are one phrase, perhaps after a preposition and a determiner."""
        start = words.start
        for tags in (("IN", "TO"), _DETERMINERS):
            if start < words[-1] and self._sentence.tags[start] in tags:
                start += 1
        if self.around(words.start).start != words.start:
            return False
        whole = self.extended(self.around(start), lambda more: more.stop <= words.stop)
        return whole.stop == words.stop

    def splits_a_word(self, gap: int) -> bool:
        """Whether the word and the next are written as one, as in "Wi-Fi" but not "read/write"."""
        sentence = self._sentence
        if not 0 <= gap < len(sentence.words) - 1 or sentence.tags[gap + 1] == "POS":
            return False
        return self._is_glued(gap) and "/" not in sentence.words[gap : gap + 2]

    def splits_a_term(self, gap: int) -> bool:
        """Whether the word and the next are parts of one word or set phrase."""
        sentence = self._sentence
        if not 0 <= gap < len(sentence.words) - 1:
            return False
        words = [sentence.content.get(word) for word in (gap, gap + 1)]
        one_term = words[0] and words[1] and words[0].phrase and words[0].phrase == words[1].phrase
        if sentence.words[gap + 1] in ("up", "off") and words[0]:  # "top up", however it is tagged
            return sentence.word_at(gap + 2) != "to" or sentence.relations[gap + 1] == "prt"
        if sentence.heads[gap + 1] == gap and sentence.tags[gap][0] == "V":  # "lose weight"
            one_term = False
        return bool(one_term) or self.splits_a_word(gap)

    def whole_terms(self, words: range) -> range:
        """The words, with the rest of any hyphenated word or set phrase at either end."""
        first, last = words[0], words[-1]
        while self.splits_a_term(first - 1):
            first -= 1
        while self.splits_a_term(last):
            last += 1
        return range(first, last + 1)

    def _complement(self, phrase: range) -> range | None:
        """The object, adverb or prepositional phrase that comes next and depends on the phrase."""
        sentence, word = self._sentence, phrase.stop
        if word == len(sentence.words):
            return None
        if sentence.tags[word] in ("IN", "TO") and sentence.relations[word] in _PREPOSITIONS:
            belongs = sentence.heads[word] in phrase or sentence.words[word] == "of"
            return self._prepositional_phrase(word) if belongs else None
        following = self.around(word)
        last = following[-1]
        if sentence.relations[last] == "advmod" and last in sentence.content:
            return following if sentence.heads[last] in phrase else None
        noun = self._noun_phrase(word)
        objects = (w for w in noun or () if sentence.relations[w] in ("dobj", "pobj"))
        return noun if any(sentence.heads[w] in phrase for w in objects) else None

    def _prepositional_phrase(self, preposition: int) -> range | None:
        sentence = self._sentence
        if sentence.word_at(preposition + 1) in _ENDS:  # "Where do you have offices in?"
            return range(preposition, preposition + 1)
        noun = self._noun_phrase(preposition + 1)
        if noun is None or any(sentence.relations[word].startswith("nsubj") for word in noun):
            return None
        return range(preposition, noun.stop)

    def _noun_phrase(self, start: int) -> range | None:
        """The one that begins there, with its determiners. "Between" and "both" need two nouns."""
        sentence, word = self._sentence, start
        while sentence.tag_at(word) in _DETERMINERS and len(self.around(word)) == 1:
            word += 1
        if word >= len(sentence.words):
            return None
        stop = self.around(word).stop
        if not sentence.tags[stop - 1].startswith(("NN", "CD", "PRP")):
            return None
        needs_two = sentence.word_at(start - 1) == "between" or sentence.words[start] == "both"
        if needs_two and sentence.word_at(stop) == "and" and (other := self._noun_phrase(stop + 1)):
            stop = other.stop
        return range(start, stop)

    def _reach(self, word: int) -> int:
        """The last word that must be quoted with this one."""
        sentence = self._sentence
        if word + 1 == len(sentence.words):
            return word
        if 0 < sentence.particles.get(word, word) - word <= _FARTHEST:
            return sentence.particles[word]
        if self._describes_its_head(word):
            return sentence.heads[word]
        goes_on = self._is_glued(word) or self.splits_a_term(word) or self._runs_on(word)
        return word + 1 if goes_on else word

    def _describes_its_head(self, word: int) -> bool:
        """Whether it describes a word that comes soon after it, in the same phrase."""
        sentence = self._sentence
        tag, relation, head = sentence.tags[word], sentence.relations[word], sentence.heads[word]
        if not 0 < head - word <= _FARTHEST or tag == "MD":
            return False
        is_predicate = sentence.tags[head] in ("VB", "VBP", "VBZ", "MD") or (
            sentence.tags[head] in ("JJ", "RB") and sentence.relations[head] != "amod"
        )
        modifies = relation in _MODIFIERS and not is_predicate
        grades = relation == "advmod" and sentence.tags[head].startswith(("JJ", "RB", "CD"))
        owns = relation == "poss" and tag.startswith("NN")
        is_interrupted = any(
            sentence.words[w] in _SEPARATORS - {","}
            or sentence.tags[w] in ("MD", "VBZ", "VBP", "PRP", "TO", ":", "HYPH")
            or (sentence.tags[w] in ("CC", ",") and w > word + 1)
            or (sentence.tags[w] == "IN" and sentence.relations[w] == "prep")
            for w in range(word + 1, head + 1)
            if not self._is_glued(w - 1)
        )
        return (modifies or grades or owns) and not is_interrupted

    def _is_glued(self, word: int) -> bool:
        sentence = self._sentence
        touches = sentence.tokens[word].end == sentence.tokens[word + 1].start
        return touches and not self._separates(word) and not self._separates(word + 1)

    def _separates(self, word: int) -> bool:
        """Whether it is a punctuation mark that no phrase runs across."""
        sentence = self._sentence
        is_possessive = sentence.tags[word] == "POS" and sentence.words[word - 1].endswith("s")
        return set(sentence.words[word]) <= _SEPARATORS and not is_possessive

    def _runs_on(self, word: int) -> bool:
        """Whether the next word continues a noun phrase, whatever spaCy made of the two."""
        sentence = self._sentence
        tag, following = sentence.tags[word : word + 2]
        relation, next_relation = sentence.relations[word : word + 2]
        if not (word in sentence.content and word + 1 in sentence.content):
            return False
        if following == "CD":  # "Ubuntu 12.04", but not "drink water 3 times"
            counts = next_relation in _MODIFIERS and sentence.heads[word + 1] > word + 1
            return tag.startswith("NNP") or (tag.startswith("NN") and not counts)
        if tag == "CD":
            return following.startswith("NN") and sentence.words[word] != "one"
        apart = relation in ("dative", "acomp", "npadvmod") or next_relation in ("npadvmod", "attr")
        return tag.startswith(("NN", "JJ")) and following.startswith("NN") and not apart


def _names(sentence: Sentence) -> Iterator[list[int]]:
    """The words of each short named entity, such as "Alexander the Great"."""
    for frame in sentence.parse.frames:
        words = sentence.within(frame.target) if frame.kind == "entity" else []
        tags = [sentence.tags[word] for word in words]
        is_plain = all(tag.startswith(("NNP", "DT", "IN")) for tag in tags)
        if 1 < len(words) <= _FARTHEST and is_plain and tags[0][:3] == tags[-1][:3] == "NNP":
            yield words
