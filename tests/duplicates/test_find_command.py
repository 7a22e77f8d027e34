"""`dqi find` and kept lists, with a function in the place of a stored model's weights."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from dqi_core.duplicates import review, search
from dqi_core.duplicates.groups import group
from dqi_core.duplicates.index import QuestionIndex, Settings
from dqi_core.duplicates.lists import open_list
from dqi_core.duplicates.saved_search import saved_search
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.scorers import StoredModel
from dqi_core.pipeline.selection import Selection

FAQ = [
    "Where can I buy stamps?",
    "Where can I buy milk?",
    "Where can I get stamps?",
    "Why is ice slippery?",
    "Where can I find stamps?",
]
MODEL = ("--model", "cross-encoder")


@pytest.fixture(autouse=True)
def faq(scored, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"id": list("vwxyz"), "question": FAQ}).to_csv("faq.csv", index=False)


@pytest.fixture
def find(dqi):
    def written(*arguments):
        assert not dqi("find", *arguments, "-o", "out.csv", *MODEL).failure
        return pd.read_csv("out.csv", keep_default_na=False)

    return written


def kept_groups():
    questions, settings = open_list("faq"), Settings(Pipeline(model="cross-encoder"))
    index = QuestionIndex.of(questions, settings, labels=review.labels_of("faq", questions))
    return group(saved_search(index), 0.5, 0.5, index.labels)


def join(one, other):
    return review.join(kept_groups(), review.labels_of("faq", open_list("faq")), one, other)


def test_it_writes_every_row_or_one_from_each_group(find, scored):
    table = find("faq.csv")
    assert table["question"].tolist() == FAQ
    assert table["group"].tolist() == [1, 2, 1, 3, 1]
    assert find("faq.csv", "--keep-one", "--strictness", "0.5")["id"].tolist() == list("vwy")
    assert not any(FAQ[3] in pair for pair in scored)  # it is too far from the others to score


def test_it_prints_the_groups_and_measures_them(dqi):
    pd.DataFrame({"question": FAQ, "group": list("aaabc")}).to_csv("known.csv", index=False)
    printed = dqi("find", "known.csv", *MODEL).out
    assert "3 of the 5 questions have a duplicate, in 1 group." in printed
    assert "precision is 33.3%, recall 33.3% and F1 33.3%" in printed
    assert dqi("find", "faq.csv", "--json", *MODEL).json()["groups"] == 1


def test_against_finds_questions_that_leak_from_a_file_of_pairs(find):
    pairs = {"question1": ["Where can we buy stamps?"], "question2": [FAQ[3]], "label": [0]}
    pd.DataFrame(pairs).to_csv("train.csv", index=False)
    stamps = pairs["question1"][0]
    assert find("faq.csv", "--against", "train.csv")["match"].tolist() == [
        *(stamps, "", stamps, FAQ[3], stamps)
    ]


def test_adding_to_a_kept_list_does_only_the_new_work(find, scored, encoded, dqi):
    find("faq.csv", "--list", "faq")
    del scored[:], encoded[:]
    with Path("faq.csv").open("a") as file:
        file.write("n,Where can I get milk?\n")
    assert find("faq.csv", "--list", "faq")["group"].tolist() == [1, 2, 1, 3, 1, 2]
    assert encoded == ["Where can I get milk?"]
    assert all(encoded[0] in pair for pair in scored)
    assert "faq" in dqi("lists").out
    assert "faq" not in dqi("lists", "--remove", "faq").out


def test_a_search_that_is_stopped_has_provisional_groups_and_resumes(find, scored, monkeypatch):
    monkeypatch.setattr(search, "_SMALLEST_BATCH", 1)
    score = search.score_texts

    def stop_after_one_batch(*arguments):
        if scored:
            raise RuntimeError
        return score(*arguments)

    with monkeypatch.context() as patch, pytest.raises(RuntimeError):
        patch.setattr(search, "score_texts", stop_after_one_batch)
        find("faq.csv", "--list", "faq")
    assert not kept_groups().candidates.finished
    assert kept_groups().sizes[1] > 1
    assert find("--list", "faq")["group"].tolist() == [1, 2, 1, 3, 1]
    assert len(set(scored)) == len(scored)


@pytest.mark.slow
def test_corrections_hold_and_become_the_labels_of_the_lists_data_set(find):
    find("faq.csv", "--list", "faq")
    questions = open_list("faq")
    review.save("faq", "ann", questions, review.split(kept_groups(), 4))
    review.save("faq", "ann", questions, join(2, 3))
    labelled = Selection("faq-pairs", labels="merged")
    assert labelled.table["label"].tolist() == [0, 1]
    assert find("--list", "faq", "--keep-pairs")["group"].tolist() == [1, 2, 1, 2, 3]
    assert labelled.table["label"].value_counts(dropna=False).tolist() == [3, 1, 1]

    rejoining = join(1, 3)
    review.save("faq", "bob", questions, rejoining)
    assert find("--list", "faq", "--keep-pairs")["group"].tolist() == [1, 2, 1, 2, 1]
    review.take_back("faq", "bob", questions, rejoining)
    assert kept_groups().sizes.tolist() == [2, 2, 1]


def test_keep_one_drops_only_sure_duplicates_and_lists_them(dqi, find, monkeypatch):
    def predict(model, pairs):
        sure = {FAQ[0], FAQ[2]}
        scores = {True: 0.99, False: 0.7}
        stamps = ["stamps" in a and "stamps" in b for a, b in pairs.texts]
        return np.array([scores[set(pair) == sure] for pair in pairs.texts]) * stamps

    monkeypatch.setattr(StoredModel, "predict", predict)
    Path("faq.txt").write_text("\n".join([*FAQ, FAQ[1].lower()]))
    assert find("faq.txt", "--keep-one")["question"].tolist() == [*FAQ[:2], *FAQ[3:]]
    printed = dqi("find", "faq.txt", "--keep-one", *MODEL).out
    assert f"Kept: {FAQ[0]}\n  Dropped (0.99): {FAQ[2]}" in printed
    found = dqi("find", "faq.txt", "--keep-one", "--json", *MODEL).json()
    assert found["kept"] == 4
    assert [row["kept"] for row in found["dropped"]] == [FAQ[0], FAQ[1]]
    assert len(find("faq.txt", "--keep-one", "--strictness", "0.5")) == 3


def test_a_later_export_adds_only_its_new_rows_and_can_be_undone(dqi):
    first = pd.DataFrame({"Id": [1, 2, 3], "Title": FAQ[:3], "Views": [5, 6, 7]})
    later = pd.DataFrame({"Id": [4, 3, 2, 1], "Title": FAQ[3::-1], "Views": [1, 9, 8, 5]})
    first.to_csv("first.csv", index=False)
    later.to_csv("later.csv", index=False)
    dqi("find", "first.csv", "--list", "forum", *MODEL)
    assert "New rows: 1. " in dqi("find", "later.csv", "--list", "forum", *MODEL).err
    assert open_list("forum").table["Views"].tolist() == ["5", "8", "9", "1"]
    assert not dqi("lists", "--undo", "forum").failure
    assert open_list("forum").table["Views"].tolist() == ["5", "6", "7"]
    assert "no change to undo" in dqi("lists", "--undo", "forum").failure


@pytest.mark.slow
def test_a_correction_saved_twice_is_one_step_and_later_steps_on_its_pair_keep_it(find):
    find("faq.csv", "--list", "faq")
    whose = ("faq", "ann", open_list("faq"))
    joining = join(1, 2)
    for action in (review.save, review.save, review.take_back):
        action(*whose, joining)
    assert kept_groups().sizes.tolist() == [3, 1, 1]

    review.save(*whose, joining)
    splitting = [joining[0]._replace(first=joining[0].second, second=joining[0].first, same=False)]
    review.save(*whose, splitting)
    assert kept_groups().members["group"].tolist() == [2, 1, 1, 3, 1]
    for _ in range(2):
        review.take_back(*whose, splitting)
    assert kept_groups().sizes.tolist() == [4, 1]


@pytest.mark.slow
def test_the_kept_pairs_are_labelled_from_the_known_groups(find):
    pd.DataFrame({"question": FAQ, "intent": list("abaca")}).to_csv("known.csv", index=False)
    find("known.csv", "--list", "faq", "--keep-pairs")
    review.save("faq", "ann", open_list("faq"), join(2, 3))
    pairs = Selection("faq-pairs", labels="original").table.dropna(subset="label")
    both_stamps = pairs["question1"].str.contains("stamps") & pairs["question2"].str.contains(
        "stamps"
    )
    assert pairs["label"].tolist() == both_stamps.tolist()
    assert set(both_stamps) == {True, False}


def test_keeping_the_pairs_spares_another_data_set_of_that_name(dqi, shopping):
    dqi("rename", "shopping", "faq-pairs")
    assert "already" in dqi("find", "faq.csv", "--list", "faq", "--keep-pairs", *MODEL).failure


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give a file"),
        (["faq.csv", "-o", "faq.csv"], "the input itself"),
        (["faq.csv", "-o", "out.pdf"], "ends in .csv or"),
        (["faq.csv", "--keep-pairs"], "needs --list"),
        (["faq.csv", "--list", "../up"], "cannot name a list"),
        (["faq.csv", "--list", "help-desk"], "built-in list"),
        (["--list", "absent"], "no list named 'absent'"),
    ],
)
def test_a_mistake_is_refused_before_any_work(dqi, arguments, message, encoded):
    assert message in dqi("find", *arguments).failure
    assert encoded == []
