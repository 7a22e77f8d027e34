"""What a notebook shows: results that draw themselves, and a progress bar for long work."""

import warnings
from typing import Any, Self

from dqi_core.adapting.result import Adaptation
from dqi_core.base.paths import assets
from dqi_core.behaviour.checking import Check
from dqi_core.comparison import pictures, tables
from dqi_core.comparison.compare import Comparison
from dqi_core.comparison.pictures import vector_bars
from dqi_core.corpus.search.result import SearchResult, label_counts
from dqi_core.corpus.survival import Survival
from dqi_core.drawing import html
from dqi_core.evaluation.evaluate import Evaluation
from dqi_core.frames.parse import Parse

_MOST_PARSES = 10  # of a list are drawn
_MOST_LINES = 10  # of a concordance

_FEWEST = 50  # items; less work than this is over before a bar could be read


class Parses(list[Parse]):
    """A list whose first parses a notebook draws."""

    def _repr_html_(self) -> str:
        more = len(self) - _MOST_PARSES
        rest = [_text(f"{more:,} more are not drawn.", "faint")] if more > 0 else []
        return _styled(*map(html.frame_tables, self[:_MOST_PARSES]), *rest)


def parse_html(parse: Parse) -> str:
    """The parse's frame table."""
    return _styled(html.frame_tables(parse))


def evaluation_html(evaluation: Evaluation) -> str:
    """The diagnosis, the measures as a table, any comparison with a rival, and the notes."""
    about = f"{evaluation.n:,} labelled pairs, with the threshold at {evaluation.threshold:g}."
    table = html.render("table", table=evaluation.cells())
    notes = (_text(note, "faint") for note in (about, *evaluation.notes))
    parts = [*(_text(sentence, "lead") for sentence in evaluation.diagnosis), table]
    if versus := evaluation.versus:
        parts.append(_text(versus.summary, "lead"))
        for title, cells in versus.tables().items():
            parts += [_text(title, "heading"), html.render("table", table=cells)]
    return _styled(*parts, *notes)


def search_html(found: SearchResult) -> str:
    """What a search found, with the first lines of its concordance."""
    lines = found.lines(slice(_MOST_LINES)).drop(columns=["side", "question1", "question2"])
    table = html.render("table", table=lines.astype(object).fillna(""))
    details = [_text(label_counts(found.counts), "faint"), table] if len(found) else []
    return _styled(_text(found.summary(), "lead"), *details)


def survival_html(found: Survival) -> str:
    """The outcomes of all the frames together, and the first rows of their table."""
    table = html.render("table", table=found.cells(found.frames.head(_MOST_LINES)))
    return _styled(_text(found.summary(), "lead"), table)


def adaptation_html(adaptation: Adaptation) -> str:
    """Whether adapting helped, and the figures before and after."""
    table, notes = html.render("table", table=adaptation.cells()), adaptation.notes
    lead = _text(f"{adaptation.summary} {adaptation.outcome}".strip(), "lead")
    return _styled(lead, table, *(_text(n, "faint") for n in notes))


def check_html(check: Check) -> str:
    """Any limits that were broken, each test's failure rate, and the notes."""
    failures = (_text(failure, "error") for failure in check.failures)
    table = html.render("table", table=check.cells())
    return _styled(*failures, table, *(_text(note, "faint") for note in check.notes))


def comparison_html(comparison: Comparison) -> str:
    """The top of the Compare page: the verdict, its reason, the frames, M^R and M^L."""
    return _styled(
        pictures.verdict(comparison),
        html.render("text", parts=[comparison.explanation], style="lead"),
        html.frame_tables(*comparison.parses, brief=True),
        *(vector_bars(v.table(comparison), comparison.bias) for v in tables.VECTORS[:2]),
    )


def _text(text: str, style: str) -> str:
    return html.render("text", parts=[text], style=style)


def _styled(*parts: str) -> str:
    styles = (assets() / "styles.css").read_text(encoding="utf-8")
    return f'<style>{styles}</style><div class="stHtml dqi-notebook">{"".join(parts)}</div>'


class ProgressBar:
    """A `Progress` that shows a tqdm bar for each task. Use it in a `with` block."""

    def __init__(self) -> None:
        self._task = ""
        self._bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._close()

    def __call__(self, task: str, done: int, total: int, note: str = "") -> None:
        if task != self._task:
            self._close()
            self._task, self._bar = task, _bar(task, total) if total >= _FEWEST else None
        if self._bar is not None:
            self._bar.update(done - self._bar.n)

    def _close(self) -> None:
        if self._bar is not None:
            self._bar.close()


def _bar(task: str, total: int) -> Any:
    with warnings.catch_warnings(action="ignore"):  # without ipywidgets, a text bar will do
        from tqdm.auto import tqdm

    return tqdm(desc=task, total=total, leave=False)
