"""Greetings, signatures and templates must not decide which questions are nearest."""

import numpy as np
import pytest

from dqi_core.duplicates.vectors import ListVectors

OPENING = (
    "Dear all, I trust that the week is treating you kindly. My household has ordered from your "
    "shop since the spring, and we have had nothing but good service from everyone there. Sorry to "
    "take up your time on such a busy day. "
)
SIGNATURE = (
    "\nKind regards, Robin\nThis message is confidential and meant only for the person named "
    "above. If it has reached you by mistake, please tell the sender and delete every copy of it."
)
TEMPLATE = (
    "Describe the problem below, and attach a picture if you can\nTicket 4{n}\n{question}\n"
    "Steps to reproduce it, with what you expected and what happened instead"
)
QUESTIONS = [
    "How do I return a faulty kettle?",
    "Which payment cards do you accept?",
    "Is the car park open on Sundays?",
    "Why was my voucher refused?",
    "Do you deliver to the islands?",
]


@pytest.mark.parametrize(
    "template",
    [
        OPENING + "{question}",
        "{question}" + SIGNATURE,
        TEMPLATE,
        OPENING.replace(".", "") + "{question}",
    ],
)
def test_what_a_lists_questions_share_does_not_bring_them_together(template):
    texts = [template.format(question=question, n=n) for n, question in enumerate(QUESTIONS)]
    vectors = ListVectors.of(texts, None)
    assert np.triu(vectors.matrix @ vectors.matrix.T, 1).max() < 0.65
    for query in (
        "How can I send back a broken kettle?",
        template.format(question="How can I send back a broken kettle?", n=9),
    ):
        assert (vectors.matrix @ vectors.of_query(query)).argmax() == 0


def test_a_question_is_found_after_a_long_opening_that_only_it_has():
    vectors = ListVectors.of([*QUESTIONS, OPENING * 8 + "Why has my voucher been refused?"], None)
    assert vectors.matrix[-1] @ vectors.matrix[3] > 0.6
    assert (
        vectors.matrix @ vectors.of_query(OPENING + "Are Sundays open for parking?")
    ).argmax() == 2


def test_a_list_that_grows_into_having_boilerplate_has_the_vectors_of_a_new_one(encoded):
    texts = [OPENING + question for question in QUESTIONS]
    grown = ListVectors.of(texts[:2], None).changed_to(texts)
    assert np.array_equal(grown.matrix, ListVectors.of(texts, None).matrix)
