"""`QuestionIndex`: a list with its vectors, known groups and corrections, and the models for it.

It is the one input of grouping (`find`), of one look-up (`matches`) and of many (`lookup`).
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import option
from dqi_core.base.progress import Progress, silent
from dqi_core.duplicates.candidates import check_scores_new_pairs
from dqi_core.duplicates.known_groups import KnownGroups, known_column
from dqi_core.duplicates.linkage import Label
from dqi_core.duplicates.questions import NONE, QuestionList
from dqi_core.duplicates.vectors import ListVectors, encoder_key
from dqi_core.pipeline.pipeline import Pipeline

USUAL_CANDIDATES, MOST_CANDIDATES = 5, 50
# Of the way from the models' threshold to 1. Matches above it were right about nine times in ten on
# the tuning lists of benchmarks/find.
_SURE = 0.85
# These presets are calibrated for even odds, but most of a list's neighbours are not duplicates,
# and one wrong link spoils a whole group. Chosen on the same lists.
_GROUPING_STRICTNESS = {"general": 0.55}
_MOST_PARSED_AHEAD = 1_000  # questions, which take some seconds


@dataclass(frozen=True)
class Settings:
    """How a list is searched. Making one checks it, so a mistake is refused before any work.

    strictness: Duplicates have a probability above this. By default `cut` or `grouping_cut`.
    known_groups: The column of known groups, or "none". By default one with a usual name.
    encoder: The registered bi-encoder that finds the nearest questions. By default the stock one.
    candidates: How many of a question's nearest the pipeline may score.
    """

    pipeline: Pipeline = field(default_factory=Pipeline)
    strictness: float | None = None
    known_groups: str | None = None
    encoder: str | None = None
    candidates: int = USUAL_CANDIDATES

    def __post_init__(self) -> None:
        check_scores_new_pairs(self.pipeline)
        if self.strictness is not None and not 0 <= self.strictness <= 1:
            raise DqiError(
                f"The strictness is {self.strictness}, but it is a probability: give 0 to 1."
            )
        if self.encoder is not None:
            encoder_key(self.encoder)
        check_count("candidates", self.candidates)

    @cached_property
    def cut(self) -> float:
        """The strictness of a look-up: the chosen one, or else the pipeline's threshold."""
        return self.pipeline.threshold if self.strictness is None else self.strictness

    @cached_property
    def grouping_cut(self) -> float:
        """The strictness of the groups, which is higher for some presets unless it was chosen."""
        preset = self.pipeline.preset
        if preset and self.strictness is None and self.pipeline.chosen_threshold is None:
            return _GROUPING_STRICTNESS.get(preset.name, self.cut)
        return self.cut

    @cached_property
    def reads_frames(self) -> bool:
        return any(model.reads_frames for model in self.pipeline.models())

    @cached_property
    def even_chance(self) -> float:
        """The models' own threshold, whatever the user chose."""
        return replace(self.pipeline.thresholds(), chosen=None).at(self.pipeline.alpha)

    @property
    def sure(self) -> float:
        """The probability above which a match is "yes", and not only "possibly"."""
        return max(self.cut, self.even_chance + _SURE * (1 - self.even_chance))


@dataclass(frozen=True, eq=False)
class QuestionIndex:
    """A list that is ready to be searched. It never changes, so threads can share it."""

    questions: QuestionList
    settings: Settings
    vectors: ListVectors
    known: KnownGroups | None  # if the list has a column of them
    labels: Sequence[Label] = ()  # people's corrections of the groups, the oldest first

    @classmethod
    def of(
        cls,
        questions: QuestionList,
        settings: Settings,
        progress: Progress = silent,
        labels: Sequence[Label] = (),
        vectors: ListVectors | None = None,
    ) -> Self:
        """Encode the questions, unless their vectors are given or are in the cache."""
        column = known_column(questions.other_columns, settings.known_groups)
        if vectors is None:
            vectors = ListVectors.of(questions.texts, settings.encoder, progress)
        known = KnownGroups(questions, column, vectors) if column is not None else None
        return cls(questions, settings, vectors, known, labels)

    def with_questions(self, questions: QuestionList, progress: Progress = silent) -> Self:
        """The index after additions or removals. Only the new questions are encoded."""
        texts = self.questions.texts
        firsts = questions.numbers_of([texts[label.first] for label in self.labels]).tolist()
        seconds = questions.numbers_of([texts[label.second] for label in self.labels]).tolist()
        labels = [
            label._replace(first=first, second=second)
            for label, first, second in zip(self.labels, firsts, seconds, strict=True)
            if NONE not in (first, second)
        ]
        vectors = self.vectors.changed_to(questions.texts, progress)
        changed = self.of(questions, self.settings, progress, labels, vectors)
        if changed.known and self.known:
            changed.known.keep_learning_of(self.known)
        return changed

    @property
    def known_column(self) -> str | None:
        return self.known.column if self.known else None

    @property
    def teacher(self) -> KnownGroups | None:
        """The known groups, if there are several and some have several wordings to learn from."""
        return self.known if self.known and self.known.can_teach else None

    def prepare(self, progress: Progress = silent) -> None:
        """Do now what would otherwise slow the first look-ups: parse a short list, and learn."""
        settings, texts = self.settings, self.questions.texts
        if settings.reads_frames and len(texts) <= _MOST_PARSED_AHEAD:
            settings.pipeline.corrected_source.parses(texts, progress)
        self.learn()

    def learn(self) -> None:
        """Choose the cut for "none" now, if there are known groups, and not at the next look-up."""
        if self.teacher:
            _ = self.teacher.cut

    def __len__(self) -> int:
        """The rows that hold a usable question, counting repeats."""
        return int(self.questions.repeats.sum())


def check_count(name: str, count: object) -> None:
    """Refuse a number of matches or candidates that is not a whole number within the limit."""
    is_whole = hasattr(count, "__index__") and not isinstance(count, bool)
    if not is_whole or count not in range(1, MOST_CANDIDATES + 1):
        raise DqiError(f"{option(name)} must be from 1 to {MOST_CANDIDATES}, and it is {count!r}.")
