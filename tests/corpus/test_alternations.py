import pandas as pd
import pytest

from builders import facts, parse_of
from dqi_core.corpus.frame_study import alternation_table, alternations_latex, kind_table
from dqi_core.matching.alternation import alternations
from dqi_core.matching.facts import FactTables

BUY = parse_of("Can I buy yeast?", ("Commerce_buy", "buy", {"Buyer": "I", "Goods": "yeast"}))
GET = parse_of("Can I get yeast?", ("Getting", "get", {"Recipient": "I", "Theme": "yeast"}))
SELL = parse_of("Do shops sell yeast?", ("Commerce_sell", "sell", {"Goods": "yeast"}))
BOUGHT = parse_of("Where is yeast bought?", ("Commerce_buy", "bought", {"Goods": "yeast"}))
PURCHASE = parse_of(
    "Is the purchase of yeast legal?", ("Commerce_buy", "purchase", {"Goods": "of yeast"})
)
TO_PURCHASE = parse_of("Can we purchase yeast?", ("Commerce_buy", "purchase", {"Goods": "yeast"}))
KILL = parse_of("Who killed the king?", ("Killing", "killed", {"Victim": "the king"}))
DIE = parse_of("How did the king die?", ("Death", "die", {"Protagonist": "the king"}))


@pytest.mark.parametrize(
    ("a", "b", "kind"),
    [
        (BUY, SELL, "perspective"),
        (BUY, BOUGHT, "voice"),
        (PURCHASE, TO_PURCHASE, "noun-verb"),
        (KILL, DIE, "causative-inchoative"),
        (BUY, GET, "specific-general"),
    ],
)
def test_each_kind_is_found_in_either_order(a, b, kind):
    [found] = alternations(a, b)
    assert (found.kind, found.names) == (kind, (a.frames[0].frame, b.frames[0].frame))
    assert alternations(b, a) == [found]


@pytest.mark.parametrize(
    "other",
    [
        BUY,
        parse_of("Can I get rich?", ("Getting", "get", {"Recipient": "I", "Theme": "rich"})),
        parse_of("Can I eat yeast?", ("Ingestion", "eat", {"Ingestibles": "yeast"})),
        parse_of("Can I buy yeast here?", ("Getting", "buy", {"Theme": "yeast"})),
    ],
)
def test_a_shared_pronoun_or_two_readings_of_one_word_are_no_alternation(other):
    assert alternations(BUY, other) == []


def test_the_table_counts_pairs_questions_and_duplicates():
    pairs = [(GET, BUY, 1), (BUY, GET, 0), (BUY, SELL, None)]
    rows = [(first.text, second.text, label) for first, second, label in pairs]
    table = pd.DataFrame(rows, columns=["question1", "question2", "label"])
    table = table.astype({"label": "Int8"})
    found = facts(table, {parse.text: parse for parse in (GET, BUY, SELL)}, "alternations")
    found = FactTables(table).by_pair(found)
    counted = alternation_table(found, table)
    first = counted.iloc[0]
    assert first[["pairs", "questions", "duplicate_share"]].tolist() == [2, 2, 0.5]
    assert (first["words"], first["relation"]) == (
        "buy / get (2)",
        "Commerce_buy inherits from Getting",
    )
    assert "Goods → Theme (2)" in first["roles"]
    assert kind_table(found)["pairs"].tolist() == [2, 1]
    latex = alternations_latex(counted)
    assert r"Getting & \raggedright buy / get & 2 & 2 & 50\% (9–91) \tabularnewline" in latex
    assert r"& 1 & 2 & – \tabularnewline" in latex
