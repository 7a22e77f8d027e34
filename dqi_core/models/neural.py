"""What every network over word embeddings shares: its vocabulary, training and files."""

from abc import ABC, abstractmethod
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, Self

import torch
from pydantic import BaseModel, PositiveInt
from torch import nn

from dqi_core.base.tensors import load_weights, save_weights
from dqi_core.models import trainer
from dqi_core.models.card import ModelCard
from dqi_core.models.interfaces import Pairs, Probabilities, Training, with_curve
from dqi_core.models.vocabulary import Vocabulary

_WEIGHTS = "weights.safetensors"


class NeuralSettings(trainer.TrainerSettings, frozen=True):
    vectors: str = "en_core_web_lg"  # or en_core_web_md, a GloVe text file, or random
    embedding_size: PositiveInt = 300


class NeuralModel(ABC):
    """A kind of network supplies its `Settings` and `build`; the rest is here."""

    Settings: ClassVar[type[BaseModel]]
    reads_frames: ClassVar[bool] = False

    def __init__(self, card: ModelCard, vocabulary: Vocabulary) -> None:
        self.card = card
        self._vocabulary = vocabulary
        settings: Any = self.Settings(**card.settings)
        self._settings = settings
        self._embedding = nn.Embedding(len(vocabulary), settings.embedding_size, sparse=True)
        self._network = self.build(self._embedding, settings)

    @staticmethod
    @abstractmethod
    def build(embedding: nn.Embedding, settings: Any) -> nn.Module:
        """A network from `Questions` to the logits of (not duplicate, duplicate)."""

    @classmethod
    def fit(cls, card: ModelCard, training: Training) -> Self:
        torch.manual_seed(card.settings["seed"])
        model = cls(card, Vocabulary.of(text for pair in training.train.texts for text in pair))
        settings = model._settings
        vectors = model._vocabulary.vectors(settings.vectors, settings.embedding_size)
        model._embedding.weight.data.copy_(vectors)
        train, dev = model._encode(training.train), model._encode(training.dev)
        model.card = with_curve(card, trainer.train(model._network, train, dev, settings, training))
        return model

    def predict_proba(self, pairs: Pairs) -> Probabilities:
        return trainer.predict(self._network, self._encode(pairs))

    def save(self, folder: Path) -> None:
        self._vocabulary.save(folder)
        save_weights(self._network, folder / _WEIGHTS)

    @classmethod
    def load(cls, card: ModelCard, folder: Path) -> Self:
        model = cls(card, Vocabulary.load(folder))
        load_weights(model._network, folder / _WEIGHTS)
        return model

    def _encode(self, pairs: Pairs) -> list[trainer.EncodedPair]:
        encode = cache(self._vocabulary.encode)
        # Sorted, so that swapping the questions cannot change even the last digit.
        return [(encode(min(pair)), encode(max(pair))) for pair in pairs.texts]
