import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

from dqi_core.base.wording import probability
from dqi_core.evaluation.cautions import shared_questions
from dqi_core.evaluation.diagnosis import Diagnoser
from dqi_core.evaluation.figures import Resampler
from dqi_core.evaluation.suspect_labels import suspect_labels, why_withheld
from dqi_core.pipeline.scored import ScoredPairs
from dqi_core.pipeline.selection import Selection
from dqi_core.workspace.judgements import Judgement, judge


def scored_pairs(n=400, *, signal=3.0, shift=0.0, cosine_signal=1.0, share=0.5):
    """The scores are calibrated, until they are shifted."""
    rng = np.random.default_rng(0)
    label = (rng.random(n) < share).astype(int)
    p = expit(signal * (signal * (label - 0.5) + rng.normal(size=n)) + shift)
    names = {"question1": "a", "question2": "b", "pair_id": "id"}
    table = pd.DataFrame({column: [f"{s}{i}" for i in range(n)] for column, s in names.items()})
    cosine = expit(cosine_signal * label + rng.normal(size=n))
    table = table.assign(label=label, wor=rng.random(n), cosine=cosine, problem="")
    return ScoredPairs(table.assign(p_gbdt=p, p_neural=p))


@pytest.fixture
def diagnose(monkeypatch):
    monkeypatch.setattr(
        "dqi_core.evaluation.diagnosis.cosines", lambda p, _: p["cosine"].to_numpy()
    )
    return lambda scored: Diagnoser(scored, ("m", "m"), alone=True).diagnosis(scored, [])


def test_the_figures_are_scikit_learns_even_with_ties(diagnose):
    table = scored_pairs(signal=1, share=0.3).table.round({"p_gbdt": 1, "p_neural": 1})
    found = diagnose(ScoredPairs(table))
    model, p = found.models["ensemble"], table["p_gbdt"]
    assert model["auc"].value == pytest.approx(roc_auc_score(table["label"], p))
    assert model["balanced_accuracy"].value == pytest.approx(
        balanced_accuracy_score(table["label"], p > 0.5)
    )
    gaps = (p - table["label"]).groupby(np.ceil(p * 10).clip(1)).sum().abs().sum()
    assert model["calibration_error"].value == pytest.approx(gaps / len(table), abs=0.01)
    majority = found.baselines["majority"].values()
    assert majority == pytest.approx(
        {"accuracy": 1 - table["label"].mean(), "balanced_accuracy": 0.5, "auc": 0.5}
    )


@pytest.mark.slow
def test_the_aucs_interval_is_that_of_a_plain_bootstrap(diagnose):
    scored, rng = scored_pairs(200, signal=1), np.random.default_rng(1)
    labels, p = (scored.labelled[column].to_numpy() for column in ("label", "p"))
    plain = [roc_auc_score(labels[r], p[r]) for r in rng.integers(200, size=(300, 200))]
    auc = diagnose(scored).models["ensemble"]["auc"]
    assert (auc.low, auc.high) == pytest.approx(np.quantile(plain, [0.025, 0.975]), abs=0.02)


def test_pairs_that_share_a_question_widen_an_interval():
    apart, right = scored_pairs().table, np.arange(400) < 200
    together = apart.assign(question2=[f"Q{row // 25}" for row in range(400)])
    narrow, wide = (Resampler(pairs).share(right) for pairs in (apart, together))
    assert wide.high - wide.low > 4 * (narrow.high - narrow.low)
    perfect = Resampler(together).share(np.ones(400, bool))
    assert perfect.value == 1 and perfect.low < 0.9  # sixteen questions prove little


@pytest.mark.parametrize(
    ("pairs", "words", "cure"),
    [
        ({}, "Nothing is plainly wrong", "slices"),
        ({"cosine_signal": 3}, "Nothing is plainly wrong", "slices"),
        ({"shift": -8}, "It ranks them well", "adapt"),
        ({"shift": -2, "signal": 0.7}, "ranking is weak", "adapt"),
        ({"share": 0.06, "n": 2_000, "signal": 2}, "raise the threshold", "threshold"),
        ({"signal": 0.01}, "no better than chance", "errors"),
        ({"signal": 1, "cosine_signal": 3}, "worse than plain cosine", "adapt"),
        ({"n": 30}, "only 30 labelled pairs", "label"),
        ({"share": 0}, "No pair is labelled a duplicate", "label"),
    ],
)
def test_the_diagnosis_names_the_fault(diagnose, pairs, words, cure):
    found = diagnose(scored_pairs(**pairs))
    assert [finding.cure for finding in found.findings if words in finding.text] == [cure]
    json.dumps(found.to_dict(), allow_nan=False)


def test_reversed_scores_are_named(diagnose):
    table = scored_pairs().table
    found = diagnose(ScoredPairs(table.assign(label=1 - table["label"])))
    assert "wrong way round" in found.findings[0].text


def test_questions_shared_with_the_train_split():
    table = scored_pairs(10).table.assign(split=["train"] * 6 + ["test"] * 4)
    assert shared_questions(table, "test") is None
    table.loc[9, "question1"] = "B0"
    assert shared_questions(table, "test").text.startswith("25% of the test pairs share")


def test_a_weak_model_doubts_no_label():
    weak, good = scored_pairs(shift=-8), scored_pairs()
    good.table.loc[good.table["p_gbdt"].idxmax(), "label"] = 0
    for scored in (weak, good):
        scored.table.index += 1_000  # so that none is taken for one of the examples
    assert "too weak" in why_withheld(weak)
    assert suspect_labels(Selection(), weak).empty
    assert good.table["p_gbdt"].idxmax() in suspect_labels(Selection(), good).index


def test_tiny_probabilities_are_told_apart():
    values = [0, 4e-6, 0.00031, 0.0042, 0.42, 0.996, 0.9999, 1]
    assert [float(probability(p)) for p in values] == values


@pytest.fixture
def evaluate(dqi, shopping, tmp_path):
    """With a table of predictions that is right on exactly three pairs in four."""
    table = pd.read_csv(shopping).drop_duplicates(["question1", "question2"])
    right = np.arange(len(table)) % 4 > 0
    table = table.assign(probability=np.where(right == table["label"], 0.8, 0.3))
    table.to_csv(tmp_path / "p.csv", index=False)
    dqi("predictions", "add", tmp_path / "p.csv", "--data", "shopping", "--name", "mine")
    return lambda *more: dqi("evaluate", "--data", "shopping", "--model", "mine", *more)


@pytest.mark.slow
def test_the_gate_exits_1_on_a_failure_and_2_on_bad_input(evaluate, tmp_path):
    run = evaluate("--split", "all", "--json", "--min-accuracy", 0.7).json()
    assert run["baselines"].keys() == {"majority", "word_overlap", "cosine"}
    assert run["baselines"]["cosine"]["auc"] > 0.9
    assert any("plain cosine" in sentence for sentence in run["diagnosis"])
    low = evaluate("--split", "all", "--min-auc", 0.9)
    assert (low.failure, "The AUC is" in low.err) == (1, True)

    run["ensemble"]["accuracy"] += 0.02
    (saved := tmp_path / "run.json").write_text(json.dumps(run))
    assert evaluate("--split", "all", "--against", saved).failure == 1
    assert not evaluate("--split", "all", "--against", saved, "--tolerance", 0.02).failure
    other_pairs = ["--split", "test", "--against", saved]
    for bad in (other_pairs, ["--min-auc", 90], ["--against", tmp_path / "p.csv"]):
        assert evaluate(*bad).failure == 2


def test_labels_that_a_model_chose_are_named_beside_the_figures(evaluate, shopping):
    first, second = pd.read_csv(shopping).loc[0, ["question1", "question2"]]
    for queue, warned in (("Random", False), ("Suspect labels", True)):
        said = Judgement(question1=first, question2=second, verdict="duplicate", queue=queue)
        judge("shopping", "A", said)
        assert ("A model chose" in evaluate("--split", "all", "--labels", "merged").err) == warned
    assert "A model chose" not in evaluate("--split", "all").err
