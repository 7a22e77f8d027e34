"""A frame from our own lexical units, or a guess, never passes for FrameNet's."""

import re
from dataclasses import replace

import pytest

from builders import parse_of
from dqi_core.frames.edits import change_frame
from dqi_core.frames.formats import json_lines, read_json_lines
from dqi_core.frames.full_text import read_full_text, write_full_text
from dqi_core.frames.lexicon import bundled_lexicon
from dqi_core.frames.other_parsers import read_open_sesame, write_conll

ORIGINS = ["guess", "workbench", "framenet"]
PLAIN = parse_of(
    "Wipe it, uninstall it or remove it",
    *(("Removing", verb, {}) for verb in ("Wipe", "uninstall", "remove")),
)
PARSE = replace(
    PLAIN,
    frames=tuple(
        replace(frame, origin=origin, lexical_unit=f"{frame.target_text(PLAIN.text).lower()}.v")
        for frame, origin in zip(PLAIN.frames, ORIGINS, strict=True)
    ),
)


def test_json_keeps_the_origin():
    assert read_json_lines(json_lines([PARSE]).decode().splitlines()) == [PARSE]


@pytest.mark.parametrize(
    ("write", "read", "our_json"),
    [(write_conll, read_open_sesame, r"\|\{\S+"), (write_full_text, read_full_text, r"<\?dqi.*")],
)
def test_conll_and_xml_keep_it_even_without_our_json(write, read, our_json):
    written = "".join(write([PARSE]))
    assert read(written.split("\n")) == [PARSE]
    bare, removed = re.subn(our_json, "", written)
    assert removed == 1
    assert [frame.origin for frame in read(bare.split("\n"))[0].frames] == ORIGINS


@pytest.mark.parametrize(("name", "origin"), [("Firing", "workbench"), ("Emptying", "framenet")])
def test_a_changed_frame_is_framenets_only_if_framenet_lists_the_unit(name, origin):
    parse = replace(PARSE, frames=(replace(PARSE.frames[0], lexical_unit="clear.v"),))
    assert change_frame(parse, 0, name, bundled_lexicon(), {}).frames[0].origin == origin
