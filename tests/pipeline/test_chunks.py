import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dqi_core.pipeline.chunks import for_each_pair
from dqi_core.pipeline.parsing import ParseSource
from dqi_core.pipeline.workers import chunks_of


@given(st.lists(st.integers(0, 10_000), max_size=200))
def test_every_item_is_in_one_chunk_of_bounded_length(lengths):
    chunks = chunks_of(len(lengths), lengths)
    assert [row for chunk in chunks for row in chunk] == list(range(len(lengths)))
    assert all(len(c) > 0 and sum(lengths[c.start : c.stop]) < 85_000 for c in chunks)


@pytest.mark.parametrize(("count", "sizes"), [(0, []), (600, [250, 250, 100])])
def test_short_items_are_counted(count, sizes):
    assert [len(chunk) for chunk in chunks_of(count)] == sizes


def test_long_questions_are_stored_and_reported_a_few_at_a_time(monkeypatch):
    monkeypatch.setattr("dqi_core.pipeline.workers.worker_count", lambda items: 1)
    rows = [(f"{n:5000}", f"{n + 1:5000}", str(n)) for n in range(175)]
    pairs, stored, shown = pd.DataFrame(rows, columns=["question1", "question2", "pair_id"]), [], []

    def progress(task, done, total):
        shown.append(done)
        assert done == sum(stored)

    for_each_pair(lambda chunk, _: stored.append(len(chunk)), pairs, ParseSource(), "", progress)
    assert max(stored) <= 5
    assert shown[-1] == 175
