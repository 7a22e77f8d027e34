"""Lists of pairs, any of which opens in Compare, which can then step through the list."""

from collections.abc import Sequence
from typing import NoReturn

import numpy as np
import pandas as pd
import streamlit as st
from numpy.typing import NDArray

from dqi_core.base.ids import pair_id
from dqi_core.base.wording import count
from dqi_core.drawing.symbols import meaning
from dqi_core.pairs.columns import TAG_COLUMN
from dqi_core.pairs.labels import label_names
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.workspace.corrections import corrected_parses
from dqi_core.workspace.datasets import has_any_of
from pages.parts.annotator import shown_to_annotator
from pages.parts.shell import url
from pages.parts.shell.selection import current_pipeline
from pages.parts.widgets.kept import keep, kept
from pages.parts.widgets.tables import data_table, row_order
from pages.parts.widgets.text import plain_text

_SCORES = {"p": "P", "p_gbdt": "Pᴳ", "p_neural": "Pᴺ"}
_WIDTH = 925  # pixels beside the sidebar in a window of 1280
_WIDTHS = {"label": 100, "wor": 50, "✎": 75, "why": 170, "wrong": 110, "similarity": 75}
_WIDTHS |= {"frame match": 105, "words A / B": 130, "p_versus": 95} | dict.fromkeys(_SCORES, 58)
_TITLES = {"label": "Label", "✎": "Parse", "why": "Why", "wrong": "Wrong model"}
_TITLES |= {"frame match": "Frame match", "words A / B": "Words A / B"}


def pair_list(
    pairs: pd.DataFrame, name: str, *, extra: Sequence[str] = (), under: Pipeline | None = None
) -> None:
    """Show pairs with their labels, scores and `extra` columns. A click opens one in Compare.

    name: Names the table's controls and its download, so it must be unique on the page.
    under: The models that Compare is to use, if they are not the sidebar's.
    """
    if pairs.empty:
        st.caption("No pairs.")
        return
    scores = ["p"] if current_pipeline().alone else list(_SCORES)
    wanted = dict.fromkeys(["question1", "question2", "label", *scores, "wor", *extra])
    table = pairs[[column for column in wanted if column in pairs]]
    table = table.assign(label=label_names(table["label"]))
    if (texts := corrected_parses()) and (corrected := has_any_of(table, texts)).any():
        marks = pd.Categorical.from_codes(corrected.astype(int), pd.Index(["", "corrected"]))
        table.insert(2, "✎", pd.Series(marks, table.index), allow_duplicates=True)
    clicked = data_table(
        table,
        name,
        columns=_columns(table),
        on_click=f"{count(len(pairs), 'pair')}. Click one to open it in Compare. {_key(table)}",
        visible_rows=8,
        wrap=True,
    )
    if clicked is not None:
        open_row(table, row_order(table, name), clicked, under)


def _columns(table: pd.DataFrame) -> dict[str, object]:
    """The questions take all the width that the key columns leave. Others follow, off screen."""
    text, number = st.column_config.TextColumn, st.column_config.NumberColumn
    width = max(180, (_WIDTH - sum(_WIDTHS.get(name, 0) for name in table.columns)) // 2)
    columns = {f"question{n}": text(f"Question {n}", width=width) for n in (1, 2)}
    columns |= {name: text(title, width=_WIDTHS[name]) for name, title in _TITLES.items()}
    for name, title in _SCORES.items():  # four decimals tell small probabilities apart
        columns[name] = number(title, width=_WIDTHS[name], format="%.4f", help=meaning(title))
    return {
        **columns,
        "wor": number("WOR", width=_WIDTHS["wor"], format="%.2f", help=meaning("WOR")),
        "p_versus": number("The other's P", width=_WIDTHS["p_versus"], format="%.4f"),
        "similarity": number("Similarity", width=_WIDTHS["similarity"], format="%.2f"),
        TAG_COLUMN: text("Tags", width=200),
    }


def _key(table: pd.DataFrame) -> str:
    """What the headings of its numbers mean."""
    meanings = {
        "p": "P is the probability of a duplicate",
        "p_gbdt": "Pᴳ the frame model's",
        "p_neural": "Pᴺ the neural model's",
        "wor": "WOR is the share of words in common",
    }
    found = [about for column, about in meanings.items() if column in table]
    return f"{', '.join(found)}." if found else ""


def show_pair(first: str, second: str) -> None:
    """Make these two questions the pair that Compare shows."""
    url.put(q1=first, q2=second)


def start_trail(pairs: pd.DataFrame, position: int) -> None:
    """Show the pair at that position in Compare, whose Previous and Next then step through `pairs`.

    `pairs` has question1, question2, and the label in words.
    """
    url.put(**_trail(pairs, position), back=None)


def open_in_compare(pairs: pd.DataFrame, position: int, under: Pipeline | None = None) -> NoReturn:
    """Go to Compare from any page, with the same arguments as `start_trail`.

    under: The models that Compare is to use. Going back to the list brings back the sidebar's.
    """
    choices = _choices_for(under) if under and under != current_pipeline() else {}
    url.go_to("compare", **_trail(pairs, position), back=url.link(back=None), **choices)


def open_row(
    pairs: pd.DataFrame, order: NDArray[np.intp], clicked: int, under: Pipeline | None = None
) -> NoReturn:
    """Open the clicked row of a table. Previous and Next then follow the table's `row_order`."""
    open_in_compare(pairs.iloc[order], order.tolist().index(clicked), under)


def _trail(pairs: pd.DataFrame, position: int) -> dict[str, object]:
    """The parameters that show one pair of a list in Compare."""
    pairs = pairs[["question1", "question2", "label"]]
    token = keep(pairs, int(pairs.memory_usage(deep=True).sum()))
    return _pair_at(pairs, position) | {"trail": token}


def _pair_at(pairs: pd.DataFrame, position: int) -> dict[str, object]:
    row = pairs.iloc[position]
    return {"q1": row["question1"], "q2": row["question2"], "at": position}


def _choices_for(pipeline: Pipeline) -> dict[str, object]:
    """The values of the sidebar's controls that give a preset, or one model alone."""
    choices: dict[str, object] = {
        "gbdt": None,
        "neural": None,
        "threshold": pipeline.chosen_threshold,
    }
    if pipeline.preset and 0 < pipeline.alpha < 1:
        preset = {"preset": pipeline.preset.name, "alpha": pipeline.alpha}
        return choices | preset | {"model": None, "adapted": False}
    return choices | {"model": pipeline.names[pipeline.alpha == 1]}


def as_listed(first: str, second: str) -> tuple[str, str]:
    """Return the two questions as the list has them, with the line breaks that a text box drops.

    A label or a correction needs a question's exact text.
    """
    found = _place_in_list(first, second)
    exact = {_boxed(q): q for q in found[0].iloc[found[1], :2]} if found else {}
    return exact.get(_boxed(first), first), exact.get(_boxed(second), second)


def previous_and_next(first: str, second: str) -> None:
    """Draw the way back to the list, and its buttons as long as the pair in view is the list's.

    It also records what Compare shows of the pair, for the visitor's later label.
    """
    found, back = _place_in_list(first, second), url.get("back")
    label = found[0]["label"].iloc[found[1]] if found else None
    shown = ["predictions"] if pd.isna(label) else ["predictions", "labels"]
    shown_to_annotator(pair_id(first, second), shown)
    if not (found or url.is_link(back)):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        icon = ":material/arrow_back:"
        if url.is_link(back) and st.button("Back to the list", icon=icon, type="tertiary"):
            url.open_link(back)
        if found:
            _step_buttons(*found)
            labelled = "" if pd.isna(label) else f", labelled {label}"
            plain_text(f"Pair {found[1] + 1:,} of {len(found[0]):,}{labelled}", "faint")


def _step_buttons(pairs: pd.DataFrame, position: int) -> None:
    def step_to(place: int) -> None:
        url.put(**_pair_at(pairs, place))

    for title, icon, step in (("Previous", "chevron_left", -1), ("Next", "chevron_right", 1)):
        st.button(
            title,
            icon=f":material/{icon}:",
            type="tertiary",
            disabled=not 0 <= position + step < len(pairs),
            on_click=step_to,
            args=(position + step,),
        )


def _place_in_list(first: str, second: str) -> tuple[pd.DataFrame, int] | None:
    """The list that the pair was opened from and its position, unless it has been edited since."""
    pairs = kept(url.get("trail"), pd.DataFrame)
    if pairs is None or (position := url.number("at", 0, len(pairs) - 1)) is None:
        return None
    listed = set(map(_boxed, pairs.iloc[int(position), :2]))
    return (pairs, int(position)) if listed == {_boxed(first), _boxed(second)} else None


def _boxed(question: str) -> str:
    return question.replace("\r", "").replace("\n", "")
