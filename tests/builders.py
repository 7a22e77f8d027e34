"""Small parses and data sets, made by hand."""

import random
from pathlib import Path

import pandas as pd
from hypothesis import strategies

from dqi_core.frames.parse import Element, Frame, Parse, Span
from dqi_core.frames.tokens import tokenize

SHARED = Path(__file__).parents[2] / "shared"
AIRPORT = "How can I go downtown from the airport?"
PARK = "How can I go downtown from the park?"


def parse_of(text, *frames):
    """Each frame is (name, target, {role: filler}), the last two as substrings of the text."""

    def span(words):
        return text.index(words), text.index(words) + len(words)

    built = tuple(
        Frame(
            name,
            (Span(*span(target)),),
            tuple(Element(*span(filler), role) for role, filler in roles.items()),
            lexical_unit=f"{target}.v",
        )
        for name, target, roles in frames
    )
    return Parse(text, built, tokenize(text))


def journey(source, goal):
    roles = {"Source": f"from {source}", "Goal": f"to {goal}"}
    return parse_of(f"How do I travel from {source} to {goal}?", ("Travel", "travel", roles))


@strategies.composite
def parses(draw):
    words = strategies.sampled_from(["go", "Go", "the", "A", "park", "😀", "C#", "?", "don’t", "é"])
    text = " ".join(draw(strategies.lists(words, min_size=1, max_size=8)))
    tokens = tokenize(text)

    def span():
        first, last = sorted(draw(strategies.sampled_from(tokens)) for _ in range(2))
        return first.start, last.end

    def names(*choices):
        return draw(strategies.lists(strategies.sampled_from(choices), max_size=3))

    frames = [
        Frame(
            name,
            (Span(*span()),),
            tuple(sorted(Element(*span(), role) for role in names("Goal", "Source"))),
        )
        for name in names("Motion", "Getting", "Commerce_buy")
    ]
    return Parse(text, tuple(frames), tokens)


def shopping_pairs(rows):
    """Duplicates exactly when both questions are about the same thing."""
    rng = random.Random(0)
    things = ["bread", "tickets", "shoes", "paint", "stamps", "coffee"]
    openings = ["Where can I buy", "How do I buy", "Should we buy", "When do people buy"]
    endings = ["", " today", " online", " here", " cheaply", " abroad"]
    table = []
    for _ in range(rows):
        first, other = rng.sample(things, 2)
        label = rng.randrange(2)
        questions = [
            f"{rng.choice(openings)} {thing}{rng.choice(endings)}?"
            for thing in (first, first if label else other)
        ]
        table.append((*questions, label))
    return pd.DataFrame(table, columns=["question1", "question2", "label"])
