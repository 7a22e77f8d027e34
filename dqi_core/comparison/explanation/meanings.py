"""What the sentence encoder says of two questions' words: which are central, and which are near."""

from itertools import product

from dqi_core.comparison.explanation.questions import PhrasePair, Question, Questions
from dqi_core.matching.alignment import meaning
from dqi_core.matching.phrase_vectors import cosine, phrase_vectors, unit
from dqi_core.nn.sentences import load_sentence_encoder

# The cosines of two words that correspond, in their questions and by themselves. In context all
# words of one topic are alike, and by itself a word has no one sense, so both must hold.
_IN_CONTEXT, _BY_THEMSELVES = 0.5, 0.6
_ONE_SENSE = 0.75  # the cosine of one word's vectors in the two questions
_LONGEST = 24  # words. In a longer text, two near words are often so by chance.


class Meanings:
    """The vectors of two questions' words. `likeness` is the cosine of the two whole questions."""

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

    def correspondence(self) -> PhrasePair | None:
        """Two phrases that say the same in other words: the nearest, if there are several."""
        first, second = self.questions
        if max(len(first.stems), len(second.stems)) > _LONGEST:
            return None
        pairs = [
            (a, b)
            for a, b in product([*first.reworded, *first.own], [*second.reworded, *second.own])
            if cosine(self._vectors[0][a], self._vectors[1][b]) > _IN_CONTEXT
            and _may_correspond(first, a, second, b)
        ]
        words = [(first.sentence.words[a], second.sentence.words[b]) for a, b in pairs]
        near = dict(zip(pairs, load_sentence_encoder().cosines(words), strict=True))
        if max(near.values(), default=0) < _BY_THEMSELVES:
            return None
        a, b = max(near, key=near.__getitem__)
        return first.phrases.around(a), second.phrases.around(b)


def _may_correspond(first: Question, a: int, second: Question, b: int) -> bool:
    """To the encoder, names, numbers and opposites are as near as synonyms."""
    one, other = first.sentence.content[a], second.sentence.content[b]
    kinds = {first.sentence.tags[a][0], second.sentence.tags[b][0]}
    if kinds not in ({"N"}, {"V"}, {"J"}, {"R"}) or one.conflict or other.conflict:
        return False
    # Near verbs are too often two sides of one event, as "owe" and "pay" are.
    if (kinds == {"V"} and a in first.own) or meaning.are_nearly_opposite(one.lemma, other.lemma):
        return False
    is_alike = _shared_around(first, a) == _shared_around(second, b)
    return is_alike and _is_plain(first, a) and _is_plain(second, b)


def _shared_around(question: Question, word: int) -> set[str]:
    return {question.stems[w] for w in question.phrases.around(word) if w in question.shared}


def _is_plain(question: Question, word: int) -> bool:
    """Whether it is an ordinary word, and all that its phrase adds to the other question."""
    sentence, phrases = question.sentence, question.phrases
    rest = set(phrases.around(word)) - set(phrases.whole_terms(range(word, word + 1)))
    is_ordinary = sentence.words[word].isalpha() and not sentence.tags[word].startswith("NNP")
    return is_ordinary and rest.isdisjoint(question.own) and not question.is_in_other(word)
