"""Lists of pairs, any of which opens in Compare, which can then step through the list."""

from collections.abc import Sequence
from typing import NoReturn

import pandas as pd
import streamlit as st

from dqi_core.base.ids import pair_id
from dqi_core.base.wording import count
from dqi_core.drawing.symbols import meaning
from dqi_core.pairs.columns import TAG_COLUMN
from dqi_core.pairs.labels import label_names
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.workspace.corrections import corrected_parses
from dqi_core.workspace.datasets import has_any_of, texts_in
from pages.parts.annotator import shown_to_annotator
from pages.parts.shell.selection import current_pipeline, go_to
from pages.parts.shell.url import view_in_url
from pages.parts.widgets.tables import data_table
from pages.parts.widgets.text import plain_text

_SCORES = {"p": "P", "p_gbdt": "Pᴳ", "p_neural": "Pᴺ"}
_WIDTH = 925  # pixels beside the sidebar in a window of 1280
_WIDTHS = {"label": 100, "wor": 50, "✎": 75, "why": 170, "wrong": 110, "similarity": 75}
_WIDTHS |= {"frame match": 105, "words A / B": 130, "p_versus": 95} | dict.fromkeys(_SCORES, 58)
_TITLES = {"label": "Label", "✎": "Parse", "why": "Why", "wrong": "Wrong model"}
_TITLES |= {"frame match": "Frame match", "words A / B": "Words A / B"}

_NEARBY = 200  # rows on each side; a browser's history has fewer entries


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
        open_in_compare(table, clicked, under)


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
    st.session_state["q1"], st.session_state["q2"] = first, second


def start_trail(pairs: pd.DataFrame, position: int) -> None:
    """Show the pair at that position in Compare, whose Previous and Next then step through `pairs`.

    `pairs` has question1, question2, and the label in words.
    """
    st.session_state.pop("list_view", None)
    _step_to(pairs, position)


def open_in_compare(pairs: pd.DataFrame, position: int, under: Pipeline | None = None) -> NoReturn:
    """Go to Compare from any page, with the same arguments as `start_trail`.

    under: The models that Compare is to use. Going back to the list brings back the sidebar's.
    """
    st.session_state["trail"], row = (pairs, position), pairs.iloc[position]
    choices = _choices_for(under) if under and under != current_pipeline() else {}
    if (page := st.session_state["page"]) != "compare":
        before = {key: st.session_state[key] for key in choices if key in st.session_state}
        view = {**before, "alpha": current_pipeline().alpha, **view_in_url()}
        st.session_state["list_view"] = page, view
    go_to("compare", q1=row["question1"], q2=row["question2"], **choices)


def _choices_for(pipeline: Pipeline) -> dict[str, object]:
    """The values of the sidebar's controls that give a preset, or one model alone."""
    choices: dict[str, object] = {
        "gbdt": None,
        "neural": None,
        "threshold": pipeline.chosen_threshold,
    }
    if pipeline.preset and 0 < pipeline.alpha < 1:
        alpha = dict.fromkeys(("alpha", "last_alpha"), pipeline.alpha)
        return choices | alpha | {"preset": pipeline.preset.name, "model": None, "adapted": False}
    return choices | {"model": pipeline.names[pipeline.alpha == 1]}


def as_listed(first: str, second: str) -> tuple[str, str]:
    """Return the two questions as the list has them, with the line breaks that a text box drops.

    A label or a correction needs a question's exact text.
    """
    row = _row(first, second)
    exact = {} if row is None else {_boxed(q): q for q in (row["question1"], row["question2"])}
    return exact.get(_boxed(first), first), exact.get(_boxed(second), second)


def previous_and_next(first: str, second: str) -> None:
    """Draw Compare's buttons for the list, as long as the pair in view is one of the list's.

    It also records what Compare shows of the pair, for the visitor's later label.
    """
    row = _row(first, second)
    labelled = row is not None and bool(pd.notna(row["label"]))
    shown = ["predictions", "labels"] if labelled else ["predictions"]
    shown_to_annotator(pair_id(first, second), shown)
    if row is None:
        return
    pairs, position = st.session_state["trail"]
    with st.container(horizontal=True, vertical_alignment="center"):
        if "list_view" in st.session_state and st.button(
            "Back to the list", icon=":material/arrow_back:", type="tertiary"
        ):
            page, choices = st.session_state["list_view"]
            go_to(page, **choices)
        for title, icon, step in (("Previous", "chevron_left", -1), ("Next", "chevron_right", 1)):
            st.button(
                title,
                icon=f":material/{icon}:",
                type="tertiary",
                disabled=not 0 <= position + step < len(pairs),
                on_click=_step_to,
                args=(pairs, position + step),
            )
        label = f", labelled {row['label']}" if labelled else ""
        plain_text(f"Pair {position + 1:,} of {len(pairs):,}{label}", "faint")


def _step_to(pairs: pd.DataFrame, position: int) -> None:
    st.session_state["trail"] = (pairs, position)
    show_pair(*pairs.iloc[position][["question1", "question2"]])


def _row(first: str, second: str) -> "pd.Series[str] | None":
    """The list's row for this pair. The browser's Back may have moved to another of its rows."""
    pairs, position = st.session_state.get("trail", (None, 0))
    if pairs is None:
        return None
    wanted = {_boxed(first), _boxed(second)}
    nearby = range(max(position - _NEARBY, 0), min(position + _NEARBY, len(pairs)))
    texts = dict(zip(nearby, texts_in(pairs.iloc[nearby.start : nearby.stop]), strict=True))
    matches = [place for place in nearby if set(map(_boxed, texts[place])) == wanted]
    if not matches:
        return None
    nearest = min(matches, key=lambda place: abs(place - position))
    st.session_state["trail"] = (pairs, nearest)
    row: pd.Series[str] = pairs.iloc[nearest]
    return row


def _boxed(question: str) -> str:
    return question.replace("\r", "").replace("\n", "")
