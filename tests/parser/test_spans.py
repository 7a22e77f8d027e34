import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from dqi_core.frames.parse import Reading
from dqi_core.parser.features import WINDOW, span_shapes
from dqi_core.parser.loss import span_loss
from dqi_core.parser.spans import SpanScores
from dqi_core.parser.windows import windows

WORDS, ROLES = 3, 2


def labellings(start=0):
    if start == WORDS:
        yield []
        return
    yield from labellings(start + 1)
    for last in range(start, WORDS):
        for role in range(ROLES):
            yield from ([(start, last, role), *rest] for rest in labellings(last + 1))


def test_the_crf_agrees_with_enumeration():
    torch.manual_seed(0)
    starts, ends = torch.randn(2, 1, WORDS, ROLES)
    spans = torch.randn(1, WORDS, WORDS) + torch.full((WORDS, WORDS), -1e4).tril(-1)
    scores = SpanScores(starts, ends, spans)

    def weight(labelling):
        return math.exp(
            sum(starts[0, i, r] + ends[0, j, r] + spans[0, i, j] for i, j, r in labelling)
        )

    total = sum(map(weight, labellings()))
    gold = [(0, 1, 1), (2, 2, 0)]
    loss = span_loss(scores, torch.tensor([(0, *element) for element in gold]))
    assert loss.item() == pytest.approx(-math.log(weight(gold) / total), abs=1e-4)
    [guesses] = SpanScores(*(part.numpy() for part in scores)).guesses(least=0.001)
    assert len(guesses) == 6
    for guess in guesses:
        marginal = sum(weight(found) for found in labellings() if guess[1:] in found) / total
        assert guess.probability == pytest.approx(marginal, abs=1e-5)


@pytest.mark.parametrize("length", [0, 1, WINDOW, WINDOW + 1, 333])
def test_windows_fit_the_encoder_and_answer_for_every_word_once(length):
    reading = Reading(*[["word"] * length] * 4, heads=[0] * length)
    found = list(windows(reading))
    assert [word for _, own in found for word in range(own.start, own.end)] == list(range(length))
    assert all(seen.end - seen.start <= WINDOW for seen, _ in found)


@given(st.lists(st.integers(0, 5), min_size=6, max_size=6))
def test_a_spans_shape_counts_the_dependencies_that_leave_and_enter_it(heads):
    [shapes] = span_shapes(np.array([heads]))
    for first, last in zip(*np.triu_indices(6), strict=True):
        span = range(first, last + 1)
        leaving = sum(heads[word] not in span or heads[word] == word for word in span)
        entering = sum(head in span and word not in span for word, head in enumerate(heads))
        width = [0, 1, 2, 3, 3, 4][last - first]
        assert shapes[first, last] == width * 16 + min(leaving, 3) * 4 + min(entering, 3)
