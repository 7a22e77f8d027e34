"""Leakage: which pairs a model has learnt from, and fair scores for them where there are any."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import pandas as pd

from dqi_core.base.ids import pair_id
from dqi_core.base.paths import assets
from dqi_core.base.wording import probability
from dqi_core.models.card import ADAPTED
from dqi_core.models.interfaces import Fitted
from dqi_core.pairs.split import split_of
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.scorers import AnyModel, OwnFunction, StoredModel
from dqi_core.workspace import models
from dqi_core.workspace.datasets import dataset_with_digest, pairs_of, texts_in

# Quora's pairs may not be in the workspace, so the ids that begin with this digit are bundled: one
# in sixteen. That is enough to recognise any sample of a hundred pairs or more.
SAMPLED = "0"


def with_held_out_scores(pipeline: Pipeline, table: pd.DataFrame) -> pd.DataFrame:
    """Give the pairs that an adapted model was fitted on their scores from cross-validation.

    `table` has pair_id, p_gbdt and p_neural. A pair that has no score yet is left without.
    """
    for column, model in zip(("p_gbdt", "p_neural"), pipeline.models(), strict=True):
        if (adapted := as_fitted(model)) and adapted.held_out:
            fair = table["pair_id"].map(adapted.held_out).astype(float)
            scores = table[column]
            table = table.assign(**{column: scores.mask(scores.notna() & fair.notna(), fair)})
    return table


def seen_rows(pipeline: Pipeline, pairs: pd.DataFrame) -> "pd.Series[bool]":
    """Which pairs the pipeline's models have learnt from, and have no held-out score for."""
    seen = pd.Series(False, pairs.index)
    for name in stored_names(pipeline):
        seen |= training_rows(name, pairs)
    for _, adapted in _fitted_models(pipeline):
        seen |= pairs["pair_id"].isin(adapted.fitted_on.difference(adapted.held_out))
    return seen


def leakage_notes(pipeline: Pipeline, pairs: pd.DataFrame) -> list[str]:
    """A sentence for each way in which the pipeline's models have met some of these pairs."""
    notes = []
    if leaked := [name for name in stored_names(pipeline) if training_rows(name, pairs).any()]:
        notes.append(
            f"Some of these pairs are in the train split that {' and '.join(leaked)} trained on, "
            "so the figures may be too good."
        )
    for name, adapted in _fitted_models(pipeline):
        if not (fitted := pairs["pair_id"].isin(adapted.fitted_on).sum()):
            continue
        some = "all" if fitted == len(pairs) else f"{fitted:,} of"
        opening = f"{name} was fitted on {some} these {len(pairs):,} pairs"
        notes.append(
            f"{opening}, so their scores here are the cross-validated ones."
            if adapted.held_out
            else f"{opening}, so the figures may be too good."
        )
    return notes


def held_out_notes(pipeline: Pipeline, first: str, second: str) -> list[str]:
    """Say why one pair's score differs from the one in a list, if a model was fitted on it."""
    return [
        f"{name} was fitted on this pair. In cross-validation, which the lists and figures use, it "
        f"had P = {probability(adapted.held_out[pair_id(first, second)])}."
        for name, adapted in _fitted_models(pipeline)
        if pair_id(first, second) in adapted.held_out
    ]


def training_rows(name: str, pairs: pd.DataFrame) -> "pd.Series[bool]":
    """Which of the pairs a stored model was trained on, as far as can be told.

    A model's folder lists its training pairs. One that has no such list learnt from the train split
    of its data set, which is known if it is Quora's or is in the workspace.
    """
    card, pair_ids = models.card(name), pairs["pair_id"]
    if (listed := models.training_pair_ids(name)) is not None:
        return pair_ids.isin(listed)
    if card.data and card.kind != ADAPTED:
        if source := dataset_with_digest(card.data.digest):
            return pair_ids.isin(pairs_of(source, "train")["pair_id"])
        if "quora" in card.data.name.lower() and (sampled := pair_ids.isin(_quora_ids())).any():
            splits = pd.Series([split_of(*pair) for pair in texts_in(pairs)], pairs.index)
            return sampled | (splits == "train")
    return pd.Series(False, pairs.index)


def stored_names(pipeline: Pipeline) -> list[str]:
    """The stored models that the pipeline runs, with an adapted one's bases in its place."""
    stored = [model.name for model in pipeline.models() if isinstance(model, StoredModel)]
    used = (base for name in stored for base in models.bases_of(name) or [name])
    return [name for name in dict.fromkeys(used) if name in models.names()]


def as_fitted(model: AnyModel) -> Fitted | None:
    """The adapted model in a pipeline's slot, stored or not, or None for any other kind."""
    found: object = model.function if isinstance(model, OwnFunction) else None
    if isinstance(model, StoredModel) and models.card(model.name).kind == ADAPTED:
        found = model.load()
    return found if isinstance(found, Fitted) else None


def quora_ids_path() -> Path:
    """The file of ids that `recipes.quora_ids` writes."""
    return assets() / "quora-train-ids.bin"


def _fitted_models(pipeline: Pipeline) -> Iterator[tuple[str, Fitted]]:
    for model in pipeline.models()[: 1 if pipeline.alone else 2]:
        if adapted := as_fitted(model):
            yield model.name, adapted


@cache
def _quora_ids() -> list[str]:
    return quora_ids_path().read_bytes().hex(" ", 8).split()
