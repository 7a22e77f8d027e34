"""The three imports show what they understood, let it be changed, and only then store it."""

import io
from html import unescape

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from builders import OTHER_TOOLS
from dqi_core.base import front_end
from dqi_core.workspace import models
from dqi_core.workspace.datasets import pairs_of
from dqi_core.workspace.judgements import judgements

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def in_a_pages_words():
    with front_end.using("page"):
        yield


def script(form):
    from dqi_core.pipeline.selection import Selection
    from pages.data import import_panel
    from pages.parts.label_files import import_form
    from pages.parts.predictions import predictions_form
    from pages.parts.question_lists import add_questions
    from pages.parts.shell import url

    url.arrive_at({"pairs": "browse"}.get(form, "models"))  # where it leads to
    if form == "pairs":
        import_panel(pasted=False)
    elif form == "labels":
        import_form("base", None)
    elif form == "list":
        add_questions("help-desk", then_show="Groups")
    else:
        predictions_form(Selection("base"))


def uploaded(form, name, content):
    app = AppTest.from_function(script, args=(form,), default_timeout=120).run()
    return app.file_uploader[0].set_value((name, content, "text/plain")).run()


def said(app):
    assert not app.exception
    return unescape(" ".join(element.proto.body for element in app.get("html")))


def labelled(elements, label):
    return next(element for element in elements if element.label == label)


def test_a_sheet_and_its_header_are_chosen_before_the_import(base):
    with pd.ExcelWriter(content := io.BytesIO()) as book:
        base[:2].to_excel(book, sheet_name="First", index=False)
        base.iloc[:, 1:].to_excel(book, sheet_name="Second", index=False, header=False)
    app = uploaded("pairs", "book.xlsx", content.getvalue())
    assert "2 pairs" in said(app)
    assert "Choose another with “Sheet or file”" in said(app)
    assert "6 pairs" in said(labelled(app.selectbox, "Sheet or file").select("Second").run())
    assert labelled(app.selectbox, "First row").value == "Data"
    assert "twice" in said(labelled(app.selectbox, "Question 2").select("column 1").run())
    labelled(app.selectbox, "First row").select("A header").run()
    labelled(app.button, "Import").click().run()
    assert pairs_of("book")["question1"].tolist() == base["question1"][1:].tolist()


def test_rival_scores_are_asked_about_in_the_pages_own_words(base):
    table = base.assign(score=[0.9, 0.1] * 3, probability=[0.2, 0.7] * 3)
    app = uploaded("predictions", "p.csv", table.to_csv(index=False).encode())
    assert "which differ. Choose one with “Scores”" in said(app)
    assert not [button for button in app.button if button.label == "Add"]
    labelled(app.selectbox, "Scores").select("probability").run()
    assert "Name one with “Duplicate class”" in said(app)
    assert "reversed" in said(labelled(app.selectbox, "Duplicate class").select("0").run())
    assert "which differ" in said(labelled(app.button, "Forget my choices").click().run())
    assert "from “score”" in said(labelled(app.selectbox, "Scores").select("score").run())
    assert "mine" not in models.names()
    assert "covers 6 of the 6" in said(labelled(app.button, "Add").click().run())
    assert "already a model" in said(labelled(app.button, "Add").click().run())
    assert "Added" not in said(app)


@pytest.mark.usefixtures("base")
def test_labels_are_shown_and_then_stored():
    file = OTHER_TOOLS / "labels-prodigy-label-plus-answer.jsonl"
    app = uploaded("labels", file.name, file.read_bytes())
    assert "Name them with “Whose work it is”" in said(app)
    labelled(app.text_input, "Whose work it is").set_value("Ann").run()
    assert "from “answer”, as Ann's" in said(app)
    assert judgements("base").empty
    assert "6 new" in said(labelled(app.button, "Import").click().run())
    assert judgements("base")["verdict"].tolist() == ["duplicate", "not duplicate"] * 3


@pytest.mark.usefixtures("base")
@pytest.mark.parametrize("form", ["labels", "pairs"])
def test_the_choice_that_means_duplicate_is_picked_from_the_files_own(form):
    file = OTHER_TOOLS / "labels-label-studio-min-source-label.json"
    app = uploaded(form, "mine.json", file.read_bytes())
    control = labelled(app.selectbox, "Duplicate class")
    assert control.options == ["Asks something else", "Asks the same"]
    assert "“Asks the same” is read as duplicate" in said(control.select("Asks the same").run())
    labelled(app.button, "Import").click().run()
    if form == "labels":
        assert judgements("base")["verdict"].tolist() == ["duplicate", "not duplicate"] * 3
    else:
        assert pairs_of("mine")["label"].tolist() == [1, 0] * 3


def test_a_lists_first_row_can_be_declared_a_header():
    app = uploaded("list", "faq.csv", b"Frage\nWho sold Alaska?\nWhy is ice slippery?")
    assert "3 rows" in said(app)
    assert "If it is a header, use “First row”" in said(app)
    assert "2 rows" in said(labelled(app.selectbox, "First row").select("A header").run())


def test_a_suite_in_other_words_asks_which_choice_means_duplicate(tab):
    file = OTHER_TOOLS / "labels-label-studio-min-source-label.json"
    app = tab("behaviour", suite="A file of my own")
    app.file_uploader[0].set_value(("mine.json", file.read_bytes(), "text/plain")).run()
    assert "not clear which of the choices" in said(app)
    labelled(app.selectbox, "Duplicate class").select("Asks the same").run()
    assert "not clear which of the choices" not in said(app)
