"""The lesson: from what a duplicate is, through the paper's method, to today's models."""

import streamlit as st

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
TITLES = [f"{number}. {title}" for number, (title, _) in enumerate(STEPS.values(), start=1)]


def _turn_to(place: int) -> None:
    # The chooser is not bound to the URL, which would then hold a step's title and not its name.
    st.query_params["step"] = NAMES[place]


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


step = st.query_params.get("step", "")
place = NAMES.index(step) if step in STEPS else 0
with st.container(horizontal=True, vertical_alignment="center", key="lesson_heading"):
    st.title(TITLES[place], anchor=False)
    chooser = f"chooser_{place}"
    st.selectbox(
        "Step",
        TITLES,
        place,
        key=chooser,
        on_change=lambda: _turn_to(TITLES.index(st.session_state[chooser])),
        label_visibility="collapsed",
        width=260,
    )
    _back_and_next(place, "top")
st.progress((place + 1) / len(NAMES))

st.session_state["lesson_step"] = NAMES[place]
with st.container(key="lesson"), attempt():
    STEPS[NAMES[place]][1]()
with st.container(horizontal=True):
    _back_and_next(place, "foot")
