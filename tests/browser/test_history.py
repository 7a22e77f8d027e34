"""One action makes one history entry, and the URL holds the whole view."""

import re
from itertools import combinations
from urllib.parse import parse_qs, urlencode, urlparse

import pandas as pd
import pytest
from playwright.sync_api import expect

from dqi_core.workspace.datasets import own_datasets
from gestures import choose, click_first_row, press, settle


@pytest.fixture
def listed(dqi, tmp_path):
    """300 pairs with two tables of predictions, so that little has to be parsed or scored."""
    link = {"data": "listed", "gbdt": "left", "neural": "right"}
    if "listed" in own_datasets():  # the tests share the server's workspace
        return link
    questions = [f"Who sold mill {number}?" for number in range(25)]
    table = pd.DataFrame(combinations(questions, 2), columns=["question1", "question2"])
    table.assign(label=1).to_csv(tmp_path / "pairs.csv", index=False)
    table.assign(probability=table.index / 1000).to_csv(tmp_path / "scores.csv", index=False)
    assert not dqi("import", tmp_path / "pairs.csv", "--name", "listed").failure
    for name in ("left", "right"):
        added = dqi(
            "predictions", "add", tmp_path / "scores.csv", "--data", "listed", "--name", name
        )
        assert not added.failure
    return link


def box(page, number):
    return page.get_by_role("textbox", name=f"Question {number}")


def pair(page):
    settle(page)
    return box(page, 1).input_value(), box(page, 2).input_value()


def expect_pair(page, questions):
    for number, question in enumerate(questions, start=1):
        expect(box(page, number)).to_have_value(question)
    settle(page)


def link(page):
    settle(page)
    return {name: value for name, [value] in parse_qs(urlparse(page.url).query).items()}


def test_back_retraces_a_walk_from_a_list_through_compare(page, listed):
    view = {**listed, "alpha": "0.25", "sort": "P"}
    page.goto("/browse?" + urlencode(view))
    view["pairs_page"] = "3"
    page.get_by_role("button", name="Page 3").click()
    expect(page).to_have_url(re.compile("pairs_page=3"))
    assert link(page) == view
    entries, walk = page.evaluate("history.length"), []
    click_first_row(page)
    for number in (201, 202, 203):
        expect(page.get_by_text(f"Pair {number} of")).to_be_visible()
        walk.append(pair(page))
        assert (link(page)["q1"], link(page)["q2"]) == walk[-1]
        press(page, "Next" if number < 203 else "⇄")
    expect_pair(page, walk[-1][::-1])
    assert page.evaluate("history.length") == entries + 4

    for number in (203, 202, 201):
        page.go_back()
        expect_pair(page, walk.pop())
        expect(page.get_by_text(f"Pair {number} of")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("button", name="Page 3")).to_have_attribute("aria-current", "page")
    assert link(page) == view

    page.go_forward()
    expect(page.get_by_text("Pair 201 of")).to_be_visible()
    settle(page)
    press(page, "Back to the list")
    expect(page.get_by_role("button", name="Page 3")).to_have_attribute("aria-current", "page")
    assert link(page) == view
    choose(page, "Order", "falling")
    expect(page.get_by_role("button", name="Page 1")).to_have_attribute("aria-current", "page")
    assert "pairs_page" not in link(page)
    page.go_back()
    expect(page.get_by_role("button", name="Page 3")).to_have_attribute("aria-current", "page")
    assert link(page) == view


def test_a_link_to_frames_names_the_frame_on_show(page):
    page.goto("/frames?data=three&preset=paper")
    expect(page).to_have_url(re.compile("frame="))
    expect(page.locator(".st-key-frame input")).to_have_value(link(page)["frame"])


def test_next_and_the_download_follow_a_sort_by_a_heading(page, listed):
    page.goto("/browse?" + urlencode(listed | {"pairs_sort": ["p", "falling"]}, doseq=True))
    with page.expect_download() as download:
        press(page, "CSV")
    rows = pd.read_csv(download.value.path())
    assert rows["p"].is_monotonic_decreasing
    click_first_row(page)
    expect(page.get_by_text("Pair 1 of 300")).to_be_visible()  # Browse has a "Next page" too
    press(page, "Next")
    expect_pair(page, rows.iloc[1, :2])
    page.reload()
    expect(page.get_by_text("Pair 2 of 300")).to_be_visible()


def test_compare_also_opens_under_its_name(page):
    page.goto("/compare?q1=Who+won%3F")
    expect(box(page, 1)).to_have_value("Who won?")
    expect(page.get_by_text("Page not found")).to_have_count(0)
