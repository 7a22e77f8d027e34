"""`frame-gbdt`: gradient-boosted trees on the matching vectors of Zhang, Sun and Wang."""

import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import ClassVar, Self

import lightgbm
import numpy as np
from pydantic import BaseModel, Field, PositiveInt

from dqi_core.base.errors import DqiError
from dqi_core.frames.parse import Parse
from dqi_core.models.boosting import BoostingSettings, boost, load_trees, save_trees
from dqi_core.models.card import ModelCard
from dqi_core.models.frame_features import as_matrix, common_features, matching_rows
from dqi_core.models.interfaces import (
    ABSENT,
    Explanation,
    Pairs,
    Probabilities,
    Training,
    with_curve,
)
from dqi_core.models.tree_shap import TreeShap


class FrameGbdtSettings(BoostingSettings, frozen=True):
    bias: float = Field(1.0, ge=0)  # b of equation 12
    least_pairs: PositiveInt = 3  # a frame or word in fewer training pairs gets no column


class FrameGbdt:
    """Sees only which frames and words match, never what a word means.

    Train one with `dqi train frame-gbdt --data quora --name mine --set bias=0.5`.
    """

    Settings: ClassVar[type[BaseModel]] = FrameGbdtSettings
    reads_frames: ClassVar[bool] = True

    def __init__(self, card: ModelCard, features: Sequence[str], trees: lightgbm.Booster) -> None:
        self.card = card
        self._bias: float = card.settings["bias"]
        # LightGBM refuses many of our words as feature names, so it knows only their columns.
        self._columns = {name: column for column, name in enumerate(features)}
        self._trees = trees

    @classmethod
    def fit(cls, card: ModelCard, training: Training) -> Self:
        settings = FrameGbdtSettings(**card.settings)
        train, dev = (matching_rows(p, bias=settings.bias) for p in (training.train, training.dev))
        features = common_features(train, least=settings.least_pairs)
        if not features:
            raise DqiError(
                f"No frame or word is in {settings.least_pairs} training pairs, so the trees have "
                "nothing to learn from. Train on more pairs, in English."
            )
        columns = {name: column for column, name in enumerate(features)}
        trees, curve = boost(as_matrix(train, columns), as_matrix(dev, columns), settings, training)
        return cls(with_curve(card, curve), features, trees)

    def predict_proba(self, pairs: Pairs) -> Probabilities:
        matrix = as_matrix(matching_rows(pairs, bias=self._bias), self._columns)
        return np.asarray(self._trees.predict(matrix), np.float64)

    def explain(self, first: Parse, second: Parse) -> Explanation:
        [row] = matching_rows(Pairs([("1", "2")], {"1": first, "2": second}), bias=self._bias)
        base, shares = self._shap.values(as_matrix([row], self._columns).toarray()[0])
        values = {name: float(shares[self._columns[name]]) for name in row if name in self._columns}
        return Explanation(base, {**values, ABSENT: float(shares.sum()) - sum(values.values())})

    @cached_property
    def _shap(self) -> TreeShap:
        return TreeShap(self._trees.model_to_string())

    def importance(self) -> dict[str, float]:
        gains = self._trees.feature_importance("gain")
        return dict(zip(self._columns, (gains / (gains.sum() or 1)).tolist(), strict=True))

    def save(self, folder: Path) -> None:
        (folder / "features.json").write_text(json.dumps(list(self._columns)), encoding="utf-8")
        save_trees(self._trees, folder / "trees.txt.gz")

    @classmethod
    def load(cls, card: ModelCard, folder: Path) -> Self:
        features = json.loads((folder / "features.json").read_bytes())
        return cls(card, features, load_trees(folder / "trees.txt.gz"))
