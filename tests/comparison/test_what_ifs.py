import pytest
from hypothesis import given, settings

from builders import AIRPORT, PARK, parses
from dqi_core import compare
from dqi_core.comparison.paper_examples import paper_parses
from dqi_core.comparison.probes import what_if_scores
from dqi_core.comparison.what_ifs import what_ifs
from dqi_core.pipeline.parsing import parse_texts


def edits(text, kind):
    return [edit.text for edit in what_ifs(*parse_texts([text])) if edit.kind == kind]


@pytest.mark.parametrize(
    ("text", "kind", "expected"),
    [
        (PARK, "reverse two roles", []),
        ("Can I borrow money from my parents?", "reverse two roles", []),
        ("Why does the man bite the dogs?", "reverse two roles", []),
        ("Why does the man bite a dog?", "reverse two roles", ["Why does the dog bite a man?"]),
        (
            "How do I get from Oslo to Rome?",
            "reverse two roles",
            ["How do I get from Rome to Oslo?"],
        ),
        ("Is it cold in the USA?", "change a name", ["Is it cold in Canada?"]),
        ("Who came 1st on day 9?", "change a number", ["Who came 1st on day 28?"]),
        ("Can't Canada win?", "negate", ["Can Canada win?"]),
        ("Why do cats purr?", "negate", ["Why don't cats purr?"]),
        ("How tall is it?", "negate", []),
        (PARK, "drop a role", ["How can I go downtown?"]),
    ],
)
def test_edits_are_grammatical(text, kind, expected):
    assert edits(text, kind) == expected


@settings(max_examples=30, deadline=None)
@given(parses())
def test_every_what_if_is_another_question(parse):
    assert all(edit.text.strip() not in ("", parse.text) for edit in what_ifs(parse))


def test_the_unedited_question_keeps_the_parse_on_show():
    shown = compare(AIRPORT, PARK, preset="paper", parses=paper_parses())
    edit = what_if_scores(shown).iloc[0]
    again = compare(edit["question1"], edit["question2"], preset="paper", parses=paper_parses())
    assert edit["p_gbdt"] == pytest.approx(again.p_gbdt)
