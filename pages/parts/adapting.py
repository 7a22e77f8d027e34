"""The button that adapts the models to a data set, on Overview and Label."""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dqi_core.adapting.adapt import adapt, free_name, stored_figures
from dqi_core.adapting.result import Adaptation
from dqi_core.base.read_only import is_read_only
from dqi_core.drawing.html import render
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.presets import preset_named
from dqi_core.pipeline.selection import MERGED, ORIGINAL, Selection
from dqi_core.workspace.catalogue import model_origin
from dqi_core.workspace.datasets import dataset_info
from pages.parts.shell import url
from pages.parts.shell.selection import current_pipeline
from pages.parts.widgets.notices import progress_bar, tell
from pages.parts.widgets.text import attempt, plain_text


def adapt_button(
    selection: Selection, place: DeltaGenerator, *, primary: bool = False, annotated: bool = False
) -> None:
    """Draw the button in `place`, and adapt if it was pressed.

    With `annotated`, the annotators' labels count even if the sidebar has only the file's.
    """
    about = (
        "Fit a small model to this data set's labels, outside the test split, and measure it by "
        "cross-validation. The data set uses it only if it is clearly better."
    )
    pressed = place.button(
        "Adapt the model",
        "adapt",
        "This server is read-only." if is_read_only() else about,
        type="primary" if primary else "secondary",
        icon=":material/auto_fix_high:",
        disabled=is_read_only(),
        width="content" if annotated else "stretch",
    )
    if not pressed:
        return
    if annotated and selection.labels == ORIGINAL:
        selection = replace(selection, labels=MERGED)
    with attempt():
        with progress_bar() as progress:
            found = adapt(current_pipeline(), selection, progress, name=free_name(selection.data))
        _show(selection, found)


def adapted_card(pipeline: Pipeline) -> None:
    """Show the figures before and after adapting, if an adapted model is in use."""
    name, _ = pipeline.names
    if not pipeline.alone or (table := stored_figures(name)) is None:
        return
    st.subheader("What adapting gained", anchor=False)
    st.html(render("table", table=table))
    plain_text(
        f"{name} is {model_origin(name)}. In cross-validation each pair is "
        "scored by a model that was fitted on other pairs. The behavioural failures are "
        "on the tests that Behaviour makes from that data set.",
        "faint",
    )


def _show(selection: Selection, found: Adaptation) -> None:
    tell(" ".join([found.summary, found.outcome, *found.notes]))
    if not found.remembered:
        st.rerun()
    info = dataset_info(selection.data)
    url.go_to(
        "overview",
        preset=preset_named(info.preset).name,
        adapted=True,
        model=None,
        gbdt=None,
        neural=None,
        threshold=None,
        labels=selection.labels,
    )
