import pandas as pd
import pytest

from builders import parse_of
from dqi_core.base.errors import DqiError
from dqi_core.corpus.look_up import role_counterparts, unit_of_words
from dqi_core.corpus.unit_effects import effect_of
from dqi_core.frames import edits
from dqi_core.frames.lexical_units import LexicalUnit
from dqi_core.frames.lexicon import bundled_lexicon
from dqi_core.pipeline import parsing
from dqi_core.pipeline.parsing import ParseSource
from dqi_core.workspace import corrections
from dqi_core.workspace.datasets import pairs_of
from dqi_core.workspace.lexical_units import add_unit, lexical_units, remove_unit

DOWNLOAD, THROW = "Where did she download the song?", "Should I throw the milk away?"
NOUN, BUY = "Why is my download slow?", "Who bought the song?"


@pytest.fixture
def data(dqi, tmp_path):
    rows = [(DOWNLOAD, BUY, 0), (THROW, NOUN, 0), ("Why tea?", "Why coffee?", 0)]
    pd.DataFrame(rows, columns=["question1", "question2", "label"]).to_csv(tmp_path / "own.csv")
    assert not dqi("import", tmp_path / "own.csv", "--name", "own").failure
    return "own"


def source(data):
    return ParseSource.for_data(data, corrections=True)


def roles(parse, name):
    frames = [frame for frame in parse.frames if frame.frame == name]
    return [{e.name: e.of(parse.text) for e in frame.elements} for frame in frames]


def test_an_added_unit_gets_its_roles_in_only_its_own_questions(data, dqi, monkeypatch):
    assert dqi("search", "Receiving", "--data", data, "--json").json() == []
    add_unit(data, LexicalUnit.of("Download.v", "Receiving"), "Ann")
    again, real = [], parsing.with_units
    monkeypatch.setattr(
        parsing, "with_units", lambda parses, units: again.extend(parses) or real(parses, units)
    )
    [found] = dqi("search", "Receiving.Theme~song", "--data", data, "--json").json()
    assert found["question1"] == DOWNLOAD
    parses = source(data).parses([DOWNLOAD, NOUN, BUY])
    assert sorted(parse.text for parse in again) == [DOWNLOAD, NOUN]
    assert roles(parses[DOWNLOAD], "Receiving")[0]["Recipient"] == "she"
    assert roles(parses[DOWNLOAD], "Getting") == []  # the parser's own choice gives way
    assert roles(parses[NOUN], "Receiving") == []
    assert source(data).parses_without_cache([DOWNLOAD])[DOWNLOAD] == parses[DOWNLOAD]
    changed = source(data).pair_keys(pairs_of(data)) != pairs_of(data)["pair_id"]
    assert changed.tolist() == [True, True, False]
    assert roles(source("examples").parses([DOWNLOAD])[DOWNLOAD], "Receiving") == []


def test_a_phrase_a_stop_and_undo(data):
    before = source(data).parses([THROW, BUY])
    units = (
        LexicalUnit.of("throw away.v", "Removing"),
        LexicalUnit.of("buy.v", "Commerce_buy", stopped=True),
    )
    for unit in units:
        add_unit(data, unit, "Ann")
    after = source(data).parses([THROW, BUY])
    [frame] = [frame for frame in after[THROW].frames if "throw" in frame.target_text(THROW)]
    assert (frame.frame, frame.target_text(THROW)) == ("Removing", "throw … away")
    assert (len(roles(before[BUY], "Commerce_buy")), roles(after[BUY], "Commerce_buy")) == (1, [])
    assert unit_of_words(before[BUY], [1]) == "buy.v"
    with pytest.raises(DqiError, match="already evokes Removing"):
        add_unit(data, LexicalUnit.of("throw away.v", "Motion"), "Bob")
    for unit in units:
        remove_unit(data, unit)
    assert source(data).parses([THROW, BUY]) == before


def test_units_follow_a_new_name_and_travel_with_the_annotations(data, dqi, tmp_path, monkeypatch):
    add_unit(data, unit := LexicalUnit.of("antibiotic.n", "Medical_intervention"), "Ann")
    assert "antibiotics" in unit.forms[0]
    assert not dqi("rename", data, "renamed").failure
    assert not dqi("annotations", "export", "-o", tmp_path / "work.jsonl").failure
    monkeypatch.setenv("DQI_HOME", str(tmp_path / "elsewhere"))
    assert not dqi("annotations", "import", tmp_path / "work.jsonl").failure
    assert lexical_units("renamed") == (unit,)


@pytest.mark.parametrize(("name", "frame"), [("antibiotic", "Cure"), (".n", "Cure"), ("a.n", "X")])
def test_a_malformed_unit_is_refused(name, frame):
    with pytest.raises(DqiError, match=r"lexical unit|no frame"):
        LexicalUnit.of(name, frame)


def test_changing_a_frame_maps_its_roles_and_marks_the_rest():
    filled = {"Buyer": "Ann", "Goods": "it", "Money": "for $5", "Time": "today"}
    parse = parse_of("Did Ann get it for $5 today?", ("Commerce_buy", "get", filled))
    counterparts, lexicon = role_counterparts("Commerce_buy", "Getting"), bundled_lexicon()
    changed = edits.change_frame(parse, 0, "Getting", lexicon, counterparts)
    expected = {"Recipient": "Ann", "Theme": "it", "Money": "for $5", "Time": "today"}
    assert roles(changed, "Getting") == [expected]
    assert edits.roles_to_rename(changed.frames[0], lexicon) == ["Money"]


def test_the_question_that_was_corrected_last_is_known():
    assert corrections.last_corrected([BUY, NOUN], "Ann") is None
    for text in (BUY, NOUN):
        corrections.correct(parse_of(text), parse_of(text), "Ann")
        assert corrections.last_corrected([BUY, NOUN], "Ann") == text


def test_a_stop_takes_only_a_name_that_can_match_and_says_what_it_changed(data):
    with pytest.raises(DqiError, match="not the name of a lexical unit"):
        LexicalUnit.of("sell.verb", "Commerce_sell", stopped=True)
    assert LexicalUnit.of("purchase [act].n", "Commerce_buy", stopped=True).name == "purchase.n"
    for frame, said in (("Motion", "It changed 0 of"), ("Commerce_buy", "It changed 1 of")):
        earlier = lexical_units(data)
        add_unit(data, unit := LexicalUnit.of("buy.v", frame, stopped=True), "Ann")
        assert effect_of(unit, data, earlier).startswith(said)


def test_undoing_a_stop_brings_back_the_unit_that_it_replaced(data):
    always, never = (LexicalUnit.of("pill.n", "Cure", stopped=stop) for stop in (False, True))
    for unit in (always, never):
        add_unit(data, unit, "Ann")
    remove_unit(data, never)
    assert lexical_units(data) == (always,)
    remove_unit(data, always)
    assert lexical_units(data) == ()
