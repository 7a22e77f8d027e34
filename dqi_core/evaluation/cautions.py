"""What to bear in mind when reading a selection's figures."""

from functools import cache, lru_cache
from pathlib import Path

import pandas as pd

from dqi_core.base.paths import assets
from dqi_core.evaluation.findings import Finding, shared_questions
from dqi_core.models.card import ADAPTED, CROSS_VALIDATED, TrainingData
from dqi_core.models.interfaces import Fitted
from dqi_core.pairs.labels import LABEL_OF
from dqi_core.pairs.split import ALL
from dqi_core.pipeline.scored import ScoredPairs
from dqi_core.pipeline.selection import ORIGINAL, Selection
from dqi_core.workspace import models
from dqi_core.workspace.datasets import EXAMPLES, SMALL, dataset_info, dataset_with_digest, pairs_of
from dqi_core.workspace.judgements import Snapshot, snapshot

# The queues on Annotate whose pairs a model picks.
QUEUES_BY_SCORES, SLICE_QUEUE = ("Least certain", "Models disagree", "Suspect labels"), "Slice: "
_ABOUT_EXAMPLES = (
    "The examples are model-written, model-labelled and meant to be hard. They show how a model "
    "fails, and are no measure of it."
)

# Quora's pairs may not be in the workspace, so the ids that begin with this digit are bundled: one
# in sixteen. That is enough to recognise any sample of a hundred pairs or more.
SAMPLED = "0"


def notes_on(selection: Selection, scored: ScoredPairs) -> list[str]:
    """The `cautions`, and which of the data set's pairs the figures leave out."""
    notes, usable, whole = cautions(selection), len(scored.judged), len(pairs_of(selection.data))
    if left_out := len(scored.table) - usable:
        notes.append(f"Left out {left_out:,} rows that have no label or no score.")
    if selection.split != ALL and len(scored.table) < whole < SMALL:
        notes.append(f"These are {usable} of only {whole:,} pairs: --split all takes them all.")
    return notes


def cautions(selection: Selection) -> list[str]:
    """What to bear in mind when reading figures for this selection."""
    notes = [_ABOUT_EXAMPLES] if selection.data == EXAMPLES else []
    source = selection.parse_source
    cards = {name: models.card(name) for name in (selection.gbdt, selection.neural)}
    met = [
        name
        for name, card in cards.items()
        if card.data
        and card.kind != ADAPTED
        and has_training_pairs(card.data, selection.data, selection.split)
    ]
    if met:
        notes.append(
            f"Some of these pairs are in the train split that {' and '.join(met)} trained on, so "
            "the figures may be too good."
        )
    notes += _about_adapted_models(selection) + _about_chosen_labels(selection)
    return notes + [
        f"{name} was trained on other parses than those that it reads here."
        for name, card in cards.items()
        if card.parser_digest not in (None, source.digest)
    ]


def fitted_note(name: str, model: object, pair_ids: "pd.Series[str]") -> list[str]:
    """A sentence, if the model is an adapted one that was fitted on some of these pairs."""
    fitted = pair_ids.isin(model.fitted_on).sum() if isinstance(model, Fitted) else 0
    if not fitted:
        return []
    some = "all" if fitted == len(pair_ids) else f"{fitted:,} of"
    return [f"{name} was fitted on {some} these {len(pair_ids):,} pairs, so they flatter it."]


def _about_adapted_models(selection: Selection) -> list[str]:
    version = dataset_info(selection.data).digest
    return [
        note
        for name in dict.fromkeys((selection.gbdt, selection.neural))
        if models.card(name).kind == ADAPTED
        for note in _fitted(name, selection.data, selection.split, (version, models.modified(name)))
    ]


@lru_cache(maxsize=16)
def _fitted(name: str, data: str, split: str, version: object) -> list[str]:
    honest = models.card(name).scores[CROSS_VALIDATED]["balanced_accuracy"]
    notes = fitted_note(name, models.load(name), pairs_of(data, split)["pair_id"])
    return [f"{note} Its cross-validated balanced accuracy is {honest:.1%}." for note in notes]


def _about_chosen_labels(selection: Selection) -> list[str]:
    """Relabelling the pairs that a model doubts can only move its test figures one way."""
    if selection.labels == ORIGINAL or selection.split == "train":
        return []
    version, said = dataset_info(selection.data).digest, snapshot(selection.data)
    chosen = _labels_chosen_by_a_model(selection.data, selection.split, version, said)
    return [
        f"A model chose {chosen:,} of the pairs that annotators labelled here, or showed them its "
        "prediction. Such labels are no fair sample, and can inflate these figures."
    ] * bool(chosen)


@lru_cache(maxsize=4)
def _labels_chosen_by_a_model(data: str, split: str, version: str, said: Snapshot) -> int:
    given = said.judgements[said.judgements["verdict"].isin(LABEL_OF)]
    by_scores = given["queue"].isin(QUEUES_BY_SCORES) | given["queue"].str.startswith(SLICE_QUEUE)
    chosen = given.loc[by_scores | given["saw"].str.contains("predictions"), "pair_id"]
    return int(pairs_of(data, split)["pair_id"].isin(chosen).sum())


def about_the_split(selection: Selection) -> list[Finding]:
    """Whether the held-out pairs in view share many questions with the train split."""
    info = dataset_info(selection.data)
    split = "test" if selection.split == ALL and info.own_split else selection.split
    found = _shared_questions(info.name, info.digest, split) if split in ("dev", "test") else None
    return [found] if found else []


@lru_cache(maxsize=16)
def _shared_questions(data: str, version: str, split: str) -> Finding | None:
    return shared_questions(pairs_of(data), split)


def has_training_pairs(trained_on: TrainingData, data: str, split: str) -> bool:
    """False too if the training data is neither Quora's nor in the workspace, and so unknown."""
    source = dataset_with_digest(trained_on.digest)
    if source is None and "quora" not in trained_on.name.lower():
        return False
    return _overlaps(source, trained_on.digest, data, dataset_info(data).digest, split)


def quora_ids_path() -> Path:
    """The file of ids that `recipes.quora_ids` writes."""
    return assets() / "quora-train-ids.bin"


@lru_cache(maxsize=32)
def _overlaps(source: str | None, its_version: str, data: str, version: str, split: str) -> bool:
    known = pairs_of(source, "train")["pair_id"] if source else _quora_ids()
    return bool(pairs_of(data, split)["pair_id"].isin(known).any())


@cache
def _quora_ids() -> list[str]:
    return quora_ids_path().read_bytes().hex(" ", 8).split()
