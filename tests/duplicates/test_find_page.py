from pathlib import Path

import pandas as pd
import pytest
from streamlit.runtime.scriptrunner import script_runner
from streamlit.testing.v1 import AppTest

from app import main
from dqi_core import jobs
from dqi_core.base.ids import question_id
from dqi_core.duplicates.lists import add_to_list, open_list
from dqi_core.duplicates.questions import QuestionList
from dqi_core.workspace import job_queue
from dqi_core.workspace.judgements import judgements
from pages.parts import question_lists

pytestmark = pytest.mark.slow

PASTED = ["Where can I buy stamps?", "Where can I <b>get</b> stamps?", "Where can I find stamps?"]


@pytest.fixture
def visit(scored, monkeypatch):
    monkeypatch.setattr(script_runner, "_mpa_v1", lambda _: main())

    def open_page(**link):
        app = AppTest.from_file(Path(__file__).parents[2] / "app.py", default_timeout=120)
        app.query_params.update(model="cross-encoder", **link)
        return app.switch_page("pages/find.py").run()

    return open_page


def shown(app):
    assert [fault.message for fault in app.exception] == []
    return "\n".join(element.proto.body for element in app.main.get("html"))


def paste(visit):
    app = visit(view="Your lists")
    app.text_area[0].set_value("\n".join(PASTED)).run()
    assert not app.button(key="add_to_list").click().run().exception
    return visit(list="pasted")


def test_it_opens_on_the_built_in_list_and_regroups_without_a_model(visit, scored):
    app = visit()
    assert "Against the known groups" in shown(app)
    del scored[:]
    assert "2 of the 42 questions" in shown(app.slider(key="strictness").set_value(0.95).run())
    assert scored == []


def test_a_pasted_list_is_grouped_and_a_correction_outlives_the_visit(visit):
    app = paste(visit)
    assert "3 of the 3 questions have a duplicate" in shown(app)
    assert "&lt;b&gt;get" in shown(app)
    app.button(key=f"remove_member_{question_id(PASTED[2])}").click().run()
    assert judgements("pasted-pairs")["verdict"].tolist() == ["not duplicate"]
    assert "2 of the 3 questions have a duplicate" in shown(visit(list="pasted"))


def test_a_long_list_is_searched_by_a_job(visit, monkeypatch):
    queued = []
    monkeypatch.setattr(question_lists, "_SHORT_LIST", 2)
    monkeypatch.setattr(job_queue, "add", lambda job, request, owner: queued.append(request))
    assert "no groups yet" in shown(paste(visit))
    jobs._work(jobs.Job.model_validate_json(queued[0]), lambda *progress: None)
    assert "3 of the 3 questions have a duplicate" in shown(visit(list="pasted"))


def test_a_typed_question_gets_its_matches_with_their_reasons(visit):
    link = {"view": "Has this been asked?", "known_help-desk": "none"}
    text = shown(visit(**link, question="Why was my new card declined?"))
    assert "Possibly." in text
    assert text.index("Why was my card declined?</b><br>Possibly dup") < text.index("Not dupl")


def test_it_says_how_many_rows_are_new_before_adding_them_and_can_undo(visit):
    paste(visit)
    app = visit(view="Your lists", list="pasted")
    app.text_area[0].set_value(f"{PASTED[0]}\nWhy is ice slippery?").run()
    assert "New rows: 1. Already in the list, going by their text: 1." in shown(app)
    app.button(key="add_to_list").click().run()
    assert len(open_list("pasted").texts) == 4
    visit(view="Your lists").button(key="undo_pasted").click().run()
    assert len(open_list("pasted").texts) == 3


def test_queries_with_known_answers_measure_a_list(visit):
    queries = {"question": ["How can I reset my password?", "Is it raining?"], "problem": ""}
    add_to_list("queries", QuestionList(pd.DataFrame(queries).assign(intent=["password", "dog"])))
    text = shown(visit(view="Measure", queries="queries"))
    assert "2 of the 2 queries have an answer" in text
    assert "dog → (none)" in text
    assert "“yes” to 1," in text
    app = visit(view="Measure", queries="queries", strictness="1")
    assert "“yes” to 1," in shown(app.slider(key="strictness").set_value(0.5).run())
