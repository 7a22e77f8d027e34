"""Dividing a question into whole phrases, so that nothing is quoted as a fragment."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise

from dqi_core.comparison.explanation.wording import quoted
from dqi_core.matching.alignment.sentence import Sentence

_MODIFIERS = ("compound", "amod", "nummod", "nmod", "quantmod")
_SEPARATORS = set('.,?!:;"“”‘()[]{}…*') | {"'", "’", "--", "—", "–"}
# A word is never quoted without these dependents, if it has them.
_NEEDED = set("dobj pobj pcomp xcomp ccomp acomp attr oprd dative prt neg agent".split())
_SUBJECTS = ("nsubj", "nsubjpass", "csubj", "expl")
_FIRST_TAGS = ("NN", "JJ", "VB", "RB", "CD", "DT", "PRP", "IN", "$")
_LAST_TAGS = ("NN", "JJ", "VB", "RB", "CD", "RP", "PRP")
_BREAKS = ("IN", "CC", "WRB", "UH")  # A clause may end before one of these, or before a mark.
_LONGEST = 10  # words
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

    @cached_property
    def wholes(self) -> list[range]:
        """Every stretch that reads as a phrase by itself, such as "change my PIN at an ATM"."""
        stretches = (
            range(first.start, last.stop)
            for at, first in enumerate(self.all)
            for last in self.all[at : at + _LONGEST]
            if last is first or last.stop - first.start <= _LONGEST
        )
        return [words for words in stretches if self._ends_well(words) and self._is_closed(words)]

    def stretches(self) -> Iterator[range]:
        """Every stretch short enough to be a clause that splits no word."""
        ends = [w for w in range(len(self._by_word) + 1) if not self.splits_a_word(w - 1)]
        for at, start in enumerate(ends):
            yield from (range(start, stop) for stop in ends[at + 1 : at + 2 * _LONGEST])

    def is_noun(self, phrase: range) -> bool:
        """Whether it names a thing, and so can follow "speaks of"."""
        tags = self._sentence.tags
        opening = next((word for word in phrase if tags[word] not in ("DT", "PRP$")), phrase[-1])
        has_verb = any(tags[self.around(word)[-1]][0] in "VM" for word in phrase)
        return tags[min(self.around(opening)[-1], phrase[-1])][:2] in ("NN", "CD") and not has_verb

    def needs_what_follows(self, phrase: range) -> bool:
        """As "the end" does in "the end of May", and "delve" in "delve into law"."""
        sentence = self._sentence
        goes_on = sentence.tag_at(phrase.stop) == "IN" and sentence.children(phrase.stop)
        is_verb = sentence.tags[phrase[-1]][0] == "V"
        is_listed = (sentence.tags[phrase[-1]], sentence.tag_at(phrase.stop)) == ("CD", "CC")
        is_part = sentence.word_at(phrase.stop) in ("of", "between")
        return bool(is_verb and goes_on) or is_listed or is_part

    def is_modifier(self, phrase: range) -> bool:
        """Whether it only describes a noun further on, like the "odd" of "odd or rare effects"."""
        sentence, last = self._sentence, phrase[-1]
        head = sentence.heads[last]
        is_apart = head > phrase.stop and sentence.tags[head][0] == "N"
        return is_apart and sentence.relations[last] in _MODIFIERS

    def smallest_whole(self, words: range) -> range | None:
        """The shortest of `wholes` that has all the words."""
        having = (whole for whole in self.wholes if words[0] in whole and words[-1] in whole)
        phrase = self.around(words[0])
        is_name = self._sentence.tags[words[0]] == "NNP" and words[-1] in phrase
        return min(having, key=len, default=phrase if is_name else None)

    def with_article(self, phrase: range) -> range:
        """A noun phrase with its "the", "my" or "no"."""
        has_one = self._sentence.tag_at(phrase.start - 1) in ("DT", "PRP$") and self.is_noun(phrase)
        return range(phrase.start - 1, phrase.stop) if has_one else phrase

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

    def _ends_well(self, words: range) -> bool:
        """Whether a phrase can begin and end as the words do, with no mark between them."""
        sentence, first, last = self._sentence, words[0], words[-1]
        if any(self._separates(w) for w in words if len(self.around(w)) == 1):
            return False
        if self.around(first) == words and sentence.tags[last].startswith("NN"):
            return True
        if any(self._is_auxiliary(word) for word in (first, last)) or sentence.words[first] == "of":
            return False
        if any(tag[0] in "VMW" for tag in sentence.tags[first : last + 1]):
            # The syntax of a question is often misread, so a clause must also end where one can.
            following = sentence.tag_at(words.stop)
            breaks = _BREAKS + (("RB", "WDT") if sentence.tags[last][0] == "N" else ())
            is_cut = following.isalpha() and following not in breaks
            if is_cut or sentence.tag_at(first - 1) in ("WDT", "WP"):
                return False
        ends = sentence.tags[last].startswith(_LAST_TAGS) and sentence.tags[last] != "PRP$"
        return ends and sentence.tags[first].startswith(_FIRST_TAGS)

    def _is_auxiliary(self, word: int) -> bool:
        sentence = self._sentence
        return sentence.lemmas[word] in ("be", "do", "not") or "aux" in sentence.relations[word]

    def _is_closed(self, words: range) -> bool:
        """Whether the words hang from one of them, and lack nothing that they need."""
        sentence = self._sentence
        roots = [w for w in words if sentence.heads[w] not in words or sentence.heads[w] == w]
        if len({self.around(root) for root in roots}) > 1:
            return False
        if self.around(words.start) == words and sentence.tags[words[-1]].startswith("NN"):
            return True
        # "Change my PIN" needs no subject, but "was declined" does.
        is_bare = sentence.tags[words.start] in ("VB", "VBG", "VBP")
        for word in words:
            left_out = {sentence.relations[c] for c in sentence.children(word) if c not in words}
            needs_subject = sentence.tags[word][0] == "V" and not (is_bare and word == words.start)
            if left_out & _NEEDED or (needs_subject and not left_out.isdisjoint(_SUBJECTS)):
                return False
            if left_out & {"aux", "auxpass"} and word != words.start:  # "my card [was] declined"
                return False
        needs_and = "between" in sentence.words[words.start : words.stop]
        return sentence.word_at(words.stop) not in (("and",) if needs_and else ("of", "between"))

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
        if tag in ("NNP", "CD") and sentence.words[word + 1] == "plus":  # part of a product's name
            return sentence.capitalised[word + 1]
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
