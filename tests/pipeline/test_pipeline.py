"""The pipeline: its presets, whose parse it reads, and how much work it does."""

import json
import shutil
from collections import Counter
from dataclasses import replace

import pandas as pd
import pytest

from builders import journey
from dqi_core import DqiError
from dqi_core.base.paths import assets
from dqi_core.pipeline import chunks, parsing, presets
from dqi_core.pipeline.parsing import ParseSource
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.presets import PRESETS, preset_with
from dqi_core.pipeline.scored import Thresholds
from dqi_core.pipeline.scoring import scored_pairs
from dqi_core.pipeline.selection import Selection
from dqi_core.pipeline.stored_facts import has_facts
from dqi_core.workspace.caches import ParseCache
from dqi_core.workspace.datasets import dataset_info, pairs_of

PAIR = "Who sold Alaska?", "Who bought Alaska?"


def test_no_two_presets_have_the_same_models():
    assert [preset_with(p.gbdt, p.neural) for p in PRESETS.values()] == list(PRESETS.values())


@pytest.mark.parametrize(
    ("choices", "expected"),
    [
        ({"preset": "quora"}, ("role-gbdt", "cross-encoder", 0.7)),
        ({"preset": "paper"}, ("frame-gbdt", "blstm", 0.5)),
        ({"gbdt": "role-gbdt", "neural": "cross-encoder"}, ("role-gbdt", "cross-encoder", 0.7)),
        ({"preset": "quora", "neural": "blstm"}, ("role-gbdt", "blstm", 0.5)),
        ({"preset": "paper", "alpha": 0.0}, ("frame-gbdt", "blstm", 0.0)),
        ({"preset": "quora", "model": "blstm"}, ("blstm", "blstm", 0.5)),
    ],
)
def test_a_preset_supplies_what_is_not_chosen(choices, expected):
    for chosen in (Pipeline(**choices), Pipeline(data="examples", **choices)):
        assert (chosen.gbdt, chosen.neural, chosen.alpha) == expected


def test_an_unknown_preset_is_refused_with_the_choices(dqi, shopping):
    assert ", ".join(PRESETS) in dqi("compare", *PAIR, "--preset", "best").failure
    assert "preset" in dqi("import", shopping, "--name", "other", "--preset", "best").failure


@pytest.mark.parametrize("alpha", [0, 0.01, 0.65, 1])
@pytest.mark.parametrize("preset", PRESETS)
def test_a_presets_threshold_is_a_half_at_every_alpha(preset, alpha):
    assert Pipeline(preset, alpha=alpha).threshold == 0.5


def test_two_models_own_thresholds_are_blended():
    assert Thresholds(0.5, 0.9).at(0.25) == pytest.approx(0.6)


def test_a_data_set_remembers_its_preset(dqi, shopping, workspace, monkeypatch):
    monkeypatch.setattr(presets, "DEFAULT_PRESET", "paper")
    assert Pipeline(data="shopping").neural == "blstm"

    [file] = workspace.glob("datasets/*/dataset.json")
    stored_before_presets = {k: v for k, v in json.loads(file.read_text()).items() if k != "preset"}
    file.write_text(json.dumps(stored_before_presets))
    assert Pipeline(data="shopping").neural == "cross-encoder"
    assert Pipeline(data="shopping", preset="paper").neural == "blstm"

    dqi("import", shopping, "--name", "shopping", "--replace")
    assert dataset_info("shopping").preset == "quora"
    dqi("import", shopping, "--name", "shopping", "--replace", "--preset", "paper")
    assert dataset_info("shopping").preset == "paper"

    monkeypatch.setattr("dqi_core.base.downloads.quora", pd.read_csv(shopping).to_parquet)
    dqi("download", "quora")
    assert dataset_info("quora").preset == "quora"


def test_a_given_parse_overrules_a_correction_which_overrules_an_import():
    parse = journey("Oslo", "Bern")
    imported, corrected, given = ({parse.text: replace(parse, made_by=who)} for who in "abc")
    source = ParseSource(imported, "digest", corrected)
    assert replace(source, corrected={}).parses([parse.text]) == imported
    assert source.parses([parse.text]) == source.parses_without_cache([parse.text]) == corrected
    assert source.preferring(given).parses([parse.text]) == given
    assert source.only_for(["Another question?"]).cache_key == source.cache_key


def test_a_model_replaced_during_scoring_leaves_nothing_under_its_old_digest(shopping, workspace):
    def install(name):
        shutil.rmtree(workspace / "models" / "mine", ignore_errors=True)
        shutil.copytree(
            assets() / "models" / name, workspace / "models" / "mine", copy_function=shutil.copy
        )

    install("frame-gbdt")
    mine = Pipeline(data="shopping", model="mine")
    with pytest.raises(DqiError, match="replaced while it was in use"):
        scored_pairs(mine, Selection("shopping"), most=3, progress=lambda *_: install("role-gbdt"))
    install("frame-gbdt")
    assert scored_pairs(mine, Selection("shopping"), most=0).ready.empty


def test_another_spacy_meets_no_cached_result(shopping, monkeypatch):
    trees = Pipeline(data="shopping", model="frame-gbdt")
    question = scored_pairs(trees, Selection("shopping"), most=2).ready["question1"].iloc[0]
    assert trees.source.unparsed([question]) == []
    monkeypatch.setattr(parsing, "_spacy_versions", lambda: "spacy 99")
    assert trees.source.unparsed([question]) == [question]
    assert scored_pairs(trees, Selection("shopping"), most=0).ready.empty


def test_each_question_is_parsed_once_and_not_read_back(shopping, monkeypatch):
    parsed, read_back, parse, get = Counter(), [], parsing.parse_texts, ParseCache.get
    monkeypatch.setattr(parsing, "parse_texts", lambda texts: parsed.update(texts) or parse(texts))

    def noting_get(cache, ids):
        read_back.extend(found := list(get(cache, ids)))
        return found

    monkeypatch.setattr(ParseCache, "get", noting_get)
    scored_pairs(
        Pipeline(data="shopping", gbdt="frame-gbdt", neural="role-gbdt"),
        Selection("shopping"),
        most=20,
    )
    assert set(parsed.values()) == {1}
    assert read_back == []


def test_a_model_that_reads_no_frames_does_not_start_the_parser(shopping, monkeypatch):
    monkeypatch.delattr(parsing, "parse_texts")
    assert len(Pipeline(model="blstm").score_table(pairs_of("shopping")).ready) == 120


def test_only_a_data_sets_scoring_stores_facts(shopping):
    pipeline = Pipeline(model="frame-gbdt")
    pairs = pairs_of("shopping")
    pipeline.score_table(pairs, most=5)
    assert has_facts(pairs, pipeline.source).sum() == 0
    scored_pairs(pipeline, Selection("shopping"), most=5)
    assert has_facts(pairs, pipeline.source).sum() >= 5


def test_pairs_that_share_a_question_fall_in_one_chunk(monkeypatch):
    monkeypatch.setattr(chunks, "chunks_of", lambda n, _: [range(i, i + 3) for i in range(0, n, 3)])
    rows = [(f"{t} {n}?", f"{t} {n + 1}?", f"{n}{t}") for n in range(3) for t in "abcd"]
    pairs, topics = pd.DataFrame(rows, columns=["question1", "question2", "pair_id"]), []

    def note(chunk, source):
        topics.append("".join(chunk["question1"].str[0]))

    chunks.for_each_pair(note, pairs, ParseSource(), "Noting", lambda *_: None)
    assert sorted(topics) == ["aaa", "bbb", "ccc", "ddd"]
