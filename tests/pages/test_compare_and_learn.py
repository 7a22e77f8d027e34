"""Compare's controls and the lesson's steps, without a browser."""

import pytest

pytestmark = pytest.mark.slow

OWN = "Who wrote Dracula?", "???"
REMARKS = ("That is high", "its Source", "Only the neural", "is fooled", "opposite journeys")


def text(app):
    assert [fault.message for fault in app.exception] == []
    html = [element.proto.body for element in app.main.get("html")]
    assert [part for part in html if 'role="alert"' in part] == []
    return " ".join([*html, *(element.value for element in app.main.markdown)])


def every_step(app):
    texts = [text(app)]
    while not app.button(key="Next_foot").disabled:
        texts.append(text(app.button(key="Next_foot").click().run()))
    return " ".join(texts)


def type_pair(app, pair):
    for number, question in enumerate(pair, start=1):
        app.text_input(key=f"q{number}").set_value(question).run()


def test_the_examples_have_their_remarks(tab):
    lesson = every_step(tab("learn"))
    assert [remark for remark in REMARKS if remark not in lesson] == []


def test_a_students_pair_goes_through_every_step_without_those_remarks(tab):
    app = tab("learn", step="overlap")
    type_pair(app, OWN)
    app = tab("learn", **app.query_params)  # as after a reload
    lesson = every_step(app)
    assert [remark for remark in REMARKS if remark in lesson] == []
    assert tuple(box.value for box in app.main.text_input) == OWN


def test_an_answer_in_the_challenge_belongs_to_its_pair(tab):
    app = tab("learn", step="challenge")
    app.main.button_group[0].set_value("They are duplicates").run()
    assert "dqi-verdict" in text(app)
    goals = {key: value for key, value in app.query_params.items() if key.startswith("fooled")}
    app.text_input(key="q1").set_value("Why is ice slippery?").run()
    assert "dqi-verdict" not in text(app)
    assert app.query_params.keys() == {"step", "q1", "q2", *goals}


@pytest.mark.parametrize("view", ["Roles", "Mᴿ and Mᴸ", "What decided it", "What if…"])
def test_a_link_opens_its_view_of_the_pair(tab, view):
    app = tab("compare", preset="paper", view=view)
    assert "Frame model" in text(app)
    assert app.session_state["view"] == view
    assert len(app.get("download_button")) == 1


def test_one_model_alone_has_no_alpha_and_a_changed_threshold_is_shown(tab):
    app = tab("compare", model="blstm", threshold="0.3")
    assert "your threshold 0.3" in text(app)
    assert [slider.key for slider in app.slider] == []
