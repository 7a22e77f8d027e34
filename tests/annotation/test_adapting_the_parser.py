"""The parser learns from a data set's corrected parses."""

import json
from dataclasses import replace

import pandas as pd
import pytest

import dqi_core
from builders import parse_of
from dqi_core.annotation.adapt_parser import learn_words
from dqi_core.frames.parse import Element, Reading, Span
from dqi_core.parser.role_rules import Lesson, learn_rules, with_rules
from dqi_core.pipeline.parsing import parse_texts
from dqi_core.workspace import corrections
from dqi_core.workspace.adapted_parsers import adapted_parser

TAUGHT = {
    "Does this phone support 5G?": ("support", "this phone", "5G"),
    "Which browsers support WebP?": ("support", "Which browsers", "WebP"),
    "Will the printer support AirPrint?": ("support", "the printer", "AirPrint"),
    "Does Excel support regular expressions?": ("support", "Excel", "regular expressions"),
    "Can this motherboard support more memory?": ("support", "this motherboard", "more memory"),
}
NEW = [
    "Does my router support IPv6?",
    "Which phones support wireless charging?",
    "Does the app support dark mode?",
    "Will Windows support this driver?",
    "Can the camera support larger cards?",
]
OTHERS = ["Why do people support that party?", "How can I support a friend?", "Who sold Alaska?"]


@pytest.fixture
def taught(dqi, tmp_path):
    table = pd.DataFrame({"question1": list(TAUGHT), "question2": NEW})
    table.to_csv(tmp_path / "in.csv", index=False)
    dqi("import", tmp_path / "in.csv", "--name", "devices")
    assert "No question of 'devices'" in dqi("adapt-parser", "--data", "devices").failure
    parses = [
        parse_of(text, ("Compatibility", target, {"Item_1": first, "Item_2": second}))
        for text, (target, first, second) in TAUGHT.items()
    ]
    corrections.import_corrections(parses, "Ann")


@pytest.mark.slow
@pytest.mark.usefixtures("taught")
def test_five_examples_teach_a_sense_with_its_roles_and_nothing_else(dqi, tmp_path, monkeypatch):
    (tmp_path / "new.txt").write_text("\n".join(NEW + OTHERS))

    def parsed(*options):
        lines = dqi("parse", tmp_path / "new.txt", *options).out.splitlines()
        return [json.loads(line)["frames"] for line in lines]

    def learnt(parses):
        frames = (f for frames in parses for f in frames if f["frame"] == "Compatibility")
        return sum({e["name"] for e in f["elements"]} == {"Item_1", "Item_2"} for f in frames)

    before = parsed("--data", "devices")
    found = dqi("adapt-parser", "--data", "devices", "--json").json()
    assert found["words"]["support"] == {"Compatibility": 5}
    assert found["after"]["frames"] > found["before"]["frames"]
    assert "only one sense of “support”" in found["notes"][-1]
    after = parsed("--data", "devices")
    assert learnt(before) < 4 <= learnt(after)
    assert (after[len(NEW) :], parsed()) == (before[len(NEW) :], before)
    assert len(dqi_core.search("second(Compatibility)", "devices")) >= 4

    dqi("annotations", "export", "-o", tmp_path / "all.jsonl")
    assert not dqi("adapt-parser", "--data", "devices", "--undo").failure
    assert parsed("--data", "devices") == before
    assert len(dqi_core.search("second(Compatibility)", "devices")) == learnt(before)
    monkeypatch.setenv("DQI_HOME", str(tmp_path / "elsewhere"))
    dqi("import", tmp_path / "in.csv", "--name", "devices")
    dqi("annotations", "import", tmp_path / "all.jsonl")
    assert parsed("--data", "devices") == after


@pytest.mark.slow
@pytest.mark.usefixtures("taught")
def test_what_was_learnt_goes_when_no_parse_differs_any_more(dqi):
    dqi("adapt-parser", "--data", "devices")
    corrections.import_corrections(parse_texts(list(TAUGHT)), "Ann", overrule=True)
    result = dqi("adapt-parser", "--data", "devices")
    assert (result.failure, adapted_parser("devices")) == (None, None)
    assert "nothing to learn" in result.out


@pytest.mark.slow
def test_widening_a_target_does_not_unlearn_its_first_word():
    [ours] = parse_texts(["Who sold it?"])
    [sold] = ours.frames
    wider = replace(sold, target=(Span(4, 11),), elements=())
    assert [word.lemma for word in learn_words([replace(ours, frames=(wider,))])] == ["sell it"]


def reading(text, relations, heads):
    words = text.split()
    return Reading(words, words, ["NN"] * len(words), relations.split(), heads)


def test_a_role_is_renamed_added_and_carried_into_the_passive():
    active = reading("cats chase mice", "nsubj ROOT dobj", [1, 1, 1])
    wanted = [Element(0, 1, "Theme"), Element(2, 3, "Cotheme")]
    rules = learn_rules([Lesson(active, (1,), wanted, [Element(0, 1, "Agent")])])
    longer = reading("dogs chase old cars", "nsubj ROOT amod dobj", [1, 1, 3, 1])
    found = with_rules(rules, longer, (1,), [Element(0, 1, "Agent")])
    assert found == [Element(0, 1, "Theme"), Element(2, 4, "Cotheme")]
    passive = reading("cars are chased", "nsubjpass auxpass ROOT", [2, 2, 2])
    assert with_rules(rules, passive, (2,), []) == [Element(0, 1, "Cotheme")]
