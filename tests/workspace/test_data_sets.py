import json
from pathlib import Path

import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, log_loss

import dqi_core
from builders import AIRPORT, EXPECTED, FILES, PARK, shopping_pairs
from dqi_core.base.paths import assets
from dqi_core.models.registry import KINDS
from dqi_core.pairs.reading import read_pairs
from dqi_core.pipeline import parse_files, scoring, table_scoring
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.selection import Selection
from dqi_core.workspace.datasets import dataset_names, pairs_of

pytestmark = pytest.mark.slow

BUNDLED = ["alignment-gbdt", "blstm", "cross-encoder", "frame-gbdt", "nli-cosine", "role-gbdt"]


def test_score_gives_a_row_for_each_row(dqi, tmp_path):
    rows = [("7", AIRPORT, PARK, "0"), ("8", "", "n/a", "1"), ("9", PARK, AIRPORT, "")]
    table = pd.DataFrame(rows, columns=["id", "question1", "question2", "is_duplicate"])
    table.to_csv(tmp_path / "in.csv", index=False)
    assert "2 of 3" in dqi("score", tmp_path / "in.csv", "-o", tmp_path / "out.csv").out

    out = pd.read_csv(tmp_path / "out.csv", dtype=str, keep_default_na=False)
    assert " ".join(out) == "question1 question2 label wor p_gbdt p_neural p prediction problem id"
    assert out["label"].tolist() == ["0", "1", ""]
    assert [bool(problem) for problem in out["problem"]] == [False, True, False]
    assert (out["question2"][1], out["p"][1], out["p"][2]) == ("n/a", "", out["p"][0])
    assert float(out["p"][0]) == pytest.approx(dqi_core.compare(AIRPORT, PARK).p, abs=1e-5)


@pytest.mark.parametrize("name", EXPECTED)
def test_score_keeps_the_rows_of_files_as_people_save_them(dqi, tmp_path, name):
    assert not dqi("score", FILES / name, "-o", tmp_path / "out.csv", "--model", "blstm").failure
    out = read_pairs(tmp_path / "out.csv").table[["question1", "question2", "label"]]
    assert json.loads(out.to_json(orient="values")) == EXPECTED[name]


def test_score_never_overwrites_its_input(dqi, shopping):
    assert "the input itself" in dqi("score", shopping, "-o", shopping).failure


def test_evaluate_agrees_with_the_scores_and_runs_no_model_twice(
    dqi, shopping, tmp_path, monkeypatch
):
    chosen = ("--preset", "quora", "--alpha", 0.3)
    dqi("score", shopping, "-o", tmp_path / "out.csv", *chosen)
    out = pd.read_csv(tmp_path / "out.csv")
    monkeypatch.delattr(table_scoring, "_score_chunk")
    result = dqi("evaluate", "--data", "shopping", "--split", "all", *chosen, "--json").json()
    assert (result["n"], result["alpha"]) == (120, 0.3)
    assert result["ensemble"]["accuracy"] == accuracy_score(out["label"], out["prediction"])
    assert result["gbdt"]["log_loss"] == pytest.approx(log_loss(out["label"], out["p_gbdt"]))
    assert not any("trained on" in note for note in result["notes"])


@pytest.mark.usefixtures("shopping")
def test_scoring_part_of_a_split_says_how_much_is_left():
    some = scoring.scored_pairs(Pipeline(), Selection("shopping"), most=10)
    assert some.ready["pair_id"].nunique() == 10
    assert len(some.ready) + some.waiting == 120


@pytest.mark.usefixtures("shopping")
def test_a_trained_model_is_listed_used_and_kept(dqi):
    command = (
        "train",
        "frame-gbdt",
        "--data",
        "shopping",
        "--name",
        "mine",
        "--set",
        "max_rounds=5",
    )
    assert "dev accuracy" in dqi(*command).out
    assert dqi("models", "--json").json() == {
        "kinds": list(KINDS),
        "trained": [*BUNDLED, "mine"],
    }
    evaluation = ("evaluate", "--data", "shopping", "--model", "mine", "--split", "test", "--json")
    before = dqi(*evaluation).json()
    assert before["n"] == len(pairs_of("shopping", "test"))
    assert "--replace" in dqi(*command).failure
    assert not dqi(*command, "--set", "learning_rate=0.9", "--replace").failure
    assert dqi(*evaluation).json()["gbdt"] != before["gbdt"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("train", "svm", "--data", "shopping"), "Choose from: frame-gbdt, role-gbdt"),
        (("train", "blstm", "--data", "examples"), "not for training"),
        (("train", "blstm", "--data", "shopping", "--name", "BLSTM"), "built-in"),
        (("train", "blstm", "--data", "shopping", "--set", "speed=9"), "no setting named 'speed'"),
        (("train", "blstm", "--data", "shopping", "--set", "dropout=2"), "Cannot set dropout"),
        (("evaluate", "--data", "../shopping"), "Choose from: examples, shopping"),
        (("evaluate", "--data", "shopping", "--split", "val"), "no split named 'val'"),
    ],
)
@pytest.mark.usefixtures("shopping")
def test_bad_requests_get_one_message(dqi, arguments, message):
    assert message in dqi(*arguments).failure


@pytest.mark.parametrize("name", ["shopping", "Shopping", "examples", "../up", ""])
def test_an_import_replaces_nothing_unasked(dqi, shopping, name):
    assert "name" in dqi("import", shopping, "--name", name).failure
    assert dataset_names() == ["examples", "shopping"]


def test_a_files_own_split_wins_and_an_empty_one_is_refused(dqi, tmp_path):
    shopping_pairs(20).assign(split="dev").to_csv(tmp_path / "own.csv", index=False)
    assert "0 train, 20 dev, 0 test" in dqi("import", tmp_path / "own.csv", "--name", "own").out
    assert "--split all" in dqi("evaluate", "--data", "own", "--split", "test").failure


@pytest.mark.usefixtures("shopping")
def test_a_newer_data_set_is_refused(dqi, workspace):
    [path] = workspace.glob("datasets/*/dataset.json")
    path.write_text(json.dumps({**json.loads(path.read_text()), "format_version": 99}))
    assert "newer workbench" in dqi("evaluate", "--data", "shopping").failure


def test_imported_parses_stand_in_for_ours(dqi, tmp_path):
    paper = assets() / "examples" / "paper-parses.jsonl"
    (tmp_path / "two.csv").write_text(
        f"question1,question2,label\n{AIRPORT},{PARK},0\nWhy?,{PARK},0\n"
    )
    dqi("import", tmp_path / "two.csv", "--name", "two")
    ours = scoring.scored_pairs(Pipeline(data="two", preset="quora"), Selection("two")).table[
        "p_gbdt"
    ][0]
    assert "2 of the 3 questions" in dqi("import-parses", paper, "--data", "two").out

    theirs = dqi_core.compare(
        AIRPORT, PARK, preset="quora", parses=parse_files.read_parses(paper)
    ).p_gbdt
    assert (
        scoring.scored_pairs(Pipeline(data="two", preset="quora"), Selection("two")).table[
            "p_gbdt"
        ][0]
        == theirs
        != ours
    )
    assert (
        scoring.scored_pairs(
            Pipeline(data="two", preset="quora", imported_parses=False), Selection("two")
        ).table["p_gbdt"][0]
        == ours
    )
    assert "--replace" in dqi("import-parses", paper, "--data", "two").failure


@pytest.mark.parametrize("whole", [True, False])
def test_downloading_quora(dqi, monkeypatch, whole):
    table = shopping_pairs(30).set_axis(["sentence1", "sentence2", "label"], axis=1)
    body = table.to_parquet()[: None if whole else 500]

    def snapshot_download(name, *, allow_patterns, local_dir, **_):
        file = Path(local_dir, *allow_patterns)
        file.parent.mkdir()
        file.write_bytes(body)
        return local_dir

    monkeypatch.setattr("huggingface_hub.snapshot_download", snapshot_download)
    result = dqi("download", "quora")
    assert "Imported 30 pairs" in result.out if whole else "download is broken" in result.failure
    assert ("quora" in dataset_names()) == whole


def test_the_examples_are_many_distinct_and_tagged():
    examples = pairs_of("examples")
    assert len({*examples["question1"], *examples["question2"]}) == 2 * len(examples) >= 600
    assert examples["label"].notna().all()
    assert examples["shows"].value_counts().min() >= 20
