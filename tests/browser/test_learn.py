import re

from playwright.sync_api import expect

from gestures import choose, fill, press, settle

SHOWS = [
    "The same question in other words",
    "their WOR is 0.88",
    "they differ in its Source",
    "The names add GPE",
    "The value is",
    "Its frames in question 1",
    "starts every pair at",
    "Only the neural model sees it",
    "“after” is nearer to “before”",
    "the verdict turns at α",
    "Source and Goal have changed places",
    "One situation from its two sides",
    "the roles are reversed",
    "Fool both",
]


def test_the_whole_lesson(page):
    page.goto("/learn")
    for number, text in enumerate(SHOWS, start=1):
        expect(page.get_by_role("heading", name=re.compile(rf"^{number}\. "))).to_be_visible()
        expect(page.get_by_text(text).first).to_be_visible()
        settle(page)
        assert page.get_by_test_id("stException").count() == 0
        if number < len(SHOWS):
            press(page, "Next")
    expect(page).to_have_url(re.compile("step=challenge"))

    page.get_by_text("They are not").click()
    expect(page.locator(".dqi-verdict")).to_be_visible()
    fill(page, "Question 1", "How do I travel from Paris to Rome?")
    expect(page.locator(".dqi-verdict")).to_have_count(0)  # the answer was for the other pair


def test_the_students_pair_goes_through_the_steps_without_the_examples_remarks(page):
    page.goto("/learn?step=entities")
    fill(page, "Question 1", "Why is ice cold?")
    fill(page, "Question 2", "???")
    expect(page.get_by_text("The parser finds no name here")).to_be_visible()
    choose(page, "Step", "8. The neural model")
    expect(page.get_by_text("the nearest embeddings")).to_be_visible()
    expect(page.get_by_role("textbox", name="Question 1")).to_have_value("Why is ice cold?")
    expect(page.get_by_text("Only the neural model sees it")).to_have_count(0)
    press(page, "Return to the examples")
    expect(page.get_by_text("Only the neural model sees it")).to_be_visible()


def test_the_lower_next_opens_a_step_at_its_title_on_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 700})
    page.goto("/learn?step=frame-matching")
    expect(page.get_by_text("The value is")).to_be_visible()
    settle(page)
    page.locator(".st-key-Next_foot button:visible").click()
    expect(page.get_by_text("Its frames in question 1")).to_be_visible()
    expect(page.get_by_role("heading", name="6. Matching words")).to_be_in_viewport(ratio=1)
