"""Behavioural results of several models side by side, on Behaviour and Ensemble."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from dqi_core.base.read_only import is_read_only
from dqi_core.base.wording import count, probability
from dqi_core.behaviour import checking
from dqi_core.behaviour.checking import Check
from dqi_core.behaviour.generating import suite_from_data
from dqi_core.behaviour.suites import Suite, restore, strike_out, struck_pairs
from dqi_core.drawing.html import render
from dqi_core.drawing.palette import ERROR
from dqi_core.pairs.labels import label_names
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.selection import Selection
from dqi_core.workspace.catalogue import model_digest
from dqi_core.workspace.datasets import dataset_info
from pages.parts.shell import url
from pages.parts.shell.selection import current_pipeline
from pages.parts.widgets.notices import acting, progress_bar
from pages.parts.widgets.pair_list import open_in_compare
from pages.parts.widgets.tables import export, page_of
from pages.parts.widgets.text import advise, notes, plain_text

_LISTED, _ROW_HEIGHT, _MOST_ROWS = 8, 30, 16


def generated_suite(selection: Selection) -> Suite:
    """The suite made from the data set's questions, with any struck-out pairs still in it."""
    pipeline = current_pipeline()
    source = pipeline.source
    version = dataset_info(selection.data).digest, source.cache_key, pipeline.corrections
    with progress_bar() as progress:
        if st.session_state.get("generated_suite", (None,))[0] != version:
            made = suite_from_data(selection.data, source, progress)
            st.session_state["generated_suite"] = version, made
    suite: Suite = st.session_state["generated_suite"][1]
    return suite


def behaviour_results(suite: Suite, pipelines: Mapping[str, Pipeline]) -> None:
    """Draw each pipeline's failure rates, and the failing pairs of the cell that is clicked."""
    checks = _checks(suite, pipelines)
    _summary(checks, pipelines, suite)
    test, title = _matrix(checks, suite)
    _failing_pairs(checks[title], test, title, pipelines[title], suite)


def _checks(suite: Suite, pipelines: Mapping[str, Pipeline]) -> dict[str, Check]:
    """Each model's results. Moving α or striking out a pair runs no model again."""
    kept, known, scores = suite.without_struck(), st.session_state.get("suite_scores", {}), {}
    checks = {}
    with progress_bar() as progress:
        for title, pipeline in pipelines.items():
            key = suite.digest, *map(model_digest, pipeline.names), pipeline.source.cache_key
            if key not in known:
                known[key] = checking.suite_scores(pipeline, suite, progress)
            scores[key] = known[key]
            checks[title] = checking.check_scores(pipeline, kept, scores[key])
    st.session_state["suite_scores"] = scores
    return checks


def _summary(checks: Mapping[str, Check], pipelines: Mapping[str, Pipeline], suite: Suite) -> None:
    """The first model's weakest test, and whatever should be known before reading the rates."""
    title, check = next(iter(checks.items()))
    if check.pairs["failed"].any():
        worst = _weakest_test(check)
        plain_text(
            f"{title} fails on {check.pairs['failed'].sum():,} of "
            f"{count(len(check.pairs), 'pair')}. Its clearest weakness is “{worst['name']}”, "
            f"with {worst['failed']:,} of {worst['n']:,}.",
            "lead",
        )
    elif len(check.pairs):
        plain_text(f"{title} gets all {count(len(check.pairs), 'pair')} right.", "lead")
    cautions = [checking.leakage_note(pipelines.values(), suite), *check.leakage]
    if any(cautions):
        plain_text(" ".join(cautions).strip(), "note")
    if lacking := [title for title, check in checks.items() if check.unscored]:
        advise(
            f"Some of these pairs have no score from {' or '.join(lacking)}. To test a table of "
            "predictions, download the suite and score it with your model. Then run "
            "`dqi check --suite FILE --scores COLUMN`, or add the file on the Models page."
        )


def _matrix(checks: Mapping[str, Check], suite: Suite) -> tuple[str, str]:
    """Draw the failure rates. Returns the test and the model of the cell that was clicked."""
    kept = suite.without_struck()
    expected = kept.expectations()
    results = {
        title: c.tests.set_index("name").reindex(expected.index) for title, c in checks.items()
    }
    cells = pd.DataFrame(
        {title: list(map(_cell, r.to_dict("records"))) for title, r in results.items()}
    )
    rates = pd.DataFrame({title: r["failure_rate"].to_numpy() for title, r in results.items()})
    tints = rates.fillna(0).map(lambda rate: f"background-color: {ERROR}{round(150 * rate):02x}")
    table = pd.concat(
        [expected.rename_axis("Test").reset_index(name="Expected verdict"), cells], axis=1
    )
    key = f"matrix_{url.arrivals()}_{hash((*expected.index, *checks))}"

    def choose() -> None:
        selection = st.session_state[key]["selection"]
        for row, column in selection["cells"]:
            url.put(test=expected.index[row], tested=column if column in checks else None)
        for column in set(selection["columns"]) & set(checks):
            url.put(tested=column)

    st.dataframe(
        table.style.apply(lambda _: tints, axis=None, subset=list(checks)),
        key=key,
        hide_index=True,
        on_select=choose,
        selection_mode=["single-cell", "single-column"],
        row_height=_ROW_HEIGHT,
        height=_ROW_HEIGHT * min(len(table), _MOST_ROWS) + 38,
    )
    _under_the_matrix(suite, kept)
    failing = (title for title, check in checks.items() if check.pairs["failed"].any())
    first = next(failing, next(iter(checks)))
    weakest = (
        _weakest_test(checks[first])["name"] if len(checks[first].pairs) else expected.index[0]
    )
    test, tested = url.get("test"), url.get("tested")
    return test if test in expected.index else weakest, tested if tested in checks else first


def _weakest_test(check: Check) -> "pd.Series[Any]":
    """The test whose failure rate is most surely high. A tie goes to the first."""
    tests = check.tests
    return tests.iloc[int(tests["low"].argmax())]


def _failing_pairs(check: Check, test: str, model: str, pipeline: Pipeline, suite: Suite) -> None:
    """List a test's failing pairs. Each opens in Compare under that model, or can be struck out."""
    failed = check.pairs[(check.pairs["test"] == test) & check.pairs["failed"]]
    plain_text(f"{model} fails on {count(len(failed), 'pair')} of “{test}”", "heading")
    rows = st.container(gap="xsmall")
    page = page_of(len(failed), "failures", _LISTED, listing=(test, model))
    for position, pair in list(enumerate(failed.to_dict("records")))[page]:
        key = f"{failed.index[position]}_{pair['pair_id']}"
        texts = pair["question1"], pair["question2"]
        with rows.container(border=True):
            questions, score, opening, striking = st.columns(
                [12, 2, 2, 2], vertical_alignment="center"
            )
        questions.html(render("failure", questions=texts))
        score.caption(f"P = {probability(pair['p'])}")
        if opening.button(
            "Compare", f"open_{key}", type="tertiary", icon=":material/compare_arrows:"
        ):
            open_in_compare(failed.assign(label=label_names(failed["label"])), position, pipeline)
        if suite.generated:
            undo = partial(restore, pair["pair_id"])
            striking.button(
                "Strike out",
                f"remove_pair_{key}",
                "The pair is badly made. Leave it out here, in `dqi check` and in the download.",
                on_click=acting(strike_out, pair["pair_id"], *texts, done="Struck out.", undo=undo),
                type="tertiary",
                icon=":material/strikethrough_s:",
                disabled=is_read_only(),
            )


def _under_the_matrix(suite: Suite, kept: Suite) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            "A cell has the share that fail, and its 95% interval. Click one to list them. "
            "The CSV is the suite itself.",
            width="stretch",
        )
        if len(kept.table) < len(suite.table):
            struck = struck_pairs() & set(suite.table["pair_id"])
            st.button(
                f"Restore {count(len(struck), 'struck-out pair')}",
                "restore_pairs",
                on_click=acting(restore, *struck),
                type="tertiary",
                disabled=is_read_only(),
            )
        export(kept.for_export(), "suite")
    notes(suite.notes)


def _cell(test: Mapping[object, float]) -> str:
    if pd.isna(test["n"]):
        return "no scores"
    return (
        f"{test['failure_rate']:.0%} of {test['n']:,.0f}  ({test['low']:.0%} to {test['high']:.0%})"
    )
