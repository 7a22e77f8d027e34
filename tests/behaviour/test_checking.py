import json

import pandas as pd
import pytest

import dqi_core
from dqi_core.base.errors import DqiError
from dqi_core.base.progress import silent
from dqi_core.behaviour.generating import TESTS, suite_from_questions
from dqi_core.behaviour.suites import restore, strike_out
from dqi_core.pipeline.parsing import ParseSource
from dqi_core.workspace.collections import collect
from dqi_core.workspace.datasets import pairs_of

QUESTIONS = [
    "Did the dealer sell the tractor to the farmer?",
    "How do I travel from Oslo to Bern?",
    "Why does my kettle hum?",
    "What is the best way to take sharp photos?",
    "What should I eat before 3 exams?",
    "Is it rude to whistle in Japan?",
    "Why don't I like olives?",
]


def always_yes(pairs):
    return [0.9] * len(pairs)


def test_every_test_is_made_from_the_users_questions():
    suite = suite_from_questions(QUESTIONS, ParseSource(), silent)
    assert list(suite.table["test"].unique()) == TESTS
    assert suite.digest == suite_from_questions(QUESTIONS[::-1], ParseSource(), silent).digest
    made = set(suite.table[["test", "question2", "label"]].itertuples(index=False, name=None))
    assert made >= {
        ("passive", "Was the tractor sold by the dealer to the farmer?", 1),
        ("converse", "Did the farmer buy the tractor from the dealer?", 1),
        ("moved phrase", "How do I travel to Bern from Oslo?", 1),
        ("contraction", "What's the best way to take sharp photos?", 1),
        ("negation", "What should I not eat before 3 exams?", 0),
        ("another time", "What should I eat after 3 exams?", 0),
    }
    assert not any("do not I" in text for text in suite.table["question2"])


def test_a_model_that_always_says_yes_fails_exactly_the_changes_that_matter():
    found = dqi_core.check(questions=QUESTIONS, model=always_yes, max_failure_rate=0.5)
    rates = found.tests.set_index("name")["failure_rate"]
    assert rates.tolist() == [0] * 8 + [1] * 6
    assert not found.passed and len(found.failures) == 6
    assert dqi_core.check(questions=QUESTIONS, model=always_yes, against=found).passed


def test_a_model_that_minds_the_order_fails_that_test():
    found = dqi_core.check(questions=QUESTIONS, model=lambda pairs: [a < b for a, b in pairs])
    assert found.tests.set_index("name").loc["question order", "failure_rate"] == 1


def test_a_struck_out_pair_is_left_out_until_it_is_restored():
    def pairs():
        return dqi_core.check(questions=QUESTIONS, model=always_yes).pairs

    bad = (whole := pairs()).iloc[0]
    strike_out(bad["pair_id"], bad["question1"], bad["question2"])
    assert set(whole["pair_id"]) - set(pairs()["pair_id"]) == {bad["pair_id"]}
    restore(bad["pair_id"])
    assert len(pairs()) == len(whole)


@pytest.fixture
def own(tmp_path):
    """A suite with its own scores, which fail one of the two pairs about tea."""
    (path := tmp_path / "suite.csv").write_text(
        "Test;Question 1;Question 2;Label;P\n"
        "Tea;Is tea hot?;Is tea warm?;yes;0.9\n"
        "tea ;Is tea hot?;Is tea cold?;no;0.9\n"
        "Snow;Is snow white?;Is snow wet?;;0.1\n"
        "Rain;Is rain wet?;Is rain dry?;no;0.1\n"
    )
    return ("check", "--suite", path, "--scores", "p")


def test_a_limit_exits_1_and_names_the_test(dqi, own, tmp_path):
    run = dqi(*own, "--json", "--max-failure-rate", 0.5).json()
    tests = [(test["name"], test["n"], test["failure_rate"]) for test in run["tests"]]
    assert tests == [("Tea", 2, 0.5), ("Rain", 1, 0)]
    over = dqi(*own, "--max-failure-rate", 0.4)
    assert over.failure == 1
    assert "“Tea” fails on 1 of 2" in over.err and "“Rain”" not in over.err

    (saved := tmp_path / "run.json").write_text(json.dumps(run), encoding="utf-16")
    assert not dqi(*own, "--against", saved).failure
    worse = dqi(*own, "--against", saved, "--threshold", 0.05)
    assert (worse.failure, "“Rain”" in worse.err, "“Tea”" in worse.err) == (1, True, False)


def test_a_saved_run_of_other_pairs_passes_nothing(dqi, own, tmp_path):
    (saved := tmp_path / "run.json").write_text(json.dumps(dqi(*own, "--json").json()))
    suite, rows = own[2], own[2].read_text()

    suite.write_text(rows + "Hail;Is hail hard?;Is hail soft?;no;0.1\n")
    grown = dqi(*own, "--against", saved)
    assert not grown.failure and "sets no limit: Hail." in grown.err

    # Both of the first pairs about tea now fail, and two easy ones keep the rate where it was.
    easy = "Tea;Is tea hot?;Who sold Alaska?;no;0.1\nTea;Is tea wet?;Who sold Alaska?;no;0.1\n"
    suite.write_text(rows.replace("yes;0.9", "yes;0.1") + easy)
    diluted = dqi(*own, "--against", saved)
    assert (diluted.failure, "cannot be compared" in diluted.err) == (2, True)


def test_training_pairs_cannot_hide_a_model_that_got_worse(dqi, shopping):
    assert not dqi("train", "bm25", "--data", "shopping", "--name", "words").failure
    seen = pairs_of("shopping", "train").query("label == 1")[:6]
    new = pairs_of("shopping", "test").query("label == 0")[:2]
    suite = pd.concat([seen, new])[["question1", "question2", "label"]]
    saved = dqi_core.check(suite, model=lambda pairs: [0.1] * len(pairs))
    says_yes = dqi_core.Pipeline(model="words", threshold=0)

    worse = says_yes.check(suite, against=saved)
    assert (saved.failure_rate, worse.failure_rate) == (0.75, 0.25)
    assert worse.failures == [
        "The test “suite” fails on 2 of 2 pairs (100.0%), up from 0.0% in the saved run."
    ]
    assert "The limits apply to the 2 pairs of 8 that words did not learn from." in worse.notes
    assert says_yes.check(suite, against=worse).passed

    apart = says_yes.check(suite.assign(test=["seen"] * 6 + ["new"] * 2), max_failure_rate=1)
    assert apart.notes[-1].endswith("are not checked: seen.")
    with pytest.raises(DqiError, match="no limit can be checked"):
        says_yes.check(suite[:6], against=says_yes.check(suite[:6]))

    first_release = says_yes.check(
        suite, against={"tests": [{"name": "suite", "failure_rate": 0.75}]}
    )
    assert not first_release.passed and first_release.notes[-1].endswith("Save a new run.")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--max-failure-rate", 20], "give 0 to 1"),
        (["--max-failure-rate", "nan"], "give 0 to 1"),
        (["--against", "missing.json"], "missing.json"),
        (["--label", "none"], "needs labels"),
        (["--scores", "q"], "no column of scores"),
        (["--suite", "missing.csv"], "missing.csv"),
    ],
)
def test_bad_input_exits_2(dqi, own, options, cause):
    result = dqi(*own, *options)
    assert (result.failure, cause in result.err) == (2, True)


@pytest.mark.slow
def test_a_table_of_predictions_takes_an_exported_suite(dqi, shopping, tmp_path):
    path = tmp_path / "suite.csv"
    assert not dqi("check", "--data", "shopping", "--per-test", 3, "--export", path).failure
    table = pd.read_csv(path)
    table.assign(probability=table["label"]).to_csv(path, index=False)
    dqi("import", path, "--name", "suite")
    dqi("predictions", "add", path, "--data", "suite", "--name", "mine")
    for model in (["--model", "mine"], ["--scores", "probability"]):
        run = dqi("check", "--suite", path, *model, "--max-failure-rate", 0, "--json").json()
        assert {test["name"] for test in run["tests"]} == set(table["test"]) - {"question order"}
    uncovered = dqi("check", "--suite", shopping, "--model", "mine", "--max-failure-rate", 1)
    assert (uncovered.failure, "has no score" in uncovered.err) == (2, True)
    assert "flattering" in dqi("check", "--suite", path).err


def test_a_collection_is_a_suite_with_a_test_for_each_code(dqi):
    collect("mine", [("Why is ice slippery?", "Who sold Alaska?", 0)], ["topic", "easy"])
    collect("mine", [("Why is ice slippery?", "Why do cats purr?", 1)])
    run = dqi("check", "--collection", "mine", "--json").json()
    assert {t["name"]: t["failure_rate"] for t in run["tests"]} == {
        "topic": 0,
        "easy": 0,
        "mine": 1,
    }
    assert run["notes"] == []
