"""Choosing phrases by what they mean, according to the sentence encoder.

A word weighs as much as its vector pulls its question away from the other one. The phrases worth
quoting are the shortest that hold most of that weight.
"""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import product

from dqi_core.comparison.explanation.questions import Question, Questions
from dqi_core.matching.alignment import meaning
from dqi_core.matching.phrase_vectors import cosine, phrase_vectors, unit
from dqi_core.nn.sentences import load_sentence_encoder

# How near two words of duplicates must be to correspond: if they stand in one place, if few others
# differ, as a rule, and if they are of unlike kinds, such as a name and a verb.
_IN_ONE_PLACE, _AMONG_FEW, _CORRESPONDING, _UNLIKE = 0.33, 0.42, 0.49, 0.54
_FEW_WORDS = 4
_SYNONYMOUS = 0.6  # too near for one word to be set against the other
_LEAST_WEIGHT, _WORTH_QUOTING = 0.3, 1.5  # A telling word weighs from 2 to 6.
_ONE_SENSE = 0.75  # the cosine of one word's vectors in the two questions
_WORD_COST = 0.04  # the share of the weight that pays for quoting one more word
_LONGEST_FOCUS = 7  # words
_MOST_COMPARED = 16  # words of each question, since each must be encoded by itself

WordPair = tuple[int, int]  # a word of the first question, and one of the second


class Meanings:
    """What the words of two questions weigh, and how near they are to each other.

    `likeness` is the cosine of the two whole questions.
    """

    def __init__(self, questions: Questions) -> None:
        self.questions = questions
        first, second = (question.sentence for question in questions)
        [encoded] = phrase_vectors([(first.parse.text, second.parse.text)])
        sides = list(zip(encoded, (first, second), strict=True))
        self._vectors = [{w: e.of([s.tokens[w]]) for w in s.content} for e, s in sides]
        self._wholes = [unit(e.of(s.tokens)) for e, s in sides]
        self.likeness = cosine(*self._wholes)

    def centrality(self, side: int, word: int) -> float:
        """How much of what both questions are about lies in the word, up to 1."""
        return min(cosine(self._vectors[side][word], whole) for whole in self._wholes)

    def in_one_sense(self, side: int, word: int) -> bool:
        """Whether a shared word is used alike in both, unlike "work" as labour and as function."""
        theirs = self._vectors[1 - side].values()
        return any(cosine(self._vectors[side][word], vector) > _ONE_SENSE for vector in theirs)

    def links(self) -> list[WordPair]:
        """Unshared words that stand for each other, the nearest first."""
        found: list[WordPair] = []
        for a, b in sorted(self._nearness, key=self._nearness.__getitem__, reverse=True):
            if all(a != one and b != other for one, other in found) and self._is_link(a, b):
                found.append((a, b))
        return found

    def new_words(self, side: int) -> list[int]:
        """The question's own words, less those that the other has in much the same meaning."""
        near = {pair[side] for pair, nearness in self._nearness.items() if nearness >= _SYNONYMOUS}
        question, other = self.questions[side], self.questions[1 - side]
        words = question.sentence.words
        return [w for w in question.own if w not in near and not other.may_have(words[w])]

    def focus(self, side: int, words: Collection[int]) -> list[range]:
        """The one or two phrases that hold most of the words' weight, the heavier first.

        Empty if no two do.
        """
        question = self.questions[side]
        weights = {word: self._weight(side, word) for word in words}
        total = sum(weights.values())

        def weight(phrase: range) -> float:
            return sum(weights.get(word, 0) for word in phrase)

        candidates = [p for p in _phrases_of(question, words) if weight(p) >= _WORTH_QUOTING]
        candidates.sort(key=lambda p: _WORD_COST * len(p) - weight(p) / total)
        chosen = candidates[:1]
        for phrase in candidates[1:]:
            is_new = set(question.keys(chosen[0])).isdisjoint(question.keys(set(phrase) & {*words}))
            if question.has_noun(phrase) and is_new and weight(phrase) >= weight(chosen[0]) / 3:
                chosen.append(phrase)
                break
        return chosen if sum(map(weight, chosen)) >= total / 2 else []

    def of_phrases(self, pairs: Iterable[tuple[range, range]]) -> dict[tuple[range, range], float]:
        """The cosine of each phrase of the first with one of the second, each read by itself."""
        first, second = (question.sentence for question in self.questions)
        texts = {(a, b): (first.typed(a), second.typed(b)) for a, b in pairs}
        return dict(zip(texts, load_sentence_encoder().cosines(list(texts.values())), strict=True))

    def are_near(self, pairs: Iterable[tuple[range, range]]) -> bool:
        """Whether the two phrases of every pair mean much the same, out of context."""
        return min(self.of_phrases(pairs).values()) >= _SYNONYMOUS

    def _weight(self, side: int, word: int) -> float:
        """How far the word sets its question apart. A name or a number is always worth quoting."""
        apart = self._wholes[side] - self._wholes[1 - side]
        sentence = self.questions[side].sentence
        if sentence.words[word] in ("good", "best", "right"):  # Everyone asks for these.
            return _LEAST_WEIGHT
        least = _WORTH_QUOTING if sentence.tags[word] in ("NNP", "CD") else _LEAST_WEIGHT
        return max(float(self._vectors[side][word] @ apart), least)

    def _is_link(self, a: int, b: int) -> bool:
        first, second = self.questions
        if not (first.may_be_reworded(a) and second.may_be_reworded(b)):
            return False
        tags = first.sentence.tags[a], second.sentence.tags[b]
        is_one_kind = tags[0][0] == tags[1][0] and "NNP" not in tags
        if is_one_kind and first.neighbours(a) & second.neighbours(b):
            return self._nearness[a, b] >= _IN_ONE_PLACE
        are_own = a in first.own and b in second.own
        if are_own and len(first.own) + len(second.own) <= _FEW_WORDS:
            return self._nearness[a, b] >= _AMONG_FEW
        return self._nearness[a, b] >= (_CORRESPONDING if are_own and is_one_kind else _UNLIKE)

    @cached_property
    def _nearness(self) -> dict[WordPair, float]:
        """The mean of two words' cosines in their questions and by themselves.

        In context all words of one topic are alike, and by itself a word has no one sense.
        """
        first, second = self.questions
        words = [[*q.own, *q.light, *q.shared][:_MOST_COMPARED] for q in self.questions]
        pairs = [
            (a, b)
            for a, b in product(*words)
            if (a in first.own or b in second.own)
            and cosine(self._vectors[0][a], self._vectors[1][b]) > _IN_ONE_PLACE
            and _may_be_alike(first, a, second, b)
        ]
        alone = self.of_phrases((range(a, a + 1), range(b, b + 1)) for a, b in pairs)
        return {
            (a, b): (cosine(self._vectors[0][a], self._vectors[1][b]) + by_itself) / 2
            for (a, b), by_itself in zip(pairs, alone.values(), strict=True)
        }


def _phrases_of(question: Question, words: Collection[int]) -> Iterator[range]:
    """Whole phrases that have some of the words, and otherwise only what both questions have."""
    tags = question.sentence.tags
    for phrase in question.phrases.all:
        is_reworded = any(word in question.own and word not in words for word in phrase)
        if is_reworded or set(phrase).isdisjoint(words) or question.phrases.is_modifier(phrase):
            continue
        if len(phrase) == 1 and tags[phrase[0]] == "CD":  # A bare number says nothing.
            yield from {question.phrases.with_preposition(phrase)} - {phrase}
        elif tags[phrase[-1]][:2] in ("NN", "CD", "JJ", "VB", "RP", "PO"):
            is_negated = question.sentence.word_at(phrase.start - 1) in ("not", "no", "n't")
            start = phrase.start - 1 if is_negated else phrase.start
            yield question.phrases.whole_terms(range(start, phrase.stop))
    for phrase in question.phrases.wholes:
        is_clause = any(tags[word][0] in "VM" for word in phrase[1:])
        is_new = all(word in words for word in question.topical(phrase))
        if is_new and not is_clause and 1 < len(phrase) <= _LONGEST_FOCUS:
            yield phrase


def _may_be_alike(first: Question, a: int, second: Question, b: int) -> bool:
    """To the encoder, two numbers, two names or two opposites are as near as two synonyms."""
    one, other = first.sentence.content[a], second.sentence.content[b]
    has_digit = any(character.isdigit() for character in one.lemma + other.lemma)
    are_names = first.sentence.tags[a][:3] == second.sentence.tags[b][:3] == "NNP"
    is_opposed = meaning.are_nearly_opposite(one.lemma, other.lemma)
    return not (has_digit or are_names or is_opposed or one.conflict or other.conflict)
