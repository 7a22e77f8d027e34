"""The queue of questions to parse, on the Label page."""

from functools import partial

import streamlit as st

from dqi_core.annotation import parse_queues
from dqi_core.annotation.adapt_parser import ParserAdaptation, adapt_parser, take_back
from dqi_core.annotation.assignments import ASSIGNED, assigned_to
from dqi_core.annotation.parse_queues import ONE_UNIT, QUEUES, SEARCH, ParseQueue, ParsingSession
from dqi_core.base.wording import count
from dqi_core.corpus.search.result import SearchResult
from dqi_core.drawing.html import render
from dqi_core.pipeline.selection import Selection
from dqi_core.workspace.adapted_parsers import adapted_parser, set_adapted_parser
from dqi_core.workspace.datasets import dataset_info
from pages.parts.parse_agreement import others_parses
from pages.parts.parse_card import parse_card
from pages.parts.shell import controls, url
from pages.parts.shell.selection import current_pipeline
from pages.parts.widgets.notices import acting, progress_bar, tell
from pages.parts.widgets.scores import frame_study, ready_scores
from pages.parts.widgets.text import attempt, notes, plain_text

_WANTED = {ONE_UNIT: ("Lexical unit", "pick up.v"), SEARCH: ("Query", "Commerce_buy.Goods~car")}
_STARTS = "The parser's", "Nothing"


def parsing(selection: Selection, who: str) -> None:
    """The card with the next question, and beside it the choice of queue."""
    work, side = st.columns([5, 2], gap="large")
    with side:
        has_share = bool(assigned_to(who, selection.data, "parses"))
        name, wanted = queue_choice([ASSIGNED, *QUEUES] if has_share else [*QUEUES, ASSIGNED])
        start = controls.switch("Start from", "start", _STARTS)
        st.caption(
            "Your parse is your own, and counts once you accept it. Names and dates are marked for "
            "you. To say that a role is not expressed, mark it, and type DNI, INI, CNI or INC."
        )
        _adapting(selection.data)
    with work, attempt():
        if name in _WANTED and not wanted:
            plain_text(f"Type a {_WANTED[name][0].lower()} beside this, to fill the queue.", "note")
            return
        source = current_pipeline().corrected_source
        learnt = [word.key for word in source.learnt]
        version = dataset_info(selection.data).version, learnt, url.arrivals()
        key = name, wanted, selection, who, start, version, has_share
        making = st.container()  # always one element, so that the card keeps its place and state
        if st.session_state.get("parsing_key") != key:  # so that parsing cannot reorder the queue
            with making:
                queue = chosen_queue(name, wanted, selection, who)
            session = ParsingSession(who, queue.texts, source, from_nothing=start != _STARTS[0])
            st.session_state.update(parsing=(session, queue.notes), parsing_key=key)
        _card(*st.session_state["parsing"])


def queue_choice(names: list[str]) -> tuple[str, str]:
    """Draw the choice among those queues. Returns its name, and its unit or query if it has one."""
    name = controls.select("Queue", "questions_from", names)
    if name not in _WANTED:
        return name, ""
    label, example = _WANTED[name]
    key = label.lower().replace(" ", "_")
    return name, controls.text(label, key, placeholder=example).strip()


def chosen_queue(name: str, wanted: str, selection: Selection, who: str) -> ParseQueue:
    """Make that queue, with a progress bar. A search covers the pairs that are scored so far."""

    def search(query: str) -> SearchResult:
        return SearchResult(query, frame_study(selection, ready_scores(selection)).search_index)

    source = current_pipeline().corrected_source
    with progress_bar() as progress:
        return parse_queues.parse_queue(
            name, selection.data, who, source, wanted=wanted, search=search, progress=progress
        )


@attempt()
def _adapting(data: str) -> None:
    """The button that teaches the parser, and what it has learnt so far."""
    parser = adapted_parser(data)
    about = "Teach this data set's parser the words that people have corrected, and measure it."
    if st.button("Adapt the parser", "adapt_parser", about, icon=":material/auto_fix_high:"):
        with progress_bar() as progress:
            found = adapt_parser(data, progress)
        tell(
            " ".join([found.summary, *found.notes]), undo=partial(set_adapted_parser, data, parser)
        )
        st.rerun()
    if parser:
        found = ParserAdaptation(parser)
        plain_text(found.summary, "faint")
        st.html(render("table", table=found.cells()))
        done, again = (
            f"{data} has the usual parser again.",
            partial(set_adapted_parser, data, parser),
        )
        back = acting(take_back, data, done=done, undo=again)
        st.button("Take it back", on_click=back, type="tertiary", icon=":material/undo:")


@st.fragment
@attempt()
def _card(session: ParsingSession, remarks: list[str]) -> None:
    done, total = session.position.progress
    st.progress(done / (total or 1), f"{done:,} of {count(total, 'question')} done")
    with st.container():  # always one element, so that the card keeps its state
        if session.parse is None:
            state = "finished. Choose another, or go back" if total else "empty. Choose another"
            plain_text(f"This queue is {state}.", "note")
    parse_card(session)
    if session.is_done:
        plain_text("You have parsed this question already.", "faint")
    notes(remarks)
    if session.parse:
        others_parses(session.parse, session.who)
