"""What the browser tests do again and again. Each waits on a condition, never for a time."""

from contextlib import suppress
from weakref import WeakSet

from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

_busy = WeakSet()  # the pages that have asked for a run which has not finished
_STILL = """element => new Promise(done => {
    let last, same = 0;
    const look = () => {
        const now = JSON.stringify(element.getBoundingClientRect());
        same = now === last ? same + 1 : 0;
        last = now;
        same < 5 ? requestAnimationFrame(look) : done();
    };
    look();
})"""


def watch_runs(page):
    """Follow the page's messages, so that `settle` knows of a run before the page shows it."""
    started = False

    def sent(frame):
        nonlocal started
        if BackMsg.FromString(frame).HasField("rerun_script"):
            started = False
            _busy.add(page)

    def received(frame):
        nonlocal started
        message = ForwardMsg.FromString(frame)
        started |= message.HasField("new_session")
        restarts = message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
        if started and message.HasField("script_finished") and not restarts:
            _busy.discard(page)

    def opened(socket):
        socket.on("framesent", sent)
        socket.on("framereceived", received)
        socket.on("close", lambda _: _busy.discard(page))

    page.on("websocket", opened)


def settle(page):
    """Wait until the run that the last gesture asked for has finished, and is on screen."""
    app = page.get_by_test_id("stApp")
    expect(app).to_have_attribute("data-test-script-state", "notRunning")
    for _ in range(10_000):
        if page not in _busy:
            break
        app.evaluate("() => new Promise(requestAnimationFrame)")  # lets the messages arrive
    assert page not in _busy, "the run did not finish"
    expect(app).to_have_attribute("data-test-script-state", "notRunning")


def fill(page, label, text):
    box = page.get_by_role("textbox", name=label)
    box.wait_for()
    settle(page)  # Enter does nothing in a form whose button is still to come
    box.fill(text)
    box.press("Enter")


def choose(page, label, text):
    """In a select box, by typing."""
    box = page.get_by_role("combobox", name=label).first
    option = page.get_by_role("option", name=text).first
    # The list closes if the box moves or is drawn again, as it does in an opening expander.
    for _ in range(8):
        settle(page)
        box.click()
        box.clear()
        box.fill(text)
        with suppress(PlaywrightTimeout):
            option.click(timeout=8_000)
            return
        box.blur()
    raise AssertionError(f"{label} does not offer {text}")


def open_page(page, menu, name):
    """Through a menu of the navigation at the top."""
    settle(page)
    page.get_by_test_id("stTopNavSection").filter(has_text=menu).first.click()
    page.get_by_test_id("stTopNavDropdownLink").filter(has_text=name).click()


def press(page, name):
    button = page.get_by_role("button", name=name).first
    button.wait_for()
    settle(page)  # or the button may be an earlier run's, which is about to be replaced
    button.click()


def click_first_row(page):
    grid = page.locator(".dvn-scroller").first
    _wait_until_still(page, grid)
    grid.hover(position={"x": 60, "y": 50})
    grid.click(position={"x": 62, "y": 52}, delay=100)


def click_mark(page, chart, mark):
    """Plotly listens on a layer above its marks, and takes a click only where it shows a label."""
    plot = page.locator(".js-plotly-plot").nth(chart)
    point = plot.locator(".scatterlayer .point").nth(mark)
    for _ in range(8):
        _wait_until_still(page, plot)
        page.mouse.move(0, 0)
        point.hover(force=True)
        with suppress(PlaywrightTimeout):
            plot.locator(".hovertext").first.wait_for(timeout=8_000)
            page.mouse.down()
            page.mouse.up()
            return
    raise AssertionError(f"Chart {chart} shows no label at mark {mark}")


def _wait_until_still(page, element):
    """The page may be scrolling to a list, and a click at a fixed place would then miss."""
    element.wait_for()
    settle(page)
    element.evaluate(_STILL)
    element.scroll_into_view_if_needed()
    element.evaluate(_STILL)
