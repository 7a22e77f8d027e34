import json

import pytest

from builders import parse_of
from dqi_core.base.errors import DqiError
from dqi_core.comparison.exports import frames_latex, frames_svg
from dqi_core.drawing.html import frame_tables
from dqi_core.frames import edits
from dqi_core.frames.formats import from_own_json, read_json_lines, to_cache_json, to_dict, to_json
from dqi_core.frames.full_text import read_full_text, write_full_text
from dqi_core.frames.lexicon import bundled_lexicon
from dqi_core.frames.other_parsers import read_open_sesame, write_conll
from dqi_core.frames.parse import Unexpressed
from dqi_core.matching.vectors import frame_words, role_words, word_frames

LEXICON = bundled_lexicon()
PLAIN = parse_of("Was the barn sold?", ("Commerce_sell", "sold", {"Goods": "the barn"}))
MARKED = edits.mark_unexpressed(PLAIN, 0, "Seller", "CNI", LEXICON)


def test_it_is_an_element_without_offsets_in_json():
    assert to_dict(MARKED)["frames"][0]["elements"][1] == {"name": "Seller", "null": "CNI"}
    assert read_json_lines([to_json(MARKED)]) == [from_own_json(to_cache_json(MARKED))] == [MARKED]


@pytest.mark.parametrize(
    ("role", "fault"),
    [
        ({"name": "Buyer", "null": "XNI"}, "'DNI'"),
        ({"name": "Buyer", "null": "INI", "start": 0, "end": 3}, "has offsets"),
        ({"name": "Goods", "null": "INI"}, "both filled and not expressed"),
    ],
)
def test_a_contradiction_is_refused(role, fault):
    line = to_dict(PLAIN)
    line["frames"][0]["elements"].append(role)
    with pytest.raises(DqiError, match=f"Line 1 .*{fault}"):
        read_json_lines([json.dumps(line)])


def test_it_survives_xml_and_conll_and_an_edit_of_the_xml_holds():
    xml = "".join(write_full_text([MARKED]))
    assert '<label itype="CNI" name="Seller" />' in xml
    conll = "".join(write_conll([MARKED]))
    assert read_full_text([xml]) == read_open_sesame(conll.splitlines()) == [MARKED]
    [edited] = read_full_text([xml.replace('itype="CNI"', 'itype="DNI"')])
    assert edited.frames[0].unexpressed == (Unexpressed("Seller", "DNI"),)


def test_it_closes_a_core_role_until_words_fill_that():
    assert "Seller" in edits.open_roles(PLAIN.frames[0], LEXICON)
    assert edits.open_roles(MARKED.frames[0], LEXICON) == ["Buyer"]
    assert edits.add_element(MARKED, 0, [0], "Seller", LEXICON).frames[0].unexpressed == ()
    giving = edits.change_frame(MARKED, 0, "Giving", LEXICON, {"Seller": "Donor"})
    assert giving.frames[0].unexpressed == (Unexpressed("Donor", "CNI"),)


@pytest.mark.parametrize("members", [frame_words, word_frames, role_words])
def test_it_adds_no_word_to_a_matching_vector(members):
    assert members(MARKED) == members(PLAIN)


@pytest.mark.parametrize("draw", [frame_tables, frames_svg, frames_latex])
def test_it_shows_in_the_frame_tables(draw):
    assert (
        draw(MARKED, PLAIN).count("(not expressed)")
        == draw(MARKED, PLAIN).count("Seller: CNI")
        == 1
    )
