"""`alignment-gbdt`: shallow, monotone trees on how two questions' frames and roles line up."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, ClassVar, Self

import lightgbm
import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field, NonNegativeInt, PositiveFloat, PositiveInt
from scipy.sparse import csr_matrix

from dqi_core.base.errors import DqiError
from dqi_core.frames.parse import Parse
from dqi_core.matching.alignment.pairing import align
from dqi_core.matching.phrase_vectors import phrase_vectors
from dqi_core.models.card import ModelCard
from dqi_core.models.interfaces import Explanation, Pairs, Probabilities, Training, with_curve
from dqi_core.models.trees.alignment_features import FEATURES, KNOWN_NAMES, features
from dqi_core.models.trees.boosting import BoostingSettings, boost, load_trees, save_trees

_NAMES_FILE = "features.txt"
_PAIRS_AT_ONCE = 250  # whose vectors are in memory


class AlignmentGbdtSettings(BoostingSettings, frozen=True):
    """Whether the trees read frames, and LightGBM's settings for them."""

    frames: bool = True  # without them, only words, names, numbers and the like are compared
    num_leaves: int = Field(16, ge=2, le=131_072)
    max_depth: int = 5
    min_data_in_leaf: NonNegativeInt = 20
    zero_as_missing: bool = False  # a missing value would escape the monotone constraint
    learning_rate: PositiveFloat = 0.05
    feature_fraction: float = Field(0.7, gt=0, le=1)
    lambda_l2: float = Field(5.0, ge=0)
    max_rounds: PositiveInt = 400
    patience: PositiveInt = 200


class AlignmentGbdt:
    """Trees on the alignment of roles, in which a better-aligned role never lowers the score.

    Train one with `dqi train alignment-gbdt --data quora --name mine`. With `--set frames=false`
    it leaves out every feature that needs a frame or a role.
    """

    Settings: ClassVar[type[BaseModel]] = AlignmentGbdtSettings

    def __init__(self, card: ModelCard, names: list[str], trees: lightgbm.Booster) -> None:
        self.card = card
        self._names, self._trees = names, trees

    @staticmethod
    def reads_frames(settings: Any) -> bool:
        return True

    @classmethod
    def fit(cls, card: ModelCard, training: Training) -> Self:
        settings = AlignmentGbdtSettings(**card.settings)
        names = [name for name, f in FEATURES.items() if settings.frames or not f.from_frames]
        train, dev = (
            csr_matrix(_matrix(_parses(p), names)) for p in (training.train, training.dev)
        )
        directions = [FEATURES[name].direction for name in names]
        # P is blended as a probability, so the best round is the best calibrated one.
        trees, curve = boost(
            train, dev, settings, training, monotone_constraints=directions, by_log_loss=True
        )
        return cls(with_curve(card, curve), names, trees)

    def predict_proba(self, pairs: Pairs) -> Probabilities:
        matrix = _matrix(_parses(pairs), self._names)
        return np.asarray(self._trees.predict(matrix, num_threads=1), np.float64)

    def explain(self, first: Parse, second: Parse) -> Explanation:
        matrix, keys = _matrix([(first, second)], self._names), self._keys
        *shares, base = np.asarray(self._trees.predict(matrix, pred_contrib=True, num_threads=1))[
            0
        ].tolist()
        return Explanation(
            base,
            dict(zip(keys, shares, strict=True)),
            dict(zip(keys, matrix[0].tolist(), strict=True)),
        )

    def importance(self) -> dict[str, float]:
        gains = self._trees.feature_importance("gain")
        return dict(zip(self._keys, (gains / (gains.sum() or 1)).tolist(), strict=True))

    def save(self, folder: Path) -> None:
        (folder / _NAMES_FILE).write_text("\n".join(self._names) + "\n", encoding="utf-8")
        save_trees(self._trees, folder / "trees.txt.gz")

    @classmethod
    def load(cls, card: ModelCard, folder: Path) -> Self:
        names = (folder / _NAMES_FILE).read_text(encoding="utf-8").splitlines()
        if not KNOWN_NAMES.issuperset(names):
            raise DqiError(f"Model {folder.name!r} comes from a newer workbench. Upgrade this one.")
        return cls(card, names, load_trees(folder / "trees.txt.gz"))

    @property
    def _keys(self) -> list[str]:
        """The features' names, after their kind, as the other frame models give theirs."""
        return [f"alignment:{name}" for name in self._names]


def _parses(pairs: Pairs) -> Iterable[tuple[Parse, Parse]]:
    return ((pairs.parses[first], pairs.parses[second]) for first, second in pairs.texts)


def _matrix(parses: Iterable[tuple[Parse, Parse]], names: list[str]) -> NDArray[np.float64]:
    # In one fixed order, so that not even rounding depends on which question comes first.
    ordered = [sorted(pair, key=lambda parse: parse.text) for pair in parses]
    rows = []
    for start in range(0, len(ordered), _PAIRS_AT_ONCE):
        some = ordered[start : start + _PAIRS_AT_ONCE]
        vectors = phrase_vectors([(first.text, second.text) for first, second in some])
        found = (features(align(*pair), own) for pair, own in zip(some, vectors, strict=True))
        rows += [[values[name] for name in names] for values in found]
    return np.array(rows, np.float64).reshape(-1, len(names))
