"""Measure how well five corrected parses teach the parser a sense.

    python -m recipes.taught_senses reporting [--framenet]

taught_senses.txt has ten questions in one sense of each word, and ten in its other senses. Each
half of the first ten teaches the other half. The `guiding` words chose the method, and the
`reporting` words only measure it. `--framenet` also counts what changes in FrameNet's dev text.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from dqi_core.annotation.adapt_parser import learn_words
from dqi_core.base.downloads import framenet
from dqi_core.frames.learnt_words import LearntWord
from dqi_core.frames.lexical_units import units_in
from dqi_core.frames.parse import Element, Frame, Parse, Span
from dqi_core.frames.tokens import words_in
from dqi_core.parser.corpus import held_out
from dqi_core.pipeline.parsing import parse_texts, with_learnt_words

_MARKED = re.compile(r"\[(\d) (.+?)\]|<(.+?)>")


class Question(NamedTuple):
    """The parser's parse, and the word's target with the frame and roles that are taught."""

    parse: Parse
    label: Frame

    def frame_in(self, parse: Parse) -> Frame | None:
        """The frame that a parse of this question gives to the word."""
        return next((f for f in parse.frames if self._is_on_the_word(f)), None)

    def corrected(self) -> Parse:
        """The parse as a person would leave it."""
        others = [frame for frame in self.parse.frames if not self._is_on_the_word(frame)]
        return replace(self.parse, frames=(*others, self.label))

    def _is_on_the_word(self, frame: Frame) -> bool:
        return frame.kind != "entity" and any(map(self.label.target[0].overlaps, frame.target))


class Word(NamedTuple):
    """The names of the labelled roles, and the questions in the taught sense and in others."""

    roles: list[str]
    taught: list[Question]
    others: list[Question]


def words(half: str) -> Iterator[Word]:
    """The words of that half, with their questions parsed."""
    for block in Path(__file__).with_suffix(".txt").read_text("utf-8").split("\n= ")[1:]:
        heading, *lines = block.strip().splitlines()
        own_half, _, sense = heading.split(" | ")
        if own_half == half:
            frame, *roles = sense.split()
            questions = [_question(line.removeprefix("- "), frame, roles) for line in lines]
            yield Word(roles, questions[:10], questions[10:])


def _question(line: str, frame: str, roles: Sequence[str]) -> Question:
    def plain(marked: str) -> str:
        return _MARKED.sub(lambda mark: mark[2] or mark[3], marked)

    target, elements = [], []
    for mark in _MARKED.finditer(line):
        start, end = (len(plain(line[:offset])) for offset in mark.span())
        if mark[3]:
            target.append(Span(start, end))
        else:
            elements.append(Element(start, end, roles[int(mark[1]) - 1]))
    return Question(parse_texts([plain(line)])[0], Frame(frame, tuple(target), tuple(elements)))


def trial(word: Word, first: bool, accepted: int | None) -> Counter[str]:
    """Teach the first or the last five questions, and count what becomes of the others.

    accepted: How many uses of other senses are also given, as the parser has them. None teaches
        nothing.
    """
    examples, new = word.taught[:5], word.taught[5:]
    if not first:
        examples, new = new, examples
    given, others = word.others[: accepted or 0], word.others[accepted or 0 :]
    parses = [question.corrected() for question in examples] + [other.parse for other in given]
    learnt = () if accepted is None else learn_words(parses)
    found = Counter[str]()
    for question, frame in zip(new, _frames(new, learnt), strict=True):
        is_right = frame is not None and frame.frame == question.label.frame
        wanted = _roles(question.label, question.parse, word.roles)
        roles = _roles(frame, question.parse, word.roles) if frame and is_right else set()
        found["new questions"] += 1
        found["… with the taught frame"] += is_right
        found["… and exactly its roles"] += is_right and roles == wanted
        found["labelled roles"] += len(wanted)
        found["… found"] += len(roles & wanted)
        found["wrong roles"] += len(roles - wanted)
    found["trials"] = 1
    found["… with four of five frames"] = int(found["… with the taught frame"] >= 4)
    mistaken_for = {_name(frame) for frame in _frames(examples, ())}
    for before, after in zip(_frames(others, ()), _frames(others, learnt), strict=True):
        kind = "like an example" if _name(before) in mistaken_for else "otherwise"
        found[f"other senses parsed {kind}"] += 1
        found[f"… changed, parsed {kind}"] += _name(before) != _name(after)
    return found


def _frames(questions: Sequence[Question], learnt: Sequence[LearntWord]) -> list[Frame | None]:
    parses = with_learnt_words([question.parse for question in questions], learnt)
    return [question.frame_in(parse) for question, parse in zip(questions, parses, strict=True)]


def _name(frame: Frame | None) -> str | None:
    return frame.frame if frame else None


def _roles(frame: Frame, parse: Parse, names: Sequence[str]) -> set[tuple[str, tuple[int, ...]]]:
    return {(e.name, words_in([e], parse.tokens)) for e in frame.elements if e.name in names}


def print_changes_in_framenet(learnt: Sequence[LearntWord]) -> None:
    """The parser's dev figures can move only as far as its parses of those sentences do."""
    parses = parse_texts([parse.text for parse in held_out(framenet(), "dev")])
    adapted = with_learnt_words(parses, learnt)
    with_a_word = sum(bool(units_in(parse.text, learnt)) for parse in parses)
    changed = sum(old.frames != new.frames for old, new in zip(parses, adapted, strict=True))
    print(f"Dev sentences: {len(parses)}. With a taught word: {with_a_word}. Changed: {changed}.")


def main(half: str, *options: str) -> None:
    chosen, table = list(words(half)), {}
    for column, accepted in {"before": None, "after": 0, "with 3 others accepted": 3}.items():
        table[column] = Counter[str]()
        for word, first in product(chosen, (True, False)):
            table[column].update(trial(word, first, accepted))
    print(pd.DataFrame(table, index=list(table["before"])))
    if "--framenet" in options:
        corrected = [question.corrected() for word in chosen for question in word.taught[:5]]
        print_changes_in_framenet(learn_words(corrected))


if __name__ == "__main__":
    main(*sys.argv[1:])
