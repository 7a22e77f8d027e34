"""The view: the parameters that say what a page shows. The URL always has them.

A link, a reload, the browser's Back and "Back to the list" each hand over a whole view, so a page
that draws from the view alone comes back the same. `controls` has the controls that show and set a
parameter. For a click on a chart or a button, use `put` and `get`.

The session holds the view and the address bar copies it. The other way round, the second of two
quick actions would arrive with the address from before the first, and undo it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NoReturn
from urllib.parse import parse_qs, urlencode

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from dqi_core.base.paths import app_folder

# The sidebar's parameters and α go from page to page. All others stay with their page.
SHARED = frozenset(
    "data split preset adapted gbdt neural model threshold labels parses corrections alpha".split()
)

Parameters = dict[str, list[str]]


@dataclass
class _View:
    """What one visitor is looking at."""

    page: str = ""
    parameters: Parameters = field(default_factory=dict)
    followed: dict[str, object] = field(default_factory=dict)  # see `reset_on_change`
    last_seen: dict[str, Parameters] = field(default_factory=dict)  # by page
    arrivals: int = 0


def arrive_at(page: str) -> bool:
    """Begin a run of the page whose script has that name. Returns whether it has just opened."""
    view = _view()
    in_url = {key: st.query_params.get_all(key) for key in st.query_params}
    opened = page != view.page
    if not view.page or _is_back_or_forward():
        _open(page, in_url)
    elif opened:  # by the menu, which empties the URL, or by a page's link
        _open(page, _shared(view.parameters) | (in_url or _as_it_was_left(page)))
    _show_in_address_bar()
    return opened


def current_page() -> str:
    """The name of the script of the page on show."""
    return _view().page


def arrivals() -> int:
    """How many views have been opened. In the key of a chart or a grid, it clears the selection."""
    return _view().arrivals


def get(key: str, default: str = "") -> str:
    """A parameter's text. Anyone can edit a link, so check it before use."""
    return (get_all(key) or [default])[-1]


def get_all(key: str) -> list[str]:
    """All the values of a parameter that can have several."""
    return _view().parameters.get(key, [])


def number(key: str, low: float, high: float) -> float | None:
    """A parameter as a number, or None unless it is one from `low` to `high`."""
    try:
        value = float(get(key))
    except ValueError:
        return None
    return value if low <= value <= high else None


def put(**values: object) -> None:
    """Set parameters to texts, numbers, truth values or lists of them. None removes one."""
    view = _view()
    if (changed := _with(view.parameters, values)) != view.parameters:
        view.parameters = changed
        if not _is_back_or_forward():  # a late callback must not overwrite the view that is coming
            _show_in_address_bar()


def reset_on_change(key: str, basis: object) -> None:
    """Remove a parameter when the visitor changes what it rests on, as a page number on its list.

    A view that arrives whole keeps it.
    """
    followed = _view().followed
    if followed.get(key, basis) != basis:
        put(**{key: None})
    followed[key] = basis


def go_to(page: str, **values: object) -> NoReturn:
    """Open a page with those parameters. Another page keeps only the shared ones of this view."""
    view = _view()
    kept = view.parameters if page == view.page else _shared(view.parameters)
    _switch(page, _with(kept, values), {k: v for k, v in view.followed.items() if k not in values})


def link(**changes: object) -> str:
    """The present view, with any changes, as a relative link that `open_link` takes."""
    return f"{current_page()}?{urlencode(_with(_view().parameters, changes), doseq=True)}"


def is_link(text: str) -> bool:
    """Whether the text is a link to one of our pages."""
    return text.partition("?")[0] in (path.stem for path in app_folder().glob("pages/[a-z]*.py"))


def open_link(link: str) -> NoReturn:
    """Open exactly the view of a link, for which `is_link` must hold."""
    page, _, query = link.partition("?")
    _switch(page, parse_qs(query, keep_blank_values=True), {})


def _switch(page: str, parameters: Parameters, followed: dict[str, object]) -> NoReturn:
    view = _view()
    view.parameters, view.followed = parameters, followed
    if page != view.page:
        st.switch_page(f"pages/{page}.py", query_params=parameters)
    view.arrivals += 1
    _show_in_address_bar()
    st.rerun()


def _open(page: str, parameters: Parameters) -> None:
    view = _view()
    goes_on = bool(view.page) and not _is_back_or_forward()
    view.followed = {k: v for k, v in view.followed.items() if goes_on and k in SHARED}
    view.page, view.parameters = page, parameters
    view.arrivals += 1


def _as_it_was_left(page: str) -> Parameters:
    """The page's own parameters from the last visit, unless they were for another data set."""
    view = _view()
    last = view.last_seen.get(page, {})
    if last.get("data") != view.parameters.get("data") and page != "compare":
        return {}
    return {key: values for key, values in last.items() if key not in SHARED}


def _view() -> _View:
    view: _View = st.session_state.setdefault("url", _View())
    return view


def _shared(parameters: Parameters) -> Parameters:
    return {key: values for key, values in parameters.items() if key in SHARED}


def _with(parameters: Parameters, values: Mapping[str, object]) -> Parameters:
    changed = parameters | {key: texts(value) for key, value in values.items()}
    return {key: spelt for key, spelt in changed.items() if spelt}


def texts(value: object) -> list[str]:
    """A value as the URL spells it."""
    if isinstance(value, list | tuple):
        return [text for item in value for text in texts(item)]
    if isinstance(value, bool):
        return ["true" if value else "false"]
    return [] if value is None else [str(value)]


def _show_in_address_bar() -> None:
    """assets/components/history.js makes one history entry of all that an action changes."""
    view = _view()
    view.last_seen[view.page] = view.parameters
    st.query_params.from_dict(view.parameters)


def _is_back_or_forward() -> bool:
    """Streamlit has no public way to tell. This is our only use of its internals, and is tested."""
    context = get_script_run_ctx()
    return bool(context and context.is_history_navigation)
