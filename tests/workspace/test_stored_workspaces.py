"""What earlier versions stored opens whole.

Version 1 wrote `version-1-full`. In it, `surgery` was `clinic`, the collection `study` was `draft`,
`travel` is removed, and `spare` is the name of both a removed data set and one in use.
"""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from dqi_core.base.errors import DqiError
from dqi_core.base.read_only import make_read_only
from dqi_core.duplicates.linkage import Label
from dqi_core.duplicates.lists import open_list
from dqi_core.duplicates.review import labels_of
from dqi_core.evaluation.saved_slices import saved_slices
from dqi_core.workspace import (
    catalogue,
    collections,
    corrections,
    imported_parses,
    journal,
    judgements,
)
from dqi_core.workspace.datasets import dataset_names, pairs_of
from dqi_core.workspace.lexical_units import lexical_units

STORED = Path(__file__).parents[1] / "workspaces"
FULL, EXPORTS = STORED / "version-1-full", STORED / "version-1-exports"
OPENING = "from dqi_core.workspace.datasets import dataset_names; dataset_names()"
KILLED_AT = """
import os, pathlib
from dqi_core.workspace import journal
{} = lambda *arguments, **options: os._exit(9)
"""


@pytest.fixture
def full(workspace):
    shutil.copytree(FULL, workspace)


def labellers(data):
    return judgements.judgements(data)["who"].value_counts().to_dict()


def check_annotations():
    assert labellers("garden") == {"A": 7, "B": 4}
    assert judgements.settlements("garden")["verdict"].tolist() == ["not duplicate"]
    assert judgements.guideline("garden") == "The plant must be the same."
    assert saved_slices("garden")["watering"].search == "water"
    assert [unit.name for unit in lexical_units("garden")] == ["water.v"]
    assert labellers("surgery") == {"A": 4}
    assert collections.collection_names() == ["study"]
    assert collections.collection("study")["codes"].tolist() == ["perspective"] * 2
    assert labellers("study (collection)") == {"C": 1}
    assert [parse.text for parse in corrections.checked_parses()] == ["Where can I buy roses?"]


def check_whole():
    check_annotations()
    assert dataset_names()[1:] == ["faq-pairs", "garden", "spare", "surgery", "study (collection)"]
    assert list(imported_parses.read("surgery")[0]) == ["How do I book the nurse?"]
    assert labels_of("faq", open_list("faq")) == [Label(1, 0, False), Label(2, 3, True)]
    assert catalogue.predictions_for("surgery") == "theirs"
    assert catalogue.remembered_model("garden") == "gardener"


def check_removed(dqi):
    assert labellers("spare") == {"B": 1}
    for command in (("restore", "travel"), ("rename", "spare", "music"), ("restore", "spare")):
        assert not dqi(*command).failure
    assert [labellers(data) for data in ("travel", "music", "spare")] == [
        {"B": 3},
        {"B": 1},
        {"A": 2},
    ]


@pytest.mark.usefixtures("full")
def test_version_1_opens_whole_and_can_be_worked_in(dqi, tmp_path):
    assert "renamed to 'surgery'" in dqi("labels", "agreement", "--data", "clinic").failure
    check_whole()
    check_removed(dqi)
    assert journal.version() == journal.VERSION

    pairs_of("surgery")[["question1", "question2"]].to_csv(tmp_path / "same.csv", index=False)
    dqi("rename", "surgery", "practice")
    for name in ("clinic", "surgery"):
        assert not dqi("import", tmp_path / "same.csv", "--name", name).failure
        assert (labellers(name), catalogue.predictions_for(name)) == ({}, None)
    assert (labellers("practice"), catalogue.predictions_for("practice")) == ({"A": 4}, "theirs")
    dqi("rename", "garden", "allotment")
    assert catalogue.model_origin("gardener").endswith("allotment pairs")


@pytest.mark.slow
@pytest.mark.usefixtures("full")
def test_version_1s_adapted_model_is_still_used(dqi):
    result = dqi("evaluate", "--data", "garden", "--split", "all", "--json").json()
    assert result["ensemble"]["accuracy"] > 0.9
    assert any(note.startswith("gardener") and "been refitted" in note for note in result["notes"])


@pytest.mark.slow
@pytest.mark.parametrize(
    "step", ["journal._insert", "pathlib.Path.rename", "journal.mark_upgraded"]
)
@pytest.mark.usefixtures("full")
def test_two_processes_at_once_finish_a_migration_that_was_killed(dqi, step):
    assert subprocess.run([sys.executable, "-c", KILLED_AT.format(step) + OPENING]).returncode == 9
    both = [subprocess.Popen([sys.executable, "-c", OPENING]) for _ in range(2)]
    assert [process.wait() for process in both] == [0, 0]
    assert journal.version() == journal.VERSION
    check_whole()
    check_removed(dqi)


@pytest.mark.usefixtures("full")
def test_a_read_only_server_opens_version_1_and_leaves_it_as_it_is(monkeypatch, workspace):
    monkeypatch.setenv("DQI_READ_ONLY", "")  # so that it is unset again afterwards
    make_read_only()
    check_whole()
    with pytest.raises(DqiError, match="read-only"):
        judgements.set_guideline("garden", "New.")
    assert (workspace / journal.FILE).read_bytes() == (FULL / journal.FILE).read_bytes()


@pytest.mark.parametrize("labels_first", [True, False])
def test_version_1s_export_of_all_work_imports(dqi, labels_first):
    steps = [
        ("import", FULL / "datasets" / name / "pairs.parquet", "--name", name)
        for name in ("garden", "surgery")
    ]
    steps.insert(0 if labels_first else 2, ("annotations", "import", EXPORTS / "annotations.jsonl"))
    for step in steps:
        assert not dqi(*step).failure
    check_annotations()


@pytest.mark.usefixtures("full")
def test_version_1s_exports_add_nothing_to_their_own_workspace(dqi):
    table = dqi("labels", "import", EXPORTS / "garden-labels.csv", "--data", "garden")
    assert "0 are new" in table.out
    merged = dqi("annotations", "import", EXPORTS / "annotations.jsonl")
    assert (merged.err, "0 entries are new" in merged.out) == ("", True)
    check_whole()
    check_removed(dqi)


def test_the_first_versions_workspace_opens_whole(dqi, workspace):
    shutil.copytree(STORED / "version-1", workspace)
    found = judgements.judgements("tea").set_index(["who", "question1"])
    assert found["verdict"].to_dict() == {
        ("A", "Where can I buy tea?"): "duplicate",
        ("A", "Who sells tea?"): "",
        ("B", "Where can I buy tea?"): "not duplicate",
    }
    assert found["note"].iloc[0] == "=same answers"
    assert judgements.settled_labels("tea").tolist() == [1]
    assert judgements.guideline("tea") == "Ignore spelling."
    [parse] = corrections.checked_parses()
    assert (parse.text, parse.frames[0].elements[0].name) == ("Who sells tea?", "Seller")
    assert collections.collection("lesson")["codes"].tolist() == ["perspective shift"]
    assert saved_slices("tea")["about tea"].traits == ("word:tea",)
    result = dqi("evaluate", "--data", "tea", "--model", "mine", "--split", "all", "--json").json()
    assert (result["n"], result["threshold"], result["ensemble"]["accuracy"]) == (2, 0.7, 1)
