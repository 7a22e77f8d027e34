"""The edits that Compare tries on a question: each changes its meaning and keeps its grammar."""

import random
from typing import NamedTuple

from dqi_core.frames.parse import Parse
from dqi_core.minimal_pairs import order, words
from dqi_core.minimal_pairs.question import Change, Question, Replacements

# Each kind of edit, and how many of its results are tried.
_KINDS: dict[str, tuple[Change, int]] = {
    "change a name": (words.names, 2),
    "change a number": (words.numbers, 2),
    "reverse two roles": (order.crossed_roles, 1),
    "negate": (words.negation, 1),
    "drop a role": (order.dropped_role, 2),
}
_OTHER_NAMES = {
    "GPE": ["Japan", "Canada"],
    "LOC": ["Siberia", "Patagonia"],
    "PERSON": ["Charles Darwin", "Marie Curie"],
    "ORG": ["Siemens", "Nokia"],
    "NORP": ["Brazilian", "Mexican"],
    "LANGUAGE": ["Dutch", "Swahili"],
}


class WhatIf(NamedTuple):
    """An edited question, and what was done to it."""

    kind: str
    text: str


def what_ifs(parse: Parse) -> list[WhatIf]:
    """A few edits of each kind, always the same. The roles and names are those of this parse."""
    question, found = Question(parse), []
    for kind, (change, most) in _KINDS.items():
        edits = change(question, Replacements(random.Random(0), _OTHER_NAMES))
        texts = dict.fromkeys(edit.text for edit in edits if not edit.duplicate)
        found += [WhatIf(kind, text) for text in texts if text not in ("", parse.text)][:most]
    return found
