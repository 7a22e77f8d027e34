"""What surrounds every page: the styles, the notices, and the sidebar with its choices."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import streamlit as st

from dqi_core.base.errors import DqiError
from dqi_core.base.memory import collect_when_idle
from dqi_core.base.paths import assets
from dqi_core.base.read_only import is_read_only
from dqi_core.base.wording import count
from dqi_core.drawing.symbols import glossary, meaning
from dqi_core.pairs.split import ALL, SPLITS
from dqi_core.pipeline.parsing import has_imported_parses
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.presets import PRESETS, preset_named
from dqi_core.pipeline.selection import LABELS, ORIGINAL, Selection
from dqi_core.workspace import collections
from dqi_core.workspace.catalogue import (
    model_names,
    model_summary,
    prediction_tables,
    predictions_for,
    remembered_model,
)
from dqi_core.workspace.datasets import (
    AS_DATA,
    EXAMPLES,
    dataset_ids,
    dataset_info,
    dataset_names,
    renamed_to,
    usual_split,
)
from dqi_core.workspace.held_names import Held, holding
from dqi_core.workspace.housekeeping import own_datasets, remember_preset
from dqi_core.workspace.ids import DATA_SET
from pages.parts.shell import controls, url
from pages.parts.shell.controls import with_wanted
from pages.parts.shell.selection import caught_up, select
from pages.parts.widgets.components import component
from pages.parts.widgets.notices import acting, show_notice, tell
from pages.parts.widgets.text import attempt, explained, plain_text

_SLOTS = {
    "gbdt": "Frame model, $P^G$",
    "neural": "Neural model, $P^N$",
    "model": "Or one model alone",
}
# The parameters that can name a collection, with what they put before and after its name.
_NAMING_A_COLLECTION = {
    "collection": ("", ""),
    **dict.fromkeys(["data", "beside"], ("", AS_DATA)),
    **dict.fromkeys(["queue", "suite"], ("Collection: ", "")),
}


def run_page(name: str, draw: Callable[[], None]) -> None:
    """Draw the page of that name with all that surrounds it."""
    if url.arrive_at(name):
        caught_up().clear()
    shown: Held = st.session_state.get("held", {})
    st.session_state["held"] = {}
    with holding(st.session_state["held"]):
        _notice_a_namesake(shown)
        _follow_renamed_collections()
        _draw(draw)


def _notice_a_namesake(shown: Held) -> None:
    """If another data set has taken the name that the page showed, drop the click and say so."""
    data = url.get("data", EXAMPLES)
    before, now = shown.get((DATA_SET, data)), None
    with suppress(DqiError):  # which the sidebar will report
        now = dataset_ids().get(data)
    if before and now and before != now:
        if "last_notice" not in st.session_state:
            tell(f"Another data set is now named {data}, and this page shows that one.")
        st.rerun()


def _follow_renamed_collections() -> None:
    """A view that names a collection goes on showing it after someone has renamed it."""
    for key, (before, after) in _NAMING_A_COLLECTION.items():
        value = url.get(key)
        if not (value and value.startswith(before) and value.endswith(after)):
            continue
        old = value.removeprefix(before).removesuffix(after)
        with suppress(DqiError):  # which the page will report
            if new := collections.renamed_to(old):
                url.put(**{key: before + new + after})
                if "last_notice" not in st.session_state:
                    tell(f"The collection {old} is now named {new}.")


def _draw(draw: Callable[[], None]) -> None:
    st.html(assets() / "styles.css")
    collect_when_idle()
    with st.container(key="notices"):
        component("history", key="history")
        component("single_click", key="single_click")
        show_notice()
        _run_again_on_reconnecting()
    try:
        with st.sidebar:
            sidebar()
    except (DqiError, OSError) as error:
        plain_text(explained(error), "error")
        _way_out()
        return
    with attempt():
        draw()


@st.fragment(run_every="24h")
def _run_again_on_reconnecting() -> None:
    """A restarted server has lost the page's fragments, and ignores a label that one sends.

    On reconnecting, the browser runs the whole page again if it has a fragment with a timer.
    """


def sidebar() -> None:
    """Draw the controls, and make what they say the visitor's pipeline and selection."""
    left, right = st.columns([3, 2], gap="xsmall")
    with left:
        names = with_wanted("data", dataset_names())
        data = controls.select("Data set", "data", names, EXAMPLES, on_change=_follow_the_data)
    info = dataset_info(data)
    with right:
        about = f"{meaning('split')}."
        split = controls.select("Split", "split", [ALL, *SPLITS], usual_split(data), help=about)
    size = info.splits.get(split, sum(info.splits.values()))
    plain_text(f"{count(size, 'pair')}: {info.source}", "faint")
    if data == EXAMPLES:
        st.page_link("pages/data.py", label="Get real pairs", icon=":material/download:")
    preset = _preset(data)
    _drop_predictions_for_other_data(data)
    adapted = _adapted(data, preset)
    with st.expander("Custom"):
        chosen = _models(preset)
    chosen = chosen if any(chosen.values()) else {"model": adapted}
    pipeline = Pipeline(preset, data=data, **chosen)
    with st.expander("Threshold, labels, parses"):
        pipeline, labels = _options(pipeline, data)
    select(pipeline, Selection(data, split, labels))
    if changed := _departures(pipeline, labels, preset):
        plain_text(f"Using: {', '.join(changed)}", "note")
    with st.popover("What the terms mean", type="tertiary", icon=":material/help:"):
        st.markdown(glossary())


def _preset(data: str) -> str:
    """Draw the choice of preset, and return it. It follows the data set unless it was changed."""
    own = _own_preset(data)
    preset = controls.select(
        "Preset",
        "preset",
        PRESETS,
        own,
        on_change=lambda: url.put(**dict.fromkeys(_SLOTS)),
        help=f"{meaning('preset')}.",
    )
    plain_text(PRESETS[preset].about, "faint")
    if preset != own and data in own_datasets() and not is_read_only():
        st.button("Keep it for this data set", on_click=acting(remember_preset, data, preset))
    return preset


def _own_preset(data: str) -> str:
    return preset_named(dataset_info(data).preset).name


def _adapted(data: str, preset: str) -> str | None:
    """The data set's adapted model, unless the visitor turns it off or chooses another preset."""
    name = remembered_model(data)
    if name is None or preset != _own_preset(data):
        return None
    about = "The model that was adapted to this data set takes the preset's place."
    return name if controls.toggle("Adapted model", "adapted", True, help=about) else None


def _models(preset: str) -> dict[str, Any]:
    """The name in each slot, or None where the visitor leaves it to the preset."""
    usual = {"gbdt": PRESETS[preset].gbdt, "neural": PRESETS[preset].neural}
    alone = url.get("model")
    chosen: dict[str, str | None] = {}
    for slot, label in _SLOTS.items():
        unused = bool(alone) and slot != "model"
        names, placeholder = with_wanted(slot, model_names()), usual.get(slot, "No")
        chosen[slot] = controls.select_or_none(
            label, slot, names, placeholder=placeholder, disabled=unused
        )
        if not unused and (name := chosen[slot] or usual.get(slot)):
            plain_text(model_summary(name), "faint")
    return chosen


def _departures(pipeline: Pipeline, labels: str, preset: str) -> list[str]:
    """What differs from the preset and the file, since the controls that say so are folded away."""
    found = []
    if pipeline.preset != PRESETS[preset]:
        gbdt, neural = pipeline.names
        found.append(f"{gbdt} alone" if pipeline.alone else f"{gbdt} and {neural}")
    if pipeline.chosen_threshold is not None:
        found.append(f"threshold {pipeline.chosen_threshold:g}")
    if labels != ORIGINAL:
        found.append(f"{labels} labels")
    if pipeline.corrections:
        found.append("corrected parses")
    return found


def _options(pipeline: Pipeline, data: str) -> tuple[Pipeline, str]:
    """The pipeline with the chosen threshold and parses, and the chosen kind of labels."""
    threshold = controls.number_or_none(
        "Threshold",
        "threshold",
        (0.0, 1.0),
        0.01,
        format="%g",
        placeholder="The preset's",
        help=f"{meaning('threshold')}.",
    )
    about = "The file's; those that annotators have settled; or theirs over the file's."
    labels = controls.select("Labels", "labels", LABELS, help=about)
    parses = "imported"
    if has_imported_parses(data):
        parses = controls.select("Parses", "parses", [parses, "our parser"])
    corrections = controls.toggle("Score with corrected parses", "corrections")
    # With the toggle off, one pair and every filter still use the corrections.
    changed = pipeline.replace(
        threshold=threshold, imported_parses=parses == "imported", corrections=corrections or None
    )
    return changed, labels


def _follow_the_data() -> None:
    """A data set opens on its usual split, and with the user's own predictions if it has any."""
    with suppress(DqiError):  # it has gone, which the page will say
        url.put(split=None, model=url.get("model") or _own_predictions(url.get("data", EXAMPLES)))


def _own_predictions(data: str) -> str | None:
    """The data set's table of predictions, unless it has been given an adapted model."""
    return None if remembered_model(data) else predictions_for(data)


def _drop_predictions_for_other_data(data: str) -> None:
    """However the data set was changed, a table of another one's predictions has none for it."""
    if st.session_state.setdefault("last_data", data) != data:
        st.session_state["last_data"], tables = data, prediction_tables()
        for slot in _SLOTS:
            if tables.get(url.get(slot), data) != data:
                url.put(**{slot: _own_predictions(data) if slot == "model" else None})


def _way_out() -> None:
    """A button for when the sidebar's data set or models cannot be opened."""
    data = url.get("data", EXAMPLES)
    label = "Use the preset's models"
    choices: dict[str, str | None] = dict.fromkeys(_SLOTS)
    try:
        dataset_info(data)
    except DqiError:
        new = renamed_to(data)
        label = "Open it under its new name" if new else "Open the examples"
        choices = {"data": new} if new else {"data": EXAMPLES, "split": None}
    st.button(label, type="primary", on_click=url.put, kwargs=choices)
