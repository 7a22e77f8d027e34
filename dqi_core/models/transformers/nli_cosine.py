"""`nli-cosine`: an entailment model for small changes, and a sentence encoder for the topic."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import BaseModel, Field, NonNegativeInt, PositiveFloat, PositiveInt
from scipy.special import expit
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from dqi_core.base.errors import DqiError
from dqi_core.frames.tokens import straighten
from dqi_core.models import trainer
from dqi_core.models.batches import Encoded, EncodedPair, PairNetwork
from dqi_core.models.card import ModelCard
from dqi_core.models.interfaces import Pairs, Probabilities, Training, with_curve
from dqi_core.nn.deberta import Deberta, DebertaShape
from dqi_core.nn.encoder import checkpoint
from dqi_core.nn.runtime import Runner
from dqi_core.nn.sentences import load_sentence_encoder
from dqi_core.nn.tensors import load_weights, save_weights
from dqi_core.nn.unigram import pruned

_START, _SEPARATOR = 1, 2  # [CLS] and [SEP]

# Between these counts of unshared words, a pair goes from a small change to a free rewording.
_SMALL_CHANGE, _FREE_REWORDING = 12, 60


class NliCosineSettings(trainer.TrainerSettings, frozen=True):
    """Which NLI model to start from, how much of it to keep, and how to fine-tune it."""

    encoder: str = "cross-encoder/nli-deberta-v3-xsmall"  # a DeBERTa-v3 with an entailment label
    vocabulary: PositiveInt = 24_000  # the word pieces that are kept, of the encoder's 128,000
    frozen_layers: NonNegativeInt = 3
    learning_rate: PositiveFloat = 7e-5
    anneal: bool = True
    batch_size: PositiveInt = 32
    max_epochs: PositiveInt = 2
    checks_per_epoch: PositiveInt = 4
    check_pairs: PositiveInt | None = 600
    averaged_epochs: float = Field(0.0, ge=0)


class NliCosine:
    """A fine-tuned entailment model that notices small changes, with a sentence encoder's cosine.

    Train one with `dqi train nli-cosine --data quora --name mine`. The entailment model learns
    from the train split, and the weights that join the two signals from the dev split.
    """

    Settings: ClassVar[type[BaseModel]] = NliCosineSettings

    def __init__(self, card: ModelCard, shape: DebertaShape, tokenizer: Tokenizer) -> None:
        self.card = card
        self._shape, self._tokenizer = shape, tokenizer
        tokenizer.no_padding()
        tokenizer.enable_truncation((shape.longest_input - 3) // 2)
        self._network = NliNetwork(shape)
        self._run = Runner(self._network.deberta)
        self._calibration = Calibration()

    @staticmethod
    def reads_frames(settings: Any) -> bool:
        return False

    @classmethod
    def fit(cls, card: ModelCard, training: Training) -> Self:
        settings = NliCosineSettings(**card.settings)
        torch.manual_seed(settings.seed)
        shape, whole, weights = checkpoint(settings.encoder, DebertaShape, "DeBERTa-v3")
        if "entailment" not in map(str.lower, shape.id2label.values()):
            raise DqiError(
                f"{settings.encoder} has no label named entailment. Choose an NLI model."
            )
        tokenizer, rows = pruned(whole.to_str(), settings.vocabulary)
        model = cls(card, shape.model_copy(update={"vocab_size": len(rows)}), tokenizer)
        model._network.deberta.load_pretrained(weights, rows)
        model._network.freeze(settings.frozen_layers)
        encode = cache(model._encode)
        examples = [((encode(a), encode(b)), label) for (a, b), label in training.labelled]
        dev = [(encode(a), encode(b)) for a, b in training.dev.texts]
        curve = trainer.train(model._network, lambda epoch: examples, dev, settings, training)
        model.card = with_curve(card, curve)
        signals = model.signals(training.dev)
        model._calibration = Calibration.fit(signals, training.dev.texts, training.dev_labels)
        return model

    def predict_proba(self, pairs: Pairs) -> Probabilities:
        return self._calibration.probabilities(self.signals(pairs), pairs.texts)

    def signals(self, pairs: Pairs) -> NDArray[np.float64]:
        """(pairs, 2): the entailment model's log-odds of a duplicate, and the cosine"""
        if not pairs.texts:
            return np.zeros((0, 2))
        encode = cache(self._encode)
        inputs = [NliNetwork.joined((encode(a), encode(b))) for a, b in pairs.texts]
        logits = self._network.two_classes(torch.stack(self._run(inputs)).double())
        log_odds = (logits[:, 1] - logits[:, 0]).numpy()
        cosines = pairs.cosines
        if cosines is None:
            cosines = load_sentence_encoder().cosines(pairs.texts)
        return np.column_stack([log_odds, cosines])

    def reads_all_of(self, text: str) -> bool:
        return not self._tokenizer.encode(text, add_special_tokens=False).overflowing

    def save(self, folder: Path) -> None:
        for name, part in (("encoder", self._shape), ("calibration", self._calibration)):
            (folder / f"{name}.json").write_text(part.model_dump_json(), encoding="utf-8")
        self._tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
        save_weights(self._network, folder / "weights.safetensors")

    @classmethod
    def load(cls, card: ModelCard, folder: Path) -> Self:
        shape = DebertaShape.model_validate_json((folder / "encoder.json").read_bytes())
        model = cls(card, shape, Tokenizer.from_file(str(folder / "tokenizer.json")))
        calibration = (folder / "calibration.json").read_bytes()
        model._calibration = Calibration.model_validate_json(calibration)
        load_weights(model._network, folder / "weights.safetensors")
        return model

    def _encode(self, text: str) -> Encoded:
        return Encoded(self._tokenizer.encode(straighten(text), add_special_tokens=False).ids)


class NliNetwork(PairNetwork):
    """Asks whether the shorter question entails the longer, which fails if that one adds anything.

    A pair is always put in that order, so one pass gives the same score whichever comes first.
    """

    def __init__(self, shape: DebertaShape) -> None:
        super().__init__()
        self.deberta = Deberta(shape)
        labels = {name.lower(): number for number, name in shape.id2label.items()}
        self._entailment = labels.pop("entailment")
        self._others = list(labels.values())

    @staticmethod
    def length(pair: EncodedPair) -> int:
        return sum(len(question.words) for question in pair) + 3

    @staticmethod
    def joined(pair: EncodedPair) -> list[int]:
        """The pair as DeBERTa's input."""
        shorter, longer = sorted((list(q.words) for q in pair), key=lambda ids: (len(ids), ids))
        return [_START, *shorter, _SEPARATOR, *longer, _SEPARATOR]

    def forward(self, pairs: Sequence[EncodedPair]) -> Tensor:
        pieces = pad_sequence([torch.tensor(self.joined(pair)) for pair in pairs], batch_first=True)
        return self.two_classes(self.deberta(pieces.to(self.device)))

    def two_classes(self, logits: Tensor) -> Tensor:
        """(pairs, DeBERTa's labels) → (pairs, 2): any other label, and entailment"""
        return torch.stack([logits[:, self._others].logsumexp(1), logits[:, self._entailment]], 1)

    def freeze(self, layers: int) -> None:
        """Keep training from changing the lowest layers, which saves their backward pass."""
        for part in (self.deberta.norm, self.deberta.distance_norm, self.deberta.layers[:layers]):
            part.requires_grad_(False)


class Calibration(BaseModel, frozen=True):
    """A logistic regression on the two signals, whose weights shift as the wordings diverge.

    The entailment model judges a small change well, but rejects any long rewording, since that
    always adds some detail. The cosine is the reverse.
    """

    weights: dict[str, float] = {"entailment": 1.0}
    intercept: float = 0.0

    @classmethod
    def fit(
        cls,
        signals: NDArray[np.float64],
        texts: Sequence[tuple[str, str]],
        labels: NDArray[np.int64],
    ) -> Self:
        """With only one label to learn from, the entailment model stands alone."""
        from sklearn.linear_model import LogisticRegression

        if len(set(labels)) < 2:
            return cls()
        terms = _terms(signals, texts)
        regression = LogisticRegression(C=10, max_iter=1_000)
        regression.fit(np.column_stack(list(terms.values())), labels)
        weights = dict(zip(terms, regression.coef_[0].tolist(), strict=True))
        return cls(weights=weights, intercept=float(regression.intercept_[0]))

    def probabilities(
        self, signals: NDArray[np.float64], texts: Sequence[tuple[str, str]]
    ) -> Probabilities:
        """`signals` has a row for each pair: the entailment log-odds, and the cosine."""
        terms = _terms(signals, texts)
        return np.asarray(
            expit(self.intercept + sum(w * terms[n] for n, w in self.weights.items()))
        )


def _terms(
    signals: NDArray[np.float64], texts: Sequence[tuple[str, str]]
) -> dict[str, NDArray[np.float64]]:
    entailment, cosine = signals.T
    words, unshared = np.array([_word_counts(*pair) for pair in texts], float).reshape(-1, 2).T
    divergence = np.log(unshared.clip(_SMALL_CHANGE, _FREE_REWORDING) / _SMALL_CHANGE)
    return {
        "entailment": entailment,
        "cosine": cosine,
        "overlap": 1 - unshared / words.clip(1),  # shared words alone make a cosine high
        "divergence": divergence,
        "entailment × divergence": entailment * divergence,
        "cosine × divergence": cosine * divergence,
    }


def _word_counts(first: str, second: str) -> tuple[int, int]:
    """How many words the two questions have, and how many of those the other lacks."""
    a, b = (Counter(re.findall(r"\w+", text.lower())) for text in (first, second))
    return (a + b).total(), (a - b).total() + (b - a).total()
