"""Someone else's sentence-transformers model, which gives each question a vector."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from dqi_core.base.errors import DqiError
from dqi_core.models.card import ModelCard
from dqi_core.models.external.pretrained import Pretrained
from dqi_core.models.interfaces import Pairs, Probabilities
from dqi_core.pairs.numbers import as_probabilities

# What makers call their prompts for two texts of one kind, the most fitting first.
_PROMPT_NAMES = ("sts", "sentence similarity", "text-matching", "pairclassification", "query")
# The E5 family is trained with this prompt, but only its model cards say so.
_E5, _E5_PROMPT = re.compile(r"\be5-(small|base|large)\b(?!.*instruct)", re.I), "query: "


class BiEncoder:
    """A sentence-transformers model from outside the workbench, scored by the cosine of the two
    questions' vectors.

    Add one with `dqi register sentence-transformers/all-mpnet-base-v2 --name mpnet`.
    """

    def __init__(self, card: ModelCard, folder: Path) -> None:
        self.card = card
        self._pretrained = Pretrained(folder)
        self._model = self._pretrained.model

    def vectors(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A row of length 1 for each text."""
        starts = [self._pretrained.start_of(text) for text in texts]
        found = self._pretrained.run(
            self._model.encode, starts, prompt=self._prompt, normalize_embeddings=True
        )
        return np.asarray(found, np.float32)

    def predict_proba(self, pairs: Pairs) -> Probabilities:
        vectors = dict(zip(pairs.questions, self.vectors(pairs.questions), strict=True))
        cosines = np.array([vectors[first] @ vectors[second] for first, second in pairs.texts])
        return as_probabilities(cosines, "similarity")

    def reads_all_of(self, text: str) -> bool:
        return self._pretrained.length_of(self._prompt + text) <= self._pretrained.longest

    def check_weights(self) -> None:
        """Refuse a model that lacks some weights. BERT's own pooler is never used."""
        if lacking := [key for key in self._pretrained.untrained_weights() if "pooler" not in key]:
            raise DqiError(f"The model's weights are incomplete: it lacks {lacking[0]}.")

    def choose_prompt(self) -> None:
        """Note on the card which prompt goes before both questions of a pair.

        It is the model's default one, or else its prompt for similarity or for queries.
        """
        prompts = {name.casefold(): text for name, text in self._model.prompts.items()}
        choices = [self._prompt, *map(prompts.get, _PROMPT_NAMES)]
        if _E5.search(self.card.settings["source"]):
            choices.append(_E5_PROMPT)
        settings = self.card.settings | {"prompt": next(filter(None, choices), "")}
        self.card = self.card.model_copy(update={"settings": settings})

    @property
    def description(self) -> str:
        """How it is scored, in a sentence or two."""
        prompt = f" Each question follows its prompt, {self._prompt!r}." if self._prompt else ""
        return (
            "Its score is the cosine of the questions' vectors, and it reads up to "
            f"{self._pretrained.longest} word pieces of a question.{prompt}"
        )

    def save(self, folder: Path) -> None:
        self._pretrained.save(folder)

    @classmethod
    def load(cls, card: ModelCard, folder: Path) -> Self:
        return cls(card, folder)

    @property
    def _prompt(self) -> str:
        default = self._model.prompts.get(self._model.default_prompt_name) or ""
        return str(self.card.settings.get("prompt", default))
