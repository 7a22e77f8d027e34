"""The kinds of minimal pair, and making a table of them."""

from collections.abc import Iterable, Iterator

import pandas as pd

from dqi_core.frames.parse import Parse
from dqi_core.minimal_pairs import clauses, order, words
from dqi_core.minimal_pairs.question import Change, Question, Replacements

KINDS: dict[str, Change] = {
    "voice": clauses.voice,
    "converse": clauses.converse,
    "comparison": order.comparison,
    "crossed roles": order.crossed_roles,
    "symmetry": order.symmetry,
    "negation": words.negation,
    "antonyms and synonyms": words.antonyms_and_synonyms,
    "names": words.names,
    "numbers": words.numbers,
    "times": words.times,
    "question word": words.question_word,
    "typing": words.typing,
}
_WORDS = range(3, 25)  # a longer question has several clauses, and a change to one may not matter


def minimal_pairs(parses: Iterable[Parse], *, per_kind: int, seed: int = 0) -> pd.DataFrame:
    """Up to `per_kind` pairs of each kind, no more than half of them with one label.

    The columns are test (the kind), question1, question2, label, and source (the real question).
    """
    questions = [Question(parse) for parse in parses if len(parse.tokens) in _WORDS]
    replacements = Replacements.of(questions, seed)
    rows = [row for kind in KINDS for row in _rows(kind, questions, replacements, per_kind // 2)]
    return pd.DataFrame(rows, columns=["test", "question1", "question2", "label", "source"])


def _rows(
    kind: str, questions: list[Question], replacements: Replacements, per_label: int
) -> Iterator[tuple[str, str, str, int, str]]:
    """Each question gives at most one pair of each label."""
    wanted = {True: per_label, False: per_label}
    for question in replacements.rng.sample(questions, len(questions)):
        if not any(wanted.values()):
            return
        edits = list(KINDS[kind](question, replacements))
        replacements.rng.shuffle(edits)
        by_label = {edit.duplicate: edit for edit in edits if edit.duplicate is not None}
        for label, edit in by_label.items():
            original = edit.original or question.text
            if wanted[label] and edit.text != original:
                wanted[label] -= 1
                yield kind, original, edit.text, int(label), question.text
