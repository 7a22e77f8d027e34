"""Work that is shared between processes, done once, and picked up by those who wait for it."""

from types import SimpleNamespace

import pandas as pd
import pyarrow as pa
import pytest

from builders import journey
from dqi_core import compare
from dqi_core.corpus.filters import PairFilter, with_tags
from dqi_core.evaluation import results_cache
from dqi_core.evaluation.results_cache import ResultsCache
from dqi_core.matching.facts import SCHEMA, facts_of
from dqi_core.pairs.columns import TAG_COLUMN
from dqi_core.pipeline import chunks, workers
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.scoring import scored_pairs
from dqi_core.pipeline.selection import Selection
from dqi_core.workspace.caches import Cache
from dqi_core.workspace.datasets import pairs_of

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("shopping")]
TREES, SHOPPING = Pipeline(model="role-gbdt"), Selection("shopping")


def test_two_processes_give_the_scores_and_facts_of_one(monkeypatch):
    monkeypatch.setattr(workers, "worker_count", lambda items: 2 if items > 100 else 1)
    monkeypatch.setattr(chunks, "chunks_of", lambda n, _: [range(0, n, 2), range(1, n, 2)])
    scored, study = scored_pairs(TREES, SHOPPING), ResultsCache(TREES, SHOPPING).frames()
    rows = with_tags(scored.ready, scored, study.traits).iloc[::15]
    for _, row in rows.iterrows():
        alone = compare(row["question1"], row["question2"], model="role-gbdt")
        assert row["p"] == pytest.approx(alone.p)
        assert row[TAG_COLUMN].startswith(", ".join(alone.tags))
        assert set(study.matches.loc[[row.name], "frame"]) == set(alone.frame_match)


def test_results_stand_still_until_they_catch_up(monkeypatch):
    monkeypatch.setattr(results_cache, "_FIRST_BATCH", 10)
    results = ResultsCache(TREES, SHOPPING)
    results.catch_up()
    first = results.scored(TREES).ready
    assert first["pair_id"].nunique() == 10
    assert results.frames().pairs.index.equals(first.index)

    scored_pairs(TREES, SHOPPING)
    assert len(results.scored(TREES).ready) == len(first)
    results.catch_up()
    study, scored = results.frames(), results.scored(TREES)
    assert len(scored.ready) == len(study.pairs) == 120
    pairs = pairs_of("shopping")
    bread = PairFilter(traits=("word:bread",)).apply(scored, study.traits)
    assert bread.index.equals(
        pairs.index[(pairs.question1 + pairs.question2).str.contains("bread")]
    )
    questions = pd.concat([pairs.question1, pairs.question2]).nunique()
    assert (study.search("buy")[0], study.uses("Commerce_buy").questions) == (
        "Commerce_buy",
        questions,
    )


def test_a_partial_table_beside_a_live_model_gets_a_first_batch(dqi, tmp_path, monkeypatch):
    monkeypatch.setattr(results_cache, "_FIRST_BATCH", 10)
    covered = pairs_of("shopping").drop_duplicates("pair_id").head(40)
    covered.assign(probability=0.3).to_csv(tmp_path / "mine.csv", index=False)
    dqi("predictions", "add", tmp_path / "mine.csv", "--data", "shopping", "--name", "mine")
    results = ResultsCache(both := Pipeline(data="shopping", neural="mine"), SHOPPING)
    results.catch_up()
    assert results.scored(both).ready["pair_id"].nunique() == 10


def test_a_shard_that_was_cut_short_is_made_again(workspace):
    before = scored_pairs(TREES, SHOPPING).table
    for shard in workspace.glob("cache/*/scores/*/*.parquet"):
        shard.with_name("cut.parquet").write_bytes(shard.read_bytes()[:50])
        shard.unlink()
    assert scored_pairs(TREES, SHOPPING, most=0).waiting == 120
    pd.testing.assert_frame_equal(scored_pairs(TREES, SHOPPING).table, before)


def test_small_shards_are_merged_and_no_row_changes(workspace):
    cache, ids = Cache("facts", "test", SCHEMA), pd.Series([f"id{n}" for n in range(70)])
    facts = [facts_of(journey("Oslo", f"Town{n}"), journey("Bern", "Oslo")) for n in range(70)]
    for n, row in enumerate(facts):
        cache.add(ids[n : n + 1], [row])
    assert len(list(workspace.glob("cache/*/facts/test/*.parquet"))) < 10
    expected = pa.Table.from_pylist(facts, SCHEMA)
    for column in SCHEMA.names:
        assert cache.read(ids, column).to_pylist() == expected[column].to_pylist()


def test_a_reader_survives_a_merge_that_removes_its_shards(monkeypatch):
    cache, ids = Cache("scores", "test", pa.schema({"value": pa.int64()})), pd.Series(["a", "b"])
    cache.add(ids[:1], [{"value": 1}])
    cache.add(ids[1:], [{"value": 2}])
    stale = [cache._shards()]
    cache._merge(stale[0])
    present = cache._shards
    monkeypatch.setattr(cache, "_shards", lambda: stale.pop() if stale else present())
    assert cache.read(ids, "value").to_pylist() == [1, 2]


@pytest.mark.parametrize(
    ("cores", "gigabytes", "items", "expected"),
    [
        (16, 64, 400_000, 16),
        (16, 5, 400_000, 3),
        (16, 64, 1_600, 3),
        (16, 64, 999, 1),
        (2, 1, 9_000, 1),
    ],
)
def test_workers_fit_the_cores_the_memory_and_the_work(
    monkeypatch, cores, gigabytes, items, expected
):
    memory = SimpleNamespace(available=gigabytes * 10**9)
    monkeypatch.setattr(workers, "_cores", lambda: cores)
    monkeypatch.setattr(workers.psutil, "virtual_memory", lambda: memory)
    assert workers.worker_count(items) == expected
