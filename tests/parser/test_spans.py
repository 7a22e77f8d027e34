import math

import pytest
import torch

from dqi_core.frames.parse import Reading
from dqi_core.parser.features import WINDOW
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
    loss = scores.loss(torch.tensor([(0, *element) for element in gold]))
    assert loss.item() == pytest.approx(-math.log(weight(gold) / total), abs=1e-4)
    for guess in scores.guesses()[0]:
        marginal = sum(weight(found) for found in labellings() if guess[1:] in found) / total
        assert guess.probability == pytest.approx(marginal, abs=1e-5)


@pytest.mark.parametrize("length", [0, 1, WINDOW, WINDOW + 1, 333])
def test_windows_fit_the_encoder_and_answer_for_every_word_once(length):
    reading = Reading(*[["word"] * length] * 4, heads=[0] * length)
    found = list(windows(reading))
    assert [word for _, own in found for word in range(own.start, own.end)] == list(range(length))
    assert all(seen.end - seen.start <= WINDOW for seen, _ in found)
