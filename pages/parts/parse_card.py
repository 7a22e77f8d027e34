"""The card on which a parse is edited by keyboard, in the queue and in adjudication."""

from functools import partial
from typing import Any

import streamlit as st

from dqi_core.annotation.parse_queues import AdjudicationDraft, Edit, ParsingSession
from dqi_core.base.errors import DqiError
from dqi_core.corpus.look_up import candidate_frames
from dqi_core.frames import edits
from dqi_core.frames.definitions import definition
from dqi_core.frames.differences import annotated, quoted
from dqi_core.frames.lexicon import ENTITY_TYPES, bundled_lexicon
from dqi_core.frames.parse import NULLS, Frame, Parse
from pages.parts.widgets.components import component
from pages.parts.widgets.text import explained, plain_text

Session = ParsingSession | AdjudicationDraft
_KEY = "parse_card"


def parse_card(session: Session) -> None:
    """Draw the session's parse, and pass on to the session what the visitor does."""
    failure = st.session_state.pop("parsing_failure", "")
    parse, position = session.parse or Parse("", ()), session.position
    disabled = {"back": not position.can_go(-1), "forward": not position.can_go(1)}
    disabled |= dict.fromkeys(["accept", "target"], session.parse is None)
    confidences = [1.0 if frame.confidence is None else frame.confidence for frame in parse.frames]
    data = {
        "turn": position.turn,
        "question": parse.text,
        "words": [token.of(parse.text) for token in parse.tokens],
        "candidates": [candidate_frames(parse.text, (n,)) for n in range(len(parse.tokens))],
        "frames": [_frame(frame, parse) for frame in parse.frames],
        "first": confidences.index(min(confidences)) if confidences else 0,
        "names": [*sorted(bundled_lexicon().frames), *ENTITY_TYPES],
        "nulls": [{"name": null, "about": about.split(":")[0]} for null, about in NULLS.items()],
        "status": "" if failure else session.status,
        "failed": bool(failure),
        "disabled": [command for command, off in disabled.items() if off],
    }
    component("parser", data=data, key=_KEY, on_action_change=partial(_receive, session))
    if failure:
        plain_text(failure, "error")


def _frame(frame: Frame, parse: Parse) -> dict[str, Any]:
    lexicon, found = bundled_lexicon(), annotated(frame, parse)
    still_open, foreign = edits.open_roles(frame, lexicon), edits.roles_to_rename(frame, lexicon)
    roles = sorted(found.roles, key=lambda role: (not role.words, role.words, role.name))
    shares = {other.frame: f"{other.confidence:.0%}" for other in frame.runners_up}
    choices = dict.fromkeys([*shares, *candidate_frames(parse.text, found.target)])
    marks = dict.fromkeys(still_open, "core, open") | dict.fromkeys(foreign, "to remove")
    offered = [*marks, *(role.name for role in roles), *edits.roles_of(frame.frame, lexicon)]
    return {
        "name": frame.frame,
        "definition": definition(frame.frame),
        "about": "" if frame.confidence is None else f"{frame.confidence:.0%}",
        "words": frame.target_text(parse.text),
        "target": found.target,
        "roles": [
            {
                "name": role.name,
                "words": role.words,
                "filler": role.null or quoted(role.words, parse),
                "foreign": role.name in foreign,
            }
            for role in roles
        ],
        "open": still_open,
        "choices": [
            {"name": name, "about": shares.get(name, ""), "definition": definition(name)}
            for name in choices
            if name != frame.frame
        ],
        "allRoles": [
            {
                "name": name,
                "about": marks.get(name, ""),
                "definition": definition(frame.frame, name),
            }
            for name in dict.fromkeys(offered)
        ],
    }


def _receive(session: Session) -> None:
    sent = st.session_state[_KEY].get("action") or {}
    if (turn := str(sent.get("turn"))) == session.position.answered:
        return  # it was sent again while the answer was on its way
    try:
        session.act(turn, Edit(**sent["edit"]) if "edit" in sent else str(sent.get("action")))
    except (DqiError, OSError) as error:
        st.session_state["parsing_failure"] = explained(error)
