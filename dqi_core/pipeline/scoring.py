"""Scoring the pairs of a data set or of a file."""

from pathlib import Path

from dqi_core.base.errors import DqiError
from dqi_core.base.paths import write_file
from dqi_core.base.progress import Progress, silent
from dqi_core.pairs.columns import ColumnChoice
from dqi_core.pairs.reading import language_notes, read_pairs
from dqi_core.pairs.writing import csv_bytes
from dqi_core.pipeline.labelled import selected_pairs
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.scored import ScoredPairs
from dqi_core.pipeline.selection import Selection
from dqi_core.workspace.datasets import with_ids


def scored_pairs(
    selection: Selection, *, most: int | None = None, progress: Progress = silent
) -> ScoredPairs:
    """The selected split, after scoring at `most` so many of the pairs that still lack scores."""
    pairs = selected_pairs(selection)
    return selection.pipeline.score_table(pairs, most=most, facts=True, progress=progress)


def score_file(
    path: Path, output: Path, pipeline: Pipeline, *, columns: ColumnChoice, progress: Progress
) -> tuple[ScoredPairs, list[str]]:
    """Write a row for each of the file's. Returns them, and the notes on the file."""
    if output.is_dir() or output.resolve() == path.resolve():
        raise DqiError(f"{output} is a folder, or the input itself. Give -o a new file's name.")
    if output.suffix.lower() in (".xlsx", ".xls", ".parquet", ".json", ".jsonl", ".tsv", ".gz"):
        raise DqiError(f"The scores are written as CSV, so {output.name} would mislead. Use .csv.")
    file = read_pairs(path, columns=columns)
    scored = pipeline.score_table(with_ids(file.table), progress=progress)
    write_file(output, csv_bytes(scored.for_output()))
    return scored, language_notes(file.table) + file.notes
