import re

from playwright.sync_api import expect

from dqi_core.evaluation.saved_slices import saved_slices
from dqi_core.workspace.datasets import pairs_of
from gestures import choose, click_mark, open_page, press, settle


def move_the_threshold_to_one(page):
    settle(page)
    page.get_by_role("slider", name="Threshold").press("End")
    expect(page.get_by_text("no such pairs")).to_be_visible()


def test_from_an_upload_to_a_kept_slice_and_a_report(page, tmp_path):
    pairs = pairs_of("shopping")
    wrong = (pairs["question1"] + pairs["question2"]).str.contains("paint")
    scores = pairs[["question1", "question2"]].assign(probability=(pairs["label"] != wrong) * 0.9)
    scores.to_csv(tmp_path / "mine.csv", index=False)
    page.goto("/models?data=shopping&view=Add+your+own")
    page.locator("input[type=file]").set_input_files(tmp_path / "mine.csv")
    expect(page.get_by_test_id("stFileUploader")).to_contain_text("KB")
    settle(page)
    page.get_by_role("button", name="Add", exact=True).click()
    press(page, "Find its weak spots")
    expect(page.get_by_text(re.compile("^mine is wrong on .* the word “paint”"))).to_be_visible()

    press(page, "Keep as a slice")
    page.get_by_role("button", name="Keep", exact=True).click()
    expect(page.get_by_text("The slice is on Slices")).to_be_visible()
    assert saved_slices("shopping")["has the word “paint”"].traits == ("word:paint",)
    page.keyboard.press("Escape")
    with page.expect_download() as download:
        press(page, "Report")
    download.value.save_as(tmp_path / "report.html")
    page.get_by_role("link", name="Compare").click()
    expect(page.get_by_text("mine has no prediction for this pair")).to_be_visible()

    report = page.context.browser.new_page(offline=True)
    report.goto((tmp_path / "report.html").as_uri())
    expect(report.get_by_role("heading", name="Saved slices")).to_be_visible()
    expect(report.locator(".js-plotly-plot .point").first).to_be_attached()
    report.close()


def test_training_from_the_page(page):
    page.goto("/models?data=shopping&view=Train")
    choose(page, "Kind", "bm25")
    expect(page.get_by_role("textbox", name="Name")).to_have_value("bm25-shopping")
    press(page, "Start training")
    expect(page.get_by_text("Done. The model is under Cards")).to_be_visible()
    page.get_by_text("Custom").click()
    choose(page, "Or one model alone", "bm25-shopping")
    expect(page).to_have_url(re.compile("model=bm25-shopping"))


def test_clicks_on_charts_list_pairs_and_the_threshold_holds_on_other_pages(page):
    page.goto("/ensemble?view=Side+by+side")
    click_mark(page, 0, 0)
    expect(page.get_by_text("Only", exact=False).filter(has_text="is right")).to_have_count(0)
    expect(page.get_by_text("Click one to open it in Compare")).to_be_visible()

    open_page(page, "Evaluate", "Threshold")
    expect(page.get_by_text("The pairs nearest the threshold")).to_be_visible()
    click_mark(page, 2, 0)
    expect(page.get_by_text("The pairs with P from 0.0 to 0.1")).to_be_visible()
    click_mark(page, 1, 60)
    expect(page).to_have_url(re.compile(r"threshold=0\.\d"))
    move_the_threshold_to_one(page)
    click_mark(page, 1, 60)  # the same point again
    expect(page).to_have_url(re.compile(r"threshold=0\.\d"))
    move_the_threshold_to_one(page)
    open_page(page, "Evaluate", "Errors")
    duplicates = pairs_of("examples")["label"].sum()
    expect(page.get_by_text(f"is wrong on {duplicates} of 320")).to_be_visible()
