"""Training a model on a data set's train split."""

import dataclasses
import shutil
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
import pandas as pd
from filelock import FileLock, Timeout

from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import advice
from dqi_core.base.ids import digest
from dqi_core.base.paths import check_workspace_writable
from dqi_core.base.progress import Progress
from dqi_core.base.settings import settings_from
from dqi_core.models.card import ModelCard, TrainingData
from dqi_core.models.interfaces import Curve, Pairs, Training
from dqi_core.models.registry import model_class
from dqi_core.pipeline.metrics import measures
from dqi_core.pipeline.parsing import ParseSource
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.scoring import scored_pairs
from dqi_core.pipeline.selection import Selection, labelled
from dqi_core.workspace import models
from dqi_core.workspace.caches import checkpoints
from dqi_core.workspace.datasets import EXAMPLES, dataset_info, questions_in, texts_in
from dqi_core.workspace.names import check_new_name


def _unwatched(curve: Curve) -> None:
    pass


def train(
    card: ModelCard,
    name: str,
    selection: Selection,
    source: ParseSource,
    *,
    replace: bool = False,
    progress: Progress,
    watch: Callable[[Curve], None] = _unwatched,
) -> ModelCard:
    """Train the model that `card` plans, store it as `name`, and return its card with scores.

    The same call after an interruption resumes from the last checkpoint.
    """
    check_workspace_writable()
    check_model_name(name, replace=replace)
    lock = FileLock(checkpoints(f"{digest(name.lower())}.lock"), timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise DqiError(f"A model named {name!r} is being trained already.") from None
    try:
        fit(card, name, selection, source, progress, watch, replace=replace)
        return with_scores(name, selection, source, ("dev", "test"), progress)
    finally:
        lock.release()


def check_model_name(name: str, *, replace: bool) -> None:
    """Refuse a name that a new model cannot have. `replace` allows one of the user's own."""
    check_new_name("model", name, built_in=models.bundled(), own=models.own(), replace=replace)


def planned_card(
    kind: str,
    selection: Selection,
    source: ParseSource,
    assignments: Iterable[str] = (),
    licences: Iterable[str] = (),
) -> ModelCard:
    """The card of a model that is yet to be trained. It checks all that can be checked first."""
    model_kind = model_class(kind)
    settings = settings_from(model_kind.Settings, assignments)
    train_pairs, dev_pairs = _usable_splits(selection)
    info = dataset_info(selection.data)
    return ModelCard(
        kind=kind,
        settings=settings.model_dump(),
        data=TrainingData(
            name=info.name,
            digest=info.digest,
            labels=selection.labels_digest,
            train_pairs=len(train_pairs),
            dev_pairs=len(dev_pairs),
            own_split=info.own_split,
        ),
        parser_digest=source.digest if model_kind.reads_frames(settings) else None,
        licences=list(licences),
    )


def fit(
    card: ModelCard,
    name: str,
    selection: Selection,
    source: ParseSource,
    progress: Progress,
    watch: Callable[[Curve], None] = _unwatched,
    *,
    replace: bool,
) -> None:
    """Train the model that `card` describes on the selection's data, and store it as `name`."""
    fit_on(card, name, *_usable_splits(selection), source, progress, watch, replace=replace)


def fit_on(
    card: ModelCard,
    name: str,
    train_pairs: pd.DataFrame,
    dev_pairs: pd.DataFrame,
    source: ParseSource,
    progress: Progress,
    watch: Callable[[Curve], None] = _unwatched,
    *,
    replace: bool,
) -> None:
    """`fit`, for a caller who has chosen the labelled pairs."""
    parse = partial(source.parses, progress=progress)
    questions = questions_in(train_pairs) + questions_in(dev_pairs)
    parses = parse(questions) if card.parser_digest else {}
    training = Training(
        Pairs(texts_in(train_pairs), parses),
        train_pairs["label"].to_numpy(np.int64),
        Pairs(texts_in(dev_pairs), parses),
        dev_pairs["label"].to_numpy(np.int64),
        checkpoints(f"{card.kind}-{digest(name, card.run_id)}"),
        parse,
        progress,
        watch,
    )
    model = model_class(card.kind).fit(card, training)
    models.write(model, name, replace=replace, trained_on=training.train.texts)
    if not model.card.cut_short:  # or else more minutes can go on from here
        shutil.rmtree(training.checkpoints, ignore_errors=True)


def with_scores(
    name: str, selection: Selection, source: ParseSource, splits: Iterable[str], progress: Progress
) -> ModelCard:
    """Measure a stored model on those splits, write the figures on its card, and return the card.

    The model is loaded again for this, since saving rounds its weights.
    """
    alone, scores = Pipeline(model=name).with_source(source), {}
    for split in splits:
        pairs = dataclasses.replace(selection, split=split)
        measured = scored_pairs(alone, pairs, progress=progress).labelled
        if len(measured):
            scores[split] = {"n": len(measured), **measures(measured["label"], measured["p_gbdt"])}
    card = models.card(name).model_copy(update={"scores": scores})
    card.write(models.folder_for(name))
    return card


def _usable_splits(selection: Selection) -> tuple[pd.DataFrame, pd.DataFrame]:
    if selection.data == EXAMPLES:
        raise DqiError(
            "The built-in examples are for exploring, not for training.",
            advice(
                command="Import real pairs with `dqi import`, or `dqi download quora`.",
                page="Choose real pairs in the sidebar, or add some on the Data page.",
            ),
        )
    train_pairs, dev_pairs = (
        labelled(dataclasses.replace(selection, split=split).table) for split in ("train", "dev")
    )
    if train_pairs["label"].nunique() < 2:
        raise DqiError(
            f"The train split of {selection.data!r} needs both duplicates and non-duplicates, and "
            f"has {len(train_pairs)} labelled pairs. Import a file with both labels."
        )
    if dev_pairs.empty:
        raise DqiError(
            f"The dev split of {selection.data!r} has no labelled pairs, and training needs some "
            "to know when to stop. Import more pairs, or mark some as dev in a split column."
        )
    return train_pairs, dev_pairs
