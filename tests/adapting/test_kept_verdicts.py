"""An adapted model keeps its base's verdicts on small changes, until the labels say otherwise."""

import random

import numpy as np
import pytest

import dqi_core
from dqi_core.evaluation.thresholds import steady_threshold

pytestmark = pytest.mark.slow

THINGS = "kettle printer bicycle heater camera laptop fridge router guitar drill".split()
FAULTS = "hum leak rattle overheat flicker smoke".split()
CHANGED = {
    "negation": ("Why does my lamp buzz?", "Why does my lamp not buzz?"),
    "order": ("Did the fox chase the hound?", "Did the hound chase the fox?"),
    "number": ("Where is my parcel 4417?", "Where is my parcel 9032?"),
}


def literal(pairs):
    """Only the very same words are a duplicate, so it rejects each of the changes above."""
    return [0.9 if a.lower() == b.lower() else 0.2 for a, b in pairs]


def topical_labels():
    """Two questions about one thing are duplicates, however they are worded."""
    rng, rows = random.Random(0), []
    for thing in THINGS:
        for fault in FAULTS:
            label = rng.randrange(2)
            other = thing if label else rng.choice([t for t in THINGS if t != thing])
            second = f"{other} keeps on {fault if label else 'failing'} badly, help needed"
            rows.append((f"Why does my {thing} {fault}?", second, label))
    return rows


def accepted(rows):
    found = dqi_core.adapt(rows, model=literal)
    p = found(list(CHANGED.values()))
    return found, {kind for kind, value in zip(CHANGED, p, strict=True) if value > found.threshold}


def test_labels_that_are_silent_on_small_changes_leave_the_bases_verdicts():
    found, kinds = accepted(topical_labels())
    report = found.to_dict()
    assert report["better"] and kinds == set()
    assert report["behaviour"]["after"] <= report["behaviour"]["before"]


def test_labels_overrule_the_base_on_their_own_kind_of_change_only():
    numbers = [
        (f"Where is my {thing} order {100 + n}?", f"Where is my {thing} order {731 + n}?", 1)
        for n, thing in enumerate(THINGS)
    ]
    found, kinds = accepted(topical_labels() + numbers)
    assert kinds == {"number"}
    assert any("differ in a number" in note for note in found.notes)


def test_a_shared_opening_makes_no_duplicate():
    found = dqi_core.adapt(topical_labels(), model=literal)
    opening = (
        "Hello, and thank you for running this forum. I searched the old posts before writing. "
    )
    pair = opening + "Why does my lamp buzz?", opening + "Which glue holds ceramic tiles?"
    assert found([pair])[0] < found.threshold


def test_the_threshold_is_not_the_share_of_duplicates():
    rng = np.random.default_rng(0)
    p = rng.beta(4.5, 1, 3_000)
    labels = rng.random(len(p)) < p
    assert labels.mean() == pytest.approx(0.82, abs=0.02)
    assert 0.55 < steady_threshold(labels, p) < 0.76
    apart = np.array([0.1, 0.2, 0.8, 0.9])
    assert steady_threshold(apart > 0.5, apart) == 0.5
