import pytest

import dqi_core
from dqi_core.minimal_pairs.kinds import KINDS, minimal_pairs
from dqi_core.minimal_pairs.question import Question, Replacements


def edits(kind, text):
    replacements = Replacements.of([], seed=0)
    replacements.people, replacements.names = ["the nurse"], {"GPE": ["Chile"]}
    found = KINDS[kind](Question(*dqi_core.parse([text])), replacements)
    return {edit.text: edit.duplicate for edit in found}


@pytest.mark.parametrize(
    ("kind", "text", "harmless", "harmful"),
    [
        (
            "voice",
            "Why do cats chase the postman?",
            "Why is the postman chased by cats?",
            "Why are cats chased by the postman?",
        ),
        (
            "voice",
            "Why was Rome attacked by the Goths?",
            "Why was Rome attacked by the Goths?",
            "Why did Rome attack the Goths?",
        ),
        (
            "converse",
            "Should I borrow a tent?",
            "Should I borrow a tent from the nurse?",
            "Should the nurse borrow a tent from me?",
        ),
        (
            "comparison",
            "Why is silk stronger than steel?",
            "Why is steel weaker than silk?",
            "Why is silk weaker than steel?",
        ),
        (
            "crossed roles",
            "How do I drive from Leeds to York?",
            "How do I drive to York from Leeds?",
            "How do I drive from York to Leeds?",
        ),
        (
            "symmetry",
            "Should I visit Peru or Spain?",
            "Should I visit Spain or Peru?",
            "Should I visit Spain or Chile?",
        ),
        ("negation", "Why do owls sleep?", "Why do owls not sleep?", "Why don't owls sleep?"),
        (
            "names",
            "What do people eat in Norway?",
            "What do people eat in norway?",
            "What do people eat in Chile?",
        ),
        ("numbers", "Can I walk 5 miles?", "Can I walk five miles?", "Can I walk 16 miles?"),
        (
            "times",
            "Can I swim before lunch?",
            "Can I swim prior to lunch?",
            "Can I swim after lunch?",
        ),
    ],
)
def test_each_kind_makes_a_harmless_change_and_a_harmful_one(kind, text, harmless, harmful):
    found = edits(kind, text)
    assert (found.get(harmless), found.get(harmful)) == (True, False)


def test_synonyms_are_harmless_and_antonyms_harmful():
    found = edits("antonyms and synonyms", "Why are physicians so rich?")
    assert found == {"Why are physicians so poor?": False, "Why are doctors so rich?": True}


def test_a_yes_or_no_question_gets_no_label_when_negated_since_its_answer_would_stay():
    assert set(edits("negation", "Do owls sleep?").values()) == {None}


def test_the_table_is_seeded_and_keeps_to_its_size():
    parses = dqi_core.parse([f"Why do {who} walk 5 miles?" for who in ("hens", "goats", "nuns")])
    table = minimal_pairs(parses, per_kind=4, seed=1)
    assert table.equals(minimal_pairs(parses, per_kind=4, seed=1))
    assert table.groupby(["test", "label"]).size().max() == 2
    assert (table["question1"] != table["question2"]).all()
