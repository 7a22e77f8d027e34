"""Tables that page, export and answer a click."""

import textwrap
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import chain
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st
from numpy.typing import NDArray

from dqi_core.pairs.writing import csv_bytes
from pages.parts.shell import controls, url

_PAGE = 100
_ONE_LINE, _WRAPPED = 33, 61  # pixels; Streamlit wraps text only in rows of more than 4 rem
_LINE, _PADDING, _LETTER = 19, 16, 6.6  # pixels in a grid; a letter's width is a generous mean
_MOST_LINES = 5
_LEADING_NUMBER = r"^(-?\d[\d,]*(?:\.\d+)?)"
_ARROWS = {"rising": "↑", "falling": "↓"}


def export(table: pd.DataFrame | Callable[[], pd.DataFrame], name: str) -> None:
    """Offer a table as a CSV download. The file is made only when the button is clicked."""
    st.download_button(
        "CSV",
        lambda: csv_bytes(table if isinstance(table, pd.DataFrame) else table()),
        f"{name}.csv",
        "text/csv",
        key=f"export_{name}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def page_of(rows: int, name: str, size: int = _PAGE, *, listing: object = None) -> slice:
    """Draw a page control if there is more than one page, and return the rows of the current one.

    The URL keeps the page. It returns to the first when `listing` changes, which stands for the
    choice and order of the rows.
    """
    pages, key = ceil(rows / size), f"{name}_page"
    url.reset_on_change(key, listing)
    page = controls.page_number(key, pages) if pages > 1 else 1
    return slice((page - 1) * size, page * size)


def data_table(table: pd.DataFrame, name: str, **options: Any) -> int | None:
    """Show a table as `clicked_cell` does, and return only the position of a clicked row."""
    cell = clicked_cell(table, name, **options)
    return cell[0] if cell else None


def clicked_cell(
    table: pd.DataFrame,
    name: str,
    *,
    columns: Mapping[str, Any] | None = None,
    on_click: str = "",
    visible_rows: int = 10,
    wrap: bool = False,
    export_all: Callable[[], pd.DataFrame] | None = None,
) -> tuple[int, str] | None:
    """Show one page of a table with its download, and return a clicked row's position and column.

    A click on a heading sorts all its pages, and the download. Positions are those in `table`.

    columns: Streamlit's configuration for each column, or its title, or None to hide it.
    on_click: A caption that says what a click does. Without it, rows cannot be clicked.
    wrap: Whether long texts take several lines.
    export_all: Gives the rows of the download, if `table` has only the first of them.
    """
    grid, order = st.container(), row_order(table, name)

    def download() -> pd.DataFrame:
        whole = export_all() if export_all else table
        return whole.iloc[_order(whole, sorting)]

    sorting = url.get_all(f"{name}_sort")  # read now, since a download is made outside the run
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(on_click, width="stretch")
        page = page_of(len(table), name, listing=(hash(tuple(table.index.tolist())), sorting))
        export(download, name)
    shown, row_height = table.iloc[order[page]], _ONE_LINE
    if wrap:
        shown, lines = _in_whole_lines(shown, columns or {})
        row_height = max(_WRAPPED, _LINE * lines + _PADDING // 2)
        visible_rows = max(5, visible_rows * _WRAPPED // row_height)
    # The grid cuts a percentage short, where it should round it.
    shares = [c for c, config in (columns or {}).items() if _is_percent(config) and c in shown]
    shown = shown.round(dict.fromkeys(shares, 3))
    shown = shown.astype(dict.fromkeys(shown.select_dtypes("category"), str))
    options: dict[str, Any] = {
        "column_config": {c: _titled(c, (columns or {}).get(c, c), sorting) for c in shown.columns},
        "hide_index": True,
        "row_height": row_height,
        "height": _ONE_LINE + row_height * min(len(shown), visible_rows) + 2,
        "placeholder": "",
    }
    # The key follows the rows, so that a click on one list is never read as a click on the next.
    key = f"table_{name}_{url.arrivals()}_{hash((*shown.index, *sorting))}"
    # Selecting columns turns off the grid's own sort, of which the server would know nothing.
    modes = ["single-column", "single-cell"] if on_click else ["single-column"]
    options |= {"selection_mode": modes, "on_select": partial(_sort_by_heading, name, key)}
    cells = grid.dataframe(shown, key=key, **options)["selection"]["cells"]
    return (int(order[page][cells[0][0]]), cells[0][1]) if cells else None


def row_order(table: pd.DataFrame, name: str) -> NDArray[np.intp]:
    """The positions of a table's rows, in the order in which the table of that name shows them."""
    return _order(table, url.get_all(f"{name}_sort"))


def _order(table: pd.DataFrame, sorting: list[str]) -> NDArray[np.intp]:
    """`sorting` is a column's name and a direction, or is empty."""
    if not sorting or sorting[0] not in table:
        return np.arange(len(table))
    column = table[sorting[0]].reset_index(drop=True)
    if not pd.api.types.is_numeric_dtype(column):
        column = column.astype("string").str.lower()
        # Cells such as "9 (45%)" and "10 (50%)" go by the numbers with which they begin.
        numbers = pd.to_numeric(column.str.extract(_LEADING_NUMBER)[0].str.replace(",", ""))
        column = numbers if numbers.count() == (column.fillna("") != "").sum() else column
    return column.sort_values(ascending=sorting[-1] != "falling", kind="stable").index.to_numpy()


def _sort_by_heading(name: str, key: str) -> None:
    """One click on a heading sorts upwards, a second downwards, and a third undoes the sort."""
    parameter = f"{name}_sort"
    for column in st.session_state[key]["selection"]["columns"]:
        turns = [[column, "rising"], [column, "falling"], []]
        now = url.get_all(parameter)
        url.put(**{parameter: turns[turns.index(now) + 1] if now in turns[:2] else turns[0]})


def chosen_row(key: str, names: Sequence[str], clicked: int | None) -> str:
    """The name of the row whose details are on show, which the URL keeps under `key`."""
    last_click = f"last_click_{key}"
    if clicked is not None and clicked != st.session_state.get(last_click):
        url.put(**{key: names[clicked]})
    st.session_state[last_click] = clicked
    return url.get(key) if url.get(key) in names else names[0]


def percent(label: str, about: str | None = None) -> Any:
    """The configuration of a table column that shows shares as percentages."""
    return st.column_config.NumberColumn(label, format="percent", step=0.001, help=about)


def _in_whole_lines(rows: pd.DataFrame, columns: Mapping[str, Any]) -> tuple[pd.DataFrame, int]:
    """How many lines nearly all the rows need, and the rows with any longer text ending in "…".

    A grid's rows have one height, and it would cut a longer text in the middle of a line.
    """
    letters = {
        name: int((config["width"] - _PADDING) / _LETTER)
        for name, config in columns.items()
        if name in rows and _is_wide_text(config)
    }
    texts = {name: rows[name].astype("string").fillna("").str[:1_000] for name in letters}
    needs = {n: [len(textwrap.wrap(text, letters[n])) for text in texts[n]] for n in texts}
    usual = pd.Series([0, *chain(*needs.values())]).quantile(0.97, interpolation="higher")
    lines = min(_MOST_LINES, max(2, int(usual)))

    def shortened(name: str) -> list[str]:
        cut = textwrap.TextWrapper(
            letters[name], max_lines=lines, placeholder=" …", drop_whitespace=False
        )
        sized = zip(texts[name], needs[name], strict=True)
        return [text if need <= lines else "".join(cut.wrap(text)) for text, need in sized]

    return rows.assign(**{name: shortened(name) for name in texts}), lines


def _is_wide_text(config: Any) -> bool:
    is_text = isinstance(config, dict) and config.get("type_config", {}).get("type") == "text"
    return is_text and isinstance(config.get("width"), int) and config["width"] >= 150


def _titled(column: str, config: Any, sorting: list[str]) -> Any:
    """Every heading begins with a capital, unless it is a symbol. A sorted one has an arrow."""
    if config is None:
        return None
    config = {"label": config} if isinstance(config, str) else config
    label = config.get("label") or column
    label = label[0].upper() + label[1:] if label[1:] else label
    arrow = _ARROWS.get(sorting[-1], "") if sorting[:1] == [column] else ""
    return {**config, "label": f"{arrow} {label}".strip()}


def _is_percent(config: Any) -> bool:
    return isinstance(config, dict) and config.get("type_config", {}).get("format") == "percent"
