"""The quiz's own small web site, which is all that students reach.

It is plain HTML and not a page of the app, so that a phone loads it at once, and no request runs a
model or can touch anything but the class's answers.
"""

import logging
import secrets
from typing import Annotated

import segno
from fastapi import APIRouter, Cookie, Depends, FastAPI, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response
from starlette.exceptions import HTTPException

from dqi_core.base.errors import DqiError
from dqi_core.base.paths import assets
from dqi_core.drawing.html import render
from dqi_core.pairs.labels import LABEL_NAMES
from dqi_core.pairs.writing import csv_bytes
from dqi_core.teaching.exercises import Exercise, solution_html
from dqi_core.teaching.quiz import Quiz
from dqi_core.workspace.class_answers import Answer, ClassIsFull

_ANSWERS: dict[str, Answer] = {"yes": "duplicate", "no": "not duplicate"}
_COOKIE_SECONDS = 30 * 24 * 3600
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "Content-Security-Policy": "default-src 'self'; style-src 'unsafe-inline'; img-src data:; "
    "form-action 'self'; frame-ancestors 'none'",
}

FromCookie = Annotated[str, Cookie()]


def links(quiz: Quiz, address: str) -> tuple[str, str]:
    """The students' link and the teacher's, on a site whose address is like http://host:8600."""
    students = f"{address}/{quiz.answers.code}/"
    return students, f"{students}teacher?key={quiz.answers.teacher_key}"


def quiz_site(quiz: Quiz, address: str) -> FastAPI:
    """The site. Every page lies under the class's code, so that only its link leads there."""
    pages = _Pages(quiz)
    site = FastAPI(openapi_url=None)
    site.include_router(_for_students(quiz, pages), prefix=pages.root)
    site.include_router(_for_the_teacher(quiz, pages, address), prefix=pages.root)

    @site.exception_handler(HTTPException)
    def refuse(request: Request, error: HTTPException) -> Response:
        lost = "There is no such page. Check the link that your teacher gave you."
        text = lost if error.status_code in (404, 405) else error.detail
        return pages.page("refusal", error.status_code, text=text)

    return site


class _Pages:
    """Fills in the templates in drawing/templates/quiz, and sets the class's cookies."""

    def __init__(self, quiz: Quiz) -> None:
        self.root, self._quiz = f"/{quiz.answers.code}", quiz
        files = assets() / "styles.css", assets() / "quiz" / "quiz.css"
        self._styles = "".join(file.read_text("utf-8") for file in files)

    def page(self, template: str, status: int = 200, **values: object) -> Response:
        html = render(f"quiz/{template}", quiz=self._quiz, styles=self._styles, **values)
        return HTMLResponse(html, status, _HEADERS)

    def with_cookie(self, response: Response, name: str, value: str) -> Response:
        response.set_cookie(name, value, _COOKIE_SECONDS, path=f"{self.root}/", httponly=True)
        return response


def _for_students(quiz: Quiz, pages: _Pages) -> APIRouter:
    routes = APIRouter()
    by_id = {exercise.id: exercise for exercise in quiz.solved}
    solutions = {
        exercise: solution_html(comparison) for exercise, comparison in quiz.solved.items()
    }

    def exercise_of(pair: str) -> Exercise:
        if pair not in by_id:
            raise HTTPException(404)
        return by_id[pair]

    @routes.get("/")
    def next_pair(student: FromCookie = "") -> Response:
        student = student or secrets.token_urlsafe(16)
        if exercise := quiz.next_for(student):
            response = pages.page("question", exercise=exercise)
        else:
            response = pages.page("finished", answers=quiz.answers.of(student), words=LABEL_NAMES)
        return pages.with_cookie(response, "student", student)

    @routes.post("/answer-{pair}-{choice}")
    def answer(pair: str, choice: str, student: FromCookie = "") -> Response:
        exercise = exercise_of(pair)
        if choice not in _ANSWERS:
            raise HTTPException(404)
        if not student:
            raise HTTPException(400, "The quiz needs a cookie, to count you once. Allow cookies.")
        try:
            quiz.answers.add(student, exercise.id, _ANSWERS[choice])
        except ClassIsFull as error:
            raise HTTPException(409, f"{error} Tell your teacher.") from None
        except DqiError as error:  # its message has a path, which is for the teacher's terminal
            logging.getLogger(__name__).error("An answer was not saved. %s", error)
            raise HTTPException(507, "Your answer was not saved. Tell your teacher.") from None
        return RedirectResponse(f"pair-{exercise.id}", 303)

    @routes.get("/pair-{pair}")
    def result(pair: str, student: FromCookie = "") -> Response:
        exercise = exercise_of(pair)
        if not (said := quiz.answers.of(student).get(exercise.id)):
            return RedirectResponse("./", 303)
        return pages.page(
            "result",
            exercise=exercise,
            said=said,
            solution=solutions[exercise],
            is_last=quiz.next_for(student) is None,
        )

    return routes


def _for_the_teacher(quiz: Quiz, pages: _Pages, address: str) -> APIRouter:
    def check_key(key: str = "", teacher: FromCookie = "") -> None:
        if not secrets.compare_digest((key or teacher).encode(), quiz.answers.teacher_key.encode()):
            raise HTTPException(403, "This page is for the teacher, whose terminal shows its link.")

    routes = APIRouter(dependencies=[Depends(check_key)])
    link, _ = links(quiz, address)

    @routes.get("/teacher")
    def teachers_view() -> Response:
        # With the cookie, the page can take the key out of an address bar that is being projected.
        response = pages.page("teacher", rows=quiz.tally().to_dict("records"))
        return pages.with_cookie(response, "teacher", quiz.answers.teacher_key)

    @routes.get("/teacher.js")
    def script() -> Response:
        return Response(
            (assets() / "quiz" / "teacher.js").read_bytes(), media_type="text/javascript"
        )

    @routes.get("/tally")
    def latest_tally() -> Response:
        return pages.page("tally", rows=quiz.tally().to_dict("records"))

    @routes.get("/tally.csv")
    def download() -> Response:
        headers = _HEADERS | {"Content-Disposition": 'attachment; filename="tally.csv"'}
        return Response(csv_bytes(quiz.tally()), 200, headers, "text/csv")

    @routes.get("/invitation")
    def invitation() -> Response:
        code = segno.make_qr(link).svg_data_uri(light="white")
        return pages.page("invitation", link=link, qr_code=code)

    return routes
