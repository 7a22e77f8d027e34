"""The lesson: from what a duplicate is, through the paper's method, to today's models."""

import streamlit as st

from dqi_core.base.read_only import is_read_only
from pages.parts.lesson import (
    challenge,
    frame_matching,
    the_alignment,
    the_blend,
    the_default_models,
    the_trees,
    two_problems,
    what_a_frame_is,
    what_the_network_sees,
    where_it_fails,
    why_embeddings_blur,
    why_entities,
    why_overlap_misleads,
    word_matching,
)
from pages.parts.shell import controls, url
from pages.parts.widgets.components import ask_to_reveal, revealed
from pages.parts.widgets.text import attempt

STEPS = {
    "problems": ("Two problems", two_problems),
    "overlap": ("Why counting words fails", why_overlap_misleads),
    "frames": ("What a frame is", what_a_frame_is),
    "entities": ("Why names are added", why_entities),
    "frame-matching": ("Matching frames", frame_matching),
    "word-matching": ("Matching words", word_matching),
    "trees": ("The frame model", the_trees),
    "network": ("The neural model", what_the_network_sees),
    "embeddings": ("When like words mislead", why_embeddings_blur),
    "alpha": ("Blending the two models", the_blend),
    "failures": ("Where the paper's method fails", where_it_fails),
    "roles": ("Lining up the roles", the_alignment),
    "default": ("The models that Compare uses", the_default_models),
    "challenge": ("Your turn", challenge),
}
NAMES = list(STEPS)
TITLES = {name: f"{number}. {STEPS[name][0]}" for number, name in enumerate(NAMES, start=1)}


def _turn_to(place: int) -> None:
    url.put(step=NAMES[place])
    ask_to_reveal()


def _back_and_next(place: int, where: str) -> None:
    """Draw the two buttons that move through the steps."""
    for label, target in (("Back", place - 1), ("Next", place + 1)):
        st.button(
            label,
            f"{label}_{where}",
            type="primary" if label == "Next" else "secondary",
            disabled=not 0 <= target < len(NAMES),
            on_click=_turn_to,
            args=(target,),
        )


with revealed(), st.container(horizontal=True, vertical_alignment="center", key="lesson_heading"):
    title = st.empty()
    step = controls.select(
        "Step",
        "step",
        NAMES,
        format_func=TITLES.__getitem__,
        label_visibility="collapsed",
        width=260,
    )
    title.title(TITLES[step], anchor=False)
    _back_and_next(place := NAMES.index(step), "top")
st.progress((place + 1) / len(NAMES))

with st.container(key="lesson"), attempt():
    STEPS[step][1]()
with st.container(horizontal=True):
    _back_and_next(place, "foot")
if step == NAMES[-1] and not is_read_only():
    label = "For teachers: make a quiz or a hand-out of your own pairs"
    st.page_link("pages/collections.py", label=label, icon=":material/quiz:")
