"""The bundled parser and models still give the results that were recorded for them."""

import pytest
from golden import PAIRS, recorded, result

pytestmark = pytest.mark.slow


def test_in_float32_every_parse_and_score_is_the_recorded_one():
    for pair, expected in zip(PAIRS, recorded(), strict=True):
        found = result(pair)
        assert found["parses"] == expected["parses"], pair
        assert found["scores"] == pytest.approx(expected["scores"], abs=1e-3), pair


def test_in_bfloat16_they_stay_within_the_stated_tolerance(monkeypatch):
    """Every third pair is enough, since a CPU without bfloat16 emulates it slowly."""
    monkeypatch.setenv("DQI_PRECISION", "bfloat16")
    changed_parses = 0
    for pair, expected in zip(PAIRS[::3], recorded()[::3], strict=True):
        found = result(pair)
        changed = sum(a != b for a, b in zip(found["parses"], expected["parses"], strict=True))
        changed_parses += changed
        # The trees read the parses, so where one has changed their scores may move further.
        for model in ["cross-encoder", "blstm"] if changed else found["scores"]:
            assert found["scores"][model] == pytest.approx(expected["scores"][model], abs=0.02)
    assert changed_parses <= 1
