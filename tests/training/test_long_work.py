"""Reproductions."""

from pathlib import Path

import pytest

from builders import SMALL, shopping_pairs
from dqi_core.training import train
from dqi_core.training.reproduction.results import as_markdown
from dqi_core.training.reproduction.run import bundled
from dqi_core.training.reproduction.studies import STUDIES

pytestmark = pytest.mark.slow

TINY = {
    **SMALL,
    "max_epochs": 1,
    "max_rounds": 5,
    "state_size": 8,
    "hidden_size": 8,
    "batch_size": 100,
}
OPTIONS = [word for name, value in TINY.items() for word in ("--set", f"{name}={value}")]


@pytest.mark.parametrize("study", ["zhang", "godbole"])
def test_a_reproduction_fills_every_row_and_trains_nothing_twice(dqi, tmp_path, monkeypatch, study):
    shopping_pairs(150).to_csv(tmp_path / "pairs.csv", index=False)
    dqi("import", tmp_path / "pairs.csv", "--name", "shop")
    command = ("reproduce", study, "--data", "shop", "--second-data", "examples", *OPTIONS)
    found = dqi(*command, "--json").json()
    rows = {row["label"]: row for table in found["tables"] for row in table["rows"]}
    assert all(row["ours"] is not None for row in rows.values())
    monkeypatch.delattr(train, "fit")
    assert dqi(*command, "--json").json() == found
    if study == "godbole":
        assert rows["After, positive"]["ours"] == rows["After, negative"]["ours"]
        return
    assert [list(chart["series"]) for chart in found["charts"]] == [
        ["shop", "examples"],
        ["test", "dev"],
    ]
    row = rows["CNN + Frame-GBDT"]
    assert (row["paper"], row["gain"]["paper"]) == (87.69, 1.76)
    assert row["gain"]["ours"] == pytest.approx(row["ours"] - rows["CNN"]["ours"], abs=1e-3)
    [bm25] = [name for name in dqi("models", "--json").json()["trained"] if "bm25" in name]
    measured = dqi(
        "evaluate", "--data", "shop", "--model", bm25, "--split", "test", "--json"
    ).json()
    assert rows["BM25"]["ours"] == pytest.approx(100 * measured["gbdt"]["accuracy"], abs=1e-3)


def test_the_manual_shows_the_stored_results():
    manual = (Path(__file__).parents[2] / "docs" / "reproduction.md").read_text(encoding="utf-8")
    for study in STUDIES:
        assert as_markdown(bundled(study)) in manual
