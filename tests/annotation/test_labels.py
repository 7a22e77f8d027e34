import shutil

import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

import dqi_core
from builders import AIRPORT, PARK
from dqi_core.frames.edits import delete_frame
from dqi_core.workspace import collections, corrections, journal, judgements
from dqi_core.workspace.datasets import pairs_of
from dqi_core.workspace.judgements import Judgement

pytestmark = pytest.mark.slow

DATA = ("--data", "shopping")
TYPED = Judgement(
    question1="=1+1?", question2="@you\r\n-2", verdict="unsure", note="+café", saw="labels"
)


@pytest.fixture
def labelled(dqi, shopping, tmp_path):
    """A agrees with the file, and B differs on every fourth pair and stops early."""
    a = pairs_of("shopping").drop_duplicates("pair_id")[["question1", "question2", "label"]][:40]
    b = a.assign(label=(a["label"] + (a.index % 4 == 0)) % 2)[:30]
    a.to_csv(tmp_path / "a.csv", index=False)
    flipped = b.rename(columns={"question1": "Question2", "question2": "Question1"})
    flipped["label"] = flipped["label"].map({1: "Yes", 0: "no"})
    (tmp_path / "b.csv").write_text("B's labels\n\n" + flipped.to_csv(index=False, sep=";"))
    for who in "AB":
        assert not dqi(
            "labels", "import", tmp_path / f"{who.lower()}.csv", *DATA, "--annotator", who
        ).failure
    return a, b


def state():
    columns = ["who", "pair_id", "verdict", "note", "saw"]
    return sorted(judgements.judgements("shopping")[columns].to_numpy().tolist())


def test_agreement(dqi, labelled):
    a, b = labelled
    found = dqi("labels", "agreement", *DATA, "--json").json()
    [kappa] = found["cohen_kappa"]
    assert kappa["annotators"] == ["A", "B"]
    assert kappa["value"] == pytest.approx(
        cohen_kappa_score(a["label"][:30].tolist(), b["label"].tolist())
    )
    assert found["with_original"][0]["value"] == 1
    assert f"{found['krippendorff_alpha']:.3f}" in dqi("labels", "agreement", *DATA).out


@pytest.mark.usefixtures("shopping")
def test_agreement_before_anyone_has_labelled(dqi):
    found = dqi("labels", "agreement", *DATA, "--json").json()
    assert (found["krippendorff_alpha"], found["cohen_kappa"]) == (None, [])


@pytest.mark.usefixtures("labelled")
def test_a_second_import_changes_nothing_and_revives_nothing(dqi, tmp_path):
    judgements.undo("shopping", "A")
    before = state()
    assert "0 are new" in dqi("labels", "import", tmp_path / "a.csv", *DATA, "--annotator", "A").out
    assert state() == before


def test_a_longer_file_adds_only_what_it_changes(dqi, labelled, tmp_path):
    a, _ = labelled
    judgements.undo("shopping", "A")
    a.loc[0, "label"] = 1 - a.loc[0, "label"]
    pd.concat([a, pairs_of("shopping")[a.columns][-1:]]).to_csv(tmp_path / "a.csv", index=False)
    assert "2 are new" in dqi("labels", "import", tmp_path / "a.csv", *DATA, "--annotator", "A").out


@pytest.mark.usefixtures("labelled")
def test_an_export_is_never_credited_to_someone_else_nor_a_variant_to_its_original(dqi, tmp_path):
    first, second = pairs_of("shopping").iloc[0][["question1", "question2"]]
    judgements.judge(
        "shopping", "A", Judgement(question1=first.upper(), question2=second, verdict="skip")
    )
    dqi("export", *DATA, "-o", tmp_path / "out.csv", "--no-score")
    again = ("labels", "import", tmp_path / "out.csv", *DATA, "--annotator")
    assert "labels of A, B, and none of C" in dqi(*again, "C").failure
    assert "Read 41 labels of A: 0 are new" in dqi(*again, "a").out


@pytest.mark.usefixtures("labelled")
def test_undo_works_on_a_judgement_that_came_back_by_another_route():
    last = journal.history("judgement", who="A")[-1]
    journal.merge([last._replace(id="a twin")])
    judgements.undo("shopping", "A")
    assert judgements.judgement_of("shopping", "A", last.key.subject).verdict is None
    assert judgements.undo("shopping", "A").pair_id != last.key.subject


@pytest.mark.usefixtures("shopping")
def test_labels_by_id_and_what_is_wrong_with_them(dqi, tmp_path):
    (tmp_path / "c.csv").write_text("id,verdict\n0,1\n1,unsure\n2,maybe\n999,0\n3,\n4,0\n")
    assert "--annotator" in dqi("labels", "import", tmp_path / "c.csv", *DATA).failure
    result = dqi("labels", "import", tmp_path / "c.csv", *DATA, "--annotator", "C")
    assert "match no pair, left out: 1 (Line 5)" in result.err
    assert "1 (Line 4: 'maybe')" in result.err
    assert judgements.judgements("shopping")["verdict"].tolist() == [
        "duplicate",
        "unsure",
        "not duplicate",
    ]


@pytest.mark.usefixtures("labelled")
@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl", "parquet"])
def test_an_export_merges_into_another_workspace(dqi, shopping, tmp_path, monkeypatch, suffix):
    old, new = tmp_path / f"old.{suffix}", tmp_path / f"new.{suffix}"
    judgements.judge("shopping", "B", TYPED)
    judgements.settle("shopping", "B", TYPED.model_copy(update={"verdict": "duplicate"}))
    assert not dqi("export", *DATA, "-o", old, "--no-score").failure
    judgements.undo("shopping", "A")
    dqi("export", *DATA, "-o", new, "--no-score")
    expected, settled = state(), judgements.settled_labels("shopping")
    assert "0 are new" in dqi("labels", "import", old, *DATA).out

    monkeypatch.setenv("DQI_HOME", str(tmp_path / "laptop"))
    dqi("import", shopping, "--name", "shopping")
    for file in (new, old, new):
        assert not dqi("labels", "import", file, *DATA).failure
        assert state() == expected
    assert judgements.settled_labels("shopping").equals(settled)
    assert not dqi("import", new, "--name", "again").failure
    assert pairs_of("again").iloc[-1][["question1", "question2"]].tolist() == [
        "=1+1?",
        "@you\r\n-2",
    ]
    for _ in range(2):
        assert not dqi("export", "--data", "again", "-o", new, "--no-score").failure
        assert not dqi("import", new, "--name", "again", "--replace").failure


@pytest.mark.usefixtures("labelled")
def test_an_export_has_scores_and_codes(dqi, tmp_path):
    first = pairs_of("shopping").iloc[0]
    collections.collect("study", [(first["question1"], first["question2"], 1)], ["idiom"])
    dqi("export", *DATA, "-o", tmp_path / "out.csv", "--model", "blstm")
    out = pd.read_csv(tmp_path / "out.csv")
    assert out[["wor", "p", "id"]].notna().all().all()
    assert out.iloc[0][["label:A", "label:B", "codes"]].tolist() == [
        first["label"],
        1 - first["label"],
        "idiom",
    ]
    assert ".xlsx" in dqi("export", *DATA, "-o", tmp_path / "out.doc").failure


def test_evaluating_and_training_on_settled_labels(dqi, shopping, labelled, tmp_path):
    original = pairs_of("shopping")["label"].tolist()
    evaluate = ("evaluate", *DATA, "--model", "blstm", "--split", "all", "--json", "--labels")
    settled = pairs_of("shopping")["pair_id"].isin(judgements.settled_labels("shopping").index)
    assert dqi(*evaluate, "settled").json()["n"] == settled.sum() < 40
    assert dqi(*evaluate, "merged").json()["n"] == 120
    assert not dqi("train", "bm25", *DATA, "--labels", "merged").failure
    before = state()
    dqi("import", shopping, "--name", "shopping", "--replace")
    assert (state(), pairs_of("shopping")["label"].tolist()) == (before, original)


@pytest.mark.usefixtures("labelled")
def test_annotations_follow_a_new_name_and_outlive_a_removal(dqi, shopping):
    judgements.undo("shopping", "A")
    assert not dqi("rename", "shopping", "shop").failure
    judgements.undo("shop", "A")
    dqi("rename", "shop", "shopping")
    assert dqi("labels", "agreement", *DATA, "--json").json()["labels"] == {"A": 38, "B": 30}
    assert "built-in" in dqi("rename", "shopping", "Examples").failure
    assert not dqi("remove", "shopping").failure
    assert "shopping" not in dqi("datasets").out
    dqi("import", shopping, "--name", "shopping", "--label", "none")
    assert pairs_of("shopping")["label"].isna().all()
    judgements.undo("shopping", "A")
    assert dqi("labels", "agreement", *DATA, "--json").json()["labels"] == {"A": 37, "B": 30}


@pytest.mark.usefixtures("labelled")
def test_a_backup_and_the_journal_carry_everything(dqi, tmp_path, monkeypatch):
    collections.collect("study", [("a?", "b?", None)], ["idiom"])
    expected = state()
    assert not dqi("backup", tmp_path / "copy.zip").failure
    assert "exists" in dqi("backup", tmp_path / "copy.zip").failure
    dqi("annotations", "export", "-o", tmp_path / "all.jsonl")
    shutil.unpack_archive(tmp_path / "copy.zip", tmp_path / "restored")
    monkeypatch.setenv("DQI_HOME", str(tmp_path / "restored"))
    assert (state(), len(pairs_of("shopping"))) == (expected, 120)

    monkeypatch.setenv("DQI_HOME", str(tmp_path / "laptop"))
    assert "71 entries are new" in dqi("annotations", "import", tmp_path / "all.jsonl").out
    assert "0 entries are new" in dqi("annotations", "import", tmp_path / "all.jsonl").out
    assert (state(), collections.collection_names()) == (expected, ["study"])
    broken = (tmp_path / "all.jsonl").read_text().replace('"duplicate"', '"perhaps"')
    (tmp_path / "broken.jsonl").write_text(broken)
    assert "verdict" in dqi("annotations", "import", tmp_path / "broken.jsonl").failure


def test_a_correction_shows_in_compare_and_counts_in_evaluation_only_if_asked(dqi, tmp_path):
    before = dqi_core.compare(AIRPORT, PARK, preset="quora")
    parse = before.parses[0]
    corrections.correct(parse, delete_frame(parse, 0), "A", checked=True)
    after = dqi_core.compare(PARK, AIRPORT, preset="quora")
    assert (after.parses[1].made_by, after.p_gbdt != before.p_gbdt) == ("checked by A", True)

    (tmp_path / "in.csv").write_text(f"question1,question2\n{AIRPORT},{PARK}\n")
    for options, expected in (((), before), (("--corrections",), after), ((), before)):
        dqi("score", tmp_path / "in.csv", "-o", tmp_path / "out.csv", "--preset", "quora", *options)
        assert pd.read_csv(tmp_path / "out.csv")["p_gbdt"][0] == pytest.approx(expected.p_gbdt)

    frames = sum(frame.kind == "framenet" for frame in parse.frames)
    scores = dqi("score-parser", "--checked", "--json").json()["checked"]
    assert scores["raw_frame_f1"] == pytest.approx(2 * (frames - 1) / (2 * frames - 1))
    dqi("corrections", "export", "-o", tmp_path / "parses.jsonl")
    corrections.revert(AIRPORT, "A")
    assert "0 are new" in dqi("corrections", "import", tmp_path / "parses.jsonl").out
