"""What a class answered in a quiz: one JSON file for each class, apart from every label.

A student is a random id from their browser. No name, address or time is kept.
"""

import json
import secrets
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel, Field

from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import option
from dqi_core.base.ids import digest, pair_id
from dqi_core.base.paths import cache, check_workspace_writable, workspace, write_file
from dqi_core.workspace.names import checked_title

FOLDER = "quizzes"
VERSION = 1
_CODE_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that is easily mistaken for another

Answer = Literal["duplicate", "not duplicate"]


class ClassIsFull(DqiError):
    """As many students have answered as the teacher allowed."""


def _new_code() -> str:
    return "".join(secrets.choice(_CODE_LETTERS) for _ in range(6))


class _Record(BaseModel):
    """The file. It quotes its pairs, so that it can be read after the collection has changed."""

    version: int = VERSION
    name: str
    code: str = Field(default_factory=_new_code)
    teacher_key: str = Field(default_factory=lambda: secrets.token_urlsafe(18))
    pairs: dict[str, tuple[str, str]] = {}  # by pair_id
    students: dict[str, dict[str, Answer]] = {}  # each one's answers, by pair_id


class ClassAnswers:
    """One class's answers, which many threads may add to. Get it from `open_class`."""

    def __init__(self, path: Path, record: _Record, most_students: int) -> None:
        self.name, self.code, self.teacher_key = record.name, record.code, record.teacher_key
        self.most_students = most_students
        self._path, self._record = path, record
        self._writing = threading.Lock()
        self._waiting: list[tuple[str, str, Answer]] = []  # a student, a pair and their answer

    @property
    def students(self) -> int:
        """How many students have answered anything."""
        return len(self._record.students)

    def of(self, student: str) -> dict[str, Answer]:
        """One student's answers, by pair_id."""
        return self._record.students.get(digest(student), {})

    def tally(self) -> Counter[tuple[str, Answer]]:
        """How many students gave each answer to each pair."""
        return Counter(
            said for answers in self._record.students.values() for said in answers.items()
        )

    def add(self, student: str, pair: str, answer: Answer) -> None:
        """Store an answer, unless the student has answered this pair. It is on disk on return."""
        self._waiting.append(entry := (digest(student), pair, answer))
        with self._writing:
            try:
                if pair not in self.of(student):  # or another thread has saved it with its own
                    self._save_all_waiting()
            finally:
                self._waiting.remove(entry)
        if pair not in self.of(student):
            raise ClassIsFull("This quiz is full, so your answer was not counted.")

    def _save_all_waiting(self) -> None:
        """One write serves all who answer at once, so that they do not queue for the disk."""
        students = dict(self._record.students)
        for student, pair, answer in list(self._waiting):
            if student in students or len(students) < self.most_students:
                students[student] = {pair: answer} | students.get(student, {})
        if students != self._record.students:
            # Sorted, because the order in which students came could tell who they are.
            record = self._record.model_copy(update={"students": dict(sorted(students.items()))})
            _write(self._path, record)
            self._record = record  # readers take no lock, and see only what has been saved


@contextmanager
def open_class(
    collection_id: str, name: str, pairs: Sequence[tuple[str, str]], *, most_students: int
) -> Iterator[ClassAnswers]:
    """Begin the class of that name, or go on with it. Only one process can have it open."""
    check_workspace_writable()
    name = checked_title("class", name)
    path = _folder(collection_id) / f"{digest(name)}.json"
    with ExitStack() as stack:
        try:
            stack.enter_context(
                FileLock(cache() / FOLDER / f"{digest(collection_id, name)}.lock", 0)
            )
        except Timeout:
            raise DqiError(
                f"The class {name!r} already has this quiz open. Stop that one, or give this class "
                f"another name with {option('class')}."
            ) from None
        record = _read(path) if path.exists() else _Record(name=name)
        record.pairs |= {pair_id(*pair): pair for pair in pairs}
        _write(path, record)
        yield ClassAnswers(path, record, most_students)


def class_sizes(collection_id: str) -> dict[str, int]:
    """How many students each class had, by its name, for the classes that answered."""
    sizes = {}
    for path in _folder(collection_id).glob("*.json"):
        with suppress(DqiError):  # it is reported when that class is opened
            if (record := _read(path)).students:
                sizes[record.name] = len(record.students)
    return dict(sorted(sizes.items()))


def _folder(collection_id: str) -> Path:
    return workspace() / FOLDER / digest(collection_id)


def _write(path: Path, record: _Record) -> None:
    write_file(path, record.model_dump_json().encode())


def _read(path: Path) -> _Record:
    try:
        content = json.loads(path.read_bytes())
        if content["version"] > VERSION:
            raise DqiError(f"{path} comes from a newer workbench. Upgrade it; nothing was changed.")
        return _Record.model_validate(content)
    except (ValueError, KeyError, TypeError):
        raise DqiError(
            f"The class's answers in {path} are damaged, and were left as they are. Take the file "
            f"from a backup, or begin another class with {option('class')}."
        ) from None
