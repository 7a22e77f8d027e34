"""Annotations follow a data set, a list or a collection, and not its name."""

import threading

import pandas as pd
import pytest

from dqi_core.annotation.backup import backup
from dqi_core.annotation.label_import import read_labels, store_labels
from dqi_core.annotation.queues import LabellingSession
from dqi_core.base.errors import DqiError
from dqi_core.corpus.filters import PairFilter
from dqi_core.duplicates import review
from dqi_core.duplicates.linkage import Label
from dqi_core.duplicates.lists import add_to_list, data_set_of, list_names, open_list
from dqi_core.duplicates.questions import QuestionList
from dqi_core.evaluation.saved_slices import save_slice, saved_slices
from dqi_core.frames.parse import Parse
from dqi_core.pairs.columns import ColumnChoice
from dqi_core.pairs.keyed.match import RowChoice
from dqi_core.pairs.reading import read_pairs, table_in
from dqi_core.workspace import collections, housekeeping, imported_parses, journal, judgements
from dqi_core.workspace.datasets import dataset_id, import_pairs, pairs_of, texts_in
from dqi_core.workspace.held_names import holding
from dqi_core.workspace.housekeeping import COLLECTION, DATA_SET, LIST
from dqi_core.workspace.judgements import GUIDELINE, Judgement

pytestmark = pytest.mark.slow

FAQ = ["Why tea?", "Why drink tea?", "Who won?", "Who lost?"]


@pytest.fixture
def add(dqi, tmp_path):
    """Imports the pairs with those numbers, and returns what the command said."""

    def run(name, numbers, *options):
        rows = [(f"Why {number}?", f"How {number}?", 1) for number in numbers]
        table = pd.DataFrame(rows, columns=["question1", "question2", "label"])
        table.to_csv(tmp_path / "pairs.csv", index=False)
        result = dqi("import", tmp_path / "pairs.csv", "--name", name, *options)
        assert not result.failure
        return result.out + result.err

    return run


@pytest.fixture
def go_to(monkeypatch, tmp_path):
    return lambda laptop: monkeypatch.setenv("DQI_HOME", str(tmp_path / laptop))


def label(data, verdict="duplicate", who="A", pairs=None):
    for first, second in pairs or texts_in(pairs_of(data)):
        judgements.judge(data, who, Judgement(question1=first, question2=second, verdict=verdict))


def verdicts(data):
    return judgements.judgements(data)["verdict"].value_counts().to_dict()


def keep_list(name, texts, **options):
    add_to_list(name, QuestionList(pd.DataFrame({"question": texts, "problem": ""})), **options)


def corrections_of(name):
    return sorted(review.labels_of(name, open_list(name)))


@pytest.mark.parametrize("numbers", [range(4), range(10, 14)])
def test_a_renamed_data_set_leaves_nothing_under_its_old_name(dqi, add, numbers, tmp_path):
    add("clinic", range(4))
    label("clinic")
    judgements.set_guideline("clinic", "Ours.")
    save_slice("clinic", "why", PairFilter(search="why"))
    imported_parses.write("clinic", [Parse("Why 0?", ())])
    entries = len(journal.history())
    dqi("rename", "clinic", "old")
    assert len(journal.history()) == entries + 1

    add("clinic", numbers)
    assert (verdicts("clinic"), saved_slices("clinic")) == ({}, {})
    assert (judgements.guideline("clinic"), imported_parses.exist("clinic")) == (GUIDELINE, False)
    exported = dqi("export", "--data", "clinic", "-o", tmp_path / "out.csv", "--no-score")
    assert "Wrote 4 pairs" in exported.out
    assert (verdicts("old"), list(saved_slices("old"))) == ({"duplicate": 4}, ["why"])
    assert (judgements.guideline("old"), imported_parses.exist("old")) == ("Ours.", True)


def test_renaming_over_another_data_set_takes_nothing_of_that_ones(dqi, add, tmp_path, go_to):
    for name, verdict in (("a", "duplicate"), ("b", "not duplicate")):
        add(name, range(4))
        label(name, verdict)
    imported_parses.write("b", [Parse("Why 0?", ())])
    dqi("annotations", "export", "-o", tmp_path / "before.jsonl")
    assert not dqi("rename", "a", "b", "--replace").failure
    assert "0 entries are new" in dqi("annotations", "import", tmp_path / "before.jsonl").out
    assert (verdicts("b"), imported_parses.exist("b")) == ({"duplicate": 4}, False)

    dqi("annotations", "export", "-o", tmp_path / "after.jsonl")
    dqi("rename", "b", "a")
    dqi("restore", "b")
    assert (verdicts("b"), imported_parses.exist("b")) == ({"not duplicate": 4}, True)
    go_to("laptop")
    add("b", range(4))
    dqi("annotations", "import", tmp_path / "after.jsonl")
    assert verdicts("b") == {"duplicate": 4}


def test_a_new_version_keeps_the_id_and_the_labels(add):
    add("clinic", range(4))
    label("clinic")
    before = dataset_id("clinic")
    add("clinic", range(2, 9), "--replace")
    assert (dataset_id("clinic"), verdicts("clinic")) == (before, {"duplicate": 4})


@pytest.mark.parametrize("how", [(), ("--for-good",)])
@pytest.mark.parametrize(("numbers", "back"), [(range(4), 4), (range(3, 9), 1), (range(5, 9), 0)])
def test_a_removed_sets_labels_return_only_for_their_pairs(dqi, add, how, numbers, back):
    add("clinic", range(4))
    label("clinic")
    judgements.set_guideline("clinic", "Ours.")
    dqi("remove", "clinic", *how)
    said = add("clinic", numbers)
    assert len(judgements.judgements("clinic")) == back
    assert (f"the removed 'clinic' had for these pairs: {back}." in said) == bool(back)
    assert judgements.guideline("clinic") == ("Ours." if back == 4 else GUIDELINE)


def test_one_table_of_labels_serves_two_data_sets_that_had_one_name(dqi, add, tmp_path):
    command = ("labels", "import", tmp_path / "pairs.csv", "--data", "clinic", "--annotator", "A")
    for later_name in ("first", "second"):
        add("clinic", range(4))
        assert "4 are new" in dqi(*command).out
        dqi("rename", "clinic", later_name)
        assert verdicts(later_name) == {"duplicate": 4}


def test_an_exchange_needs_the_name_and_the_pairs(dqi, add, tmp_path, go_to):
    add("clinic", range(4))
    label("clinic")
    label("clinic", "skip", pairs=[("Typed?", "In?")])
    dqi("annotations", "export", "-o", tmp_path / "all.jsonl")
    dqi("export", "--data", "clinic", "-o", tmp_path / "table.csv", "--no-score")

    go_to("laptop")
    add("clinic", range(10, 14))
    assert dqi("labels", "import", tmp_path / "table.csv", "--data", "clinic").failure
    assert "whose pairs are not here" in dqi("annotations", "import", tmp_path / "all.jsonl").err
    assert verdicts("clinic") == {}
    add("right", range(4))
    dqi("rename", "right", "clinic", "--replace")
    assert verdicts("clinic") == {"duplicate": 4, "skip": 1}
    assert "0 entries are new" in dqi("annotations", "import", tmp_path / "all.jsonl").out


def test_an_exchange_goes_on_after_one_laptop_renames(dqi, add, tmp_path, go_to):
    def send(source, target):
        go_to(source)
        dqi("annotations", "export", "-o", tmp_path / "all.jsonl")
        go_to(target)
        assert not dqi("annotations", "import", tmp_path / "all.jsonl").err

    for laptop in ("two", "one"):
        go_to(laptop)
        add("clinic", range(4))
    label("clinic")
    collections.collect("study", [("a", "z", 1)])
    send("one", "two")
    housekeeping.rename(DATA_SET, "clinic", "surgery")
    housekeeping.rename(COLLECTION, "study", "paper")
    label("surgery", "unsure", who="B")
    collections.collect("paper", [("b", "z", 1)])
    send("two", "one")
    assert verdicts("clinic") == {"duplicate": 4, "unsure": 4}
    assert collections.collection_names() == ["study"]
    assert collections.collection("study")["question1"].tolist() == ["a", "b"]


def test_work_that_began_before_a_name_changed_hands_is_not_misfiled(add, tmp_path):
    add("clinic", range(4))
    grid = table_in(tmp_path / "pairs.csv", ColumnChoice(), [])
    file = read_labels(grid, "clinic", "A", ColumnChoice(), RowChoice())
    pairs = pairs_of("clinic").set_index("pair_id")[["question1", "question2", "label"]]
    session = LabellingSession("clinic", "A", "In order", pairs)
    with holding(held := {}):
        pairs_of("clinic")
    housekeeping.rename(DATA_SET, "clinic", "old")
    with pytest.raises(DqiError, match="has been renamed to 'old'"):
        store_labels(file)

    add("clinic", range(4))  # the very same pairs
    with pytest.raises(DqiError, match="Nothing was saved"):
        store_labels(file)
    with pytest.raises(DqiError, match="Nothing was saved"):
        session.act(session.position.turn, "duplicate", session.pair.id)
    with holding(held), pytest.raises(DqiError, match="Nothing was saved"):
        imported_parses.write("clinic", [Parse("Why 0?", ())])
    assert (verdicts("clinic"), imported_parses.exist("clinic")) == ({}, False)


def test_backups_and_imports_during_renames_are_whole(add, tmp_path, go_to, workspace):
    add("a", range(4))
    label("a")
    imported_parses.write("a", [Parse("Why 0?", ())])
    file, done = read_pairs(tmp_path / "pairs.csv"), threading.Event()

    def keep_renaming():
        while not done.is_set():
            housekeeping.rename(DATA_SET, "a", "b")
            housekeeping.rename(DATA_SET, "b", "a")
            done.wait(0.02)

    (renamer := threading.Thread(target=keep_renaming)).start()
    try:
        for number in range(10):
            backup(tmp_path / f"copy{number}")
            import_pairs(file, "other", source="pairs.csv", replace=True)
            assert len(pairs_of("other")) == 4
    finally:
        done.set()
        renamer.join()
    for number in range(10):
        go_to(f"copy{number}")
        name = housekeeping.own_names(DATA_SET)[0]
        assert (verdicts(name), imported_parses.exist(name)) == ({"duplicate": 4}, True)


def test_a_label_in_a_collections_queue_is_the_collections(add):
    add("clinic", range(4))
    add("unrelated", range(10, 14))
    collections.collect("study", [("Why 0?", "How 0?", 1)])
    pairs = collections.collection("study").set_index("pair_id").drop(columns="codes")
    session = LabellingSession("unrelated", "A", "Collection: study", pairs)
    session.act(session.position.turn, "duplicate", session.pair.id)
    assert verdicts("study (collection)") == verdicts("clinic") == {"duplicate": 1}
    assert verdicts("unrelated") == {}


def test_a_new_collection_has_nothing_of_an_earlier_one_of_its_name():
    collections.collect("study", [("a", "z", 1)])
    label("study (collection)")
    housekeeping.rename(COLLECTION, "study", "paper")
    collections.collect("study", [("a", "z", 1), ("b", "z", 1)])
    assert verdicts("study (collection)") == {}
    label("study (collection)", "skip")
    housekeeping.rename(COLLECTION, "paper", "study", replace=True)
    assert verdicts("study (collection)") == {"duplicate": 1}
    assert len(collections.collection("study")) == 1


def test_a_list_keeps_its_corrections_through_renames_and_a_removal(dqi):
    keep_list("faq", FAQ)
    review.save("faq", "A", open_list("faq"), labels := [Label(0, 1, True), Label(2, 3, False)])
    for command in (("rename", "faq", "help"), ("remove", "help"), ("restore", "help")):
        assert not dqi(*command, "--kind", "list").failure
    keep_list("faq", FAQ)
    review.save("faq", "A", open_list("faq"), [Label(0, 1, False)])
    dqi("rename", "faq-pairs", "checked")
    assert list_names() == ["help-desk", "faq", "help"]
    assert (corrections_of("help"), corrections_of("faq")) == (labels, [Label(0, 1, False)])
    assert data_set_of("help") == "checked"


@pytest.mark.parametrize(("texts", "back"), [(FAQ, 2), (FAQ[:3], 1), (["A?", "B?", "C?"], 0)])
def test_a_removed_lists_labels_return_only_for_their_questions(texts, back):
    keep_list("faq", FAQ)
    review.save("faq", "A", open_list("faq"), [Label(0, 1, True), Label(2, 3, False)])
    housekeeping.remove(LIST, "faq")
    keep_list("faq", texts, note=(notes := []).append)
    assert (len(corrections_of("faq")), len(notes)) == (back, min(back, 1))
    review.save("faq", "A", open_list("faq"), [Label(0, 2, False)])
    assert len(judgements.judgements(data_set_of("faq"))) == back + 1


@pytest.mark.parametrize("has_own", [True, False])
def test_two_laptops_correct_different_groups_of_one_list(dqi, tmp_path, go_to, has_own):
    keep_list("faq", FAQ)
    review.save("faq", "A", open_list("faq"), theirs := [Label(0, 1, True)])
    dqi("annotations", "export", "-o", tmp_path / "all.jsonl")
    go_to("laptop")
    keep_list("faq", FAQ)
    if ours := [Label(2, 3, False)] if has_own else []:
        review.save("faq", "B", open_list("faq"), ours)
    dqi("annotations", "import", tmp_path / "all.jsonl")
    assert corrections_of("faq") == theirs + ours
