"""Keeping a stored adapted model working, after its bundled base or the way of adapting changes."""

import logging
from dataclasses import replace

import pandas as pd

from dqi_core.adapting.adapt import FEWEST_OF_A_LABEL, base_of, fit
from dqi_core.base.progress import silent
from dqi_core.models.adapted import Adapted, KeptVerdicts
from dqi_core.models.card import KEEPS_VERDICTS, UPGRADE, TrainingData
from dqi_core.models.interfaces import Scorer
from dqi_core.pipeline.parsing import ParseSource
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.presets import usual_alpha
from dqi_core.pipeline.selection import MERGED, ORIGINAL, Selection, labelled
from dqi_core.workspace import models
from dqi_core.workspace.datasets import readable_datasets

_ENOUGH = 0.9  # of the pairs that it was fitted on must still have labels

# Each follows the model's name.
_REFITTED = (
    "was made by an earlier release, and has been refitted to its labels on the present base "
    "models. Its original files are kept."
)
_NOT_REFITTED = (
    "was made by an earlier release. Its labels are not in this workspace, so it was not refitted: "
    "its regression runs on the present base models, which decide the small changes. Its accuracy "
    "may have moved, so measure it or adapt again."
)
_NETWORK_KEPT = (
    "was made by an earlier release. Its network now runs beside the present base models."
)


def upgraded(name: str, old: Scorer) -> Adapted:
    """The outdated model of that name, on its bases as they are now. Its card says what was done.

    It is fitted again if its labels are in the workspace, and otherwise keeps its regression.
    """
    base = base_of(name)
    assert base and isinstance(old, Adapted) and old.card.data
    base = base.replace(alpha=base.preset and usual_alpha(*base.names))
    log = logging.getLogger(__name__)
    is_tuned = old.card.settings.get("fine_tuned")
    if is_tuned or not (found := _labels_of(old.fitted_on, old.card.data)):
        note = _NETWORK_KEPT if is_tuned else _NOT_REFITTED
        log.warning("%s %s", name, note)
        return _on_present_bases(name, old, base, note)

    selection, table = found
    log.warning("Refitting %s to its %s labels. This happens once.", name, f"{len(table):,}")
    own_parser = old.card.parser_digest in ParseSource().compatible_digests
    base = base.replace(data=selection.data, imported_parses=not own_parser)
    new = fit(base, table, selection, silent)
    card = new.card(old.card.data.model_copy(update={"train_pairs": len(new.fitted_on)}))
    card = card.model_copy(update={"settings": card.settings | {UPGRADE: _REFITTED}})
    return Adapted(card, new._head, new.fitted_on, new.held_out)


def _labels_of(ids: frozenset[str], data: TrainingData) -> tuple[Selection, pd.DataFrame] | None:
    """The pairs with those ids, from the data set that the model names or else from any other."""
    data_sets = sorted(
        readable_datasets(), key=lambda info: (info.digest != data.digest, info.name != data.name)
    )
    for info in data_sets:
        selection = Selection(info.name, labels=MERGED if data.labels else ORIGINAL)
        table = labelled(selection.table).drop_duplicates("pair_id")
        table = table[table["pair_id"].isin(ids)]
        rarer = min((table["label"] == label).sum() for label in (0, 1))
        if len(table) >= _ENOUGH * len(ids) and rarer >= FEWEST_OF_A_LABEL:
            return selection, table
    return None


def _on_present_bases(name: str, old: Adapted, base: Pipeline, note: str) -> Adapted:
    """The old head, without the held-out scores and figures, which were those of the old bases."""
    head = old.head
    # The first release kept no verdicts. Without the labels, nothing can overrule any.
    if head.kept or KEEPS_VERDICTS not in old.card.settings:
        overruled = head.kept.overruled if head.kept else []
        head = replace(head, kept=KeptVerdicts(base_threshold=base.threshold, overruled=overruled))
    settings = {
        "bases": {other: models.digest(other) for other in models.bases_of(name)},
        "alpha": base.alpha,
        KEEPS_VERDICTS: head.kept is not None,
        UPGRADE: note,
    }
    card = old.card.model_copy(update={"settings": old.card.settings | settings, "scores": {}})
    return Adapted(card, head, old.fitted_on, {})
