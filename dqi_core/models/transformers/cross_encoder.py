"""`cross-encoder`: a small pretrained transformer that reads both questions at once."""

import random
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import BaseModel, Field, PositiveFloat, PositiveInt
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from dqi_core.frames.parse import Parse
from dqi_core.frames.tokens import fold, straighten
from dqi_core.minimal_pairs.swaps import harmless_swaps, role_swaps, swapped
from dqi_core.models import trainer
from dqi_core.models.batches import Encoded, EncodedPair, PairNetwork
from dqi_core.models.card import ModelCard
from dqi_core.models.interfaces import (
    Attention,
    LabelledPair,
    Pairs,
    Probabilities,
    Training,
    with_curve,
)
from dqi_core.nn.encoder import Encoder, EncoderShape, pretrained
from dqi_core.nn.runner import Runner
from dqi_core.nn.tensors import load_weights, save_weights

_QUESTIONS_FOR_A_SWAP = 12  # few questions have two things around "and" or "or"

_MARKS = 3  # the other question lacks this piece, has it, or has it after the same piece

_HARMLESS_SHARE = 0.3  # without these a model learns that every change of order matters


class CrossEncoderSettings(trainer.TrainerSettings, frozen=True):
    """What `dqi train cross-encoder --set` can change."""

    encoder: str = "cross-encoder/ms-marco-MiniLM-L6-v2"  # a BERT that has not seen Quora
    swaps: float = Field(0.05, ge=0, le=1)  # made-up pairs in an epoch, for each real one
    learning_rate: PositiveFloat = 1.5e-4
    embedding_speed: PositiveFloat = 4.0
    anneal: bool = True
    batch_size: PositiveInt = 48
    max_epochs: PositiveInt = 2
    checks_per_epoch: PositiveInt = 4
    check_pairs: PositiveInt | None = 2_000
    averaged_epochs: float = Field(0.0, ge=0)


class CrossEncoder:
    """A pretrained transformer that reads both questions at once, and has seen swapped roles.

    Train one with `dqi train cross-encoder --data quora --name mine --set max_epochs=3`. The
    parser only makes its hard training pairs: it scores a pair from the texts alone.
    """

    Settings: ClassVar[type[BaseModel]] = CrossEncoderSettings

    def __init__(self, card: ModelCard, shape: EncoderShape, tokenizer: Tokenizer) -> None:
        self.card = card
        self._shape = shape
        self._tokenizer = tokenizer
        tokenizer.no_padding()
        tokenizer.enable_truncation((shape.max_position_embeddings - 3) // 2)
        start, separator = map(tokenizer.get_vocab().__getitem__, ("[CLS]", "[SEP]"))
        self._network = JointNetwork(shape, start=start, separator=separator)
        self._run = Runner(self._network)

    @staticmethod
    def reads_frames(settings: Any) -> bool:
        return False

    @classmethod
    def fit(cls, card: ModelCard, training: Training) -> Self:
        settings = CrossEncoderSettings(**card.settings)
        torch.manual_seed(settings.seed)
        shape, tokenizer, weights = pretrained(settings.encoder)
        model = cls(card, shape, tokenizer)
        model._network.load_bert(weights)
        encode = cache(model._encode)
        epochs = _epochs(training, settings)
        examples = [[((encode(a), encode(b)), label) for (a, b), label in e] for e in epochs]
        dev = [(encode(a), encode(b)) for a, b in training.dev.texts]
        curve = trainer.train(model._network, examples.__getitem__, dev, settings, training)
        model.card = with_curve(card, curve)
        return model

    def predict_proba(self, pairs: Pairs) -> Probabilities:
        encode = cache(self._encode)
        ordered = [(encode(min(pair)), encode(max(pair))) for pair in pairs.texts]
        both = ordered + [(b, a) for a, b in ordered]
        logits = self._run([self._network.joined(pair) for pair in both])
        found = np.array([row.double().softmax(0)[1] for row in logits], np.float64)
        return (found[: len(ordered)] + found[len(ordered) :]) / 2

    def attention(self, pair: Pairs) -> Attention:
        [texts] = pair.texts
        first, second = map(self._encode, texts)
        forth, back = self._network.attention((first, second))
        pieces = [[str(self._tokenizer.id_to_token(p)) for p in q.words] for q in (first, second)]
        received = [given.sum(axis=0) / (given.sum() or 1) for given in (back, forth)]
        return Attention((pieces[0], pieces[1]), (forth + back.T) / 2, (received[0], received[1]))

    def reads_all_of(self, text: str) -> bool:
        return not self._tokenizer.encode(text, add_special_tokens=False).overflowing

    def save(self, folder: Path) -> None:
        (folder / "encoder.json").write_text(self._shape.model_dump_json(), encoding="utf-8")
        self._tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
        save_weights(self._network, folder / "weights.safetensors")

    @classmethod
    def load(cls, card: ModelCard, folder: Path) -> Self:
        shape = EncoderShape.model_validate_json((folder / "encoder.json").read_bytes())
        model = cls(card, shape, Tokenizer.from_file(str(folder / "tokenizer.json")))
        load_weights(model._network, folder / "weights.safetensors")
        return model

    def _encode(self, text: str) -> Encoded:
        return Encoded(self._tokenizer.encode(straighten(text), add_special_tokens=False).ids)


def _epochs(training: Training, settings: CrossEncoderSettings) -> list[list[LabelledPair]]:
    """The real pairs, the other way round in every second epoch, and fresh made-up ones."""
    rng = random.Random(settings.seed)
    real, questions = training.labelled, sorted(training.train.questions)
    duplicate_of = {a: b for pair, label in real if label for a, b in (pair, pair[::-1])}
    count = round(len(real) * settings.swaps)
    sample = rng.sample(questions, min(len(questions), count * _QUESTIONS_FOR_A_SWAP))
    parses = list(training.parse(sample).values())
    return [
        [
            ((a, b) if (row + epoch) % 2 else (b, a), label)
            for row, ((a, b), label) in enumerate(
                real + hard_pairs(parses, duplicate_of, count, rng)
            )
        ]
        for epoch in range(settings.max_epochs)
    ]


class JointNetwork(PairNetwork):
    """Each piece is also told whether the other question has it. A transformer would work that
    out for itself, but only after more training than a laptop can give."""

    def __init__(self, shape: EncoderShape, *, start: int, separator: int) -> None:
        super().__init__()
        self._start, self._separator = start, separator
        self.encoder = Encoder(shape)
        self.encoder.pieces.sparse = True
        self.marks = nn.Embedding(2 * _MARKS, shape.hidden_size, sparse=True)  # for each side
        self.classifier = nn.Linear(shape.hidden_size, 2)

    def load_bert(self, bert: Mapping[str, Tensor]) -> None:
        self.encoder.load_bert(bert)
        segments = bert["embeddings.token_type_embeddings.weight"]
        self.marks.weight.data = (segments - segments[0]).repeat_interleave(_MARKS, dim=0)
        self.classifier.weight.data *= 0.1

    @staticmethod
    def length(pair: EncodedPair) -> int:
        return sum(len(question.words) for question in pair) + 3

    def forward(self, pairs: Sequence[EncodedPair] | Tensor) -> Tensor:
        """Training gives pairs. A `Runner` gives them `joined`, as (pairs, pieces, 2)."""
        if not isinstance(pairs, Tensor):
            pairs = pad_sequence([torch.tensor(self.joined(p)) for p in pairs], batch_first=True)
        pieces, marks = pairs.to(self.device).unbind(2)
        logits: Tensor = self.classifier(self.encoder(pieces, self.marks(marks), first=True)[:, 0])
        return logits

    @torch.inference_mode()
    def attention(self, pair: EncodedPair) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """From the first question's pieces to the second's, and back: the mean of all heads."""
        pieces, marks = torch.tensor([self.joined(pair)]).unbind(2)
        mean = self.encoder.attention(pieces, self.marks(marks))[0].numpy()
        cut = len(pair[0].words) + 1
        first, second = slice(1, cut), slice(cut + 1, -1)
        return mean[first, second], mean[second, first]

    def joined(self, pair: EncodedPair) -> list[tuple[int, int]]:
        """Each piece of the network's input, with its mark."""
        sides = [[self._start, *question.words] for question in pair]
        rows = [(self._start, 0)]
        for side, (own, other) in enumerate((sides, sides[::-1])):
            pieces, bigrams = set(other), set(pairwise(other))
            rows += [
                (piece, side * _MARKS + (piece in pieces) + ((before, piece) in bigrams))
                for before, piece in pairwise(own)
            ]
            rows.append((self._separator, side * _MARKS))
        return rows


def hard_pairs(
    parses: Sequence[Parse], duplicate_of: Mapping[str, str], count: int, rng: random.Random
) -> list[LabelledPair]:
    """Up to `count` pairs: mostly non-duplicates, in which two roles have changed fillers."""
    positives: list[LabelledPair] = []
    negatives: list[LabelledPair] = []
    for parse in rng.sample(parses, len(parses)):
        text = parse.text
        if len(positives) < count * _HARMLESS_SHARE and (harmless := harmless_swaps(parse)):
            positives.append(((text, swapped(text, rng.choice(harmless))), 1))
        elif len(negatives) < count * (1 - _HARMLESS_SHARE) and (swaps := role_swaps(parse)):
            swap = rng.choice(swaps[:2])
            # Against a reworded duplicate, where there is one, the swap is harder to see.
            other = duplicate_of.get(text, text) if rng.random() < 0.5 else text
            has_both = all(fold(span.of(text)) in fold(other) for span in swap)
            negatives.append(((other if has_both else text, swapped(text, swap)), 0))
    return positives + negatives
