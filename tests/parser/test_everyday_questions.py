"""The questions that the parser learns from, and their reader."""

import re

import pytest

from builders import SHARED
from dqi_core.base.errors import DqiError
from dqi_core.base.ids import question_id
from dqi_core.base.paths import app_folder, assets
from dqi_core.frames.lexicon import bundled_lexicon
from dqi_core.parser.everyday import everyday_folder, read_everyday


@pytest.fixture(scope="module")
def questions():
    return read_everyday(everyday_folder(), bundled_lexicon())


def read(tmp_path, *lines):
    (tmp_path / "mine.txt").write_text("\n".join(lines), encoding="utf-8")
    return read_everyday(tmp_path, bundled_lexicon())


def words(text):
    return " ".join(re.findall(r"[a-z0-9]+", text.lower()))


def test_every_frame_and_role_is_framenets(questions):
    frames = bundled_lexicon().frames
    assert len(questions) > 7_500
    for frame in (frame for question in questions for frame in question.frames):
        roles = () if frame.frame == "-" else frames[frame.frame].elements
        assert {element.name for element in frame.elements} <= set(roles)
        listed = frame.frame in frames and frame.lexical_unit in frames[frame.frame].lexical_units
        assert (frame.origin == "framenet") == listed


def test_no_question_is_an_example_or_a_case(questions):
    files = [*(assets() / "examples").iterdir(), *(SHARED / "cases").glob("*.*")]
    texts = (path.read_text(encoding="utf-8") for path in files if path.is_file())
    cells = (cell for text in texts for cell in re.split(r'[\t\n"]|(?<=[?.]),|,(?! )', text))
    reserved = set(map(words, cells))
    assert "how do i" in " ".join(reserved)
    assert [question.text for question in questions if words(question.text) in reserved] == []


def test_no_question_is_in_the_dev_set(questions):
    dev = (app_folder() / "recipes" / "everyday_dev.jsonl").read_text(encoding="utf-8")
    assert [question.text for question in questions if question_id(question.text) in dev] == []


def test_a_split_target_a_repeated_word_and_a_sense_with_no_frame(tmp_path):
    text = "If I pay, can I switch the app off?"
    [question] = read(
        tmp_path,
        "# a comment",
        text,
        "  switch … off/switch off.v Change_operational_state | Agent: I#2 | Device: the app",
        "  app.n -",
    )
    verb, noun = question.frames
    assert (verb.target_text(text), verb.origin) == ("switch … off", "workbench")
    assert [(role.name, role.start) for role in verb.elements] == [("Agent", 14), ("Device", 23)]
    assert (noun.frame, noun.lexical_unit, noun.origin) == ("-", "app.n", "workbench")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("pay Commerce_pay", "does not start with a lexical unit"),
        ("pay.v Paying", "no frame Paying"),
        ("pay.v Commerce_pay | Payer: I#1", "no role Payer"),
        ("pay.v - | Buyer: I#1", "no role Buyer"),
        ("pay.v Commerce_pay | Buyer: I", "needs #1 or #2"),
        ("pay.v Commerce_pay | Money: the fee", "does not have “the fee”"),
        ("pay.v Commerce_pay | Money: what I owe | Buyer: I#2", "overlaps"),
    ],
)
def test_a_faulty_line_is_named(tmp_path, line, cause):
    with pytest.raises(DqiError, match=f"Line 2 of mine.txt .*{cause}"):
        read(tmp_path, "Can I pay what I owe?", f"  {line}")
