"""Search, filter and sort a data set's pairs."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from dqi_core.base.wording import count
from dqi_core.corpus.filters import OUTCOME_TAGS, PairFilter, with_tags
from dqi_core.corpus.search.index import SearchIndex
from dqi_core.corpus.search.result import SearchResult
from dqi_core.frames.lexicon import ENTITY_TYPES, bundled_lexicon
from dqi_core.matching.traits import TAGS
from dqi_core.pairs.columns import TAG_COLUMN
from dqi_core.pairs.labels import LABEL_OF, UNLABELLED, label_names
from dqi_core.pipeline.selection import Selection
from dqi_core.workspace.datasets import own_categories, own_columns
from pages.parts.search import is_readable, search_box, search_summary, search_tables
from pages.parts.shell import controls, url
from pages.parts.shell.selection import page_heading, scope, view_switch
from pages.parts.widgets.collecting import collect_all, keep_as_slice
from pages.parts.widgets.pair_list import pair_list
from pages.parts.widgets.scores import current_scores, frame_study, show_disputes
from pages.parts.widgets.text import plain_text

_TAGGED_UNASKED = 50_000  # pairs; the tags of more take seconds to read, and much memory

_ORDERS = {
    "File order": None,
    "P": "p",
    "Frame model's P": "p_gbdt",
    "Neural model's P": "p_neural",
    "Models' disagreement": "disagreement",
    "WOR": "wor",
    "Label": "label",
    "Prediction": "prediction",
    "Split": "split",
    "Question 1": "question1",
}


def _filter_and_order(
    selection: Selection,
) -> tuple[PairFilter, Callable[[pd.DataFrame], pd.DataFrame]]:
    """Draw the controls. Returns the filter, and a function that sorts the pairs as was asked."""
    first, second = st.columns([2, 2, 3, 3]), st.columns([4, 4, 3, 2])
    with first[0]:
        label = _choice("Label", [*LABEL_OF, UNLABELLED], "label")
    with first[1]:
        prediction = _choice("Prediction", list(LABEL_OF), "prediction")
    with first[2]:
        frame = _choice(
            "Frame, in either question", [*bundled_lexicon().frames, *ENTITY_TYPES], "has_frame"
        )
    with first[3]:
        wor = controls.range_slider("Word overlap rate", "wor", (0.0, 1.0), 0.05)
    with second[0]:
        tags = controls.select_many("Tags", "tags", [*TAGS, *OUTCOME_TAGS], placeholder="Any")
    with second[1]:
        columns = _own_column(selection)
    with second[2]:
        order = controls.select("Sort by", "sort", _ORDERS)
    with second[3]:
        direction = controls.select("Order", "order", ["rising", "falling"])
    url.reset_on_change("pairs_sort", (order, direction))  # or a clicked heading would overrule it

    wanted = PairFilter(
        label=LABEL_OF.get(label or ""),
        unlabelled=label == UNLABELLED,
        prediction=LABEL_OF.get(prediction or ""),
        wor=wor,
        traits=(*(f"tag:{tag}" for tag in tags), *([f"frame:{frame}"] if frame else [])),
        columns=columns,
    )

    def in_order(found: pd.DataFrame) -> pd.DataFrame:
        if not (column := _ORDERS[order]):
            return found if direction == "rising" else found.iloc[::-1]
        gap = (found["p_gbdt"] - found["p_neural"]).abs()
        key = (gap if column == "disagreement" else found[column]).reset_index(drop=True)
        return found.iloc[key.sort_values(ascending=direction == "rising", kind="stable").index]

    return wanted, in_order


def _choice(label: str, options: list[str], key: str) -> str | None:
    placeholder = "Any" if options else "None to filter on"
    return controls.select_or_none(
        label, key, options, placeholder=placeholder, disabled=not options
    )


def _own_column(selection: Selection) -> dict[str, str]:
    categories = own_categories(selection.data).items()
    options = {f"{c}: {value}": {c: value} for c, values in categories for value in values}
    choice = _choice("The file's own columns", list(options), "column")
    return options[choice] if choice else {}


selection = page_heading("Browse", "Every pair with its scores. Choose the split in the sidebar.")
scored = current_scores(selection)

query = search_box("Search", "search", "Words, a “phrase”, a frame, a role, …")
readable = not query or is_readable(query)
wanted, in_order = _filter_and_order(selection)
if not readable:
    st.stop()
with_query = wanted.model_copy(update={"query": query})
tagged = with_query.needs_parses or len(scored.ready) <= _TAGGED_UNASKED
study = frame_study(selection, scored) if tagged else None
pairs = in_order(wanted.apply(scored, study.traits if study else None))

found = None
if query:
    # Words can be found in pairs that are not parsed yet, though not their frames.
    all_parsed = study is not None and len(study.pairs) == len(scored.ready)
    parsed = all_parsed or PairFilter(query=query).needs_parses
    index = study.search_index if study and parsed else SearchIndex(pairs)
    found = SearchResult(query, index, pairs.index)
    pairs = pairs.loc[found.pairs.index]
    search_summary(found)
elif len(pairs):
    share = f"{pairs['prediction'].mean():.0%} of them"
    some = f"{len(pairs):,} of " if len(pairs) < len(scored.ready) else ""
    listed = f"{some}{count(len(scored.ready), 'pair')} in {scope(selection)}"
    plain_text(f"{listed}, {share} called duplicates.", "lead")

with st.container(horizontal=True):
    view = view_switch(["Concordance", "Pairs"]) if found else "Pairs"
    st.space("stretch")
    keep_as_slice(selection.data, with_query, query[:100])
    collect_all(pairs)
if found and view == "Concordance":
    search_tables(found)
else:
    extra = [*own_columns(selection.data), "prediction", "split"]
    if study:
        pairs, extra = with_tags(pairs, scored, study.traits), [TAG_COLUMN, *extra]
    pair_list(pairs.assign(prediction=label_names(pairs["prediction"])), "pairs", extra=extra)

show_disputes(pairs)
problems = scored.table["problem"]
if left_out := int((problems != "").sum()):
    example = problems[problems != ""].iloc[0]
    plain_text(
        f"Not shown: {count(left_out, 'row')} that cannot be scored, such as: {example}", "faint"
    )
