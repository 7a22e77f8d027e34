"""Has this been asked? The best matches in a list, for one question or for a whole other list."""

from typing import NamedTuple

import pandas as pd

from dqi_core.base.progress import Progress, silent
from dqi_core.comparison.compare import check_questions
from dqi_core.comparison.explanation.scores import Scores
from dqi_core.comparison.explanation.writing import explain
from dqi_core.duplicates.candidates import (
    SCORED_NEIGHBOURS,
    SCORES,
    check_scores_new_pairs,
    score_candidates,
    strictness_for,
    worth_scoring,
)
from dqi_core.duplicates.neighbours import Vectors, encode, nearest, vectors_of
from dqi_core.duplicates.questions import NONE, QuestionList
from dqi_core.duplicates.reading import unused_name
from dqi_core.pipeline.pipeline import Pipeline


class Match(NamedTuple):
    """A question of the list, and how it compares with the one that was typed."""

    match: str
    p: float
    duplicate: bool
    verdict: str
    reason: str  # in which the typed question is "the first"


def best_matches(
    text: str,
    questions: QuestionList,
    vectors: Vectors,
    pipeline: Pipeline,
    strictness: float | None = None,
) -> list[Match]:
    """Compare a typed question with its nearest in the list, and put the most probable first.

    It stores nothing. `vectors` are those of the list.
    """
    check_questions(text)
    check_scores_new_pairs(pipeline)
    strictness = strictness_for(pipeline, strictness)
    numbers = nearest(encode([text]), vectors, SCORED_NEIGHBOURS)["second"].tolist()
    others = [questions.texts[number] for number in numbers]
    source = pipeline.corrected_source
    parses = source.parses_without_cache([text, *others])
    pipeline = pipeline.with_source(source.preferring(parses))
    scored = pipeline.score_few([(text, other) for other in others])[SCORES]
    repeated, found = questions.numbers_of([text])[0], []
    for number, other, (p_gbdt, p_neural) in zip(numbers, others, scored.to_numpy(), strict=True):
        scores = Scores(float(p_gbdt), float(p_neural), pipeline.alpha, strictness, pipeline.alone)
        if number == repeated:
            found.append(Match(other, 1.0, True, "Duplicates", "They are the same, word for word."))
        else:
            reason = explain(parses[text], parses[other], scores)
            found.append(Match(other, scores.p, scores.duplicate, scores.heading, reason))
    return sorted(found, key=lambda match: -match.p)


def match_against(
    questions: QuestionList,
    others: QuestionList,
    pipeline: Pipeline,
    *,
    strictness: float | None = None,
    progress: Progress = silent,
) -> pd.DataFrame:
    """A row for each of `questions`, with its best duplicate among `others` and their `p`.

    Where there is no duplicate, `match` is empty and `p` is that of the best candidate, if any.
    The match's own columns, such as its id, come last, each with "match_" before its name.
    """
    check_scores_new_pairs(pipeline)
    strictness = strictness_for(pipeline, strictness)
    repeated = pd.Series(others.numbers_of(questions.texts))
    best = pd.DataFrame({"second": repeated, "p": 1.0})[repeated != NONE]
    if len(new := repeated.index[repeated == NONE]) and others.texts:
        texts = [questions.texts[number] for number in new]
        scored = _best_candidates(texts, others, pipeline, progress)
        scored["second"] = scored["second"].where(scored["p"] > strictness, NONE)
        best = pd.concat([best, scored.set_axis(new[scored.index])])

    given = questions.table
    best = best.reindex(questions.number_of_row).set_axis(given.index)
    distinct = others.table.iloc[others.first_rows].reset_index(drop=True).drop(columns="problem")
    matched = distinct.reindex(best["second"].fillna(NONE).astype(int)).set_axis(given.index)
    found = given[["question"]].assign(match=matched.pop("question").fillna(""), p=best["p"])
    found = found.join(given.drop(columns="question"))
    for name, column in matched.items():
        found[unused_name(f"match_{name}", found)] = column
    return found


def _best_candidates(
    texts: list[str], others: QuestionList, pipeline: Pipeline, progress: Progress
) -> pd.DataFrame:
    """`second` and `p`, under the place of each text that has a candidate."""
    queries, vectors = vectors_of(texts, progress), vectors_of(others.texts, progress)
    pairs = nearest(queries, vectors, SCORED_NEIGHBOURS, progress)
    pairs = worth_scoring(pairs, "first", pipeline)
    pairs["p"] = score_candidates(pipeline, pairs, (texts, others.texts), progress)["p"]
    best = pairs.sort_values("p", ascending=False, kind="stable").drop_duplicates("first")
    return best.set_index("first")[["second", "p"]]
