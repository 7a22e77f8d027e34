"""Renaming strands nothing, and every removal can be undone."""

import re

import pandas as pd
import pytest
from platformdirs.windows import Windows

from dqi_core import jobs
from dqi_core.base import paths
from dqi_core.base.errors import DqiError
from dqi_core.base.ids import pair_id, question_id
from dqi_core.frames.parse import Parse
from dqi_core.jobs import Job
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.selection import Selection
from dqi_core.training.train import planned_card
from dqi_core.workspace import (
    catalogue,
    collections,
    housekeeping,
    imported_parses,
    job_queue,
    judgements,
)
from dqi_core.workspace.caches import ParseCache
from dqi_core.workspace.datasets import dataset_names, pairs_of
from dqi_core.workspace.housekeeping import COLLECTION, DATA_SET, MODEL
from dqi_core.workspace.judgements import Judgement

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("shopping")]


def order(name):
    return "".join(collections.collection(name)["question1"])


def test_predictions_and_trainings_follow_a_renamed_data_set(dqi, tmp_path):
    scores = pairs_of("shopping")[["question1", "question2"]].assign(probability=0.9)
    scores.to_csv(tmp_path / "scores.csv", index=False)
    dqi("predictions", "add", tmp_path / "scores.csv", "--data", "shopping", "--name", "mine")
    job = Job(task="train", selection=Selection("shopping"), kind="bm25", name="half")
    checkpoint = planned_card("bm25", job.selection, Pipeline().source).run_id
    job_queue.file(job.id, job.model_dump_json(), job_queue.Status(state="running"))
    with job_queue._running_lock(job.id):
        assert "background job" in dqi("rename", "shopping", "shop").failure
    assert not dqi("rename", "shopping", "shop").failure
    [moved] = jobs.all_jobs()
    assert (moved.selection.data, catalogue.predictions_for("shop")) == ("shop", "mine")
    assert planned_card("bm25", moved.selection, Pipeline().source).run_id == checkpoint

    for command in (("rename", "mine", "ours"), ("remove", "ours"), ("restore", "ours")):
        assert not dqi(*command, "--kind", "model").failure
    assert housekeeping.own_names(MODEL) == ["ours"]
    assert "no model of your own" in dqi("remove", "blstm", "--kind", "model").failure


def test_a_removed_data_set_comes_back_until_it_is_deleted_for_good(dqi, shopping):
    dqi("remove", "shopping")
    assert "dqi restore" in dqi("evaluate", "--data", "shopping").failure
    dqi("import", shopping, "--name", "shopping", "--label", "none")
    assert "Rename that one first" in dqi("restore", "shopping").failure
    dqi("rename", "shopping", "bare")
    assert not dqi("restore", "shopping").failure
    assert pairs_of("shopping")["label"].notna().all()

    assert not dqi("rename", "bare", "shopping", "--replace").failure
    assert (dataset_names(), housekeeping.removed_names(DATA_SET)) == (
        ["examples", "shopping"],
        ["shopping"],
    )
    assert not dqi("remove", "shopping", "--for-good").failure
    assert not dqi("restore", "shopping").failure, "the earlier one of that name is not deleted"
    assert pairs_of("shopping")["label"].notna().all()
    assert not dqi("remove", "shopping", "--for-good").failure
    assert "no removed data set" in dqi("restore", "shopping").failure


def test_a_data_set_that_was_replaced_since_it_was_shown_is_not_removed(dqi, shopping):
    seen = housekeeping.version(DATA_SET, "shopping")
    dqi("import", shopping, "--name", "shopping", "--label", "none", "--replace")
    with pytest.raises(DqiError, match="has just changed"):
        housekeeping.remove(DATA_SET, "shopping", seen=seen)


def test_each_removed_pair_returns_to_its_place_with_its_codes():
    collections.collect("study", [(letter, "z", 1) for letter in "abcd"], ["idiom"])
    a, b, c, d = collections.collection("study")["pair_id"]
    collections.remove("study", b)
    collections.remove("study", d)
    collections.move("study", c, -1)
    collections.collect("study", [("e", "z", 0)])
    with pytest.raises(DqiError, match="no longer in"):
        collections.set_codes("study", b, [], seen=["idiom"])
    with pytest.raises(DqiError, match="Someone else"):
        collections.set_codes("study", a, [], seen=["older"])
    collections.put_back("study", b)
    collections.put_back("study", d)
    assert order("study") == "cbade"
    assert collections.collection("study")["codes"].tolist() == ["idiom"] * 4 + [""]


def test_a_collection_is_renamed_with_its_labels_and_restored_as_it_last_was(dqi):
    collections.collect("study", [(letter, "z", 1) for letter in "abc"])
    label = Judgement(question1="a", question2="z", verdict="duplicate")
    judgements.judge("study (collection)", "A", label)
    assert not dqi("rename", "study", "paper", "--kind", "collection").failure
    assert judgements.settled_labels("paper (collection)").tolist() == [1]
    collections.remove("paper", collections.collection("paper")["pair_id"][1])
    housekeeping.remove(COLLECTION, "paper")
    assert housekeeping.removed_names(COLLECTION) == ["paper"]
    housekeeping.restore(COLLECTION, "paper")
    assert order("paper") == "ac"


def cached_ids(workspace):
    found = {
        i for path in workspace.glob("cache/*/*/*/*.parquet") for i in pd.read_parquet(path)["id"]
    }
    for path in workspace.glob("cache/*/parses/*.sqlite"):  # deleted rows too, if they linger
        found |= {match.decode() for match in re.findall(rb"[0-9a-f]{16}", path.read_bytes())}
    return found


def test_deleting_for_good_clears_the_questions_from_the_caches(dqi, tmp_path, workspace):
    secret, listed = ("Is Ann ill?", "Is Ann sick?"), ("Did Bo pay?", "Has Bo paid?")
    kept = ("Who sold it?", "Who bought it?")
    for name, pair in (("secret", secret), ("kept", kept)):
        (tmp_path / "one.csv").write_text("question1,question2,label\n{},{},1\n".format(*pair))
        dqi("import", tmp_path / "one.csv", "--name", name)
        assert not dqi("export", "--data", name, "-o", tmp_path / "out.csv").failure
    (tmp_path / "list.txt").write_text("\n".join(listed))
    assert not dqi("find", tmp_path / "list.txt", "--list", "faq").failure
    imported_parses.write("secret", [Parse(secret[0], ())])
    gone = {pair_id(*secret), *map(question_id, [*secret, *listed])}
    stay = {pair_id(*kept), *map(question_id, kept)}
    assert cached_ids(workspace) >= gone | stay

    assert not dqi("remove", "secret", "--for-good").failure
    assert not dqi("remove", "faq", "--kind", "list", "--for-good").failure
    assert cached_ids(workspace) & (gone | stay) == stay
    assert [*workspace.glob("parses/*"), *workspace.glob("removed/*/*")] == []


def test_a_data_set_that_expires_leaves_the_caches_too(dqi, shopping, monkeypatch):
    cache, ids = ParseCache("any"), [question_id(pairs_of("shopping")["question1"][0])]
    cache.add(dict.fromkeys(ids, "{}"))
    monkeypatch.setattr("dqi_core.workspace.folders.DAYS_KEPT", -1)
    assert not dqi("remove", "shopping").failure
    assert (housekeeping.removed_names(DATA_SET), cache.has(ids)) == ([], set())


def test_windows_keeps_downloads_outside_the_workspace(monkeypatch, tmp_path):
    monkeypatch.delenv("DQI_HOME")
    monkeypatch.setattr("platformdirs.PlatformDirs", Windows)
    monkeypatch.setattr("platformdirs.windows.get_win_folder", lambda name: str(tmp_path))
    assert paths.workspace().is_relative_to(tmp_path)
    assert not paths.downloads().is_relative_to(paths.workspace())
