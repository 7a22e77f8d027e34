import random
from dataclasses import replace
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from scipy.stats import fisher_exact

from builders import journey, parse_of, parses
from dqi_core.base.progress import silent
from dqi_core.evaluation.error_study import text_traits
from dqi_core.evaluation.slice_search import _Search, find_slices
from dqi_core.matching.traits import leaks_label, tags

WORDS = [first + second for first in "bcdfghjklm" for second in ("ax", "ex", "ix", "ox", "ux")]


def study(rows):
    pairs = pd.DataFrame(rows, columns=["question1", "question2", "topic"]).assign(wor=0.5, label=0)
    return pairs, text_traits(pairs, ["topic"], silent)


def random_rows(count, seed=0):
    rng = random.Random(seed)

    def question():
        return " ".join(rng.sample(WORDS, 5)) + (
            f" {rng.randrange(50)}" if rng.random() < 0.05 else ""
        )

    return [(question(), question(), rng.choice("pqrstuv")) for _ in range(count)]


@pytest.fixture(scope="module")
def plain():
    return study(random_rows(1_500))


def noise(count, rate, seed=0):
    return np.random.default_rng(seed).random(count) < rate


@pytest.mark.parametrize(
    ("planted", "name"),
    [
        (["tag:number differs"], "number differs"),
        (["word:dox"], "has the word “dox”"),
        (["column:topic = q"], "topic = q"),
        (["word:dox", "word:kex"], "has the word “dox” and has the word “kex”"),
    ],
)
@pytest.mark.parametrize("background", [0, 0.1])
def test_a_planted_kind_of_pair_comes_first_and_alone(plain, planted, name, background):
    pairs, traits = plain
    inside = traits.having(planted)
    [found] = find_slices(pairs, inside | noise(len(pairs), background), traits)
    assert (found.name, found.n, found.error_rate) == (name, inside.sum(), 1)


def test_a_slice_found_in_a_sample_is_counted_in_all_the_pairs(plain, monkeypatch):
    monkeypatch.setattr("dqi_core.evaluation.slice_search.MOST_SEARCHED", 500)
    pairs, traits = plain
    inside = traits.having(["word:dox"])
    [found] = find_slices(pairs, inside, traits)
    assert (found.traits, found.n, found.errors) == (("word:dox",), inside.sum(), inside.sum())


def test_a_second_kind_is_found_too(plain):
    pairs, traits = plain
    wrong = traits.having(["word:dox"]) | traits.having(["tag:number differs"])
    names = [found.name for found in find_slices(pairs, wrong, traits)]
    assert names == ["has the word “dox”", "number differs"]


@pytest.mark.parametrize("rate", [0, 0.02, 0.15, 0.5, 1])
def test_random_errors_make_no_slice(plain, rate):
    pairs, traits = plain
    assert not any(find_slices(pairs, noise(len(pairs), rate, seed), traits) for seed in range(4))


def test_a_kind_of_pair_that_only_has_more_of_the_harder_label_is_no_slice(plain):
    pairs, traits = plain
    inside = traits.having(["word:dox"])
    duplicate = noise(len(pairs), np.where(inside, 0.9, 0.3), seed=1)
    missed = duplicate & noise(len(pairs), 0.85, seed=2)
    assert find_slices(pairs, missed, traits)[0].name == "has the word “dox”"
    assert find_slices(pairs.assign(label=duplicate.astype(int)), missed, traits) == []


def test_a_slice_is_found_whatever_its_labels(plain):
    pairs, traits = plain
    duplicate = noise(len(pairs), 0.5, seed=1)
    wrong = traits.having(["word:kex"]) | (duplicate & noise(len(pairs), 0.6, seed=2))
    [found] = find_slices(pairs.assign(label=duplicate.astype(int)), wrong, traits)
    assert found.name == "has the word “kex”"


def test_one_popular_question_is_no_slice():
    rows = random_rows(660)
    rows[:60] = [("why zebras sneeze", second, topic) for _, second, topic in rows[:60]]
    pairs, traits = study(rows)
    assert find_slices(pairs, (pairs.index < 60) | noise(660, 0.05), traits) == []


@pytest.mark.parametrize("its_error_rate", [0, 1])
def test_a_popular_question_neither_hides_a_slice_nor_makes_one_of_the_rest(its_error_rate):
    rows = random_rows(1_500)
    rows[:500] = [("why do old zebras sneeze", second, topic) for _, second, topic in rows[:500]]
    pairs, traits = study(rows)
    wrong = np.where(pairs.index < 500, its_error_rate == 1, noise(1_500, 0.25))
    assert find_slices(pairs, wrong, traits) == []
    planted = traits.having(["word:dox", "word:kex"]) & (pairs.index >= 500)
    assert find_slices(pairs, wrong | planted, traits)[0].traits in permutations(
        ["word:dox", "word:kex"]
    )


def test_columns_that_hold_a_label_or_a_prediction_are_left_out():
    columns = {"relevance": "aabc", "Pred": "abab", "prediction_original": "abab", "topic": "abab"}
    pairs = pd.DataFrame({"label": [0, 0, 1, 1]} | {name: list(v) for name, v in columns.items()})
    assert [name for name in columns if not leaks_label(name, pairs)] == ["topic"]


def test_near_copies_are_merged():
    rows = [
        (a.replace("dox", "dox zed"), b.replace("dox", "dox zed"), t)
        for a, b, t in random_rows(400)
    ]
    pairs, traits = study(rows)
    [found] = find_slices(pairs, traits.having(["word:dox"]), traits)
    assert found.also == ["has the word “zed”"]


def test_the_test_is_fishers():
    pairs, traits = study([(f"a{n}", f"b{n}", "pq"[n < 30]) for n in range(100)])
    wrong, inside = noise(100, 0.3), traits.having(["column:topic = q"])
    table = [[(wrong & side).sum(), (~wrong & side).sum()] for side in (inside, ~inside)]
    ours = _Search(pairs, wrong, traits)._log_p(inside, np.ones(100, bool))
    assert np.exp(ours) == pytest.approx(fisher_exact(table, alternative="greater").pvalue)


def entity(text, name, kind="GPE"):
    parse = parse_of(text, (kind, name, {}))
    return replace(parse, frames=(replace(parse.frames[0], kind="entity"),))


def buying(text, **roles):
    return parse_of(text, ("Commerce_buy", "buy", roles))


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (entity("Is Peru big?", "Peru"), entity("Is Chad big?", "Chad"), ["entity differs"]),
        (entity("Is Peru big?", "Peru"), entity("is peru big", "peru", "ORG"), []),
        (buying("Can I buy 2,000?"), buying("Can I buy 200?"), ["number differs"]),
        (buying("Can I buy two?"), buying("Can I buy 2?"), []),
        (buying("Why do I buy it?"), buying("Why don’t I buy it?"), ["negation on one side"]),
        (journey("Oslo", "Bern"), journey("Bern", "Oslo"), ["roles swapped"]),
        (buying("Why buy tea?"), buying("Where buy tea?"), ["question word differs"]),
        (buying("Which to buy?"), buying("What to buy?"), []),
        (
            buying("Can I buy tea?"),
            buying("Can I buy tea at sea?", Place="at sea"),
            ["one side has an extra constituent"],
        ),
        (buying("Can I buy tea?"), parse_of("Tea?"), ["no frames", "very unequal lengths"]),
    ],
)
def test_tags(first, second, expected):
    assert tags(first, second) == expected


@given(parses(), parses())
def test_tags_do_not_depend_on_the_order(first, second):
    assert tags(first, second) == tags(second, first)


def test_roles_are_swapped_across_two_frames_too():
    sides = {"Seller": "the baker", "Buyer": "to the florist"}
    sold = parse_of("Did the baker sell it to the florist?", ("Commerce_sell", "sell", sides))
    bought = buying(
        "Did the baker buy it from the florist?", Buyer="the baker", Seller="from the florist"
    )
    assert tags(sold, bought) == ["roles swapped"]


def test_unparsed_texts_get_their_tags_without_the_syntax(monkeypatch):
    monkeypatch.delattr("dqi_core.parser.reading.analysed")
    _, traits = study([("Why can't I buy two?", "Where can I buy 3?", "p")])
    found = {name for name in traits.names if name.startswith("tag:")}
    assert found == {"tag:number differs", "tag:negation on one side", "tag:question word differs"}
