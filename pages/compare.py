"""Two questions: the verdict, the views that explain it, and the tools for the pair."""

from dataclasses import replace
from functools import partial

import streamlit as st

from dqi_core.base.ids import pair_id
from dqi_core.comparison import pictures, tables
from dqi_core.comparison.compare import Comparison
from dqi_core.comparison.exports import FORMATS, TABLES, exported
from dqi_core.comparison.paper_examples import AIRPORT_AND_PARK
from dqi_core.comparison.pictures import vector_bars
from dqi_core.drawing import frame_layout, html
from dqi_core.drawing.symbols import meaning
from dqi_core.matching.alternation import alternations
from dqi_core.workspace import judgements
from dqi_core.workspace.datasets import dataset_info, label_in
from dqi_core.workspace.judgements import CAUSES, Judgement, Verdict
from pages.parts.annotator import annotator
from pages.parts.parse_editor import parse_editor
from pages.parts.questions import compared, question_boxes
from pages.parts.reasons import what_decided_it, what_if
from pages.parts.shell import controls
from pages.parts.shell.selection import (
    alpha_slider,
    current_pipeline,
    current_selection,
    view_switch,
)
from pages.parts.widgets.collecting import collect_one
from pages.parts.widgets.framenet import frame_reference
from pages.parts.widgets.notices import acting
from pages.parts.widgets.text import attempt, plain_text

_ROLES, _VECTORS, _DECIDED, _WHAT_IF = "Roles", "Mᴿ and Mᴸ", "What decided it", "What if…"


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
    _views_and_tools(replace(ours, alpha=shown.alpha), shown, brief=brief)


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
        papers = {first, second} == set(AIRPORT_AND_PARK) and controls.toggle(
            "The paper's parse",
            "paper",
            help="Use the paper's own parse of this pair, from its Table 1.",
        )
        shown = compared(first, second, papers_parse=True) if papers else ours
        whole = frame_layout.is_abridged(*shown.parses) and controls.toggle(
            "Full tables",
            "full",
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


def _views_and_tools(ours: Comparison, shown: Comparison, *, brief: bool) -> None:
    """Draw the chosen view of `shown`, and the tools that label, correct or collect `ours`.

    The two differ if `shown` has the paper's parse, which can be studied but not corrected.
    """
    tools = {"Label it": _label_it, "Correct the parse": parse_editor, "Collect it": _collect_it}
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        view = view_switch([_ROLES, _VECTORS, _DECIDED, _WHAT_IF])
        actions = st.container(horizontal=True, width="content", vertical_alignment="center")
    with actions:
        tool = controls.switch_or_none("Tools", "tool", tools, label_visibility="collapsed")
    with st.container():  # always one element, so that the view below keeps its state
        if tool:
            with st.container(border=True), attempt():
                tools[tool](ours)
    if view == _VECTORS:
        shown = _with_chosen_bias(shown)
    with actions:
        _export_menu(shown)
    with attempt():
        if view == _ROLES:
            _roles(shown, brief=brief)
        elif view == _VECTORS:
            _vectors(shown)
        elif view == _DECIDED:
            what_decided_it(shown, ours)
        else:
            what_if(shown, ours)


def _texts(comparison: Comparison) -> tuple[str, str]:
    return comparison.parses[0].text, comparison.parses[1].text


def _label_it(comparison: Comparison) -> None:
    _label_pair(*_texts(comparison))


def _collect_it(comparison: Comparison) -> None:
    collect_one(*_texts(comparison), label_in(current_selection().data, *_texts(comparison)))


def _roles(comparison: Comparison, *, brief: bool) -> None:
    """The alignment, which the explanation is written from."""
    st.html(pictures.role_table(*comparison.parses, brief=brief))
    for found in alternations(*comparison.parses):
        plain_text(found.in_words(), "faint")
    if comparison.tags:
        plain_text(f"Browse and Slices tag this pair: {', '.join(comparison.tags)}.", "faint")
    with st.expander("What FrameNet says about these frames and their roles"):
        frame_reference(comparison.parses, "reference")
    with st.expander("The parser's confidence, and the frames that came next"):
        for number, parse in enumerate(comparison.parses, start=1):
            plain_text(f"Question {number}, parsed by {parse.made_by}", "faint")
            st.html(html.render("table", table=tables.frames(parse)))


def _with_chosen_bias(comparison: Comparison) -> Comparison:
    """Say how the vectors are computed, and return the comparison with the slider's b."""
    left, right = st.columns([8, 3], gap="large", vertical_alignment="center")
    left.caption(
        "These are the paper's matching vectors. What both questions have gets its Jaccard "
        "similarity (shared members over all members) plus $b$, and what only one has gets −1. A "
        "model keeps the $b$ that it was trained with, so the slider changes no probability."
    )
    with right:
        label = "$b$, the bias of equation 12"
        bias = controls.slider(label, "b", 1.0, (0.0, 2.0), 0.1, help=meaning("b"))
    return replace(comparison, bias=bias)


def _vectors(comparison: Comparison) -> None:
    """M^R and M^L side by side, then M^E and the word overlap rate."""
    about = {
        tables.FRAME_VECTOR: "do a frame's words agree? (the paper's Table 2)",
        tables.WORD_VECTOR: "do a word's frames agree? (the paper's Table 3)",
        tables.ROLE_VECTOR: "do a role's words agree? (not in the paper)",
    }
    places = [*st.columns(2, gap="medium"), st.container()]
    for place, (vector, question) in zip(places, about.items(), strict=True):
        place.markdown(f"$M^{vector.letter}$: {question}")
        place.html(vector_bars(vector.table(comparison), comparison.bias))
    plain_text(f"WOR is {comparison.wor:.2f}. {meaning('WOR')}.", "faint")


def _label_pair(first: str, second: str) -> None:
    """Draw the controls that label a pair. Each is bound to it, and saves before the next run."""
    if not (who := annotator()):
        return
    data, pair = current_selection().data, pair_id(first, second)
    mine = judgements.judgement_of(data, who, pair)
    given, note, cause = (mine.verdict, mine.note, mine.cause) if mine else (None, "", "")
    note_key, cause_key = f"note_{data}_{pair}_{note}", f"cause_{data}_{pair}_{cause}"
    version = dataset_info(data).version

    def save_note() -> None:
        said = st.session_state[note_key].strip(), st.session_state[cause_key] or ""
        judgements.keep_note(data, who, (first, second), *said, version=version)

    def save_label(verdict: Verdict) -> None:
        now = judgements.judgement_of(data, who, pair)  # a note may have come with this click
        said = now.model_dump(include={"note", "cause"}) if now else {}
        label = Judgement(question1=first, question2=second, verdict=verdict, **said)
        judgements.judge(data, who, label, version=version)

    undo = acting(partial(judgements.undo, data, who, version=version, subject=pair))
    left, right = st.columns([2, 1])
    left.text_input("Note", note, 2_000, note_key, on_change=acting(save_note))
    causes = list(dict.fromkeys(filter(None, [*CAUSES, cause])))
    right.selectbox(
        "Error cause",
        causes,
        causes.index(cause) if cause else None,
        key=cause_key,
        accept_new_options=True,
        on_change=acting(save_note),
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        for verdict in ("duplicate", "not duplicate", "unsure"):
            st.button(
                verdict.capitalize(),
                f"{verdict}_{pair}",
                type="primary" if verdict == given else "secondary",
                on_click=acting(save_label, verdict),
            )
        if given:
            st.button(
                "Undo", f"undo_{pair}", on_click=undo, type="tertiary", icon=":material/undo:"
            )
            plain_text(f"Saved in {data}: {given}.", "faint")


def _export_menu(comparison: Comparison) -> None:
    """A choice of table and format, and one button."""
    with st.popover("Export", icon=":material/download:"):
        stem = TABLES[st.radio("Table", list(TABLES), key="export_table")]
        suffix = FORMATS[st.radio("Format", list(FORMATS), key="export_format", horizontal=True)]
        st.download_button(
            "Download",
            lambda: exported(comparison, stem, suffix),
            f"{stem}.{suffix}",
            key="download",
            on_click="ignore",
            type="primary",
        )


_page()
