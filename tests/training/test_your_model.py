import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import logit

from builders import AIRPORT, PARK, tiny_bert
from dqi_core import compare
from dqi_core.comparison.probes import nearest_training_pairs, what_if_scores, word_importance
from dqi_core.evaluation.influences import summed_influences
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.selection import Selection
from dqi_core.workspace.datasets import pairs_of

pytestmark = pytest.mark.slow

MINE = ("--data", "shopping", "--model", "mine", "--split", "all")


@pytest.fixture
def add(dqi, shopping, tmp_path):
    def run(table, *options, **writing):
        table.to_csv(tmp_path / "p.csv", index=False, **writing)
        return dqi(
            "predictions",
            "add",
            tmp_path / "p.csv",
            "--data",
            "shopping",
            "--name",
            "mine",
            *options,
        )

    return run


@pytest.fixture
def table(shopping):
    """Right, but for the pairs about coffee."""
    table = pd.read_csv(shopping)
    coffee = (table["question1"] + table["question2"]).str.contains("coffee")
    return table.assign(probability=np.where(coffee != table["label"], 0.8, 0.3)).drop(
        columns="label"
    )


def accuracy(dqi, *options):
    return dqi("evaluate", *MINE, "--json", *options).json()["ensemble"]["accuracy"]


def test_slices_and_the_report_find_the_planted_word(dqi, add, table, tmp_path):
    assert "120 of the 120" in add(table).out
    found = dqi("slices", *MINE, "--json").json()
    assert (found[0]["name"], found[0]["error_rate"]) == ("has the word “coffee”", 1)
    assert accuracy(dqi) == pytest.approx(1 - found[0]["n"] / 120)
    assert not dqi("report", *MINE, "-o", tmp_path / "report.html").failure
    assert "has the word “coffee”" in (tmp_path / "report.html").read_text()


def test_a_large_table_gives_its_slices_before_any_parsing(dqi, add, table, tmp_path, monkeypatch):
    add(table)
    monkeypatch.setattr("dqi_core.evaluation.error_study._PARSED_UNASKED", 100)
    monkeypatch.delattr("dqi_core.pipeline.parsing.parse_texts")
    result = dqi("slices", *MINE, "--json")
    assert result.json()[0]["name"] == "has the word “coffee”"
    assert "--frames" in result.err
    assert not dqi("report", *MINE, "-o", tmp_path / "report.html").failure
    assert "not parsed yet" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize(
    ("change", "options", "writing"),
    [
        (lambda t: t.rename(columns={"question1": "Q2", "question2": "Q1"})[::-1], (), {}),
        (
            lambda t: t.assign(question1=t["question1"].str.lower() + " "),
            (),
            {"sep": ";", "decimal": ","},
        ),
        (lambda t: t[["id", "probability"]], (), {}),
        (lambda t: t.assign(probability=logit(t["probability"])), ("--scale", "logit"), {}),
        (lambda t: t.assign(probability=t["probability"] / 4), ("--threshold", 0.1), {}),
        (
            lambda t: t.assign(probability=t["probability"] - 0.4),
            ("--scale", "similarity", "--threshold", 0.2),
            {},
        ),
    ],
)
def test_any_shape_of_file_gives_the_same_model(dqi, add, table, change, options, writing):
    add(table)
    expected = accuracy(dqi)
    assert not add(change(table), "--replace", *options, **writing).failure
    assert accuracy(dqi) == expected
    assert accuracy(dqi, "--threshold", 1) == 1 - pairs_of("shopping")["label"].mean()


def test_odd_rows_are_reported_and_figures_say_what_they_cover(dqi, add, table):
    table = table[~pairs_of("shopping")["pair_id"].duplicated(keep=False)].reset_index(drop=True)[
        :50
    ]
    table.loc[0, "probability"], table.loc[1, "question1"] = 1.5, "Who else?"
    notes = add(pd.concat([table, table[5:7]])).err
    assert "out of range or not numbers, left out: 1 (Line 2: '1.5')" in notes
    assert "match no pair, left out: 1 (Line 3)" in notes
    assert "repeat a pair, averaged: 2 (Line 52; Line 53)" in notes
    assert "missing from the file, which get no score: 72" in notes
    assert dqi("evaluate", *MINE, "--json").json()["n"] == 48
    blended = dqi("evaluate", "--data", "shopping", "--neural", "mine", "--split", "all", "--json")
    assert blended.json()["n"] == 48
    assert "table of predictions" in dqi("compare", AIRPORT, PARK, "--model", "mine").failure


def test_a_file_that_cannot_be_used_says_why_and_adds_nothing(dqi, add, table):
    assert "--scale" in add(table.assign(probability=table["probability"] * 9)).failure
    assert "--column" in add(table.drop(columns="probability")).failure
    assert "Check --data" in add(table.assign(question1="Why not?")).failure
    by_row = table[["id", "probability"]].rename(columns={"id": "index"})
    assert "no column 'index'" in add(by_row[:-1]).failure
    assert "mine" not in dqi("models", "--json").json()["trained"]


def test_a_registered_transformer_is_live(dqi, tmp_path):
    import transformers

    tiny_bert(tmp_path, [AIRPORT, PARK])
    shape = json.loads((tmp_path / "config.json").read_text())
    (tmp_path / "config.json").write_text(json.dumps(shape | {"model_type": "bert"}))
    assert "no trained classifier" in dqi("register", tmp_path, "--name", "mine").failure
    config = transformers.BertConfig(**shape, id2label={0: "agree", 1: "clash"})
    transformers.BertForSequenceClassification(config).save_pretrained(tmp_path)
    assert "--positive: agree, clash" in dqi("register", tmp_path, "--name", "mine").failure
    for name in ("agree", "clash"):
        assert not dqi("register", tmp_path, "--name", name, "--positive", name).failure
    (tmp_path / "model.safetensors").rename(tmp_path / "pytorch_model.bin")
    assert "safetensors" in dqi("register", tmp_path, "--name", "pickled").failure
    both = compare(AIRPORT, PARK, gbdt="agree", neural="clash")
    assert both.p_gbdt + both.p_neural == pytest.approx(1)


def test_probes_give_the_scores_that_compare_would():
    pair = compare(AIRPORT, PARK)
    edit, word = what_if_scores(pair).iloc[0], word_importance(pair).iloc[-1]
    assert edit["p"] == pytest.approx(compare(edit["question1"], edit["question2"]).p, abs=1e-4)
    without = compare(AIRPORT, "How can I go downtown from the?")
    assert word["p_gbdt"] == pytest.approx(pair.p_gbdt - without.p_gbdt)


@pytest.mark.usefixtures("shopping")
def test_the_nearest_training_pair_and_summed_shap():
    first, second = pairs_of("shopping", "train").iloc[3][["question1", "question2"]]
    nearest = nearest_training_pairs(second, first, "shopping").iloc[0]
    assert (nearest["question1"], nearest["similarity"]) == (first, pytest.approx(1))

    found = summed_influences(
        Pipeline(data="shopping", preset="quora"), Selection("shopping"), most=2
    )
    two = pairs_of("shopping").drop_duplicates("pair_id").sort_values("pair_id")[:2]
    values = [
        compare(a, b, preset="quora").shap.values["word:buy"]
        for a, b in two[["question1", "question2"]].to_numpy()
    ]
    row = found.table.set_index(["kind", "name"]).loc["word", "buy"]
    assert (row["pairs"], row["towards"] + row["against"]) == (2, pytest.approx(sum(values)))
