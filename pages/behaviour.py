"""Behavioural tests: changes to a question that should, or should not, change the verdict."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import streamlit as st

from dqi_core.behaviour.suites import Suite, collection_suite, suite_in
from dqi_core.pairs.grid import Grid
from dqi_core.pairs.reading import Preview, naming, pairs_in, preview_of
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.presets import PRESETS
from dqi_core.pipeline.selection import Selection
from dqi_core.workspace.catalogue import model_names
from dqi_core.workspace.collections import collection_names
from pages.parts.behaviour import behaviour_results, generated_suite
from pages.parts.shell import controls
from pages.parts.shell.selection import current_pipeline, page_heading
from pages.parts.widgets.table_import import (
    DECODE,
    LABEL,
    QUESTION1,
    QUESTION2,
    Chosen,
    column_choice,
    table_import,
)
from pages.parts.widgets.text import plain_text
from pages.parts.widgets.uploads import lasting_upload

_GENERATED, _FILE = "Made from this data set's questions", "A file of my own"
_COLLECTION, _PRESET = "Collection: ", "Preset: "
_CONTROLS = [QUESTION1, QUESTION2, LABEL, DECODE]


def _chosen_suite(selection: Selection) -> Suite:
    """Draw the choice, and return the suite with any struck-out pairs still in it."""
    choices = [_GENERATED, _FILE, *(_COLLECTION + name for name in collection_names())]
    choice = controls.select("Suite", "suite", choices, width=420)
    if choice.startswith(_COLLECTION):
        return collection_suite(choice.removeprefix(_COLLECTION))
    if choice == _FILE:
        return _uploaded()
    return generated_suite(selection)


def _chosen_models(pipeline: Pipeline) -> dict[str, Pipeline]:
    """Return the pipelines to test, by column title: the sidebar's, its halves, and any others."""
    gbdt, neural = pipeline.names
    found = {gbdt: pipeline}
    if not pipeline.alone:
        halves = {gbdt: pipeline.replace(alpha=0), neural: pipeline.replace(alpha=1)}
        found = {"The ensemble": pipeline, **halves}
    others = controls.select_many(
        "Compare with",
        "rivals",
        [*(_PRESET + name for name in PRESETS), *model_names()],
        placeholder="Add a preset or a model",
        width=420,
    )
    for title in others:
        is_preset = title.startswith(_PRESET)
        other = Pipeline(title.removeprefix(_PRESET)) if is_preset else Pipeline(model=title)
        found.setdefault(title, other.with_source(pipeline.source))
    return found


@dataclass(frozen=True)
class _SuiteFile:
    """An uploaded suite that has been read, with its preview."""

    suite: Suite
    preview: Preview


def _uploaded() -> Suite:
    file = lasting_upload("A pair file with labels", "file")
    if file is None:
        plain_text(
            "Label each pair with the verdict that it should get. A column named test divides the "
            "pairs into tests.",
            "note",
        )
        st.stop()
    with st.expander("How the file is read", expanded=True):
        reader = partial(_read, Path(file.upload.name).stem)
        read = table_import(file.upload, reader, _CONTROLS, chosen=file.choices)
    if read is None:
        st.stop()
    return read.suite


def _read(name: str, grid: Grid, chosen: Chosen) -> _SuiteFile:
    with naming(grid.source):
        file = pairs_in(grid, column_choice(chosen))
        return _SuiteFile(suite_in(file, name), preview_of(file))


selection = page_heading(
    "Behaviour", "Does the verdict change when it should, and stay the same when it should not?"
)
behaviour_results(_chosen_suite(selection), _chosen_models(current_pipeline()))
