"""Someone else's transformer that reads both questions together."""

from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import option
from dqi_core.models.card import ModelCard
from dqi_core.models.external.pretrained import Pretrained
from dqi_core.models.interfaces import Pairs, Probabilities
from dqi_core.pairs.labels import positive_class
from dqi_core.pairs.numbers import as_probabilities

_SAME = ("How do I bake bread?", "How do I bake bread?")
_UNRELATED = ("How do I bake bread?", "Which planet has the most moons?")


class SequenceClassifier:
    """A transformer from outside the workbench, which scores both orders of a pair.

    Add one with `dqi register cross-encoder/ms-marco-MiniLM-L6-v2 --name reranker`.
    """

    def __init__(self, card: ModelCard, source: str | Path) -> None:
        self.card = card
        self._pretrained = Pretrained(Path(source))
        self._model = self._pretrained.model
        self._classes = [name for _, name in sorted(self._model.config.id2label.items())]
        if len(self._classes) != self._model.num_labels:  # a later layer gives the scores
            self._classes = [f"LABEL_{number}" for number in range(self._model.num_labels)]
        self._positive = positive_class(self._classes, card.settings["positive"])
        self._scale = card.settings.get("scale") or "logit"

    def predict_proba(self, pairs: Pairs) -> Probabilities:
        ordered = [sorted(pair) for pair in pairs.texts]
        outputs = self._outputs(ordered + [pair[::-1] for pair in ordered])
        if len(self._classes) == 1:
            found = as_probabilities(outputs[:, 0], self._scale)
        else:
            found = softmax(outputs, axis=1)[:, self._positive]
        return np.asarray(found.reshape(2, -1).mean(axis=0))

    def reads_all_of(self, text: str) -> bool:
        return 2 * self._pretrained.length_of(text) <= self._pretrained.longest

    def check_weights(self) -> None:
        """Refuse a model that lacks some weights, as a plain encoder lacks a classifier's."""
        lacking = self._pretrained.untrained_weights()
        if len(self._model) > 1:  # it pools for itself, so BERT's own pooler is never used
            lacking = [key for key in lacking if "pooler" not in key]
        if lacking:
            raise DqiError(
                f"The model has no trained classifier (it lacks {lacking[0]}), so its scores "
                "would be random. Fine-tune it for sequence classification first, or save it "
                "with sentence-transformers to have it scored by cosine."
            )

    def check_scale(self) -> None:
        """Refuse a regression head unless its scale was given: a sigmoid would make a duplicate
        of a similarity of 0.5 out of 5."""
        if len(self._classes) > 1 and self.card.settings.get("scale"):
            raise DqiError(
                f"The model gives a score for each class, so leave out {option('scale')}."
            )
        if len(self._classes) > 1 or self.card.settings.get("scale"):
            return
        [same], [unrelated] = self._outputs([list(_SAME), list(_UNRELATED)])
        config = self._model.config
        task = str(getattr(config, "finetuning_task", "")).lower().replace("-", "")
        # A logit would be well below 0 for unrelated questions.
        if (
            config.problem_type == "regression"
            or "stsb" in task
            or (unrelated > -0.5 and same > 0.8)
        ):
            raise DqiError(
                f"The model seems to have a regression head: it gives {same:.2f} for identical "
                f"questions and {unrelated:.2f} for unrelated ones. Say what its score is with "
                f"{option('scale')}: 0-5 (as in STS), probability (from 0 to 1), similarity or "
                "logit."
            )

    @property
    def description(self) -> str:
        """How it is scored, in a sentence."""
        if len(self._classes) == 1:
            read = f"Its one output is read on the scale {self._scale!r}"
        else:
            read = f"Its class {self._classes[self._positive]!r} means duplicate"
        return f"{read}, and it reads up to {self._pretrained.longest} word pieces of a pair."

    def save(self, folder: Path) -> None:
        self._pretrained.save(folder)

    @classmethod
    def load(cls, card: ModelCard, folder: Path) -> Self:
        return cls(card, folder)

    def _outputs(self, pairs: list[list[str]]) -> NDArray[np.float64]:
        """→ (pairs, classes)"""
        starts = [tuple(map(self._pretrained.start_of, pair)) for pair in pairs]
        return self._pretrained.run(self._model.predict, starts).reshape(-1, len(self._classes))
