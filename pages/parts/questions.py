"""Typing or picking two questions, and comparing them with this visit's corrections."""

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

import streamlit as st

from dqi_core.base.read_only import is_read_only
from dqi_core.comparison.compare import Comparison, NoPrediction, compare
from dqi_core.comparison.paper_examples import AIRPORT_AND_PARK, POPULOUS_STATE, paper_parses
from dqi_core.frames.formats import to_json
from dqi_core.frames.parse import CHECKED, CORRECTED, Parse
from dqi_core.frames.transfer import parses_for
from dqi_core.pairs.labels import label_names
from dqi_core.pipeline.parsing import ParseSource
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.workspace import corrections as stored
from dqi_core.workspace.catalogue import is_live, model_digest
from dqi_core.workspace.datasets import EXAMPLES, pairs_of
from pages.parts.annotator import known_annotator
from pages.parts.shell import controls, url
from pages.parts.shell.selection import current_pipeline, current_selection
from pages.parts.widgets.pair_list import as_listed, previous_and_next, show_pair, start_trail

_FROM_THE_PAPER = {
    "The paper: airport or park": AIRPORT_AND_PARK,
    "The paper: the most populous state": POPULOUS_STATE,
}
EDITOR = "Correct the parse"
_ANY = "Any pair of the data set"


def question_boxes() -> tuple[str, str]:
    """Draw the two boxes and the examples, and return the questions."""
    with st.container(horizontal=True, vertical_alignment="bottom", key="questions"):
        first = controls.text("Question 1", "q1", AIRPORT_AND_PARK[0])
        st.button("⇄", help="Swap the questions", on_click=_swap)
        second = controls.text("Question 2", "q2", AIRPORT_AND_PARK[1])
        kinds = sorted(map(str.capitalize, set(pairs_of(EXAMPLES)["shows"])))
        st.menu_button("Examples", [*_FROM_THE_PAPER, *kinds, _ANY], key="example", on_click=_pick)
    first, second = as_listed(first, second)
    with st.container():  # always one element, so that what follows keeps its place and state
        previous_and_next(first, second)
    return first, second


def compared(
    first: str, second: str, *, papers_parse: bool = False, corrections: bool = True
) -> Comparison:
    """Compare two questions with the visitor's models, through a cache that all visitors share.

    If a table of predictions lacks the pair, the preset's model takes its place.
    """
    pipeline = current_pipeline().replace(corrections=corrections)
    source = pipeline.source
    if corrections:
        source = _as_the_visitor_sees(source, (first, second))
    if papers_parse:
        source = source.preferring(parses_for((first, second), paper_parses()))
    parses = source.overrides((first, second))

    def using(gbdt: str, neural: str) -> Comparison:
        versions = model_digest(gbdt), model_digest(neural), [*map(to_json, parses.values())]
        return _compare(first, second, (gbdt, neural), pipeline.chosen_threshold, versions, parses)

    try:
        return using(*pipeline.names)
    except NoPrediction:
        slots = zip(pipeline.names, Pipeline(st.session_state["preset"]).names, strict=True)
        return using(*(name if is_live(name) else fallback for name, fallback in slots))


def _as_the_visitor_sees(source: ParseSource, texts: Sequence[str]) -> ParseSource:
    """Their own parse stands where none counts. In the editor, other people's are hidden."""
    if is_read_only():
        return source.preferring(VisitCorrections().corrected_parses())
    who = known_annotator()
    own = {text: parse for text in texts if (parse := stored.own_parse(text, who))}
    editing = url.get("tool") == EDITOR
    return replace(source, corrected=own if editing else {**own, **source.corrected})


@st.cache_resource(max_entries=200, show_spinner="Parsing and scoring")
def _compare(
    first: str,
    second: str,
    models: tuple[str, str],
    threshold: float | None,
    versions: object,
    _parses: dict[str, Parse],
) -> Comparison:
    """`versions` is only part of the cache's key. It names the models and the parses."""
    pipeline = Pipeline(gbdt=models[0], neural=models[1], threshold=threshold)
    return compare(pipeline.with_source(ParseSource(corrected=_parses)), first, second)


def _swap() -> None:
    show_pair(url.get("q2", AIRPORT_AND_PARK[1]), url.get("q1", AIRPORT_AND_PARK[0]))


def _pick() -> None:
    choice, selection = st.session_state["example"], current_selection()
    if choice in _FROM_THE_PAPER:
        show_pair(*_FROM_THE_PAPER[choice])
        return
    if choice == _ANY:
        pairs = pairs_of(selection.data, selection.split)
        pairs = pairs[pairs["problem"] == ""]
    else:
        pairs = pairs_of(EXAMPLES)
        pairs = pairs[pairs["shows"] == choice.lower()]
    if len(pairs):
        position = random.randrange(len(pairs)) if choice == _ANY else 0
        start_trail(pairs.assign(label=label_names(pairs["label"])), position)


class Corrections(Protocol):
    """What the parse editor needs of a store of corrections, such as `workspace.corrections`."""

    def correct(self, shown: Parse, edited: Parse, who: str, *, checked: bool = False) -> None: ...
    def own_parse(self, text: str, who: str) -> Parse | None: ...
    def revert(self, text: str, who: str) -> None: ...
    def step_back(self, text: str, who: str) -> None: ...
    def has_history(self, text: str, who: str) -> bool: ...
    def last_corrected(self, texts: Sequence[str], who: str) -> str | None: ...


class VisitCorrections:
    """Corrections to parses that last for one visit, and are not stored in the workspace."""

    @property
    def _history(self) -> dict[str, list[Parse | None]]:
        history: dict[str, list[Parse | None]] = st.session_state.setdefault("visit_parses", {})
        return history

    def corrected_parses(self) -> dict[str, Parse]:
        return {text: last for text, past in self._history.items() if past and (last := past[-1])}

    def correct(self, shown: Parse, edited: Parse, who: str, *, checked: bool = False) -> None:
        signed = replace(edited, made_by=(CHECKED if checked else CORRECTED) + who)
        self._history[shown.text] = [*self._history.pop(shown.text, []), signed]  # now the last

    def own_parse(self, text: str, who: str) -> Parse | None:
        return self.corrected_parses().get(text)

    def revert(self, text: str, who: str) -> None:
        self._history[text].append(None)

    def step_back(self, text: str, who: str) -> None:
        self._history[text].pop()

    def has_history(self, text: str, who: str) -> bool:
        return bool(self._history.get(text))

    def last_corrected(self, texts: Sequence[str], who: str) -> str | None:
        return next((text for text in reversed(self._history) if text in texts), None)
