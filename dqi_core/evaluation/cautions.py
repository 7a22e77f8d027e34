"""Reasons to distrust a model's figures on some pairs, such as leakage or another language."""

from functools import cache, lru_cache
from pathlib import Path

import pandas as pd

from dqi_core.base.front_end import advice, option
from dqi_core.base.paths import assets
from dqi_core.evaluation.diagnosis import Finding
from dqi_core.evaluation.figures import question_numbers
from dqi_core.models.card import ADAPTED, CROSS_VALIDATED, ModelCard
from dqi_core.models.interfaces import Fitted
from dqi_core.pairs.labels import LABEL_OF
from dqi_core.pairs.reading import language_notes
from dqi_core.pairs.split import ALL, split_of
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.scored import ScoredPairs
from dqi_core.pipeline.scorers import AnyModel, OwnFunction, StoredModel
from dqi_core.pipeline.selection import ORIGINAL, PairInput, Selection, labelled
from dqi_core.workspace import models
from dqi_core.workspace.datasets import (
    EXAMPLES,
    SMALL,
    dataset_info,
    dataset_with_digest,
    pairs_of,
    texts_in,
)
from dqi_core.workspace.judgements import snapshot

# The queues on Label whose pairs a model picks.
QUEUES_BY_SCORES, SLICE_QUEUE = ("Least certain", "Models disagree", "Suspect labels"), "Slice: "

# Quora's pairs may not be in the workspace, so the ids that begin with this digit are bundled: one
# in sixteen. That is enough to recognise any sample of a hundred pairs or more.
SAMPLED = "0"

_MANY_SHARED = 0.05  # of the pairs
_ABOUT_EXAMPLES = (
    "The examples are model-written, model-labelled and meant to be hard. They show how a model "
    "fails, and are no measure of it."
)


def cautions(pipeline: Pipeline, pairs: PairInput, scored: ScoredPairs) -> list[str]:
    """A sentence for each reason to distrust the pipeline's figures on these pairs.

    `scored` has at least the labelled ones, and some of those may still be waiting for a score.
    """
    measured = labelled(scored.table)
    by_name = {model.name: model for model in pipeline.models()}
    cards = {name: models.card(name) for name, m in by_name.items() if isinstance(m, StoredModel)}
    notes = _about_leakage(cards, measured)
    for name, model in by_name.items():
        notes += _about_fitted_pairs(model, cards.get(name), measured["pair_id"])
    notes += [
        f"{name} was trained on other parses than those that it reads here."
        for name, card in cards.items()
        if card.parser_digest not in (None, *pipeline.source.compatible_digests)
    ]
    notes += language_notes(measured)
    if left_out := len(pairs.table) - len(measured):
        notes.append(f"Left out {left_out:,} rows that have no label or no score.")
    if isinstance(pairs, Selection):
        notes = _about_the_selection(pairs) + notes
    return [*notes, *pairs.notes]


def about_the_split(pairs: PairInput) -> list[Finding]:
    """Return one finding if many held-out pairs share a question with train, and otherwise none."""
    if isinstance(pairs, Selection):
        info = dataset_info(pairs.data)
        split = "test" if pairs.split == ALL and info.own_split else pairs.split
        found = _shared(info.name, info.digest, split) if split in ("dev", "test") else None
    else:
        found = shared_questions(pairs.table, "test") if "split" in pairs.table else None
    return [found] if found else []


def shared_questions(table: pd.DataFrame, split: str) -> Finding | None:
    """Whether many pairs of a held-out split share a question with the table's train split."""
    held_out, train = ((table["split"] == name).to_numpy() for name in (split, "train"))
    if not (held_out.any() and train.any()):
        return None
    numbers = question_numbers(table)
    in_train = pd.Series(numbers[:, held_out].ravel()).isin(numbers[:, train].ravel())
    share = in_train.to_numpy().reshape(2, -1).any(axis=0).mean()
    if share < _MANY_SHARED:
        return None
    return Finding(
        f"{share:.0%} of the {split} pairs share a question with the train split. A model that was "
        "trained on that split may look better here than it will on new questions.",
        "split",
    )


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


def quora_ids_path() -> Path:
    """The file of ids that `recipes.quora_ids` writes."""
    return assets() / "quora-train-ids.bin"


def _about_leakage(cards: dict[str, ModelCard], pairs: pd.DataFrame) -> list[str]:
    leaked = [name for name in cards if training_rows(name, pairs).any()]
    if not leaked:
        return []
    return [
        f"Some of these pairs are in the train split that {' and '.join(leaked)} trained on, so "
        "the figures may be too good."
    ]


def _about_fitted_pairs(
    model: AnyModel, card: ModelCard | None, pair_ids: "pd.Series[str]"
) -> list[str]:
    """A sentence, if the model is an adapted one that was fitted on some of these pairs."""
    adapted: object = model.function if isinstance(model, OwnFunction) else None
    if isinstance(model, StoredModel) and card and card.kind == ADAPTED:
        adapted = model.load()
    if not (isinstance(adapted, Fitted) and (fitted := pair_ids.isin(adapted.fitted_on).sum())):
        return []
    some = "all" if fitted == len(pair_ids) else f"{fitted:,} of"
    note = f"{model.name} was fitted on {some} these {len(pair_ids):,} pairs, so they flatter it."
    if card:
        held_out = card.scores[CROSS_VALIDATED]["balanced_accuracy"]
        note += f" Its cross-validated balanced accuracy is {held_out:.1%}."
    return [note]


def _about_the_selection(selection: Selection) -> list[str]:
    notes = [_ABOUT_EXAMPLES] if selection.data == EXAMPLES else []
    if chosen := _labels_chosen_by_a_model(selection):
        notes.append(
            f"A model chose {chosen:,} of the pairs that annotators labelled here, or showed them "
            "its prediction. Such labels are no fair sample, and can inflate these figures."
        )
    part, whole = len(selection.table), len(pairs_of(selection.data))
    if part < whole < SMALL:
        how = advice(command=option("split", ALL), page="the split “all”")
        notes.append(f"These are {part:,} of only {whole:,} pairs: {how} takes them all.")
    return notes


def _labels_chosen_by_a_model(selection: Selection) -> int:
    """Relabelling the pairs that a model doubts can only move its test figures one way."""
    if selection.labels == ORIGINAL or selection.split == "train":
        return 0
    given = snapshot(selection.data).judgements
    given = given[given["verdict"].isin(LABEL_OF)]
    by_scores = given["queue"].isin(QUEUES_BY_SCORES) | given["queue"].str.startswith(SLICE_QUEUE)
    chosen = given.loc[by_scores | given["saw"].str.contains("predictions"), "pair_id"]
    return int(pairs_of(selection.data, selection.split)["pair_id"].isin(chosen).sum())


@lru_cache(maxsize=16)
def _shared(data: str, version: str, split: str) -> Finding | None:
    return shared_questions(pairs_of(data), split)


@cache
def _quora_ids() -> list[str]:
    return quora_ids_path().read_bytes().hex(" ", 8).split()
