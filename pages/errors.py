"""The ensemble's mistakes, and which model made them."""

from dqi_core.analysis.ensemble import errors
from pages.parts import errors as panels
from pages.parts.scores import current_scores, show_cautions
from pages.parts.selection import page_heading, scope
from pages.parts.text import count, say

selection = page_heading("Errors", "The ensemble's mistakes, the most confident first.")
scored = current_scores(selection, need_labels=True)
mistakes = errors(scored)

judged = count(len(scored.judged), "labelled pair")
say(f"The ensemble is wrong on {len(mistakes):,} of {judged} in {scope(selection)}.", "lead")
panels.who_was_wrong(mistakes, selection)
show_cautions(selection)
panels.error_list(mistakes, selection)
