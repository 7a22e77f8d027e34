"""Which neighbours the models are shown, and what they are spared."""

import numpy as np
import pytest

import dqi_core
from dqi_core.duplicates.candidates import worth_scoring
from dqi_core.duplicates.find import find
from dqi_core.duplicates.index import QuestionIndex, Settings
from dqi_core.duplicates.reading import list_of
from dqi_core.duplicates.search import with_every_score
from dqi_core.pipeline.parsing import ParseSource
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.scorers import StoredModel


@pytest.mark.parametrize(
    ("cosines", "by_default", "by_a_function"),
    [
        ([0.99, 0.95, 0.9, 0.85, 0.82], 5, 5),
        ([0.99, 0.95, 0.9, 0.7, 0.6], 3, 5),
        ([0.7, 0.65, 0.62], 2, 3),
        ([0.9, 0.7], 1, 2),
        ([0.52, 0.48], 1, 2),
    ],
)
def test_the_nearest_are_scored_and_more_if_they_are_close(cosines, by_default, by_a_function):
    neighbours = (cosines, range(len(cosines)), cosines[0], 0.5)
    assert worth_scoring(*neighbours, Pipeline()).sum() == by_default
    assert worth_scoring(*neighbours, Pipeline(model=len)).sum() == by_a_function


def test_only_the_default_models_group_more_strictly_than_their_threshold():
    assert Settings().grouping_cut > Settings().cut == Pipeline().threshold
    for settings in (
        Settings(strictness=0.5),
        Settings(Pipeline(threshold=0.5)),
        Settings(Pipeline("quora")),
    ):
        assert settings.grouping_cut == 0.5


def test_a_search_gives_the_score_that_compare_does():
    pair = ["Where can I buy stamps?", "Where do they sell stamps?"]
    alone = dqi_core.compare(*pair).p
    assert dqi_core.find(pair, strictness=0)["p"].max() == pytest.approx(alone, abs=0.02)


def test_a_pair_that_the_neural_model_rules_out_is_not_parsed(encoded, monkeypatch):
    def predict(model, pairs):
        same_end = np.array([a.split()[-1] == b.split()[-1] for a, b in pairs.texts])
        return np.full(len(same_end), 0.6) if model.reads_frames else 0.02 + 0.9 * same_end

    monkeypatch.setattr(StoredModel, "predict", predict)
    texts = ["Where can I buy stamps?", "Where can I get stamps?"]
    texts += ["Why is the sky blue?", "Why is the sky red?"]
    pipeline = Pipeline(alpha=0.75, threshold=0.5)
    index = QuestionIndex.of(list_of(texts), Settings(pipeline))
    found = find(index)
    assert ParseSource().unparsed(texts) == texts[2:]
    assert found.table["p"].dropna().tolist() == [pytest.approx(0.25 * 0.6 + 0.75 * 0.92)]

    candidates = found.groups.candidates
    assert candidates.is_enough(0.75, 0.5)
    assert not candidates.is_enough(0.75, 0.1)
    complete = with_every_score(candidates, pipeline, lambda *progress: None)
    assert complete.is_enough(0.75, 0.1)
    assert find(index, candidates=complete).table.equals(found.table)
