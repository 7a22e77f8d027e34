import numpy as np
import pandas as pd
import pytest
from scipy.special import logit

import dqi_core
from builders import shopping_pairs, small_settings
from dqi_core.adapting.fitting import folds_of
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.workspace import housekeeping, models
from dqi_core.workspace.datasets import pairs_of
from dqi_core.workspace.judgements import Judgement, judge

pytestmark = pytest.mark.slow


def timid(pairs):
    """It knows nothing, and calls no pair a duplicate."""
    return [0.1] * len(pairs)


@pytest.fixture
def weak(dqi, shopping):
    """A stored model that is quick to run, and that misses every duplicate."""
    assert not dqi("train", "bm25", "--data", "shopping", "--name", "base").failure
    card = models.card("base").model_copy(update={"threshold": 1.0})
    card.write(models.folder_for("base"))
    return ("--data", "shopping", "--model", "base")


def test_an_adapted_model_is_better_ordinary_and_remembered(dqi, weak):
    found = dqi("adapt", *weak, "--name", "mine", "--json").json()
    assert found["before"]["balanced_accuracy"] == 0.5
    assert found["after"]["balanced_accuracy"] > 0.9
    assert found["better"] and found["remembered"]
    assert Pipeline(data="shopping").gbdt == "mine"
    assert " mine " in dqi("datasets").out
    checked = dqi("check", "--data", "shopping", "--per-test", 3, "--json").json()["tests"]
    failed, tests = (sum(test[key] for test in checked) for key in ("failed", "n"))
    assert found["behaviour"]["after"] == pytest.approx(failed / tests)
    assert Pipeline(data="shopping", preset="paper").gbdt == "frame-gbdt"

    pair = "Where can I buy tea?", "How do I buy tea online?"
    forth, back = (dqi_core.compare(*texts, model="mine") for texts in (pair, pair[::-1]))
    assert forth.duplicate and forth.p == pytest.approx(back.p)
    assert forth.shap.base + sum(forth.shap.values.values()) == pytest.approx(logit(forth.p))
    groups = dqi_core.find([*pair, "When do people buy paint?"], model="mine")["group"].tolist()
    assert groups[0] == groups[1] != groups[2]

    assert models.load("mine").fitted_on.isdisjoint(pairs_of("shopping", "test")["pair_id"])
    assert "was fitted on" in dqi("evaluate", "--data", "shopping").err
    assert "was fitted on" not in dqi("evaluate", "--data", "shopping", "--split", "test").err

    # Adapting again starts from the base, and not from the model that has seen the labels.
    again = dqi("adapt", "--data", "shopping", "--json").json()
    assert (again["name"], again["before"]) == ("shopping-adapted", found["before"])
    assert not again["remembered"] and "keeps mine" in again["outcome"]
    assert "already a model" in dqi("adapt", *weak, "--name", "mine").failure
    assert "will need 'base'" in dqi("adapt", *weak, "--name", "base", "--replace").failure

    housekeeping.rename(housekeeping.MODEL, "base", "words")
    housekeeping.rename(housekeeping.MODEL, "mine", "ours")
    assert Pipeline(data="shopping").gbdt == "ours"
    assert dqi_core.compare(*pair, model="ours").p == forth.p
    housekeeping.remove(housekeeping.MODEL, "words")
    assert "has since been replaced" in dqi("compare", *pair, "--model", "ours").failure


def test_the_annotators_labels_are_enough(dqi, weak, tmp_path):
    table = shopping_pairs(70)
    table.drop(columns="label").to_csv(tmp_path / "bare.csv", index=False)
    dqi("import", tmp_path / "bare.csv", "--name", "bare")
    adapt = ("adapt", "--data", "bare", "--model", "base", "--json")
    assert "at least 50 labelled pairs, and there are 0" in dqi(*adapt).failure
    for first, second, label in table.itertuples(index=False):
        verdict = "duplicate" if label else "not duplicate"
        judge("bare", "A", Judgement(question1=first, question2=second, verdict=verdict))
    assert dqi(*adapt).json()["better"]


def test_a_fine_tuned_rival_is_compared_on_held_out_pairs(dqi, weak):
    settings = [f"--set={name}={value}" for name, value in small_settings("cnn").items()]
    found = dqi("adapt", *weak, "--name", "mine", "--fine-tune", "cnn", *settings, "--json").json()
    card = models.card("mine-tuned")
    assert "held-out pairs" in found["fine_tuning"]
    assert (
        card.data.train_pairs + card.data.dev_pairs + card.scores["held-out fold"]["n"]
        <= found["n"]
    )
    assert Pipeline(data="shopping").gbdt == ("mine" if found["remembered"] else "mine-tuned")
    assert list(card.bases) == ["base", "mine-network"]
    assert "of the behavioural tests" in found["fine_tuning"]
    assert models.load("mine-tuned").head.kept == models.load("mine").head.kept
    run = dqi("evaluate", "--data", "shopping", "--model", "mine-tuned", "--json").json()
    assert run["unseen"]["n"] < run["n"] / 2


def test_a_gate_uses_the_cross_validated_scores(dqi, weak, tmp_path):
    noisy = shopping_pairs(120).drop_duplicates(["question1", "question2"])
    noisy.loc[::4, "label"] ^= 1
    noisy.to_csv(tmp_path / "noisy.csv", index=False)
    dqi("import", tmp_path / "noisy.csv", "--name", "noisy")
    adapt = ("adapt", "--data", "noisy", "--model", "base", "--name", "m", "--include-test")
    after = dqi(*adapt, "--json").json()["after"]
    evaluate = ("evaluate", "--data", "noisy", "--model", "m", "--split", "all")
    run = dqi(*evaluate, "--json").json()
    assert run["ensemble"]["auc"] == pytest.approx(after["auc"], abs=0.01)
    assert run["ensemble"]["accuracy"] == pytest.approx(after["accuracy"], abs=0.01)
    assert dqi(*evaluate, "--min-accuracy", after["accuracy"] + 0.015).failure == 1
    assert "adapt" not in " ".join(run["diagnosis"]).lower()
    suite = ("check", "--suite", tmp_path / "noisy.csv", "--model", "m", "--json")
    [test] = dqi(*suite).json()["tests"]
    assert test["failure_rate"] == pytest.approx(1 - run["ensemble"]["accuracy"])


def test_before_is_measured_at_the_bases_own_threshold():
    table = shopping_pairs(60)
    found = dqi_core.adapt(
        table.assign(mine=0.4 + 0.2 * table["label"]), model="mine", threshold=0.9
    )
    report = found.to_dict()
    assert (report["before"]["threshold"], report["before"]["accuracy"]) == (0.5, 1)
    assert report["behaviour"] == {"n": 0, "before": None, "after": None}


def test_a_model_that_cannot_score_new_pairs_is_not_promoted(dqi, shopping, tmp_path):
    table = pd.read_csv(shopping)
    table.assign(probability=0.1 + 0.1 * table["label"]).to_csv(tmp_path / "p.csv", index=False)
    dqi("predictions", "add", tmp_path / "p.csv", "--data", "shopping", "--name", "table")
    found = dqi("adapt", "--data", "shopping", "--model", "table", "--json").json()
    assert found["better"] and not found["remembered"]
    assert "cannot score new pairs" in found["outcome"]
    assert Pipeline(data="shopping").preset


def test_a_function_that_only_looks_scores_up_is_adapted_without_behavioural_tests():
    table = shopping_pairs(60)
    known = {(a, b): 0.3 + 0.1 * label for a, b, label in table.itertuples(index=False)}
    found = dqi_core.adapt(table, model=lambda pairs: [known[pair] for pair in pairs])
    assert found.to_dict()["behaviour"]["after"] is None and "behavioural" not in found.summary


def test_a_function_is_adapted_in_memory():
    table = shopping_pairs(160)
    found = dqi_core.adapt(table[:80], model=timid)
    result = dqi_core.evaluate(table[60:], model=found).to_dict()
    assert result["ensemble"]["balanced_accuracy"] > 0.9
    assert result["threshold"] == found.threshold
    assert any("was fitted on" in note for note in result["notes"])
    assert not models.own()
    with pytest.raises(dqi_core.DqiError, match="cannot be stored"):
        dqi_core.adapt(table, "mine", model=timid)
    with pytest.raises(dqi_core.DqiError, match="at least 5 of each"):
        dqi_core.adapt(table.assign(label=1), model=timid)


def test_labels_at_random_give_no_gain():
    table = shopping_pairs(100).assign(label=np.random.default_rng(0).integers(2, size=100))
    found = dqi_core.adapt(table, model=timid)
    assert "no better" in found.summary
    assert not found.to_dict()["better"]


def test_no_question_is_in_two_folds():
    rows = [(f"q{n // 2}", f"r{(n + 1) // 2 if n % 6 < 5 else -n}", n % 2) for n in range(60)]
    table = pd.DataFrame(rows, columns=["question1", "question2", "label"])
    folds, notes = folds_of(table)
    questions = pd.concat([table["question1"], table["question2"]]).to_numpy()
    assert pd.Series(np.tile(folds, 2)).groupby(questions).nunique().max() == 1
    assert (len(set(folds)), notes) == (5, [])
    chain = table.assign(question2=[f"q{n // 2 + 1}" for n in range(60)])
    assert "may be too high" in folds_of(chain)[1][0]
    with pytest.raises(dqi_core.DqiError, match="share a question"):
        folds_of(table.assign(question1="q"))
