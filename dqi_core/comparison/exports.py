"""A comparison's tables as files: CSV, and SVG or LaTeX for a slide or a paper."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import accumulate

import pandas as pd

from dqi_core.comparison import tables
from dqi_core.comparison.compare import Comparison
from dqi_core.drawing.frame_layout import Column, sides
from dqi_core.drawing.html import render
from dqi_core.drawing.latex import document, escaped
from dqi_core.drawing.palette import MATCH_COLOURS
from dqi_core.drawing.symbols import marked_name
from dqi_core.frames.parse import Parse
from dqi_core.matching.vectors import Match
from dqi_core.pairs.writing import csv_bytes

FORMATS = {"SVG": "svg", "LaTeX": "tex", "CSV": "csv"}
_FRAMES = "frames"
_VECTORS = {vector.title.replace(" ", "-"): vector for vector in tables.VECTORS}
# A table's title in the menu → the stem of its file's name
TABLES = {"The frame tables": _FRAMES} | {
    f"$M^{vector.letter}$, {vector.title}": stem for stem, vector in _VECTORS.items()
}

_LETTER, _ROW, _PAD = 7.6, 26, 20  # pixels; a letter's width is a generous mean at 13 px
_LATEX_LINE, _LATEX_PADDING = 62, 3  # letters, across a page and around a cell
_LATEX_ROWS = 35  # of a table that fits on a page
_LATEX_GAP = "\\par\\medskip\n\n"
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def exported(comparison: Comparison, stem: str, suffix: str) -> str | bytes:
    """The content of one file, for a stem from `TABLES` and a suffix from `FORMATS`."""
    if stem == _FRAMES:
        if suffix == "svg":
            return frames_svg(*comparison.parses)
        if suffix == "tex":
            return document(frames_latex(*comparison.parses))
        sides = {parse.text: tables.frames(parse) for parse in comparison.parses}
        return csv_bytes(pd.concat(sides, names=["question"]).reset_index(level=0))
    table = _VECTORS[stem].table(comparison)
    if suffix == "svg":
        return vector_svg(table, comparison.bias)
    if suffix == "tex":
        questions = (question_latex(n, parse.text) for n, parse in enumerate(comparison.parses, 1))
        return document("".join(questions) + vector_latex(table))
    return csv_bytes(table)


@dataclass(frozen=True)
class _PlacedSide:
    """One question's words and frames, with their positions in the drawing."""

    words: list[str]
    columns: list[Column]
    edges: list[float]  # of the words' column and then each frame's
    top: float


def frames_svg(first: Parse, second: Parse) -> str:
    """Draw the two questions' frame tables as SVG, one above the other."""
    placed, top = [], 0.0
    for side in sides(first, second):
        words, columns = side.words, side.columns
        texts = [words, *map(_column_texts, columns)]
        placed.append(_PlacedSide(words, columns, [0, *accumulate(map(_width, texts))], top))
        top += _ROW * (len(words) + 2)
    width = max(side.edges[-1] for side in placed)
    return _svg("frames_svg", sides=placed, width=width, height=top - _ROW, cell_text=_cell_text)


def vector_svg(table: pd.DataFrame, bias: float) -> str:
    """Draw a `Vector.table` as SVG, with a bar for each value."""
    cells = [list(table.columns[:3]), *table.iloc[:, :3].to_numpy().tolist()]
    edges = [0, *accumulate(_width(list(column)) for column in zip(*cells, strict=True))]
    bars = [
        (v, MATCH_COLOURS[Match(m)]) for v, m in zip(table["value"], table["match"], strict=True)
    ]
    unit = 150 / (2 + bias)
    size = {"width": edges[-1] + 200, "height": _ROW * len(cells) + 2}
    return _svg("vector_svg", cells=cells, edges=edges, bars=bars, unit=unit, **size)


def frames_latex(first: Parse, second: Parse) -> str:
    """Each question with its table, or several if its words and frames do not fit on a page."""
    parts = []
    for number, side in enumerate(sides(first, second), start=1):
        tabulars = [
            _frames_tabular(side.words, columns, start)
            for columns in _page_wide(side.words, side.columns)
            for start in range(0, len(side.words), _LATEX_ROWS)
        ]
        parts.append(question_latex(number, side.parse.text) + _LATEX_GAP.join(tabulars))
    return _LATEX_GAP.join(parts)


def question_latex(number: int, text: str) -> str:
    """A question with its number, kept on the same page as what follows it."""
    return rf"\textbf{{Question {number}:}} {escaped(text)}\par\nopagebreak\smallskip" + "\n"


def vector_latex(table: pd.DataFrame) -> str:
    """Write a `Vector.table` as a LaTeX table."""
    header = _latex_row([escaped(name.capitalize()) for name in table.columns[:4]])
    body = [
        _latex_row([*map(escaped, texts), f"${round(value, 2):g}$"])
        for *texts, value in table.iloc[:, :4].itertuples(index=False)
    ]
    lines = [r"\toprule", header, r"\midrule", *body, r"\bottomrule"]
    return _tabular("lllr", lines)


def _svg(template: str, **values: object) -> str:
    return _NOT_IN_XML.sub(" ", render(template, row=_ROW, **values))


def _width(texts: list[str]) -> float:
    wide = (
        sum(1 + (unicodedata.east_asian_width(c) in ("W", "F")) for c in text) for text in texts
    )
    return round(_PAD + _LETTER * max(wide, default=0))


def _column_texts(column: Column) -> list[str]:
    return [
        marked_name(column.frame),
        *(_cell_text(c.target, c.role) for c in column.cells.values()),
    ]


def _cell_text(target: str, role: str) -> str:
    return f"{target} ({role})" if target and role else target or role


def _page_wide(words: list[str], columns: list[Column]) -> list[list[Column]]:
    room = _LATEX_LINE - max(map(len, words), default=0) - _LATEX_PADDING
    groups: list[list[Column]] = [[]]
    used = 0
    for column in columns:
        width = max(map(len, _column_texts(column))) + _LATEX_PADDING
        if groups[-1] and used + width > room:
            groups.append([])
            used = 0
        groups[-1].append(column)
        used += width
    return groups


def _frames_tabular(words: list[str], columns: list[Column], start: int) -> str:
    """The rows from `start`. Ruled, since only the rules show how far an element reaches."""
    lines = [
        r"\hline",
        _latex_row(["", *(escaped(marked_name(c.frame)) for c in columns)]),
        r"\hline",
    ]
    texts = list(map(_latex_cells, columns))
    for row, word in enumerate(words[start : start + _LATEX_ROWS], start):
        cells = [escaped(word), *(column.get(row, "") for column in texts)]
        ending = (n for n, column in enumerate(columns, start=2) if row + 1 in column.cells)
        lines.append(_latex_row(cells) + "".join(rf" \cline{{{n}-{n}}}" for n in ending))
    return _tabular("|l|" + "c|" * len(columns), [*lines, r"\hline"])


def _latex_cells(column: Column) -> dict[int, str]:
    """Each cell's text, by the row in the middle of those that it spans."""
    texts = {}
    for row, cell in column.cells.items():
        text = _cell_text(cell.target and rf"\textbf{{{escaped(cell.target)}}}", escaped(cell.role))
        if text and cell.rows % 2 == 0:  # the middle is between two rows
            text = rf"\raisebox{{-.5\normalbaselineskip}}[0pt][0pt]{{{text}}}"
        texts[row + (cell.rows - 1) // 2] = text
    return texts


def _latex_row(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"


def _tabular(alignment: str, lines: list[str]) -> str:
    return "\n".join([f"\\begin{{tabular}}{{{alignment}}}", *lines, r"\end{tabular}", ""])
