"""The list that a pair was opened from, so that Compare can step through it."""

import pandas as pd
import streamlit as st

from pages.parts.text import say


def show_pair(first: str, second: str) -> None:
    st.session_state["q1"], st.session_state["q2"] = first, second


def start_trail(pairs: pd.DataFrame, position: int) -> None:
    """`pairs` has question1, question2, and the label in words."""
    st.session_state["trail"] = (pairs, position)
    show_pair(*pairs.iloc[position][["question1", "question2"]])


def previous_and_next(first: str, second: str) -> None:
    """Shown for as long as the pair in view is the list's."""
    pairs, position = st.session_state.get("trail", (None, 0))
    if pairs is None:
        return
    row = pairs.iloc[position]
    # A text box drops line breaks.
    if _squeezed(row["question1"], row["question2"]) != _squeezed(first, second):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        for title, icon, step in (("Previous", "chevron_left", -1), ("Next", "chevron_right", 1)):
            st.button(
                title,
                icon=f":material/{icon}:",
                type="tertiary",
                disabled=not 0 <= position + step < len(pairs),
                on_click=start_trail,
                args=(pairs, position + step),
            )
        label = f"labelled {row['label']}" if pd.notna(row["label"]) else "no label"
        say(f"Pair {position + 1:,} of {len(pairs):,}, {label}", "faint")


def _squeezed(*questions: str) -> set[str]:
    return {"".join(question.split()) for question in questions}
