"""The data set, the models and α: chosen once, kept in the URL, and the same on every page."""

from weakref import WeakSet

import streamlit as st

from dqi_core.pairs.split import ALL
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.selection import Selection
from dqi_core.workspace.datasets import EXAMPLES
from pages.parts.shell import controls, url


def current_selection() -> Selection:
    """The pairs that the visitor has chosen in the sidebar."""
    selection: Selection = st.session_state["selection"]
    return selection


def current_pipeline() -> Pipeline:
    """The visitor's models, at their α."""
    pipeline: Pipeline = st.session_state["pipeline"]
    return pipeline.replace(alpha=url.number("alpha", 0, 1))


def select(pipeline: Pipeline, selection: Selection) -> None:
    """Make these the visitor's choices. A change of models returns α to what suits them."""
    url.reset_on_change("alpha", pipeline.names)
    st.session_state.update(pipeline=pipeline, selection=selection)


def caught_up() -> WeakSet[object]:
    """The results that this visit has brought up to date. Clear it to look again."""
    found: WeakSet[object] = st.session_state.setdefault("caught_up", WeakSet())
    return found


def alpha_slider() -> float:
    """Draw the slider, which starts at the α of the chosen models, and return its value."""
    return controls.slider(
        "α, the neural model's weight",
        "alpha",
        st.session_state["pipeline"].alpha,
        (0.0, 1.0),
        0.01,
        help="At 0 the frame model ($P^G$) decides alone, and at 1 the neural model ($P^N$). In "
        "between, the probability is $P = α·P^N + (1 − α)·P^G$.",
    )


def page_title(title: str, about: str) -> None:
    """Show a page's title, with a caption that says what the page is for."""
    st.title(title, anchor=False)
    st.caption(about)


def page_heading(title: str, about: str, *, uses_scores: bool = True) -> Selection:
    """The page's title, with α and any changed threshold beside it if they change the page.

    Returns the pairs that the page is about.
    """
    pipeline = current_pipeline()
    left, right = st.columns([5, 2], gap="large", vertical_alignment="center")
    with left:
        page_title(title, about)
    with right:
        if uses_scores and not pipeline.alone:
            alpha_slider()
    with left:
        if uses_scores and pipeline.chosen_threshold is not None:
            own = f"These figures use your own threshold, **{pipeline.chosen_threshold:g}**."
            st.markdown(f":orange-background[{own}]")
    return current_selection()


def view_switch(views: list[str]) -> str:
    """Show a switch between a page's views, and return the chosen one. The URL keeps it."""
    return controls.switch("View", "view", views, label_visibility="collapsed", wrap=True)


def scope(selection: Selection) -> str:
    """Name the selection's pairs for a sentence, as in “the test split of quora”."""
    data = "the model-labelled examples" if selection.data == EXAMPLES else selection.data
    return f"all of {data}" if selection.split == ALL else f"the {selection.split} split of {data}"
