"""Where a lexical unit occurs in a data set, and how many parses it has changed there."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd
import pyarrow as pa

from dqi_core.base.wording import count
from dqi_core.frames.differences import annotation_of
from dqi_core.frames.lexical_units import LexicalUnit
from dqi_core.frames.tokens import WholeWords
from dqi_core.pipeline.parsing import ParseSource
from dqi_core.workspace.datasets import pairs_of

_MOST_READ = 500  # questions: a few seconds' parsing


def questions_with(forms: Sequence[str], data: str) -> list[str]:
    """The data set's distinct questions that have any of those forms of a word."""
    pairs = pairs_of(data).query("problem == ''")
    texts = pd.concat([pairs["question1"], pairs["question2"]])
    return list(texts[WholeWords(forms).in_each(pa.array(texts, pa.large_string()))].unique())


def effect_of(unit: LexicalUnit, data: str, earlier: tuple[LexicalUnit, ...]) -> str:
    """Say how many questions a unit has just changed. `earlier` are the data set's units before."""
    if not (texts := questions_with(unit.longest_word, data)):
        return "No question here has that word, so none changed."
    source, read = ParseSource.for_data(data, corrections=True), texts[:_MOST_READ]
    before, after = replace(source, units=earlier).parses(read), source.parses(read)
    changed = sum(annotation_of(before[text]) != annotation_of(after[text]) for text in read)
    having = f"{count(len(texts), 'question')} with that word"
    if len(read) < len(texts):
        return f"It changed {changed:,} of the first {len(read):,} of the {having}."
    return f"It changed {changed:,} of the {having}."
