"""The workbench's navigation. Start it with `dqi app`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.requests import Request
from starlette.responses import RedirectResponse
from starlette.routing import Route

from dqi_core.base import front_end
from dqi_core.base.paths import assets
from pages.parts.shell.page import run_page
from pages.parts.shell.warm_up import start_warming_up, wait_for_imports

_HOME = "compare"


def main() -> None:
    front_end.use("page")
    wait_for_imports()
    icon = str(assets() / "icon.svg")  # a Material icon here would be fetched from Google
    st.set_page_config(page_icon=icon, layout="wide", initial_sidebar_state=270)
    st.logo(assets() / "logo.svg", size="large", icon_image=icon)
    page = st.navigation(_menus(), position="top")
    run_page(page.url_path or _HOME, page.run)


def _menus() -> dict[str, list["st.Page"]]:
    """A line for each script in pages/. Those under "" stand alone, before the menus."""
    return {
        "": [
            _page("compare", "compare_arrows"),
            _page("find", "manage_search"),
        ],
        "Explore": [
            _page("browse", "table_rows"),
            _page("frames", "account_tree"),
        ],
        "Evaluate": [
            _page("overview", "monitor_heart"),
            _page("ensemble", "tune"),
            _page("overlap", "bar_chart"),
            _page("errors", "error"),
            _page("slices", "troubleshoot"),
            _page("threshold", "linear_scale"),
            _page("behaviour", "checklist"),
        ],
        "Labelling": [
            _page("annotate", "edit_note", title="Label"),
            _page("collections", "bookmarks"),
        ],
        "Library": [
            _page("data", "database"),
            _page("models", "deployed_code"),
        ],
        "Learn": [
            _page("learn", "school", title="The lesson"),
        ],
    }


def _page(name: str, icon: str, *, title: str = "") -> "st.Page":
    icon = f":material/{icon}:"
    return st.Page(
        f"pages/{name}.py", title=title or name.title(), icon=icon, default=name == _HOME
    )


def _to_the_home_page(request: Request) -> RedirectResponse:
    """Streamlit serves the first page only at /, though people write /compare like the others."""
    return RedirectResponse(f"./?{request.url.query}")


@asynccontextmanager
async def _lifespan(app: object) -> AsyncIterator[None]:
    start_warming_up()
    yield


# Given a function, Streamlit ignores the pages folder, so a direct link also passes through here.
app = st.App(main, lifespan=_lifespan, routes=[Route(f"/{_HOME}", _to_the_home_page)])
