"""Scoring many pairs. A stored model scores a pair once, and after that the cache has it."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from dqi_core.base.ids import digest
from dqi_core.base.memory import release_freed_memory
from dqi_core.base.progress import Progress
from dqi_core.frames.parse import Parse
from dqi_core.matching.words import word_overlap
from dqi_core.models.interfaces import Pairs, Probabilities
from dqi_core.pipeline.chunks import chunks_of_pairs, for_each_pair
from dqi_core.pipeline.parsing import ParseSource, runtime_key
from dqi_core.pipeline.scorers import AnyModel, OwnColumn, OwnFunction, StoredModel
from dqi_core.pipeline.stored_facts import add_facts, has_facts
from dqi_core.workspace.caches import Cache
from dqi_core.workspace.datasets import questions_in, texts_in

_SCHEMA = pa.schema({"value": pa.float64()})
_LACKS_FACTS = "lacks facts"


class _CachedScore(NamedTuple):
    """One column of scores: what computes it, and where it is kept."""

    model: StoredModel | None  # None stands for the word overlap rate
    cache: Cache

    @property
    def reads_frames(self) -> bool:
        return self.model is not None and self.model.reads_frames

    def keys(self, pairs: pd.DataFrame, source: ParseSource) -> "pd.Series[str]":
        return source.pair_keys(pairs) if self.reads_frames else pairs["pair_id"]

    def compute(self, pairs: Pairs) -> list[float]:
        if self.model is None:
            return [word_overlap(*pair) for pair in pairs.texts]
        return list(self.model.predict(pairs))


def with_scores(
    table: pd.DataFrame,
    models: tuple[AnyModel, AnyModel],
    source: ParseSource,
    *,
    most: int | None,
    facts: bool,
    cache: bool,
    progress: Progress,
) -> pd.DataFrame:
    """The table with wor, p_gbdt and p_neural. `Pipeline.score_table` describes the arguments."""
    by_column = _by_column(models)
    pairs = table.loc[table["problem"] == "", ["question1", "question2", "pair_id"]]
    scores: dict[str, pa.Array] = {}
    for column, model in by_column.items():  # these first, so that a faulty one fails at once
        if isinstance(model, OwnColumn):
            scores[column] = pa.array(model.values[pairs.index])
        elif isinstance(model, OwnFunction):
            scores[column] = pa.array(_called(model, pairs, progress))
    cached = _cached_scores(by_column, source)
    if cache:
        scores |= _through_caches(pairs, cached, source, most=most, facts=facts, progress=progress)
    else:
        scores |= _without_caches(pairs, cached, source, progress)

    columns = ("wor", *by_column)
    table = table.assign(**{c: pd.Series(np.asarray(scores[c]), pairs.index) for c in columns})
    for column, model in by_column.items():
        if len(uncovered := pairs.index[_uncovered(scores[column])]):
            table.loc[uncovered, "problem"] = f"{model.name} has no prediction for this pair"
    return table if "p_neural" in by_column else table.assign(p_neural=table["p_gbdt"])


def scores_state(models: tuple[AnyModel, AnyModel], source: ParseSource) -> int:
    """A number that changes whenever these models' cached scores do."""
    return hash(tuple(s.cache.state() for s in _cached_scores(_by_column(models), source).values()))


def _by_column(models: tuple[AnyModel, AnyModel]) -> dict[str, AnyModel]:
    gbdt, neural = models
    return {"p_gbdt": gbdt} if neural is gbdt else {"p_gbdt": gbdt, "p_neural": neural}


def _cached_scores(models: Mapping[str, AnyModel], source: ParseSource) -> dict[str, _CachedScore]:
    found = {"wor": _CachedScore(None, Cache("scores", digest("wor", runtime_key()), _SCHEMA))}
    for column, model in models.items():
        if isinstance(model, StoredModel):
            reads = source.cache_key if model.reads_frames else runtime_key()
            cache = Cache("scores", digest(model.digest, reads), _SCHEMA)
            found[column] = _CachedScore(model, cache)
    return found


def _called(model: OwnFunction, pairs: pd.DataFrame, progress: Progress) -> Probabilities:
    """A user's function stays in this process, where its own model is already loaded."""
    task, scores = f"Scoring with {model.name}", np.zeros(len(pairs))
    for rows in chunks_of_pairs(pairs):
        progress(task, rows.start, len(pairs))
        scores[rows] = model.predict(Pairs(texts_in(pairs.iloc[rows.start : rows.stop])))
        progress(task, rows.stop, len(pairs))
    return scores


def _without_caches(
    pairs: pd.DataFrame, wanted: Mapping[str, _CachedScore], source: ParseSource, progress: Progress
) -> dict[str, pa.Array]:
    """Each score for each pair, computed in this process and stored nowhere."""
    values = {column: np.zeros(len(pairs)) for column in wanted}
    for rows in chunks_of_pairs(pairs):
        progress("Scoring", rows.start, len(pairs))
        chunk = Pairs(texts_in(pairs.iloc[rows.start : rows.stop]))
        if any(score.reads_frames for score in wanted.values()):
            chunk = Pairs(chunk.texts, source.parses_without_cache(chunk.questions))
        for column, score in wanted.items():
            values[column][rows] = score.compute(chunk)
        progress("Scoring", rows.stop, len(pairs))
    return {column: pa.array(found) for column, found in values.items()}


def _through_caches(
    pairs: pd.DataFrame,
    cached: Mapping[str, _CachedScore],
    source: ParseSource,
    *,
    most: int | None,
    facts: bool,
    progress: Progress,
) -> dict[str, pa.Array]:
    """Each score for each pair, with a null where it is still not computed."""

    def stored() -> dict[str, pa.Array]:
        return {
            c: score.cache.read(score.keys(pairs, source), "value") for c, score in cached.items()
        }

    values = stored()
    if most == 0 or not any(found.null_count for found in values.values()):
        return values
    lacking = pd.DataFrame({c: np.asarray(v.is_null()) for c, v in values.items()}, pairs.index)
    uncovered = np.any([_uncovered(found) for found in values.values()], axis=0)
    waiting = pairs.join(lacking)[lacking.any(axis=1) & ~uncovered]
    facts = facts and any(score.reads_frames for score in cached.values())
    waiting[_LACKS_FACTS] = facts and ~has_facts(waiting, source)
    for_each_pair(partial(_score_chunk, cached), waiting, source, "Scoring", progress, most=most)
    return stored()


def _score_chunk(
    cached: Mapping[str, _CachedScore], pairs: pd.DataFrame, source: ParseSource
) -> None:
    """Compute and cache the missing scores. `pairs` has a boolean column for each score, true
    where it is missing. Scores that need no frames are stored before the parser starts."""

    def store(column: str, parses: Mapping[str, Parse]) -> None:
        score, new = cached[column], pairs[pairs[column]]
        if len(new):
            values = score.compute(Pairs(texts_in(new), parses))
            score.cache.add(score.keys(new, source), [{"value": value} for value in values])
            release_freed_memory()  # the next model cannot reuse most of it

    with_frames = [column for column, score in cached.items() if score.reads_frames]
    for column in cached:
        if column not in with_frames:
            store(column, {})
    if len(parsed := pairs[pairs[with_frames].any(axis=1)]):
        parses = source.parses(questions_in(parsed))
        for column in with_frames:
            store(column, parses)
        add_facts(parsed[parsed[_LACKS_FACTS]], source, parses)


def _uncovered(scores: pa.Array) -> NDArray[np.bool_]:
    """Where a table of predictions was asked, and has none."""
    return np.asarray(scores.is_nan().fill_null(False))
