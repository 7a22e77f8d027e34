"""Two questions: the verdict, and why."""

import streamlit as st

from pages.parts import comparison as panels
from pages.parts.questions import compared, question_boxes

questions = question_boxes()

# The panels are laid out first and filled later, because controls lower down shape those above.
verdict, frames, paper, roles, vectors = (st.container() for _ in range(5))
with paper:
    comparison = panels.ours_or_the_papers(compared(*questions))
with verdict:
    panels.verdict(comparison)
with frames:
    panels.frame_tables(comparison)
if any(parse.frames for parse in comparison.parses):
    with vectors:
        comparison = panels.with_chosen_bias(comparison)
        panels.matching_vectors(comparison)
    with roles:
        panels.role_matching(comparison)
panels.influences(comparison)
