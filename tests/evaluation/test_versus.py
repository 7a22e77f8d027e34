"""Two models side by side, and the gates on an evaluation."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies
from scipy.stats import binomtest

import dqi_core
from builders import shopping_pairs
from dqi_core.evaluation import thresholds


@pytest.fixture(autouse=True)
def no_encoder(monkeypatch):
    monkeypatch.setattr("dqi_core.evaluation.diagnosis.cosines", lambda p, _: p["wor"].to_numpy())


@pytest.fixture
def table():
    """`old` is wrong wherever the first question is about paint, and `new` on three other pairs."""
    table = shopping_pairs(200).drop_duplicates(["question1", "question2"], ignore_index=True)
    right, paint = 0.1 + 0.8 * table["label"], table["question1"].str.contains("paint")
    slips = table.index.isin(table.index[~paint][:3])
    return table.assign(new=right.mask(slips, 1 - right), old=right.mask(paint, 1 - right))


@pytest.fixture
def stored(dqi, table, tmp_path):
    table[["question1", "question2", "label"]].to_csv(tmp_path / "d.csv", index=False)
    dqi("import", tmp_path / "d.csv", "--name", "d")
    for name in ("new", "old"):
        scores = table[["question1", "question2"]].assign(probability=table[name])
        scores.to_csv(tmp_path / "p.csv", index=False)
        dqi("predictions", "add", tmp_path / "p.csv", "--data", "d", "--name", name)
    return ("--data", "d", "--model", "new")


def test_the_differences_are_paired_and_the_slice_is_found(table):
    found = dqi_core.evaluate(table, model="new", versus="old").to_dict()
    versus, paint = found["versus"], table["question1"].str.contains("paint").sum()
    assert (versus["model"], versus["fixed"], versus["broken"]) == ("old", paint, 3)
    assert versus["p"] == pytest.approx(binomtest(3, paint + 3).pvalue)
    assert "new is right more often" in versus["summary"]
    theirs = dqi_core.evaluate(table.drop(columns="new"), model="old").to_dict()["ensemble"]
    for key, value in theirs.items():
        assert versus["difference"][key] == pytest.approx(found["ensemble"][key] - value)
        low, high = versus["interval"][key]
        assert low <= versus["difference"][key] <= high
    assert versus["interval"]["accuracy"][0] > 0
    assert sum(row["fixed"] for row in versus["by_label"]) == len(versus["fixed_pairs"]) == paint
    assert "paint" in versus["slices"][0]["name"]
    json.dumps(found, allow_nan=False)


def test_a_rival_keeps_its_own_threshold_and_only_common_pairs_count(table):
    def always(pairs):
        return [0.6] * len(pairs)

    result = dqi_core.evaluate(table[:60], model=table["new"][:60], threshold=0.7, versus=always)
    assert (result.versus.fixed["label"] == 0).all() and len(result.versus.fixed)
    partial = dqi_core.evaluate(table, model="new", versus=table["old"].where(table.index < 50))
    assert partial.to_dict()["versus"]["n"] == 50
    assert any("50 pairs that both have scored" in note for note in partial.notes)
    same = dqi_core.evaluate(table, model="new", versus=table["new"].to_numpy()).versus
    assert "give the same verdict" in same.summary and same.p == 1


def test_the_command_and_the_report_agree(dqi, stored, tmp_path):
    versus = dqi("evaluate", *stored, "--versus", "old", "--json").json()["versus"]
    assert versus["behaviour"] is None
    assert versus["summary"] in dqi("evaluate", *stored, "--versus", "old").out
    dqi("report", *stored, "--versus", "old", "--no-frames", "-o", tmp_path / "r.html")
    report = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert f"new fixes {versus['fixed']} of" in report and "Only old is right" in report
    assert "Both sides are new. Choose" in dqi("evaluate", *stored, "--versus", "new").err
    assert "no model or preset" in dqi("evaluate", *stored, "--versus", "nobody").failure


@pytest.mark.parametrize("again", [("--model", "old"), ("--model=old",)])
def test_a_repeated_model_is_refused(dqi, again):
    result = dqi("evaluate", "--data", "examples", "--model", "new", *again)
    assert result.failure == 2 and "--versus" in result.err


def test_a_saved_run_must_be_of_the_same_pairs_and_labels(dqi, stored, table, tmp_path):
    run, saved = dqi("evaluate", *stored, "--json").json(), tmp_path / "run.json"
    saved.write_text(json.dumps(run))
    assert not dqi("evaluate", *stored, "--against", saved).failure
    table.loc[0, "label"] ^= 1
    table[["question1", "question2", "label"]].to_csv(tmp_path / "d.csv", index=False)
    dqi("import", tmp_path / "d.csv", "--name", "d", "--replace")
    other = dqi("evaluate", *stored, "--against", saved, "--tolerance", 1)
    assert other.failure == 2 and "other pairs or other labels" in other.err

    saved.write_text(
        json.dumps({"n": run["n"], "ensemble": run["ensemble"]})
    )  # the first release's
    earlier = dqi("evaluate", *stored, "--against", saved, "--tolerance", 1)
    assert not earlier.failure and "only their number" in earlier.err


def test_a_limit_leaves_out_a_models_training_pairs(dqi, shopping):
    dqi("train", "bm25", "--data", "shopping", "--name", "words")
    evaluate = ("evaluate", "--data", "shopping", "--model", "words")
    run = dqi(*evaluate, "--min-accuracy", 0, "--json").json()
    assert run["unseen"]["n"] == run["n"] - dqi(*evaluate, "--split", "train", "--json").json()["n"]
    assert "The limits apply to" in run["notes"][-1]
    trained = dqi(*evaluate, "--split", "train", "--min-accuracy", 0)
    assert trained.failure == 2 and "have learnt from all" in trained.err


def test_the_reports_scatter_has_the_unlabelled_pairs(dqi, stored, table, tmp_path):
    some = table[["question1", "question2"]].assign(label=table["label"].astype("Int8")[:80])
    some.to_csv(tmp_path / "d.csv", index=False)
    dqi("import", tmp_path / "d.csv", "--name", "d", "--replace")
    both = ("--data", "d", "--gbdt", "new", "--neural", "old", "--no-frames")
    assert not dqi("report", *both, "-o", tmp_path / "r.html").failure
    assert f"scores for {len(table)} pairs" in (tmp_path / "r.html").read_text(encoding="utf-8")


@given(strategies.integers(0, 1_000), strategies.sampled_from([0.6, 0.8, 0.95]))
def test_a_quoted_threshold_gives_the_precision_that_it_promises(seed, wanted):
    rng = np.random.default_rng(seed)
    p = pd.Series(rng.random(300))
    labels = (rng.random(300) < p).astype(int)
    cuts = thresholds.curve(labels, p)
    if best := thresholds.best_recall(cuts, precision=wanted, prevalence=labels.mean()):
        assert len(str(best.threshold)) < 10
        assert labels[p > float(str(best.threshold))].mean() == pytest.approx(best.precision)
