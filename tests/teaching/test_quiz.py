"""A class answers a collection, and only the teacher sees the tally."""

import io
import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from types import SimpleNamespace

import pandas as pd
import pytest
from fastapi.testclient import TestClient

from dqi_core import Pipeline
from dqi_core.annotation.backup import backup
from dqi_core.base.errors import DqiError
from dqi_core.base.ids import pair_id
from dqi_core.teaching.exercises import exercises
from dqi_core.teaching.quiz import open_quiz
from dqi_core.teaching.quiz_site import links, quiz_site
from dqi_core.workspace import collections, housekeeping, journal, judgements
from dqi_core.workspace.judgements import Judgement

pytestmark = pytest.mark.slow

ADDRESS = "http://testserver"
PAIRS = [
    ("Did the dealer sell the car?", "Did the dealer buy the car?", 0),
    ("=Is <b>$5</b> enough?", "Is $5 enough?", None),
]
FIRST, SECOND = (pair_id(first, second) for first, second, _ in PAIRS)


@pytest.fixture(autouse=True)
def week():
    collections.collect("week", PAIRS)


@contextmanager
def served(name="week", **options):
    with open_quiz(Pipeline("paper"), name, **options) as quiz:
        site, (for_students, for_the_teacher) = quiz_site(quiz, ADDRESS), links(quiz, ADDRESS)

        def visitor(link=for_students):
            browser = TestClient(site, base_url=for_students)
            browser.first_page = browser.get(link)
            return browser

        yield SimpleNamespace(quiz=quiz, student=visitor, teacher=lambda: visitor(for_the_teacher))


def votes(room):
    return room.quiz.tally()[["said_duplicate", "said_not_duplicate"]].to_numpy().tolist()


def body(response):
    return response.text.partition("<body")[2]


def test_a_student_sees_the_verdict_only_after_answering():
    with served() as room:
        student = room.student()
        for page in (student.first_page, student.get(f"pair-{FIRST}")):
            assert PAIRS[0][0] in body(page)
            assert not re.search("dqi-verdict|Commerce|labelled", body(page))
        result = body(student.post(f"answer-{FIRST}-yes"))
        assert "but the pair is labelled <b>not duplicate</b>" in result
        assert "dqi-verdict" in result and "Commerce_" in result
        assert "=Is &lt;b&gt;$5" in body(student.get(""))
        assert "label" not in body(student.post(f"answer-{SECOND}-no")).replace("aria-label", "")
        assert "You have answered every pair" in student.get("").text


def test_only_the_first_answer_counts_and_the_class_has_a_limit():
    with served(most_students=2) as room:
        first, second, third = (room.student() for _ in range(3))
        for student, choice in ((first, "yes"), (first, "no"), (second, "no")):
            assert student.post(f"answer-{FIRST}-{choice}").status_code == 200
        assert "This quiz is full" in third.post(f"answer-{FIRST}-no").text
        assert first.post(f"answer-{SECOND}-no").status_code == 200
        second.cookies.clear()
        assert "needs a cookie" in second.post(f"answer-{SECOND}-no").text
        assert first.post("answer-0123-no").status_code == 404
        assert first.post(f"answer-{FIRST}-maybe").status_code == 404
        assert votes(room) == [[1, 1], [0, 1]]


def test_the_tally_is_for_the_teacher_alone():
    with served() as room:
        student, teacher = room.student(), room.teacher()
        student.post(f"answer-{FIRST}-no")
        for page in ("teacher", "teacher?key=é", "tally", "tally.csv"):
            assert student.get(page).status_code == 403
        assert room.quiz.answers.code not in student.get(f"{ADDRESS}/").text
        assert "1 student has answered" in teacher.get("tally").text
        table = pd.read_csv(io.BytesIO(teacher.get("tally.csv").content))
    assert table["said_not_duplicate"].tolist() == [1, 0]
    assert table["label"][0] == "not duplicate"
    assert table["question1"][1].startswith("'=")
    assert table["p_neural"][0] == pytest.approx(Pipeline("paper").compare(*PAIRS[0][:2]).p_neural)


def test_thirty_answers_at_once_are_all_kept_and_touch_no_label(workspace):
    before = journal.history()
    with served() as room, ThreadPoolExecutor(30) as phones:
        list(phones.map(lambda n: room.quiz.answers.add(str(n), FIRST, "duplicate"), range(30)))
    [file] = workspace.glob("quizzes/*/*.json")
    assert list(json.loads(file.read_text())["students"].values()) == [{FIRST: "duplicate"}] * 30
    assert journal.history() == before


def test_a_class_goes_on_after_a_restart_a_rename_and_a_backup(tmp_path, monkeypatch):
    with served() as room:
        room.student().post(f"answer-{FIRST}-yes")
        old_links = links(room.quiz, ADDRESS)
        with pytest.raises(DqiError, match="already has this quiz open"), served():
            pass
    collections.move("week", FIRST, 1)
    housekeeping.rename(housekeeping.COLLECTION, "week", "spring")
    monkeypatch.setenv("DQI_HOME", str(backup(tmp_path / "copy")))
    with served("spring") as room:
        assert (votes(room), links(room.quiz, ADDRESS)) == ([[0, 0], [1, 0]], old_links)
    with served("spring", class_name="7b") as other:
        assert votes(other) == [[0, 0], [0, 0]]
        assert other.quiz.other_classes == {room.quiz.answers.name: 1}


@pytest.mark.parametrize(("content", "fault"), [('{"version": 2}', "newer"), ('{"ver', "damaged")])
def test_a_file_that_cannot_be_read_is_left_alone(workspace, content, fault):
    with served():
        [file] = workspace.glob("quizzes/*/*.json")
    file.write_text(content)
    with pytest.raises(DqiError, match=fault), served():
        pass
    assert file.read_text() == content


def test_an_answer_that_cannot_be_saved_is_not_counted(monkeypatch):
    def full_disk(path, content):
        raise DqiError(f"{path} cannot be written.")

    with served() as room:
        monkeypatch.setattr("dqi_core.workspace.class_answers.write_file", full_disk)
        refusal = body(room.student().post(f"answer-{FIRST}-yes"))
        assert "was not saved" in refusal and "quizzes" not in refusal
        assert votes(room) == [[0, 0], [0, 0]]


def test_a_label_given_after_collecting_is_the_one_shown():
    first, second, _ = PAIRS[1]
    label = Judgement(question1=first, question2=second, verdict="duplicate")
    judgements.judge("week (collection)", "Ann", label)
    assert [exercise.label for exercise in exercises("week")] == ["not duplicate", "duplicate"]


def test_the_command_shows_both_links_and_a_qr_code(dqi, monkeypatch):
    monkeypatch.setattr("uvicorn.Server.run", lambda *_: None)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert "Give another --port" in dqi("quiz", "week", "--port", port).failure
    out = dqi("quiz", "week", "--port", port, "--preset", "paper").out
    students, teacher = re.findall(rf"http://127.0.0.1:{port}/\S+", out)
    assert teacher.startswith(f"{students}teacher?key=")
    assert "█" in out and "--host 0.0.0.0" in out
    assert "Choose from: week" in dqi("quiz", "weak", "--port", port).failure
    assert "no path" in dqi("quiz", "week", "--url", "example.org").failure
