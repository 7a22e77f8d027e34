"""`nli-cosine`: an entailment model for small changes, and a sentence encoder for the topic."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from pydantic import BaseModel, Field, NonNegativeInt, PositiveFloat, PositiveInt

from dqi_core.matching.reading import as_read, read_pair
from dqi_core.matching.words import word_counts
from dqi_core.models.card import CARD_FILE, ModelCard
from dqi_core.models.interfaces import Curve, Pairs, Probabilities, Training, with_curve
from dqi_core.models.trainer_settings import TrainerSettings
from dqi_core.models.transformers import entailment
from dqi_core.models.transformers.calibration import (
    Calibration,
    Signals,
    needs_entailment,
)
from dqi_core.nn.sentences import load_sentence_encoder

_CALIBRATION = "calibration.json"


class NliCosineSettings(TrainerSettings, frozen=True):
    """Which NLI model to start from, and how to fine-tune it."""

    encoder: str = "cross-encoder/nli-MiniLM2-L6-H768"  # it must have a label named entailment
    start: str | None = None  # the folder of an nli-cosine model whose training this continues
    rank: PositiveInt = 32  # of the adapter
    frozen_layers: NonNegativeInt = 1  # the lowest get no adapter, which saves their backward pass
    noise: float = Field(0.0, ge=0)  # makes the regression trust the entailment model less
    learning_rate: PositiveFloat = 4e-4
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

    def __init__(self, card: ModelCard, folder: Path, calibration: Calibration) -> None:
        self.card = card
        self._folder, self._calibration = folder, calibration
        self._entailment = entailment.Entailment.load(card.settings["encoder"], folder)

    @staticmethod
    def reads_frames(settings: Any) -> bool:
        return False

    @classmethod
    def fit(cls, card: ModelCard, training: Training) -> Self:
        settings, folder = NliCosineSettings(**card.settings), training.checkpoints / "trained"
        curve = _train_entailment(settings, training, folder)
        model = cls(with_curve(card, curve), folder, Calibration())
        signals = model.signals(training.dev.texts)
        model._calibration = Calibration.fit(signals, training.dev_labels, settings.noise)
        return model

    def predict_proba(self, pairs: Pairs) -> Probabilities:
        return self._calibration.probabilities(self.signals(pairs.texts))

    def signals(self, pairs: Sequence[tuple[str, str]]) -> Signals:
        """What the regression is given for each pair, from its texts as they are read."""
        readings = [read_pair(*pair) for pair in pairs]
        texts = [(reading.texts[0].text, reading.texts[1].text) for reading in readings]
        words, unshared = np.array([word_counts(*pair) for pair in texts], float).reshape(-1, 2).T
        log_odds, rows = np.zeros(len(texts)), np.flatnonzero(needs_entailment(unshared))
        log_odds[rows] = self._entailment.log_odds([texts[row] for row in rows])
        return Signals(
            entailment=log_odds,
            cosine=load_sentence_encoder().cosines(texts),
            conflict=np.array([bool(reading.conflicts) for reading in readings], float),
            words=words,
            unshared=unshared,
        )

    def save(self, folder: Path) -> None:
        shutil.copytree(
            self._folder, folder, ignore=shutil.ignore_patterns(CARD_FILE), dirs_exist_ok=True
        )
        (folder / _CALIBRATION).write_text(self._calibration.model_dump_json(), encoding="utf-8")

    @classmethod
    def load(cls, card: ModelCard, folder: Path) -> Self:
        calibration = Calibration.model_validate_json((folder / _CALIBRATION).read_bytes())
        return cls(card, folder, calibration)


def _train_entailment(settings: NliCosineSettings, training: Training, folder: Path) -> Curve:
    """Train the entailment model, and store it in `folder`."""
    import torch

    from dqi_core.models import trainer
    from dqi_core.models.transformers.entailment_network import EntailmentNetwork, head_weights

    torch.manual_seed(settings.seed)
    stock = entailment.stock_folder(settings.encoder)
    network = EntailmentNetwork(stock, rank=settings.rank, frozen_layers=settings.frozen_layers)
    if settings.start:
        network.start_from(*entailment.stored_weights(Path(settings.start)))
    tokenizer = entailment.read_tokenizer(stock)
    train, dev = (
        [network.encoded(entailment.inputs(tokenizer, as_read(*pair))[0]) for pair in pairs.texts]
        for pairs in (training.train, training.dev)
    )
    examples = list(zip(train, training.train_labels.tolist(), strict=True))
    curve = trainer.train(network, lambda epoch: examples, dev, settings, training)
    folder.mkdir(exist_ok=True)
    entailment.store(folder, settings.encoder, network.adapter(), head_weights(network.model))
    return curve
