"""Fine-tuning a whole network on the labels, to see whether it beats the adapted model."""

import dataclasses

import pandas as pd

from dqi_core.adapting.result import Adaptation
from dqi_core.base.errors import DqiError
from dqi_core.base.progress import Progress
from dqi_core.evaluation.figures import Resampler, figures_of
from dqi_core.models.card import ModelCard
from dqi_core.pipeline.metrics import measures
from dqi_core.pipeline.parsing import ParseSource
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.selection import Selection
from dqi_core.training.train import fit_on
from dqi_core.workspace import models
from dqi_core.workspace.housekeeping import remember_model

_HELD_OUT, _FOR_STOPPING = 0, 1  # folds; it trains on the others


def with_fine_tuning(
    found: Adaptation,
    card: ModelCard,
    selection: Selection,
    progress: Progress,
    *,
    replace: bool = False,
) -> Adaptation:
    """Train and store the model that `card` plans, and compare the two on a fold that neither saw.

    If it beats both the adapted model and the base, the data set remembers it instead.
    """
    name, pairs = tuned_name(str(found.name)), found._pairs
    source = found._base.source
    held_out = pairs[pairs["fold"] == _HELD_OUT]
    card = card.model_copy(update={"threshold": found.threshold})
    _train(card, name, pairs, source, progress, replace=replace)
    pipeline = Pipeline(model=name).with_source(source)
    p = pipeline.score_table(held_out, progress=progress).labelled["p"].to_numpy()
    labels, resampler = held_out["label"].to_numpy(bool), Resampler(held_out)
    scores = {"held-out fold": {"n": len(p), **measures(labels, p, found.threshold)}}
    models.card(name).model_copy(update={"scores": scores}).write(models.folder_for(name))

    tuned, adapted, base = (
        figures_of("", values, threshold, labels, resampler)["balanced_accuracy"].value
        for values, threshold in (
            (p, found.threshold),
            (held_out["adapted"].to_numpy(), found.threshold),
            (held_out["p"].to_numpy(), found._before.threshold),
        )
    )
    if wins := tuned > max(adapted, base):
        remember_model(selection.data, name)
    outcome = f"{selection.data} now uses it" if wins else "It is no better, and is only stored"
    sentence = (
        f"On {len(p):,} held-out pairs, the fine-tuned {name} has a balanced accuracy of "
        f"{tuned:.1%}, against {adapted:.1%} for {found.name} and {base:.1%} before. {outcome}."
    )
    return dataclasses.replace(
        found, fine_tuning=sentence, remembered=found.remembered and not wins
    )


def tuned_name(name: str) -> str:
    """The name of the fine-tuned rival of an adapted model."""
    return f"{name}-tuned"


def _train(
    card: ModelCard,
    name: str,
    pairs: pd.DataFrame,
    source: ParseSource,
    progress: Progress,
    *,
    replace: bool,
) -> None:
    # Only the train split, so that figures on dev and test mean what they do for any other model.
    train = pairs[(pairs["fold"] > _FOR_STOPPING) & (pairs["split"] == "train")]
    dev = pairs[pairs["fold"] == _FOR_STOPPING]
    if train["label"].nunique() < 2:
        raise DqiError("Too few questions are labelled to fine-tune. The adapted model is stored.")
    assert card.data
    sizes = {"train_pairs": len(train), "dev_pairs": len(dev)}
    card = card.model_copy(update={"data": card.data.model_copy(update=sizes)})
    fit_on(card, name, train, dev, source, progress, replace=replace)
