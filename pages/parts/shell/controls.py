"""The controls whose values are part of the view. One call declares a parameter and draws it.

Each takes its label, the parameter's name as `key`, and what values it may have. It returns the
view's value, or the default if the link has none or an impossible one. Other keywords go to
Streamlit's control. Use those directly only for a form that is being filled in.
"""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import streamlit as st

from pages.parts.shell import url

Value = TypeVar("Value")
Default = TypeVar("Default")
Number = TypeVar("Number", int, float)


def select(
    label: str,
    key: str,
    options: Iterable[Value],
    default: Value | None = None,
    *,
    pin: bool = False,
    **more: Any,
) -> Value:
    """A select box, by default on its first option.

    pin: Name even the default in the URL, because it depends on the data and may change.
    """
    options = list(options)
    default = options[0] if default is None else default
    value = _chosen(key, options, more, default)
    more |= {"options": options, "index": options.index(value)}
    return _draw(st.selectbox, label, key, value, default, pin=pin, **more)


def select_or_none(label: str, key: str, options: Iterable[Value], **more: Any) -> Value | None:
    """A select box that starts empty, and can be cleared."""
    options = list(options)
    value = _chosen(key, options, more, None)
    return _draw(st.selectbox, label, key, value, None, options=options, index=None, **more)


def select_many(label: str, key: str, options: Iterable[str], **more: Any) -> list[str]:
    """A box for any number of options, which starts with none."""
    options = list(options)
    value = [text for text in dict.fromkeys(url.get_all(key)) if text in options]
    return _draw(st.multiselect, label, key, value, [], options=options, **more)


def with_wanted(key: str, names: list[str]) -> list[str]:
    """A select box's options, and the name that the view asks for if that has gone.

    The page can then say so, where the box would silently choose its first.
    """
    wanted = url.get(key)
    return [*names, wanted] if wanted and wanted not in names else names


def switch(
    label: str,
    key: str,
    options: Iterable[str],
    default: str | None = None,
    *,
    pills: bool = False,
    pin: bool = False,
    **more: Any,
) -> str:
    """A row of buttons, of which one is always chosen. `pin` is as in `select`."""
    options = list(options)
    default = default or options[0]
    value = _chosen(key, options, more, default)
    more |= {"options": options, "default": value, "required": True}
    control = st.pills if pills else st.segmented_control
    return _draw(control, label, key, value, default, pin=pin, **more)


def switch_or_none(label: str, key: str, options: Iterable[str], **more: Any) -> str | None:
    """A row of buttons, of which at most one is chosen."""
    options = list(options)
    return _draw(
        st.pills, label, key, _chosen(key, options, more, None), None, options=options, **more
    )


def toggle(label: str, key: str, default: bool = False, **more: Any) -> bool:
    """A switch that is on or off."""
    value = {"true": True, "false": False}.get(url.get(key).lower(), default)
    return _draw(st.toggle, label, key, value, default, value=value, **more)


def text(label: str, key: str, default: str = "", **more: Any) -> str:
    """A box for one line of text."""
    value = url.get(key, default)
    return _draw(st.text_input, label, key, value, default, value=value, **more)


def slider(
    label: str, key: str, default: float, limits: tuple[float, float], step: float, **more: Any
) -> float:
    """A slider for one number."""
    value = _number(key, limits, default)
    more |= {"min_value": limits[0], "max_value": limits[1], "step": step}
    return _draw(st.slider, label, key, value, default, value=value, **more)


def range_slider(
    label: str, key: str, limits: tuple[float, float], step: float, **more: Any
) -> tuple[float, float]:
    """A slider with two ends, which start at its limits."""
    try:
        low, high = map(float, url.get_all(key))
    except ValueError:
        low, high = limits
    value = (low, high) if limits[0] <= low <= high <= limits[1] else limits
    more |= {"min_value": limits[0], "max_value": limits[1], "step": step}
    return _draw(st.slider, label, key, value, limits, value=value, **more)


def number(
    label: str, key: str, default: Number, limits: tuple[Number, Number], step: Number, **more: Any
) -> Number:
    """A box for a number."""
    value = _number(key, limits, default)
    more |= {"min_value": limits[0], "max_value": limits[1], "step": step}
    return _draw(st.number_input, label, key, value, default, value=value, **more)


def number_or_none(
    label: str, key: str, limits: tuple[float, float], step: float, **more: Any
) -> float | None:
    """A box for a number, which starts empty and can be cleared."""
    more |= {"min_value": limits[0], "max_value": limits[1], "step": step}
    return _draw(st.number_input, label, key, url.number(key, *limits), None, value=None, **more)


def page_number(key: str, pages: int) -> int:
    """Buttons for the pages of a list, counted from 1. A list that has shrunk shows its last."""
    value = min(int(url.number(key, 1, 1e9) or 1), pages)
    return _draw(st.pagination, pages, key, value, 1, default=value)


def _chosen(
    key: str, options: list[Value], more: dict[str, Any], default: Default
) -> Value | Default:
    """The option that the view names, by its value or by its title."""
    if not (wanted := url.get_all(key)[-1:]):
        return default
    title = more.get("format_func", str)
    by_title = {title(option): option for option in options}
    by_value = {url.texts(option)[0]: option for option in options}
    return (by_title | by_value).get(wanted[0], default)


def _number(key: str, limits: tuple[Number, Number], default: Number) -> Number:
    value = url.number(key, *limits)
    return default if value is None else type(limits[0])(value)


def _draw(
    control: Callable[..., object],
    first: object,
    key: str,
    value: Value,
    usual: object,
    /,
    *,
    pin: bool = False,
    on_change: Callable[[], object] | None = None,
    **more: Any,
) -> Value:
    """Draw the control at the view's value. A change goes to the view before the next run."""

    def changed() -> None:
        new = st.session_state[key]
        url.put(**{key: None if new == usual and not pin else new})
        if on_change:
            on_change()

    if pin:
        url.put(**{key: value})
    # Setting it on every run would wipe out whatever the visitor has begun to type.
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    control(first, key=key, on_change=changed, **more)
    return value
