"""Times in a real browser, from the key or click to the painted answer."""

import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import Locator, Page, sync_playwright

from benchmarks.processes import command
from benchmarks.ratios import waits
from benchmarks.server import serving
from benchmarks.setting import Figures, Setting

_REPEATS = 7
_STOPWATCH = Path(__file__).with_name("stopwatch.js").read_text(encoding="utf-8")
_CAPTIONS = "[data-testid=stMain] [data-testid=stCaptionContainer]"
_PARSES = ".dqi-frames, .dqi-inline"  # long questions are marked in their lines, not in tables
_PAGES_WITH_ALPHA = "overview ensemble threshold overlap errors slices browse frames".split()
_WORDS = "india money learn life phone water movie weight english".split()
_TOOLS = "kettle ladder violin tractor lantern compass hammock piano canoe".split()


def start(setting: Setting) -> Figures:
    def seconds_of_help() -> float:
        begun = time.perf_counter()
        subprocess.run(command("--help"), capture_output=True, check=True)
        return time.perf_counter() - begun

    def seconds_to_the_verdict(code: Path) -> float:
        with _browser() as page:
            begun = time.perf_counter()
            with serving(setting.empty_home(), code=code) as (address, _):
                page.goto(f"http://{address}")
                page.wait_for_selector(".dqi-frames")
                return time.perf_counter() - begun

    yield "`dqi --help`", f"{median(seconds_of_help() for _ in range(_REPEATS)):.2f} s"
    turns = [list(map(seconds_to_the_verdict, setting.checkouts())) for _ in range(3)]
    yield "The first verdict after `dqi app`", waits(*map(median, zip(*turns, strict=True)))


def typed_pair(setting: Setting) -> Figures:
    questions = [f"Where can I buy a used {tool} for my brother in Lisbon?" for tool in _TOOLS]

    def seconds(code: Path) -> float:
        with serving(setting.empty_home(), code=code) as (address, _), _browser() as page:
            page.goto(f"http://{address}")
            box = page.get_by_role("textbox", name="Question 2")
            return _entered(page, box, questions, _PARSES, whole=False) / 1000

    yield "A typed pair, to its verdict on screen", waits(*map(seconds, setting.checkouts()))


def sliders(setting: Setting) -> Figures:
    large, small = setting.large, setting.small
    with serving(setting.home) as (address, _), _browser() as page:
        for name, count in [("ensemble", small), *((name, large) for name in _PAGES_WITH_ALPHA)]:
            _visit(page, address, count, f"{name}?")
            alpha = _moved(page, "α")
            cut = _moved(page, "Threshold") if name == "threshold" else _typed_threshold(page)
            yield (
                f"Changing α; the threshold, on {name.title()}, {count:,} pairs",
                f"{alpha} ms; {cut} ms",
            )


def interaction(setting: Setting) -> Figures:
    with serving(setting.home) as (address, memory), _browser() as page:
        visit = partial(_visit, page, address, setting.large)
        page.goto(f"http://{address}/?data={setting.large}&split=all")
        page.get_by_role("button", name="Examples").click()
        page.get_by_text("Any pair of the data set").click()
        following = page.get_by_role("button", name="Next")
        waited = _timed(page, _PARSES, lambda _: following.click(), whole=False)
        yield "The next pair", f"{waited} ms"

        visit("browse?")
        search = page.get_by_role("textbox", name="Search")
        waited = _entered(page, search, _WORDS, _CAPTIONS)
        yield "A search", f"{waited} ms"
        visit("browse?tags=entity+differs&")
        overlap = page.get_by_role("slider", name="Word overlap rate").first
        waited = _timed(page, _CAPTIONS, lambda _: overlap.press("ArrowRight"))
        yield "A filter", f"{waited} ms"

        visit("annotate?")
        page.get_by_role("textbox", name="Your name").fill("Benchmark")
        page.get_by_role("button", name="Start").click()
        page.wait_for_selector(".card")
        card = "[data-testid=stBidiComponentIsolated]"
        waited = _timed(page, card, lambda _: page.keyboard.press("d"))
        yield "A label", f"{waited} ms"

        for link in ("overlap?", "errors?", "slices?", "frames?", "frames?view=Alternations&"):
            begun = time.perf_counter()
            visit(link)
            yield f"Opening /{link[:-1]} the first time", f"{time.perf_counter() - begun:.0f} s"
        yield "The app's memory, after all of these", str(memory)


def _visit(page: Page, address: str, count: int, link: str) -> None:
    page.goto(f"http://{address}/{link}data={count}&split=all&gbdt=first&neural=second")
    page.wait_for_selector("[data-testid=stMain] h1")
    _settle(page)


def _moved(page: Page, name: str) -> int:
    slider = page.get_by_role("slider", name=name)
    return _timed(page, None, lambda n: slider.press("PageDown" if n % 2 else "PageUp"))


def _typed_threshold(page: Page) -> int:
    page.get_by_text("Threshold, labels, parses").click()
    box = page.get_by_role("spinbutton", name="Threshold")
    return _entered(page, box, [f"0.{41 + turn}" for turn in range(_REPEATS + 1)], None)


def _entered(
    page: Page, box: Locator, texts: list[str], selector: str | None, *, whole: bool = True
) -> int:
    return _timed(
        page, selector, lambda _: box.press("Enter"), lambda n: box.fill(texts[n]), whole=whole
    )


def _timed(
    page: Page,
    selector: str | None,
    act: Callable[[int], None],
    prepare: Callable[[int], None] = lambda _: None,
    *,
    whole: bool = True,
) -> int:
    """The median in milliseconds, after one turn to warm up.

    stopwatch.js explains `selector` and `whole`.
    """
    times = []
    for turn in range(_REPEATS + 1):
        page.wait_for_selector(selector or "body", state="attached")
        _settle(page)
        prepare(turn)
        page.evaluate(_STOPWATCH, [selector, whole])
        act(turn)
        times.append(page.evaluate("window.timed"))
        assert times[-1], f"{selector} did not change"
    return int(median(times[1:]))


def _settle(page: Page) -> None:
    page.wait_for_selector("[data-test-script-state=notRunning]")
    page.wait_for_timeout(700)
    assert not page.get_by_test_id("stException").count()


@contextmanager
def _browser() -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu"]
        )
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.set_default_timeout(120_000)
        yield page
