"""No visitor's request takes the machine."""

import pytest

from dqi_core.base.errors import DqiError
from dqi_core.comparison import probes
from dqi_core.comparison.compare import compare
from dqi_core.parser import frame_parser
from dqi_core.parser.reading import SPACY_LOCK
from dqi_core.pipeline.parsing import parse_texts
from dqi_core.pipeline.pipeline import Pipeline


def comparison_of(words, scored):
    def model(pairs):
        scored.extend(pairs)
        return [0.5] * len(pairs)

    text = " ".join(f"w{number:08}" for number in range(words))
    return compare(Pipeline(model=model), text + "?", text + "!")


def test_word_importance_is_bounded_and_can_be_stopped_between_batches():
    scored = []
    comparison = comparison_of(40, scored)

    def leave(task, done, total):
        if done:
            raise InterruptedError

    scored.clear()
    with pytest.raises(InterruptedError):
        probes.word_importance(comparison, leave)
    assert 0 < len(set(scored)) <= 6
    assert len(probes.word_importance(comparison)) == 20
    with pytest.raises(DqiError, match="up to 2,000 characters"):
        probes.word_importance(comparison_of(101, []))


def test_the_parser_holds_its_lock_only_for_short_batches_of_spacy(monkeypatch):
    batches, locked, analysed = [], [], frame_parser.analysed
    monkeypatch.setattr(frame_parser, "_BATCH", 40)
    monkeypatch.setattr(frame_parser, "analysed", lambda t: batches.append(len(t)) or analysed(t))
    monkeypatch.setattr(
        frame_parser,
        "label_whole",
        lambda _, requests: locked.append(SPACY_LOCK.locked()) or [[] for _ in requests],
    )
    texts = [f"Who sold mill {number}?" for number in range(5)]
    assert [parse.text for parse in parse_texts(texts)] == texts
    assert (batches, locked) == ([2, 2, 1], [False])
