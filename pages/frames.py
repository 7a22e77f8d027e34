"""What frames do across a data set."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from dqi_core.base.read_only import is_read_only
from dqi_core.base.wording import count
from dqi_core.corpus.filters import PairFilter
from dqi_core.corpus.frame_study import KEY, FrameStudy, alternations_latex, without_function_words
from dqi_core.corpus.search.result import SearchResult
from dqi_core.drawing.palette import LABEL_COLOURS
from dqi_core.matching.alternation import MEANINGS, Kind
from pages.parts.annotator import annotator
from pages.parts.lexical_units import own_units, unit_form
from pages.parts.one_frame import one_frame
from pages.parts.parse_downloads import pair_parse_downloads
from pages.parts.search import is_readable, search_box, search_summary, search_tables
from pages.parts.shell import controls, url
from pages.parts.shell.selection import page_heading, scope, view_switch
from pages.parts.survival import survival
from pages.parts.widgets.collecting import collect_all, keep_as_slice
from pages.parts.widgets.pair_list import pair_list
from pages.parts.widgets.scores import current_scores, frame_study, show_disputes
from pages.parts.widgets.tables import chosen_row, data_table, percent
from pages.parts.widgets.text import plain_text

_QUESTIONS = st.column_config.NumberColumn(
    "questions",
    help="Distinct questions in those pairs: one popular question can supply many pairs",
)

_COUNTS = {
    "questions": _QUESTIONS,
    "duplicates": None,
    "non_duplicates": None,
    "duplicate_share": percent("duplicates", "Their share of the labelled pairs"),
    "low": percent("95% from"),
    "high": percent("to"),
}
_TEXTS = {"kind": 100, "a": 150, "b": 150, "words": 170, "relation": 220, "roles": 200}


def _mismatch_ranking(study: FrameStudy, pairs: pd.DataFrame) -> str | None:
    """Rank the frames by what their mismatches mean, and return the one that was clicked."""
    if "not_duplicate" in study.ranking:
        st.subheader("Which mismatches mean “not duplicate”", anchor=False)
        st.caption(
            "A mismatch is a frame that is partly matched, or on one side only. Of all "
            f"labelled pairs, {1 - pairs['label'].mean():.0%} are not duplicates. The order is by "
            "the lower end of the interval, so that a few pairs cannot top the list."
        )
    else:
        st.subheader("The frames that most often differ", anchor=False)
        st.caption(
            "A mismatch is a frame that is partly matched, or on one side only. What it says of "
            "the label can be told only from pairs with both labels, which these do not have. "
            "Survival shows what becomes of each frame."
        )
    ranking = study.ranking.reset_index()
    columns = {
        "pairs": "mismatches",
        "questions": _QUESTIONS,
        "not_duplicate": st.column_config.ProgressColumn(
            "not duplicate",
            format="percent",
            step=0.001,
            min_value=0,
            max_value=1,
            color=LABEL_COLOURS["not duplicate"],
        ),
        "low": percent("95% from"),
        "high": percent("to"),
        "not_duplicate_if_matched": percent("not duplicate when matched"),
    }
    clicked = data_table(
        ranking, "mismatches", columns=columns, on_click="Click a frame to open it."
    )
    return None if clicked is None else str(ranking["frame"].iloc[clicked])


def _frameless_words(study: FrameStudy, data: str) -> None:
    """The words that evoke nothing, beside a form that gives one of them a frame."""
    left, right = st.columns([3, 2], gap="large")
    with left:
        st.subheader("The commonest words that evoke no frame", anchor=False)
        st.caption(
            "These are gaps in FrameNet, or targets that the parser passes over. Each is counted "
            "in distinct questions."
        )
        words = study.frameless_words
        if not controls.toggle("Include function words", "function_words"):
            words = without_function_words(words)
        advice = "" if is_read_only() else "Click a word to give it a frame."
        clicked = data_table(words, "words-without-frames", on_click=advice)
        if clicked is not None:
            url.put(word=words["word"].iloc[clicked])
    with right:
        st.subheader("Your own lexical units", anchor=False)
        st.caption(
            "Give a word or phrase a frame in all of this data set, or stop a wrong one. The "
            "parser then finds its roles, in the questions that have it."
        )
        if not is_read_only() and (who := annotator()):
            unit_form(data, who, "list", url.get("word"))
        own_units(data, can_undo=not is_read_only())


def _alternations(study: FrameStudy, pairs: pd.DataFrame) -> None:
    """The counts by kind, the table of alternations, and the pairs of the one that is chosen."""
    st.caption(
        "An alternation is one thing said in two ways, as with *buy* and *sell*. It counts only "
        "if the two predicates are aligned, and share a participant that is more than a pronoun."
    )
    if study.alternation_rows.empty:
        plain_text("No pair here shows an alternation.", "note")
        return
    data_table(study.alternation_kinds, "kinds-of-alternation", columns=_COUNTS)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        table = _narrowed(study)
        st.space("stretch")
        st.download_button(
            "LaTeX",
            lambda: alternations_latex(table),
            "alternations.tex",
            "application/x-tex",
            on_click="ignore",
            icon=":material/download:",
            help="The table below, as it is filtered",
            disabled=table.empty,
        )
    if table.empty:
        plain_text("No alternation fits. Clear the kind or the search.", "note")
        return
    columns = {name: st.column_config.TextColumn(width=width) for name, width in _TEXTS.items()}
    columns |= {"a": {**columns["a"], "label": "A"}, "b": {**columns["b"], "label": "B"}}
    first = [*KEY, "words"]
    clicked = data_table(
        table[[*first, *table.columns.drop(first)]],
        "alternations",
        columns=columns | _COUNTS | {"example": st.column_config.TextColumn(width=420)},
        on_click="Click a row for its pairs.",
        visible_rows=6,
        wrap=True,
    )
    names = [" ".join(key) for key in table[KEY].to_numpy()]
    chosen = chosen_row("alternation", names, clicked)
    _one_alternation(study, table.iloc[names.index(chosen)], pairs)


def _narrowed(study: FrameStudy) -> pd.DataFrame:
    kind = controls.select_or_none(
        "Kind", "of_kind", list(map(str, Kind)), placeholder="Any", width=220
    )
    query = controls.text("Frame or word", "alternating", width=260)
    table, rows = study.alternations, study.alternation_rows
    if query.strip():
        text = rows["a"] + " " + rows["b"] + " " + rows["words"]
        found = rows.loc[text.str.contains(query.strip(), case=False, regex=False).to_numpy(), KEY]
        table = table[pd.MultiIndex.from_frame(table[KEY]).isin(pd.MultiIndex.from_frame(found))]
    return table[table["kind"] == kind] if kind else table


def _one_alternation(study: FrameStudy, row: "pd.Series[str]", pairs: pd.DataFrame) -> None:
    frames = row["a"] if row["a"] == row["b"] else f"{row['a']} against {row['b']}"
    plain_text(f"{frames}: {MEANINGS[Kind(row['kind'])]}", "heading")
    relation = f"{row['relation']}. " if row["relation"] else ""
    plain_text(f"{relation}Words: {row['words']}. Roles that hold the same filler: {row['roles']}.")
    rows = study.alternation_rows
    words = rows.loc[(rows[KEY] == row[KEY]).all(axis=1), "words"]
    words = words[~words.index.duplicated()]
    listed = pairs.loc[words.index].assign(**{"words A / B": words})
    pair_list(listed, "alternation-pairs", extra=["words A / B"])


selection = page_heading(
    "Frames",
    "A frame is a kind of situation, such as buying. See how each is used, how it matches, and "
    "which others stand in for it.",
    uses_scores=url.get("view") != "Overview",
)
scored = current_scores(selection)
study = frame_study(selection, scored)
pairs = replace(scored, table=study.pairs).ready  # the study's pairs, at this visitor's α

with st.container(horizontal=True, vertical_alignment="center"):
    view = view_switch(["One frame", "Search", "Overview", "Alternations", "Survival"])
    plain_text(
        f"{count(len(study.frames), 'frame')} in {count(len(pairs), 'pair')}, {scope(selection)}",
        "faint",
    )
    downloads = st.container(width="content")
show_disputes(pairs)
listed = pairs  # whose parses the button beside the views downloads

if view == "Survival":
    survival(study, pairs)
elif view == "Alternations":
    _alternations(study, pairs)
elif view == "Overview":
    if clicked := _mismatch_ranking(study, pairs):
        url.go_to("frames", view=None, find=None, frame=clicked)
    _frameless_words(study, selection.data)
else:
    query = search_box("Search for a frame, a word or a role", "find", "Motion, buy, …")
    if view == "One frame" and (frames := study.search(query)):
        one_frame(frames, study, pairs)
    elif not query:
        plain_text("Type a query or click an example, to see the pairs that match.", "faint")
    elif is_readable(query):
        found = SearchResult(query, study.search_index)
        search_summary(found)
        search_tables(found)
        with st.container(horizontal=True):
            keep_as_slice(selection.data, PairFilter(query=query), query[:100])
            collect_all(found.pairs)
        listed = found.pairs
with downloads:
    pair_parse_downloads(listed, "listed")
