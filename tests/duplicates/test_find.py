"""`dqi_core.find`, with a function as the model."""

import pandas as pd
import pytest

import dqi_core
from dqi_core import DqiError

pytestmark = pytest.mark.usefixtures("encoded")

STAMPS, ICE = "Where can I buy stamps?", "Why is it slippery on ice?"


def same_last_word(pairs):
    return [0.9 if one.split()[-1] == other.split()[-1] else 0.1 for one, other in pairs]


def never_called(pairs):
    raise AssertionError(pairs)


def test_there_is_a_row_for_each_question_in_order():
    texts = [ICE, STAMPS, None, "Who sells stamps?", "where can i buy stamps"]
    found = dqi_core.find(texts, model=same_last_word)
    assert list(found) == ["question", "group", "size", "central", "match", "p", "problem"]
    assert found["group"].tolist() == [2, 1, pd.NA, 1, 1]
    assert found["match"].tolist() == ["", "", "", STAMPS, STAMPS]
    assert found["p"].tolist()[3:] == [0.9, 1]
    assert found["problem"][2] == "the question is empty"


def test_a_data_frame_keeps_its_index_and_columns_and_is_measured_against_known_groups():
    frame = pd.DataFrame(
        {"id": [7, 8, 9], "title": [STAMPS, ICE, "Who sells stamps?"], "group": [1, 1, 1]},
        index=list("xxz"),
    )
    found = dqi_core.Pipeline(model=same_last_word).find(frame, known_groups="group")
    assert found.index.tolist() == list("xxz")
    assert found["id"].tolist() == [7, 8, 9]
    assert found.attrs["pairwise"] == pytest.approx({"precision": 1, "recall": 1 / 3, "f1": 0.5})


@pytest.mark.parametrize("keyword", ["strictness", "threshold"])
def test_the_strictness_is_the_threshold_unless_it_is_given(keyword):
    found = dqi_core.find([STAMPS, "Who sells stamps?"], model=same_last_word, **{keyword: 0.95})
    assert found["group"].tolist() == [1, 2]


def test_a_repeated_question_is_encoded_once_and_needs_no_model(encoded):
    found = dqi_core.find([STAMPS] * 50_000, model=never_called)
    assert set(found["size"]) == {50_000}
    assert found["central"].sum() == 1
    assert encoded == [STAMPS]


@pytest.mark.parametrize("texts", [[], [""], [STAMPS]])
def test_the_shortest_lists(texts):
    assert dqi_core.find(texts, model=never_called)["question"].tolist() == texts
    assert dqi_core.find(texts, against=[], model=never_called)["question"].tolist() == texts


def test_large_groups_are_found_whole_from_a_few_pairs_for_each_question():
    topics = ("how do I sell a car?", "where can we buy some stamps?")
    texts = [f"Ticket {number}: {topic}" for topic in topics for number in range(60)]
    scored = []

    def model(pairs):
        scored.extend(pairs)
        return same_last_word(pairs)

    assert dqi_core.find(texts, model=model)["group"].tolist() == [1] * 60 + [2] * 60
    assert len(set(scored)) == len(scored) < 8 * len(texts)


def test_only_new_questions_are_encoded(encoded):
    dqi_core.find([STAMPS, ICE], model=same_last_word)
    dqi_core.find([STAMPS, ICE, "Who sells stamps?"], model=same_last_word)
    assert encoded == [STAMPS, ICE, "Who sells stamps?"]


def test_against_gives_each_question_its_best_duplicate():
    old = pd.DataFrame({"question": [ICE, STAMPS], "id": ["a", "b"]})
    new = ["Who sells stamps?", "Why do cats purr?", "", ICE.upper()]
    found = dqi_core.find(new, against=old, model=same_last_word)
    assert list(found) == ["question", "match", "p", "problem", "match_id", "verdict"]
    assert found["verdict"].fillna("").tolist() == ["possibly", "no", "", "yes"]
    assert found["match"].tolist() == [STAMPS, "", "", ICE]
    assert found["p"].fillna(-1).tolist() == [0.9, 0.1, -1, 1]
    assert found["match_id"].fillna("").tolist() == ["b", "", "", "a"]


def test_against_keeps_its_own_names_when_the_queries_have_them_too():
    old = pd.DataFrame({"question": [ICE], "id": ["a"]})
    new = pd.DataFrame({"question": [ICE], "match_id": ["stale"], "Verdict": ["spam"]})
    [row] = dqi_core.find(new, against=old, model=same_last_word).to_dict("records")
    assert (row["match_id"], row["match_id_original"]) == ("a", "stale")
    assert (row["verdict"], row["Verdict_original"]) == ("yes", "spam")


@pytest.mark.parametrize(
    ("given", "options", "message"),
    [
        (STAMPS, {}, "A str is not a list"),
        ([(STAMPS, ICE)], {}, "Item 0 is .* not a question"),
        ([STAMPS], {"strictness": 70}, "give 0 to 1"),
        ([STAMPS], {"model": [0.5]}, "cannot score new pairs"),
        ([STAMPS], {"known_groups": "topic"}, "no column 'topic'"),
        (pd.DataFrame({"a": [STAMPS], "b": [ICE]}), {}, "column="),
    ],
)
def test_bad_input_is_refused_with_its_cause(given, options, message):
    with pytest.raises(DqiError, match=message):
        dqi_core.find(given, **options)
