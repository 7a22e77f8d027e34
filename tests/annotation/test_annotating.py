import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from builders import journey, parse_of, parses
from dqi_core.annotation import queues
from dqi_core.annotation.queues import LabellingSession
from dqi_core.base.errors import DqiError
from dqi_core.frames import edits
from dqi_core.frames.formats import from_json, to_json
from dqi_core.frames.lexicon import bundled_lexicon
from dqi_core.pipeline.selection import Selection
from dqi_core.workspace import collections, corrections, journal, judgements
from dqi_core.workspace.datasets import dataset_names, pairs_of

LEXICON = bundled_lexicon()


def session(queue="In order", who="A"):
    pairs = queues.queue(queue, Selection(), who, None, None)
    return LabellingSession("examples", who, queue, pairs)


def press(at, *actions, **said):
    for action in actions:
        at.act(at.position.turn, action, at.pair.id if at.pair else "", **said)


def verdicts(who="A"):
    mine = judgements.judgements("examples", who=who).set_index("pair_id")["verdict"]
    first_labelled = (entry.key.subject for entry in journal.history("judgement", who=who))
    return mine[list(dict.fromkeys(first_labelled))].tolist()


def test_a_queue_resumes_and_undo_reaches_back_through_earlier_sittings():
    first = session("Random")
    start = first.pair
    press(first, "duplicate", "skip", "back", "back", "not duplicate")
    assert (verdicts(), first.position.progress) == (["not duplicate", "skip"], (2, 320))
    second = session("Random")
    assert second.pair == first.pair
    press(second, "undo")
    assert (verdicts(), second.pair) == (["duplicate", "skip"], start)
    press(second, "undo", "undo", "undo")
    assert (verdicts(), second.position.progress[0], second.status) == (
        ["", ""],
        0,
        "There is nothing to undo.",
    )


def test_an_action_for_another_pair_or_an_old_turn_is_not_saved():
    at = session()
    turn, pair = at.position.turn, at.pair.id
    press(at, "duplicate")
    at.act(turn, "unsure", at.pair.id)
    at.act(at.position.turn, "unsure", pair)
    assert verdicts() == ["duplicate"]


def test_if_saving_fails_the_pair_stays(monkeypatch):
    def fail(*entry):
        raise DqiError("Nothing was saved")

    at = session()
    pair = at.pair
    monkeypatch.setattr(journal, "write", fail)
    with pytest.raises(DqiError):
        press(at, "duplicate")
    assert (at.pair, at.position.progress[0], at.status) == (pair, 0, "")


def test_the_record_has_the_note_and_what_was_in_view():
    at = session()
    at.saw(["predictions"])
    press(at, "unsure", cause="idiom")
    press(at, "duplicate", "back")
    press(at, "forward", note="added later")
    found = judgements.judgements("examples")[["saw", "cause", "note"]].to_numpy().tolist()
    assert sorted(found) == [["", "", "added later"], ["predictions", "idiom", ""]]
    again = session("My unsure and skipped")
    assert again.position.progress == (0, 1)
    press(again, "unsure")
    assert session("My unsure and skipped").position.progress == (1, 1)
    assert sorted(judgements.judgements("examples")["saw"]) == ["", "predictions"]


def test_settled_labels_are_unanimous_or_decided():
    press(session(who="A"), "duplicate", "duplicate", "unsure", "not duplicate")
    press(session(who="B"), "duplicate", "not duplicate", "not duplicate")
    ids = pairs_of("examples")["pair_id"][:4].tolist()
    assert judgements.settled_labels("examples").to_dict() == {ids[0]: 1, ids[2]: 0, ids[3]: 0}
    disputed = session("Annotators disagree").pair
    assert disputed.id == ids[1]
    judgements.settle("examples", "C", judgements.judgement_of("examples", "B", disputed.id))
    assert judgements.settled_labels("examples")[ids[1]] == 0
    assert session("Annotators disagree").pair is None


def test_a_collection_keeps_its_order_and_codes_and_is_a_queue_and_a_data_set():
    collections.collect("study", [("a?", "b?", 1), ("c?", "d?", None)], ["shift; idiom"])
    collections.collect("study", [("e?", "f?", 0), ("b?", "a?", 1)])
    first, _, last = collections.collection("study")["pair_id"]
    collections.move("study", last, -1)
    collections.collect("study", [("e?", "f?", None)], ["shift"])
    table = pairs_of("study (collection)")
    assert table["question1"].tolist() == ["a?", "e?", "c?"]
    assert table["label"].tolist() == [1, 0, pd.NA]
    assert collections.code_counts(table).to_numpy().tolist() == [["shift", 3], ["idiom", 2]]
    collections.remove("study", first)
    assert session("Collection: study").pair.question1 == "e?"
    assert "study (collection)" in dataset_names()
    with pytest.raises(DqiError, match="cannot name a collection"):
        collections.collect("../study", [("a?", "b?", 1)])


def test_editing_a_parse():
    parse = edits.add_frame(parse_of("Can I pick it up today?"), [2, 4], "Getting", LEXICON)
    parse = edits.add_element(parse, 0, [3, 5], "Theme", LEXICON)
    parse = edits.add_element(parse, 0, [5], "Time", LEXICON)
    parse = edits.add_element(parse, 0, [0, 1], "Source", LEXICON)
    parse = edits.change_role(parse, 0, 0, "Recipient", LEXICON)
    [frame] = parse.frames
    assert frame.target_text(parse.text) == "pick … up"
    roles = {element.name: element.of(parse.text) for element in frame.elements}
    assert roles == {"Recipient": "Can I", "Theme": "it", "Time": "today"}
    [changed] = edits.change_frame(parse, 0, "Motion", LEXICON, {}).frames
    assert changed.elements == frame.elements
    assert len(edits.delete_element(parse, 0, 1).frames[0].elements) == 2
    assert edits.delete_frame(parse, 0).frames == ()
    with pytest.raises(DqiError, match="no element of Getting named 'Buyer'"):
        edits.change_role(parse, 0, 0, "Buyer", LEXICON)


@given(parses(), st.data())
def test_an_added_element_covers_exactly_the_chosen_words(parse, data):
    words = data.draw(st.sets(st.integers(0, len(parse.tokens) - 1), min_size=1))
    parse = edits.add_frame(parse, [0], "Travel", LEXICON)
    number = [frame.frame for frame in parse.frames].index("Travel")
    parse = edits.add_element(parse, number, range(len(parse.tokens)), "Goal", LEXICON)
    parse = from_json(to_json(edits.add_element(parse, number, words, "Source", LEXICON)))
    roles = [[e.name for e in parse.frames[number].elements if e.overlaps(t)] for t in parse.tokens]
    assert roles == [["Source" if n in words else "Goal"] for n in range(len(parse.tokens))]


def test_a_persons_corrections_step_back():
    original = journey("Oslo", "Bern")

    def now():
        return corrections.corrected_parses().get(original.text)

    corrections.correct(original, edits.delete_element(original, 0, 0), "A")
    first = now()
    corrections.correct(first, first, "A", checked=True)
    corrections.revert(original.text, "A")
    assert now() is None
    assert corrections.import_corrections([first], "A")[:2] == (0, 1)
    corrections.step_back(original.text, "A")
    assert now().made_by == "checked by A"
    corrections.step_back(original.text, "A")
    assert now() == first
    corrections.step_back(original.text, "A")
    assert (now(), corrections.has_history(original.text, "A")) == (None, False)
