import re
from itertools import cycle, islice
from urllib.parse import urlencode

from playwright.sync_api import expect

from builders import parse_of
from dqi_core.base.ids import pair_id
from dqi_core.workspace import collections, corrections, judgements
from dqi_core.workspace.corrections import corrected_parses
from dqi_core.workspace.judgements import Judgement
from gestures import choose, fill, open_page, press, settle

KEYS = {"d": "duplicate", "n": "not duplicate", "u": "unsure"}
PAIR = {"q1": "Why do 😀 people sell gold?", "q2": "Why do people sell gold?"}


def sign_in(page, link, name):
    page.goto(link)
    fill(page, "Your name", name)
    expect(page.get_by_text(f"Working as {name}")).to_be_visible()


def stored(data, who):
    found = judgements.judgements(data, who=who).query("verdict != ''")
    return dict(zip(found["pair_id"], found["verdict"], strict=True))


def test_twenty_labels_an_undo_and_a_correction_survive_a_reload(page):
    sign_in(page, "/annotate?data=shopping", "Zoë")
    card, given = page.locator(".card"), {}
    for key in islice(cycle(KEYS), 20):
        expect(card).to_have_attribute("aria-busy", "false")
        shown = pair_id(*card.locator(".questions p").all_text_contents())
        given[shown] = KEYS[key]
        page.keyboard.press(key)
        expect(card).not_to_have_attribute("data-pair", shown)
        assert shown in stored("shopping", "Zoë")  # before the screen moved on
    assert stored("shopping", "Zoë") == given

    page.keyboard.press("z")
    undone, _ = given.popitem()
    expect(card).to_have_attribute("data-pair", undone)

    page.goto("/?" + urlencode({**PAIR, "tool": "Correct the parse"}))
    page.locator(".words").get_by_role("button", name="😀").click()
    choose(page, "Make them a target of", "Emotion_directed")
    expect(page.get_by_text("question 1 was corrected by Zoë")).to_be_visible()
    expect(page.get_by_role("row", name=re.compile(r"Mᴿ Emotion_ ?directed 0 -1"))).to_be_visible()

    page.reload()
    expect(page.locator(".dqi-frames").first.locator(".target").first).to_contain_text("😀")
    [added] = [f for f in corrected_parses()[PAIR["q1"]].frames if f.frame == "Emotion_directed"]
    assert added.target_text(PAIR["q1"]) == "😀"
    page.goto("/annotate?data=shopping")
    expect(page.get_by_text("19 of ")).to_be_visible()
    expect(card).to_have_attribute("data-pair", undone)
    assert stored("shopping", "Zoë") == given


def test_keys_pressed_blindly_never_label_an_unseen_pair(page):
    sign_in(page, "/annotate?data=shopping&queue=Random", "Quick")
    card = page.locator(".card")
    page.get_by_role("textbox", name="Note").press_sequentially("und")
    page.keyboard.press("Enter")
    expect(card).to_have_attribute("aria-busy", "false")
    first = card.get_attribute("data-pair")
    page.evaluate(
        "for (const key of 'dnu') document.dispatchEvent(new KeyboardEvent('keydown', {key}))"
    )
    expect(card).not_to_have_attribute("data-pair", first)
    assert stored("shopping", "Quick") == {first: "duplicate"}
    assert judgements.judgement_of("shopping", "Quick", first).note == "und"


def test_a_queue_by_scores_with_the_aids_and_a_new_guideline(page):
    sign_in(page, "/annotate?queue=Least+certain", "Aided")
    for switch, shown in (("the models' predictions", "P = 0."), ("other people's", "the file:")):
        page.get_by_text(f"Show {switch}").click()
        expect(page.get_by_text(shown)).to_be_visible()
    settle(page)
    press(page, "Unsure")
    expect(page.get_by_text("1 of 267 pairs done")).to_be_visible()  # the train split
    assert judgements.judgements("examples", who="Aided")["saw"].tolist() == ["labels, predictions"]

    press(page, "Edit")
    page.get_by_role("textbox", name="For everyone").fill("Same $1 answer, *or* $2.")
    press(page, "Save")
    expect(
        page.get_by_role("paragraph").filter(has_text="Same $1 answer, *or* $2.")
    ).to_be_visible()


def test_labelling_from_compare_and_settling_a_dispute(page):
    texts = {"question1": "Who won?", "question2": "Who lost?"}
    judgements.judge("three", "<b>B</b>", Judgement(**texts, verdict="duplicate", note="$1 or $2"))
    sign_in(page, "/?data=three&q1=Who+won%3F&q2=Who+lost%3F&tool=Label+it", "A")
    press(page, "Not duplicate")
    expect(page.get_by_text("Saved in three: not duplicate")).to_be_visible()
    page.goto("/annotate?data=three&view=Agreement")
    expect(page.get_by_role("row", name="<b>B</b> duplicate $1 or $2")).to_be_visible()
    press(page, "Not duplicate")
    expect(page.get_by_text("with 0 still to settle")).to_be_visible()
    assert judgements.settled_labels("three").tolist() == [0]

    page.get_by_text("Export and import").click()
    with page.expect_download() as download:
        press(page, "Excel")
    page.locator("input[type=file]").set_input_files(download.value.path())
    expect(page.get_by_test_id("stFileUploader")).to_contain_text("KB")
    settle(page)
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("Read 3 labels: 0 new")).to_be_visible()


def test_a_typed_pair_joins_a_collection_which_steps_through_compare(page):
    collections.collect("lesson", [("Why tea?", "Why coffee?", 0)], ["idiom"])
    page.goto(
        "/?" + urlencode({"q1": "Who sold it?", "q2": "Who bought it?", "tool": "Collect it"})
    )
    choose(page, "Collection", "lesson")
    choose(page, "Your codes", "perspective shift")
    page.keyboard.press("Escape")
    settle(page)
    press(page, "Add this pair")
    expect(page.get_by_text("The pair is in lesson")).to_be_visible()
    assert collections.collection("lesson")["codes"].tolist() == ["idiom", "perspective shift"]

    page.goto("/collections?collection=lesson")
    for icon, order in (("arrow_downward", "Who sold it?"), ("delete", "Why tea?")):
        settle(page)
        press(page, icon)
        expect(page.get_by_text(f"1. {order}")).to_be_visible()
    press(page, "Undo")
    expect(page.get_by_text("1. Who sold it?")).to_be_visible()  # back in its place
    settle(page)
    press(page, "Step through in Compare")
    press(page, "Next")
    expect(page.get_by_role("textbox", name="Question 1")).to_have_value("Why tea?")
    open_page(page, "Labelling", "Collections")
    press(page, "Label it")
    fill(page, "Your name", "A")
    expect(page.get_by_text("0 of 2 pairs done")).to_be_visible()
    expect(page).to_have_url(re.compile(r"data=lesson.%28collection"))


def test_a_question_is_parsed_by_keyboard_and_adjudicated(page):
    text = "Why tea?"
    corrections.correct(parse_of(text), parse_of(text), "Other")
    sign_in(page, "/annotate?data=three&view=Parse&questions_from=In+order&start=Nothing", "Keys")
    card = page.locator(".card")
    expect(card).to_have_attribute("data-question", text)
    settle(page)
    size = page.viewport_size
    page.set_viewport_size({**size, "height": 330})  # as if the parse were long
    page.keyboard.type("t")
    expect(page.locator("[data-part=answer]")).to_be_in_viewport()
    page.keyboard.press("Escape")
    page.set_viewport_size(size)
    page.keyboard.type("t2\nfood\nrfood\n2\nrdescriptor\nini\na")  # without waiting for any edit
    expect(card).to_have_attribute("data-question", "Why coffee?")
    [frame] = corrections.parses_by("Keys")[text].frames
    roles = [role.name for role in (*frame.elements, *frame.unexpressed)]
    assert (frame.frame, frame.target_text(text), roles) == ("Food", "tea", ["Food", "Descriptor"])

    page.goto("/annotate?data=three&view=Agreement&on=Parses")
    expect(page.locator(".side-by-side mark").first).to_have_text("Food")
    press(page, "Take this one")
    expect(page.get_by_text("All are adjudicated")).to_be_visible()
    assert corrected_parses()[text].frames == (frame,)
