"""The models that there are."""

from dqi_core.models.card import ModelCard
from dqi_core.models.interfaces import Explainer
from dqi_core.models.registry import KINDS
from dqi_core.store import models


def model_kinds() -> list[str]:
    return list(KINDS)


def model_names() -> list[str]:
    return models.names()


def model_card(name: str) -> ModelCard:
    return models.card(name)


def model_digest(name: str) -> str:
    return models.digest(name)


def frame_weights(name: str) -> dict[str, float]:
    """Each frame's share of the model's gain, the heaviest first. Empty if it cannot say."""
    model = models.load(name)
    features = model.importance() if isinstance(model, Explainer) else {}
    heaviest = sorted(features.items(), key=lambda item: -item[1])
    return {key.removeprefix("frame:"): gain for key, gain in heaviest if key.startswith("frame:")}
