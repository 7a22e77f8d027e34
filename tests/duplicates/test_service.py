"""`dqi serve`. All but the last test call the application in this process, with no socket."""

import json
import os
import re
import socket
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from dqi_core import Pipeline
from dqi_core.duplicates.index import QuestionIndex, Settings
from dqi_core.duplicates.lists import add_to_list, open_list
from dqi_core.duplicates.reading import list_of
from dqi_core.duplicates.service import ServedIndex, licence_notes, make_app
from dqi_core.duplicates.service_guard import MAX_BODY_BYTES, Access

FAQ = ["Where can I buy stamps?", "Why is ice slippery?"]
JSON = {"content-type": "application/json"}


def same_last_word(pairs):
    return [0.99 if one.split()[-1] == other.split()[-1] else 0.1 for one, other in pairs]


@pytest.fixture
def serve(encoded):
    add_to_list("faq", list_of(FAQ))

    def client(list_name="faq", **access):
        index = QuestionIndex.of(open_list("faq"), Settings(Pipeline(model=same_last_word)))
        return TestClient(
            make_app(ServedIndex(index, list_name), Access(**access)), "http://localhost"
        )

    return client


def test_it_answers_and_its_list_can_be_changed(serve):
    client = serve()

    def ask(question):
        return client.post("/ask", json={"question": question, "k": 1}).json()

    assert ask("Who sells stamps?")["matches"] == [
        {"question": FAQ[0], "p": 0.99, "duplicate": True, "verdict": "yes"}
    ]
    assert ask("Who sells milk?")["answer"] == "no"
    more = {"questions": [FAQ[0], {"question": "Where is the milk?", "id": 7}]}
    assert client.post("/questions", json=more).json() == {"added": 1, "total": 3}
    assert ask("Who sells milk?")["matches"][0]["id"] == "7"
    removed = client.request("DELETE", "/questions", json={"questions": [FAQ[0], "Not there?"]})
    assert removed.json() == {"removed": 1, "total": 2}
    assert open_list("faq").texts == [FAQ[1], "Where is the milk?"]

    add_to_list("faq", list_of(["Where are the eggs?"]))  # as the page or the command would
    assert ask("Who sells eggs?")["answer"] == "yes"
    assert client.get("/health").status_code == 200
    assert set(client.get("/openapi.json").json()["paths"]) == {
        "/ask",
        "/compare",
        "/questions",
        "/health",
    }


@pytest.mark.parametrize(
    ("route", "body", "status", "cause"),
    [
        ("/ask", '{"question": ', 422, "not valid JSON"),
        ("/ask", '{"question": "Which café?"}'.encode("cp1252"), 422, "not in UTF-8"),
        ("/ask", "[]", 422, "The body: "),
        ("/ask", "{}", 422, "question: Field required"),
        ("/ask", '{"question": " "}', 422, "is empty"),
        ("/ask", '{"question": 5}', 422, "valid string"),
        ("/ask", '{"question": "Why \\ud800?"}', 422, "unicode"),
        ("/ask", '{"question": "Why?", "k": 0}', 422, "k: "),
        ("/ask", json.dumps({"question": "x" * 5_001}), 422, "the limit is 5,000"),
        ("/ask", " " * (MAX_BODY_BYTES + 1), 413, "1,000,000 bytes"),
        ("/ask", iter([b" " * MAX_BODY_BYTES, b" "]), 413, "1,000,000 bytes"),
        ("/compare", '{"question1": "Why?", "question2": ""}', 422, "question2: "),
        ("/questions", '{"questions": ["Why?", ""]}', 422, "questions.1"),
        ("/questions", '{"questions": [3]}', 422, "a string, or an object"),
        ("/questions", '{"questions": [{"question": "Why?", "id": "\\ud800"}]}', 422, "Unicode"),
    ],
    ids=lambda value: str(value)[:20] if isinstance(value, str | int) else "chunks",
)
def test_a_bad_request_is_refused_with_its_cause(serve, route, body, status, cause):
    reply = serve().post(route, content=body, headers=JSON)
    assert (reply.status_code, cause in reply.json()["detail"]) == (status, True), reply.text
    assert open_list("faq").texts == FAQ


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"origin": "http://localhost:3000"}, 403),
        ({"sec-fetch-site": "cross-site"}, 403),
        ({"host": "shop.invalid"}, 403),
        ({"content-type": "text/plain"}, 415),
    ],
)
def test_a_web_page_cannot_use_it(serve, headers, status):
    reply = serve().post("/questions", content='{"questions": ["Why?"]}', headers=JSON | headers)
    assert reply.status_code == status
    assert "access-control-allow-origin" not in reply.headers
    assert open_list("faq").texts == FAQ


@pytest.mark.parametrize("method", ["POST", "DELETE"])
def test_who_may_change_the_list(serve, method):
    def status(client, token="wrong"):
        headers = {"authorization": f"Bearer {token}"}
        return client.request(
            method, "/questions", json={"questions": FAQ}, headers=headers
        ).status_code

    assert status(serve(read_only=True)) == 403
    assert status(serve(list_name=None)) == 409
    assert status(serve(token="right")) == 401
    assert open_list("faq").texts == FAQ
    assert serve(token="right").post("/ask", json={"question": "Why?"}).status_code == 200
    assert status(serve(token="right"), "right") == 200


def test_only_loopback_goes_without_a_token():
    def token(host, *names):
        return Access.on(host, other_names=names, read_only=False).token

    assert [token(host) for host in ("127.0.0.1", "::1", "localhost")] == [None] * 3
    assert all([token("0.0.0.0"), token("::"), token(""), token("127.0.0.1", "faq.invalid")])


def test_a_model_that_is_not_for_commercial_use_is_named(encoded):
    index = QuestionIndex.of(list_of(FAQ), Settings(Pipeline("quora")))
    assert "The model cross-encoder is not for commercial use." in " ".join(licence_notes(index))


@pytest.mark.slow
def test_the_manuals_requests_work_and_an_addition_survives_a_kill():
    add_to_list("faq", list_of(["Where is my order?", *FAQ]))
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    command = [sys.executable, "-m", "dqi_core", "serve", "--list", "faq", "--port", str(port)]
    manual = (Path(__file__).parents[2] / "docs" / "service.md").read_text(encoding="utf-8")
    requests = re.findall(r"^curl (?:.*\\\n)*.*", manual, re.MULTILINE)
    direct = os.environ | {"no_proxy": "127.0.0.1"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert "Serving 3 questions" in server.stdout.readline()
            asked, added = (
                json.loads(
                    subprocess.check_output(
                        request.replace(":8000", f":{port}"), shell=True, env=direct
                    )
                )
                for request in requests
            )
            pair = {"question1": FAQ[0], "question2": FAQ[1]}
            connection = HTTPConnection("127.0.0.1", port)
            connection.request("POST", "/compare", json.dumps(pair), JSON)
            compared = json.load(connection.getresponse())
            connection.close()
        finally:
            server.kill()
    assert asked["matches"][0]["question"] == "Where is my order?"
    assert compared["duplicate"] is False
    assert added == {"added": 1, "total": 4}
    assert len(open_list("faq").texts) == 4
