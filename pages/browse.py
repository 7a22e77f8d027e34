"""Search, filter and sort a data set's pairs."""

from dqi_core.analysis.overlap import LABEL_NAMES
from dqi_core.workflows.datasets import own_columns
from pages.parts.filters import filtered_and_sorted
from pages.parts.pair_list import pair_list
from pages.parts.scores import current_scores
from pages.parts.selection import page_heading
from pages.parts.text import count, say

selection = page_heading("Browse", "Every pair with its scores. Choose the split in the sidebar.")
scored = current_scores(selection)

pairs = filtered_and_sorted(scored.ready, selection)
pairs = pairs.assign(prediction=pairs["prediction"].map(LABEL_NAMES))
extra = [*own_columns(selection.data), "prediction", "split"]
pair_list(pairs, "pairs", extra=extra)

problems = scored.table["problem"]
if left_out := int((problems != "").sum()):
    example = problems[problems != ""].iloc[0]
    say(f"Not shown: {count(left_out, 'row')} that cannot be scored, such as: {example}", "faint")
