"""A collection as one hand-out to print, in HTML or LaTeX, with or without the answers."""

from collections.abc import Sequence

from dqi_core.base.paths import assets
from dqi_core.base.progress import Progress, silent
from dqi_core.comparison.compare import Comparison, scores_of
from dqi_core.comparison.exports import question_latex
from dqi_core.drawing.frame_layout import Side, sides
from dqi_core.drawing.html import render
from dqi_core.drawing.latex import document, escaped
from dqi_core.drawing.symbols import frame_title, origin_mark, plain_probability
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.teaching.exercises import Exercise, exercises, solution_html, solutions

FORMATS = {"HTML": ".html", "LaTeX": ".tex"}

_TASK = (
    "Two questions are duplicates when the same answers serve both. Say whether each pair is, and "
    "which words decide it."
)
_KEY = (
    "Each pair has its label, if it was given one, and then the models' verdict and the frames. A "
    "frame is a kind of situation: its target calls it to mind, and other words play its roles."
)
_BOX = r"\fbox{\rule{0pt}{1ex}\hspace{1ex}}"
_CHOICES = rf"\medskip {_BOX}~Duplicates\quad {_BOX}~Not duplicates\quad Why? \hrulefill"


def handout(
    pipeline: Pipeline, name: str, suffix: str, progress: Progress = silent, *, answers: bool
) -> str:
    """The hand-out for the collection of that name, for a suffix from `FORMATS`.

    Without `answers` it is a worksheet, and runs no model.
    """
    listed = exercises(name)
    solved = solutions(pipeline, listed, progress) if answers else []
    title, about = (f"{name}: answers", _KEY) if answers else (name, _TASK)
    if suffix == ".tex":
        return _latex(title, about, listed, solved)
    return render(
        "handout",
        title=title,
        about=about,
        exercises=listed,
        solutions=[*map(solution_html, solved)],
        styles=(assets() / "styles.css").read_text("utf-8"),
    )


def _latex(title: str, about: str, listed: Sequence[Exercise], solved: Sequence[Comparison]) -> str:
    parts = [rf"\raggedright\section*{{{escaped(title)}}}", escaped(about)]
    for place, exercise in enumerate(listed):
        body = _solution_latex(exercise, solved[place]) if solved else _CHOICES
        questions = "".join(question_latex(n, text) for n, text in enumerate(exercise.questions, 1))
        parts.append(rf"\subsection*{{Pair {exercise.number}}}" + f"\n{questions}{body}")
    return document("\n\n".join(parts))


def _solution_latex(exercise: Exercise, comparison: Comparison) -> str:
    scores = scores_of(comparison)
    figures = f"P = {plain_probability(scores.p)}"
    if not scores.alone:
        frame, neural = plain_probability(scores.p_gbdt), plain_probability(scores.p_neural)
        figures += f", from the frame model's {frame} and the neural model's {neural}"
    reason = " ".join([comparison.explanation, *comparison.notes])
    lines = [rf"\textbf{{Label:}} {exercise.label}."] if exercise.label else []
    lines += [rf"\textbf{{Verdict:}} {scores.heading}. {figures}.", escaped(reason)]
    for number, side in enumerate(sides(*comparison.parses, brief=True), start=1):
        lines.append(
            rf"{{\small\textit{{Frames of question {number}:}} {_frames_latex(side)}\par}}"
        )
    return "\\par\\smallskip\n".join(lines)


def _frames_latex(side: Side) -> str:
    """A line for each frame, with its target and roles. Tables would take a page for each pair."""
    text, lines = side.parse.text, []
    for frame in (column.frame for column in side.columns):
        name = ", ".join(filter(None, [frame_title(frame.frame), origin_mark(frame)]))
        roles = "".join(f"; {role.name}: “{role.of(text)}”" for role in frame.elements)
        target = escaped(frame.target_text(text))
        lines.append(rf"\par\hangindent=3em\quad\textbf{{{target}}} {escaped(f'({name}){roles}')}")
    return "\n".join(lines) or "none."
