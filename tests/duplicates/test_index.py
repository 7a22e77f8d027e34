"""`dqi_core.Index`, with a bag of words as the encoder and a function as the model."""

import json
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

import dqi_core
from dqi_core import DqiError, DqiWarning, Index
from dqi_core.duplicates import vectors

pytestmark = pytest.mark.usefixtures("encoded")

STAMPS, ICE, MILK = "Where can I buy stamps?", "Why is it slippery on ice?", "Where can I buy milk?"


def same_last_word(pairs):
    return [0.99 if one.split()[-1] == other.split()[-1] else 0.1 for one, other in pairs]


@pytest.fixture
def index():
    faq = pd.DataFrame({"id": [7, 8, 9], "title": [ICE, STAMPS, MILK], "size": list("SML")})
    return Index(faq.set_axis(list("xyz")), model=same_last_word)


def test_ask_gives_the_best_matches_with_the_lists_own_columns(index):
    found = index.ask("Who sells stamps?", k=2)
    assert list(found) == ["question", "p", "duplicate", "verdict", "id", "size"]
    assert found.iloc[0].tolist() == [STAMPS, 0.99, True, "yes", 8, "M"]
    assert found["duplicate"].tolist() == [True, False]
    assert index.ask(MILK.upper())[["question", "p"]].iloc[0].tolist() == [MILK, 1]


@pytest.mark.parametrize(("p", "verdict"), [(0.99, "yes"), (0.6, "possibly"), (0.4, "no")])
def test_only_a_sure_match_is_a_yes(p, verdict):
    index = Index([STAMPS], model=lambda pairs: [p] * len(pairs))
    assert index.ask("Who sells stamps?")["verdict"].tolist() == [verdict]


def test_an_empty_index_has_no_matches_until_it_is_added_to():
    index = Index([], model=same_last_word)
    assert (len(index), len(index.ask(STAMPS)), len(index.groups())) == (0, 0, 0)
    assert index.add([STAMPS]) == 1
    assert index.ask("Who sells stamps?")["duplicate"].tolist() == [True]
    assert index.remove([STAMPS]) == 1
    assert index.ask(STAMPS).empty


def test_whole_numbers_stay_exact_when_added_to_an_empty_index():
    index = Index(model=same_last_word)
    index.add(pd.DataFrame({"question": [STAMPS], "id": [2**53 + 1]}))
    assert index.ask(STAMPS)["id"].tolist() == [2**53 + 1]


def test_a_match_keeps_its_long_id_beside_a_query_that_has_none():
    index = Index(pd.DataFrame({"question": [STAMPS], "id": [2**53 + 1]}), model=same_last_word)
    assert index.match([STAMPS, ICE])["match_id"].fillna("").tolist() == [2**53 + 1, ""]


def test_dictionaries_are_rows():
    index = Index([{"question": STAMPS, "id": 2**53 + 1}, {"question": ICE}], model=same_last_word)
    assert index.add([{"question": MILK, "id": 3}]) == 1
    assert index.groups()["id"].fillna("").tolist() == [2**53 + 1, "", 3]


def test_a_loaded_index_takes_additions_as_the_saved_one_did(tmp_path):
    def posts(*titles):
        return pd.DataFrame({"title": titles, "question": "Hello, all.", "tags": [["a", "b"]] * 2})

    Index(posts(STAMPS, ICE), column="title").save(tmp_path / "faq.index")
    index = Index.load(tmp_path / "faq.index", model=same_last_word)
    assert index.add(posts(ICE, MILK)) == 1
    assert index.groups()["question"].tolist() == [STAMPS, ICE, MILK]


def test_a_change_encodes_only_what_is_new(index, encoded, monkeypatch, tmp_path):
    monkeypatch.setenv("DQI_HOME", str(tmp_path / "without-a-cache"))
    del encoded[:]
    assert index.add(["Who sells stamps?", ICE]) == 1
    assert index.remove([MILK.lower(), "Is this there?"]) == 1
    assert encoded == ["Who sells stamps?"]
    assert len(index) == 3
    groups = index.groups()
    assert groups["group"].tolist() == [2, 1, 1]
    assert groups["id"].tolist() == [7, 8, pd.NA]
    assert MILK not in index.ask(MILK)["question"].tolist()


def test_groups_are_those_of_find():
    faq = pd.DataFrame({"question": [STAMPS, "", "Who sells stamps?"], "n": [1, 2, 3]}, [5, 5, 9])
    index = Index(faq, model=same_last_word)
    pd.testing.assert_frame_equal(index.groups(), dqi_core.find(faq, model=same_last_word))
    assert index.groups(keep_one=True)["n"].tolist() == [1, 2]


def test_a_saved_index_comes_back_whole_without_encoding(index, encoded, monkeypatch, tmp_path):
    index.join(ICE, MILK)
    index.save(path := tmp_path / "faq.index")
    groups, answer = index.groups(), index.ask("Who sells stamps?")
    monkeypatch.setenv("DQI_HOME", str(tmp_path / "elsewhere"))
    del encoded[:]
    loaded = Index.load(path, model=same_last_word)
    assert encoded == []
    pd.testing.assert_frame_equal(loaded.groups(), groups)
    pd.testing.assert_frame_equal(loaded.ask("Who sells stamps?"), answer)
    assert groups["group"].tolist() == [1, 2, 1]
    with pytest.warns(DqiWarning, match="saved with a Python function"):
        Index.load(path)


def test_a_saved_index_keeps_its_models_and_is_encoded_again_for_another_encoder(
    encoded, monkeypatch, tmp_path
):
    Index([STAMPS, ICE], preset="quora", alpha=0.4).save(path := tmp_path / "faq.index")
    monkeypatch.setattr(vectors, "SENTENCE_ENCODER", ("another", "revision"))
    del encoded[:]
    assert "neural='cross-encoder', alpha=0.4" in repr(Index.load(path))
    assert sorted(encoded) == [STAMPS, ICE]


def test_a_column_of_mixed_types_is_saved_as_text(tmp_path):
    index = Index(pd.DataFrame({"question": [STAMPS, ICE], "id": [1, "b"]}), model=same_last_word)
    with pytest.warns(DqiWarning, match="'id' mixes types"):
        index.save(tmp_path / "faq.index")
    loaded = Index.load(tmp_path / "faq.index", model=same_last_word)
    assert loaded.groups()["id"].tolist() == ["1", "b"]


def test_a_damaged_or_newer_file_is_refused(index, tmp_path):
    index.save(path := tmp_path / "faq.index")
    whole = path.read_bytes()
    for damaged in (whole[:-200], whole[:-900] + b"damage" + whole[-894:], b""):
        path.write_bytes(damaged)
        with pytest.raises(DqiError, match="is damaged"):
            Index.load(path)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("index.json", json.dumps({"format_version": 99}))
    with pytest.raises(DqiError, match="newer workbench"):
        Index.load(path)


def test_a_correction_outlives_a_removal_and_holds_in_a_look_up():
    index = Index([ICE, STAMPS, "Who sells stamps?"], model=same_last_word)
    index.split("Who sells stamps?")
    index.remove([ICE])
    assert index.groups()["group"].tolist() == [1, 2]
    assert index.ask(STAMPS)["duplicate"].tolist() == [True, False]


def test_threads_can_ask_while_others_add(index):
    def add_and_ask(number):
        index.add([question := f"What is item{number}?"])
        return index.ask(question)["question"][0] == question

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(add_and_ask, range(12)))
    assert len(index) == 15


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda index: index.ask(" "), "The question is empty"),
        (lambda index: index.ask(STAMPS, k=0), "k= must be from 1 to 50"),
        (lambda index: index.add(STAMPS), "A str is not a list"),
        (lambda index: index.split("Is this there?"), "not in the index"),
        (lambda index: Index([STAMPS], candidates=2.5), "candidates= must be"),
        (lambda index: Index([STAMPS], encoder="cross-encoder"), "gives no vectors"),
        (lambda index: Index([STAMPS], encoder="someone/on-the-hub"), "dqi register"),
        (lambda index: Index.load("absent.index"), "cannot be read"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(index, use, message):
    with pytest.raises(DqiError, match=message):
        use(index)
