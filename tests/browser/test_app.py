import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

import dqi_core
from dqi_core.drawing.symbols import plain_probability
from dqi_core.workspace.datasets import pairs_of
from gestures import choose, click_first_row, fill, open_page

PAGES = {
    "errors": "The ensemble is wrong on",
    "browse": "320 pairs. Click one",
    "ensemble": "alone, the blend fixes",
    "overlap": "Click a bar or a point",
    "frames": "Pairs with this frame",
    "frames?view=Overview": "Include function words",
    "frames?view=Alternations": "Roles that hold the same filler:",
    "slices?view=Tags": "Click a slice",
    "threshold": "The pairs nearest the threshold",
    "errors?view=Labels+that+look+wrong": "sure of the other label",
    "errors?data=three&view=What+moves+the+frame+model": "summed over 3 pairs",
    "models": "Click a model for its card",
    "models?view=The+papers%27+tables": "share no question with train",
    "?view=What+if…": "Drop a role",
    "?view=What+decided+it&probe=Word+importance": "holds the pair together",
    "?preset=quora&view=What+decided+it&probe=Attention": "Question 1 runs down",
    "?view=What+decided+it&probe=Nearest+training+pairs": "by the words that they share",
    "?view=What+decided+it": "starts every pair at",
}


@pytest.mark.parametrize(("link", "text"), PAGES.items())
def test_each_page_opens_by_its_link(page, link, text):
    page.goto(f"/{link}")
    expect(page.get_by_text(text).first).to_be_visible()
    expect(page.get_by_test_id("stSidebar")).to_contain_text("Data set")


def test_typing_a_pair_and_moving_alpha(page):
    first, second = "Why do cats hate dogs?", "Why do dogs hate cats?"
    expected = dqi_core.compare(first, second, preset="quora")
    assert f"{expected.p:.2f}" != f"{expected.p_neural:.2f}"
    page.goto("/?preset=quora")
    fill(page, "Question 1", first)
    fill(page, "Question 2", second)
    expect(page.locator(".dqi-frames").last).to_contain_text("cats")
    expect(page.locator(".dqi-verdict .p")).to_have_text(f"◆ P = {plain_probability(expected.p)}")

    page.get_by_role("slider", name=re.compile("^α")).press("End")
    expect(page.locator(".dqi-verdict .p")).to_have_text(
        f"◆ P = {plain_probability(expected.p_neural)}"
    )
    page.reload()
    expect(page.locator(".dqi-verdict .p")).to_have_text(
        f"◆ P = {plain_probability(expected.p_neural)}"
    )
    open_page(page, "Evaluate", "Ensemble")
    expect(page.get_by_text("Ensemble at α = 1.00")).to_be_visible()
    page.get_by_role("link", name="Compare").click()
    expect(page.locator(".dqi-verdict .p")).to_have_text(
        f"◆ P = {plain_probability(expected.p_neural)}"
    )


def test_a_preset_brings_its_own_models_and_alpha(page):
    page.goto("/?preset=quora&alpha=0.2")
    expect(page.locator(".dqi-verdict")).to_contain_text("cross-encoder")
    choose(page, "Preset", "paper")
    expect(page.locator(".dqi-verdict")).to_contain_text("blstm")
    open_page(page, "Evaluate", "Ensemble")
    expect(page.get_by_text("Ensemble at α = 0.50")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Ensemble at α = 0.50")).to_be_visible()


def test_a_link_that_names_two_models_opens_at_their_alpha(page):
    page.goto("/ensemble?gbdt=frame-gbdt&neural=blstm")
    expect(page.get_by_text("Ensemble at α = 0.50")).to_be_visible()


def test_the_papers_pair_fits_the_window_and_has_the_papers_parse(page):
    page.goto("/")
    expect(page.locator(".dqi-frames").last).to_be_in_viewport(ratio=1)
    page.get_by_text("The paper's parse", exact=True).click()
    expect(page.locator(".dqi-frames")).to_have_count(4)
    page.get_by_text("Mᴿ and Mᴸ").click()
    expect(page.get_by_role("cell", name="1.67")).to_be_visible()
    page.goto("/?" + urlencode({"paper": "true", "view": "Mᴿ and Mᴸ", "b": 0.5}))
    expect(page.get_by_role("cell", name="1.17")).to_be_visible()


def test_a_row_opens_in_compare_and_steps_through_its_list(page):
    examples = pairs_of("examples")
    questions = examples.loc[examples["shows"] == "negation", "question1"].tolist()
    page.goto("/browse?" + urlencode({"column": "shows: negation", "alpha": 0.3}))
    expect(page.get_by_text(f"{len(questions)} pairs. Click one")).to_be_visible()
    click_first_row(page)
    expect(page.get_by_role("textbox", name="Question 1")).to_have_value(questions[0])
    page.get_by_role("button", name="Next").click()
    expect(page.get_by_role("textbox", name="Question 1")).to_have_value(questions[1])
    expect(page).to_have_url(re.compile(r"(?=.*alpha=0\.3)(?=.*q1=)"))
    open_page(page, "Explore", "Browse")
    expect(page.get_by_text(f"{len(questions)} pairs. Click one")).to_be_visible()


def test_finding_a_frame_by_a_word_and_from_the_overview(page):
    page.goto("/frames")
    fill(page, "Search for a frame", "buy")
    expect(page.locator(".dqi-heading")).to_have_text("Commerce_buy")
    page.get_by_text("Overview", exact=True).click()
    expect(page.get_by_text("Include function words")).to_be_visible()
    click_first_row(page)
    expect(page.get_by_text("How it matches")).to_be_visible()
    expect(page.locator(".dqi-heading")).not_to_have_text("Commerce_buy")


def test_a_question_stays_text(page):
    first = "Why did they buy <b>$5</b> :red[x] ![a](http://example.invalid/b.png) for $100?"
    page.goto("/?" + urlencode({"q1": first, "q2": "Why did they buy <img src=x>?"}))
    page.get_by_text("Full tables").click()
    expect(page.locator(".dqi-frames")).to_have_count(2)
    words = "".join(page.locator(".dqi-frames").first.locator("tbody th").all_inner_texts())
    assert words == first.replace(" ", "")
    assert page.get_by_test_id("stMain").locator("img").count() == 0


def test_an_empty_question_gets_a_message(page):
    page.goto("/")
    fill(page, "Question 2", " ")
    expect(page.locator(".dqi-error")).to_contain_text("Question 2 is empty")


@pytest.mark.parametrize(
    ("link", "text"),
    [
        ("?q1=%3F%3F%3F&q2=😀", "Neither question looks like English"),
        ("ensemble?data=unlabelled", "This page needs labels"),
        ("overlap?data=unlabelled&beside=frameless", "no labels to measure against"),
        ("frames?data=unlabelled&view=Overview", "Include function words"),
        ("frames?data=frameless&view=Overview", "Include function words"),
        ("frames?data=frameless&view=Alternations", "No pair here"),
        ("ensemble?data=frameless", "alone, the blend fixes"),
        ("slices?data=unlabelled", "This page needs labels"),
        ("slices?data=three", "So few pairs seldom show one"),
        ("slices?data=frameless&view=Tags", "Click a slice"),
        ("threshold?data=frameless", "The curves need both labels"),
        ("threshold?data=three", "The threshold for a precision"),
        ("ensemble?data=three&view=Side+by+side", "that could be chance"),
        ("ensemble?data=three&model=blstm", "measured on the same pairs"),
        ("annotate?data=unlabelled&view=Agreement", "Nobody has labelled"),
        ("browse?data=frameless", "1 row that cannot be scored"),
        ("errors?data=frameless&split=dev", "There is no pair to show"),
    ],
)
def test_odd_data_gets_a_helpful_page(page, link, text):
    page.goto(f"/{link}")
    expect(page.get_by_text(text).first).to_be_visible()
