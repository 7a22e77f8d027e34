"""`bm25` and `simbow`: the baselines that weigh words by their rarity, and use no frames."""

from collections import Counter
from collections.abc import Collection, Set
from itertools import pairwise
from math import log
from pathlib import Path
from typing import ClassVar, Self

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import BaseModel, Field, PositiveInt
from torch import nn

from dqi_core.frames.tokens import folded_words
from dqi_core.models.card import ModelCard
from dqi_core.models.interfaces import Pairs, Probabilities, Training
from dqi_core.models.linear import Linear
from dqi_core.models.networks.vocabulary import Vocabulary
from dqi_core.nn.tensors import load_weights, save_weights

Array = NDArray[np.float64]

_FILE = "word-statistics.json"


class Bm25Settings(BaseModel, frozen=True, extra="forbid"):
    """The two constants of BM25: how fast repeats stop counting, and how much length does."""

    k1: float = Field(1.2, ge=0)
    b: float = Field(0.75, ge=0, le=1)


class WordStatistics(BaseModel, frozen=True):
    """How many of the training questions have each word."""

    questions: int
    mean_length: float
    containing: dict[str, int]  # a word → how many of the questions have it

    @classmethod
    def of(cls, questions: Collection[str]) -> Self:
        words = [terms(question) for question in questions]
        counts = Counter(word for question in words for word in dict.fromkeys(question))
        mean_length = max(1.0, sum(map(len, words)) / len(words))
        return cls(questions=len(words), mean_length=mean_length, containing=counts)

    def idf(self, word: str) -> float:
        """BM25's form, which is never negative."""
        containing = self.containing.get(word, 0)
        return log(1 + (self.questions - containing + 0.5) / (containing + 0.5))

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_text(self.model_dump_json(), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls.model_validate_json((folder / _FILE).read_bytes())


def bm25(query: str, document: str, statistics: WordStatistics, settings: Bm25Settings) -> float:
    counts, k1, b = Counter(terms(document)), settings.k1, settings.b
    damping = k1 * (1 - b + b * counts.total() / statistics.mean_length)
    return sum(
        statistics.idf(word) * counts[word] * (k1 + 1) / (counts[word] + damping)
        for word in dict.fromkeys(terms(query))
        if word in counts
    )


class Bm25:
    """Takes each question as a query for the other, and fits a logistic curve to the mean score.

    Train one with `dqi train bm25 --data quora`.
    """

    Settings: ClassVar[type[BaseModel]] = Bm25Settings

    def __init__(self, card: ModelCard, statistics: WordStatistics, curve: Linear) -> None:
        self.card = card
        self._statistics, self._curve = statistics, curve

    @staticmethod
    def reads_frames(settings: Bm25Settings) -> bool:
        return False

    @classmethod
    def fit(cls, card: ModelCard, training: Training) -> Self:
        statistics = WordStatistics.of(training.train.questions)
        scores = _scores(training.train, statistics, card)
        return cls(card, statistics, Linear.logistic(scores, training.train_labels))

    def predict_proba(self, pairs: Pairs) -> Probabilities:
        return self._curve.probabilities(_scores(pairs, self._statistics, self.card))

    def save(self, folder: Path) -> None:
        self._statistics.save(folder)
        self._curve.save(folder)

    @classmethod
    def load(cls, card: ModelCard, folder: Path) -> Self:
        return cls(card, WordStatistics.load(folder), Linear.load(folder))


def _scores(pairs: Pairs, statistics: WordStatistics, card: ModelCard) -> NDArray[np.float64]:
    using = statistics, Bm25Settings(**card.settings)
    # A few long questions score very high, and would flatten a curve on the raw score.
    return np.log1p([[(bm25(a, b, *using) + bm25(b, a, *using)) / 2] for a, b in pairs.texts])


class SimBowSettings(BaseModel, frozen=True, extra="forbid"):
    """The settings of `simbow`."""

    vectors: str = "en_core_web_lg"  # or en_core_web_md, a GloVe text file, or random
    embedding_size: PositiveInt = 300
    seed: int = 0


def soft_cosine(first: Array, second: Array, relations: Array) -> float:
    """The cosine of two bags of words. `relations` says how far one word stands for another."""
    norms = (first @ relations @ first) * (second @ relations @ second)
    return float(first @ relations @ second / np.sqrt(norms)) if norms > 0 else 0.0


class SimBow:
    """Logistic regression over seven similarities, soft cosine among them.

    Train one with `dqi train simbow --data quora`.
    """

    Settings: ClassVar[type[BaseModel]] = SimBowSettings
    _classifier: Linear

    def __init__(self, card: ModelCard, vocabulary: Vocabulary, statistics: WordStatistics) -> None:
        self.card = card
        self._vocabulary, self._statistics = vocabulary, statistics
        self._vectors = nn.Embedding(len(vocabulary), card.settings["embedding_size"])

    @staticmethod
    def reads_frames(settings: SimBowSettings) -> bool:
        return False

    @classmethod
    def fit(cls, card: ModelCard, training: Training) -> Self:
        settings, questions = SimBowSettings(**card.settings), training.train.questions
        torch.manual_seed(settings.seed)
        model = cls(card, Vocabulary.of(questions), WordStatistics.of(questions))
        vectors = model._vocabulary.vectors(settings.vectors, settings.embedding_size)
        model._vectors.weight.data = nn.functional.normalize(vectors)
        model._classifier = Linear.logistic(model._features(training.train), training.train_labels)
        return model

    def predict_proba(self, pairs: Pairs) -> Probabilities:
        return self._classifier.probabilities(self._features(pairs))

    def save(self, folder: Path) -> None:
        for part in (self._vocabulary, self._statistics, self._classifier):
            part.save(folder)
        save_weights(self._vectors, folder / "vectors.safetensors")

    @classmethod
    def load(cls, card: ModelCard, folder: Path) -> Self:
        model = cls(card, Vocabulary.load(folder), WordStatistics.load(folder))
        load_weights(model._vectors, folder / "vectors.safetensors")
        model._classifier = Linear.load(folder)
        return model

    def _features(self, pairs: Pairs) -> Array:
        vectors = self._vectors.weight.detach().numpy()
        return np.array([self._similarities(min(pair), max(pair), vectors) for pair in pairs.texts])

    def _similarities(self, first: str, second: str, vectors: Array) -> list[float]:
        a, b = terms(first), terms(second)
        words = sorted({*a, *b})
        idf = np.array([self._statistics.idf(word) for word in words])
        x, y = (idf * [counts[word] for word in words] for counts in (Counter(a), Counter(b)))
        rows = vectors[self._vocabulary.rows(words)]
        cosines = rows @ rows.T
        return [
            _jaccard(set(a), set(b)),
            _jaccard(set(pairwise(a)), set(pairwise(b))),
            _jaccard(_trigrams(first), _trigrams(second)),
            min(len(a), len(b)) / max(len(a), len(b), 1),
            soft_cosine(x, y, np.eye(len(words))),  # plain TF-IDF cosine
            soft_cosine(x, y, np.maximum(cosines, 0) ** 2),
            soft_cosine(x, y, cosines),  # the cosine of the weighted mean vectors
        ]


def _jaccard(first: Set[object], second: Set[object]) -> float:
    return len(first & second) / (len(first | second) or 1)


def _trigrams(text: str) -> set[str]:
    text = text.lower()
    return {text[start : start + 3] for start in range(len(text) - 2)}


def terms(text: str) -> list[str]:
    """The words of a text that the statistics count."""
    return [word for word in folded_words(text) if any(map(str.isalnum, word))]
