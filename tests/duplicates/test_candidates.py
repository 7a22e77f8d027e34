"""Which neighbours the models are shown, and what they are spared."""

import pandas as pd
import pytest

import dqi_core
from dqi_core.duplicates.candidates import worth_scoring
from dqi_core.nn.sentences import SentenceEncoder
from dqi_core.pipeline.pipeline import Pipeline


@pytest.mark.parametrize(
    ("cosines", "by_default", "by_a_function"),
    [
        ([0.99, 0.95, 0.9, 0.85, 0.82, 0.81], 5, 5),
        ([0.99, 0.95, 0.9, 0.7, 0.6], 3, 5),
        ([0.7, 0.6, 0.55], 2, 3),
        ([0.5, 0.4], 1, 2),
    ],
)
def test_the_two_nearest_are_scored_and_more_if_they_are_close(cosines, by_default, by_a_function):
    neighbours = pd.DataFrame({"first": 0, "cosine": cosines})
    assert len(worth_scoring(neighbours, "first", Pipeline())) == by_default
    assert len(worth_scoring(neighbours, "first", Pipeline(model=len))) == by_a_function


def test_a_search_gives_the_usual_score_without_encoding_its_pairs_again(monkeypatch):
    pair = ["Where can I buy stamps?", "Where do they sell stamps?"]
    alone = dqi_core.compare(*pair).p
    monkeypatch.delattr(SentenceEncoder, "cosines")
    assert dqi_core.find(pair, strictness=0)["p"].max() == pytest.approx(alone, abs=1e-3)
