"""Training a model on a data set's train split."""

import shutil
from collections.abc import Iterable

import numpy as np
import pandas as pd

from dqi_core.analysis.metrics import measures
from dqi_core.base.errors import DqiError
from dqi_core.base.ids import digest
from dqi_core.base.paths import atomic
from dqi_core.base.progress import Progress
from dqi_core.base.settings import settings_from
from dqi_core.models.card import ModelCard, TrainingData
from dqi_core.models.interfaces import Pairs, Training
from dqi_core.models.registry import model_class
from dqi_core.pairs.split import SPLITS
from dqi_core.store import models
from dqi_core.store.caches import checkpoints
from dqi_core.store.names import check_new_name
from dqi_core.workflows.datasets import dataset_info, pairs_of, questions_in, texts_in
from dqi_core.workflows.parsing import ParseSource
from dqi_core.workflows.selection import EXAMPLES, Selection


def train(
    kind: str,
    selection: Selection,
    name: str,
    *,
    assignments: Iterable[str] = (),
    licences: Iterable[str] = (),
    replace: bool = False,
    progress: Progress,
) -> ModelCard:
    """The same call after an interruption resumes from the last checkpoint."""
    model_kind = model_class(kind)
    settings = settings_from(model_kind.Settings, assignments)
    splits = _usable_splits(selection.data)
    check_new_name("model", name, built_in=models.bundled(), own=models.own(), replace=replace)

    info, source = dataset_info(selection.data), ParseSource.of(selection)
    card = ModelCard(
        kind=kind,
        settings=settings.model_dump(),
        data=TrainingData(
            name=info.name,
            digest=info.digest,
            train_pairs=len(splits["train"]),
            dev_pairs=len(splits["dev"]),
            own_split=info.own_split,
        ),
        parser_digest=source.digest if model_kind.reads_frames else None,
        licences=list(licences),
    )
    questions = (question for pairs in splits.values() for question in questions_in(pairs))
    parses = source.parses(questions, progress) if model_kind.reads_frames else {}
    pairs = {split: Pairs(texts_in(table), parses) for split, table in splits.items()}
    labels = {split: table["label"].to_numpy(np.int64) for split, table in splits.items()}

    run = checkpoints(f"{kind}-{digest(card.model_dump_json(exclude={'licences'}))}")
    training = Training(pairs["train"], labels["train"], pairs["dev"], labels["dev"], run, progress)
    model = model_kind.fit(card, training)

    with atomic(models.folder_for(name)) as draft:
        draft.mkdir()
        model.save(draft)
        stored = model_kind.load(model.card, draft)  # saving rounds the weights
        scores = {
            split: {
                "n": len(labels[split]),
                **measures(labels[split], stored.predict_proba(pairs[split])),
            }
            for split in ("dev", "test")
            if len(labels[split])
        }
        card = model.card.model_copy(update={"scores": scores})
        card.write(draft)
    shutil.rmtree(run, ignore_errors=True)
    return card


def _usable_splits(data: str) -> dict[str, pd.DataFrame]:
    if data == EXAMPLES:
        raise DqiError(
            "The built-in examples are for exploring, not for training. Import real pairs with "
            "`dqi import`, or get Quora's with `dqi download quora`."
        )
    table = pairs_of(data)
    table = table[table["label"].notna() & (table["problem"] == "")]
    splits = {split: table[table["split"] == split] for split in SPLITS}
    if splits["train"]["label"].nunique() < 2:
        raise DqiError(
            f"The train split of {data!r} needs both duplicates and non-duplicates, and has "
            f"{len(splits['train'])} labelled pairs. Import a file with both labels."
        )
    if splits["dev"].empty:
        raise DqiError(
            f"The dev split of {data!r} has no labelled pairs, and training needs some to know "
            "when to stop. Import more pairs, or mark some as dev in a split column."
        )
    return splits
