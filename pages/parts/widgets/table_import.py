"""The steps that every import of a table shares: read it, show it, and let the user change it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol, TypeVar

import pandas as pd
import streamlit as st

from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import control_title
from dqi_core.pairs.columns import NO_COLUMN, QUESTIONS, ColumnChoice
from dqi_core.pairs.grid import Grid
from dqi_core.pairs.keyed.match import RowChoice, data_id_columns
from dqi_core.pairs.labels import WhichClass
from dqi_core.pairs.numbers import SCALES
from dqi_core.pairs.reading import Preview, names_in, sheet_names, table_in
from dqi_core.pairs.split import ALL, SPLITS
from dqi_core.workspace.datasets import pairs_of
from pages.parts.widgets.tables import data_table
from pages.parts.widgets.text import notes, plain_text
from pages.parts.widgets.uploads import Upload, as_file

_SHOWN_NOTES = 6

Chosen = Mapping[str, str]  # by the name of the command's option

_CHOOSE = "Choose a column"


class Previewed(Protocol):
    """Whatever a file is read into."""

    @property
    def preview(self) -> Preview: ...


Read = TypeVar("Read", bound=Previewed)


@dataclass(frozen=True)
class Control:
    """A choice among `options`, or among the file's columns if there are none."""

    name: str
    options: tuple[str, ...] = ()
    without: str = ""  # the title of the choice of no column, if that is allowed
    always: bool = False  # whether it is in view even when it has nothing to show
    takes_any: bool = False  # whether other text than the options may be typed
    placeholder: str = "Not used"
    about: str | None = None

    def offering(self, options: Sequence[str]) -> "Control":
        return replace(self, options=tuple(options))


def table_import(
    upload: Upload,
    read: Callable[[Grid, Chosen], Read],
    controls: Sequence[Control],
    *,
    depends_on: object = None,
    chosen: dict[str, str] | None = None,
) -> Read | None:
    """Draw the controls and the preview. Returns what was read, or None after showing a fault.

    `read` runs again only when the file, a control or `depends_on` changes. The visitor's
    choices go in `chosen`, which by default lasts for the visit.
    """
    if chosen is None:
        chosen = st.session_state.setdefault(f"chosen_{upload.key}", {})
    grid = _grid(upload.key, chosen.get(SHEET.name), chosen.get(HEADER.name), upload)
    found = (
        grid if isinstance(grid, DqiError) else _read(upload.key, chosen, depends_on, grid, read)
    )
    settings = {} if isinstance(found, DqiError) else dict(found.preview.settings)
    shown = [SHEET.offering(sheets)] if len(sheets := _sheets(upload.key, upload)) > 1 else []
    if isinstance(grid, Grid):
        settings |= {SHEET.name: grid.sheet} if grid.sheet else {}
        if grid.has_header is not None:
            shown.append(HEADER)
            settings[HEADER.name] = HEADER.options[not grid.has_header]
        shown += _with_classes(controls, found)
    columns = names_in(grid.names or ()) if isinstance(grid, Grid) else []
    failed = isinstance(found, DqiError) and not isinstance(found, WhichClass)
    _draw_controls(shown, columns, settings, chosen, upload.key, failed=failed)
    if isinstance(found, DqiError):
        plain_text(str(found), "error")
        return None
    _draw_preview(found.preview)
    result: Read = found
    return result


def column_choice(chosen: Chosen) -> ColumnChoice:
    """What the controls say of the questions and the label."""
    names = ("question1", "question2", "label")
    decode = chosen.get("decode") == "Decode them"
    return ColumnChoice(*map(chosen.get, names), positive=chosen.get("positive"), decode=decode)


def _with_classes(controls: Sequence[Control], found: Previewed | DqiError) -> list[Control]:
    """The controls, with the file's own classes to choose from where one must be named."""
    if isinstance(found, WhichClass):
        positive = replace(POSITIVE.offering(found.classes), always=True, placeholder="Choose one")
    elif not isinstance(found, DqiError) and found.preview.classes:
        positive = POSITIVE.offering(found.preview.classes)
    else:
        return list(controls)
    return [*(control for control in controls if control is not POSITIVE), positive]


def _draw_controls(
    controls: Sequence[Control],
    columns: list[str],
    settings: Chosen,
    chosen: dict[str, str],
    key: str,
    *,
    failed: bool,
) -> None:
    """The controls that have something to show come first, and the rest are folded away."""
    row = st.container(horizontal=True, vertical_alignment="bottom")
    in_use = [c for c in controls if c.always or c.name in settings or c.name in chosen]
    more = st.expander("More choices", expanded=failed) if len(in_use) < len(controls) else row
    rest = more.container(horizontal=True)
    for control in controls:
        with row if control in in_use else rest:
            _draw(control, columns, settings, chosen, key)
    if chosen:
        row.button("Forget my choices", type="tertiary", on_click=chosen.clear)


def _draw(
    control: Control, columns: list[str], settings: Chosen, chosen: dict[str, str], key: str
) -> None:
    titles = {option: option for option in control.options}
    if not titles:  # a column goes by its number if another has the same name
        for number, name in enumerate(columns, 1):
            is_own = columns.count(name) == 1 and name != NO_COLUMN
            titles[name if is_own else str(number)] = f"{number}: {name}"
        titles |= {NO_COLUMN: control.without} if control.without else {}
    value = chosen.get(control.name, settings.get(control.name))
    if control.takes_any and value:
        titles[value] = value
    # The key follows the value, since a choice in one control can change the guess in another.
    key = f"{control.name}_{key}_{value}_{len(titles)}"

    def choose() -> None:
        if control.name in (SHEET.name, HEADER.name):  # the columns are others now
            kept = {n: v for n, v in chosen.items() if n == SHEET.name != control.name}
            chosen.clear()
            chosen.update(kept)
        if control.name in (LABEL.name, SCORES.name):  # another column has other classes
            chosen.pop(POSITIVE.name, None)
        if control.name in QUESTIONS:  # the other question must not slip to another column
            chosen.update({side: settings[side] for side in QUESTIONS if side in settings} | chosen)
        chosen[control.name] = st.session_state[key]
        if chosen[control.name] is None:
            del chosen[control.name]

    index = list(titles).index(value) if value in titles else None
    st.selectbox(
        control_title(control.name),
        list(titles),
        index,
        lambda option: titles.get(option, option),
        key=key,
        on_change=choose,
        placeholder=control.placeholder,
        help=control.about,
        accept_new_options=control.takes_any,
        width=200,
    )


def _draw_preview(preview: Preview) -> None:
    plain_text(preview.summary, "lead")
    plain_text(preview.account)
    for warning in preview.warnings:
        plain_text(warning, "error")
    scores = {"p": st.column_config.NumberColumn("Score", format="%.3f")}
    data_table(preview.rows, "preview", columns=scores, visible_rows=5)
    lines = preview.notes
    if len(lines) <= _SHOWN_NOTES:
        notes(lines)
    else:
        table = pd.DataFrame({"Notes on the file": lines})
        data_table(table, "preview-notes", visible_rows=_SHOWN_NOTES)


# A fault is cached too, so that a large file is not read again at every click.
@st.cache_resource(max_entries=2, ttl="30m", show_spinner="Reading the file")
def _grid(key: str, sheet: str | None, header: str | None, _upload: Upload) -> Grid | DqiError:
    has_header = None if header is None else header == HEADER.options[0]
    with as_file(_upload.name, _upload.content) as path:
        try:
            return table_in(path, ColumnChoice(sheet=sheet, header=has_header))
        except DqiError as error:
            return error


@st.cache_resource(max_entries=2, ttl="30m", show_spinner="Reading the file")
def _read(
    key: str, chosen: Chosen, depends_on: object, _grid: Grid, _read: Callable[[Grid, Chosen], Any]
) -> Any:
    try:
        return _read(_grid, chosen)
    except DqiError as error:
        return error


@st.cache_data(max_entries=8, show_spinner=False)
def _sheets(key: str, _upload: Upload) -> list[str]:
    with as_file(_upload.name, _upload.content) as path:
        try:
            return sheet_names(path)
        except DqiError:
            return []  # reading the table shows the same fault


SHEET = Control("sheet", always=True, placeholder="Choose one")
HEADER = Control("header", ("A header", "Data"), always=True)
QUESTION1 = Control("question1")
QUESTION2 = Control("question2")
LABEL = Control("label", always=True, placeholder=_CHOOSE)
DECODE = Control(
    "decode",
    ("Keep them", "Decode them"),
    always=True,
    placeholder="Keep them",
    about="Turns HTML's entities, and the b'…' that Python prints around bytes, into plain text.",
)
ANNOTATORS = Control("annotator_column", without="None: one person")
SCORES = Control("column", always=True, placeholder=_CHOOSE)
SCALE = Control(
    "scale",
    tuple(SCALES),
    always=True,
    placeholder="Choose one",
    about="\n".join(f"- **{name}**: {meaning}" for name, (*_, meaning) in SCALES.items()),
)
POSITIVE = Control(
    "positive",
    ("0", "1"),
    takes_any=True,
    placeholder="The usual",
    about="The class, or the annotators' choice, that means duplicate.",
)
_ID = Control("id", without="None: go by position")
_DATA_ID = Control("data_id")
_SPLIT = Control("split", (ALL, *SPLITS))


def matching_controls(data: str) -> list[Control]:
    """For a table whose rows belong to the pairs of a data set."""
    columns = data_id_columns(pairs_of(data))
    data_id = [_DATA_ID.offering(columns)] if columns else []
    return [QUESTION1, QUESTION2, _ID, *data_id, _SPLIT]


def row_choice(chosen: Mapping[str, str]) -> RowChoice:
    """What those controls say."""
    return RowChoice(*(chosen.get(control.name) for control in (_ID, _DATA_ID, _SPLIT)))
