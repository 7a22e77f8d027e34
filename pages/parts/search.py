"""The search box of Browse and Frames, and what a search found."""

from functools import partial

import streamlit as st

from dqi_core.base.errors import DqiError
from dqi_core.base.wording import count
from dqi_core.corpus.search.grammar import EXAMPLES, QueryError, read_query
from dqi_core.corpus.search.result import SearchResult, label_counts
from dqi_core.drawing import html
from pages.parts.shell import controls, url
from pages.parts.shell.selection import current_selection, scope
from pages.parts.widgets.pair_list import open_in_compare
from pages.parts.widgets.tables import data_table, percent, row_order
from pages.parts.widgets.text import plain_text

_BESIDE_THE_BOX = ("Commerce_buy.Goods~home", "voice:passive")
_MOST_LINES = 5_000  # on the page; the export has them all
_MOST_BEFORE = 36  # letters that fit the column before the match
_SYNTAX = (
    "Join terms with `and`, `or`, `not` and round brackets. A term may be in either question, "
    "unless you write `both(…)`, `either(…)` for one and the same question, `first(…)`, "
    "`second(…)` or `… vs …`. Square brackets hold more conditions on the same target. The fields "
    "are `lemma:`, `role:`, `null:`, `pos:`, "
    "`voice:`, `roles:`, `link:`, `alternation:`, `origin:` and `differs:`."
)


def search_box(label: str, key: str, placeholder: str) -> str:
    """Draw the search box with examples that fill it, and return the query."""

    def example(query: str, place: str) -> None:
        fill = partial(url.put, **{key: query})
        st.button(f"`{query}`", f"example_{place}_{query}", on_click=fill, type="tertiary")

    with st.container(horizontal=True, vertical_alignment="bottom"):
        query = controls.text(label, key, placeholder=placeholder)
        for short in _BESIDE_THE_BOX:
            example(short, "beside")
        with st.popover("More examples"):
            for text, meaning in EXAMPLES.items():
                left, right = st.container(width=640).columns([4, 5], vertical_alignment="center")
                with left:
                    example(text, "listed")
                right.caption(meaning)
            st.container(width=640).caption(_SYNTAX)
    return query if query.strip() else ""


def is_readable(query: str) -> bool:
    """Whether the query can be read. If not, this points at the mistake."""
    try:
        read_query(query)
    except DqiError as error:
        plain_text(str(error), "error")
        if isinstance(error, QueryError):
            before, after = query[: error.position], query[error.position :]
            st.html(html.render("query_mistake", before=before[-80:], after=after[:80]))
        return False
    return True


def search_summary(found: SearchResult) -> None:
    """How the query was read, and how the pairs that it found are labelled."""
    plain_text(found.summary(scope(current_selection())), "lead")
    if len(found):
        plain_text(label_counts(found.counts), "faint")


def search_tables(found: SearchResult) -> None:
    """The concordance, whose lines open their pairs, the counts by label, and the fillers."""
    if not len(found):
        return
    _concordance(found)
    left, right = st.columns([5, 6], gap="large")
    with left:
        st.subheader("Counts by label", anchor=False)
        columns = {
            "questions": st.column_config.NumberColumn(help="Distinct questions in those pairs"),
            "share": percent("share", "Of the labelled pairs that match"),
            "low": percent("95% from"),
            "high": percent("to"),
            "overall": percent("overall", "The label's share of all the pairs that were searched"),
        }
        data_table(found.counts, "counts-by-label", columns=columns)
    if len(found.fillers):
        with right:
            st.subheader("Commonest fillers", anchor=False)
            wide = {"commonest fillers": st.column_config.TextColumn(width=300)}
            data_table(found.fillers, "fillers", columns=wide, visible_rows=4, wrap=True)


def _concordance(found: SearchResult) -> None:
    lines = found.lines(slice(_MOST_LINES))
    text = st.column_config.TextColumn
    columns = {
        "before": text(width=250, alignment="right"),
        "match": text(width=95, alignment="center"),
        "after": text(width=250),
        "frame": text(width=125),
        "roles": text(width=240),
        "label": text(width=100),
        **dict.fromkeys(["side", "question1", "question2"]),
    }
    shown = count(found.line_count, "line")
    if found.line_count > len(lines):
        shown = f"The first {len(lines):,} of {shown}; the CSV has them all"
    clicked = data_table(
        lines.assign(before=lines["before"].map(_nearest_words)),
        "concordance-lines",
        columns=columns,
        on_click=f"{shown}. Click a line to open its pair in Compare.",
        export_all=lambda: found.concordance,
    )
    if clicked is not None:
        listed = lines.iloc[row_order(lines, "concordance-lines")]
        pairs = listed.loc[~listed.index.duplicated(), ["question1", "question2", "label"]]
        open_in_compare(pairs, pairs.index.tolist().index(lines.index[clicked]))


def _nearest_words(before: str) -> str:
    """The end of a long text. The grid would keep its start, and drop the words by the match."""
    if len(before) <= _MOST_BEFORE:
        return before
    end = before[-_MOST_BEFORE:]
    return f"… {end.partition(' ')[2] or end}"
