"""Where to cut: precision, recall, calibration, and the best cut on dev."""

import streamlit as st

from pages.parts.evaluation import threshold as panels
from pages.parts.shell.selection import page_heading, scope
from pages.parts.widgets.scores import current_scores, show_cautions, threshold_curve
from pages.parts.widgets.text import plain_text

selection = page_heading("Threshold", "A pair is called a duplicate when its P is above this.")
scored = current_scores(selection, need_labels=True)

panels.at_the_threshold(scored, selection)
show_cautions(selection)
if scored.judged["label"].nunique() < 2:
    plain_text(f"The curves need both labels, and {scope(selection)} has only one.", "note")
    st.stop()
panels.best_on_dev(scored, selection)
first, second, third = st.columns(3, gap="medium")
st.caption("Click a curve to move the threshold there, or a calibration point to list its pairs.")
precision = st.container()

# The list goes first, so that the browser draws it while the curves are being worked out.
with third:
    clicked = panels.calibration(scored)
panels.listed_pairs(scored, clicked)
cuts = threshold_curve(selection)
panels.curves(scored, cuts, first, second)
with precision:
    panels.wanted_precision(scored, cuts, selection)
