"""Labelling drops and misreports nothing."""

import pytest

from dqi_core.annotation import queues
from dqi_core.annotation.agreement import agreement
from dqi_core.annotation.queues import LabellingSession
from dqi_core.base.errors import DqiError
from dqi_core.pipeline.selection import Selection
from dqi_core.workspace import collections, journal, judgements
from dqi_core.workspace.datasets import pairs_of, texts_in
from dqi_core.workspace.journal import Entry, Key
from dqi_core.workspace.judgements import Judgement


def session(data="examples", who="A"):
    pairs = queues.queue("In order", Selection(data), who, None, None)
    return LabellingSession(data, who, "In order", pairs)


def press(at, action, **said):
    at.act(at.position.turn, action, at.pair.id, **said)


@pytest.mark.parametrize("change", ["rename", "remove", "replace"])
def test_a_label_for_a_data_set_that_has_changed_is_refused(dqi, shopping, change):
    at = session("shopping")
    press(at, "duplicate")
    command = {
        "rename": ("rename", "shopping", "shop"),
        "remove": ("remove", "shopping"),
        "replace": ("import", shopping, "--name", "shopping", "--label", "none", "--replace"),
    }
    assert not dqi(*command[change]).failure
    for action in ("duplicate", "undo"):
        with pytest.raises(DqiError, match=f"Nothing was saved.*{change}d"):
            press(at, action)
    assert len(journal.history("judgement")) == 1


def test_a_note_on_an_unlabelled_pair_is_kept_and_is_no_label():
    at = session()
    press(at, "forward", note="ask Ann")
    again = session()
    assert (again.mine().note, again.mine().verdict, again.position.progress[0]) == (
        "ask Ann",
        None,
        0,
    )


def test_undo_after_a_note_takes_back_the_label_and_keeps_the_note():
    at = session()
    pair = at.pair.id
    press(at, "duplicate")
    at.keep_note(pair, "later", "")
    assert judgements.judgement_of("examples", "A", pair).verdict == "duplicate"
    press(at, "undo")
    assert (at.status, at.mine().verdict, at.mine().note) == ("Undone: duplicate.", None, "later")
    press(at, "undo")
    assert at.status == "There is nothing to undo."


def test_undo_reaches_past_any_number_of_notes():
    at = session()
    press(at, "duplicate")
    for number in range(60):
        at.keep_note(at.pair.id, str(number), "")
    assert judgements.undo("examples", "A").verdict == "duplicate"


def test_predictions_seen_before_a_reload_still_count():
    session().saw(["predictions"])
    for who in "AB":
        press(session(who=who), "duplicate")
    saw = judgements.judgements("examples").set_index("who")["saw"]
    assert saw.to_dict() == {"A": "predictions", "B": ""}


def test_a_label_that_was_lost_with_its_session_is_saved_once_and_overrules_nothing():
    pair = session().pair.id
    for _ in range(2):
        at = session()
        at.recover(at.position.turn, "duplicate", pair, "note", "", was="")
        assert (at.status, at.position.progress[0]) == ("Saved: duplicate.", 1)
    with pytest.raises(DqiError, match="was not saved"):
        at.recover(at.position.turn, "unsure", pair, "", "", was="")
    assert len(journal.history("judgement")) == 1


@pytest.mark.usefixtures("shopping")
def test_labels_given_in_a_collection_count_where_its_pairs_came_from():
    first, second = texts_in(pairs_of("shopping"))[0]
    collections.collect("study", [(first, second, None), ("Typed?", "Typed too?", None)])
    at = session("study (collection)")
    press(at, "not duplicate")
    press(at, "duplicate")
    assert judgements.settled_labels("shopping").tolist() == [0]
    assert (agreement("shopping").labels, agreement("examples").labels) == ({"A": 1}, {})
    assert judgements.undo("shopping", "A").question1 == first
    assert judgements.settled_labels("study (collection)").tolist() == [1]


def test_only_new_entries_are_read_and_an_older_one_changes_nothing(monkeypatch):
    at = session()
    first = at.pair
    press(at, "duplicate")
    assert agreement("examples") is agreement("examples")
    read, since = [], journal.since
    monkeypatch.setattr(journal, "since", lambda *a: read.append(found := since(*a)) or found)
    old = Judgement(question1=first.question1, question2=first.question2, verdict="unsure").body()
    key = Key("judgement", "examples", first.id, "A")
    journal.merge([Entry("", "2020-01-01T00:00:00.000000Z", key, old)])
    assert judgements.judgements("examples")["verdict"].tolist() == ["duplicate"]
    assert [len(entries) for _, entries in read] == [1]
