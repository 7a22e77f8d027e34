"""The Frames page's view of what survives a rewording."""

import pandas as pd
import streamlit as st

from dqi_core.corpus.frame_study import FrameStudy
from dqi_core.corpus.survival import OUTCOMES, Survival, grouping_columns
from pages.parts.shell import controls
from pages.parts.widgets.pair_list import pair_list
from pages.parts.widgets.tables import chosen_row, clicked_cell
from pages.parts.widgets.text import plain_text

_ANY = "any outcome"


def survival(study: FrameStudy, pairs: pd.DataFrame) -> None:
    """The table of frames or roles, and the pairs behind the cell that is chosen."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        level = controls.switch("Rows", "rows", ["Frames", "Roles"], "Frames")
        columns = grouping_columns(study.pairs)
        by = controls.select_or_none("Group by", "by", columns, placeholder="Nothing", width=200)
        wanted = controls.text("Frame", "surviving", width=220).strip()
        found = study.survival(by)
        table = found.roles if level == "Roles" else found.frames
        table = table[
            table["frame"].str.contains(wanted.replace(" ", "_"), case=False, regex=False)
        ]
        st.space("stretch")
        st.download_button(
            "LaTeX",
            lambda: found.to_latex(table),
            "survival.tex",
            "application/x-tex",
            on_click="ignore",
            icon=":material/download:",
            help="The table below, as it is filtered",
            disabled=table.empty,
        )
    plain_text(found.summary(), "lead")
    if table.empty:
        plain_text("No frame fits. Clear the box above." if wanted else "There is none.", "note")
        return
    cells = found.cells(table)
    clicked = clicked_cell(
        cells,
        "survival",
        columns={outcome: st.column_config.TextColumn(width=125) for outcome in OUTCOMES},
        on_click="A cell has the uses, their share and its 95% interval. “Added” is a share of the "
        "uses in question 2, and the others of those in question 1. Click a cell for its pairs.",
        visible_rows=8,
        export_all=lambda: table,
    )
    _pairs_behind(found, cells, clicked, pairs)


def _pairs_behind(
    found: Survival, cells: pd.DataFrame, clicked: tuple[int, str] | None, pairs: pd.DataFrame
) -> None:
    keys = cells.drop(columns=[*OUTCOMES, "replaced by"])
    outcomes = [_ANY, *OUTCOMES]
    names = [", ".join([*key, outcome]) for key in keys.to_numpy() for outcome in outcomes]
    place = None
    if clicked:
        column = clicked[1].removesuffix(" by")
        place = clicked[0] * len(outcomes) + (outcomes.index(column) if column in outcomes else 0)
    chosen = chosen_row("cell", names, place)
    number, outcome = divmod(names.index(chosen), len(outcomes))
    row = keys.iloc[number]
    behind = found.pairs(
        row["frame"],
        outcomes[outcome] if outcome else None,
        role=row.get("role", ""),
        group=row[found.by] if found.by else None,
    )
    plain_text(chosen, "heading")
    pair_list(pairs.loc[behind.index], "survival-pairs")
