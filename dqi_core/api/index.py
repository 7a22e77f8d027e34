"""`dqi_core.Index`, a list of questions that can be asked, changed and saved, and `find`."""

import threading
from dataclasses import asdict, replace
from os import PathLike
from pathlib import Path
from typing import Any, Self

import pandas as pd

from dqi_core.api import inputs
from dqi_core.api.inputs import QuestionsLike
from dqi_core.api.notebook import ProgressBar
from dqi_core.api.notes import warn, with_notes
from dqi_core.base.errors import DqiError
from dqi_core.base.paths import check_output
from dqi_core.duplicates import changes, review
from dqi_core.duplicates.find import FoundGroups
from dqi_core.duplicates.find import find as find_groups
from dqi_core.duplicates.index import USUAL_CANDIDATES, QuestionIndex, Settings
from dqi_core.duplicates.index_file import SUFFIX, load_index, save_index
from dqi_core.duplicates.lookup import look_up
from dqi_core.duplicates.matches import ask
from dqi_core.duplicates.questions import NONE
from dqi_core.pipeline.pipeline import Pipeline


class Index:
    """A list of questions, such as an FAQ, that says whether a new one has been asked.

    >>> index = Index(["Where is my order?", "How do I reset my password?"])
    >>> index.ask("How can I reset my password?", k=1)["question"].tolist()
    ['How do I reset my password?']

    questions: A list of strings or dictionaries, a Series or a DataFrame. Other columns are kept.
    column: The DataFrame's column of questions, if its name is not a usual one.
    known_groups: The column that says which questions share an answer, which is then learnt from.
        By default one with a usual name, such as `intent`. "none" ignores it.
    strictness: A duplicate has a confidence above this. By default the pipeline's threshold,
        though `groups` is stricter with the default models.
    encoder: The name of a registered bi-encoder, to find the nearest questions with.
    candidates: How many of the nearest the models score.

    It also takes `pipeline=`, or the keywords of `Pipeline`. Several threads may use one index.
    """

    def __init__(
        self,
        questions: QuestionsLike = (),
        *,
        column: str | None = None,
        known_groups: str | None = None,
        strictness: float | None = None,
        encoder: str | None = None,
        candidates: int = USUAL_CANDIDATES,
        pipeline: Pipeline | None = None,
        **options: Any,
    ) -> None:
        settings = Settings(
            _pipeline(pipeline, options), strictness, known_groups, encoder, candidates
        )
        frame = inputs.question_frame(questions)
        self._begin(_index_of(frame, column, settings), frame.index, column)
        warn(self.notes)

    def _begin(self, index: QuestionIndex, rows: "pd.Index[Any]", column: str | None) -> None:
        # A change makes a new `QuestionIndex`, so an `ask` that is under way needs no lock.
        self._index, self._rows = index, rows
        self._column = None if column is None else str(column)
        self._lock, self._is_prepared = threading.RLock(), False

    @property
    def notes(self) -> list[str]:
        """What to know of the list before trusting a result."""
        return self._index.questions.cautions

    def ask(self, question: str, k: int = USUAL_CANDIDATES) -> pd.DataFrame:
        """Return the `k` best matches, the best first.

        The columns are `question`, the pair model's `p`, `duplicate`, `verdict` (yes, possibly or
        no), and the list's own. With known groups there is a row for each group, and `p_group` has
        what was learnt. The order and the verdict then follow `confidence`, which uses both.
        """
        answer = ask(self._index, question, k)
        if not self._is_prepared:
            with self._lock, ProgressBar() as progress:
                self._is_prepared = True
                self._index.prepare(progress)
        warn(answer.notes)
        return with_notes(answer.table(), answer.notes)

    def match(self, queries: QuestionsLike, *, column: str | None = None) -> pd.DataFrame:
        """Return each query's best duplicate, with the columns of `dqi find --against`.

        If the queries have known groups too, `attrs["lookup"]` says how well they were answered.
        """
        table = _matches_table(self._index, inputs.question_frame(queries), column)
        warn(table.attrs["notes"])
        return table

    def groups(self, *, keep_one: bool = False) -> pd.DataFrame:
        """Return a row for each question with its group, as `dqi_core.find` does.

        With `keep_one`, the repeats and the sure duplicates are left out.
        """
        with self._lock:
            index, rows = self._index, self._rows
        return _groups_table(index, rows, keep_one=keep_one)

    def add(self, questions: QuestionsLike, *, column: str | None = None) -> int:
        """Add the rows that the index lacks, and return their number.

        A row that is there already, by its id or its text, takes the new values of its columns.
        """
        frame = inputs.question_frame(questions)
        more = inputs.read_questions(frame, self._column_in(frame) if column is None else column)
        with self._lock, ProgressBar() as progress:
            addition = changes.with_rows(self._index.questions, more)
            self._index = self._index.with_questions(addition.questions, progress)
            if isinstance(frame.index, pd.RangeIndex) and self._rows.dtype.kind == "i":
                start = self._rows.max() + 1 if len(self._rows) else 0
                self._rows = self._rows.append(pd.RangeIndex(start, start + addition.added))
            else:
                self._rows = self._rows.append(frame.index[addition.new])
        warn(more.cautions)
        return addition.added

    def remove(self, questions: QuestionsLike) -> int:
        """Remove those questions with any repeats of them, and return the number of rows."""
        frame = inputs.question_frame(questions)
        texts = inputs.read_questions(frame, self._column_in(frame)).texts
        with self._lock, ProgressBar() as progress:
            removal = changes.without(self._index.questions, texts)
            self._index = self._index.with_questions(removal.questions, progress)
            self._rows = self._rows[~removal.gone]
        return removal.removed

    def split(self, question: str) -> None:
        """Take a question out of its group. Nothing else moves."""
        with self._lock:
            number, groups = self._number_of(question), _grouped(self._index).groups
            labels = [*self._index.labels, *review.split(groups, number)]
            self._index = replace(self._index, labels=labels)

    def join(self, question: str, other: str) -> None:
        """Make one group of the groups of two questions. Nothing else moves."""
        with self._lock:
            numbers = [self._number_of(question), self._number_of(other)]
            groups, earlier = _grouped(self._index).groups, self._index.labels
            joining = review.join(groups, earlier, *groups.members["group"][numbers])
            self._index = replace(self._index, labels=[*earlier, *joining])

    def save(self, path: str | PathLike[str]) -> None:
        """Write the questions, their vectors, the corrections and the settings to one file."""
        if Path(path).suffix != SUFFIX:  # none of the workspace's own files has that ending
            check_output(Path(path), None)
        with self._lock:
            notes = save_index(self._index, self._rows, self._column, Path(path))
        warn(notes)

    @classmethod
    def load(
        cls,
        path: str | PathLike[str],
        *,
        known_groups: str | None = None,
        strictness: float | None = None,
        encoder: str | None = None,
        candidates: int | None = None,
        pipeline: Pipeline | None = None,
        **options: Any,
    ) -> Self:
        """Read a saved index. Any keyword that is given replaces the saved setting.

        If the vectors were saved with another encoder, the questions are encoded again.
        """
        if options:
            pipeline = _pipeline(pipeline, options)
        chosen = {"known_groups": known_groups, "strictness": strictness, "encoder": encoder}
        with ProgressBar() as progress:
            loaded = load_index(
                Path(path), chosen | {"candidates": candidates, "pipeline": pipeline}, progress
            )
        index = cls.__new__(cls)
        index._begin(loaded.index, loaded.row_labels, loaded.column)
        warn(loaded.notes)
        return index

    def __len__(self) -> int:
        return len(self._index)

    def __repr__(self) -> str:
        return f"Index({len(self):,} questions, {self._index.settings.pipeline!r})"

    def _column_in(self, frame: pd.DataFrame) -> str | None:
        return self._column if self._column in set(map(str, frame.columns)) else None

    def _number_of(self, question: str) -> int:
        number = int(self._index.questions.numbers_of([question])[0])
        if number == NONE:
            raise DqiError(f"“{question[:80]}” is not in the index. Add it first.")
        return number


def find(
    questions: QuestionsLike,
    *,
    against: QuestionsLike | None = None,
    column: str | None = None,
    strictness: float | None = None,
    known_groups: str | None = None,
    encoder: str | None = None,
    candidates: int = USUAL_CANDIDATES,
    pipeline: Pipeline | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Group the duplicates in a list. Returns a row for each question, as `dqi find` writes them.

    questions: A list of strings, a Series, or a DataFrame, whose index and columns are kept.
    against: Another such list. Each question then gets its best `match` there, not a `group`.

    The other keywords are those of `Index`. With known groups, the figures are in
    `attrs["pairwise"]`, or with `against` in `attrs["lookup"]`.
    """
    settings = Settings(_pipeline(pipeline, options), strictness, known_groups, encoder, candidates)
    frame = inputs.question_frame(questions)
    if against is None:
        table = _groups_table(_index_of(frame, column, settings), frame.index, keep_one=False)
    else:
        other = inputs.question_frame(against)
        index = _index_of(other, column if column in other else None, settings)
        table = _matches_table(index, frame, column)
    warn(table.attrs["notes"])
    return table


def _pipeline(pipeline: Pipeline | None, options: dict[str, Any]) -> Pipeline:
    return pipeline.replace(**options) if pipeline else Pipeline(**options)


def _index_of(frame: pd.DataFrame, column: str | None, settings: Settings) -> QuestionIndex:
    with ProgressBar() as progress:
        return QuestionIndex.of(inputs.read_questions(frame, column), settings, progress)


def _groups_table(index: QuestionIndex, rows: "pd.Index[Any]", *, keep_one: bool) -> pd.DataFrame:
    found = _grouped(index)
    table = found.kept if keep_one else found.table
    table = with_notes(table.set_axis(rows[table.index]), found.notes)
    if found.pairwise:
        table.attrs["pairwise"] = asdict(found.pairwise)
    return table


def _matches_table(index: QuestionIndex, queries: pd.DataFrame, column: str | None) -> pd.DataFrame:
    with ProgressBar() as progress:
        found = look_up(index, inputs.read_questions(queries, column), progress)
    table = with_notes(found.table.set_axis(queries.index), found.notes)
    if found.scores:
        table.attrs["lookup"] = found.scores.to_dict()
    return table


def _grouped(index: QuestionIndex) -> FoundGroups:
    with ProgressBar() as progress:
        return find_groups(index, progress)
