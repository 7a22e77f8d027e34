"""Adapting the models to labelled pairs: fitting the new model, measuring it and storing it."""

from dataclasses import replace as changed
from itertools import count

import pandas as pd

from dqi_core.adapting.fitting import fit_head, folds_of
from dqi_core.adapting.promotion import promote
from dqi_core.adapting.result import Adaptation, Behaviour, evidence_of, figure_cells
from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import advice, option
from dqi_core.base.ids import digest
from dqi_core.base.paths import check_workspace_writable
from dqi_core.base.progress import Progress
from dqi_core.evaluation.figures import Resampler, figures_of
from dqi_core.leakage import leakage_notes
from dqi_core.models.adapted import BASE, MOST_PAIRS, Adapted, KeptVerdicts
from dqi_core.models.card import ADAPTED, TrainingData
from dqi_core.pairs.reading import language_notes
from dqi_core.pairs.split import ALL
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.scorers import StoredModel
from dqi_core.pipeline.selection import PairInput, Selection, labelled
from dqi_core.training.train import check_model_name
from dqi_core.workspace import models
from dqi_core.workspace.datasets import dataset_info
from dqi_core.workspace.held_names import holding

FEWEST = 50  # labelled pairs
FEWEST_OF_A_LABEL = 5
_FEWEST_BESIDE_TEST = 35  # so that 50 labels are enough, although about five will be in test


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

    name: Store the model under this name, which `replace` allows another model to have. If it is
        clearly better than the model that a stored data set uses, it takes that one's place.
    include_test: Of a stored data set, every split but test is used unless this is set.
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
    found = fit(base, table, pairs, progress)
    notes += [*found.notes, *language_notes(table), *pairs.notes]
    found = changed(found, name=name, notes=notes)
    if name is None:
        return found
    card = found.card(_training_data(pairs, found))
    models.write(Adapted(card, found._head, found.fitted_on, found.held_out), name, replace=replace)
    if not isinstance(pairs, Selection):
        return changed(found, outcome=f"Stored {name}.")
    remembered, outcome = promote(name, pairs.data, found._pairs, base.source, progress)
    return changed(found, remembered=remembered, outcome=outcome)


def fit(base: Pipeline, table: pd.DataFrame, pairs: PairInput, progress: Progress) -> Adaptation:
    """Adapt the pipeline to `table`, which is labelled rows of `pairs`. Nothing is stored."""
    notes = []
    if len(table) > MOST_PAIRS:
        notes.append(f"It was fitted on a fixed random {MOST_PAIRS:,} of the {len(table):,} pairs.")
    table = table.sort_values("pair_id")[:MOST_PAIRS]  # so that the file's order changes nothing
    _check_both_labels(table, "The pairs to fit on")
    measured = base.score_table(table, progress=progress).labelled
    if lacking := len(table) - len(measured):
        notes.append(f"Left out {lacking:,} pairs that have no prediction.")
        _check_both_labels(measured, "The pairs that have a prediction")
    folds, about_folds = folds_of(measured)
    labels, evidence = measured["label"].to_numpy(bool), evidence_of(base, measured, progress)

    behaviour = Behaviour.of(base, pairs, progress)
    base_scores = pd.concat([evidence[BASE], behaviour.before.pairs["p"] if behaviour else None])
    # A base that gives every pair one verdict knows nothing that is worth keeping.
    discerns = (base_scores > base.threshold).nunique() == 2
    kept = KeptVerdicts(base_threshold=base.threshold) if discerns else None
    head, held_out = fit_head(evidence, labels, folds, kept)

    resampler = Resampler(measured)
    return Adaptation(
        figures_of("before", measured["p"].to_numpy(), base.threshold, labels, resampler),
        figures_of("after", held_out, head.threshold, labels, resampler),
        base,
        head,
        measured.assign(fold=folds, adapted=held_out),
        evidence,
        behaviour,
        behaviour.failure_rates(head) if behaviour else (None, None),
        [*notes, *about_folds, *_about_overruling(head.kept), *leakage_notes(base, measured)],
    )


def free_name(data: str) -> str:
    """A name for a new adapted model of that data set, which no model has."""
    stem = f"{data.partition(' (')[0][:40]}-adapted"
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    taken = {name.lower() for name in models.names()}
    return next(name for name in names if name.lower() not in taken)


def stored_figures(name: str) -> pd.DataFrame | None:
    """An adapted model's figures before and after, as text. None for any other kind."""
    card = models.card(name)
    return figure_cells(card.scores) if card.kind == ADAPTED and card.scores else None


def base_of(name: str) -> Pipeline | None:
    """The pipeline that a stored model was adapted from, or None if it is of another kind."""
    settings, bases = models.card(name).settings, models.bases_of(name)
    if settings.get("fine_tuned"):
        bases.pop()  # its own network
    return Pipeline(gbdt=bases[0], neural=bases[-1], alpha=settings.get("alpha")) if bases else None


def _unadapted(pipeline: Pipeline) -> Pipeline:
    """The models to adapt, at their own threshold and not at one that the user has chosen.

    An adapted model has seen these labels, so the models that it was adapted from take its place.
    """
    for model in pipeline.models():
        if isinstance(model, StoredModel) and (base := base_of(model.name)):
            return base.with_source(pipeline.source)
        if isinstance(adapted := getattr(model, "function", None), Adaptation):
            return adapted._base
    settings = pipeline.settings()
    del settings["threshold"]
    return Pipeline(**settings).with_source(pipeline.source)


def _about_overruling(kept: KeptVerdicts | None) -> list[str]:
    return [
        f"Your labels {'often reject' if verdict else 'often accept'} pairs that differ in {kind}, "
        f"where the base model {'accepts' if verdict else 'rejects'} them. The adapted model "
        "follows your labels there."
        for kind, verdict in (kept.overruled if kept else [])
    ]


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


def _enough_labelled(table: pd.DataFrame) -> pd.DataFrame:
    """The distinct pairs that have a label and can be scored, or an error if they are too few."""
    pairs = labelled(table).drop_duplicates("pair_id")
    if len(pairs) < FEWEST:
        raise DqiError(
            f"Adapting needs at least {FEWEST} labelled pairs, and there are {len(pairs)}. "
            "Label more, or move the threshold instead."
        )
    return pairs


def _without_test(pairs: pd.DataFrame) -> pd.DataFrame:
    rest = pairs[pairs["split"] != "test"]
    if len(rest) < _FEWEST_BESIDE_TEST:
        raise DqiError(
            f"{len(pairs) - len(rest):,} of the {len(pairs):,} labelled pairs are in the test "
            "split, which is kept for measuring. Label more pairs of the train split.",
            advice(command=f"Or add {option('include_test')}."),
        )
    return rest


def _check_both_labels(pairs: pd.DataFrame, which: str) -> None:
    duplicates = int(pairs["label"].sum())
    if min(duplicates, len(pairs) - duplicates) < FEWEST_OF_A_LABEL:
        raise DqiError(
            f"{which} have {duplicates:,} duplicates and {len(pairs) - duplicates:,} "
            f"non-duplicates. Adapting needs at least {FEWEST_OF_A_LABEL} of each."
        )
