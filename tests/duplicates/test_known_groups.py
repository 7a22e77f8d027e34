"""Learning from an FAQ's known groups, and measuring it with queries whose answers are known."""

import pandas as pd
import pytest

from dqi_core import Index

FAQ = pd.DataFrame(
    [
        ("where is my parcel", "delivery"),
        ("when will my parcel arrive", "delivery"),
        ("track my order", "delivery"),
        ("my order is late", "delivery"),
        ("i want a refund", "refund"),
        ("give my money back", "refund"),
        ("refund for a broken lamp", "refund"),
        ("how long does a refund take", "refund"),
        ("change my password", "password"),
        ("i forgot the password", "password"),
        ("password reset link", "password"),
    ],
    columns=["question", "intent"],
)
QUERIES = pd.DataFrame(
    [
        ("track my late parcel", "delivery"),
        ("i want my money back", "refund"),
        ("forgot my password", "refund"),
        ("zebras gallop quickly", ""),
        ("opening hours on sunday", "hours"),
    ],
    columns=["question", "intent"],
)


def undecided(pairs):
    return [0.4] * len(pairs)


def test_what_was_learnt_ranks_the_answers_and_p_stays_the_pair_models(encoded):
    found = Index(FAQ, model=undecided).ask("track my late parcel", k=3)
    assert found["intent"][0] == "delivery"
    assert found["intent"].is_unique
    assert found["p"].tolist() == [0.4] * 3
    assert found["duplicate"].tolist() == [True, False, False]
    assert found["p_group"][0] > 0.5 > found["p_group"][1]
    ignoring = Index(FAQ, model=undecided, known_groups="none").ask("track my late parcel")
    assert "p_group" not in ignoring
    assert not ignoring["duplicate"].any()


def test_an_added_answer_is_learnt_as_if_it_had_always_been_there(encoded):
    grown = Index(FAQ[:8], model=undecided)
    grown.ask("forgot my password")
    grown.add(FAQ[8:])
    grown.add(["do you sell gift cards"])
    whole = Index(
        pd.concat([FAQ, pd.DataFrame({"question": ["do you sell gift cards"]})]), model=undecided
    )
    for query in ("forgot my password", "do you sell any gift cards"):
        pd.testing.assert_frame_equal(grown.ask(query), whole.ask(query))
        assert grown.ask(query)["duplicate"][0]


@pytest.mark.parametrize(
    ("wording", "changed"),
    [
        ("Can I pay my landlord with this card?", "Can I not pay my landlord with this card?"),
        ("Is there a fee on orders of 20 items?", "Is there a fee on orders of 90 items?"),
        (
            "Can I move money from savings to checking?",
            "Can I move money from checking to savings?",
        ),
        ("How do I lock my card in the app?", "How do I unlock my card in the app?"),
    ],
)
def test_the_pair_model_has_the_last_word_on_a_small_change(wording, changed, encoded):
    wordings = [wording, f"Please tell me: {wording}", f"Hello. {wording}"]
    faq = pd.concat([FAQ, pd.DataFrame({"question": wordings, "intent": "new"})])
    for p in (0.3, 0.7):
        found = Index(faq, model=lambda pairs, p=p: [p] * len(pairs)).ask(changed)
        rows = found[found["intent"] == "new"]
        assert rows["p_group"].min() > 0.9
        assert set(rows["duplicate"]) == {p > 0.5}


def test_queries_with_known_answers_are_measured(encoded):
    index = Index(FAQ, model=undecided)
    found = index.match(QUERIES)
    assert found["match_intent"].fillna("").tolist() == ["delivery", "refund", "password", "", ""]
    lookup = found.attrs["lookup"]
    assert (lookup["top1"], lookup["recall_at_5"], lookup["accuracy"]) == (2 / 3, 1, 4 / 5)
    assert lookup["confused"] == [{"right": "refund", "given": "password", "queries": 1}]
    assert lookup["cosine"]["top1"] == 2 / 3
    assert lookup["best_cut"] == lookup["cut"]  # others are as good, but none is better
    assert "hours (1)" in found.attrs["notes"][0]
    asked = [index.ask(query)["confidence"][0] for query in QUERIES["question"]]
    assert found["confidence"].tolist() == pytest.approx(asked)


def test_the_command_measures_only_if_both_files_have_known_groups(dqi, scored, tmp_path):
    FAQ.to_csv(faq := tmp_path / "faq.csv", index=False)
    QUERIES.to_csv(queries := tmp_path / "queries.csv", index=False)
    arguments = ("find", queries, "--against", faq, "--model", "cross-encoder")
    assert dqi(*arguments, "--json").json()["lookup"]["top1"] == 2 / 3
    assert "Plain cosine" in dqi(*arguments).out
    QUERIES[["question"]].to_csv(queries, index=False)
    assert "lookup" not in dqi(*arguments, "--json").json()


@pytest.mark.parametrize(("intent", "left"), [("payment", 2), ("order", 1), ("", 1)])
def test_a_question_is_not_dropped_for_one_with_another_answer(intent, left, encoded):
    questions = ["how do i cancel my order", "how do i cancel my payment"]
    faq = pd.DataFrame({"question": questions, "intent": ["order", intent]})
    index = Index(faq, model=lambda pairs: [0.99] * len(pairs))
    assert len(index.groups(keep_one=True)) == left
