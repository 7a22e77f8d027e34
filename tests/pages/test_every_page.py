"""Every page, and each of its views, draws without a browser. A new page is found by itself."""

from pathlib import Path

import pytest
import streamlit as st
from streamlit.runtime.scriptrunner import script_runner
from streamlit.testing.v1 import AppTest

from app import main
from builders import parse_of, shopping_pairs
from dqi_core.workspace import corrections

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
PAGES = sorted(path.stem for path in ROOT.glob("pages/[a-z]*.py"))
RELEASED = """annotate browse collections compare data ensemble errors frames learn models overlap
slices threshold""".split()


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """The pages share one workspace, so that its pairs are scored once."""
    yield tmp_path_factory.mktemp("pages")
    st.cache_data.clear()
    st.cache_resource.clear()


@pytest.fixture
def visit(home, workspace, dqi, monkeypatch):
    monkeypatch.setenv("DQI_HOME", str(home / "workspace"))
    if not (file := home / "shop.csv").exists():
        shopping_pairs(24).to_csv(file, index=False)
        assert not dqi("import", file, "--name", "shop").failure

    # AppTest cannot start an st.App, and would run a script in pages/ with nothing around it.
    monkeypatch.setattr(script_runner, "_mpa_v1", lambda _: main())

    def open_page(page, **link):
        app = AppTest.from_file(ROOT / "app.py", default_timeout=120)
        app.query_params.update(data="shop", **link)
        return checked(app.switch_page(f"pages/{page}.py").run())

    return open_page


def checked(app):
    assert [fault.message for fault in app.exception] == []
    assert [html for html in shown(app) if 'role="alert"' in html] == []
    return app


def shown(app):
    return [element.proto.body for element in app.main.get("html")]


@pytest.mark.parametrize("page", sorted({*PAGES, *RELEASED}))
def test_a_page_draws_each_of_its_views(page, visit):
    app = visit(page)
    assert app.session_state["url"].page == page
    assert len(list(app.main)) > 3
    views = [view for switch in app.button_group if switch.key == "view" for view in switch.options]
    for view in views[1:]:
        checked(app.button_group(key="view").set_value(view).run())
        assert app.session_state["view"] == view


def test_a_released_link_to_a_pair_opens_it_with_its_models(visit):
    link = {"gbdt": "frame-gbdt", "neural": "blstm", "alpha": "0.3"}
    app = visit("compare", q1="Who sold the mill?", q2="Who bought the mill?", **link)
    assert app.session_state["pipeline"].names == ("frame-gbdt", "blstm")
    assert app.slider(key="alpha").value == 0.3
    assert any("Commerce_sell" in html for html in shown(app))


def test_a_released_link_to_a_search_opens_it(visit):
    app = visit("browse", split="all", search="stamps")
    pairs = shopping_pairs(24)
    matching = (pairs["question1"] + pairs["question2"]).str.contains("stamps").sum()
    assert any(f"{matching} of 24 pairs in all of shop" in html for html in shown(app))


@pytest.mark.parametrize(("page", "box"), [("browse", "search"), ("frames", "find")])
def test_a_query_gives_a_concordance_and_a_mistake_its_place(visit, page, box):
    app = visit(page, **{box: "Commerce_buy.Goods~stamp"})
    assert set(app.dataframe[0].value["match"]) == {"buy"}
    app.text_input(key=box).set_value("stamps and Commerce_by").run()
    assert any("character 12" in html and "Commerce_buy" in html for html in shown(app))


def test_the_editor_opens_on_the_last_correction_and_marks_a_role_to_rename(visit):
    sold = parse_of("Who sold the barn?", ("Commerce_sell", "sold", {"Goods": "the barn"}))
    corrections.correct(sold, sold, "Ann")
    app = visit("compare", q1="Who won?", q2=sold.text)
    app.session_state["who"] = "Ann"
    app.button_group(key="tool").set_value("Correct the parse")
    [box] = [box for box in app.run().selectbox if box.label == "Frame"]
    box.set_value("Motion").run()
    assert any("Motion has no Goods" in html for html in shown(app))
    assert corrections.corrected_parses()[sold.text].frames[0].elements == sold.frames[0].elements


def test_agreement_opens_on_parses_only_if_this_data_set_has_some(visit):
    def opens_on_parses_after_correcting(text):
        corrections.correct(parse_of(text), parse_of(text), "Bea")
        return any("Parses so far" in html for html in shown(visit("annotate", view="Agreement")))

    assert not opens_on_parses_after_correcting("Is this in any data set?")
    assert opens_on_parses_after_correcting(shopping_pairs(24)["question1"][0])
