"""Every view comes back: after a reload, after the browser's Back, and from a pair in Compare.

The pages, their views and their controls are all found here, so new ones are covered.
"""

import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import parse_qs, urlparse

import pandas as pd
import pytest
from playwright.sync_api import Error as PlaywrightError
from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

from builders import shopping_pairs
from dqi_core.pairs.reading import read_pairs
from dqi_core.workspace import collections
from dqi_core.workspace.datasets import import_pairs
from gestures import choose, open_page, press, settle

PAGES = sorted(path.stem for path in Path(__file__).parents[2].glob("pages/[a-z]*.py"))
# Fields of a form that is being filled in. They are no part of the view.
DRAFTS = {"Who", "How many, from the top of the queue", "Overlap", "Name", "Whose work it is"}
DRAFTS |= {"Note", "Error cause", "Codes"}  # these save at once
WORDS = "stamps"  # typed into every box, and in many of the pairs
NOT_CHOSEN = "[aria-checked=false], [aria-pressed=false], [aria-selected=false]"
NO_OPTION = re.compile("Select all|^No (results|options)")
LINK = "data=tour&preset=paper"
MORE_IN_LINK = {"learn": "&step=frame-matching", "behaviour": "&suite=Collection:+tour+one"}


@pytest.fixture(scope="module", autouse=True)
def tour(server, home):
    """A small data set in which every page has something to show, and two collections."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DQI_HOME", str(home))
        sales = [
            (f"Who sold {n} {WORDS} to Ann?", f"Who did Ann buy {n} {WORDS} from?", n % 2)
            for n in range(8)
        ]
        pairs = pd.concat(
            [shopping_pairs(32), pd.DataFrame(sales, columns=["question1", "question2", "label"])]
        )
        pairs.to_csv(home / "tour.csv", index=False)
        import_pairs(read_pairs(home / "tour.csv"), "tour", source="tour.csv", replace=False)
        for name in ("tour one", "tour two"):
            collections.collect(name, sales)


@pytest.fixture(autouse=True)
def eyes(page):
    page.add_init_script(path=Path(__file__).with_name("views.js"))


def view_of(page):
    """What the page shows, once that has stopped changing."""
    last = None
    for _ in range(100):
        settle(page)
        page.wait_for_function(
            "!document.querySelector('[data-testid=stSkeleton], [data-stale=true]')"
        )
        with suppress(PlaywrightTimeout):  # a grid that is empty or hidden never has cells
            page.wait_for_function("gridsAreDrawn()", timeout=4_000)
        if (now := page.evaluate("seeView()")) == last and now:
            return now
        last = now
        page.wait_for_timeout(100)
    raise AssertionError("The page keeps changing")


def expect_view(page, wanted, after):
    for _ in range(30):  # a grid draws its cells a moment after the run has ended
        settle(page)
        if page.evaluate("seeView()") == wanted:
            return
        page.wait_for_timeout(150)
    assert view_of(page) == wanted, f"{page.url} differs after {after}"


def controls_in(page):
    settle(page)
    return page.evaluate("findControls()")


def move(page, control, kind):
    """Give a control another value, as a visitor would. Returns whether it surely has one."""
    if kind in ("stSelectbox", "stMultiSelect"):
        return choose_another(page, control.get_by_role("combobox"), many=kind == "stMultiSelect")
    if kind == "stPlotlyChart":
        return click_a_mark(page, control)
    if kind == "stSlider":
        control.get_by_role("slider").first.press("ArrowRight")
    elif kind == "stCheckbox":
        control.locator("label").first.click()
    elif kind in ("stTextInput", "stNumberInput"):
        box = control.locator("input")
        box.fill(WORDS if kind == "stTextInput" else str(float(box.get_attribute("min")) + 1))
        box.press("Enter")
    elif kind == "stDataFrame":
        sorts = "matrix" not in control.get_attribute("data-control")  # its headings sort nothing
        click_in_grid(control, y=16)
        return sorts
    elif kind == "stPagination":
        control.get_by_role("button", name="Page 2", exact=True).click()
    else:
        if not control.locator(NOT_CHOSEN).count():
            return False
        control.locator(NOT_CHOSEN).first.click()
    return True


def choose_another(page, box, *, many):
    if box.is_disabled():
        return False
    listbox = page.locator("[role=listbox]:not(.frames)")  # the parse card has a list of its own
    options = listbox.locator("[role=option]:not([aria-selected=true], [aria-disabled=true])")
    options = options.filter(has_not_text=NO_OPTION)
    for _ in range(8):  # the list closes if the page is still scrolling
        box.click()
        with suppress(PlaywrightTimeout):
            listbox.wait_for(timeout=8_000)
            if found := bool(options.count()):
                options.last.click(timeout=8_000)
            if many or not found:
                page.keyboard.press("Escape")
            return found
        box.blur()
    raise AssertionError("The list does not open")


def click_in_grid(grid, y):
    scroller = grid.locator(".dvn-scroller")
    scroller.hover(position={"x": 28, "y": y})
    scroller.click(position={"x": 30, "y": y}, delay=60)


def click_a_mark(page, chart):
    view_of(page)
    controls_in(page)  # a chart that was drawn again has lost its name
    if (marks := chart.locator(".point")).count():
        with suppress(PlaywrightError):  # not every mark can be pointed at
            chart.scroll_into_view_if_needed(timeout=2_000)
            marks.first.hover(force=True, timeout=2_000)
            chart.locator(".hovertext").first.wait_for(timeout=2_000)
            page.mouse.down()
            page.mouse.up()
    return False


def move_everything(page, done):
    """Move each control that is not yet `done`, and click each table's first row."""
    before = view_of(page)
    while name := next((name for name in controls_in(page) if name not in done), None):
        had = controls_in(page)
        kind, label = had[name]
        done.add(name)
        if label in DRAFTS:
            continue
        control, address = page.locator(f"[data-control='{name}']").last, page.url
        chooses_a_row = kind == "stDataFrame" and not lists_pairs(control)
        if move(page, control, kind):
            expect(page, f"{name} is not in the URL").not_to_have_url(address)
        if chooses_a_row:
            view_of(page)
            controls_in(page)
            click_in_grid(control, y=50)
        after = view_of(page)
        # Where a choice hides other controls, as a filter that leaves no pair does, go back.
        if page.url != address and had.keys() - controls_in(page).keys() - {name}:
            while page.url != address:
                page.go_back()
                settle(page)
            expect_view(page, before, f"Back from {name}")
        else:
            before = after


def open_a_pair(page):
    """Open a pair in Compare in the first way that the page offers. Returns whether it has one."""
    main = page.get_by_test_id("stMain")
    buttons = main.get_by_role("button", name=re.compile("Compare$")).or_(
        main.locator("[class*=st-key-open_] button:visible")
    )
    lists = [grid for grid in main.get_by_test_id("stDataFrame").all() if lists_pairs(grid)]
    if lists:
        click_in_grid(lists[0], y=50)
    elif buttons.count():
        buttons.first.click()
    return bool(lists or buttons.count())


def lists_pairs(grid):
    return bool(grid.evaluate("grid => listsPairs(grid)"))


def expect_it_to_come_back(page):
    view = view_of(page)
    page.reload()
    expect(page.get_by_test_id("stSidebar")).to_contain_text("Data set")
    expect_view(page, view, "a reload")
    if open_a_pair(page):
        press(page, "Back to the list")
        expect(page.get_by_role("button", name="Back to the list")).to_have_count(0)
        expect_view(page, view, "Back to the list")


@pytest.mark.parametrize("name", PAGES)
def test_every_control_of_every_view_comes_back(page, address, name):
    page.context.add_cookies([{"name": "dqi_annotator", "value": "Tourist", "url": address}])
    page.goto(f"/{name}?{LINK}{MORE_IN_LINK.get(name, '')}")
    expect(page.get_by_test_id("stSidebar")).to_contain_text("Data set")
    view_of(page)
    done, switch = {"view"}, page.locator(".st-key-view button")
    for number in range(max(switch.count(), 1)):
        if number:
            switch.nth(number).click()
        moved_before = len(done)
        move_everything(page, done)
        if number < 2 or len(done) > moved_before:  # a reload takes seconds
            expect_it_to_come_back(page)


def test_the_sidebar_and_alpha_go_from_page_to_page_and_nothing_else_does(page):
    page.goto(f"/threshold?{LINK}&alpha=0.35&precision=50")
    press(page, "Use it")
    for fold in page.get_by_test_id("stSidebar").locator("summary").all():
        fold.click()
    choose(page, "Labels", "merged")
    choose(page, "Split", "train")
    move(page, page.locator(".st-key-corrections"), "stCheckbox")
    expect_it_to_come_back(page)
    shared = parameters(page)
    assert shared.pop("precision") and {"alpha", "threshold", "labels", "split"} < shared.keys()
    open_page(page, "Evaluate", "Slices")
    page.locator(".st-key-view").get_by_text("Tags").click()
    open_page(page, "Evaluate", "Overlap")
    expect(page.get_by_text("Click a bar or a point")).to_be_visible()
    expect_it_to_come_back(page)
    assert parameters(page) == shared


def parameters(page):
    settle(page)
    return parse_qs(urlparse(page.url).query)
