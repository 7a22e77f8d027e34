"""The words of each question that the other lacks: names, numbers, opposites and the rest."""

from collections.abc import Callable, Collection, Sequence

from dqi_core.matching.alignment import meaning
from dqi_core.matching.alignment.meaning import Word
from dqi_core.matching.alignment.result import Contrast, State, WordMatch, Words
from dqi_core.matching.alignment.sentence import Sentence

Both = tuple[Sentence, Sentence]


class Leftovers:
    """Two questions' content words, each with its likeness to the nearest in the other.

    `explained` has each question's words that are already known to correspond, such as "buy"
    and "sell".
    """

    def __init__(self, sentences: Both, explained: Sequence[Collection[int]]) -> None:
        self._sentences = sentences
        words = [_topic_words(sentence) for sentence in sentences]
        self.matches = (
            tuple(_match(word, words[1], explained[0]) for word in words[0]),
            tuple(_match(word, words[0], explained[1]) for word in words[1]),
        )
        self._left = [
            [sentence.content[match.word] for match in side if not match.likeness]
            for sentence, side in zip(sentences, self.matches, strict=True)
        ]

    def shares(self, least: float) -> tuple[float, float]:
        """The share of each question's words that are at least that like one in the other."""
        first, second = (
            sum(match.likeness >= least for match in side) / len(side) if side else 1.0
            for side in self.matches
        )
        return first, second

    def unmatched(self) -> Contrast[Words]:
        return self._contrast(lambda sentence, word: True)

    def numbers(self) -> Contrast[Words]:
        return self._contrast(lambda sentence, word: _is_number(word))

    def names(self) -> Contrast[Words]:
        return self._contrast(_is_name)

    def opposites(self) -> Contrast[Words]:
        pronouns = [
            [w for w in s.content.values() if w.lemma in ("he", "she")] for s in self._sentences
        ]
        pairs = meaning.opposed_words(self._left[0] + pronouns[0], self._left[1] + pronouns[1])
        first, second = (
            tuple(sentence.written(sentence.whole(pair[side].position)) for pair in pairs)
            for side, sentence in enumerate(self._sentences)
        )
        return Contrast((first, second), State.OPPOSITE if pairs else State.SAME)

    def _contrast(self, wanted: Callable[[Sentence, Word], bool]) -> Contrast[Words]:
        """Words that stand together are given as one phrase."""
        first, second = (
            _phrases(sentence, [word.position for word in left if wanted(sentence, word)])
            for sentence, left in zip(self._sentences, self._left, strict=True)
        )
        state = State.DIFFERENT if first and second else State.ONE_SIDE
        return Contrast((first, second), state if first or second else State.SAME)


def negation(sentences: Both) -> Contrast[Words]:
    """The negating words of each question."""
    first, second = (_phrases(sentence, sentence.negations) for sentence in sentences)
    return Contrast((first, second), State.SAME if bool(first) == bool(second) else State.ONE_SIDE)


def _match(word: Word, others: Sequence[Word], explained: Collection[int]) -> WordMatch:
    likeness, other = meaning.best_match(word, others)
    if word.position in explained:
        likeness = max(likeness, meaning.SYNONYM)
    return WordMatch(word.position, other.position if other else None, likeness)


def _topic_words(sentence: Sentence) -> list[Word]:
    """Pronouns and question words fill roles, but say nothing of the topic."""
    words = sentence.content.values()
    return [
        w for w in words if w.conflict or not sentence.tags[w.position].startswith(("PRP", "W"))
    ]


def _is_number(word: Word) -> bool:
    return word.conflict == "quantity" or (word.lemma[0].isdigit() and not word.conflict)


def _is_name(sentence: Sentence, word: Word) -> bool:
    capital = sentence.capitalised[word.position]
    inside = word.position > 0 and sentence.tags[word.position - 1] != "."
    return not _is_number(word) and (
        sentence.tags[word.position].startswith("NNP") or (capital and inside)
    )


def _phrases(sentence: Sentence, words: list[int]) -> Words:
    return tuple(sentence.written(sentence.within([span])) for span in sentence.spans(words))
