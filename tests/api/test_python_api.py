"""`import dqi_core`, as a notebook or a script uses it."""

import importlib
import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import dqi_core
from builders import AIRPORT, PARK, shopping_pairs
from dqi_core import DqiError, Pipeline

THREE = [("Why tea?", "Why coffee?", 0), ("Who won?", "Who was the winner?", 1), (PARK, PARK, 1)]


@pytest.fixture
def df():
    return pd.DataFrame(THREE, columns=["q1", "q2", "is_duplicate"], index=["c", "a", "a"])


def half(pairs):
    return [0.5] * len(pairs)


@pytest.mark.slow
def test_the_manuals_example_runs(capsys):
    manual = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")
    names = {}
    exec("\n".join(re.findall(r"^```python\n(.*?)^```", manual, re.MULTILINE | re.DOTALL)), names)
    assert "Commerce_buy bought" in capsys.readouterr().out
    assert dqi_core.evaluate(names["df"], model="mine").measures["ensemble"]["accuracy"] == 0.75


def test_no_folder_hides_a_public_function():
    assert not {module.name for module in pkgutil.iter_modules(dqi_core.__path__)} & {
        *dir(dqi_core)
    }


@pytest.mark.slow
def test_the_functions_agree_with_the_commands(dqi, df, tmp_path):
    df.to_csv(tmp_path / "in.csv", index=False)
    dqi("score", tmp_path / "in.csv", "-o", tmp_path / "out.csv", "--preset", "paper")
    written, scored = pd.read_csv(tmp_path / "out.csv"), dqi_core.score(df, preset="paper")
    assert list(scored) == list(written)
    assert scored["p"].tolist() == pytest.approx(written["p"].tolist(), abs=1e-5)
    pipeline = Pipeline("paper")
    assert pipeline.compare(*THREE[0][:2]).p == pytest.approx(scored["p"].iloc[0], abs=0.005)

    dqi("import", tmp_path / "in.csv", "--name", "three", "--preset", "paper")
    printed = dqi("evaluate", "--data", "three", "--split", "all", "--json").json()
    found = pipeline.evaluate(df).to_dict()
    assert found.keys() == printed.keys()
    assert (found["n"], found["ensemble"]) == (3, printed["ensemble"])


def test_score_keeps_the_index_the_other_columns_and_rows_that_it_cannot_score(df):
    df = df.assign(votes=[3, 1, 2], p=[7, 8, 9], q2=["Why coffee?", None, PARK])
    before = df.copy()
    with pytest.warns(UserWarning, match="Row a: question2 is empty"):
        scored = dqi_core.score(df, model=half)
    assert scored.index.equals(df.index)
    assert (scored["votes"].tolist(), scored["p_original"].tolist()) == ([3, 1, 2], [7, 8, 9])
    assert scored["p"].isna().tolist() == [False, True, False]
    pd.testing.assert_frame_equal(df, before)


@pytest.mark.parametrize(
    "pairs",
    [
        THREE,
        iter(THREE),
        np.array(THREE),
        [dict(zip(("Sentence 1", "Sentence 2", "Label"), row, strict=True)) for row in THREE],
        pd.DataFrame(THREE, columns=["text_a", "text_b", "label"]).astype({"label": "boolean"}),
        pd.DataFrame(THREE, columns=["question1", "question2", "label"]).astype("category"),
    ],
)
def test_pairs_come_in_many_shapes(pairs):
    scored = dqi_core.score(pairs, model=half)
    assert list(scored[["question1", "question2", "label"]].itertuples(index=False)) == THREE


def test_no_pairs_give_no_rows():
    assert "p" in (scored := dqi_core.score([])) and scored.empty


def test_a_column_of_predictions_is_a_model(df):
    df = df.set_axis([2, 0, 1]).assign(mine=pd.array([0.2, 0.4, None], "Float64"))
    for model in ("mine", df["mine"], df["mine"].sort_index(), [0.2, 0.4, np.nan]):
        found = dqi_core.evaluate(df, model=model)
        assert (found.n, found.measures["ensemble"]["accuracy"]) == (2, 0.5)
    blended = dqi_core.score(df, gbdt=half, neural="mine", alpha=0.25)
    assert blended["p"].tolist()[:2] == pytest.approx([0.425, 0.475])


def test_a_column_stays_with_its_rows_when_some_have_no_label():
    pairs = [("Why tea?", "Why not?", None), *THREE]
    with pytest.warns(UserWarning, match="no label"):
        found = dqi_core.evaluate(pairs, model=[0.9, 0.1, 0.9, 0.9])
    assert (found.n, found.measures["ensemble"]["accuracy"]) == (3, 1)


def test_a_calls_keywords_hold_for_that_call_only(df):
    pipeline = Pipeline(model=half, threshold=0.4)
    assert pipeline.score(df, threshold=0.6)["prediction"].tolist() == [0, 0, 0]
    assert pipeline.score(df)["prediction"].tolist() == [1, 1, 1]
    assert pipeline.compare(AIRPORT, PARK, preset="paper").neural == "blstm"
    assert (repr(pipeline), pipeline.threshold) == ("Pipeline(model='half')", 0.4)


def test_slices_find_a_planted_fault_and_show_their_progress(capsys):
    df = shopping_pairs(150).drop_duplicates(["question1", "question2"])
    labels = {(first, second): label for first, second, label in df.itertuples(index=False)}

    def wrong_about_bread(pairs):
        return [labels[pair] != ("bread" in " ".join(pair)) for pair in pairs]

    strongest = dqi_core.slices(df, model=wrong_about_bread).iloc[0]
    assert ("bread" in strongest["name"], strongest["error_rate"]) == (True, 1)
    assert "Reading frames" in capsys.readouterr().err
    assert "error_rate" in dqi_core.slices(THREE, model=half)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda df: dqi_core.score(df.drop(columns="q2")), "question2="),
        (lambda df: dqi_core.score(df[["q1"]]), "needs two columns"),
        (lambda df: dqi_core.score(df, question1="title"), "no column 'title'"),
        (lambda df: dqi_core.score("pairs.csv"), "not a table of pairs"),
        (lambda df: dqi_core.score(("Why?", "How?")), "Item 0, 'Why?', is not a pair"),
        (lambda df: dqi_core.score(df, model=lambda pairs: [0.5]), "1 scores for 3 pairs"),
        (lambda df: dqi_core.score(df, model=lambda pairs: [0, 2.5, 1]), "2.5 for “Who won?”"),
        (lambda df: dqi_core.score(df, model=lambda pairs: [0, np.nan, 1]), "between 0 and 1"),
        (lambda df: dqi_core.score(df, model=lambda pairs: np.ones((3, 2))), "shape (3, 2)"),
        (lambda df: dqi_core.score(df, model=lambda pairs: None), "gave None"),
        (lambda df: dqi_core.score(df, model=lambda pairs: ["a", "b", "c"]), "must give numbers"),
        (lambda df: dqi_core.score(df.assign(m=-1), model="m"), "column 'm' gave -1"),
        (lambda df: dqi_core.score(df, model=[0.5]), "1 scores for 3 pairs"),
        (lambda df: dqi_core.score(df, model=pd.Series([0.5] * 3)), "does not match"),
        (lambda df: dqi_core.score(df.assign(blstm=1), model="blstm"), "both a model and a column"),
        (lambda df: dqi_core.score(df, model="mine"), "no model named 'mine'"),
        (lambda df: dqi_core.evaluate(df[["q1", "q2"]]), "no labels"),
        (lambda df: dqi_core.evaluate(df, model=[None] * 3), "No labelled pair has a score"),
        (lambda df: dqi_core.parse("Why?"), "list of texts"),
        (lambda df: dqi_core.parse(["Why?", None]), "Text 1 is None"),
        (lambda df: dqi_core.parse(["x" * 5001]), "limit is 5,000"),
        (lambda df: Pipeline("best"), "no preset named 'best'"),
        (lambda df: Pipeline(alpha=2), "give 0 to 1"),
        (lambda df: Pipeline(model=3), "not a model"),
    ],
)
def test_bad_input_names_its_cause(df, call, message):
    with pytest.raises(DqiError, match=re.escape(message)):
        call(df)


def test_results_draw_themselves_and_text_stays_text(df):
    texts = ["Who bought <b>Alaska</b>?", "", "Who bought <b>Alaska</b>?"]
    parses = dqi_core.parse(pd.Series(texts))
    assert [parse.text for parse in parses] == texts
    for drawn in (parses, parses[0], dqi_core.compare(texts[0], PARK, model=half)):
        assert "Buyer" in drawn._repr_html_()
        assert "<b>Alaska" not in drawn._repr_html_()
    drawn = dqi_core.evaluate(df.assign(**{"<i>": 0.9}), model="<i>")._repr_html_()
    assert "66.7%" in drawn
    assert "<i>" not in drawn


def test_the_host_programs_transformers_logging_is_left_alone(tmp_path):
    from transformers import logging

    from dqi_core.models.external import sequence_classifier

    before = logging.get_verbosity(), logging.is_progress_bar_enabled()
    assert before[0] < logging.ERROR
    importlib.reload(sequence_classifier)
    with pytest.raises((OSError, ValueError)):
        sequence_classifier.SequenceClassifier.load(None, tmp_path)
    assert (logging.get_verbosity(), logging.is_progress_bar_enabled()) == before


@pytest.mark.slow
def test_a_script_with_no_main_guard_is_run_once_although_it_has_workers(tmp_path):
    script = """
import dqi_core
from dqi_core.pipeline import workers

workers.worker_count = lambda items: 2
print("started")
pairs = [(f"Why {n}?", "Why not?") for n in range(3)]
print(dqi_core.score(pairs, model=lambda pairs: [0.5] * len(pairs))["wor"].count())
"""
    (tmp_path / "script.py").write_text(script)
    printed = subprocess.check_output([sys.executable, tmp_path / "script.py"], timeout=120)
    assert printed.split() == [b"started", b"3"]
