"""What FrameNet says about a frame and its roles, wherever a page shows one."""

from collections.abc import Collection, Sequence

import streamlit as st

from dqi_core.base.read_only import is_read_only
from dqi_core.corpus.look_up import neighbours
from dqi_core.drawing import html
from dqi_core.frames.definitions import definition, has_definitions
from dqi_core.frames.lexicon import bundled_lexicon
from dqi_core.frames.parse import Parse
from dqi_core.jobs import Job
from dqi_core.pipeline.selection import Selection
from pages.parts.shell import controls
from pages.parts.widgets.jobs import offer
from pages.parts.widgets.text import plain_text

_FETCHING = Job(task="download", kind="framenet", selection=Selection())


def frame_reference(parses: Sequence[Parse], key: str) -> None:
    """A choice among the parses' frames, and the chosen one's card."""
    known = bundled_lexicon().frames
    frames = [frame for parse in parses for frame in parse.frames if frame.frame in known]
    if not (names := list(dict.fromkeys(frame.frame for frame in frames))):
        plain_text("Neither question evokes a frame of FrameNet.", "faint")
        return
    name = controls.switch("Frame", key, names, pills=True, label_visibility="collapsed")
    frame_card(name, {e.name for frame in frames if frame.frame == name for e in frame.elements})
    offer_definitions(key)


def frame_card(frame: str, filled: Collection[str] = ()) -> None:
    """The frame's definition, its core roles, any other roles that are `filled`, its relations."""
    if not (entry := bundled_lexicon().frames.get(frame)):
        plain_text(f"{frame} is no frame of FrameNet 1.7, so it has no definition.", "faint")
        return
    others = [role for role in entry.non_core if role in filled]
    groups = {
        title: {role: definition(frame, role) for role in roles}
        for title, roles in (("Core roles", entry.core), ("Other roles here", others))
    }
    relations: dict[str, list[str]] = {}
    for neighbour in neighbours(frame):
        relations.setdefault(neighbour.relation, []).append(neighbour.frame)
    st.html(html.render("frame_card", frame=frame, groups=groups, relations=relations))


def offer_definitions(key: str) -> None:
    """Unless the definitions are here already, a button that fetches them in the background."""
    if has_definitions():
        return
    lacking = "FrameNet's definitions of frames and roles are not downloaded yet."
    if is_read_only():
        plain_text(lacking, "faint")
    else:
        offer(_FETCHING, lacking, "Fetch the definitions", key=f"framenet_{key}")
