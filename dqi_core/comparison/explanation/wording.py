"""Small pieces of English: quotations, lists, and the names of roles."""

from collections.abc import Sequence

from dqi_core.matching.alignment.result import Filler, FramePair

ORDINALS = ("the first", "the second")
MOST_QUOTED = 45  # words
# FrameNet's names for these roles tell a reader nothing.
_ABSTRACT_ROLES = set(
    "State_of_affairs Content Entity Entities Event Phenomenon Proposition Item Items Act Action "
    "Activity Attribute Process Situation Focal_participant Protagonist Figure Ground Category "
    "Final_category Initial_category Final_quality Proposed_action Undergoer Patient Dependent "
    "Requirement Instance Eventuality Concept Affected Evaluee".split()
)


def quoted(text: str) -> str:
    """Put the text in quotation marks, and cut it short if it has many words."""
    words = text.split()
    ellipsis = " …" if len(words) > MOST_QUOTED else ""
    return f"“{' '.join(words[:MOST_QUOTED])}{ellipsis}”"


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the quoted words as they are."""
    return text[:1].upper() + text[1:]


def listed(items: Sequence[str]) -> str:
    """As in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def frame_role(pair: FramePair, filler: Filler) -> str | None:
    """As in "the Seller". None unless both targets are verbs whose frames the parser is sure of."""
    sure = all(t and t.sure and t.part_of_speech == "verb" for t in pair.targets)
    is_framenets = filler.role[0].isupper()
    if sure and is_framenets and filler.role not in _ABSTRACT_ROLES:
        return f"the {filler.role.replace('_', ' ')}"
    return None


def role_name(pair: FramePair, first: Filler, second: Filler) -> str | None:
    """The name of a role that both questions fill: FrameNet's, or else subject or object."""
    if frame_role(pair, first) and frame_role(pair, second):
        return frame_role(pair, first)
    active = all(t and t.part_of_speech == "verb" and not t.passive for t in pair.targets)
    if active and first.function == second.function and first.function in ("subject", "object"):
        return f"the {first.function}"
    return None
