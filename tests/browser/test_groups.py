"""Reviewing a list's groups."""

import re

from playwright.sync_api import expect

from gestures import press, settle


def test_a_member_opens_in_compare_and_back_returns_to_the_groups(page):
    page.goto("/find")
    central, member = (page.locator(".dqi-member p").nth(place) for place in (0, 1))
    expect(central).to_contain_text("Group 1")
    settle(page)
    question = member.inner_text()
    page.get_by_test_id("stMain").get_by_role("button", name="Compare").first.click()
    second = page.get_by_role("textbox", name="Question 2")
    expect(second).not_to_have_value("")
    settle(page)
    assert question.startswith(second.input_value())

    press(page, "Back to the list")
    expect(member).to_have_text(question)
    expect(page).not_to_have_url(re.compile("view=Roles"))


def test_on_a_phone_a_members_buttons_go_under_its_question(page):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto("/find")
    button = page.get_by_role("button", name="Not the same").first
    button.wait_for()
    settle(page)
    question = page.locator(".dqi-member").nth(1).bounding_box()
    assert button.bounding_box()["y"] >= question["y"] + question["height"] - 1


def test_a_double_click_on_join_is_one_action_that_undo_reverses(page):
    page.goto("/find")
    summary = page.get_by_text("questions have a duplicate")
    before = summary.inner_text()
    settle(page)
    page.get_by_role("button", name="Join").first.click()
    button = page.get_by_test_id("stPopoverBody").get_by_role("button", name="Join").first
    button.wait_for()
    settle(page)
    button.dblclick(delay=120)
    expect(summary).not_to_have_text(before)
    press(page, "Undo")
    expect(summary).to_have_text(before)
