"""The data set, the models and α: chosen once, kept in the URL, and the same on every page."""

from typing import NoReturn
from weakref import WeakSet

import streamlit as st

from dqi_core.pairs.split import ALL
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.presets import usual_alpha
from dqi_core.pipeline.selection import Selection
from dqi_core.workspace.datasets import EXAMPLES
from pages.parts.shell.url import keep_in_url


def current_selection() -> Selection:
    """The pairs that the visitor has chosen in the sidebar."""
    selection: Selection = st.session_state["selection"]
    return selection


def current_pipeline() -> Pipeline:
    """The visitor's models. On a page without a slider of its own, α is what it last was."""
    pipeline: Pipeline = st.session_state["pipeline"]
    return pipeline.replace(alpha=st.session_state.get("last_alpha"))


def select(pipeline: Pipeline, selection: Selection) -> None:
    """Make these the visitor's choices. A change of models returns α to what suits them."""
    if st.session_state.get("pipeline", pipeline).names != pipeline.names:
        st.session_state["alpha"] = st.session_state["last_alpha"] = pipeline.alpha
    st.session_state.update(pipeline=pipeline, selection=selection)


def go_to(page: str, **choices: object) -> NoReturn:
    """Open a page with those values in the controls that have those keys."""
    # A control can be set only before it is drawn, so the choices wait for the next run.
    st.session_state["choices"] = choices
    if st.session_state["page"] == page:
        st.rerun()
    st.switch_page(f"pages/{page}.py")


def caught_up() -> WeakSet[object]:
    """The results that this visit has brought up to date. Clear it to look again."""
    found: WeakSet[object] = st.session_state.setdefault("caught_up", WeakSet())
    return found


def arrive_at(page: str) -> None:
    """Begin a run of the page whose script has that name, taking in what `go_to` chose."""
    st.session_state.setdefault("visits", 0)
    if st.session_state.setdefault("page", page) != page:
        st.session_state["visits"] += 1
        caught_up().clear()
        if "last_alpha" in st.session_state:  # each page draws a slider of its own
            st.session_state["alpha"] = st.session_state["last_alpha"]
    st.session_state["page"] = page
    st.session_state.update(choices := st.session_state.pop("choices", {}))
    for key in choices:  # Streamlit leaves the value of a control's first run out of the URL
        keep_in_url(key)


def alpha_slider() -> float:
    """Draw the slider, which starts at the α of the chosen models, and return its value."""
    if "alpha" not in st.session_state and "last_alpha" in st.session_state:  # it was hidden
        st.session_state["alpha"] = st.session_state["last_alpha"]
    alpha = st.session_state["last_alpha"] = st.slider(
        "α, the neural model's weight",
        0.0,
        1.0,
        usual_alpha(*current_pipeline().names),
        0.01,
        key="alpha",
        bind="query-params",
        help="At 0 the frame model ($P^G$) decides alone, and at 1 the neural model ($P^N$). In "
        "between, the probability is $P = α·P^N + (1 − α)·P^G$.",
    )
    return alpha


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
            own = f"These figures use your own threshold, **{pipeline.chosen_threshold:.3g}**."
            st.markdown(f":orange-background[{own}]")
    return current_selection()


def view_switch(views: list[str]) -> str:
    """Show a switch between a page's views, and return the chosen one. The URL keeps it."""
    view: str = st.segmented_control(
        "View",
        views,
        default=views[0],
        required=True,
        key="view",
        bind="query-params",
        label_visibility="collapsed",
    )
    return view


def scope(selection: Selection) -> str:
    """Name the selection's pairs for a sentence, as in “the test split of quora”."""
    data = "the model-labelled examples" if selection.data == EXAMPLES else selection.data
    return f"all of {data}" if selection.split == ALL else f"the {selection.split} split of {data}"
