"""A change of code that changes a cached result must come with a new version of that cache.

If a test here fails, users' caches hold results that the code would no longer give. Raise the
version that the message names, and then record the new results here under the new number.
"""

import numpy as np
import pytest

from builders import journey
from dqi_core import compare
from dqi_core.base.ids import digest
from dqi_core.matching import facts
from dqi_core.workspace import caches

PAIRS = [
    ("How do I travel from Paris to Rome?", "How do I travel from Rome to Paris?"),
    ("Where can I buy cheap stamps?", "Who sells stamps cheaply?"),
    ("Why do cats purr?", "What makes a cat purr?"),
]
PARSES = {4: "bbfca43ee06827f7"}
SCORES = {
    4: [
        [1.0, 0.88, 0.0],
        [0.2, 0.01, 0.01],
        [0.22, 0.29, 0.98],
        [1.0, 0.97, 0.85],
        [0.2, 0.0, 0.0],
        [0.22, 0.06, 0.78],
    ]
}  # WOR, P^G and P^N of each pair
FACTS = {5: "3ded1a1e9447a9ca"}
STALE = "The results have changed, so raise VERSION in {}."


def test_parses_and_scores_are_those_of_the_caches_version():
    found = [compare(*pair, preset=preset) for preset in ("quora", "paper") for pair in PAIRS]
    frames = [(f.frame, f.target, f.elements) for c in found for p in c.parses for f in p.frames]
    scores = np.array([(c.wor, c.p_gbdt, c.p_neural) for c in found])
    advice = STALE.format("workspace/caches.py")
    assert digest(repr(frames)) == PARSES[caches.VERSION], advice
    assert scores == pytest.approx(np.array(SCORES[caches.VERSION]), abs=0.03), advice


def test_facts_are_those_of_their_version():
    others = journey("Bern", "Oslo"), journey("Oslo", "Rome")
    found = [facts.facts_of(journey("Oslo", "Bern"), other) for other in others]
    in_order = [{name: sorted(values) for name, values in row.items()} for row in found]
    assert digest(repr(in_order)) == FACTS[facts.VERSION], STALE.format("matching/facts.py")
