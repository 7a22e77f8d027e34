"""The two models of Godbole, Dalmia and Sahu: `siamese-gru`, and `gru-stack` over it."""

import json
from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import BaseModel, Field, PositiveInt, model_validator
from safetensors.numpy import load_file, save_file
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from spacy.lang.en.stop_words import STOP_WORDS
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence

from dqi_core.base.errors import DqiError
from dqi_core.base.ids import digest, question_id
from dqi_core.models import trainer
from dqi_core.models.augmentation import augmented, known_duplicates
from dqi_core.models.batches import EncodedPair, PairNetwork
from dqi_core.models.card import ModelCard
from dqi_core.models.interfaces import Pairs, Probabilities, Training, with_curve
from dqi_core.models.lexical import WordStatistics, terms
from dqi_core.models.networks.encoders import Inputs
from dqi_core.models.networks.neural import NeuralModel, NeuralSettings
from dqi_core.models.networks.siamese import matching
from dqi_core.nn.hardware import recurrent_precision

_FOLDS = 3  # for the SVM's probabilities


class GruSettings(NeuralSettings, frozen=True):
    """The settings of `siamese-gru`."""

    layers: int = 3
    dense_layers: int = Field(2, ge=1, le=2)
    dense_dropout: float = Field(0.2, ge=0, lt=1)  # after the first dense layer
    augment: bool = True
    state_size: PositiveInt = 250  # of each direction; the middle layer of three has twice this
    hidden_size: PositiveInt = 1000  # a second dense layer has 1024 for each 1000
    embedding_size: PositiveInt = 50
    dropout: float = Field(0.0, ge=0, lt=1)
    max_words: PositiveInt | None = 40

    @model_validator(mode="after")
    def _one_or_three(self) -> Self:
        if self.layers not in (1, 3):
            raise ValueError("layers must be 1 or 3")
        return self


class GruNetwork(PairNetwork):
    """Stacked bidirectional GRUs that both questions share, under dense layers."""

    def __init__(self, inputs: Inputs, settings: GruSettings) -> None:
        super().__init__()
        self.inputs = inputs
        state, hidden = settings.state_size, settings.hidden_size
        sizes = [state, 2 * state, state][: settings.layers]
        self.grus = nn.ModuleList(
            nn.GRU(below, size, bidirectional=True)
            for below, size in zip([inputs.size, *(2 * s for s in sizes)], sizes, strict=False)
        )
        dense = [nn.Linear(8 * state, hidden), nn.ReLU(), nn.Dropout(settings.dense_dropout)]
        if settings.dense_layers == 2:
            dense += [nn.Linear(hidden, hidden := round(hidden * 1.024)), nn.ReLU()]
        self.classifier = nn.Sequential(*dense, nn.Linear(hidden, 2))

    def forward(self, pairs: Sequence[EncodedPair]) -> Tensor:
        questions = self.inputs(pairs)
        vectors = nn.functional.embedding(questions.rows, questions.vectors)
        packed = pack_padded_sequence(vectors, questions.lengths.cpu(), True, enforce_sorted=False)
        states, counts = packed.data, packed.batch_sizes.tolist()  # (words, size), step by step
        for gru in self.grus:
            with recurrent_precision():
                forth, last = _one_direction(gru, states, counts, backwards=False)
                back, first = _one_direction(gru, states, counts, backwards=True)
            states = torch.cat([forth, back], dim=1)
        h1, h2 = torch.cat([last, first], dim=1)[packed.unsorted_indices].chunk(2)
        logits: Tensor = self.classifier(torch.cat([h1, h2, matching(h1, h2)], dim=1))
        return logits


def _one_direction(
    gru: Any, words: Tensor, counts: list[int], *, backwards: bool
) -> tuple[Tensor, Tensor]:
    """Every word's state and each question's final one, as `nn.GRU` would give them.

    Its own loop slices a packed sequence, and on a CPU the gradients of those slices take as long
    as all the rest. `counts` says how many questions have a word at each step, longest first.
    """
    w, u, w_bias, u_bias = gru.all_weights[backwards]
    steps = nn.functional.linear(words, w, w_bias).split(counts)
    h = steps[0].new_zeros(0 if backwards else counts[0], gru.hidden_size)
    states, ended = [], []
    for wx in reversed(steps) if backwards else steps:
        if len(wx) > len(h):
            h = nn.functional.pad(h, (0, 0, 0, len(wx) - len(h)))
        elif len(wx) < len(h):
            h, final = h.split([len(wx), len(h) - len(wx)])
            ended.append(final)
        (r_x, z_x, n_x), (r_h, z_h, n_h) = wx.chunk(3, 1), torch.addmm(u_bias, h, u.T).chunk(3, 1)
        candidate = torch.addcmul(n_x, (r_x + r_h).sigmoid(), n_h).tanh()
        states.append(h := candidate + (z_x + z_h).sigmoid() * (h - candidate))
    return torch.cat(states[::-1] if backwards else states), torch.cat([h, *reversed(ended)])


class SiameseGru(NeuralModel):
    """Reads each question with stacked bidirectional GRUs, and trains on augmented pairs.

    Train a small one with `dqi train siamese-gru --data quora --set layers=1`.
    """

    Settings = GruSettings

    @staticmethod
    def build(inputs: Inputs, settings: GruSettings) -> PairNetwork:
        return GruNetwork(inputs, settings)

    def _examples(self, training: Training) -> trainer.Examples:
        if not self._settings.augment:
            return super()._examples(training)
        labelled = augmented(training.labelled, seed=self._settings.seed)
        pairs = Pairs([pair for pair, _ in labelled], training.train.parses)
        labels = [label for _, label in labelled]
        return list(zip(self._encode(pairs, in_order=True), labels, strict=True))


class GruStackSettings(GruSettings, frozen=True):
    """The GRU's settings, and those of the classifier on top of it."""

    classifier: Literal["forest", "svm", "adaboost"] = "forest"
    stack_pairs: PositiveInt = 5_000  # kept from the GRU for the classifier; a fifth at most


class GruStack:
    """The classifier learns from real pairs that the GRU never saw. Its few rows are stored, and
    it is fitted again on loading, so that nothing is pickled.

    Train one with `dqi train gru-stack --data quora --set classifier=adaboost`.
    """

    Settings: ClassVar[type[BaseModel]] = GruStackSettings

    def __init__(
        self,
        card: ModelCard,
        gru: SiameseGru,
        statistics: WordStatistics,
        duplicates: Mapping[str, Set[str]],
    ) -> None:
        self.card = card
        self._gru, self._statistics = gru, statistics
        self._duplicates = duplicates  # by question id

    reads_frames = staticmethod(SiameseGru.reads_frames)

    @classmethod
    def fit(cls, card: ModelCard, training: Training) -> Self:
        for_gru, held_out, labels = _divided(training, GruStackSettings(**card.settings))
        gru_card = _gru_card(card)
        # Stacks that differ only in their classifier find the same GRU, already trained.
        shared = training.checkpoints.with_name(f"gru-{gru_card.run_id}-{len(labels)}")
        gru = SiameseGru.fit(gru_card, replace(for_gru, checkpoints=shared))
        duplicates = known_duplicates(
            ((question_id(a), question_id(b)), label) for (a, b), label in training.labelled
        )
        statistics = WordStatistics.of(training.train.questions)
        model = cls(with_curve(card, gru.card.dev_curve), gru, statistics, duplicates)
        model._fit_classifier({"features": model.features(held_out), "labels": labels})
        return model

    def features(self, pairs: Pairs) -> NDArray[np.float64]:
        """The GRU's score, word match share, the same by IDF, and common known duplicates. A
        pair's own label joins its two questions, so it never gives them a third in common."""
        rows = []
        for texts in pairs.texts:
            first, second = (set(terms(text)) - STOP_WORDS for text in texts)
            shared, both = sorted(first & second), sorted([*first, *second])
            idf = self._statistics.idf
            a, b = (self._duplicates.get(question_id(text), set()) for text in texts)
            share = 2 * len(shared) / (len(both) or 1)
            rows.append((share, 2 * sum(map(idf, shared)) / (sum(map(idf, both)) or 1), len(a & b)))
        return np.column_stack([self._gru.predict_proba(pairs), rows])

    def predict_proba(self, pairs: Pairs) -> Probabilities:
        # Rounded, or a tree could turn the GRU's last digit, which the batch moves, into a jump.
        return np.asarray(self._classifier.predict_proba(self.features(pairs).round(3))[:, 1])

    def reads_all_of(self, text: str) -> bool:
        return self._gru.reads_all_of(text)

    def save(self, folder: Path) -> None:
        self._gru.save(folder)
        self._statistics.save(folder)
        duplicates = {key: sorted(ids) for key, ids in self._duplicates.items()}
        (folder / "duplicates.json").write_text(json.dumps(duplicates), encoding="utf-8")
        save_file(self._rows, folder / "stack.safetensors")

    @classmethod
    def load(cls, card: ModelCard, folder: Path) -> Self:
        stored = json.loads((folder / "duplicates.json").read_bytes())
        duplicates = {key: set(ids) for key, ids in stored.items()}
        gru = SiameseGru.load(_gru_card(card), folder)
        model = cls(card, gru, WordStatistics.load(folder), duplicates)
        model._fit_classifier(load_file(folder / "stack.safetensors"))
        return model

    def _fit_classifier(self, rows: dict[str, NDArray[Any]]) -> None:
        seed = self.card.settings["seed"]
        self._rows = rows
        self._classifier = {
            "forest": RandomForestClassifier(max_depth=6, min_samples_leaf=3, random_state=seed),
            "adaboost": AdaBoostClassifier(random_state=seed),
            "svm": CalibratedClassifierCV(make_pipeline(StandardScaler(), SVC()), cv=_FOLDS),
        }[self.card.settings["classifier"]].fit(rows["features"], rows["labels"])


def _divided(
    training: Training, settings: GruStackSettings
) -> tuple[Training, Pairs, NDArray[np.int64]]:
    """The GRU's training, and the classifier's pairs and labels. A pair's repeats go together."""
    texts, labels = training.train.texts, training.train_labels
    keys = np.array([digest(*sorted(pair)) for pair in texts])
    held = np.isin(keys, np.unique(keys)[: min(settings.stack_pairs, len(set(keys)) // 5)])
    if np.bincount(labels[held], minlength=2).min() < _FOLDS:
        raise DqiError(
            f"The stacked classifier learns from a fifth of the training pairs, and needs {_FOLDS} "
            "duplicates and as many non-duplicates there. Train on more pairs."
        )
    kept, held_out = (
        Pairs(list(compress(texts, rows)), training.train.parses) for rows in (~held, held)
    )
    return replace(training, train=kept, train_labels=labels[~held]), held_out, labels[held]


def _gru_card(card: ModelCard) -> ModelCard:
    settings = {name: card.settings[name] for name in GruSettings.model_fields}
    return card.model_copy(update={"settings": settings})
