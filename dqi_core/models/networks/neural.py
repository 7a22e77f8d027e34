"""What every network over word embeddings shares: its vocabulary, training and files."""

import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import BaseModel, Field, PositiveInt

from dqi_core.frames.parse import Parse
from dqi_core.frames.tokens import folded_words, tokenize
from dqi_core.matching.vectors import NO_FRAME, frames_at
from dqi_core.models import trainer
from dqi_core.models.batches import Encoded, EncodedPair, PairNetwork, predict
from dqi_core.models.card import ModelCard
from dqi_core.models.interfaces import Pairs, Probabilities, Training, with_curve
from dqi_core.models.networks.encoders import Inputs
from dqi_core.models.networks.vocabulary import Vocabulary
from dqi_core.models.trainer_settings import TrainerSettings
from dqi_core.nn.tensors import load_weights, save_weights

_WEIGHTS, _FRAMES = "weights.safetensors", "frames.json"


class NeuralSettings(TrainerSettings, frozen=True):
    """The settings that every network over word embeddings has."""

    vectors: str = "en_core_web_lg"  # or en_core_web_md, a GloVe text file, or random
    embedding_size: PositiveInt = 300
    frame_embeddings: bool = False  # equations 17 to 19
    frame_size: PositiveInt = 50
    dropout: float = Field(0.2, ge=0, lt=1)
    max_words: PositiveInt | None = None


class NeuralModel(ABC):
    """The base of the networks over word embeddings. A subclass has `Settings` and `build`."""

    Settings: ClassVar[type[BaseModel]]

    def __init__(self, card: ModelCard, vocabulary: Vocabulary, frames: Sequence[str]) -> None:
        self.card = card
        self._vocabulary = vocabulary
        self._frame_rows = {frame: row for row, frame in enumerate(frames)}
        settings: Any = self.Settings(**card.settings)
        self._settings = settings
        self._inputs = Inputs(
            words=len(vocabulary),
            word_size=settings.embedding_size,
            frames=len(frames),
            frame_size=settings.frame_size,
            dropout=settings.dropout,
        )
        self._network = self.build(self._inputs, settings)

    @staticmethod
    @abstractmethod
    def build(inputs: Inputs, settings: Any) -> PairNetwork: ...

    @staticmethod
    def reads_frames(settings: NeuralSettings) -> bool:
        return settings.frame_embeddings

    @classmethod
    def fit(cls, card: ModelCard, training: Training) -> Self:
        settings: Any = cls.Settings(**card.settings)
        torch.manual_seed(settings.seed)
        texts, frames = training.train.questions, []
        if settings.frame_embeddings:
            seen = {frame.frame for text in texts for frame in training.train.parses[text].frames}
            frames = [NO_FRAME, *sorted(seen)]
        model = cls(card, Vocabulary.of(texts), frames)
        vectors = model._vocabulary.vectors(settings.vectors, settings.embedding_size)
        model._inputs.words.weight.data.copy_(vectors)
        examples, dev = model._examples(training), model._encode(training.dev)
        curve = trainer.train(model._network, lambda epoch: examples, dev, settings, training)
        model.card = with_curve(card, curve)
        return model

    def predict_proba(self, pairs: Pairs) -> Probabilities:
        return predict(self._network, self._encode(pairs))

    def reads_all_of(self, text: str) -> bool:
        return len(self._words(text)) >= len(folded_words(text))

    def word_vectors(self) -> tuple[dict[str, int], NDArray[np.float32]]:
        return self._vocabulary.known, self._inputs.words.weight.detach().numpy()

    def save(self, folder: Path) -> None:
        self._vocabulary.save(folder)
        if self._frame_rows:
            (folder / _FRAMES).write_text(json.dumps(list(self._frame_rows)), encoding="utf-8")
        save_weights(self._network, folder / _WEIGHTS)

    @classmethod
    def load(cls, card: ModelCard, folder: Path) -> Self:
        frames = json.loads((folder / _FRAMES).read_bytes()) if (folder / _FRAMES).exists() else []
        model = cls(card, Vocabulary.load(folder), frames)
        load_weights(model._network, folder / _WEIGHTS)
        return model

    def _examples(self, training: Training) -> trainer.Examples:
        return list(zip(self._encode(training.train), training.train_labels.tolist(), strict=True))

    def _encode(self, pairs: Pairs, *, in_order: bool = False) -> list[EncodedPair]:
        @cache
        def encode(text: str) -> Encoded:
            words = self._vocabulary.rows(self._words(text))
            if not self._frame_rows:
                return Encoded(words)
            return Encoded(words, self._frames(pairs.parses[text])[: len(words)])

        # Sorted, so that swapping the questions cannot change even the last digit.
        ordered = pairs.texts if in_order else map(sorted, pairs.texts)
        return [(encode(first), encode(second)) for first, second in ordered]

    def _words(self, text: str) -> Sequence[str]:
        return folded_words(text)[: self._settings.max_words] or [""]

    def _frames(self, parse: Parse) -> list[tuple[int, ...]]:
        """Each word's frames. One in no frame that training saw has the N/A frame, row 0."""
        known = self._frame_rows
        return [
            tuple(sorted({known[name] for name in names if name in known})) or (0,)
            for names in frames_at(tokenize(parse.text), parse) or [[]]
        ]
