"""Two questions: the verdict, and why."""

from pages.parts import comparison as panels
from pages.parts.questions import compared, question_boxes

questions = question_boxes()
ours = compared(*questions)
comparison = compared(*questions, papers_parse=panels.papers_parse_wanted(questions))

panels.verdict(comparison)
panels.frame_tables(comparison, ours)
if any(parse.frames for parse in comparison.parses):
    panels.role_matching(comparison)
    panels.matching_vectors(comparison)
panels.influences(comparison)
