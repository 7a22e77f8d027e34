"""Has this been asked? One question's best matches in an index, each with yes, possibly or no."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from dqi_core.base.language import is_foreign
from dqi_core.base.threads import one_blas_thread
from dqi_core.base.wording import probability
from dqi_core.comparison.compare import check_questions
from dqi_core.comparison.explanation.scores import Scores
from dqi_core.comparison.explanation.writing import explain
from dqi_core.duplicates.candidates import SCORES, worth_scoring
from dqi_core.duplicates.index import USUAL_CANDIDATES, QuestionIndex, check_count
from dqi_core.duplicates.neighbours import nearest_rows
from dqi_core.duplicates.questions import NONE, Numbers
from dqi_core.duplicates.reading import original_names
from dqi_core.duplicates.vectors import Vectors
from dqi_core.frames.parse import Parse
from dqi_core.matching.alignment.pairing import align
from dqi_core.matching.alignment.result import State
from dqi_core.matching.words import word_overlap

Verdict = Literal["yes", "possibly", "no"]
Parser = Callable[[Sequence[str]], Mapping[str, Parse]]

RETRIEVED = 200  # enough to reach several known groups, when each has dozens of wordings
# Chosen on the tuning FAQs of benchmarks/find.
_PAIR_WEIGHT = 0.5  # of the pair model's log-odds, beside those of what was learnt
_LOOK_ALIKE_COSINE, _LOOK_ALIKE_OVERLAP = 0.65, 0.3
_LOWEST_COSINE = 0.45  # of a contender
_CONTENDING_CHANCE, _CONTENDING_LOG_ODDS = 0.15, 1.5  # the second is below the leading group's
_TINY = 1e-3

_VERDICTS: dict[Verdict, str] = {
    "yes": "Duplicates",
    "possibly": "Possibly duplicates",
    "no": "Not duplicates",
}
_HEADINGS: dict[Verdict, str] = {
    "yes": "Yes, this has been asked.",
    "possibly": "Possibly. Check the first match.",
    "no": "No, this looks like a new question.",
}


class Match(NamedTuple):
    """A question of the list, and how it compares with a query."""

    number: int
    cosine: float
    p_group: float = np.nan  # that the query belongs to its known group, if the index has learnt
    p: float = np.nan  # the pair model's, if it was asked
    confidence: float = 0.0  # from both, on the scale of p
    verdict: Verdict = "no"

    @property
    def duplicate(self) -> bool:
        return self.verdict != "no"


class ExplainedMatch(NamedTuple):
    """A match as the command and the page show it."""

    match: str
    p: float
    duplicate: bool
    verdict: str  # in words
    reason: str  # in which the query is "the first"
    confidence: float
    group: str  # its known group, or ""


@dataclass(frozen=True, eq=False)
class Answer:
    """A query's best matches, the best first."""

    index: QuestionIndex
    question: str
    matches: list[Match]
    _scores: Mapping[int, Scores]
    _parses: Mapping[str, Parse]

    @property
    def verdict(self) -> Verdict:
        return self.matches[0].verdict if self.matches else "no"

    @property
    def heading(self) -> str:
        """The verdict as a sentence."""
        return _HEADINGS[self.verdict]

    @property
    def texts(self) -> list[str]:
        return [self.index.questions.texts[match.number] for match in self.matches]

    @cached_property
    def notes(self) -> list[str]:
        if is_foreign(self.question):
            return ["The question does not look like English, so do not trust these results."]
        return []

    def table(self) -> pd.DataFrame:
        """The rows of `Index.ask`: our columns, and then the list's own."""
        learnt = ["p_group", "confidence"] if self.index.teacher else []
        ours: dict[str, Any] = {"question": self.texts}
        for name in ("p", "duplicate", "verdict", *learnt):
            ours[name] = [getattr(match, name) for match in self.matches]
        questions = self.index.questions
        rows = questions.first_rows[[match.number for match in self.matches]]
        names = original_names(questions.other_columns, taken=ours)
        own = {name: questions.table[column].array[rows] for column, name in names.items()}
        return pd.DataFrame(ours | own)

    def records(self) -> list[dict[str, Any]]:
        """The rows of `table`, as JSON has them."""
        text = self.table().to_json(orient="records", date_format="iso", double_precision=15)
        return list(json.loads(text))

    def explained(self) -> list[ExplainedMatch]:
        """Each match, with the reason why it is or is not a duplicate."""
        index, source = self.index, self.index.settings.pipeline.corrected_source
        parses = self._parses or source.parses_without_cache([self.question, *self.texts])
        repeated, explained = int(index.questions.numbers_of([self.question])[0]), []
        for match, text in zip(self.matches, self.texts, strict=True):
            reason = "They are the same, word for word."
            if match.number != repeated:
                scores = self._scores[match.number]
                reason = _what_decided(index, repeated, match)
                if scores.duplicate == match.duplicate:  # or it would argue for the other verdict
                    reason += explain(parses[self.question], parses[text], scores)
            group = index.known.names[match.number] if index.known else ""
            verdict = _VERDICTS[match.verdict]
            explained.append(
                ExplainedMatch(
                    text, match.p, match.duplicate, verdict, reason.strip(), match.confidence, group
                )
            )
        return explained


@one_blas_thread
def ask(index: QuestionIndex, question: str, k: int = USUAL_CANDIDATES) -> Answer:
    """Compare a question with its nearest in the list, and return the best `k` matches.

    Nothing of the question is stored.
    """
    check_questions(question)
    check_count("k", k)
    if not index.questions.texts:
        return Answer(index, question, [], {}, {})
    settings, pipeline = index.settings, index.settings.pipeline
    vector = index.vectors.of_query(question)
    neighbours = nearest_rows(vector[None], index.vectors.matrix, RETRIEVED)[0]
    candidates = shortlist(index, question, vector, neighbours, k)
    places = sorted({*range(len(candidates))[:k], *contenders(index, candidates)})
    candidates = [candidates[place] for place in places]
    others = [index.questions.texts[match.number] for match in candidates]

    source, parses = pipeline.corrected_source, {}
    if settings.reads_frames:
        parses = source.parses(others)
        if question not in parses:
            parses |= source.parses_without_cache([question])
        pipeline = pipeline.with_source(source := source.only_for([]).preferring(parses))
    scored = pipeline.score_few([(question, other) for other in others])
    scores = {
        match.number: Scores(p_gbdt, p_neural, pipeline.alpha, settings.cut, pipeline.alone)
        for match, (p_gbdt, p_neural) in zip(
            candidates, scored[SCORES].to_numpy().tolist(), strict=True
        )
    }
    candidates = [match._replace(p=scores[match.number].p) for match in candidates]
    best = ranked(index, question, candidates, source.parses_without_cache)[:k]
    return Answer(index, question, best, scores, parses)


def shortlist(
    index: QuestionIndex, question: str, vector: Vectors, neighbours: Numbers, wanted: int = 1
) -> list[Match]:
    """Choose the candidates for `wanted` matches among a query's neighbours, the likeliest first.

    They are the nearest questions or, with known groups, the nearest wording of each of the
    likeliest groups. Further wordings follow only if there are too few groups. A question that the
    query repeats is always the first.
    """
    count = max(wanted, index.settings.candidates)
    repeated = index.questions.numbers_of([question])
    neighbours = np.union1d(neighbours, repeated[repeated != NONE])
    cosines = index.vectors.matrix[neighbours] @ vector
    cosines[neighbours == repeated] = np.inf
    order = np.argsort(-cosines, kind="stable")
    neighbours, cosines = neighbours[order], cosines[order].clip(max=1)
    chances, chosen = np.full(len(neighbours), np.nan), np.arange(len(neighbours))
    if known := index.teacher:
        chances = known.chances(question, vector, neighbours)
        is_further_wording = pd.Index(known.group_of[neighbours]).duplicated()
        chosen = np.lexsort((-chances, is_further_wording, neighbours != repeated))
        count = max(wanted, min(count, int((~is_further_wording).sum())))
    return [
        Match(int(neighbours[place]), float(cosines[place]), float(chances[place]))
        for place in chosen[:count]
    ]


def contenders(index: QuestionIndex, candidates: Sequence[Match]) -> list[int]:
    """The places of the candidates that the pair model might make the best match."""
    places = np.arange(len(candidates))
    if index.teacher:
        chances = np.array([match.p_group for match in candidates])
        near_the_lead = logit(chances) >= logit(chances[0]) - _CONTENDING_LOG_ODDS
        worth = near_the_lead | (chances > _CONTENDING_CHANCE)
    else:
        cosines = [match.cosine for match in candidates]
        worth = worth_scoring(cosines, places, cosines[0], _LOWEST_COSINE, index.settings.pipeline)
    return list(places[worth].tolist())


def ranked(
    index: QuestionIndex, question: str, candidates: Sequence[Match], parse: Parser
) -> list[Match]:
    """Give each candidate its confidence and verdict, and put the best first.

    A candidate's `p` is NaN if it was not worth scoring. A repeat and a person's label are certain.
    """
    settings, matches = index.settings, []
    nearest_wordings: dict[int, float] = {}  # their confidence, by known group
    repeated = int(index.questions.numbers_of([question])[0])
    for match in candidates:
        label = _label_of(index, repeated, match.number)
        if match.number == repeated:
            match, label = match._replace(p=1.0), True
        confidence = _confidence(index, question, match, parse) if label is None else float(label)
        if index.teacher:  # a further wording must not escape the verdict on the nearest one
            group = int(index.teacher.group_of[match.number])
            confidence = min(confidence, nearest_wordings.setdefault(group, confidence))
        verdict: Verdict = "possibly" if confidence > settings.cut else "no"
        if label or confidence > settings.sure:
            verdict = "yes"
        matches.append(match._replace(confidence=confidence, verdict=verdict))
    return sorted(matches, key=lambda match: -match.confidence)


def _confidence(index: QuestionIndex, question: str, match: Match, parse: Parser) -> float:
    p, even = float(np.nan_to_num(match.p)), index.settings.even_chance
    if not index.teacher:
        return p
    of_pair, of_even = logit(np.clip([p, even], _TINY, 1 - _TINY))
    of_group = logit(np.clip(match.p_group, 1e-9, 1 - 1e-9))
    confidence = float(expit(of_even + of_group + _PAIR_WEIGHT * (of_pair - of_even)))
    if match.p <= even and confidence > match.p and match.cosine >= _LOOK_ALIKE_COSINE:
        other = index.questions.texts[match.number]
        if _changes_the_meaning(question, other, parse):
            return p
    return confidence


def _changes_the_meaning(question: str, other: str, parse: Parser) -> bool:
    """Whether two look-alikes differ in a way that vectors and letter n-grams cannot see."""
    if word_overlap(question, other) < _LOOK_ALIKE_OVERLAP:
        return False
    parses = parse([question, other])
    alignment = align(parses[question], parses[other])
    return (
        alignment.negation.state is not State.SAME
        or alignment.numbers.state is State.DIFFERENT
        or any(alignment.opposites.values)
        or any(pair.reversed for pair in alignment.frames)
    )


def _label_of(index: QuestionIndex, first: int, second: int) -> bool | None:
    """What a person last said of two of the list's questions."""
    if first == NONE:
        return None
    about_them = (one for one in reversed(index.labels) if {*one[:2]} == {first, second})
    return next((label.same for label in about_them), None)


def _what_decided(index: QuestionIndex, repeated: int, match: Match) -> str:
    """A sentence to go before the pair model's reason, if anything else had a say."""
    if _label_of(index, repeated, match.number) is not None:
        return "A person labelled this pair. "
    if not index.teacher or match.confidence == match.p:
        return ""
    return (
        f"This answer's wordings together give {probability(match.p_group)}, and this one alone "
        f"{probability(match.p)}. "
    )
