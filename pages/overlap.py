"""How far shared words go with the label, and where each model fails."""

from pages.parts.evaluation import overlap as panels
from pages.parts.shell.selection import page_heading
from pages.parts.widgets.scores import current_scores

selection = page_heading(
    "Overlap",
    "WOR, the word overlap rate, is the shared words over the mean length (the paper's Figure 3).",
)
first = panels.Side(selection, current_scores(selection))
panels.finding(first)
sides = [first, *panels.second_data_set(selection)]

panels.side_by_side(sides)
panels.pairs_in_clicked_bin(sides)
