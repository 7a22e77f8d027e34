"""Adding lexical units to a data set, stopping wrong ones, and undoing either."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from dqi_core.corpus.look_up import unit_of_words
from dqi_core.corpus.unit_effects import effect_of
from dqi_core.frames.lexical_units import LexicalUnit
from dqi_core.frames.lexicon import bundled_lexicon
from dqi_core.frames.parse import Frame, Parse
from dqi_core.pipeline.parsing import with_units
from dqi_core.workspace import corrections
from dqi_core.workspace.lexical_units import add_unit, lexical_units, remove_unit, unit_authors
from pages.parts.shell.selection import current_selection
from pages.parts.widgets.notices import acting, tell
from pages.parts.widgets.text import attempt, plain_text


def unit_form(
    data: str,
    who: str,
    key: str,
    name: str = "",
    frame: str | None = None,
    *,
    then: Callable[[LexicalUnit], None] = lambda _: None,
) -> None:
    """Draw the form that adds or stops a lexical unit, starting at that `name` and `frame`.

    `then` is called with the unit once it is stored.
    """
    frames = sorted(bundled_lexicon().frames)
    with st.form(f"unit_{key}_{name}_{frame}", border=False):
        name = st.text_input(
            "Lexical unit",
            name,
            placeholder="antibiotic.n",
            help="The dictionary form of a word or phrase, and n, v, a, adv or prep.",
        )
        start = frames.index(frame) if frame in frames else None
        frame = st.selectbox("Its frame", frames, start, placeholder="Type to search")
        with st.container(horizontal=True):
            added = st.form_submit_button("Always evoke it", type="primary")
            stopped = st.form_submit_button("Never evoke it")
        if (added or stopped) and not frame:
            plain_text("Choose a frame first.", "error")
        elif (added or stopped) and frame:
            with attempt():
                earlier = lexical_units(data)
                add_unit(data, unit := LexicalUnit.of(name, frame, stopped=stopped), who)
                then(unit)
                with st.spinner("Reading the questions that have it"):
                    effect = effect_of(unit, data, earlier)
                undo = partial(remove_unit, data, unit)
                tell(f"In {data}, {unit.in_words()}. {effect}", undo=undo)
                st.rerun()


def unit_form_for_words(
    parse: Parse, words: Sequence[int], frame: Frame | None, who: str, key: str
) -> None:
    """Draw `unit_form` in the parse editor, for some of a question's words and their frame."""

    def change_this_too(unit: LexicalUnit) -> None:
        # Units leave a corrected parse alone, but this is the question that the user meant.
        if corrections.own_parse(parse.text, who):
            corrections.correct(parse, with_units([parse], [unit])[0], who)

    data = current_selection().data
    name = unit_of_words(parse, words, frame.lexical_unit if frame else None)
    plain_text(f"For every question of {data}", "faint")
    unit_form(data, who, key, name, frame.frame if frame else None, then=change_this_too)


def own_units(data: str, *, can_undo: bool) -> None:
    """List the data set's own lexical units, the newest first."""
    for unit, who in reversed(unit_authors(data).items()):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            plain_text(f"{unit.in_words()} ({who})")
            if can_undo:
                done, again = f"Removed {unit.name}.", partial(add_unit, data, unit, who)
                st.button(
                    "Undo",
                    f"remove_unit_{unit.name}_{unit.frame}",
                    on_click=acting(remove_unit, data, unit, done=done, undo=again),
                    type="tertiary",
                    icon=":material/undo:",
                )
