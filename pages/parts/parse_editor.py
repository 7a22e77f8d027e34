"""Correcting a parse, in Compare."""

from collections.abc import Sequence
from typing import Protocol

import streamlit as st

from dqi_core.base.ids import digest
from dqi_core.base.read_only import is_read_only
from dqi_core.comparison import tables
from dqi_core.comparison.compare import Comparison
from dqi_core.corpus.look_up import candidate_frames, role_counterparts
from dqi_core.drawing import html
from dqi_core.frames import edits
from dqi_core.frames.definitions import definition
from dqi_core.frames.formats import to_json
from dqi_core.frames.lexicon import ENTITY_TYPES, bundled_lexicon
from dqi_core.frames.parse import CHECKED, NULLS, Parse
from dqi_core.workspace import corrections
from pages.parts.annotator import annotator, known_annotator
from pages.parts.lexical_units import unit_form_for_words
from pages.parts.parse_agreement import others_parses
from pages.parts.parse_downloads import parse_downloads
from pages.parts.questions import Corrections, VisitCorrections, compared
from pages.parts.widgets.components import chosen_words
from pages.parts.widgets.framenet import frame_card, offer_definitions
from pages.parts.widgets.text import attempt, plain_text

_UNIT_ICON = ":material/rule:"


class Save(Protocol):
    """Stores an edit of the parse on show, and draws the page again."""

    def __call__(self, edited: Parse, *, checked: bool = False) -> None: ...


def parse_editor(comparison: Comparison) -> None:
    """Edit the visitor's own parse of either question. It opens on the one they corrected last."""
    texts = [parse.text for parse in comparison.parses]
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        side = st.segmented_control(
            "Question",
            [0, 1],
            default=int(_keeper().last_corrected(texts, known_annotator()) == texts[1] != texts[0]),
            required=True,
            format_func=lambda n: f"Question {n + 1}",
            key=f"edited_side_{digest(*texts)}",
            label_visibility="collapsed",
        )
        who = "you, for this visit only" if is_read_only() else annotator()
    if not who:
        st.session_state.pop("parse_on_show", None)
        return
    parse = comparison.parses[side]
    # The controls belong to the parse on show, so a click can never edit a newer one.
    key = digest(to_json(parse))
    _say_if_changed(parse, who)

    def save(edited: Parse, *, checked: bool = False) -> None:
        _keeper().correct(parse, edited, who, checked=checked)
        st.rerun()

    left, right = st.columns([3, 2], gap="large")
    with left, attempt():
        words = chosen_words([token.of(parse.text) for token in parse.tokens], f"words_{key}")
        _additions(parse, words, save, key)
        if words and not is_read_only():
            with st.popover("Make them a lexical unit", icon=_UNIT_ICON, key=f"unit_{key}"):
                unit_form_for_words(parse, words, None, who, key)
        for number in range(len(parse.frames)):
            with st.container(border=True, gap="small"):
                _frame(parse, number, save, who, f"{key}_{number}")
        _whole_parse(parse, save, who, key)
        if not is_read_only():
            others_parses(parse, who)
    with right:
        _before_and_after(comparison)
        parse_downloads(lambda: comparison.parses, "edited")
        offer_definitions("editor")
    st.session_state["parse_on_show"] = parse  # not reached after the visitor's own edit


def _say_if_changed(parse: Parse, who: str) -> None:
    before = st.session_state.pop("parse_on_show", parse)
    edited = who in (before.author, parse.author)  # a lexical unit also changes a parse
    if before.text == parse.text and before != parse and edited:
        plain_text(corrections.CHANGED_MEANWHILE, "error")


def _keeper() -> Corrections:
    return VisitCorrections() if is_read_only() else corrections


def _additions(parse: Parse, words: Sequence[int], save: Save, key: str) -> None:
    if not words:
        st.caption("Click or drag over words, to make them a target or an element.")
        return
    lexicon, (first, second) = bundled_lexicon(), st.columns(2)
    with first:
        if name := _frame_box("Make them a target of", parse, words, None, f"target_{key}"):
            save(edits.add_frame(parse, words, name, lexicon))
    roles = {
        f"{role} of {frame.frame} ({frame.target_text(parse.text)})": (number, role)
        for number, frame in enumerate(parse.frames)
        for role in edits.roles_of(frame.frame, lexicon)
    }
    if choice := second.selectbox("Make them an element", roles, None, key=f"element_{key}"):
        number, role = roles[choice]
        save(edits.add_element(parse, number, words, role, lexicon))


def _frame(parse: Parse, number: int, save: Save, who: str, key: str) -> None:
    frame = parse.frames[number]
    target = [n for n, token in enumerate(parse.tokens) if any(map(token.overlaps, frame.target))]
    words, choice, delete = st.columns([5, 5, 1], vertical_alignment="center")
    with words, st.container(horizontal=True, vertical_alignment="center", gap="small"):
        plain_text(frame.target_text(parse.text), "heading")
        if frame.kind == "framenet":
            about = "What FrameNet says about this frame"
            with st.popover("", icon=":material/info:", type="tertiary", help=about):
                frame_card(frame.frame, {element.name for element in frame.elements})
        if frame.kind == "framenet" and not is_read_only():
            about = "Always or never read this word so, in all of the data set"
            with st.popover("", icon=_UNIT_ICON, type="tertiary", help=about, key=f"unit_{key}"):
                unit_form_for_words(parse, target, frame, who, key)
    with choice:
        name = _frame_box("Frame", parse, target, frame.frame, f"frame_{key}")
    if name and name != frame.frame:
        counterparts = role_counterparts(frame.frame, name)
        save(edits.change_frame(parse, number, name, bundled_lexicon(), counterparts))
    if delete.button("", f"delete_{key}", "Delete this frame", icon=":material/delete:"):
        save(edits.delete_frame(parse, number))
    for place in range(len(frame.elements)):
        _element(parse, number, place, save, f"{key}_{place}")
    _unexpressed(parse, number, save, key)


def _unexpressed(parse: Parse, number: int, save: Save, key: str) -> None:
    """The core roles that no words fill, each of which can be marked as not expressed."""
    frame, lexicon = parse.frames[number], bundled_lexicon()
    marked = {role.name: role.null for role in frame.unexpressed}
    if not (still_open := edits.open_roles(frame, lexicon)) and not marked:
        return
    said = [f"Core roles still open: {', '.join(still_open)}"] if still_open else []
    said += [f"{role}: {null}" for role, null in marked.items()]
    with st.container(horizontal=True, vertical_alignment="center"):
        plain_text(". ".join(said), "faint")
        with st.popover("Not expressed", type="tertiary"):
            for role in sorted([*still_open, *marked]):
                now = marked.get(role)
                null = st.pills(role, list(NULLS), default=now, key=f"null_{key}_{role}")
                if null and null != now:
                    save(edits.mark_unexpressed(parse, number, role, null, lexicon))
                elif now and not null:
                    save(edits.clear_role(parse, number, role))
            st.caption("  \n".join(f"{null} is {meaning}." for null, meaning in NULLS.items()))


def _element(parse: Parse, number: int, place: int, save: Save, key: str) -> None:
    frame, lexicon = parse.frames[number], bundled_lexicon()
    element = frame.elements[place]
    words, choice, delete = st.columns([5, 5, 1], vertical_alignment="center")
    with words:
        plain_text(element.of(parse.text))
    roles = list(dict.fromkeys([*edits.roles_of(frame.frame, lexicon), element.name]))
    role = choice.selectbox(
        "Role", roles, roles.index(element.name), key=f"role_{key}", label_visibility="collapsed"
    )
    if role != element.name:
        save(edits.change_role(parse, number, place, role, lexicon))
    if delete.button("", f"delete_{key}", "Delete this element", icon=":material/close:"):
        save(edits.delete_element(parse, number, place))
    if role in edits.roles_to_rename(frame, lexicon):
        plain_text(f"{frame.frame} has no {role}. Choose one of its roles instead.", "error")
    elif defined := definition(frame.frame, role):
        plain_text(defined, "faint")


def _frame_box(
    label: str, parse: Parse, words: Sequence[int], now: str | None, key: str
) -> str | None:
    """The lemma's frames come first, starred, and typing searches them all."""
    candidates = candidate_frames(parse.text, tuple(words))
    others = [*sorted(bundled_lexicon().frames), *ENTITY_TYPES]
    names = list(dict.fromkeys([*candidates, *others, *filter(None, [now])]))
    chosen: str | None = st.selectbox(
        label,
        names,
        names.index(now) if now else None,
        format_func=lambda name: f"{name} ★" if name in candidates else name,
        key=key,
        placeholder="A frame (★ fits the word)",
        label_visibility="collapsed" if now else "visible",
    )
    return chosen


def _whole_parse(parse: Parse, save: Save, who: str, key: str) -> None:
    checked = parse.made_by.startswith(CHECKED)
    unnamed = any(edits.roles_to_rename(frame, bundled_lexicon()) for frame in parse.frames)
    with st.container(horizontal=True):
        if st.button(
            "Mark as checked",
            f"check_{key}",
            icon=":material/check:",
            type="primary",
            disabled=checked or unnamed,
            help="Rename or delete the roles that are marked first." if unnamed else None,
        ):
            save(parse, checked=True)
        if st.button(
            "Undo",
            f"undo_{key}",
            icon=":material/undo:",
            disabled=not _keeper().has_history(parse.text, who),
        ):
            _keeper().step_back(parse.text, who)
            st.rerun()
        untouched = _keeper().own_parse(parse.text, who) is None
        if st.button("Return to the parser's version", f"revert_{key}", disabled=untouched):
            _keeper().revert(parse.text, who)
            st.rerun()
        empty = edits.without_frames(parse)
        if st.button("Start from nothing", f"empty_{key}", disabled=empty == parse):
            save(empty)


def _before_and_after(after: Comparison) -> None:
    st.markdown("**Before and after**")
    before = compared(*(parse.text for parse in after.parses), corrections=False)
    st.html(html.render("table", table=tables.before_and_after(before, after)))
    if before.parses == after.parses:
        st.caption("What a correction changes in $M^R$, $M^L$ and $M^E$ appears here.")
