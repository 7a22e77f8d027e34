"""Importing a file as a data set, with the annotators' labels if it is one of our own exports."""

from dqi_core.annotation.label_import import read_labels, store_labels
from dqi_core.base.errors import DqiError
from dqi_core.pairs.columns import ColumnChoice
from dqi_core.pairs.grid import Grid
from dqi_core.pairs.keyed.match import RowChoice
from dqi_core.pairs.reading import PairFile
from dqi_core.workspace.datasets import INHERITED, DatasetInfo, import_pairs
from dqi_core.workspace.locks import exclusively


def import_dataset(
    grid: Grid, pairs: PairFile, name: str, *, source: str, replace: bool, preset: str | None = None
) -> tuple[DatasetInfo, list[str]]:
    """Store the `pairs` read from `grid` as the data set `name`. `source` is the file's name.

    Returns what is known of it, and a note for each source of people's labels that it now has.
    """
    info = import_pairs(pairs, name, source=source, replace=replace, preset=preset)
    notes = [note for note in info.notes if note.startswith(INHERITED)]
    if any(column.startswith("label:") for column in pairs.table.columns):
        try:
            with exclusively():
                labels = read_labels(grid, name, None, ColumnChoice(), RowChoice())
                store_labels(labels)
        except DqiError as error:
            notes.append(f"The pairs were imported, but not the annotators' labels. {error}")
        else:
            people, count = ", ".join(labels.annotators), len(labels.rows)
            notes += [
                f"{INHERITED} of {people} that the file had: {count:,}.",
                *labels.preview.notes,
            ]
    return info, notes
