"""Deciding whether a new model takes the place of the one that its data set uses."""

import numpy as np
import pandas as pd

from dqi_core.adapting.result import in_points
from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import advice, option
from dqi_core.base.progress import Progress
from dqi_core.evaluation.figures import Resampler, figures_of
from dqi_core.evaluation.versus import title_of
from dqi_core.leakage import as_fitted, seen_rows
from dqi_core.pipeline.parsing import ParseSource
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.presets import preset_named
from dqi_core.workspace import models
from dqi_core.workspace.catalogue import is_live
from dqi_core.workspace.datasets import dataset_info, own_datasets
from dqi_core.workspace.housekeeping import remember_model


def promote(
    name: str, data: str, pairs: pd.DataFrame, source: ParseSource, progress: Progress
) -> tuple[bool, str]:
    """Make the data set use the stored model, if that is clearly better than the one in use.

    pairs: Labelled pairs, whose column `adapted` has the model's scores from not having seen them.

    Returns whether the data set now uses it, and a sentence or two that say why.
    """
    how = advice(
        command=f"To use it anyway, give {option('model', name)}.",
        page="To use it anyway, choose it under “Custom” in the sidebar.",
    )
    if data not in own_datasets():
        return False, f"Stored {name}. Only an imported data set has its own model. {how}"
    if dataset_info(data).model == name:
        remember_model(data, None)  # that model has just been replaced, so this one must earn it
    if not is_live(name):
        why = "it is built on a table of predictions, and so cannot score new pairs"
        return False, f"Stored {name}. {data} keeps its model, since {why}. {how}"

    in_use, theirs = _model_in_use(data, pairs, source, progress)
    ours, title = pairs.loc[theirs.index], title_of(in_use)
    labels, resampler = ours["label"].to_numpy(bool), Resampler(ours)
    threshold = models.card(name).threshold
    new = figures_of("", ours["adapted"].to_numpy(), threshold, labels, resampler)
    old = figures_of("", np.asarray(theirs, np.float64), in_use.threshold, labels, resampler)
    lead = new["balanced_accuracy"].minus(old["balanced_accuracy"])
    if not lead.low > 0:
        why = f"not clearly better: its lead in balanced accuracy is {in_points(lead)}"
    elif (loss := old["accuracy"].minus(new["accuracy"])).low > 0:
        why = f"wrong more often: its plain accuracy is lower by {in_points(loss)}"
    else:
        remember_model(data, name)
        return True, f"Stored {name}. {data} now uses it, since it is clearly better than {title}."
    return False, f"Stored {name}. {data} keeps {title}, since {name} is {why}. {how}"


def _model_in_use(
    data: str, pairs: pd.DataFrame, source: ParseSource, progress: Progress
) -> tuple[Pipeline, "pd.Series[float]"]:
    """The data set's pipeline and its fair scores for the pairs, or else its preset and those."""
    preset = Pipeline(preset_named(dataset_info(data).preset).name)
    pairs = pairs[["question1", "question2", "label", "problem", "pair_id"]]
    try:
        return _scored(Pipeline(data=data).with_source(source), pairs, progress)
    except DqiError:  # such as an adapted model whose base has been removed
        return _scored(preset.with_source(source), pairs, progress)


def _scored(
    pipeline: Pipeline, pairs: pd.DataFrame, progress: Progress
) -> tuple[Pipeline, "pd.Series[float]"]:
    """A pair that the model learnt from has its held-out score, or is left out if there is none."""
    adapted = as_fitted(pipeline.models()[0])
    p = pairs["pair_id"].map(adapted.held_out if adapted else {}).astype(float)
    new = pairs[p.isna()]
    if pipeline.alone:  # it was made for this data set
        new = new[~seen_rows(pipeline, new)]
    p = p.fillna(pipeline.score_table(new, progress=progress).labelled["p"]).dropna()
    if pairs.loc[p.index, "label"].nunique() < 2:
        raise DqiError("The model in use has no fair scores for these pairs.")
    return pipeline, p
