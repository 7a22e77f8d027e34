"""Taking annotations out and bringing other people's in, on the Label page."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from dqi_core.annotation.backup import journal_bytes, merge_journal
from dqi_core.annotation.export import export_table
from dqi_core.annotation.label_import import LabelFile, read_labels, store_labels
from dqi_core.base.wording import count
from dqi_core.frames.formats import json_lines
from dqi_core.pairs.columns import ColumnChoice
from dqi_core.pairs.grid import Grid
from dqi_core.pairs.keyed.match import RowChoice
from dqi_core.pairs.split import ALL
from dqi_core.pairs.writing import WRITERS
from dqi_core.pipeline.parse_files import read_parses
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.selection import Selection
from dqi_core.workspace.corrections import corrected_parses, import_corrections, parses_by
from dqi_core.workspace.datasets import dataset_info, dataset_names
from pages.parts.shell import controls, url
from pages.parts.shell.selection import current_pipeline
from pages.parts.widgets.notices import tell
from pages.parts.widgets.table_import import (
    ANNOTATORS,
    LABEL,
    Chosen,
    column_choice,
    matching_controls,
    row_choice,
    table_import,
)
from pages.parts.widgets.text import attempt, notes, plain_text
from pages.parts.widgets.uploads import Upload, as_file, file_upload

_FORMATS = {"CSV": ".csv", "Excel": ".xlsx", "JSON Lines": ".jsonl", "Parquet": ".parquet"}

LABELS, PARSES, EVERYTHING = "A table of labels", "Corrected parses", "All annotation work"


def export_and_import(selection: Selection, who: str | None) -> None:
    """Draw the buttons that export, and the form that imports."""
    _export(replace(selection, split=ALL), who)
    import_form(selection.data, who)


def _export(selection: Selection, who: str | None) -> None:
    st.subheader("Export", anchor=False)
    plain_text(
        f"Every pair of {selection.data} with its text, each annotator's label and note, and the "
        "scores that are ready."
    )
    with st.container(horizontal=True):
        for title, suffix in _FORMATS.items():
            _download(
                title,
                f"pairs{suffix}",
                partial(_table_bytes, current_pipeline(), selection, suffix),
            )
    plain_text(
        "The parses that count, or your own; or all annotation work with its history, to merge "
        "elsewhere."
    )
    with st.container(horizontal=True):
        _download(PARSES, "parses.jsonl", lambda: json_lines(corrected_parses().values()))
        if who:
            _download("My parses", "my-parses.jsonl", lambda: json_lines(parses_by(who).values()))
        _download(EVERYTHING, "annotations.jsonl", journal_bytes)


def _table_bytes(pipeline: Pipeline, selection: Selection, suffix: str) -> bytes:
    return WRITERS[suffix](export_table(pipeline, selection, score=False))


def _download(label: str, file_name: str, content: Callable[[], bytes]) -> None:
    st.download_button(label, content, file_name, on_click="ignore", icon=":material/download:")


def import_form(data: str, who: str | None) -> None:
    """Draw the form that imports labels or parses. A parse without an author goes to `who`."""
    st.subheader("Import", anchor=False)
    what = controls.switch("The file holds", "holds", [LABELS, PARSES, EVERYTHING])
    if what == LABELS:
        plain_text(f"The labels go to the data set {data}. The sidebar chooses another.")
    st.caption("Importing a file twice changes nothing, and an old export undoes nothing newer.")
    if not (upload := file_upload("File")):
        return
    name = None
    if what != EVERYTHING:
        about = "Leave this empty if the file says so"
        name = st.text_input("Whose work it is", placeholder=about, width=412).strip() or None
    with attempt():
        if what == LABELS:
            _import_labels(upload, data, name)
        elif st.button("Import", type="primary"):
            _import_work(upload, what, name, who)


def _import_labels(upload: Upload, data: str, who: str | None) -> None:
    controls = [LABEL, ANNOTATORS, *matching_controls(data)]
    version = data, dataset_info(data).version, who
    file = table_import(upload, partial(_read, data, who), controls, depends_on=version)
    if file and file.other_data is not None:
        _offer_its_data_set(file.grid, file.other_data, who)
    elif file and st.button("Import", type="primary", key=f"import_labels_{data}"):
        plain_text(_stored(file), "note")


def _offer_its_data_set(export: Grid, name: str, who: str | None) -> None:
    if name in dataset_names():
        if st.button("Switch to its data set", type="primary"):
            url.go_to("annotate", data=name, split=ALL)
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name for its data set", name.partition(" (")[0], width=260).strip()
        pressed = st.button("Create it and import the labels", type="primary")
    if pressed:
        file = read_labels(export, name, who, ColumnChoice(), RowChoice(), create=True)
        tell(f"Created the data set {name}. {_stored(file)}")
        url.go_to("annotate", data=name, split=ALL)


def _stored(file: LabelFile) -> str:
    return f"Read {count(len(file.rows), 'label')}: {store_labels(file):,} new."


def _read(data: str, who: str | None, grid: Grid, chosen: Chosen) -> LabelFile:
    columns, rows = column_choice(chosen), row_choice(chosen)
    return read_labels(grid, data, who, columns, rows, annotators=chosen.get(ANNOTATORS.name))


def _import_work(upload: Upload, what: str, name: str | None, who: str | None) -> None:
    with as_file(upload.name, upload.content) as path:
        if what == PARSES:
            parses = read_parses(path)
            signed = all(parse.author for parse in parses)
            new, passed, remarks = import_corrections(parses, name or (None if signed else who))
            plain_text(f"Took {count(new, 'new parse')}.", "note")
            if passed:
                plain_text(
                    f"Passed over {passed:,} that differ from the same person's here.", "faint"
                )
        else:
            new, remarks = merge_journal(path)
            plain_text(f"Merged. New entries: {new:,}.", "note")
        notes(remarks)
