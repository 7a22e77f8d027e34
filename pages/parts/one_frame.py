"""The Frames page's view of one frame."""

from typing import Any

import pandas as pd
import streamlit as st

from dqi_core.base.wording import commonest, count
from dqi_core.corpus.frame_charts import frame_graph, share_intervals
from dqi_core.corpus.frame_study import FrameStudy, FrameUses
from dqi_core.corpus.look_up import neighbours
from dqi_core.drawing import html
from dqi_core.frames.definitions import definition
from dqi_core.frames.lexicon import FrameEntry, bundled_lexicon
from dqi_core.pairs.labels import label_names
from dqi_core.workspace.catalogue import frame_weights
from dqi_core.workspace.datasets import has_any_of
from pages.parts.shell import controls, url
from pages.parts.shell.selection import current_pipeline
from pages.parts.widgets.charts import clickable_chart
from pages.parts.widgets.components import component
from pages.parts.widgets.framenet import offer_definitions
from pages.parts.widgets.pair_list import open_in_compare, pair_list
from pages.parts.widgets.tables import data_table, export, page_of, percent
from pages.parts.widgets.text import plain_text

_GRAPH_HEIGHT = 360  # pixels, past which it scrolls
_ENTITY = FrameEntry(core=(), non_core=(), lexical_units=())


def one_frame(choices: list[str], study: FrameStudy, pairs: pd.DataFrame) -> None:
    """A choice among those frames, and all that is known of the chosen one."""
    label = f"Frame ({len(choices):,} found)"
    frame = controls.select(label, "frame", choices, pin=True, width=420)
    with st.spinner("Collecting its uses"):
        found = study.uses(frame)
    _introduction(frame, found)
    _neighbours(frame, study)
    if found.uses:
        outcomes, with_frame = study.matches_of(frame)
        _matches(outcomes, pairs)
        _concordance(frame, found, with_frame)
    _elements_and_units(frame, found)
    if found.uses:
        st.subheader("Pairs with this frame", anchor=False)
        pair_list(with_frame.assign(p=pairs["p"]), "pairs-with-frame", extra=["frame match"])


def _introduction(frame: str, found: FrameUses) -> None:
    plain_text(frame, "heading")
    if defined := definition(frame):
        plain_text(f"{defined} (FrameNet 1.7)")
    elif frame in bundled_lexicon().frames:
        offer_definitions("frames")
    else:
        st.caption("Not in FrameNet 1.7: a named entity's type, or a frame of an imported parse.")

    facts = [f"{count(len(found.uses), 'use')} in {count(found.questions, 'question')} here"]
    gbdt, _ = current_pipeline().names
    weights = frame_weights(gbdt)
    if weights.get(frame):
        rank = list(weights).index(frame) + 1
        facts.append(
            f"Weight in {gbdt}: {weights[frame]:.2%} of its gain, "
            f"rank {rank} of {len(weights):,} frames"
        )
    elif weights:  # a model that has no feature for any frame has nothing to say of this one
        facts.append(f"The frame has no weight in {gbdt}")
    plain_text(". ".join(facts) + ".", "faint")


def _neighbours(frame: str, study: FrameStudy) -> None:
    if not (related := neighbours(frame)):
        return
    figure = frame_graph(frame, related, study.frames)
    fits = figure.layout.height <= _GRAPH_HEIGHT
    with st.container(height="content" if fits else _GRAPH_HEIGHT, border=True):
        st.caption("Click a neighbour in FrameNet to open it. The hollow ones do not occur here.")
        clickable_chart(
            figure,
            "neighbours",
            lambda points: url.put(find=None, frame=points[0]["customdata"][0]),
        )


def _matches(table: pd.DataFrame, pairs: pd.DataFrame) -> None:
    st.subheader("How it matches", anchor=False)
    left, right = st.columns([3, 2], gap="large")
    with left:
        columns = {
            "questions": st.column_config.NumberColumn(help="Distinct questions in those pairs"),
            "non_duplicates": None,
            "duplicate_share": percent("share", "Of the labelled pairs, the duplicates"),
            "low": percent("95% from"),
            "high": percent("to"),
        }
        data_table(table.reset_index(), "frame-matches", columns=columns)
    if table["duplicate_share"].notna().any() and pairs["label"].nunique() > 1:
        right.vega_lite_chart(_share_chart(table, float(pairs["label"].mean())), width="stretch")


@st.cache_data(max_entries=32, show_spinner=False)
def _share_chart(table: pd.DataFrame, overall: float) -> dict[str, Any]:
    """Altair takes a third of the page's time to build it, and α does not change it."""
    return share_intervals(table, overall).to_dict()


def _concordance(frame: str, found: FrameUses, pairs: pd.DataFrame) -> None:
    st.subheader("Concordance", anchor=False)
    lines = st.container(gap=None)
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="right"):
        st.caption("Click a line to open a pair that has it in Compare.", width="stretch")
        page = page_of(len(found.uses), "concordance", size=10, listing=frame)
        export(found.concordance, "concordance")
    with lines:
        st.html(html.marked_uses(found.uses[page], list(found.fillers)))
        clicked = component("concordance", key="concordance", on_line_change=lambda: None).line
    if clicked in range(len(found.uses[page])):
        having = pairs[has_any_of(pairs, [found.uses[page][clicked].text])]
        open_in_compare(having.assign(label=label_names(having["label"])), 0)


def _elements_and_units(frame: str, found: FrameUses) -> None:
    entry, fillers = bundled_lexicon().frames.get(frame, _ENTITY), found.fillers
    elements = pd.DataFrame(
        {
            "element": name,
            "core": name in entry.core,
            "uses": fillers[name].total() if name in fillers else 0,
            "commonest fillers": commonest(fillers[name]) if name in fillers else "",
            **({"definition": definition(frame, name)} if definition(frame) else {}),
        }
        for name in dict.fromkeys([*fillers, *entry.elements])
    )
    if len(elements):
        st.subheader("Elements and their commonest fillers", anchor=False)
        wide = st.column_config.TextColumn(width=380)
        data_table(
            elements, "elements", columns={"commonest fillers": wide}, visible_rows=7, wrap=True
        )

    st.subheader("Lexical units", anchor=False)
    units = found.units.copy()
    units.update(dict.fromkeys(entry.lexical_units, 0))
    plain_text(
        ", ".join(f"{unit} ({n})" if n else unit for unit, n in units.most_common(200)) or "None."
    )
    export(pd.DataFrame(units.most_common(), columns=["lexical unit", "uses"]), "lexical-units")
