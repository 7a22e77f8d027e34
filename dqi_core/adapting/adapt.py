"""Adapting the models to labelled pairs: fitting, cross-validating and storing the new model."""

import warnings
from dataclasses import replace as changed
from itertools import count

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dqi_core.adapting.result import Adaptation, base_scores
from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import advice, option
from dqi_core.base.ids import digest
from dqi_core.base.paths import check_workspace_writable
from dqi_core.base.progress import Progress
from dqi_core.evaluation.figures import (
    TITLES,
    Resampler,
    by_commoner_question,
    by_linked_questions,
    figures_of,
    in_words,
)
from dqi_core.models.adapted import Adapted, Regression, signals
from dqi_core.models.card import ADAPTED, BEFORE, CROSS_VALIDATED, ModelCard, TrainingData
from dqi_core.models.interfaces import Probabilities
from dqi_core.pairs.reading import language_notes
from dqi_core.pairs.split import ALL
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.scorers import StoredModel
from dqi_core.pipeline.selection import PairInput, Selection, labelled
from dqi_core.pipeline.workers import chunks_of
from dqi_core.training.train import check_model_name
from dqi_core.workspace import models
from dqi_core.workspace.datasets import dataset_info, texts_in
from dqi_core.workspace.held_names import holding
from dqi_core.workspace.housekeeping import own_datasets, remember_model

_FEWEST_BESIDE_TEST = 35  # so that 50 labels are enough, although about five will be in test

FEWEST, MOST = 50, 5_000  # labelled pairs; more than the most add nothing to so small a model
_FEWEST_OF_A_LABEL = 5

FOLDS = 5
_LARGEST_GROUP = 0.5  # of the pairs

_TANGLED = (
    "Most of the pairs are linked to one another through shared questions, so the folds keep "
    "together only the pairs of each commoner question. The figure after adapting may be too high."
)


@holding()
def adapt(
    pipeline: Pipeline,
    pairs: PairInput,
    progress: Progress,
    *,
    name: str | None = None,
    include_test: bool = False,
    replace: bool = False,
) -> Adaptation:
    """Fit a small model over the pipeline's scores to the labelled pairs, and cross-validate it.

    name: Store the model under this name, which `replace` allows another model to have.
    include_test: Of a stored data set, every split but test is used unless this is set. If the
        stored model scores higher than its base, that data set uses it from then on.
    """
    base, stored = _unadapted(pipeline), isinstance(pairs, Selection)
    if name is not None:
        _check_storable(base, name, replace=replace)
    if isinstance(pairs, Selection):
        pairs = changed(pairs, split=ALL)
    table, notes = _enough_labelled(pairs.table), []
    if stored and not include_test and (in_test := table["split"] == "test").any():
        table = _without_test(table)
        notes.append(f"The {in_test.sum():,} labelled pairs of the test split were left out.")
    found = _fit(base, table, progress)
    notes += [*found.notes, *language_notes(table), *pairs.notes]
    found = changed(found, name=name, notes=notes)
    if name is None:
        return found
    _store(found, name, _training_data(pairs, found), replace=replace)
    if not isinstance(pairs, Selection):
        return found
    if remembered := found.scored_higher and pairs.data in own_datasets():
        remember_model(pairs.data, name)
    elif dataset_info(pairs.data).model == name:
        remember_model(pairs.data, None)  # it has just been replaced by one that is no better
    return changed(found, remembered=remembered)


def _training_data(pairs: PairInput, found: Adaptation) -> TrainingData:
    ids = sorted(found.fitted_on)
    if not isinstance(pairs, Selection):
        return TrainingData(
            name="DataFrame", digest=digest(*ids), train_pairs=len(ids), dev_pairs=0
        )
    info = dataset_info(pairs.data)
    return TrainingData(
        name=info.name,
        digest=info.digest,
        labels=pairs.labels_digest,
        train_pairs=len(ids),
        dev_pairs=0,
        own_split=info.own_split,
    )


def free_name(data: str) -> str:
    """A name for a new adapted model of that data set, which no model has."""
    stem = f"{data.partition(' (')[0][:45]}-adapted"
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    taken = {name.lower() for name in models.names()}
    return next(name for name in names if name.lower() not in taken)


def stored_figures(name: str) -> pd.DataFrame | None:
    """An adapted model's figures before and after, as text. None for any other kind."""
    if (card := models.card(name)).kind != ADAPTED:
        return None
    rows = [
        [title, f"{scores['n']:,.0f}", *(in_words(key, scores[key]) for key in TITLES)]
        for title, scores in card.scores.items()
    ]
    return pd.DataFrame(rows, columns=["model", "pairs", *TITLES.values()])


def _without_test(pairs: pd.DataFrame) -> pd.DataFrame:
    rest = pairs[pairs["split"] != "test"]
    if len(rest) < _FEWEST_BESIDE_TEST:
        raise DqiError(
            f"{len(pairs) - len(rest):,} of the {len(pairs):,} labelled pairs are in the test "
            "split, which is kept for measuring. Label more pairs of the train split.",
            advice(command=f"Or add {option('include_test')}."),
        )
    return rest


def _check_storable(base: Pipeline, name: str, *, replace: bool) -> None:
    check_workspace_writable()
    check_model_name(name, replace=replace)
    if not all(isinstance(model, StoredModel) for model in base.models()):
        raise DqiError(
            "A model that is adapted from your own function or column cannot be stored. Leave out "
            "name=, and pass the result as model=. Or first add your model with `dqi register`."
        )
    if name in base.names:
        raise DqiError(f"The adapted model will need {name!r} to run. Give it another name.")


def _store(found: Adaptation, name: str, data: TrainingData, *, replace: bool) -> None:
    bases = [model for model in found._base.models() if isinstance(model, StoredModel)]
    report = found.to_dict()
    card = ModelCard(
        kind=ADAPTED,
        settings={"bases": {model.name: model.digest for model in bases}},
        data=data,
        threshold=found.threshold,
        parser_digest=found._base.source.digest if any(m.reads_frames for m in bases) else None,
        scores={
            title: {"n": data.train_pairs, **report[key]}
            for title, key in ((BEFORE, "before"), (CROSS_VALIDATED, "after"))
        },
        licences=list(dict.fromkeys(line for m in bases for line in models.card(m.name).licences)),
    )
    models.write(Adapted(card, found._regression, found.fitted_on), name, replace=replace)


def _fit(base: Pipeline, pairs: pd.DataFrame, progress: Progress) -> Adaptation:
    """Adapt the pipeline to the pairs, which all have labels. Nothing is stored."""
    notes = []
    if len(pairs) > MOST:
        notes.append(f"It was fitted on a fixed random {MOST:,} of the {len(pairs):,} pairs.")
    pairs = pairs.sort_values("pair_id")[:MOST]  # so that the file's order changes nothing
    _check_both_labels(pairs, "The pairs to fit on")
    scored = base.score_table(pairs, progress=progress)
    if lacking := len(pairs) - len(measured := scored.labelled):
        notes.append(f"Left out {lacking:,} pairs that have no prediction.")
        _check_both_labels(measured, "The pairs that have a prediction")

    labels, table = measured["label"].to_numpy(bool), _signal_table(base, measured, progress)
    folds, about_folds = folds_of(measured)
    resampler, held_out = Resampler(measured), _out_of_fold(table, labels, folds)
    # For calibrated probabilities, the share of duplicates is the best cut for balanced accuracy.
    return Adaptation(
        figures_of("before", measured["p"].to_numpy(), scored.threshold, labels, resampler),
        figures_of("after", held_out, float(labels.mean()), labels, resampler),
        base,
        Regression.fit(table, labels),
        measured.assign(fold=folds, adapted=held_out),
        notes + about_folds,
    )


def _enough_labelled(table: pd.DataFrame) -> pd.DataFrame:
    """The distinct pairs that have a label and can be scored, or an error if they are too few."""
    pairs = labelled(table).drop_duplicates("pair_id")
    if len(pairs) < FEWEST:
        raise DqiError(
            f"Adapting needs at least {FEWEST} labelled pairs, and there are {len(pairs)}. "
            "Label more, or move the threshold instead."
        )
    return pairs


def _unadapted(pipeline: Pipeline) -> Pipeline:
    """The pipeline itself or, if it has an adapted model, the one which that was adapted from.

    An adapted model has seen these labels, so cross-validation on top of it would flatter.
    """
    for model in pipeline.models():
        if isinstance(model, StoredModel) and (bases := models.bases_of(model.name)):
            return Pipeline(gbdt=bases[0], neural=bases[-1]).with_source(pipeline.source)
        if isinstance(adapted := getattr(model, "function", None), Adaptation):
            return adapted._base
    return pipeline


def _signal_table(base: Pipeline, scored: pd.DataFrame, progress: Progress) -> pd.DataFrame:
    """The signals of pairs that the pipeline has scored."""
    parts = []
    for rows in chunks_of(len(scored)):
        progress("Comparing words", rows.start, len(scored))
        chunk = scored.iloc[rows.start : rows.stop]
        parts.append(signals(texts_in(chunk), base_scores(base, chunk)))
    progress("Comparing words", len(scored), len(scored))
    return pd.concat(parts, ignore_index=True)


def _check_both_labels(pairs: pd.DataFrame, which: str) -> None:
    duplicates = int(pairs["label"].sum())
    if min(duplicates, len(pairs) - duplicates) < _FEWEST_OF_A_LABEL:
        raise DqiError(
            f"{which} have {duplicates:,} duplicates and {len(pairs) - duplicates:,} "
            f"non-duplicates. Adapting needs at least {_FEWEST_OF_A_LABEL} of each."
        )


def folds_of(pairs: pd.DataFrame) -> tuple[NDArray[np.intp], list[str]]:
    """Each pair's fold, and a note if some question had to be in more than one."""
    from sklearn.model_selection import StratifiedGroupKFold

    labels, groups, notes = pairs["label"].to_numpy(int), by_linked_questions(pairs), []
    if np.bincount(groups).max() > _LARGEST_GROUP * len(pairs):
        groups, notes = by_commoner_question(pairs), [_TANGLED]
    folds = np.zeros(len(pairs), np.intp)
    if groups.any():
        splitter = StratifiedGroupKFold(min(FOLDS, groups.max() + 1), shuffle=True, random_state=0)
        with warnings.catch_warnings(action="ignore"):  # of rare labels, which are checked below
            for number, (_, inside) in enumerate(splitter.split(labels, labels, groups)):
                folds[inside] = number
    if any(len(set(labels[folds != fold])) < 2 for fold in set(folds)):
        raise DqiError(
            "All the pairs with one of the labels share a question, so a model could not be tested "
            "on questions that it has not seen. Label pairs of more questions."
        )
    return folds, notes


def _out_of_fold(
    signals: pd.DataFrame, labels: NDArray[np.bool_], folds: NDArray[np.intp]
) -> Probabilities:
    """Each pair's probability from a regression that was fitted on the other folds."""
    found = np.zeros(len(labels))
    for fold in set(folds):
        inside = folds == fold
        regression = Regression.fit(signals[~inside], labels[~inside])
        found[inside] = regression.probabilities(signals[inside])
    return found
