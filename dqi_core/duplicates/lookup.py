"""Looking up a whole list of queries in an index."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from dqi_core.base.progress import Progress, silent
from dqi_core.duplicates.candidates import score_texts
from dqi_core.duplicates.index import QuestionIndex
from dqi_core.duplicates.known_groups import known_column
from dqi_core.duplicates.lookup_scores import RECALL_AT, LookupScores, Ranking
from dqi_core.duplicates.matches import RETRIEVED, Match, contenders, ranked, shortlist
from dqi_core.duplicates.neighbours import nearest_rows
from dqi_core.duplicates.questions import NONE, Numbers, QuestionList, as_texts
from dqi_core.duplicates.reading import unused_name

_NO_MATCH = Match(NONE, np.nan)


@dataclass(frozen=True, eq=False)
class FoundMatches:
    """Each query's best duplicate in the index."""

    table: pd.DataFrame
    scores: LookupScores | None  # if both lists have known groups
    notes: list[str]

    @property
    def matched(self) -> pd.DataFrame:
        """The rows that have a duplicate."""
        return self.table[self.table["match"] != ""]

    def to_dict(self) -> dict[str, Any]:
        """What `dqi find --against --json` prints."""
        found: dict[str, Any] = {
            "questions": int((self.table["problem"] == "").sum()),
            "matched": len(self.matched),
        }
        if self.scores:
            found["lookup"] = self.scores.to_dict()
        return found | {"notes": self.notes}


def look_up(
    index: QuestionIndex, queries: QuestionList, progress: Progress = silent
) -> FoundMatches:
    """Find each query's best duplicate, and measure the result if the right answers are known.

    In the table, `match` is empty where there is no duplicate, and `p` is then that of the best
    candidate. The queries' own columns follow, then the match's with "match_" before their names,
    and then the verdict.
    """
    matches, by_cosine = _all_matches(index, queries.texts, progress)
    best = [found[0] if found else _NO_MATCH for found in matches]
    rows = [_NO_MATCH if n == NONE else best[n] for n in queries.number_of_row.tolist()]
    matched = index.questions.rows_of([row.number if row.duplicate else NONE for row in rows])

    table = queries.table[["question"]].assign(match=matched.pop("question").fillna(""))
    table["p"] = np.array([row.p for row in rows], float)
    table["problem"] = queries.table["problem"]
    last = matched.add_prefix("match_")
    for name in ("verdict", "p_group", "confidence") if index.teacher else ("verdict",):
        last[name] = pd.Series([getattr(row, name) for row in rows]).where(table["problem"] == "")
    for name in queries.other_columns:
        table[unused_name(name, [*table, *last])] = queries.table[name]
    table = table.join(last)

    notes = queries.cautions + [f"In the other list: {note}" for note in index.questions.cautions]
    scores = _measured(index, queries, matches, by_cosine)
    return FoundMatches(table, scores, notes + (scores.notes if scores else []))


def _all_matches(
    index: QuestionIndex, texts: list[str], progress: Progress
) -> tuple[list[list[Match]], list[list[Match]]]:
    """Each query's ranked matches, and its nearest by plain cosine."""
    if not texts or not index.questions.texts:
        return [[] for _ in texts], [[] for _ in texts]
    pipeline, count = index.settings.pipeline, index.settings.candidates
    vectors = index.vectors.of_queries(texts, progress)
    retrieved = RETRIEVED if index.known else count
    neighbours = nearest_rows(vectors, index.vectors.matrix, retrieved, progress)
    shortlists, by_cosine = [], []
    for done, (text, vector, own) in enumerate(zip(texts, vectors, neighbours, strict=True)):
        progress("Choosing candidates", done, len(texts))
        shortlists.append(shortlist(index, text, vector, own))
        by_cosine.append(_nearest_groups(index, vector, own))
    progress("Choosing candidates", len(texts), len(texts))

    repeats = index.questions.numbers_of(texts) != NONE
    wanted = [
        (query, place)
        for query, candidates in enumerate(shortlists)
        for place in ([] if repeats[query] else contenders(index, candidates))
    ]
    known_texts = index.questions.texts
    pairs = [
        (texts[query], known_texts[shortlists[query][place].number]) for query, place in wanted
    ]
    for (query, place), p in zip(wanted, score_texts(pipeline, pairs, progress)["p"], strict=True):
        shortlists[query][place] = shortlists[query][place]._replace(p=p)
    parse = pipeline.source.parses
    matches = [ranked(index, text, own, parse) for text, own in zip(texts, shortlists, strict=True)]
    return matches, by_cosine


def _nearest_groups(index: QuestionIndex, vector: np.ndarray, neighbours: Numbers) -> list[Match]:
    """The baseline's matches: the nearest wording of each of the nearest known groups."""
    if not index.known:
        return []
    cosines = index.vectors.matrix[neighbours] @ vector
    order = np.argsort(-cosines, kind="stable")
    order = order[~pd.Index(index.known.group_of[neighbours[order]]).duplicated()][:RECALL_AT]
    return [
        Match(int(neighbours[place]), float(cosines[place]), confidence=float(cosines[place]))
        for place in order
    ]


def _measured(
    index: QuestionIndex,
    queries: QuestionList,
    matches: list[list[Match]],
    by_cosine: list[list[Match]],
) -> LookupScores | None:
    same_name = index.known_column in queries.other_columns
    column = index.known_column if same_name else known_column(queries.other_columns)
    if not (index.known and column and queries.texts and index.questions.texts):
        return None
    usable = queries.number_of_row != NONE
    numbers = queries.number_of_row[usable]
    rankings = (
        Ranking.of([found[number] for number in numbers], index.known.names)
        for found in (matches, by_cosine)
    )
    return LookupScores.of(
        queries.table["question"][usable].tolist(),
        as_texts(queries.table[column][usable]),
        index,
        *rankings,
    )
