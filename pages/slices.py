"""The kinds of pair that the model gets wrong."""

from dqi_core.evaluation.slices import slice_tables
from pages.parts.evaluation import slices as panels
from pages.parts.shell.selection import page_heading
from pages.parts.widgets.scores import current_scores, error_study, show_cautions
from pages.parts.widgets.text import plain_text

selection = page_heading(
    "Slices", "The kinds of pair with more errors than chance and their labels explain."
)
study = error_study(selection, current_scores(selection, need_labels=True))

plain_text(slice_tables.summary(study), "lead")
show_cautions(selection)
panels.slice_browser(study, selection)
