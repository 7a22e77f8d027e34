import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from builders import facts, journey, parse_of
from dqi_core.corpus.filters import PairFilter
from dqi_core.corpus.frame_study import FrameUses, Use, frameless_words, mismatch_ranking, outcomes
from dqi_core.evaluation import ensemble, overlap
from dqi_core.matching.facts import FactTables
from dqi_core.matching.traits import Traits
from dqi_core.pipeline.scored import ScoredPairs


@pytest.fixture
def scored():
    columns = ["question1", "question2", "label", "wor", "p_gbdt", "p_neural", "problem"]
    rows = [
        ("Is C++ fast?", "Is C fast?", 0, 0.3, 0.1, 0.7, ""),
        ("tea", "coffee", 1, 1.0, 0.4, 0.9, ""),
        ("rain", "snow", 1, 0.29, 0.1, 0.6, ""),
        ("up", "down", 0, 0.0, 0.9, 0.9, ""),
        ("no label", "here", None, 0.5, 0.5, 0.5, ""),
        ("waiting", "still", 1, np.nan, np.nan, np.nan, ""),
        ("", "empty", 1, np.nan, np.nan, np.nan, "Question 1 is empty."),
    ]
    return ScoredPairs(pd.DataFrame(rows, columns=columns).astype({"label": "Int8"}))


def test_readiness_and_the_strict_threshold(scored):
    assert (len(scored.ready), len(scored.labelled), scored.waiting) == (5, 4, 1)
    assert scored.blended["prediction"].tolist() == [0, 1, 0, 1, 0, pd.NA, pd.NA]


def test_what_the_blend_does(scored):
    assert ensemble.confusion(scored) == [[1, 1], [1, 1]]
    fixed, broken = ensemble.fixed_and_broken(scored, "p_neural")
    assert (list(fixed[fixed].index), list(broken[broken].index)) == ([0], [2])
    assert list(ensemble.errors(scored)["wrong"].items()) == [(3, "both"), (2, "gbdt")]


def test_the_sweep_ends_at_each_model_alone(scored):
    sweep = ensemble.alpha_sweep(scored)
    assert (sweep[0.0], sweep[0.7], sweep[1.0]) == (0.25, 0.25, 0.5)
    assert ensemble.best_alpha(sweep) == 0.5


def test_overlap_bins(scored):
    assert overlap.wor_bins(scored.ready).tolist() == [3, 9, 2, 0, 5]
    assert overlap.histogram(scored.ready).sum().to_dict() == {
        "duplicate": 2,
        "not duplicate": 2,
        "no label": 1,
    }
    assert overlap.accuracy_by_bin(scored).loc[3].to_dict() == {
        "gbdt": 1,
        "neural": 0,
        "ensemble": 1,
        "pairs": 1,
    }


@pytest.mark.parametrize(
    ("wanted", "rows"),
    [
        (PairFilter(search="c++ FAST"), [0]),
        (PairFilter(search="("), []),
        (PairFilter(label=1, prediction=0), [2]),
        (PairFilter(unlabelled=True), [4]),
        (PairFilter(wor=(0.3, 0.5)), [0, 4]),
        (PairFilter(traits=("frame:Food",)), [1]),
        (PairFilter(traits=("tag:the two models disagree", "tag:low overlap but duplicate")), [2]),
        (PairFilter(columns={"gone": "x"}), []),
        (PairFilter(columns={"question2": "down"}), [3]),
    ],
)
def test_filters(scored, wanted, rows):
    travelled = PairFilter.model_validate_json(wanted.model_dump_json())
    parses = {q: parse_of(q) for side in ("question1", "question2") for q in scored.ready[side]}
    parses["tea"] = parse_of("tea", ("Food", "tea", {}))
    traits = Traits(scored.ready, facts(scored.ready, parses, "traits"), [])
    assert list(travelled.apply(scored, traits).index) == rows


def table_of(column, *pairs):
    rows = [(first.text, second.text, label) for first, second, label in pairs]
    table = pd.DataFrame(rows, columns=["question1", "question2", "label"])
    tables = FactTables(table.astype({"label": "Int8"}))
    found = facts(table, {p.text: p for pair in pairs for p in pair[:2]}, column)
    return tables.by_question(found) if column == "words" else tables.by_pair(found)


def test_a_frames_matches_count_distinct_questions_and_give_wilsons_interval():
    popular = journey("Oslo", "Bergen")
    others = [(popular, journey("Oslo", goal), int(goal == "A1")) for goal in ("A1", "B2", "C3")]
    matches = table_of("matches", *others, (popular, popular, 1), (popular, parse_of("Hm"), None))
    counts = outcomes(matches, "Travel")
    assert counts["pairs"].to_dict() == {"matched": 1, "partly matched": 3, "one side only": 1}
    partly = counts.loc["partly matched"]
    assert (partly["questions"], partly["duplicates"]) == (4, 1)
    assert (partly["low"], partly["high"]) == pytest.approx(
        binomtest(1, 3).proportion_ci(method="wilson")
    )
    ranked = mismatch_ranking(matches).loc["Travel"]
    assert (ranked["not_duplicate"], ranked["not_duplicate_if_matched"]) == pytest.approx(
        (2 / 3, 0)
    )


def test_fillers_and_words_without_frames():
    parses = [journey("Oslo", "Bergen"), journey("OSLO", "Bodø"), parse_of("travel")]
    uses = FrameUses(Use(parse.text, frame) for parse in parses for frame in parse.frames)
    assert uses.fillers["Source"] == {"from oslo": 2}
    pairs = (parses[0], parses[1], 1), (parses[2], parses[0], 0)  # one question is in both
    words = frameless_words(table_of("words", *pairs)).set_index("word")
    assert (words.loc["oslo.n"].tolist(), words.loc["travel.v"].tolist()) == ([2, 0], [1, 2])
