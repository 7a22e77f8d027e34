"""The lower half of Compare: four views of the pair, and what can be done with it."""

from dataclasses import replace
from functools import partial

import streamlit as st

from dqi_core.base.ids import pair_id
from dqi_core.comparison import pictures, tables
from dqi_core.comparison.compare import Comparison
from dqi_core.comparison.exports import FORMATS, TABLES, exported
from dqi_core.comparison.pictures import vector_bars
from dqi_core.drawing import html
from dqi_core.drawing.symbols import meaning
from dqi_core.matching.alternation import alternations
from dqi_core.workspace import judgements
from dqi_core.workspace.datasets import dataset_info, label_in
from dqi_core.workspace.judgements import CAUSES, Judgement, Verdict
from pages.parts.annotation.annotator import annotator
from pages.parts.comparison import reasons
from pages.parts.comparison.parse_editor import parse_editor
from pages.parts.shell.selection import current_selection, view_switch
from pages.parts.widgets.collecting import collect_one
from pages.parts.widgets.framenet import frame_reference
from pages.parts.widgets.notices import acting
from pages.parts.widgets.text import attempt, plain_text

_ROLES, _VECTORS, _DECIDED, _WHAT_IF = "Roles", "Mᴿ and Mᴸ", "What decided it", "What if…"


def follow_older_links() -> None:
    """The first release's links name some views as tools, and give b with no view."""
    tool = st.query_params.get("tool")
    if tool == _WHAT_IF:
        st.session_state["view"] = _WHAT_IF
    elif tool in reasons.PROBES:
        st.session_state.update(view=_DECIDED, probe=tool)
    elif "b" in st.query_params and "view" not in st.session_state:
        st.session_state["view"] = st.query_params.get("view", _VECTORS)


def views_and_tools(ours: Comparison, shown: Comparison, *, brief: bool) -> None:
    """Draw the chosen view of `shown`, and the tools that label, correct or collect `ours`.

    The two differ if `shown` has the paper's parse, which can be studied but not corrected.
    """
    tools = {"Label it": _label_it, "Correct the parse": parse_editor, "Collect it": _collect_it}
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        view = view_switch([_ROLES, _VECTORS, _DECIDED, _WHAT_IF])
        actions = st.container(horizontal=True, width="content", vertical_alignment="center")
    tool = actions.pills(
        "Tools", list(tools), key="tool", bind="query-params", label_visibility="collapsed"
    )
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
            roles(shown, brief=brief)
        else:
            views = {_VECTORS: vectors, _DECIDED: reasons.what_decided_it}
            views.get(view, reasons.what_if)(shown)


def _texts(comparison: Comparison) -> tuple[str, str]:
    return comparison.parses[0].text, comparison.parses[1].text


def _label_it(comparison: Comparison) -> None:
    _label_pair(*_texts(comparison))


def _collect_it(comparison: Comparison) -> None:
    collect_one(*_texts(comparison), label_in(current_selection().data, *_texts(comparison)))


def roles(comparison: Comparison, *, brief: bool) -> None:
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
    bias = right.slider(
        "$b$, the bias of equation 12",
        0.0,
        2.0,
        1.0,
        0.1,
        key="b",
        bind="query-params",
        help=meaning("b"),
    )
    return replace(comparison, bias=bias)


def vectors(comparison: Comparison) -> None:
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
