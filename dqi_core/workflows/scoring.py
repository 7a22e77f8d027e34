"""Scoring many pairs. Each is scored once by each model; the cache has the rest."""

from pathlib import Path

import pandas as pd

from dqi_core.analysis.scored import ScoredPairs
from dqi_core.base.errors import DqiError
from dqi_core.base.progress import Progress, silent
from dqi_core.matching.words import word_overlap
from dqi_core.models.interfaces import Pairs
from dqi_core.pairs.columns import ColumnChoice
from dqi_core.pairs.reading import read_pairs
from dqi_core.pairs.writing import write_csv
from dqi_core.store import models
from dqi_core.store.caches import Cache
from dqi_core.workflows.datasets import pairs_of, questions_in, texts_in, with_ids
from dqi_core.workflows.parsing import ParseSource
from dqi_core.workflows.selection import Selection

_CHUNK = 1_000
_FIRST_COLUMNS = ["question1", "question2", "label", "wor", "p_gbdt", "p_neural", "p"]
_FIRST_COLUMNS += ["prediction", "problem"]


def scored_pairs(
    selection: Selection, *, most: int | None = None, progress: Progress = silent
) -> ScoredPairs:
    """The selected split, after scoring at `most` so many of the pairs that still lack scores."""
    return _scored(pairs_of(selection.data, selection.split), selection, most, progress)


def scores_state(selection: Selection) -> int:
    """Changes whenever the selection's stored scores do."""
    return hash(tuple(cache.state() for cache in _caches(selection).values()))


def score_file(
    path: Path, output: Path, selection: Selection, *, columns: ColumnChoice, progress: Progress
) -> tuple[ScoredPairs, list[str]]:
    """Write a row for each of the file's. Returns them, and the notes on the file."""
    if output.is_dir() or output.resolve() == path.resolve():
        raise DqiError(f"{output} is a folder, or the input itself. Give -o a new file's name.")
    if output.suffix.lower() in (".xlsx", ".xls", ".parquet", ".json", ".jsonl", ".tsv", ".gz"):
        raise DqiError(f"The scores are written as CSV, so {output.name} would mislead. Use .csv.")
    file = read_pairs(path, columns=columns)
    scored = _scored(with_ids(file.table), selection, None, progress)
    others = [column for column in file.table if column not in _FIRST_COLUMNS]
    write_csv(scored.blended[_FIRST_COLUMNS + others], output)
    return scored, file.notes


def _scored(
    table: pd.DataFrame, selection: Selection, most: int | None, progress: Progress
) -> ScoredPairs:
    caches, source = _caches(selection), ParseSource.of(selection)
    scorable = table[table["problem"] == ""].drop_duplicates("pair_id")
    ids = scorable["pair_id"].tolist()
    known = {name: cache.get(ids) for name, cache in caches.items()}
    complete = set(ids).intersection(*known.values())
    # In order of id, which is a fair sample of the whole however the file is sorted.
    waiting = scorable[~scorable["pair_id"].isin(complete)].sort_values("pair_id").iloc[:most]

    for start in range(0, len(waiting), _CHUNK):
        progress("Scoring", start, len(waiting))
        chunk = waiting.iloc[start : start + _CHUNK]
        for name, cache in caches.items():
            new = chunk[[pair not in known[name] for pair in chunk["pair_id"]]]
            if len(new):
                values = dict(zip(new["pair_id"], _compute(name, new, source), strict=True))
                cache.add(values)
                known[name] |= values
        progress("Scoring", start + len(chunk), len(waiting))

    columns = {"wor": None, "p_gbdt": selection.gbdt, "p_neural": selection.neural}
    usable_ids = table["pair_id"].where(table["problem"] == "")
    scores = {c: usable_ids.map(known[name]).astype(float) for c, name in columns.items()}
    return ScoredPairs(table.assign(**scores), selection.alpha, selection.threshold)


def _caches(selection: Selection) -> dict[str | None, Cache]:
    """By model name, and None for WOR."""
    caches: dict[str | None, Cache] = {None: Cache("scores", "wor")}
    for name in (selection.gbdt, selection.neural):
        parses = f"-{ParseSource.of(selection).digest}" if models.card(name).parser_digest else ""
        caches[name] = Cache("scores", models.digest(name) + parses)
    return caches


def _compute(name: str | None, pairs: pd.DataFrame, source: ParseSource) -> list[float]:
    if name is None:
        return [word_overlap(*pair) for pair in texts_in(pairs)]
    model = models.load(name)
    parses = source.parses(questions_in(pairs)) if model.card.parser_digest else {}
    return list(model.predict_proba(Pairs(texts_in(pairs), parses)))
