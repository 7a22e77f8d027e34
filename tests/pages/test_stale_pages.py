"""A page that acts on something that has changed or gone is refused, with a message."""

import html

import pytest

from dqi_core.base.ids import pair_id
from dqi_core.corpus.filters import PairFilter
from dqi_core.duplicates.lists import add_to_list, open_list
from dqi_core.evaluation.saved_slices import save_slice, saved_slices
from dqi_core.workspace import collections, housekeeping, judgements
from dqi_core.workspace.corrections import checked_parses
from dqi_core.workspace.datasets import dataset_id, dataset_names, pairs_of, texts_in
from dqi_core.workspace.housekeeping import COLLECTION, DATA_SET, LIST, MODEL
from dqi_core.workspace.judgements import Judgement, seen_by

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("shopping")]


def text_of(visit):
    assert [fault.message for fault in visit.exception] == []
    return html.unescape(" ".join(element.proto.body for element in visit.main.get("html")))


def press(visit, label):
    next(button for button in visit.button if button.label == label).click().run()
    return text_of(visit)


@pytest.fixture
def predictions(dqi, shopping, tmp_path):
    pairs_of("shopping")[["question1", "question2"]].assign(probability=0.9).to_csv(
        tmp_path / "scores.csv", index=False
    )
    added = dqi("predictions", "add", tmp_path / "scores.csv", "--data", "shopping", "--name", "m")
    assert not added.failure


def test_choosing_a_data_set_that_was_renamed_says_where_it_went(tab):
    visit = tab("annotate", "A")
    housekeeping.rename(DATA_SET, "shopping", "shop")
    visit.selectbox(key="data").set_value("shopping").run()
    assert "has been renamed to 'shop'" in text_of(visit)
    press(visit, "Open it under its new name")
    assert visit.session_state["selection"].data == "shop"


@pytest.mark.parametrize(
    ("page", "link", "message"),
    [
        ("annotate", {"data": "gone"}, "no data set named 'gone'"),
        ("annotate", {"queue": "Collection: gone"}, "no queue named 'Collection: gone'"),
        ("collections", {"collection": "gone"}, "no collection named 'gone'"),
        ("data", {"model": "gone"}, "no model named 'gone'"),
    ],
)
def test_a_link_to_something_missing_opens_nothing_else(tab, page, link, message):
    collections.collect("other", [("Why tea?", "Why coffee?", 0)])
    visit = tab(page, "A", **link)
    assert message in text_of(visit)
    assert "Why tea?" not in text_of(visit)
    assert "session" not in visit.session_state


def test_the_second_person_to_settle_a_pair_is_told(tab):
    first, second = texts_in(pairs_of("shopping"))[0]
    for who, verdict in (("A", "duplicate"), ("B", "not duplicate")):
        judgements.judge(
            "shopping", who, Judgement(question1=first, question2=second, verdict=verdict)
        )
    a, b = (tab("annotate", who, data="shopping", view="Agreement") for who in "AB")
    assert "as duplicate" in press(a, "Duplicate")
    assert "A has just settled this pair as duplicate" in press(b, "Not duplicate")
    assert judgements.settled_labels("shopping").tolist() == [1]
    assert "A has labelled 1 pair of shopping: 1 duplicate" in text_of(
        tab("annotate", "A", data="shopping", view="My labels")
    )


def test_the_second_person_to_save_the_guideline_is_told_and_keeps_their_text(tab):
    a, b = (tab("annotate", who, data="shopping") for who in "AB")
    a.text_area[0].set_value("First.")
    press(a, "Save")
    b.text_area[0].set_value("Second.")
    assert "Someone else has just changed the guideline" in press(b, "Save")
    assert (judgements.guideline("shopping"), b.text_area[0].value) == ("First.", "Second.")
    press(b, "Save")
    assert judgements.guideline("shopping") == a.run().text_area[0].value == "Second."


def test_a_name_in_another_letter_case_is_the_same_annotator(tab):
    judgements.judge("shopping", "Zoë", Judgement(question1="a", question2="b", verdict="skip"))
    visit = tab("annotate")
    assert visit.main.selectbox[0].options == ["Zoë"]
    visit.main.text_input[0].set_value("zoË")
    press(visit, "Start")
    assert visit.session_state["who"] == "Zoë"


def test_a_removal_names_its_data_set_and_can_be_undone(tab, dqi, shopping):
    dqi("import", shopping, "--name", "spare")
    first, second = tab("data", data="shopping"), tab("data")
    assert "Removed the data set shopping" in press(first, "Remove it")
    assert "'shopping' has been removed" in press(second, "Remove it")
    assert dataset_names() == ["examples", "spare"]
    press(first, "Undo")
    assert len(pairs_of("shopping")) == 120


@pytest.mark.usefixtures("predictions")
def test_predictions_stay_behind_when_another_data_set_opens(tab, dqi, shopping):
    dqi("import", shopping, "--name", "new")
    visit = tab("data", data="shopping", model="m")
    assert (
        "m"
        not in visit.button(key="browse_new").click().run().run().session_state["pipeline"].names
    )


@pytest.mark.usefixtures("predictions")
def test_a_model_is_renamed_and_removed_on_its_card(tab):
    visit = tab("models", data="shopping", model="m", card="m")
    visit.text_input(key="new_name_model_m").set_value("mine")
    press(visit, "Rename it")
    assert visit.session_state["pipeline"].gbdt == "mine"
    assert "Removed the model mine" in press(visit, "Remove it")
    press(visit, "Put it back")
    assert housekeeping.own_names(MODEL) == ["mine"]


@pytest.mark.usefixtures("predictions")
def test_one_damaged_card_or_data_set_hides_no_other(tab, dqi, workspace, shopping):
    dqi("import", shopping, "--name", "spare")
    (workspace / "models" / "m" / "card.json").write_text("{")
    (workspace / "datasets" / dataset_id("spare") / "dataset.json").write_text("{")
    visit = tab("models", data="shopping")
    assert "The card of model 'm' is damaged" in text_of(visit)
    assert "blstm" in visit.dataframe[0].value["Model"].tolist()
    assert "120 pairs" in text_of(tab("data"))
    assert "blstm" in dqi("models").out
    assert "shopping" in dqi("datasets").out
    assert "tick Replace" in text_of(tab("data", data="spare"))


def test_removing_a_pair_keeps_the_page_and_a_collection_can_be_renamed(tab):
    collections.collect("study", [(f"Why {n}?", "Why not?", 0) for n in range(45)])
    visit = tab("collections", members_page="2")
    next(button for button in visit.button if button.help == "Remove").click().run()
    assert "Removed “Why 20?”" in text_of(visit)
    assert "21. Why 21?" in text_of(visit)
    assert "21. Why 20?" in press(visit, "Undo")
    visit.text_input(key="new_name_collection_study").set_value("paper")
    assert "1. Why 0?" in press(visit, "Rename it")
    assert "no collections yet" in press(visit, "Remove it")
    press(visit, "Undo")
    assert housekeeping.own_names(COLLECTION) == ["paper"]


def test_two_people_edit_their_own_parses_and_a_second_tab_is_told(tab):
    link = {"q1": "Who sold the mill?", "q2": "Who bought it?", "model": "blstm"}
    a, again, b = (tab("compare", who, tool="Correct the parse", **link) for who in "AAB")
    assert "another tab" not in press(a, "Mark as checked")
    assert "checked by A" not in text_of(b.run())
    next(button for button in again.button if button.help == "Delete this frame").click().run()
    assert "has just changed in another tab" in text_of(again)
    assert [parse.made_by for parse in checked_parses()] == ["checked by A"]
    next(button for button in b.button if button.help == "Delete this frame").click().run()
    assert "corrected by B" in text_of(b)
    assert "the parser&#39;s parse is used." in text_of(tab("compare", "C", **link)).replace(
        "'", "&#39;"
    )


def test_a_note_and_the_other_verdict_in_compare_are_one_label(tab):
    link = {"q1": "Who sold the mill?", "q2": "Who bought it?", "model": "blstm"}
    tab("compare", "A", **link)  # an earlier visit, which showed the predictions
    pair = pair_id(link["q1"], link["q2"])
    assert seen_by("A", pair) == {"predictions"}
    visit = tab("compare", "A", tool="Label it", **link)
    press(visit, "Duplicate")
    next(box for box in visit.text_input if box.label == "Note").set_value("on reflection")
    press(visit, "Not duplicate")
    mine = judgements.judgement_of("examples", "A", pair)
    assert (mine.verdict, mine.note) == ("not duplicate", "on reflection")
    undone = [judgements.undo("examples", "A") for _ in range(3)]
    assert [label and label.verdict for label in undone] == ["not duplicate", "duplicate", None]


def test_saved_slices_show_their_filters_even_with_no_pairs_and_can_be_put_back(tab, dqi, tmp_path):
    (tmp_path / "few.csv").write_text("question1,question2,label\nWhy tea?,Why not?,0\nA?,B?,1\n")
    dqi("import", tmp_path / "few.csv", "--name", "few")
    save_slice("few", "tea", PairFilter(search="tea", label=0))
    save_slice("few", "none", PairFilter(search="zebra"))
    a, b = (tab("slices", data="few", model="blstm", view="Saved") for _ in range(2))
    assert "Filters: contains “tea”; labelled not duplicate." in text_of(a)
    assert "none has no labelled pairs here. Filters: contains “zebra”." in text_of(a)
    assert "Removed the slice tea" in press(a, "Remove")
    assert "already been removed" in press(b, "Remove")
    assert list(saved_slices("few")) == ["none"]
    press(b, "Put it back")
    assert len(saved_slices("few")) == 2


def test_an_export_of_a_missing_data_set_offers_to_create_it(tab, dqi, tmp_path, monkeypatch):
    first, second = texts_in(pairs_of("shopping"))[0]
    judgements.judge("shopping", "A", Judgement(question1=first, question2=second, verdict="skip"))
    dqi("export", "--data", "shopping", "-o", tmp_path / "x.csv", "--no-score")
    monkeypatch.setenv("DQI_HOME", str(tmp_path / "laptop"))
    visit = tab("annotate", "A", view="Export and import")
    assert "The labels go to the data set examples" in text_of(visit)
    visit.file_uploader[0].set_value(("x.csv", (tmp_path / "x.csv").read_bytes(), "text/csv")).run()
    assert "This is an export of the data set 'shopping'" in text_of(visit)
    press(visit, "Create it and import the labels")
    assert judgements.judgements("shopping")["verdict"].tolist() == ["skip"]
    assert judgements.judgements("examples").empty


def test_a_page_does_not_write_to_another_data_set_that_took_its_name(tab, dqi, shopping):
    visit = tab("annotate", "A", data="shopping")
    dqi("rename", "shopping", "old")
    dqi("import", shopping, "--name", "shopping")
    visit.text_area[0].set_value("For the old one.")
    press(visit, "Save")
    assert "Nothing was saved" in text_of(visit.run())
    assert judgements.guideline("shopping") == judgements.GUIDELINE


def test_a_list_is_renamed_removed_and_put_back(tab):
    add_to_list("faq", open_list("help-desk"))
    visit = tab("find", list="faq", view="Your lists")
    visit.text_input(key="new_name_list_faq").set_value("help")
    assert "Renamed the list faq" in press(visit, "Rename it")
    assert "Removed the list help" in press(visit, "Remove it")
    press(visit, "Put it back")
    assert housekeeping.own_names(LIST) == ["help"]


@pytest.mark.parametrize("on_the_page", [True, False])
def test_importing_our_own_export_brings_its_labels(tab, dqi, tmp_path, on_the_page):
    first, second = texts_in(pairs_of("shopping"))[0]
    for who, verdict in (("A", "duplicate"), ("B", "unsure")):
        label = Judgement(question1=first, question2=second, verdict=verdict, note=f"by {who}")
        judgements.judge("shopping", who, label)
    dqi("export", "--data", "shopping", "-o", path := tmp_path / "copy.csv", "--no-score")
    if on_the_page:
        visit = tab("data")
        visit.file_uploader[0].set_value(("copy.csv", path.read_bytes(), "text/csv")).run()
        press(visit, "Import")
        said = visit.session_state["last_notice"].text
    else:
        said = dqi("import", path, "--name", "copy").err
    assert "labels of A, B that the file had: 2." in said
    columns = ["who", "verdict", "note", "time"]
    assert judgements.judgements("copy")[columns].equals(judgements.judgements("shopping")[columns])
