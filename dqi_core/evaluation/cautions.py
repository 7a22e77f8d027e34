"""Reasons to distrust a model's figures on some pairs, such as leakage or another language."""

from functools import lru_cache

import pandas as pd

from dqi_core.base.front_end import advice, option
from dqi_core.base.wording import count
from dqi_core.evaluation.diagnosis import Finding
from dqi_core.evaluation.figures import question_numbers
from dqi_core.leakage import leakage_notes
from dqi_core.models.card import UPGRADE
from dqi_core.pairs.labels import LABEL_OF
from dqi_core.pairs.reading import language_notes
from dqi_core.pairs.split import ALL
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.scored import ScoredPairs
from dqi_core.pipeline.scorers import StoredModel
from dqi_core.pipeline.scoring import disputes_in_scores
from dqi_core.pipeline.selection import ORIGINAL, PairInput, Selection, labelled
from dqi_core.workspace import models
from dqi_core.workspace.datasets import (
    EXAMPLES,
    SMALL,
    dataset_info,
    pairs_of,
)
from dqi_core.workspace.judgements import snapshot

# The queues on Label whose pairs a model picks.
QUEUES_BY_SCORES, SLICE_QUEUE = ("Least certain", "Models disagree", "Suspect labels"), "Slice: "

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
    notes = [*model_cautions(pipeline, measured), *language_notes(measured)]
    usable = len(labelled(pairs.table))
    if unusable := len(pairs.table) - usable:
        notes.append(f"Left out {count(unusable, 'row')} with no label, or without two questions.")
    if lacking := usable - len(measured):
        notes.append(f"Left out {count(lacking, 'labelled pair')} with no prediction.")
    if isinstance(pairs, Selection):
        notes = _about_the_selection(pairs) + notes
    return [*notes, *pairs.notes]


def model_cautions(pipeline: Pipeline, pairs: pd.DataFrame) -> list[str]:
    """Those of the cautions that are about the pipeline's models, and not about the pairs."""
    notes = leakage_notes(pipeline, pairs) + disputes_in_scores(pipeline, pairs)
    for name in dict.fromkeys(m.name for m in pipeline.models() if isinstance(m, StoredModel)):
        card = models.card(name)
        if card.parser_digest not in (None, *pipeline.source.compatible_digests):
            notes.append(f"{name} was trained on other parses than those that it reads here.")
        if upgrade := card.settings.get(UPGRADE):
            notes.append(f"{name} {upgrade}")
    return notes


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
