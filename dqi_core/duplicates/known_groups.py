"""Learning from a list's known groups, such as an FAQ's several wordings of each answer.

A query's nearest wordings vote for their groups, with the weights of a kernel ridge regression on
their vectors and letter n-grams. It is solved for each query, among its neighbours alone. So there
is nothing to train again when the list grows, and a long list costs no more than a short one.
"""

import zlib
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.sparse import csr_array
from scipy.special import expit

from dqi_core.base.errors import DqiError
from dqi_core.duplicates.questions import Numbers, QuestionList, as_texts
from dqi_core.duplicates.vectors import ListVectors, Vectors
from dqi_core.pairs.columns import NO_COLUMN, chosen_column, name_key

_USUAL_NAMES = ("knowngroup", "truegroup", "goldgroup", "grouporiginal", "cluster", "intent")

# Chosen on the tuning FAQs of benchmarks/find.
_VOTERS = 40
_LETTERS_SHARE = 0.2  # of the similarity; the rest is the cosine of the vectors
_SHARPNESS, _RIDGE = 2.0, 0.2
_LOG_ODDS_PER_VOTE = 9.0
_USUAL_CUT, _USUAL_CUT_WEIGHT = 0.33, 10  # a list with few wordings stays near this cut
# An FAQ's wordings are closer to one another than customers' queries are to them. So a wording is
# left out together with the closest of its group, and the trials of "none" count for less.
_LEFT_OUT_TOGETHER = 3
_WEIGHT_OF_NONE = 0.25

_MOST_TRIALS, _MOST_FOR_RARITY = 300, 5_000  # wordings
_GRAM_SIZES, _GRAM_BUCKETS, _LETTERS_READ = (3, 4, 5), 2**16, 500


def known_column(columns: list[str], chosen: str | None = None) -> str | None:
    """Return the column that holds known groups: the `chosen` one, or one with a usual name."""
    if chosen is None:
        return next((name for name in columns if name_key(name) in _USUAL_NAMES), None)
    if chosen == NO_COLUMN and chosen not in columns:
        return None
    if not columns:
        raise DqiError(f"There is no column {chosen!r}: the list has only its questions.")
    renamed = f"{chosen}_original"  # as a file's own "group" is
    return (
        renamed if renamed in columns else columns[chosen_column("known-groups", chosen, columns)]
    )


class KnownGroups:
    """The known group of each distinct question, and the chance that a query belongs to each."""

    def __init__(self, questions: QuestionList, column: str, vectors: ListVectors) -> None:
        self.column, self._texts, self._vectors = column, questions.texts, vectors.matrix
        names = pd.Series(as_texts(questions.table[column])).replace("", None)
        # Of a question's repeats, the first that has a group counts.
        names = names.groupby(questions.number_of_row).first().reindex(range(len(self._texts)))
        self.names = names.fillna("").to_numpy(object)
        self._named = np.flatnonzero(self.names != "")
        codes, found = pd.factorize(names)
        # A question with no known group is a group of its own.
        self.group_of: Numbers = np.where(codes < 0, len(found) + np.arange(len(codes)), codes)
        self.can_teach = 2 <= len(found) < len(self._named)

    def keep_learning_of(self, earlier: "KnownGroups") -> None:
        """Take over what the list's earlier state has learnt, if no grouped wording has changed."""
        vectors, earlier_vectors = (one._vectors[one._named] for one in (self, earlier))
        if self._wordings() == earlier._wordings() and np.array_equal(vectors, earlier_vectors):
            for name in vars(earlier).keys() & {"cut", "_rarity"}:
                setattr(self, name, getattr(earlier, name))

    def chances(self, text: str, vector: Vectors, neighbours: Numbers) -> NDArray[np.float64]:
        """The chance that each neighbour's group is the query's. The nearest come first."""
        votes = self._votes(text, vector, neighbours[:_VOTERS])
        own = np.array([votes.get(group, 0.0) for group in self.group_of[neighbours].tolist()])
        return np.asarray(expit(_LOG_ODDS_PER_VOTE * (own - self.cut)))

    @cached_property
    def cut(self) -> float:
        """The vote at which the leading group is as likely to be right as wrong.

        Each wording is tried as a query twice: with the rest of its group in the list, and without,
        when the right answer is "none". Wordings only stand in for queries, so the cut is halfway
        between the trials' and the usual one.
        """
        trials = [(_USUAL_CUT, 0.5, float(_USUAL_CUT_WEIGHT)), *self._trials()]
        vote, right, weight = np.array(trials).T

        def surplus_right(cut: float) -> float:
            return float(weight @ (right - expit(_LOG_ODDS_PER_VOTE * (vote - cut))))

        of_trials = float(brentq(surplus_right, vote.min() - 1, vote.max() + 1))
        return (of_trials + _USUAL_CUT) / 2

    def _trials(self) -> Iterator[tuple[float, bool, float]]:
        """The leading group's vote, whether that group was right, and the trial's weight."""
        named_vectors = self._vectors[self._named]
        for number in _spread(self._named, _MOST_TRIALS):
            text, vector, group = self._texts[number], self._vectors[number], self.group_of[number]
            nearest = self._named[np.argsort(-(named_vectors @ vector), kind="stable")]
            own = np.flatnonzero(self.group_of[nearest] == group)
            if len(own) == 1:  # it has no rest of its group to be found by
                continue
            together = own[: min(_LEFT_OUT_TOGETHER, len(own) // 2)]
            for left_out, weight in ((together, 1.0), (own, _WEIGHT_OF_NONE)):
                votes = self._votes(text, vector, np.delete(nearest, left_out)[:_VOTERS])
                leader = max(votes, key=votes.__getitem__)
                yield votes[leader], leader == group, weight

    def _votes(self, text: str, vector: Vectors, voters: Numbers) -> dict[int, float]:
        """The vote for each group that has a wording among the voters."""
        vectors = np.vstack([vector, self._vectors[voters]]).astype(float)
        letters = self._letters([text, *(self._texts[number] for number in voters)])
        alike = (1 - _LETTERS_SHARE) * vectors @ vectors.T
        alike += _LETTERS_SHARE * (letters @ letters.T).toarray()
        kernel = np.exp(_SHARPNESS * (alike - 1)) - np.exp(-_SHARPNESS)
        weights = np.linalg.solve(kernel[1:, 1:] + _RIDGE * np.eye(len(voters)), kernel[0, 1:])
        groups, places = np.unique(self.group_of[voters], return_inverse=True)
        return dict(zip(groups.tolist(), np.bincount(places, weights).tolist(), strict=True))

    def _letters(self, texts: Sequence[str]) -> csr_array:
        """A row of length 1 for each text, with the rarity of each n-gram that it has."""
        grams = list(map(_grams, texts))
        values = [self._rarity[own] / np.linalg.norm(self._rarity[own]) for own in grams]
        ends = np.cumsum([0, *map(len, grams)])
        cells = np.concatenate(values), np.concatenate(grams), ends
        return csr_array(cells, shape=(len(texts), _GRAM_BUCKETS))

    @cached_property
    def _rarity(self) -> NDArray[np.float64]:
        """Inverse document frequency. An n-gram that the list lacks counts most against a match."""
        grams = [_grams(self._texts[number]) for number in _spread(self._named, _MOST_FOR_RARITY)]
        texts_with = np.bincount(np.concatenate(grams), minlength=_GRAM_BUCKETS)
        return np.asarray(1 + np.log((1 + len(grams)) / (1 + texts_with)))

    def _wordings(self) -> Sequence[tuple[str, str]]:
        return [(self._texts[number], self.names[number]) for number in self._named]


@lru_cache(maxsize=10_000)
def _grams(text: str) -> NDArray[np.int32]:
    """The hashes of the distinct letter n-grams within a text's words."""
    words = [f" {word} ".encode() for word in text.lower().strip()[:_LETTERS_READ].split()]
    grams = (w[at : at + n] for w in words for n in _GRAM_SIZES for at in range(len(w) - n + 1))
    return np.array(sorted({zlib.crc32(gram) % _GRAM_BUCKETS for gram in grams}), np.int32)


def _spread(numbers: Numbers, most: int) -> Numbers:
    """At most that many of the numbers, evenly spaced."""
    return numbers[:: -(-len(numbers) // most)]
