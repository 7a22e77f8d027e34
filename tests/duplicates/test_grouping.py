from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dqi_core.duplicates import neighbours, review
from dqi_core.duplicates.candidates import Candidates
from dqi_core.duplicates.groups import group, pairwise_scores
from dqi_core.duplicates.linkage import Label
from dqi_core.duplicates.reading import list_of

NAMES = "abcdef"


def grouped(scores, labels=(), strictness=0.5, vectors=None, steps=()):
    """`scores` and `labels` name a pair of questions by two letters."""
    vectors = np.eye(len(NAMES), dtype=np.float32) if vectors is None else vectors
    rows = [(*map(NAMES.index, pair), p, p) for pair, p in scores.items()]
    pairs = pd.DataFrame(rows, columns=["first", "second", "p_gbdt", "p_neural"])
    pairs["cosine"] = (vectors[pairs["first"]] * vectors[pairs["second"]]).sum(axis=1)
    labels = [Label(*map(NAMES.index, pair), same) for pair, same in labels]
    return group(
        Candidates(list_of(list(NAMES)), vectors, pairs), 0.5, strictness, [*labels, *steps]
    )


def fanned(step):
    angles = step * np.arange(len(NAMES), dtype=np.float32)
    return np.stack([np.cos(angles), np.sin(angles)], axis=1)


def shared(groups):
    texts = groups.table().groupby("group")["question"].sum()
    return [text for text in texts if len(text) > 1]


def all_alike(names, p=0.9):
    return {one + other: p for one, other in combinations(names, 2)}


@pytest.mark.parametrize("rejection", [0.01, 0.49])
def test_a_rejected_pair_breaks_a_chain_at_its_weaker_link(rejection):
    assert shared(grouped({"ab": 0.98, "bc": 0.99, "ac": rejection})) == ["bc"]


def test_a_chain_does_not_reach_questions_that_are_far_apart_and_unscored():
    assert shared(grouped({"ab": 0.9, "bc": 0.8}, vectors=fanned(0.7))) == ["ab"]


def test_one_rejection_does_not_split_a_large_group():
    assert shared(grouped(all_alike("abcde") | {"ae": 0.3})) == ["abcde"]


def test_groups_come_largest_first_and_follow_the_strictness():
    scores = {"ab": 0.95} | all_alike("def", 0.7)
    assert shared(grouped(scores)) == ["def", "ab"]
    assert shared(grouped(scores, strictness=0.8)) == ["ab"]


def test_the_central_question_is_the_closest_to_the_others():
    groups = grouped({"ab": 0.9, "bc": 0.8, "ac": 0.7}, vectors=fanned(0.2))
    table = groups.table()[:3]
    assert table["central"].tolist() == [False, True, False]
    assert table["match"].tolist() == ["b", "", "b"]
    assert table["p"].dropna().tolist() == [0.9, 0.8]


def test_a_member_that_is_split_off_takes_no_other_with_it():
    assert shared(grouped(all_alike("abcd") | {"cd": 0.99}, [("da", False)])) == ["abc"]


def test_a_label_joins_two_whole_groups_although_the_models_disagree():
    scores = all_alike("abcd", 0.1) | {"ab": 0.9, "cd": 0.9}
    assert shared(grouped(scores, [("ca", True)])) == ["abcd"]


def test_a_later_label_overrules_earlier_ones():
    labels = [("ab", True), ("bc", True), ("ac", False)]
    assert shared(grouped({"ef": 0.1}, labels)) == ["bc"]
    assert shared(grouped({"ef": 0.1}, labels[::-1])) == ["abc"]


PAIRS = st.sampled_from(list(all_alike(NAMES)))


@given(
    st.dictionaries(PAIRS, st.floats(0, 1), min_size=1),
    st.lists(st.integers(0, 2), min_size=6, max_size=6),
    st.lists(PAIRS),
    st.floats(0, 1),
)
@pytest.mark.slow
def test_labels_that_agree_with_each_other_always_hold(scores, truth, labelled, strictness):
    def same(groups, pair):
        return groups[NAMES.index(pair[0])] == groups[NAMES.index(pair[1])]

    labels = [(pair, same(truth, pair)) for pair in labelled]
    found = grouped(scores, labels, strictness).members["group"].tolist()
    assert [(pair, same(found, pair)) for pair in labelled] == labels


def partition(groups):
    return {frozenset(rows) for rows in groups.members.groupby("group").groups.values()}


@given(
    st.dictionaries(PAIRS, st.floats(0.2, 1), min_size=1),
    st.lists(st.tuples(st.booleans(), st.integers(0, 5), st.integers(0, 5)), max_size=5),
)
@settings(max_examples=25)
@pytest.mark.slow
def test_a_split_or_a_join_moves_nothing_else(scores, actions):
    steps = []
    groups = grouped(scores, vectors=fanned(0.05))
    for joins, one, other in actions:
        before = partition(groups)
        own, others = (next(g for g in before if number in g) for number in (one, other))
        if joins:
            numbers = groups.members["group"][[one, other]]
            steps += review.join(groups, steps, *numbers)
            expected = before - {own, others} | {own | others}
        else:
            steps += review.split(groups, one)
            expected = (before - {own} | {own - {one}, frozenset({one})}) - {frozenset()}
        groups = grouped(scores, vectors=fanned(0.05), steps=steps)
        assert partition(groups) == expected


def test_pairwise_scores_count_pairs_and_take_an_empty_group_for_none():
    found = pd.Series([1, 1, 1, 2, 3, 4, None])
    scores = pairwise_scores(found, pd.Series(["x", "x", "", "x", "", "", "x"]))
    assert (scores.precision, scores.recall, scores.f1) == pytest.approx((1 / 3,) * 3)


def test_the_index_finds_what_exact_search_does(monkeypatch):
    random = np.random.default_rng(0)
    vectors = random.normal(size=(100, 64)).repeat(4, axis=0) + random.normal(0, 0.3, (400, 64))
    vectors = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)
    exact = neighbours.nearest(vectors, vectors, 4)
    assert (exact["first"] // 4 == exact["second"] // 4).all()
    monkeypatch.setattr(neighbours, "_MOST_EXACT", 0)
    assert neighbours.nearest(vectors, vectors, 4).to_numpy().tolist() == exact.to_numpy().tolist()
