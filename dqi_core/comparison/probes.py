"""Questioning the models about one pair: what-ifs, words left out, attention and neighbours."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from dqi_core.base.errors import DqiError
from dqi_core.base.progress import Progress, silent
from dqi_core.comparison.compare import Comparison, loaded_models, pipeline_of
from dqi_core.comparison.what_ifs import what_ifs
from dqi_core.matching.words import matching_words
from dqi_core.minimal_pairs.question import without
from dqi_core.models.interfaces import Attention, Attentive, Pairs
from dqi_core.pipeline.selection import Selection, labelled
from dqi_core.workspace import models
from dqi_core.workspace.datasets import dataset_info, dataset_names, dataset_with_digest, texts_in

_MOST_WORDS = 40  # of each question are left out in turn
# Each variant of a pair is parsed and scored whole, so the work is bounded in characters: those of
# the pair, of all its variants, and of those scored before the caller is given a chance to stop.
_LONGEST_PAIR, _ALL_VARIANTS, _AT_ONCE = 2_000, 16_000, 3_000


def what_if_scores(comparison: Comparison, progress: Progress = silent) -> pd.DataFrame:
    """A row for each edit of either question: its kind, side, the new pair and its scores."""
    rows = [
        (edit.kind, side + 1, edit.text, *_with(comparison, side, edit.text))
        for side in (1, 0)
        for edit in list(what_ifs(comparison.parses[side]))[: variants_per_question(comparison)]
    ]
    table = pd.DataFrame(rows, columns=["edit", "side", "edited", "question1", "question2"])
    return _scored(table, comparison, progress)


def word_importance(comparison: Comparison, progress: Progress = silent) -> pd.DataFrame:
    """A row for each word: its side and span, and how far each probability falls without it."""
    rows = [
        (side + 1, word.span, *_with(comparison, side, shorter))
        for side, parse in enumerate(comparison.parses)
        for word in matching_words(parse)[: variants_per_question(comparison)]
        if (shorter := without(parse.text, word.span))
    ]
    table = pd.DataFrame(rows, columns=["side", "span", "question1", "question2"])
    table = _scored(table, comparison, progress)
    return table.assign(
        **{c: getattr(comparison, c) - table[c] for c in ("p_gbdt", "p_neural", "p")}
    )


def variants_per_question(comparison: Comparison) -> int:
    """How many edits of each question are tried, which is fewer for a long pair."""
    if (length := _length(comparison)) > _LONGEST_PAIR:
        raise DqiError(
            f"This scores the pair again for each edit, so it is for pairs of up to "
            f"{_LONGEST_PAIR:,} characters. This one has {length:,}: try its main sentences."
        )
    return min(_MOST_WORDS, _ALL_VARIANTS // (2 * length))


def attention(comparison: Comparison) -> dict[str, Attention]:
    """Return the attention of each of the comparison's models that has one, by the model's name."""
    first, second = comparison.parses
    pair = Pairs([(first.text, second.text)], {first.text: first, second.text: second})
    loaded = reversed(loaded_models(comparison).items())  # the neural model first
    return {name: m.attention(pair) for name, m in loaded if isinstance(m, Attentive)}


def training_data_of(names: Sequence[str]) -> str | None:
    """The data set that one of these models was trained on, if the workspace has it."""
    trained_on = [data for name in names if (data := models.card(name).data)]
    found = [name for data in trained_on if (name := dataset_with_digest(data.digest))]
    found += [data.name for data in trained_on if data.name in dataset_names()]
    return next(iter(found), None)


def nearest_training_pairs(first: str, second: str, data: str, most: int = 8) -> pd.DataFrame:
    """Return the `most` pairs of a data set's train split that are nearest to these questions.

    The column `similarity` is the mean cosine of TF-IDF vectors, question to question, in whichever
    order fits better.
    """
    pairs, vectorizer, sides = _training_index(data, dataset_info(data).digest)
    if pairs.empty:
        return pairs.assign(similarity=0.0)
    query = vectorizer.transform([first, second]).T
    a, b = ((side @ query).toarray() for side in sides)  # (training pairs, the two questions)
    similarity = np.maximum(a[:, 0] + b[:, 1], a[:, 1] + b[:, 0]) / 2
    nearest = pairs.assign(similarity=similarity).nlargest(most, "similarity")
    return nearest[nearest["similarity"] > 0]


@lru_cache(maxsize=1)
def _training_index(data: str, version: str) -> tuple[pd.DataFrame, Any, list[Any]]:
    from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
    from sklearn.pipeline import make_pipeline

    pairs = labelled(Selection(data, "train").table)
    vectorizer = make_pipeline(
        HashingVectorizer(token_pattern=r"\w+", norm=None), TfidfTransformer()
    )
    vectors = vectorizer.fit_transform([*pairs["question1"], *pairs["question2"], ""])
    return pairs, vectorizer, [vectors[: len(pairs)], vectors[len(pairs) : -1]]


def _with(comparison: Comparison, side: int, text: str) -> tuple[str, str]:
    first, second = (parse.text for parse in comparison.parses)
    return (first, text) if side else (text, second)


def _scored(table: pd.DataFrame, comparison: Comparison, progress: Progress) -> pd.DataFrame:
    """A model that is only a table of predictions has no score for a new pair."""
    texts, step, scores = texts_in(table), _AT_ONCE // _length(comparison), []
    for start in range(0, len(texts) or 1, step):
        progress("Scoring the edits", start, len(texts))
        scores.append(pipeline_of(comparison).score_few(texts[start : start + step]))
    return table.join(pd.concat(scores, ignore_index=True))


def _length(comparison: Comparison) -> int:
    return sum(len(parse.text) for parse in comparison.parses) or 1
