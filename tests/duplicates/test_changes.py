"""Which rows of a later file a list already has."""

import pandas as pd
import pytest

from dqi_core.api.inputs import read_questions
from dqi_core.duplicates.changes import is_later_export, with_rows


def listed(texts, **columns):
    return read_questions(pd.DataFrame({"question": list(texts), **columns}), None)


@pytest.mark.parametrize(
    ("old", "more", "texts"),
    [
        (listed("ab", views=[1, 2]), listed("abc", views=[5, 6, 7]), "abc"),
        (listed("aab"), listed("aaa"), "aaba"),
        (listed("abc", id=[1, 2, 3]), listed("abX", id=["1", "2", "3"]), "abX"),  # a title changed
        (listed("ab", id=[1, 2]), listed("aba", id=[1, 2, 3]), "aba"),  # it was asked again
        (listed("ab", id=[1, 2]), listed("cd", id=[1, 2]), "abcd"),  # each file counts from 1
        (listed("ab", id=[1, 2]), listed("cab", id=[1, 2, 3]), "abc"),  # the ids are row numbers
        (listed("ab", id=[1, None]), listed("ab", id=[1, 2]), "ab"),
    ],
)
def test_rows_are_matched_on_their_id_or_their_text(old, more, texts):
    addition = with_rows(old, more)
    assert "".join(addition.questions.table["question"]) == texts
    assert addition.added == len(texts) - len(old.table)


def test_a_later_value_replaces_an_earlier_one_but_an_empty_cell_does_not():
    addition = with_rows(listed("ab", intent=["x", "y"]), listed("ab", intent=["", "z"]))
    assert addition.questions.table["intent"].tolist() == ["x", "z"]
    assert (addition.added, addition.updated) == (0, 1)


@pytest.mark.parametrize(("more", "is_later"), [("bcdefg", True), ("axyz", False), ("xyz", False)])
def test_a_later_export_has_most_of_the_lists_questions(more, is_later):
    assert is_later_export(listed("abc"), listed(more)) == is_later
