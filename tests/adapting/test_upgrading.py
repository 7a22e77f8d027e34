"""`gardener` was adapted by the first release, to labels that its workspace still has."""

import json
import shutil
from pathlib import Path

import pytest

import dqi_core
from dqi_core.base.paths import cache
from dqi_core.base.read_only import make_read_only
from dqi_core.workspace import housekeeping, models
from dqi_core.workspace.datasets import pairs_of, texts_in

pytestmark = pytest.mark.slow

STORED = Path(__file__).parents[1] / "workspaces" / "version-1-full"
PAIR = "When should I prune roses?", "When should I not prune roses?"


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.fixture
def gardener(workspace):
    """Its folder. The neural model that it names is not the one that is bundled now."""
    shutil.copytree(STORED, workspace)
    folder = workspace / "models" / "gardener"
    card = json.loads((folder / "card.json").read_bytes())
    card["settings"]["bases"]["nli-cosine"] = "0" * 16
    (folder / "card.json").write_text(json.dumps(card))
    return folder


def test_it_is_refitted_once_and_the_original_is_kept(gardener, dqi, caplog):
    original = files_in(gardener)
    p = dqi_core.compare(*PAIR, model="gardener").p
    assert "Refitting gardener to its 56 labels" in caplog.text
    assert files_in(gardener) == original
    assert models.card("gardener").bases["nli-cosine"] == models.digest("nli-cosine")
    assert len(models.load("gardener").held_out) == 56
    assert "has been refitted" in " ".join(
        dqi("evaluate", "--data", "garden", "--json").json()["notes"]
    )

    caplog.clear()
    shutil.rmtree(cache())
    housekeeping.rename(housekeeping.MODEL, "gardener", "grower")
    assert dqi_core.compare(*PAIR, model="grower").p == p
    assert not caplog.text


def test_a_read_only_server_refits_it_in_its_cache(gardener, monkeypatch):
    monkeypatch.setenv("DQI_READ_ONLY", "")  # so that it is unset again afterwards
    make_read_only()
    before = sorted(gardener.iterdir())
    found = dqi_core.compare(*PAIR, data="garden")
    assert not found.duplicate and "has been refitted" in found.notes[0]
    [(first, second), *_] = texts_in(pairs_of("garden", "train"))
    assert "fitted on this pair" in dqi_core.compare(first, second, data="garden").notes[-2]
    assert models.load("gardener").held_out
    assert sorted(gardener.iterdir()) == before


def test_without_its_labels_its_regression_runs_on_the_new_base(gardener, workspace, caplog):
    shutil.rmtree(workspace / "datasets" / "garden")
    regression = json.loads((gardener / "regression.json").read_bytes())
    assert not dqi_core.compare(PAIR[0], "Who sold Alaska?", model="gardener").duplicate
    assert "was not refitted" in caplog.text
    assert models.load("gardener").head.regression.model_dump() == regression
    assert not models.is_outdated("gardener")


def test_without_its_labels_it_still_keeps_the_bases_verdicts(gardener, workspace):
    shutil.rmtree(workspace / "datasets" / "garden")
    regression = json.loads((gardener / "regression.json").read_bytes())
    (gardener / "regression.json").write_text(json.dumps(regression | {"intercept": 50}))
    assert dqi_core.compare(PAIR[0], "Who sold Alaska?", model="gardener").duplicate
    for pair in (PAIR, ("Did the fox chase the hound?", "Did the hound chase the fox?")):
        assert not dqi_core.compare(*pair, model="gardener").duplicate
