import re
from dataclasses import replace
from html import unescape

from hypothesis import given

from builders import journey, parse_of, parses
from dqi_core.comparison import pictures
from dqi_core.corpus.frame_study import Use
from dqi_core.drawing import frame_layout, html
from dqi_core.pipeline.parsing import parse_texts


def test_an_element_is_one_merged_cell():
    page = html.frame_tables(journey("New York", "Oslo"), parse_of("Hm"))
    assert re.findall(r'rowspan="(\d+)"[^>]*>\s*(\w*)', page) == [
        ("3", ""), ("1", "travel"), ("3", "Source"), ("2", "Goal"), ("1", ""),
    ]  # fmt: skip


def test_a_frame_that_is_not_framenets_is_marked():
    plain, long = journey("Bern", "Oslo"), parse_of("word " * 40)
    assert "<i>" not in html.frame_tables(plain)
    for origin, mark in {"guess": "a guess", "workbench": "our own unit"}.items():
        parse = replace(plain, frames=(replace(plain.frames[0], origin=origin),))
        assert f"<i>{mark}</i>" in html.frame_tables(parse)
        assert f"<i>({mark})</i>" in html.frame_tables(parse, long, brief=True)


def test_a_guessed_frame_still_shows_which_role_differs():
    first = journey("Bern", "Oslo")
    first = replace(first, frames=(replace(first.frames[0], origin="guess"),))
    [column] = frame_layout.sides(first, journey("Rome", "Oslo"))[0].columns
    assert (column.state, column.differing) == ("different", {"Source"})


def test_a_question_and_an_imported_name_stay_text():
    parse = parse_of('x <img src=y> "z', ("<script>", "<img", {'"><b>': "src=y>"}))
    for page in (
        html.frame_tables(parse, parse),
        html.frame_tables(parse, parse_of("word " * 40), brief=True),
        pictures.role_table(parse, parse),
        html.marked_uses([Use(parse.text, parse.frames[0])], []),
    ):
        assert not re.search(r'<img|<script|"><b>[^&]', page)
        assert "&lt;" in page


@given(parses())
def test_the_concordance_keeps_every_character(parse):
    for frame in parse.frames:
        line = html.marked_uses([Use(parse.text, frame)], [])
        assert unescape(re.sub(r"<small>.*?</small>|<[^>]*>", "", line)).strip() == parse.text


@given(parses(), parses())
def test_the_full_tables_have_every_frame_and_running_text_every_character(first, second):
    for side, parse in zip(frame_layout.sides(first, second), (first, second), strict=True):
        assert sorted(repr(c.frame) for c in side.columns) == sorted(map(repr, parse.frames))
        assert "".join(p.text for _, run in side.running_text() for p in run) == parse.text


def test_selling_and_buying_share_a_colour_and_a_place_and_seller_stands_beside_seller():
    sold = (
        "Did the baker sell the van to the painter?",
        "Did the baker buy the van from the painter?",
    )
    pair = parse_texts(sold)
    sell, buy = (side.columns[0] for side in frame_layout.sides(*pair))
    assert (sell.frame.frame, buy.frame.frame) == ("Commerce_sell", "Commerce_buy")
    assert sell.colour == buy.colour != frame_layout.NEUTRAL
    assert sell.differing == buy.differing == {"Seller", "Buyer"}
    text = " ".join(unescape(re.sub(r"<[^>]*>", " ", pictures.role_table(*pair))).split())
    assert "Seller the baker the painter ⇄ reversed" in text


def test_the_brief_picture_folds_prepositions_and_shows_no_code_or_confidence():
    pair = parse_texts(["How do I get from Oslo to Bergen?", "How do I get from Oslo to Rome?"])
    full, brief = (frame_layout.sides(*pair, brief=brief)[0].columns for brief in (False, True))
    assert {column.frame for column in full} - {column.frame for column in brief} == {
        frame for frame in pair[0].frames if (frame.lexical_unit or "").endswith(".prep")
    }
    assert len(brief) < len(full)
    assert not re.search("GPE|%", re.sub(r"<[^>]*>", "", html.frame_tables(*pair, brief=True)))
