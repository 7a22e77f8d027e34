"""The view is the one source of what a page shows. tests/browser/test_views.py tries each page."""

import re
from dataclasses import fields
from pathlib import Path

import pandas as pd
import pytest
from streamlit.runtime.scriptrunner import RerunData, ScriptRunContext
from streamlit.testing.v1 import AppTest

from dqi_core.workspace import collections, housekeeping

ROOT = Path(__file__).parents[2]


def test_streamlit_still_says_when_a_run_is_for_back_or_forward():
    """pages/parts/shell/url.py reads this private flag."""
    for holder in (RerunData, ScriptRunContext):
        assert "is_history_navigation" in {field.name for field in fields(holder)}


def test_only_one_file_touches_the_address_or_streamlits_internals():
    own_way = re.compile(r"st\.query_params|bind=|streamlit\.runtime")
    found = [
        path.name for path in ROOT.glob("pages/**/*.py") if own_way.search(path.read_text("utf-8"))
    ]
    assert found == ["url.py"]


def every_control():
    import streamlit as st

    from pages.parts.shell import controls, url

    url.arrive_at("test")
    st.session_state["values"] = [
        controls.select("One", "one", [True, False]),
        controls.select_or_none("Maybe", "maybe", ["a", "b"], format_func=str.upper),
        controls.select_many("Many", "many", ["a", "b"]),
        controls.toggle("On", "on", True),
        controls.text("Text", "text", "usual"),
        controls.slider("Share", "share", 0.5, (0.0, 1.0), 0.1),
        controls.range_slider("Range", "range", (0.0, 1.0), 0.1),
        controls.number("Count", "count", 5, (1, 9), 1),
        controls.page_number("page", 3),
    ]


def opened(script, **link):
    app = AppTest.from_function(script, default_timeout=120)
    app.query_params.update(link)
    assert not app.run().exception
    return app


def test_what_is_chosen_is_what_its_link_opens():
    app = opened(every_control)
    assert app.query_params == {}
    app.selectbox(key="one").set_value(False)
    app.selectbox(key="maybe").set_value("b")
    app.multiselect[0].set_value(["b", "a"])
    app.toggle[0].set_value(False)
    app.text_input[0].set_value("")
    app.slider(key="share").set_value(0.0)
    app.slider(key="range").set_value((0.2, 0.4))
    app.number_input[0].set_value(7).run()
    chosen = [False, "b", ["b", "a"], False, "", 0.0, (0.2, 0.4), 7, 1]
    assert app.session_state["values"] == chosen
    assert opened(every_control, **app.query_params).session_state["values"] == chosen


@pytest.mark.parametrize("nonsense", ["x", "nan", "-7", "inf", ["3", "2", "y"]])
def test_an_impossible_value_in_a_link_gives_the_default(nonsense):
    link = dict.fromkeys("one maybe many on share range count page".split(), nonsense)
    usual = opened(every_control).session_state["values"]
    assert opened(every_control, **link).session_state["values"] == usual


def test_a_link_may_name_an_option_by_its_title():
    assert opened(every_control, maybe="B").session_state["values"][1] == "b"


def test_an_action_that_comes_with_an_old_address_undoes_nothing():
    app = opened(every_control)
    app.text_input[0].set_value("typed").run()
    app.query_params.clear()
    assert app.toggle[0].set_value(False).run().query_params == {"text": "typed", "on": "false"}


def sorted_table():
    import pandas as pd
    import streamlit as st

    from pages.parts.shell import url
    from pages.parts.widgets.tables import data_table

    url.arrive_at("test")
    table = pd.DataFrame({"n": range(150), "uses": [f"{n % 12} (1%)" for n in range(150)]})
    st.session_state["clicked"] = data_table(table, "rows", on_click="Click.")


def test_a_heading_sorts_every_page_of_a_table():
    shown = opened(sorted_table, rows_sort=["n", "falling"], rows_page="2").dataframe[0].value
    assert shown["n"].tolist() == list(range(49, -1, -1))
    shown = opened(sorted_table, rows_sort=["uses", "falling"]).dataframe[0].value
    assert shown["uses"].iloc[0] == "11 (1%)"


def text_of(visit):
    assert not visit.exception
    return " ".join(element.proto.body for element in visit.main.get("html"))


@pytest.mark.slow
def test_a_collection_that_is_renamed_in_another_tab_stays_open(tab):
    collections.collect("old", [("Why tea?", "Why coffee?", 0), ("A?", "B?", 0)])
    visit = tab("collections")
    housekeeping.rename(housekeeping.COLLECTION, "old", "new")
    next(button for button in visit.button if button.help == "Move down").click().run()
    assert "is now named new" in text_of(visit) and 'role="alert"' not in text_of(visit)
    assert collections.collection("new")["question1"].tolist() == ["A?", "Why tea?"]
    visit = tab("annotate", "Ann", data="old (collection)", queue="Collection: old")
    assert 'role="alert"' not in text_of(visit)
    assert visit.query_params["queue"] == "Collection: new"


@pytest.mark.slow
def test_an_uploaded_suite_comes_back_with_its_link(tab):
    file = pd.DataFrame({"question1": ["Why tea?"], "question2": ["Why coffee?"], "label": [0]})
    visit = tab("behaviour", suite="A file of my own", model="blstm")
    visit.file_uploader[0].set_value(("mine.csv", file.to_csv().encode(), "text/csv")).run()
    assert "Showing mine.csv" in text_of(tab("behaviour", **visit.query_params))
    assert "Upload it again" in text_of(tab("behaviour", **visit.query_params | {"file": "gone"}))


@pytest.mark.slow
def test_a_read_only_server_offers_no_form_for_collecting(tab, monkeypatch):
    monkeypatch.setenv("DQI_READ_ONLY", "1")
    visit = tab("compare", tool="Collect it", model="blstm")
    assert "read-only" in text_of(visit) and not visit.main.selectbox


@pytest.mark.slow
def test_a_what_if_gives_what_it_promised_while_the_papers_parse_is_on(tab):
    visit = tab("compare", preset="paper", paper="true", view="What if…")
    before, after = re.findall(r"(\d\.\d+) → (\d\.\d+)", text_of(visit))[0]
    visit.button(key="try_0").click().run()
    assert re.findall(r"(\d\.\d+) → ", text_of(visit))[0] == after
    assert f"{before} →" in text_of(tab("compare", preset="paper", view="What if…"))


@pytest.mark.slow
def test_a_what_if_writes_a_small_probability_as_the_verdict_does(tab):
    text = text_of(tab("compare", view="What if…"))
    frame, neural = re.findall(r"<strong>([\d.]+)</strong>", text)[:2]
    assert float(neural) < 0.01
    assert re.findall(r"([\d.]+) → ", text)[:2] == [frame, neural]
