"""Adding a table of your own model's predictions, on Models."""

from functools import partial

import streamlit as st

from dqi_core.pairs.grid import Grid
from dqi_core.pairs.keyed.scores import ScoreChoice
from dqi_core.pipeline.selection import Selection
from dqi_core.training.predictions import PredictionFile, add_predictions, read_predictions
from dqi_core.workspace.catalogue import model_names
from dqi_core.workspace.datasets import dataset_info
from pages.parts.shell import url
from pages.parts.widgets.table_import import (
    POSITIVE,
    SCALE,
    SCORES,
    Chosen,
    column_choice,
    matching_controls,
    row_choice,
    table_import,
)
from pages.parts.widgets.text import advise, attempt, plain_text
from pages.parts.widgets.uploads import file_upload


def predictions_form(selection: Selection) -> None:
    """Upload, preview and add the scores of a model for the selected data set."""
    data = selection.data
    plain_text(
        f"Upload your model's scores for the pairs of {data}. The rows may have the two questions, "
        "or an id, or just be in the data set's order."
    )
    if upload := file_upload("Predictions"):
        controls = [SCORES, SCALE, POSITIVE, *matching_controls(data)]
        version = data, dataset_info(data).version
        if file := table_import(upload, partial(_read, data), controls, depends_on=version):
            _name_and_add(file, upload.key)
    advise(
        "For what-ifs and word importance, add the model itself from a terminal: "
        "`dqi register FOLDER --name mine`."
    )


def _read(data: str, grid: Grid, chosen: Chosen) -> PredictionFile:
    scores = ScoreChoice(*(chosen.get(control.name) for control in (SCORES, SCALE, POSITIVE)))
    return read_predictions(grid, data, column_choice(chosen), row_choice(chosen), scores)


def _name_and_add(file: PredictionFile, key: str) -> None:
    added = f"added_{key}_{file.data}"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name", "mine", width=200).strip()
        threshold = st.number_input("Its threshold", value=None, placeholder="The usual", width=200)
        pressed = st.button("Add", type="primary")
        replace = name in model_names() and st.checkbox("Replace the model of that name")
    if pressed:
        st.session_state.pop(added, None)
        with attempt(), st.spinner("Adding"):
            done = add_predictions(file, name, threshold=threshold, replace=replace)
            st.session_state[added] = name, done
            url.go_to("models", model=name)
    if added in st.session_state:
        name, done = st.session_state[added]
        plain_text(done, "note")
        if st.button("Find its weak spots", type="primary"):
            url.go_to("slices", model=name)
