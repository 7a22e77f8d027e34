"""Looking things up in FrameNet."""

from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import NamedTuple

from dqi_core.frames.lexical_units import unit_name
from dqi_core.frames.lexicon import RELATION_VERBS, bundled_lexicon
from dqi_core.frames.parse import Parse, Reading
from dqi_core.matching.alignment.links import frame_relation
from dqi_core.parser.location import parser_folder
from dqi_core.parser.reading import read_text


class Neighbour(NamedTuple):
    """A frame that FrameNet relates directly to another."""

    frame: str
    relation: str  # in words, with the other frame as the subject: "inherits from"
    above: bool
    roles: Mapping[str, str]  # the other frame's role → this one's


@lru_cache(maxsize=2_000)
def candidate_frames(text: str, words: tuple[int, ...]) -> list[str]:
    """The frames that those words of the text can evoke."""
    from dqi_core.parser.frame_parser import load_parser

    return load_parser(parser_folder()).frames_evoked_by(text, words) if words else []


def unit_of_words(parse: Parse, words: Collection[int], known_as: str | None = None) -> str:
    """The lexical unit that those words would be. `known_as` is the parser's name for it."""
    suffix = (known_as or "").rpartition(".")[2]
    return unit_name(parse.reading or _reading(parse.text), words, suffix)


def neighbours(frame: str) -> list[Neighbour]:
    """The frames one relation away, those above it first."""
    lexicon = bundled_lexicon()
    above = [
        Neighbour(up.parent, RELATION_VERBS[up.kind][0], True, up.elements)
        for up in lexicon.parents(frame)
    ]
    return above + [
        Neighbour(down.child, RELATION_VERBS[down.kind][1], False, _reversed(down.elements))
        for down in lexicon.children(frame)
    ]


def role_counterparts(old: str, new: str) -> Mapping[str, str]:
    """The new frame's name for each role of the old one, as far as FrameNet maps them."""
    if old == new:
        return {}
    direct = next((found.roles for found in neighbours(old) if found.frame == new), None)
    relation = frame_relation(old, new)
    return direct or (relation.roles if relation else {})


def _reversed(mapping: Mapping[str, str]) -> dict[str, str]:
    return {value: key for key, value in mapping.items()}


@lru_cache(maxsize=64)  # the editor asks once for each frame
def _reading(text: str) -> Reading:
    return read_text(text)
