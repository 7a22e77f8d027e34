"""Bringing in the user's own transformer, from a folder or the Hub."""

from pathlib import Path

import numpy as np

from dqi_core.base.errors import DqiError, unknown
from dqi_core.base.front_end import option
from dqi_core.base.limits import MAX_QUESTION_CHARACTERS
from dqi_core.models.card import ModelCard
from dqi_core.models.external.bi_encoder import BiEncoder
from dqi_core.models.external.pretrained import is_bi_encoder, model_folder
from dqi_core.models.external.sequence_classifier import SequenceClassifier
from dqi_core.models.external.threshold import TrialScores
from dqi_core.models.interfaces import Pairs, Scorer
from dqi_core.pairs.numbers import CONFIDENCE, SCALES
from dqi_core.pipeline.metrics import THRESHOLD
from dqi_core.pipeline.presets import check_threshold
from dqi_core.training.train import check_model_name
from dqi_core.workspace import models

_TRIAL = [
    ("Why?", "How do I bake bread?"),
    ("How do I bake rye bread at home?", "What is the way to bake bread without an oven?"),
]
_LONGEST_QUESTION = ("Why is it so? " * MAX_QUESTION_CHARACTERS)[:MAX_QUESTION_CHARACTERS]


def register(
    source: str,
    name: str,
    *,
    positive: str | None = None,
    scale: str | None = None,
    threshold: float | None = None,
    revision: str | None = None,
    replace: bool = False,
) -> str:
    """Try the model, and copy it into the workspace, so that it needs no network afterwards.

    `source` is a folder or a name on the Hub. Unless a `threshold` is given, one is chosen on
    pairs. Returns a few sentences on how the model will be scored.
    """
    check_model_name(name, replace=replace)
    if threshold is not None:
        check_threshold(threshold)
    if scale not in (None, *(scales := [known for known in SCALES if known != CONFIDENCE])):
        raise unknown("scale", str(scale), scales)
    folder, commit = model_folder(source, revision)
    origin = (
        {"source": source, "revision": commit}
        if commit
        else {"source": Path(source).resolve().name}
    )
    try:
        model = _loaded(folder, origin, positive, scale)
        _check_scores(model)
        threshold, reason = _threshold(model) if threshold is None else (threshold, "as given")
    except DqiError as error:
        raise DqiError(f"{source}: {error}") from None
    except Exception as error:  # the tokenizers, safetensors and torch each have their own
        cause = next(iter(str(error).strip().splitlines()), type(error).__name__)
        raise DqiError(
            f"Could not score a pair with {source} ({cause}). It must be a sequence-classification "
            "or sentence-transformers model, with safetensors weights and no code of its own."
        ) from error
    model.card = model.card.model_copy(update={"threshold": threshold, "threshold_checked": True})
    models.write(model, name, replace=replace)
    pinned = f" It is revision {commit} on the Hub." if commit else ""
    return f"{model.description} Its threshold is {threshold:.7g}, {reason}.{pinned}"


def _loaded(
    folder: Path, origin: dict[str, str], positive: str | None, scale: str | None
) -> BiEncoder | SequenceClassifier:
    if is_bi_encoder(folder):
        if positive or scale:
            raise DqiError(
                f"The model is scored by cosine, so leave out {option('positive')} and "
                f"{option('scale')}."
            )
        encoder = BiEncoder(ModelCard(kind="bi-encoder", settings=origin), folder)
        encoder.check_weights()
        encoder.choose_prompt()
        return encoder
    settings = origin | {"positive": positive, "scale": scale}
    card = ModelCard(kind="sequence-classifier", settings=settings)
    classifier = SequenceClassifier(card, folder)
    classifier.check_weights()
    classifier.check_scale()
    return classifier


def _threshold(model: BiEncoder | SequenceClassifier) -> tuple[float, str]:
    """A threshold, and how it was chosen. A classifier keeps the one that it was trained to have,
    if that is usable. A cosine has none of its own."""
    trial = TrialScores.of(model)
    pairs = f"{trial.pairs} pairs that come with the workbench"
    if isinstance(model, SequenceClassifier) and trial.is_usable(THRESHOLD):
        return THRESHOLD, f"a classifier's usual one, which was checked on {pairs}"
    return trial.balanced_threshold(), f"chosen to balance its two kinds of error on {pairs}"


def _check_scores(model: Scorer) -> None:
    """Score a padded batch and the longest pair allowed, so that no later pair fails."""
    together = model.predict_proba(Pairs([*_TRIAL, (_LONGEST_QUESTION, _LONGEST_QUESTION)]))
    if not np.isfinite(together).all():
        raise DqiError("The model gives scores that are not numbers. Check its weights.")
    alone = [model.predict_proba(Pairs([pair]))[0] for pair in _TRIAL]
    if not np.allclose(together[: len(alone)], alone, atol=0.005):
        raise DqiError(
            "Padding changes the model's scores, so a pair's score would depend on the others in "
            "its batch. Check its pad_token_id and its tokenizer's padding_side."
        )
