"""An index as an HTTP service. docs/service.md describes its routes."""

import re
import threading
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Annotated, Any

import anyio.to_thread
import pandas as pd
from fastapi import Depends, FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, JsonValue

from dqi_core.base import limits
from dqi_core.base.errors import DqiError
from dqi_core.base.progress import Progress
from dqi_core.comparison.compare import compare
from dqi_core.duplicates import changes
from dqi_core.duplicates.index import MOST_CANDIDATES, USUAL_CANDIDATES, QuestionIndex
from dqi_core.duplicates.lists import open_list, replace_questions
from dqi_core.duplicates.matches import Verdict, ask
from dqi_core.duplicates.questions import QuestionList
from dqi_core.duplicates.reading import list_of, unused_name
from dqi_core.duplicates.service_guard import Access, Guard
from dqi_core.pairs.grid import cell_text
from dqi_core.pipeline.parsing import too_long
from dqi_core.workspace import locks
from dqi_core.workspace.catalogue import model_card, model_names

MOST_ADDED = 1_000  # questions in one request, which take some seconds to encode
_MOST_COLUMNS = 100
_WARM_UP = ("Where is my order?", "When will my parcel come?")
_FORBIDS_COMMERCE = re.compile(r"non-?commercial|research use|-nc\b", re.IGNORECASE)
_THREADS = 4  # more would only queue for the processor, each with memory of its own


class ServedIndex:
    """The index that is served. That of a kept list follows the list, whoever changes it."""

    def __init__(self, index: QuestionIndex, list_name: str | None = None) -> None:
        self._index, self.list_name = index, list_name
        self._lock = threading.RLock()

    def current(self) -> QuestionIndex:
        """The latest index. While another thread makes the next one, this does not wait."""
        if self.list_name and self._lock.acquire(blocking=False):
            try:
                self._follow(self.list_name)
            finally:
                self._lock.release()
        return self._index

    def add(self, questions: QuestionList) -> tuple[int, int]:
        """Store the new rows, and return their number and the list's."""
        assert self.list_name
        with self._lock:
            with locks.exclusively():
                addition = changes.with_rows(open_list(self.list_name), questions)
                if len(addition.questions.other_columns) > limits.MAX_COLUMNS:
                    raise DqiError(f"A list may have {limits.MAX_COLUMNS:,} columns at most.")
                replace_questions(self.list_name, addition.questions)
            return addition.added, len(self._follow(self.list_name))

    def remove(self, texts: Sequence[str]) -> tuple[int, int]:
        """Remove those questions, and return the number of their rows and the list's."""
        assert self.list_name
        with self._lock:
            with locks.exclusively():
                removal = changes.without(open_list(self.list_name), texts)
                replace_questions(self.list_name, removal.questions)
            return removal.removed, len(self._follow(self.list_name))

    def _follow(self, name: str) -> QuestionIndex:
        questions = open_list(name)
        if questions is not self._index.questions:
            index = self._index.with_questions(questions)
            index.learn()
            self._index = index
        return self._index


def warm_up(index: QuestionIndex, progress: Progress) -> None:
    """Load the models and prepare the index, so that the first request is as quick as any."""
    index.prepare(progress)
    _ = ask(index, _WARM_UP[0]).notes, compare(index.settings.pipeline, *_WARM_UP).to_dict()


def licence_notes(index: QuestionIndex) -> list[str]:
    """A sentence for each of the models whose licence forbids commercial use."""
    names = [*index.settings.pipeline.names, index.settings.encoder]
    cards = {name: model_card(name) for name in names if name in model_names()}
    cards |= {base: model_card(base) for card in cards.values() for base in card.bases}
    return [
        f"The model {name} is not for commercial use. {' '.join(terms)}"
        for name, card in cards.items()
        if (terms := list(filter(_FORBIDS_COMMERCE.search, card.licences)))
    ]


def _checked_question(text: str) -> str:
    if not text.strip():
        raise ValueError("The question is empty.")
    if fault := too_long(text, "The question"):
        raise ValueError(fault)
    return text


# Any length constraint also makes pydantic refuse text that is not valid Unicode.
Question = Annotated[str, Field(min_length=0), AfterValidator(_checked_question)]


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Ask(_Body):
    question: Question
    k: int = Field(USUAL_CANDIDATES, ge=1, le=MOST_CANDIDATES)


class Compare(_Body):
    question1: Question
    question2: Question


class Row(BaseModel):
    """A question, with a value for any of the list's other columns."""

    model_config = ConfigDict(extra="allow")
    question: Question


def _as_row(item: Any) -> Any:
    if not isinstance(item, str | dict):
        raise ValueError("Give a string, or an object with “question”.")
    return {"question": item} if isinstance(item, str) else item


class Additions(_Body):
    questions: list[Annotated[Row, BeforeValidator(_as_row, Row | str)]] = Field(
        max_length=MOST_ADDED
    )


class Removals(_Body):
    questions: list[Question]


class Answered(BaseModel):
    answer: Verdict
    matches: list[dict[str, JsonValue]]
    notes: list[str]


class Added(BaseModel):
    added: int
    total: int


class Removed(BaseModel):
    removed: int
    total: int


def make_app(served: ServedIndex, access: Access) -> FastAPI:
    """The web application, for uvicorn to run."""
    # The interactive pages of the schema would load their scripts from the internet.
    app = FastAPI(title="Has this been asked?", docs_url=None, redoc_url=None, lifespan=_lifespan)
    app.add_middleware(Guard, access=access)
    app.add_exception_handler(RequestValidationError, _invalid)  # type: ignore[arg-type]
    app.add_exception_handler(400, _unreadable)
    app.add_exception_handler(DqiError, _refused)
    app.add_exception_handler(OSError, _not_stored)
    Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]

    async def may_change(given: Bearer) -> None:
        if access.read_only:
            raise HTTPException(403, "This service is read-only.")
        if not access.accepts(given.credentials if given else ""):
            cure = "Send the token that the service printed, as “Authorization: Bearer TOKEN”."
            raise HTTPException(401, cure, {"WWW-Authenticate": "Bearer"})
        if served.list_name is None:
            raise HTTPException(
                409,
                "Only a list of your own in the workspace can be changed. Make one with "
                "`dqi find FILE --list NAME`, and serve it with `dqi serve --list NAME`.",
            )

    @app.get("/health")
    async def health() -> dict[str, str]:
        """The service listens only once its models are loaded, so any reply means it is ready."""
        return {"status": "ok"}

    @app.post("/ask")
    def ask_question(body: Ask) -> Answered:
        """Whether the question has been asked, and its best matches."""
        answer = ask(served.current(), body.question, body.k)
        return Answered(answer=answer.verdict, matches=answer.records(), notes=answer.notes)

    @app.post("/compare")
    def compare_questions(body: Compare) -> JSONResponse:
        """The verdict on two questions, with the keys of `dqi compare --json`."""
        pipeline = served.current().settings.pipeline
        return JSONResponse(compare(pipeline, body.question1, body.question2).to_dict())

    @app.post("/questions", dependencies=[Depends(may_change)])
    def add_questions(body: Additions) -> Added:
        """Add the questions that the list lacks. They are on the disk when this replies."""
        added, total = served.add(_list_in(body.questions))
        return Added(added=added, total=total)

    @app.delete("/questions", dependencies=[Depends(may_change)])
    def remove_questions(body: Removals) -> Removed:
        """Remove the questions, with any repeats of them."""
        removed, total = served.remove(body.questions)
        return Removed(removed=removed, total=total)

    return app


def _list_in(rows: list[Row]) -> QuestionList:
    """Every value becomes text, as it is in a list that was read from a file."""
    table = list_of([row.question for row in rows]).table
    values = [row.model_extra or {} for row in rows]
    names = list(dict.fromkeys(name for own in values for name in own))
    if len(names) > _MOST_COLUMNS:
        raise HTTPException(
            422, f"The questions have more than the limit of {_MOST_COLUMNS} columns."
        )
    for name in names:
        cells = [cell_text(own.get(name)) for own in values]
        try:
            "".join([name, *cells]).encode()
        except UnicodeEncodeError:
            raise HTTPException(422, "A column has text that is not valid Unicode.") from None
        table[unused_name(name, table)] = pd.Series(cells, dtype="str")
    return QuestionList(table)


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    anyio.to_thread.current_default_thread_limiter().total_tokens = _THREADS
    yield


async def _invalid(request: Request, error: RequestValidationError) -> JSONResponse:
    """The first fault in one sentence. FastAPI's own reply would repeat the whole body."""
    fault = error.errors()[0]
    if fault["type"] == "json_invalid":
        detail = f"The body is not valid JSON: {fault['ctx']['error']} at {fault['loc'][-1]}."
    else:
        place = ".".join(map(str, fault["loc"][1:])) or "The body"
        detail = f"{place[:100]}: {fault['msg'].removeprefix('Value error, ')}"
    return JSONResponse({"detail": detail.encode(errors="replace").decode()}, 422)


async def _unreadable(request: Request, error: Exception) -> JSONResponse:
    """FastAPI names no cause if the body is in another encoding, or is nested too deeply."""
    cause = error.__cause__
    fault = "it is not in UTF-8" if isinstance(cause, UnicodeError) else cause
    return JSONResponse({"detail": f"The body is not valid JSON: {fault}."}, 422)


async def _refused(request: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"detail": str(error)}, 409)


async def _not_stored(request: Request, error: Exception) -> JSONResponse:
    cause = getattr(error, "strerror", None) or "the disk failed"
    return JSONResponse({"detail": f"The workspace cannot be used: {cause}."}, 503)
