"""The bundled parser and models still give the results that were recorded for them."""

from statistics import mean

import pytest
from golden import PAIRS, recorded, result

pytestmark = pytest.mark.slow


def test_in_float32_every_parse_and_score_is_the_recorded_one():
    for pair, expected in zip(PAIRS, recorded(), strict=True):
        found = result(pair)
        assert found["parses"] == expected["parses"], pair
        assert found["scores"] == pytest.approx(expected["scores"], abs=1e-3), pair


def test_in_int8_they_stay_close(monkeypatch):
    monkeypatch.setenv("DQI_PRECISION", "auto")
    changed, moved = [], []
    for pair, expected in zip(PAIRS, recorded(), strict=True):
        found = result(pair)
        changed += [a != b for a, b in zip(found["parses"], expected["parses"], strict=True)]
        moved += [abs(p - expected["scores"][model]) for model, p in found["scores"].items()]
    assert mean(changed) < 0.15
    assert 0 < mean(moved) < 0.02
