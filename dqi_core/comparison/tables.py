"""A comparison as tables and plain sentences, for the page and the command line alike."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import pandas as pd

from dqi_core.comparison.compare import Comparison, scores_of
from dqi_core.drawing.symbols import frame_title, origin_mark
from dqi_core.frames.parse import Parse
from dqi_core.matching.vectors import (
    NO_FRAME,
    Entry,
    Match,
    Members,
    entries,
    frame_words,
    role_words,
    word_frames,
)
from dqi_core.matching.words import matching_words
from dqi_core.models.interfaces import ABSENT
from dqi_core.models.trees.meaning_features import OF_FRAMES, OF_WORDS

# The openings of the alignment's features that are statements. The others count something.
_STATEMENTS = ("A ", "Another ", "Both ", "One ", "Only ", "The ", "They ", "Two ")
_ITEMS = {
    "entity": "entities",
    "stem": "content words",
    "name": "capitalised words",
    "bigram": "word bigrams",
    "trigram": "letter trigrams",
    "opening": "opening words",
    "ending": "closing words",
}
_COUNTS = {
    "matched": "How many {} match fully",
    "partial": "How many {} match in part",
    "disjoint": "How many shared {} have nothing in common",
    "fewer": "How many {} are found only in the shorter question",
    "more": "How many {} are found only in the longer question",
    "shared": "The share of all {} that both have",
    "covered": "The share of the shorter question's {} that the other has",
}

UNRELATED = "FrameNet does not relate them closely"


@dataclass(frozen=True)
class Vector:
    """One of the matching vectors, with the headings of its table."""

    letter: str
    title: str
    row: str
    members: str
    members_of: Callable[[Parse], Members]

    def table(self, comparison: Comparison) -> pd.DataFrame:
        """The paper's Table 2 or 3, or the same for elements."""
        rows = [
            (e.name, _as_set(e.first), _as_set(e.second), e.value(comparison.bias), e.match.value)
            for e in entries(self.members_of, *comparison.parses)
        ]
        sides = [f"{self.members} in question {number}" for number in (1, 2)]
        return pd.DataFrame(rows, columns=[self.row, *sides, "value", "match"])


FRAME_VECTOR = Vector("R", "frame matching", "frame", "words", frame_words)
WORD_VECTOR = Vector("L", "lexical matching", "word", "frames", word_frames)
ROLE_VECTOR = Vector("E", "role matching", "element", "words", role_words)
VECTORS = (FRAME_VECTOR, WORD_VECTOR, ROLE_VECTOR)


def verdict(comparison: Comparison) -> str:
    """Return the verdict as a heading, which also says if it is a close call."""
    return scores_of(comparison).heading


def frames(parse: Parse) -> pd.DataFrame:
    """A row for each of a parse's frames. Its origin is blank if it is FrameNet's, or a name."""
    rows = [
        (
            frame.frame,
            origin_mark(frame),
            frame.target_text(parse.text),
            "; ".join(
                [f"{element.name}: {element.of(parse.text)}" for element in frame.elements]
                + [f"{role.name}: {role.null}" for role in frame.unexpressed]
            ),
            "" if frame.confidence is None else f"{frame.confidence:.0%}",
            ", ".join(f"{other.frame} {other.confidence:.0%}" for other in frame.runners_up),
        )
        for frame in parse.frames
    ]
    columns = ["frame", "origin", "target", "elements", "confidence", "runners-up"]
    return pd.DataFrame(rows, columns=columns)


def influences(comparison: Comparison, most: int = 8) -> pd.DataFrame:
    """The largest SHAP values in words, and the others as one row, so that the sum still holds."""
    values = comparison.shap.values if comparison.shap else {}
    reasons = {ABSENT: "The frames and words that neither question has"}
    for prefix, vector in (("frame", FRAME_VECTOR), ("word", WORD_VECTOR), ("role", ROLE_VECTOR)):
        for entry in entries(vector.members_of, *comparison.parses):
            reasons[f"{prefix}:{entry.name}"] = _reason(entry, prefix, comparison)
    for feature, value in (comparison.shap.features if comparison.shap else {}).items():
        if feature.startswith("alignment:"):
            reasons[feature] = _with_its_value(feature_in_words(feature), value)
    ranked = sorted(values.items(), key=lambda item: -abs(item[1]))
    rows = [
        (reasons.get(name) or _other_reason(name, comparison), value)
        for name, value in ranked[:most]
    ]
    if ranked[most:]:
        rows.append(("All the smaller reasons together", sum(value for _, value in ranked[most:])))
    return pd.DataFrame(rows, columns=["reason", "log-odds"])


def before_and_after(before: Comparison, after: Comparison) -> pd.DataFrame:
    """The frame model's probability, and each value of the three vectors that has changed."""
    rows = [("Pᴳ", after.gbdt, before.p_gbdt, after.p_gbdt)]
    for symbol, name in (("Mᴿ", "frame_match"), ("Mᴸ", "lexical_match"), ("Mᴱ", "role_match")):
        old, new = (getattr(replace(c, bias=after.bias), name) for c in (before, after))
        values = ((key, old.get(key, 0.0), new.get(key, 0.0)) for key in old | new)
        rows += [(symbol, key, was, now) for key, was, now in values if was != now]
    return pd.DataFrame(rows, columns=["of", "name", "before", "after"])


def feature_in_words(feature: str) -> str:
    """A frame model's feature, such as "count:stem.shared", as a reader is shown it."""
    kind, _, name = feature.partition(":")
    if kind == "count":
        item, _, outcome = name.partition(".")
        return _COUNTS[outcome].format(_ITEMS.get(item, f"{item}s"))
    return "The words outside every frame" if name == NO_FRAME else frame_title(name)


def _reason(entry: Entry, kind: str, comparison: Comparison) -> str:
    side = 1 if entry.first else 2
    if kind != "word":
        name = f"The {kind} {frame_title(entry.name)}"
        return {
            Match.FULL: f"{name} has the same words in both",
            Match.PARTIAL: f"{name} is in both, with other words",
            Match.ONE_SIDED: f"{name} is only in question {side}",
        }[entry.match]
    in_both = all(entry.name in (w.text for w in matching_words(p)) for p in comparison.parses)
    only = "in a frame only" if in_both else "only"
    return {
        Match.FULL: f"“{entry.name}” has the same frames in both",
        Match.PARTIAL: f"“{entry.name}” is in both, in other frames",
        Match.ONE_SIDED: f"“{entry.name}” is {only} in question {side}",
    }[entry.match]


def _with_its_value(name: str, value: float) -> str:
    """A feature pushes the score when it is false too, so its name alone would mislead."""
    if name.startswith("Share"):
        return f"{name}: {value:.0%}"
    if name in OF_FRAMES | OF_WORDS:  # a likeness, which is hardly ever 0
        return f"{name}: {value:.2f}"
    if name.endswith("in a close wording"):  # its value is how close the wording is
        return f"{name}: {'yes' if value == 1 else 'partly' if value else 'no'}"
    if name.startswith(_STATEMENTS):
        return f"{name}: {'yes' if value else 'no'}"
    return f"{name}: {value:g}" if value else f"{name}: none"


def _other_reason(feature: str, comparison: Comparison) -> str:
    """For what role-gbdt sees besides the three vectors."""
    kind, _, name = feature.partition(":")
    if kind != "word":
        return feature_in_words(feature)
    has = [name in (word.text for word in matching_words(parse)) for parse in comparison.parses]
    return f"“{name}” is " + ("in both" if all(has) else f"only in question {2 - has[0]}")


def _as_set(members: tuple[str, ...]) -> str:
    return "{" + ", ".join(members) + "}" if members else "∅"
