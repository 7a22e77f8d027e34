"""Overview, Behaviour and their neighbours, used as a model developer would, without a browser."""

import re
from html import unescape

import numpy as np
import pandas as pd
import pytest

from dqi_core.behaviour.suites import struck_pairs
from dqi_core.workspace.datasets import dataset_info, pairs_of

pytestmark = pytest.mark.slow


@pytest.fixture
def visit(dqi, shopping, tmp_path, tab):
    """The model `timid` ranks the pairs perfectly, and calls none of them a duplicate."""
    table = pd.read_csv(shopping)
    table = table.assign(probability=0.001 + 0.002 * table["label"] + np.arange(120) / 1e6)
    table.to_csv(tmp_path / "p.csv", index=False)
    dqi("predictions", "add", tmp_path / "p.csv", "--data", "shopping", "--name", "timid")
    return lambda page, **link: tab(page, **{"data": "shopping", "model": "timid"} | link)


def said(app):
    assert not app.exception
    return unescape(" ".join(element.proto.body for element in app.main.get("html")))


def test_overview_diagnoses_and_one_button_adapts(visit):
    app = visit("overview")
    assert "The model calls 0% of these pairs duplicates" in said(app) and "plain cosine" in said(
        app
    )
    app.button(key="adapt").click().run()
    assert "cannot score new pairs" in app.session_state["last_notice"].text
    assert dataset_info("shopping").model is None
    app = visit("overview")
    assert "adapt it" not in said(app) and "adapt" not in [button.key for button in app.button]
    text = said(visit("overview", model="shopping-adapted"))
    assert "shopping-adapted was fitted on" in text and "cross-validated" in text


def test_overview_counts_the_labels_that_lack_a_prediction(visit, dqi, tmp_path):
    pd.read_csv(tmp_path / "p.csv")[:40].to_csv(tmp_path / "few.csv", index=False)
    dqi("predictions", "add", tmp_path / "few.csv", "--data", "shopping", "--name", "few")
    text = said(visit("overview", model="few"))
    assert "of the 120 labelled pairs have a score" in text and "Label more" not in text


def test_ensemble_compares_any_two_models(visit, dqi):
    dqi("train", "bm25", "--data", "shopping", "--name", "words")
    command = dqi(
        "evaluate", "--data", "shopping", "--model", "timid", "--versus", "words", "--json"
    )
    versus = command.json()["versus"]
    app = visit("ensemble", versus="words")
    assert versus["summary"] in said(app)
    assert len(app.dataframe[0].value) == versus["broken"] > 0
    assert "cannot take these tests" in said(
        app.button_group(key="part").set_value("Behaviour").run()
    )
    said(app.button_group(key="part").set_value("Slices").run())


def test_a_failing_case_opens_under_the_model_that_failed_it(visit, dqi, monkeypatch):
    dqi("train", "bm25", "--data", "shopping", "--name", "words")
    monkeypatch.setattr("dqi_core.behaviour.generating._PARSED_FOR_A_PAIR", 0)
    monkeypatch.setattr("pages.parts.behaviour._matrix", lambda *_: ("another time", "words"))
    app = visit("behaviour", model="frame-gbdt", rivals="words")
    next(button for button in app.button if button.label == "Compare").click().run()
    assert app.session_state["url"].parameters["model"] == ["words"]


def test_errors_opens_on_the_commoner_kind_and_doubts_no_label(visit):
    app = visit("errors")
    assert app.button_group(key="kind").value == "False negatives"
    assert "too weak" in said(
        app.button_group(key="view").set_value("Labels that look wrong").run()
    )


def test_threshold_offers_the_best_cut_on_dev_and_starts_from_the_datas_own_share(visit):
    app = visit("threshold", precision="95")
    assert "The best recall is 100.0%" in said(app)
    assert app.number_input(key="rarity").value is None
    app.button(key="best_on_dev").click().run()
    assert 0.0011 < app.session_state["pipeline"].threshold < 0.003


def test_ensemble_says_what_the_best_alpha_on_dev_gains_and_that_few_pairs_chose_it(visit):
    link = {"model": "", "gbdt": "frame-gbdt", "neural": "timid", "split": "dev", "alpha": "1.0"}
    app = visit("ensemble", **link)
    dev = pairs_of("shopping", "dev")
    assert f"against {(dev['label'] == 0).mean():.1%} now. So few pairs" in said(app)
    best = re.search(r"It gets (\S+) of those right", said(app))[1]
    assert f"against {best} now" in said(app.button(key="best_on_dev").click().run())


def test_overlap_says_that_its_weakest_bin_is_not_one_of_the_thin_ones(dqi, tab, tmp_path):
    rows = [(f"Tea{n}?", f"Coffee{n}?", n % 2, n % 2) for n in range(30)]
    table = pd.DataFrame(
        [*rows, ("Tea or milk?", "Milk or tea?", 1, 0)],
        columns=["question1", "question2", "label", "probability"],
    )
    table.to_csv(file := tmp_path / "drinks.csv", index=False)
    dqi("import", file, "--name", "drinks")
    dqi("predictions", "add", file, "--data", "drinks", "--name", "mine")
    text = said(tab("overlap", data="drinks", model="mine"))
    assert "WOR 0.0 to 0.1, with 100% right, leaving aside bins with under 5% of the pairs" in text


def test_behaviour_first_lists_the_test_that_it_calls_the_weakest(tab):
    failing = {"question1": "Why tea?", "question2": "Who won the war?", "label": 1}
    file = pd.DataFrame(
        failing | {"question1": f"Why tea {n}?", "test": f"t{n}"} for n in range(20)
    )
    app = tab("behaviour", suite="A file of my own", model="blstm")
    app.file_uploader[0].set_value(("mine.csv", file.to_csv().encode(), "text/csv")).run()
    assert "fails on 20 of 20 pairs. Its clearest weakness is “t0”" in said(app)
    assert "fails on 1 pair of “t0”" in said(app)


def test_the_curves_follow_alpha_and_not_the_threshold(visit):
    def areas(app):
        return [text.value for text in app.main.markdown if "**ROC**" in text.value]

    app = visit("threshold", model="", gbdt="frame-gbdt", neural="timid", alpha="1.0")
    assert areas(app) == ["**ROC**, area 1.000"]
    assert areas(app.slider(key="cut").set_value(0.9).run()) == ["**ROC**, area 1.000"]
    assert areas(app.slider(key="alpha").set_value(0.0).run()) != ["**ROC**, area 1.000"]


def test_the_pairs_with_a_frame_follow_alpha(visit):
    app = visit("frames", model="", gbdt="frame-gbdt", neural="timid", split="all")
    for alpha, column in ((1.0, "p_neural"), (0.0, "p_gbdt")):
        listed = app.slider(key="alpha").set_value(alpha).run().dataframe[-1].value
        assert len(listed) and listed["p"].tolist() == listed[column].tolist()


def test_a_list_shows_a_question_that_fits_exactly_as_it_is_written(dqi, tab, tmp_path):
    question = "Is a " + "-".join(["very"] * 15) + "-old car safe?"
    pairs = pd.DataFrame({"question1": [question], "question2": ["Is an old car safe?"]})
    pairs.to_csv(tmp_path / "cars.csv", index=False)
    dqi("import", tmp_path / "cars.csv", "--name", "cars")
    app = tab("browse", data="cars", split="all", preset="quora")
    assert app.dataframe[0].value["question1"].tolist() == [question]


def test_slices_are_counted_again_before_a_new_search(visit, monkeypatch):
    monkeypatch.setattr("dqi_core.evaluation.results_cache._SEARCHED_AT_ONCE", 0)
    app = visit("slices")
    assert "counted again" not in said(app)
    monkeypatch.delattr("dqi_core.evaluation.error_study.find_slices")
    text = said(app.number_input(key="threshold").set_value(0.002).run())
    assert "counted again" in text and "is wrong on 0 of 120" in text


def test_behaviour_says_how_a_table_of_predictions_takes_the_suite(visit, monkeypatch):
    monkeypatch.setattr("dqi_core.behaviour.generating._PARSED_FOR_A_PAIR", 0)
    assert "download the suite and score it" in said(visit("behaviour"))


def test_annotate_draws_from_train_unless_it_is_told_otherwise(visit):
    sizes = dataset_info("shopping").splits
    app = visit("annotate", who="A", queue="Least certain")
    assert sizes["test"] < app.session_state["session"].position.progress[1] <= sizes["train"]
    assert "inflates" not in said(app)
    assert "inflates" in said(app.selectbox(key="draw").set_value("test").run())
    assert app.session_state["session"].position.progress[1] <= sizes["test"]


def test_a_badly_made_pair_is_struck_out_and_restored(visit, dqi, monkeypatch):
    dqi("train", "bm25", "--data", "shopping", "--name", "words")
    monkeypatch.setattr("dqi_core.behaviour.generating._PARSED_FOR_A_PAIR", 0)
    app = visit("behaviour", model="words")
    assert "words fails on" in said(app)
    next(button for button in app.button if button.label == "Strike out").click().run()
    assert len(struck_pairs()) == 1
    app.button(key="restore_pairs").click().run()
    assert not struck_pairs() and not app.exception
