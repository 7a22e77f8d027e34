from dataclasses import replace

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

import dqi_core
from builders import facts, parse_of
from dqi_core.base.errors import DqiError
from dqi_core.base.progress import silent
from dqi_core.corpus.filters import PairFilter
from dqi_core.corpus.search.grammar import EXAMPLES, QueryError, read_query
from dqi_core.corpus.search.index import SearchIndex
from dqi_core.corpus.search.result import SearchResult
from dqi_core.evaluation.error_study import error_study
from dqi_core.evaluation.saved_slices import save_slice
from dqi_core.frames.tokens import WholeWords
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.selection import Selection


def buying(text, target="buy", **roles):
    return parse_of(text, ("Commerce_buy", target, roles))


def selling(text, target="sell", **roles):
    return parse_of(text, ("Commerce_sell", target, roles))


@pytest.fixture(scope="module")
def index():
    car = buying("Where can I buy used cars?", Buyer="I", Goods="used cars")
    pairs = [
        (car, selling("Do dealers sell used cars?", Seller="dealers", Goods="used cars"), 1),
        (selling("Was the art sold?", "sold", Goods="the art"), car, 0),
        (
            buying("Did Ann buy Bob?", Buyer="Ann", Goods="Bob"),
            buying("Did Bob buy Ann?", Buyer="Bob", Goods="Ann"),
            0,
        ),
        (parse_of("How do I start C++?"), parse_of("Why don’t cars start?"), None),
    ]
    rows = [(first.text, second.text, label) for first, second, label in pairs]
    table = pd.DataFrame(rows, list("wxyz"), ["question1", "question2", "label"])
    parses = {parse.text: parse for pair in pairs for parse in pair[:2]}
    return SearchIndex(table.astype({"label": "Int8"}), lambda name: facts(table, parses, name))


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("art", "x"),
        ("ART", "x"),
        ("car", ""),
        ("c++", "z"),
        ("c", ""),
        ("don't", "z"),
        ('"used cars"', "wx"),
        ("“cars used”", ""),
        ("not", ""),
        ("lemma:car", "wxz"),
        ("sell.v", "wx"),
        ("sell.n", ""),
        ("Commerce_sell", "wx"),
        ("commerce_sell", "wx"),
        ("Getting", ""),
        ("Getting+", "wxy"),
        ("Getting+.Theme~ann", "y"),
        ("Commerce_sell.Seller", "w"),
        ("Commerce_buy.Goods~car", "wx"),
        ('Commerce_sell.Goods~"used cars"', "w"),
        ("Commerce_buy.Buyer~car", ""),
        ("Goods~art", "x"),
        ("role:Seller", "w"),
        ("voice:passive", "x"),
        ("Commerce_sell[voice:passive]", "x"),
        ("Commerce_buy[voice:passive]", ""),
        ("Commerce_sell[not voice:passive]", "w"),
        ("Commerce_buy[pos:verb]", "wxy"),
        ("Commerce_buy[pos:n]", ""),
        ("roles:crossed", "y"),
        ("alternation:perspective", "w"),
        ("differs:negation", "z"),
        ("art cars", "x"),
        ("either(art cars)", ""),
        ("art or start", "xz"),
        ("cars and not art", "wz"),
        ("cars NOT (art OR dealers)", "z"),
        ("ann or art and cars", "xy"),
        ("both(cars)", "w"),
        ("both(not cars)", "y"),
        ("Commerce_sell vs Commerce_buy", "wx"),
        ("lemma:buy vs lemma:sell and not art", "w"),
        ("buy vs not buy", "wx"),
        ("art vs sold", ""),
    ],
)
def test_a_query_finds_its_pairs_and_gives_each_a_line(index, query, rows):
    found = SearchResult(query, index)
    assert "".join(found.pairs.index) == rows
    assert "".join(found.concordance.index.unique()) == rows
    assert found.counts["pairs"].sum() == len(rows)
    assert len(found.fillers.columns) == 4


def test_the_concordance_counts_and_fillers(index):
    found = SearchResult("Commerce_buy vs lemma:sell", index)
    lines = found.concordance[["side", "before", "match", "after", "roles"]].to_numpy().tolist()
    assert lines[2:] == [
        [1, "Was the art", "sold", "?", "Goods: the art"],
        [2, "Where can I", "buy", "used cars?", "Buyer: I; Goods: used cars"],
    ]
    duplicates = found.counts.iloc[0]
    assert duplicates[["pairs", "share", "overall"]].tolist() == [1, 0.5, 1 / 3]
    interval = binomtest(1, 2).proportion_ci(method="wilson")
    assert duplicates[["low", "high"]].tolist() == pytest.approx(interval)
    fillers = found.fillers.set_index(["frame", "role"])["commonest fillers"]
    assert fillers["Commerce_buy", "Goods"] == "used cars (1)"  # one question, in two pairs


def test_a_search_can_be_narrowed_and_ordered(index):
    found = SearchResult("Commerce_buy", index, pd.Index(["z", "y", "w"]))
    assert list(found.concordance.index) == ["y", "y", "w"]
    assert found.summary() == "2 of 3 pairs match: the frame Commerce_buy."
    assert "Did you mean the frame Motion" in SearchResult("Moton", index).summary()


@pytest.mark.parametrize(
    ("query", "position", "says"),
    [
        ("car and Commerce_by", 8, "Did you mean Commerce_buy"),
        ("Commerce_buy.Good~car", 13, "Did you mean Goods"),
        ("voise:passive", 0, "Did you mean voice:passive"),
        ("voice:pasive", 6, "passive, active"),
        ("role:crossed", 5, "roles:crossed"),
        ("Commerce_buy~car", 12, "only a role"),
        ("(buy or sell", 12, "“)”"),
        ("buy and", 7, "a term"),
        ("buy and or sell", 8, "“or” cannot stand here"),
        ('buy "a car', 4, "quotation mark"),
        ('""', 0, "nothing between"),
        (" ", 0, "empty"),
        ("a" * 501, 501, "500 characters"),
        ("a " * 41, 82, "40 terms"),
    ],
)
def test_a_mistake_gets_its_position_and_a_cure(query, position, says):
    with pytest.raises(QueryError) as error:
        read_query(query)
    assert (error.value.position, says in str(error.value)) == (position, True)


PIECES = [*'()[]~"+.:\\*é😀 ', " and ", " not ", " vs ", "both(", "car", "Commerce_buy", "pos:v"]


@given(st.lists(st.sampled_from(PIECES), max_size=6).map("".join))
def test_any_query_is_answered_or_refused(index, query):
    try:
        found = SearchResult(query, index)
        assert set(found.concordance.index) == set(found.pairs.index)
    except DqiError as error:
        assert "query" in str(error) or "brackets" in str(error)


@given(st.text("aAé-+#_'’.( \n", max_size=8), st.text("aé-+'.( ", max_size=3).filter(str.strip))
def test_whole_words_are_the_same_in_a_column_and_in_one_text(text, phrase):
    words = WholeWords([phrase])
    assert words.in_each(pa.array([text]))[0] == bool(words.spans(text))


def test_the_examples_can_be_read():
    assert all(str(read_query(example)) for example in EXAMPLES)


@pytest.mark.slow
def test_the_command_python_and_a_saved_slice_agree(dqi, shopping, tmp_path):
    query, table = "Commerce_buy.Goods~ticket", pd.read_csv(shopping).set_index("id")
    table.index += 500
    expected = table[(table["question1"] + table["question2"]).str.contains("tickets")]
    out = tmp_path / "lines.csv"
    listed = dqi("search", query, "--data", "shopping", "--json", "-o", out).json()
    assert [row["question1"] for row in listed] == expected["question1"].tolist()
    assert set(pd.read_csv(out)["match"]) == {"buy"}
    assert dqi_core.search(query, table).pairs.equals(expected)
    assert f"{len(expected)} of 120 pairs" in dqi_core.search(query, "shopping")._repr_html_()
    assert "Fillers" in dqi("search", query, "--data", "shopping").out
    assert "character 1" in dqi("search", "Commerce_by", "--data", "shopping").failure

    save_slice("shopping", "tickets", PairFilter(query=query))
    study = error_study(
        Pipeline(data="shopping", model="frame-gbdt"), Selection("shopping"), silent
    )
    assert len(study.pairs(study.saved["tickets"])) == len(expected)


def test_frames_are_told_apart_by_their_origin():
    def with_origin(text, origin):
        parse = buying(text)
        return replace(parse, frames=(replace(parse.frames[0], origin=origin),))

    origins = ["framenet", "workbench", "guess"]
    parses = {p.text: p for p in (with_origin(f"Can I buy {o}?", o) for o in origins)}
    table = pd.DataFrame({"question1": [*parses], "question2": "Why?", "label": 0}, origins)
    parses["Why?"] = parse_of("Why?")
    index = SearchIndex(table, lambda name: facts(table, parses, name))
    for origin in origins:
        assert list(SearchResult(f"Commerce_buy[origin:{origin}]", index).pairs.index) == [origin]
