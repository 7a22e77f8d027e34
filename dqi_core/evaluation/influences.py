"""What moves a frame model over many pairs: its SHAP values, by pair or summed by feature."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow as pa

from dqi_core.base.errors import DqiError
from dqi_core.base.progress import Progress, silent
from dqi_core.models.interfaces import ABSENT, Explainer
from dqi_core.pipeline.chunks import for_each_pair
from dqi_core.pipeline.parsing import ParseSource
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.scorers import StoredModel
from dqi_core.pipeline.selection import Selection
from dqi_core.workspace import models
from dqi_core.workspace.caches import Cache
from dqi_core.workspace.datasets import questions_in, texts_in

if TYPE_CHECKING:
    import shap

_VALUE = pa.struct({"name": pa.dictionary(pa.int32(), pa.string()), "value": pa.float64()})
_SCHEMA = pa.schema({"values": pa.list_(_VALUE)})


@dataclass(frozen=True)
class Influences:
    """Each feature's SHAP values, summed over the `explained` pairs out of all `pairs`."""

    table: pd.DataFrame
    """kind, name, pairs, and the sums of log-odds: size (absolute), towards and against."""
    explained: int
    pairs: int


def can_explain(name: str) -> bool:
    """Whether the model of that name can say how much each feature adds to a score."""
    return isinstance(models.load(name), Explainer)


def influences_state(pipeline: Pipeline) -> int:
    """A number that changes whenever the frame model's cached explanations do."""
    return _cache(StoredModel.named(pipeline.names[0]), pipeline.source).state()


def summed_influences(
    pipeline: Pipeline,
    selection: Selection,
    *,
    most: int | None = None,
    progress: Progress = silent,
) -> Influences:
    """Sum the frame model's SHAP values by feature over the selection's pairs.

    most: Explain new pairs only until this many are in the cache. None explains them all.
    """
    model, source = StoredModel.named(pipeline.names[0]), pipeline.source
    cache = _cache(model, source)
    pairs = selection.table
    pairs = pairs[pairs["problem"] == ""].drop_duplicates("pair_id")
    known = cache.has(keys := source.pair_keys(pairs))
    more = None if most is None else max(0, most - known.sum())
    for_each_pair(
        partial(_explain, model), pairs[~known], source, "Explaining", progress, most=more
    )

    explained = cache.read(keys, "values").drop_null()
    values = pa.Table.from_struct_array(explained.flatten()).to_pandas()
    value = values["value"]
    parts = {
        "pairs": 1,
        "size": value.abs(),
        "towards": value.clip(0),
        "against": value.clip(None, 0),
    }
    sums = pd.DataFrame(parts).groupby(values["name"]).sum().drop(ABSENT, errors="ignore")
    names = pd.DataFrame([name.split(":", 1) for name in sums.index], columns=["kind", "name"])
    table = names.join(sums.reset_index(drop=True)).sort_values("size", ascending=False)
    return Influences(table, len(explained), len(pairs))


def shap_explanation(
    pipeline: Pipeline, table: pd.DataFrame, progress: Progress
) -> "shap.Explanation":
    """The frame model's SHAP values for each pair, in the form that shap's plots take.

    The paper's models get a column for each feature that any pair has.
    """
    import shap

    chosen = pipeline.models()[0]
    model = chosen.load() if isinstance(chosen, StoredModel) else None
    if not isinstance(model, Explainer):
        raise DqiError(
            f"{chosen.name} has no SHAP values, which only the frame models' trees give. "
            "Choose one of those with gbdt= or preset=."
        )
    problems = table["problem"]
    if (faulty := problems[problems != ""]).size:
        raise DqiError(
            f"Row {faulty.index[0]} cannot be explained: {faulty.iloc[0]}. Leave it out."
        )
    parses, found = pipeline.source.parses(questions_in(table), progress), []
    for done, (first, second) in enumerate(texts_in(table), start=1):
        found.append(model.explain(parses[first], parses[second]))
        progress("Explaining", done, len(table))
    values = pd.DataFrame([one.values for one in found]).fillna(0.0)
    inputs = pd.DataFrame([one.features for one in found], columns=values.columns).fillna(0.0)
    return shap.Explanation(
        values.to_numpy(),
        base_values=np.array([one.base for one in found]),
        data=inputs.to_numpy(np.float64),
        feature_names=[name.removeprefix("alignment:") for name in values.columns],
    )


def _explain(stored: StoredModel, pairs: pd.DataFrame, source: ParseSource) -> None:
    model = stored.load()
    assert isinstance(model, Explainer)
    parses = source.parses(questions_in(pairs))
    found = (model.explain(parses[a], parses[b]).values for a, b in texts_in(pairs))
    _cache(stored, source).add(source.pair_keys(pairs), [{"values": [*v.items()]} for v in found])


def _cache(model: StoredModel, source: ParseSource) -> Cache:
    return Cache("influences", f"{model.digest}-{source.cache_key}", _SCHEMA)
