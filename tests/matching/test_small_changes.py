import pytest
from hypothesis import given, strategies

from dqi_core.matching import small_changes as kinds
from dqi_core.matching.small_changes import small_change


@pytest.mark.parametrize(
    ("first", "second", "kind"),
    [
        ("Why does my kettle hum?", "Why doesn't my kettle hum?", kinds.NEGATION),
        ("How do I raise the saddle?", "How do I lower the saddle?", kinds.OPPOSITE),
        ("Did the fox chase the hound?", "Did the hound chase the fox?", kinds.ORDER),
        ("Did the fox chase the hound?", "Was the fox chased by the hound?", kinds.ORDER),
        ("Trains from Oslo to Bern", "Trains to Oslo from Bern", kinds.ORDER),
        ("Can I park here for 2 hours?", "Can I park here for six hours?", kinds.NUMBER),
        ("What is the capital of Peru?", "What is the capital of Chile?", kinds.NAME),
        ("What is the best tent?", "What is the best tent for winter?", kinds.ADDITION),
        ("How do I paint a fence?", "How do I mend a fence?", kinds.WORD),
        ("How do I paint a fence?", "Which primer sticks to old timber outdoors?", ""),
    ],
)
def test_the_kind_of_change(first, second, kind):
    assert small_change(first, second) == kind


WORDS = strategies.sampled_from("the cat dog not 5 Oslo hot cold is chased by ? 😀 café".split())
TEXTS = strategies.lists(WORDS, max_size=7).map(" ".join)


@given(TEXTS, TEXTS)
def test_the_order_of_the_questions_does_not_matter(first, second):
    assert small_change(first, second) == small_change(second, first)
