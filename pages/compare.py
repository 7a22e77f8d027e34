"""Two questions: the verdict, and why."""

from dataclasses import replace

import streamlit as st

from dqi_core.comparison import pictures
from dqi_core.comparison.compare import Comparison
from dqi_core.comparison.paper_examples import AIRPORT_AND_PARK
from dqi_core.drawing import frame_layout, html
from pages.parts.comparison import workbench
from pages.parts.comparison.questions import compared, question_boxes
from pages.parts.shell.selection import alpha_slider, current_pipeline
from pages.parts.widgets.text import attempt, plain_text


@st.fragment  # a new pair then leaves the sidebar alone
@attempt()
def _page() -> None:
    _introduction()
    ours = compared(*question_boxes())

    # Laid out first and filled later, because the switches under the frames shape what is above.
    verdict_area, frames = st.container(), st.container()
    shown, brief = _legend_and_switches(ours)
    with verdict_area:
        shown = _verdict(shown)
    with frames:
        _frame_tables(shown, ours, brief=brief)
    workbench.views_and_tools(replace(ours, alpha=shown.alpha), shown, brief=brief)


def _introduction() -> None:
    """One line on what the app does, and the way to the lesson."""
    with st.container(horizontal=True, vertical_alignment="center", key="introduction"):
        st.subheader("Do these two questions ask the same thing, and why?", anchor=False)
        st.page_link("pages/learn.py", label="New here? Take the lesson", icon=":material/school:")


def _verdict(comparison: Comparison) -> Comparison:
    """Draw the verdict with α beside it, and return the comparison at that α."""
    pipeline = current_pipeline()
    with st.container(border=True, gap="xsmall"):
        with st.container(
            horizontal=True, vertical_alignment="center", gap="medium", key="verdict"
        ):
            scale = st.container()
            if not pipeline.alone:
                with st.container(width=230):
                    comparison = replace(comparison, alpha=alpha_slider())
        own_threshold = pipeline.chosen_threshold is not None
        scale.html(pictures.verdict(comparison, own_threshold=own_threshold))
        plain_text(comparison.explanation, "lead")
        notes = comparison.notes + [
            f"{name} has no prediction for this pair, so a bundled model stands in."
            for name in sorted(set(pipeline.names) - {comparison.gbdt, comparison.neural})
        ]
        if notes:
            plain_text(" ".join(notes), "note")
    return comparison


def _legend_and_switches(ours: Comparison) -> tuple[Comparison, bool]:
    """Draw the legend and its switches.

    Returns the comparison to show, which may have the paper's parse, and whether to be brief.
    """
    first, second = (parse.text for parse in ours.parses)
    with st.container(horizontal=True, vertical_alignment="center", key="legend"):
        st.caption(
            "A **frame** is a kind of situation. Its **target** (filled) calls it to mind, and "
            "other words play its **roles** (tinted, and outlined where they differ). Frames that "
            "correspond share a colour."
        )
        papers = {first, second} == set(AIRPORT_AND_PARK) and st.toggle(
            "The paper's parse",
            key="paper",
            bind="query-params",
            help="Use the paper's own parse of this pair, from its Table 1.",
        )
        shown = compared(first, second, papers_parse=True) if papers else ours
        whole = frame_layout.is_abridged(*shown.parses) and st.toggle(
            "Full tables",
            key="full",
            bind="query-params",
            help="Show every frame in a table, with those that prepositions evoke.",
        )
    return shown, not whole


def _frame_tables(shown: Comparison, ours: Comparison, *, brief: bool) -> None:
    """Both questions' frames. If the paper's parse is on show, our parser's follows it."""
    st.html(html.frame_tables(*shown.parses, brief=brief))
    if shown.parses != ours.parses:
        st.caption(
            "The page now uses the paper's parse, above. It came from another parser, SEMAFOR, and "
            "gives *park* the frame Buildings. In FrameNet 1.7 *park* evokes Locale\\_by\\_use, so "
            "no parser trained on it can agree. This is our parse:"
        )
        st.html(html.frame_tables(*ours.parses, brief=brief))


_page()
