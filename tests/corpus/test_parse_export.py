from dataclasses import astuple, replace

import pytest
from hypothesis import given

from builders import parse_of, parses
from dqi_core.base.errors import DqiError
from dqi_core.frames.full_text import read_full_text, write_full_text
from dqi_core.frames.other_parsers import read_open_sesame, write_conll
from dqi_core.frames.parse import Frame, RunnerUp, Span
from dqi_core.pipeline.parse_files import read_parses
from dqi_core.pipeline.parsing import ParseSource
from dqi_core.workspace import corrections
from dqi_core.workspace.datasets import pairs_of, questions_in

FORMATS = [(write_conll, read_open_sesame), (write_full_text, read_full_text)]
SOLD = parse_of(
    "Who sold the old mill?", ("Commerce_sell", "sold", {"Seller": "Who", "Goods": "the old mill"})
)


def lines_of(write, found):
    return "".join(write(found)).split("\n")


@pytest.mark.parametrize(("write", "read"), FORMATS)
@given(parse=parses())
def test_any_parse_reads_back_unchanged(write, read, parse):
    once = {
        (f.frame, f.target): replace(f, elements=(*sorted({*f.elements}, key=astuple),))
        for f in parse.frames
    }
    parse = replace(parse, frames=tuple(once.values()))  # a repetition says nothing new
    assert read(lines_of(write, [parse, SOLD, parse])) == [parse, SOLD, parse]


@pytest.mark.parametrize(("write", "read"), FORMATS)
def test_so_do_odd_spacing_markup_entities_and_confidence(write, read):
    text = " Why\x0b don’t  Ann's <b>?> -LRB- ``resell''\r\n_ & \x01go? "
    parse = parse_of(text, ("Commerce_sell", "sell", {"Seller": "Ann's <b"}))
    unsure = replace(parse.frames[0], confidence=0.61, runners_up=(RunnerUp("Giving", 0.3),))
    entity = Frame("PERSON", (Span(13, 16),), kind="entity")
    parse = replace(parse, frames=(entity, unsure), made_by="corrected by Zoë > 1")
    assert read(lines_of(write, [parse])) == [parse]


@pytest.mark.parametrize(("write", "read"), FORMATS)
def test_an_edit_of_the_file_wins(write, read):
    [parse] = read([line.replace("Seller", "Buyer") for line in lines_of(write, [SOLD])])
    assert [element.name for element in parse.frames[0].elements] == ["Buyer", "Goods"]


def test_the_columns_are_those_of_open_sesame():
    rows = [line.split("\t") for line in lines_of(write_conll, [SOLD]) if line]
    assert {len(row) for row in rows} == {15}
    assert [row[14] for row in rows] == ["S-Seller", "O", "B-Goods", "I-Goods", "I-Goods", "O"]
    assert rows[1][12:14] == ["sold.v", "Commerce_sell"]


@pytest.mark.parametrize("text", ["", "<other/>", "<fullTextAnnotation"])
def test_other_xml_is_refused(text):
    with pytest.raises(DqiError, match="not FrameNet's full-text XML"):
        read_full_text([text])


def test_nltk_reads_the_xml(tmp_path, monkeypatch):
    import nltk
    from nltk.corpus.reader.framenet import FramenetCorpusReader

    files = {
        "fulltext/DQI__DQI.xml": "".join(write_full_text([SOLD, parse_of("Why?")])),
        "fulltextIndex.xml": '<fulltextIndex><corpus name="DQI" ID="1">'
        '<document name="DQI" description="DQI" ID="1"/></corpus></fulltextIndex>',
        "frameIndex.xml": '<frameIndex><frame ID="172" name="Commerce_sell"/></frameIndex>',
        "frame/Commerce_sell.xml": '<frame ID="172" name="Commerce_sell"></frame>',
        "luIndex.xml": '<luIndex><lu ID="1" name="a.n" frameID="1" frameName="A"/></luIndex>',
        "frRelation.xml": "<frameRelations></frameRelations>",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    sold, why = FramenetCorpusReader(str(tmp_path), list(files)).doc(1).sentence
    annotation = sold.annotationSet[1]
    assert (sold.text, why.text, annotation.frame.name) == (SOLD.text, "Why?", "Commerce_sell")
    assert (annotation.GF, annotation.PT) == ([], [])
    assert (annotation.Target, annotation.FE[0]) == ([(4, 8)], [(0, 3, "Seller"), (9, 21, "Goods")])


@pytest.mark.parametrize("suffix", [".conll", ".xml", ".jsonl"])
def test_a_data_sets_parses_go_out_with_their_corrections(dqi, shopping, tmp_path, suffix):
    texts = list(dict.fromkeys(questions_in(pairs_of("shopping", "test"))))
    shown = ParseSource().parses(texts)[texts[0]]
    corrections.correct(shown, parse_of(texts[0], ("Getting", "buy", {})), "Ann")
    out = tmp_path / f"parses{suffix}"
    assert not dqi("export-parses", "--data", "shopping", "--split", "test", "-o", out).failure
    expected = ParseSource.for_data("shopping", corrections=True).parses(texts)
    assert read_parses(out) == list(expected.values())
    assert read_parses(out)[0].made_by == "corrected by Ann"
