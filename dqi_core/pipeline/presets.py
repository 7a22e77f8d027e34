"""The presets: named choices of two models and α. No other code sets a default."""

from dataclasses import dataclass

from dqi_core.base.errors import DqiError, unknown

_EVEN_ALPHA = 0.5  # for two models that no preset has tuned together


@dataclass(frozen=True)
class Preset:
    """Two models, with the α that was chosen for their blend."""

    name: str
    gbdt: str
    neural: str
    alpha: float
    about: str  # one sentence, for the sidebar


# No two presets may have the same two models, since `preset_with` finds a preset by them.
PRESETS = {
    preset.name: preset
    for preset in (
        Preset(
            name="general",
            gbdt="alignment-gbdt",
            neural="nli-cosine",
            alpha=0.75,
            about="For questions on any subject. It notices who does what, and small changes.",
        ),
        Preset(
            name="quora",
            gbdt="role-gbdt",
            neural="cross-encoder",
            alpha=0.7,
            about="The most accurate on Quora's pairs, which it was trained on.",
        ),
        Preset(
            name="paper",
            gbdt="frame-gbdt",
            neural="blstm",
            alpha=0.5,
            about="The system of Zhang, Sun and Wang (2018), as they describe it.",
        ),
    )
}
DEFAULT_PRESET = "general"


def preset_named(name: str | None = None) -> Preset:
    """The preset of that name, or the default one."""
    name = DEFAULT_PRESET if name is None else name
    if name not in PRESETS:
        raise unknown("preset", name, PRESETS)
    return PRESETS[name]


def preset_with(gbdt: object, neural: object) -> Preset | None:
    """The preset that has these two models, whether or not the user chose them by its name."""
    return next((p for p in PRESETS.values() if (p.gbdt, p.neural) == (gbdt, neural)), None)


def usual_alpha(gbdt: object, neural: object) -> float:
    """The α for these two models when the user has chosen none."""
    preset = preset_with(gbdt, neural)
    return preset.alpha if preset else _EVEN_ALPHA


def check_alpha(alpha: float) -> None:
    """Refuse an α that is not a weight."""
    if not 0 <= alpha <= 1:
        raise DqiError(f"α is {alpha}, but it is the neural model's weight: give 0 to 1.")


def check_threshold(threshold: float | None) -> None:
    """Refuse a threshold that is not a probability."""
    if threshold is not None and not 0 <= threshold <= 1:
        raise DqiError(f"The threshold is {threshold}, but it is a probability: give 0 to 1.")
